"""What one viewer considers possible, and what others do in each of those deals, in a position that has blocks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from games.cards.events import Hands
from games.knowledge.public_moves.automata import Automaton
from games.knowledge.public_moves.blocks import Blocks
from games.knowledge.public_moves.convolution import Convolution
from games.knowledge.public_moves.doubts import doubts
from games.knowledge.public_moves.tallies import Count, Tally
from kripke.explicit.arrays import Array

Asked = tuple[Sequence[str], Sequence[Count]]  # a viewer, as the places that they see, and the atoms asked of them


class Belief:
    """Each row is a kind of deal that the viewer considers possible. Its deals agree on the atoms, and on the
    valuations that each inner viewer considers possible.

    For each inner viewer, `inner` has the class that they are in by row, and then one row for each class and valuation
    that it has: its class, and the values of their atoms.
    """

    def __init__(
        self, blocks: Blocks, hands: Hands, viewer: Asked, inner: Sequence[Asked] = (), weighted: bool = False
    ) -> None:
        places, atoms = viewer
        # Once the blocks of the inner atoms are read, the needs are known, and most of them turn out to be met.
        named = {card for _, counts in inner for count in counts for card in count.cards}
        own = {card for count in atoms for card in count.cards}
        public = replace(
            blocks, parts=sorted(blocks.parts, key=lambda b: (named.isdisjoint(b.cards), not own.isdisjoint(b.cards)))
        )
        outer = public.given(hands, places)
        counting, doubting = Automaton.counting(outer, atoms), [doubts(public, outer, *each) for each in inner]
        automaton = Automaton.product([counting, *(each for each, _ in doubting)])
        self._deals = Convolution(outer, automaton, weighted)
        self._states = np.flatnonzero([total > 0 for total in self._deals.totals])
        self.weights = np.array(self._deals.totals, object)[self._states] if weighted else None
        values, *classes = automaton.results[self._states].T
        self.columns = _columns(atoms, counting.results[values])
        self.inner: list[tuple[Array, Array, Mapping[Tally, Array]]] = []
        for (_, counts), (each, valuations), by_row in zip(inner, doubting, classes, strict=True):
            real, seen = np.unique(by_row, return_inverse=True)
            within, possible = np.nonzero(each.results[real])
            self.inner.append((seen, within, _columns(counts, valuations[possible])))

    def __len__(self) -> int:
        return len(self._states)

    def hands(self, row: int, like: Hands | None = None, random: np.random.Generator | None = None) -> Hands:
        """One real deal of a row: a random one, or one that is close to another."""
        return self._deals.hands(self._states[row], like, random)


def _columns(atoms: Sequence[Count], values: Array) -> Mapping[Tally, Array]:
    return dict(zip(atoms, values.T, strict=True))
