"""The terms in which a card game states its moves. Each step answers with what everyone saw, and nothing more."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from random import Random
from typing import TYPE_CHECKING, Any

from games.cards.events import Event, Fact, Hands, Passed, Picked, Played, Said
from games.cards.visibility import TABLE
from games.rules.contract import CHANCE, BadRules, IllegalMove, Move, joint
from kripke import InputError, reading
from kripke.errors import commas, plural, unknown

if TYPE_CHECKING:
    from games.cards.game import CardGame

Outcome = tuple[Sequence[Event], Hashable]  # what happens, and the answer to the rules


class CardStep:
    """What the rules of a card game yield. For a step of your own, subclass this or Choice, and write `run`.

    Set `tells_all = True` in the class if its events say everything that anyone learns from the step: if a move that is
    legal with these hands is legal with all hands that fit the events, with the same odds and the same answer. Without
    that promise, every history of the game has to be listed.
    """

    opening = False  # whether it comes before turn 0
    tells_all = False

    def __post_init__(self) -> None:
        for field in {"player", "source", "to", "place"} & vars(self).keys():
            object.__setattr__(self, field, str(getattr(self, field)))

    def check(self, game: CardGame) -> None:
        """Raises InputError if the step makes no sense in this game."""
        for player in self.movers:
            _require_place(player, [*game.players, CHANCE])

    @property
    def movers(self) -> Sequence[str]:
        """Nobody, for a step that takes no decision and so is no move of its own."""
        return ()

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        """The mover's legal moves. Chance picks evenly among them."""
        return ()

    def interjections(self, game: CardGame, hands: Hands) -> Mapping[str, Sequence[Move]]:
        """By player, the public moves that may be made instead, out of turn."""
        return {}

    def by_chance(self, game: CardGame, hands: Hands, random: Random) -> Move:
        """One of the options of chance. Override it where they are too many to list."""
        if not (options := self.options(game, hands, CHANCE)):
            raise BadRules(f"{self}: there is no card to take")
        return random.choice(options)

    def read(self, game: CardGame, written: Any) -> Move:
        """The move that a user or a file means. By default it is whichever of the options is written so."""
        return written

    def written(self, move: Move) -> object:
        """The move as a file has it."""
        return list(move) if isinstance(move, tuple) else move

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        """A pair: the list of events that the move causes, and the answer to the rules, which must be public.

        `hands` has the cards by place. Raises IllegalMove.
        """
        raise NotImplementedError


def tells_all(step: CardStep) -> bool:
    """Whether the promise is made, and no subclass has changed the step since."""
    for each in type(step).__mro__:
        if "tells_all" in vars(each):
            return step.tells_all
        if not vars(each).keys().isdisjoint(["movers", "options", "interjections", "by_chance", "run"]):
            break
    return False


@dataclass(frozen=True)
class Choice(CardStep):
    """A step that one player decides. A subclass gives their `options`, and says in `run` what each does."""

    player: str

    @property
    def movers(self) -> Sequence[str]:
        return [self.player]


def _require_place(place: str, known: Iterable[str]) -> None:
    if place not in known:
        raise InputError("cards on the table stay there") if place == TABLE else unknown("place", place, known)


def _require_chooser(game: CardGame, player: str) -> None:
    _require_place(player, game.players)
    if player not in game.visibility.watchers(player):
        raise InputError(f"{player} cannot choose from a hand that they do not see")


def _handed(game: CardGame, verb: str, source: str, target: str, card: str) -> Picked:
    """A card moves face down, which shows to whoever watches either place."""
    watchers = game.visibility.watchers
    return Picked(verb, source, target, card, witnesses=watchers(source) | watchers(target))


def _require_kinds(game: CardGame, size: int) -> None:
    copies = game.deck.copies
    most = max(sum(copies.get(card, 1) for card in kind) if copies else len(kind) for kind in game.kinds)
    if reading.whole_number(size, "the number of cards", least=1) > most:
        raise InputError(f"no {size} cards are alike; say which are with kinds=")


def require_held(hands: Hands, place: str, cards: Sequence[str], rule: str = "") -> None:
    if missing := [card for card in dict.fromkeys(cards) if hands[place].count(card) < cards.count(card)]:
        enough = "enough of " if missing[0] in hands[place] else ""
        raise IllegalMove(rule + f"{place} does not hold {enough}{commas(missing)}")


@dataclass(frozen=True)
class Draw(CardStep):
    """The player takes a card blind from another hand or a pile. Only those two see it."""

    player: str
    source: str
    tells_all = True

    @property
    def movers(self) -> Sequence[str]:
        return [CHANCE]

    def check(self, game: CardGame) -> None:
        _require_place(self.player, game.players)
        _require_place(self.source, game.sizes)

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        return game.deck.sort(hands[self.source])

    def read(self, game: CardGame, written: Any) -> Move:
        return game.deck.card(written)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        require_held(hands, self.source, [move], f"{self.player} must draw from {self.source}, and ")
        return [_handed(game, "draws", self.source, self.player, move)], None


@dataclass(frozen=True)
class Pass(CardStep):
    """Each giver chooses a card and hands it, face down, to their receiver. All do so at once."""

    receivers: Mapping[str, str]
    tells_all = True

    def __post_init__(self) -> None:
        pairs = reading.table(self.receivers, "the receivers").items()
        object.__setattr__(self, "receivers", {str(giver): str(receiver) for giver, receiver in pairs})

    def check(self, game: CardGame) -> None:
        for giver, receiver in self.receivers.items():
            _require_chooser(game, giver)
            _require_place(receiver, game.sizes)

    @property
    def movers(self) -> Sequence[str]:
        return list(self.receivers)

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        return game.deck.sort(hands[mover])

    def read(self, game: CardGame, written: Any) -> Move:
        cards = game.deck.hand(written)
        if len(cards) != len(self.receivers):
            raise IllegalMove(f"{commas(self.receivers)} pass one card each, but the move has {len(cards)}")
        return joint(cards)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        cards = move if len(self.receivers) > 1 else [move]
        picks = [_handed(game, "passes", *pair, card) for pair, card in zip(self.receivers.items(), cards, strict=True)]
        for pick in picks:
            require_held(hands, pick.source, [pick.card], "a player passes a card from their own hand, and ")
        return [Passed(tuple(picks))], None


@dataclass(frozen=True)
class Show(Choice):
    """The player chooses one of their cards, from `among` if that is given, and shows it to one other player."""

    to: str
    among: Collection[str] | None = None
    tells_all = True

    def check(self, game: CardGame) -> None:
        _require_chooser(game, self.player)
        _require_place(self.to, game.players)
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


@dataclass(frozen=True)
class Play(Choice):
    """The player lays cards face up: `size` of them, which `allowed` accepts. Answers with the card, or the cards.

    A player who holds any of the cards in `follow` must play from those, so not doing so reveals that they hold none.
    """

    _: KW_ONLY
    size: int = 1
    allowed: Callable[[Any], bool] | None = None
    follow: Collection[str] | None = ()
    tells_all = True

    def check(self, game: CardGame) -> None:
        _require_chooser(game, self.player)
        reading.whole_number(self.size, "size", least=1)
        game.deck.named(self.follow or ())
        if self.allowed is not None and not callable(self.allowed):
            raise InputError("allowed must be a function that says whether a play is")

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        hand, follow = game.deck.sort(hands[mover]), game.deck.named(self.follow or ())
        choices = [
            cards for cards in combinations(hand, self.size) if follow.isdisjoint(hand) or not follow.isdisjoint(cards)
        ]
        return list(filter(self.allowed, map(joint, choices)))

    def read(self, game: CardGame, written: Any) -> Move:
        return game.deck.sort(game.deck.hand(written)) if self.size > 1 else game.deck.card(written)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        cards, follow = move if self.size > 1 else (move,), game.deck.named(self.follow or ())
        require_held(hands, self.player, cards, f"it is the turn of {self.player}, and ")
        if len(cards) != self.size or (self.allowed is not None and not self.allowed(move)):
            raise IllegalMove(f"{self.player} may play {commas(self.options(game, hands, self.player))}")
        if not follow or not follow.isdisjoint(cards):
            return [Played(self.player, cards)], move
        if could := game.deck.sort(follow.intersection(hands[self.player])):
            raise IllegalMove(f"{self.player} must follow suit, and holds {commas(could)}")
        return [Fact(self.player, follow, 1, False, f"{self.player} cannot follow"), Played(self.player, cards)], move


@dataclass(frozen=True)
class Discard(CardStep):
    """The player lays `size` cards of one kind face up. In the opening they choose; later there must be one way."""

    player: str
    size: int
    opening: bool = False
    tells_all = True

    def check(self, game: CardGame) -> None:
        _require_place(self.player, game.players)
        if self.opening:
            _require_chooser(game, self.player)
        _require_kinds(game, self.size)

    @property
    def movers(self) -> Sequence[str]:
        return [self.player] if self.opening else []

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        held = [game.deck.sort(card for card in hands[mover] if card in kind) for kind in game.kinds]
        return list(dict.fromkeys(cards for kind in held for cards in combinations(kind, self.size)))

    def read(self, game: CardGame, written: Any) -> Move:
        return game.deck.sort(game.deck.hand(written))

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        options = self.options(game, hands, self.player)
        if (move not in options) if self.opening else len(options) != 1:
            raise IllegalMove(
                f"{self.player} must discard {self.size} of a kind, and has {plural(len(options), 'way')} to"
            )
        cards = move if self.opening else options[0]
        return [Played(self.player, cards, TABLE, "discards", only_way=not self.opening)], cards


@dataclass(frozen=True)
class Reveal(CardStep):
    """All learn whether the place holds at least so many of the cards in `holds`, or `alike` cards of one kind.

    Answers True or False. With `must_be`, only deals that give that answer are legal.
    """

    place: str
    _: KW_ONLY
    holds: Collection[str] | None = None
    at_least: int = 1
    alike: int | None = None
    must_be: bool | None = None
    tells_all = True

    def check(self, game: CardGame) -> None:
        _require_place(self.place, [*game.sizes, TABLE])
        if (self.holds is None) == (self.alike is None):
            raise InputError("give either holds= or alike=")
        game.deck.named(self.holds or ())
        _require_kinds(game, 1 if self.alike is None else self.alike)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        cards, least = (None, self.alike or 0) if self.holds is None else (game.deck.named(self.holds), self.at_least)
        true = Fact(self.place, cards, least, True).holds_of(hands[self.place], game.kinds)
        what = "a kind" if cards is None else commas(game.deck.sort(cards))
        some, none = (f"{least} or more", f"fewer than {least}") if least > 1 else ("some", "none")
        words = f"{self.place} holds {none if not true else least if cards is None else some} of {what}"
        if self.must_be not in (None, true):
            raise IllegalMove(f"the rules forbid that {words}")
        quiet = self.must_be is not None or (cards is None and not true)
        return [Fact(self.place, cards, least, true, "" if quiet else words)], true


@dataclass(frozen=True)
class TurnUp(CardStep):
    """All the cards of a place are shown to everyone, and go to another place. Answers with the cards."""

    place: str
    to: str = TABLE
    tells_all = True

    def check(self, game: CardGame) -> None:
        _require_place(self.place, game.sizes)
        _require_place(self.to, [*game.sizes, TABLE])

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        cards = game.deck.sort(hands[self.place])
        return [Played(self.place, cards, self.to, "turns up")], cards


@dataclass(frozen=True)
class Say(Choice):
    """The player says one of these things out loud. Answers with it."""

    choices: Iterable[Hashable]
    tells_all = True

    def __post_init__(self) -> None:
        super().__post_init__()
        choices = reading.items(self.choices, "the choices of Say")
        object.__setattr__(self, "choices", tuple(tuple(each) if isinstance(each, list) else each for each in choices))

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        return list(self.choices)

    def read(self, game: CardGame, written: Any) -> Move:
        return next(
            (choice for choice in self.choices if _words(choice).casefold() == _words(written).casefold()),
            reading.shown(written),
        )

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        if move not in list(self.choices):
            raise IllegalMove(f"{self.player} may say {commas(repr(_words(choice)) for choice in self.choices)}")
        return [Said(f"{self.player} says {_words(move)}")], move


def _words(said: object) -> str:
    return " ".join(map(_words, said)) if isinstance(said, tuple | list) else " ".join(str(said).split())
