"""The steps that tell something, and leave the cards where they are."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from games.cards.events import HIDDEN, Event, Fact, Hands, Picked, Said
from games.cards.steps.base import (
    CardStep,
    Choice,
    Outcome,
    card_or_hidden,
    require_chooser,
    require_held,
    require_kinds,
    require_ordered,
    require_place,
    truth_in,
)
from games.cards.visibility import TABLE
from games.rules.contract import BadRules, IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import commas

if TYPE_CHECKING:
    from games.cards.game import CardGame


@dataclass(frozen=True)
class Show(Choice):
    """The player chooses one of their cards, from `among` if that is given, and shows it to one other player.

    With `same_turn`, the show is part of the turn before it.
    """

    to: str
    among: Collection[str] | None = None
    same_turn: bool = field(default=False, kw_only=True)
    tells_all = True

    def check(self, game: CardGame) -> None:
        require_chooser(game, self.player)
        require_place(self.to, game.players)
        game.deck.named(self.among or ())

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        return game.deck.sort(
            card for card in hands[mover] if self.among is None or card in game.deck.named(self.among)
        )

    def read(self, game: CardGame, written: Any) -> Move:
        return game.deck.card(written)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        among = None if self.among is None else game.deck.named(self.among)
        if among is not None and move not in among:
            raise IllegalMove(f"{self.player} must show one of {commas(game.deck.sort(among))}")
        require_held(hands, self.player, [move])
        return [Picked("shows", self.player, self.to, move, among)], None

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        if (card := card_or_hidden(game, note)) != HIDDEN:
            return self.run(game, {self.player: (card,)}, card)
        among = None if self.among is None else game.deck.named(self.among)
        return [Picked("shows", self.player, self.to, card, among)], None


@dataclass(frozen=True)
class Reveal(CardStep):
    """All learn whether the place holds at least so many of the cards in `holds`, or `alike` cards of one kind.

    Answers True or False. With `must_be`, only games that give that answer are legal. `words` replaces what the story
    says: a pair, for false and for true.
    """

    place: str
    _: KW_ONLY
    holds: Collection[str] | None = None
    at_least: int = 1
    alike: int | None = None
    must_be: bool | None = None
    words: tuple[str, str] | None = None
    tells_all = True

    def may_reject(self, game: CardGame, before: Sequence[Event]) -> bool:
        return self.must_be is not None

    @property
    def foregone(self) -> bool:
        return self.must_be is not None

    def check(self, game: CardGame) -> None:
        require_place(self.place, [*game.sizes, TABLE])
        if (self.holds is None) == (self.alike is None):
            raise InputError("give either holds= or alike=")
        game.deck.named(self.holds or ())
        if self.alike is not None:
            require_kinds(game, self.alike)
        if self.words is not None and len(reading.items(self.words, "words")) != 2:
            raise InputError("words is a pair: what the story says if the answer is false, and if it is true")

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        true = Fact(self.place, *self._asked(game), True).holds_of(hands[self.place], game.kinds)
        return self._answered(game, true)

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        return self._answered(game, truth_in(note) if self.must_be is None else self.must_be)

    def _asked(self, game: CardGame) -> tuple[frozenset[str] | None, int]:
        return (None, self.alike or 0) if self.holds is None else (game.deck.named(self.holds), self.at_least)

    def _answered(self, game: CardGame, true: bool) -> Outcome:
        cards, least = self._asked(game)
        if self.must_be not in (None, true):
            raise IllegalMove(f"the rules forbid that {_in_words(game, self.place, cards, least, true)}")
        if self.words is not None:
            words = str(self.words[true])
        elif self.must_be is not None or (cards is None and not true):
            words = ""
        else:
            words = _in_words(game, self.place, cards, least, true)
        return [Fact(self.place, cards, least, true, words)], true


def fact_in_words(game: CardGame, fact: Fact) -> str:
    """What a fact says, whatever words it has in the story."""
    place = fact.place if fact.slot is None else f"slot {fact.slot} of {fact.place}"
    if fact.cards is not None and len(fact.cards) == fact.at_least == 1:
        return f"{place} {'holds' if fact.true else 'does not hold'} {min(fact.cards)}"
    return _in_words(game, place, fact.cards, fact.at_least, fact.true)


def _in_words(game: CardGame, place: str, cards: Collection[str] | None, least: int, true: bool) -> str:
    if cards is not None and len(cards) == least == 1:
        return f"{place} {'holds' if true else 'does not hold'} {commas(cards)}"
    what = "a kind" if cards is None else commas(game.deck.sort(cards))
    if not true:
        amount = f"fewer than {least}" if least > 1 else "none"
    elif cards is None:
        amount = str(least)
    else:
        amount = f"{least} or more" if least > 1 else "some"
    return f"{place} holds {amount} of {what}"


@dataclass(frozen=True)
class PointOut(CardStep):
    """All learn which slots of an ordered hand have one of these cards, and which do not. Answers with those slots."""

    place: str
    cards: Collection[str]
    tells_all = True

    def may_reject(self, game: CardGame, before: Sequence[Event]) -> bool:
        return False

    def check(self, game: CardGame) -> None:
        require_ordered(game, self.place)
        game.deck.named(self.cards)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        cards = game.deck.named(self.cards)
        return self._answered(game, [card in cards for card in hands[self.place]])

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        slots = {reading.whole_number(slot, "a slot", least=1) for slot in reading.items(note, "the slots")}
        if max(slots, default=0) > (size := len(hands[self.place])):
            raise IllegalMove(f"{self.place} has no slot {max(slots)}")
        return self._answered(game, [slot in slots for slot in range(1, size + 1)])

    def _answered(self, game: CardGame, touched: Sequence[bool]) -> Outcome:
        cards = game.deck.named(self.cards)
        facts = [Fact(self.place, cards, 1, true, slot=n) for n, true in enumerate(touched, 1)]
        slots = tuple(fact.slot for fact in facts if fact.true)
        which = f"slot{'s' if len(slots) > 1 else ''} {commas(slots)}" if slots else "no slot"
        what = self.cards if isinstance(self.cards, str) else "one of " + commas(game.deck.sort(cards))
        return [Said(f"{self.place} has {what} in {which}"), *facts], slots


@dataclass(frozen=True)
class Remark(CardStep):
    """Words for the story, such as who has won a trick. Like all that the rules know, they are public."""

    words: str
    tells_all = True

    def may_reject(self, game: CardGame, before: Sequence[Event]) -> bool:
        return False

    foregone = True

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        return [Said(self.words)], None

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        return self.run(game, hands, None)


@dataclass(frozen=True)
class Holds:
    """What a choice of Say needs: that the place holds at least so many of these cards."""

    place: str
    cards: Collection[str]
    at_least: int = 1

    def fact(self, game: CardGame) -> Fact:
        """What everyone learns from the choice."""
        return Fact(str(self.place), game.deck.named(self.cards), self.at_least, True)


@dataclass(frozen=True)
class Lacks:
    """What a choice of Say needs: that the place holds none of these cards."""

    place: str
    cards: Collection[str]

    def fact(self, game: CardGame) -> Fact:
        """What everyone learns from the choice."""
        return Fact(str(self.place), game.deck.named(self.cards), 1, False)


@dataclass(frozen=True)
class Say(Choice):
    """The player says one of these things out loud. Answers with it.

    `needs` gives for a choice a list of Holds and Lacks, about hands that the player sees. Only a choice whose needs
    are met is legal, so making it tells everyone that they are. `words` gives a choice's words in the story.

    >>> import games
    >>> class Boast(games.CardGame):
    ...     def rules(self, sizes):
    ...         yield games.Say("1", ["A", "K"], needs=lambda rank: [games.Holds("1", rank)])
    >>> record = Boast("AS KS KH", [1, 1, 1]).record(hands="KS | AS | KH")
    >>> record.legal, record.then("K").holds("C has(1, K)")
    ({'1': ['K']}, True)
    """

    choices: Iterable[Hashable]
    _: KW_ONLY
    needs: Callable[[Any], Iterable[Holds | Lacks]] | None = None
    words: Callable[[Any], str] | None = None
    tells_all = True

    def __post_init__(self) -> None:
        super().__post_init__()
        choices = reading.items(self.choices, "the choices of Say")
        object.__setattr__(self, "choices", tuple(tuple(each) if isinstance(each, list) else each for each in choices))

    def check(self, game: CardGame) -> None:
        super().check(game)
        if not all(each is None or callable(each) for each in (self.needs, self.words)):
            raise InputError("needs and words are functions of a choice")

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        return [choice for choice in self.choices if not _unmet(game, hands, self.facts(game, choice))]

    def read(self, game: CardGame, written: Any) -> Move:
        if written in (choices := list(self.choices)):
            return choices[choices.index(written)]
        wanted = _words(written).casefold()
        return next((choice for choice in choices if _words(choice).casefold() == wanted), reading.shown(written))

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        said = self._said(move)
        if fact := _unmet(game, hands, facts := self.facts(game, move)):
            needed = _in_words(game, fact.place, fact.cards, fact.at_least, fact.true)
            raise IllegalMove(f"'{said}' is allowed only if {needed}")
        return [said, *facts], move

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        move = self.read(game, note)
        return [self._said(move), *self.facts(game, move)], move

    def _said(self, move: Move) -> Said:
        if move not in self.choices:
            raise IllegalMove(f"{self.player} may say {commas(repr(_words(choice)) for choice in self.choices)}")
        words = f"{self.player} says {_words(move)}" if self.words is None else str(self.words(move))
        number = None if self.words is None else list(self.choices).index(move)
        return Said(words, self.player, move, number)

    def facts(self, game: CardGame, choice: Hashable) -> list[Fact]:
        """What making this choice tells everyone."""
        if self.needs is None:
            return []
        needs = self.needs(choice)
        try:
            listed = reading.items(needs, "what `needs` gives")
            if not all(isinstance(need, Holds | Lacks) for need in listed):
                raise InputError(f"`needs` must give a list of Holds and Lacks, not {reading.shown(listed)}")
            facts: list[Fact] = [need.fact(game) for need in listed]
            for fact in facts:
                require_place(fact.place, game.sizes)
                if self.player not in game.visibility.watchers(fact.place):
                    raise InputError(f"it depends on the cards of {fact.place}, which {self.player} does not see")
        except InputError as error:
            raise BadRules(f"the choice {reading.shown(choice)} of {self.player}: {error}") from None
        return facts


def _unmet(game: CardGame, hands: Hands, facts: Iterable[Fact]) -> Fact | None:
    return next((fact for fact in facts if fact.holds_of(hands[fact.place], game.kinds) != fact.true), None)


def _words(said: object) -> str:
    return " ".join(map(_words, said)) if isinstance(said, tuple | list) else " ".join(str(said).split())
