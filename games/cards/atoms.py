"""The atoms of every card game: has(place, X) and count(place, X)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from formulas.syntax import Atom, Variable
from games.cards.decks import Deck
from kripke.engine.columns import Column, Value
from kripke.engine.labels import Labels
from kripke.errors import InputError, unknown

STOCK, TABLE = "stock", "table"


@dataclass(frozen=True)
class Holding:
    """How many of these cards a place holds, or whether it holds any."""

    place: str
    name: str  # of the card, rank or suit
    cards: frozenset[str]
    counts: bool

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

    def value(self, held: int) -> Value:
        return held if self.counts else held > 0

    def column(self, hands: Labels, held: Iterable[int]) -> Column:
        """`held` says how many of the cards are in each of the hands that the place may have."""
        return Column(hands, [self.value(number) for number in held])


def interchangeable(deck: Deck, distinguished: Iterable[frozenset[str]]) -> list[tuple[str, ...]]:
    """The classes of cards that none of the given sets tells apart."""
    sets = list(dict.fromkeys(distinguished))
    classes: dict[tuple[bool, ...], list[str]] = {}
    for card in deck.cards:
        classes.setdefault(tuple(card in each for each in sets), []).append(card)
    return [tuple(members) for members in classes.values()]
