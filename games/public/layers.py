"""Kinds of deal, told apart by some atoms and by some players' hands."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from games.cards.events import Hands
from games.cards.patterns import Viewer
from games.public.dealing import Dealing
from games.public.position import Position
from games.public.tallies import Count, Feature, Tally
from kripke.engine.arrays import Array
from kripke.limits import require_memory, rough


@dataclass(frozen=True, eq=False)
class Layer:
    position: Position
    atoms: Sequence[Tally]
    places: Iterable[str]  # whose hands are seen
    groups: Sequence[frozenset[str]]
    weighted: bool = False
    ranges: Mapping[Tally, tuple[int, int]] | None = None  # all that is of interest, for some of the tallies

    def view(self, viewer: Viewer) -> list[Array]:
        return [self.columns[Count(place, cards)] for place in sorted(viewer.players) for cards in self.groups]

    def __len__(self) -> int:
        return len(self._dealing)

    @property
    def amounts(self) -> Array | None:
        return self._dealing.amounts

    @cached_property
    def columns(self) -> Mapping[Tally, Array]:
        """A feature's values are false and true."""
        return _columns(self._dealing, self._tallies)

    def row_of(self, hands: Hands) -> int:
        deck = [spread.card for spread in self.position.spreads]
        fits = np.ones(len(self), bool)
        for tally, column in self.columns.items():
            fits &= column == (
                tally.of(hands[tally.place]) if isinstance(tally, Count) else tally.of(hands[tally.place], deck)
            )
        return int(np.flatnonzero(fits)[0])

    def hands(self, row: int, like: Hands, viewer: Viewer) -> Hands:
        """A real deal of this row that the viewer cannot tell from another, and that is close to it."""
        wanted = {tally: int(column[row]) for tally, column in self.columns.items()}
        tallies = [tally.between(n, n) if isinstance(tally, Count) else tally for tally, n in wanted.items()]
        dealing = Dealing(self.position.given(like, viewer.players), tallies, traced=True)
        columns = _columns(dealing, tallies)
        fits = [columns[tally] == n for tally, n in wanted.items() if isinstance(tally, Feature)]
        return dealing.hands(int(np.flatnonzero(np.all(fits, axis=0))[0]), like)

    def samples(self, random: np.random.Generator, least: int) -> list[Hands]:
        """A random deal of each row, or of some if there are many."""
        dealing = Dealing(self.position, self._tallies, traced=True)
        rows = random.permutation(len(dealing))[:32].tolist()
        return [dealing.hands(row, random=random) for row in rows + (rows * least)[: max(least - len(rows), 0)]]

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
    return {
        tally: np.array(dealing.values(tally), np.uint8)[column] if isinstance(tally, Feature) else column
        for tally, column in zip(tallies, dealing.columns, strict=True)
    }
