"""Kinds of deal, told apart by some atoms and by some players' hands."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from games.cards.atoms import Feature
from games.cards.decks import Deck
from games.cards.events import Hands
from games.knowledge.public_moves.position import Position
from games.knowledge.public_moves.tallies import Count, Tally, tally_in
from games.knowledge.public_moves.tallying import Dealing
from kripke.explicit.arrays import Array
from kripke.runtime.limits import require_memory, rough


@dataclass(frozen=True, eq=False)
class Kinds:
    """Each row is a kind of deal: all those that agree on the atoms, and on the groups in the hands that are seen."""

    position: Position
    atoms: Sequence[Tally]
    places: Iterable[str]  # whose hands are seen
    groups: Sequence[frozenset[str]]
    weighted: bool = False
    ranges: Mapping[Tally, tuple[int, int]] | None = None  # all that is of interest, for some of the tallies

    def view(self, places: Iterable[str]) -> list[Array]:
        """What is seen of these hands, by row."""
        return [self.columns[Count(place, cards)] for place in places for cards in self.groups]

    def __len__(self) -> int:
        return len(self._dealing)

    @property
    def amounts(self) -> Array | None:
        return self._dealing.amounts

    @cached_property
    def columns(self) -> Mapping[Tally, Array]:
        """A feature's values are false and true."""
        return _columns(self._dealing, self._tallies)

    def fitting(self, hands: Hands, deck: Deck, places: Container[str]) -> Array:
        """By row, whether its tallies at these places are those of a real deal."""
        fits = np.ones(len(self), bool)
        for tally, column in self.columns.items():
            if tally.place in places:
                fits &= column == tally_in(hands, tally, deck)
        return fits

    def hands(self, row: int, like: Hands, seen: Iterable[str]) -> Hands:
        """A real deal of this row that has the same hands as another at the places seen, and is close to it."""
        wanted = {tally: int(column[row]) for tally, column in self.columns.items()}
        tallies = [tally.between(n, n) if isinstance(tally, Count) else tally for tally, n in wanted.items()]
        dealing = Dealing(self.position.given(like, seen), tallies, traced=True)
        columns = _columns(dealing, tallies)
        fits = [columns[tally] == n for tally, n in wanted.items() if isinstance(tally, Feature)]
        return dealing.hands(int(np.flatnonzero(np.all(fits, axis=0))[0]), like)

    @cached_property
    def _tallies(self) -> list[Tally]:
        return list(
            dict.fromkeys([*self.atoms, *(Count(place, cards) for place in self.places for cards in self.groups)])
        )

    @cached_property
    def _dealing(self) -> Dealing:
        for place in self.places:
            require_memory(200 * (hands := self._hands_of(place)), f"following about {rough(hands)} hands of {place}")
        ranges = self.ranges or {}
        tallies = [t.between(*ranges[t]) if isinstance(t, Count) and t in ranges else t for t in self._tallies]
        return Dealing(self.position, tallies, weighted=self.weighted)

    def _hands_of(self, place: str) -> int:
        """About how many views there are, for refusing early."""
        seat, ways = self.position.places.index(place), np.ones(1)
        for cards in self.groups:
            spreads = [spread for spread in self.position.spreads if spread.card in cards]
            most = sum(spread.most(seat) - spread.least(seat) for spread in spreads)
            low, high = (self.ranges or {}).get(Count(place, cards), (0, most))
            ways = np.convolve(ways, np.ones(min(high - low, most) + 1))
        return int(ways[min(self.position.room(seat), len(ways) // 2)])


def _columns(dealing: Dealing, tallies: Sequence[Tally]) -> dict[Tally, Array]:
    return {tally: dealing.values(number, dealing.columns[number]) for number, tally in enumerate(tallies)}
