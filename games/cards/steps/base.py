"""What every step of a card game must say about itself, and the checks that steps share."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from games.cards.events import HIDDEN, Event, Fact, Hands, Passed, Picked, Played
from games.cards.visibility import TABLE
from games.rules.contract import CHANCE, BadRules, IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import commas, unknown

if TYPE_CHECKING:
    from games.cards.game import CardGame

Outcome = tuple[Sequence[Event], Hashable]  # what happens, and the answer to the rules


class CardStep:
    """What the rules of a card game yield. For a step of your own, subclass this or Choice, and write `run`.

    Set `tells_all = True` in the class if its events say everything that anyone learns from the step: if a move that is
    legal with these hands is legal with all hands that fit the events, with the same odds and the same answer. Without
    that promise, or if `run` gives any event but a Picked, Passed, Played, Fact or Said, every history of the game has
    to be listed. Write `blind` too, and views of the game can be typed.
    """

    opening = False  # whether it comes before turn 0
    same_turn = False  # whether its move is part of the turn before it
    tells_all = False

    def __post_init__(self) -> None:
        for name in {"player", "source", "to", "place"} & vars(self).keys():
            object.__setattr__(self, name, str(getattr(self, name)))

    def check(self, game: CardGame) -> None:
        """Raises InputError if the step makes no sense in this game."""
        for player in self.movers:
            require_place(player, [*game.players, CHANCE])

    @property
    def movers(self) -> Sequence[str]:
        """Nobody, for a step that takes no decision and so is no move of its own."""
        return ()

    def may_reject(self, game: CardGame, before: Sequence[Event]) -> bool:
        """Whether it can rule out the move that has these events so far. Such moves are tried beforehand."""
        return not self.movers

    @property
    def foregone(self) -> bool:
        """Whether it takes no decision and its answer is known beforehand, so that a view says nothing about it."""
        return False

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

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        """As `run`, for a player's view: `hands` has "?" for each card that the player does not see.

        `note` is the move as it is written, with "?" for a card that was picked unseen, or else the step's answer.
        Check only what is public: whether some deal fits the events is found out later.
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


def require_place(place: str, known: Iterable[str]) -> None:
    if place not in known:
        raise InputError("cards on the table stay there") if place == TABLE else unknown("place", place, known)


def require_chooser(game: CardGame, player: str) -> None:
    require_place(player, game.players)
    if player not in game.visibility.watchers(player):
        raise InputError(f"{player} cannot choose from a hand that they do not see")


def require_ordered(game: CardGame, place: str) -> None:
    if place not in game.ordered_hands:
        raise InputError(f"{place} has no slots; with ordered=True the players' hands do")


def require_sense(game: CardGame, event: Event) -> None:
    """A game's own step could make an event that the engines would misread."""
    if isinstance(event, Fact):
        require_place(event.place, [*game.sizes, TABLE])
        if event.slot is not None:
            require_ordered(game, event.place)
            reading.whole_number(event.slot, "the slot", least=1)
        if event.cards is not None and not (isinstance(event.cards, frozenset) and event.cards <= game.deck.card_set):
            raise InputError(f"a Fact is about a frozenset of the deck's cards, not {reading.shown(event.cards)}")
    for part in event.picks if isinstance(event, Passed) else [event]:
        if isinstance(part, Picked | Played):
            require_place(part.source, game.sizes)
            require_place(part.target, game.sizes if isinstance(part, Picked) else [*game.sizes, TABLE])
            slot = part.slot if isinstance(part, Played) else None
            if part.source in game.ordered_hands and not slot:
                raise InputError(f"the hand of {part.source} is ordered, so take from it with TurnUp(slot=)")
            if slot is not None:
                require_ordered(game, part.source)
            if part.into_slot != (part.target in game.ordered_hands):
                raise InputError("set into_slot just where a card goes to an ordered hand")


def require_kinds(game: CardGame, size: int) -> None:
    copies = game.deck.copies
    most = max(sum(copies.get(card, 1) for card in kind) if copies else len(kind) for kind in game.kinds)
    if reading.whole_number(size, "the number of cards", least=1) > most:
        raise InputError(f"no {size} cards are alike; say which are with kinds=")


def card_or_hidden(game: CardGame, note: object) -> str:
    return HIDDEN if reading.word(note) == HIDDEN else game.deck.card(note)


def truth_in(note: object) -> bool:
    """A yes or no, as a person writes it."""
    if (word := reading.word(note)) not in ("true", "yes", "false", "no"):
        raise InputError(f"expected true or false, not {reading.shown(note)}")
    return word in ("true", "yes")


def require_held(hands: Hands, place: str, cards: Sequence[str], rule: str = "") -> None:
    if missing := [card for card in dict.fromkeys(cards) if hands[place].count(card) < cards.count(card)]:
        enough = "enough of " if missing[0] in hands[place] else ""
        raise IllegalMove(rule + f"{place} does not hold {enough}{commas(missing)}")
