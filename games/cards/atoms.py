"""What atoms about cards mean: has(place, X) and count(place, X) in every game, and a game's own features."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from formulas.syntax import Atom, Variable
from games.cards.decks import Deck
from games.cards.events import in_slot
from games.cards.visibility import STOCK, TABLE
from kripke.errors import InputError, unknown


@dataclass(frozen=True)
class Holding:
    """How many of these cards a place holds, or whether it holds any. With a `slot`, whether that card is one."""

    place: str
    name: str = field(compare=False)  # of the card, rank or suit
    cards: frozenset[str]
    counts: bool
    slot: int | None = None

    @classmethod
    def of(cls, symbol: Atom | Variable, deck: Deck, players: Sequence[str], others: Iterable[str] = ()) -> "Holding":
        """`others` are the game's further atoms, for the error's suggestion."""
        if symbol.name not in ("has", "count"):
            raise unknown("atom", symbol, [f"has(1, {deck.cards[0]})", f"count(1, {deck.cards[0]})", *others])
        if len(symbol.args) != 2:
            raise InputError(
                f"{symbol} needs a player and a card, rank or suit, as in {symbol.name}(1, {deck.cards[0]})"
            )
        place, named = symbol.args
        if place.lower() not in (*players, STOCK, TABLE):
            if named in players and (deck.knows(place) or deck.spelling(place) in deck.groups):
                raise InputError(f"{symbol} must name the player first: {symbol.name}({named}, {place})")
            raise unknown("player", place, [*players, STOCK, TABLE], f"in {symbol}")
        return cls(place.lower(), deck.spelling(named), deck.matching(named), symbol.name == "count")

    @classmethod
    def in_slot(cls, symbol: Atom, deck: Deck, ordered: Sequence[str]) -> "Holding":
        """For card(player, slot, X)."""
        if len(symbol.args) != 3 or not symbol.args[1].isdecimal() or not int(symbol.args[1]):
            raise InputError(f"{symbol} needs a player, a slot from 1 up and a card, as in card(1, 1, {deck.cards[0]})")
        player, slot, named = symbol.args
        if player not in ordered:
            raise unknown("player", player, ordered, f"in {symbol}")
        return cls(player, deck.spelling(named), deck.matching(named), False, int(slot))

    def value(self, held: int) -> int:
        return held if self.counts else held > 0


@dataclass(frozen=True)
class Feature(ABC):
    """A yes-or-no property of the hand at a place, such as "holds four of a kind", for `CardGame.atom_meaning`.

    It is an automaton, which reads how many the place holds of each of `cards`, in the order of the deck. So it can be
    followed while the cards are dealt out, and no hand is ever listed. Few states make that fast. Subclasses are frozen
    dataclasses.
    """

    place: str
    cards: frozenset[str]

    @property
    @abstractmethod
    def start(self) -> Hashable:
        """The state before any card."""

    @abstractmethod
    def step(self, state: Hashable, card: str, held: int) -> Hashable:
        """The state after reading that the place holds so many of this card."""

    @abstractmethod
    def value(self, state: Hashable) -> bool:
        """Whether the hand has the property, if this is the state after the last card."""


Meaning = Holding | Feature | bool  # of an atom; a truth value is one that follows from what is public


def value_in(hands: Mapping[str, Sequence[str]], meaning: Meaning, deck: Deck) -> int:
    """A count, or true or false."""
    if isinstance(meaning, bool):
        return meaning
    hand = hands.get(meaning.place, ())
    if isinstance(meaning, Holding):
        return meaning.value(sum(card in meaning.cards for card in in_slot(hand, meaning.slot)))
    state = meaning.start
    for card in filter(meaning.cards.__contains__, deck.cards):
        state = meaning.step(state, card, hand.count(card))
    return bool(meaning.value(state))


def interchangeable(deck: Deck, distinguished: Iterable[frozenset[str]]) -> list[tuple[str, ...]]:
    """The classes of cards that none of the given sets tells apart."""
    sets = list(dict.fromkeys(distinguished))
    classes: dict[tuple[bool, ...], list[str]] = {}
    for card in deck.cards:
        classes.setdefault(tuple(card in each for each in sets), []).append(card)
    return [tuple(members) for members in classes.values()]
