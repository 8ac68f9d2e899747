"""What one viewer considers possible, and what others do in each of those deals, in a position that has blocks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from games.cards.events import Hands
from games.knowledge.public_moves.automata import Automaton
from games.knowledge.public_moves.blocks import Blocks
from games.knowledge.public_moves.convolution import Convolution
from games.knowledge.public_moves.doubts import Classes, doubts
from games.knowledge.public_moves.odds import odds
from games.knowledge.public_moves.tallies import Count, Tally
from kripke.explicit.arrays import Array


class Asked(NamedTuple):
    """What a formula needs of one viewer."""

    places: Sequence[str]  # that they see
    atoms: Sequence[Count]
    weighted: bool = False


class Inner(NamedTuple):
    """What an inner viewer considers possible, with a row for each of their classes and each valuation in it."""

    seen: Array  # by row of the outer viewer, the class
    within: Array  # by row, the class
    columns: Mapping[Tally, Array]
    weights: Array | None


class Belief:
    """Each row is a kind of deal that the viewer considers possible: those that agree on the atoms, and on the class
    of each inner viewer."""

    def __init__(self, blocks: Blocks, hands: Hands, viewer: Asked, inner: Sequence[Asked] = ()) -> None:
        # The needs of an inner viewer are mostly met once their atoms are read. Other atoms only multiply the states.
        early = {card for each in inner for atom in each.atoms for card in atom.cards}
        late = {card for atom in viewer.atoms for card in atom.cards}
        parts = sorted(blocks.parts, key=lambda part: (early.isdisjoint(part.cards), not late.isdisjoint(part.cards)))
        public = replace(blocks, parts=parts)
        outer = public.given(hands, viewer.places)
        counting = Automaton.counting(outer, viewer.atoms)
        classes = [(odds if each.weighted else doubts)(public, outer, each.places, each.atoms) for each in inner]
        automaton = Automaton.product([counting, *(each.automaton for each in classes)])
        self._deals = Convolution(outer, automaton, viewer.weighted)
        totals = np.array(self._deals.totals, object)
        self._states = np.flatnonzero(totals)
        values, *seen = automaton.results[self._states].T
        self.weights = totals[self._states] if viewer.weighted else None
        self.columns = _columns(viewer.atoms, counting.results[values])
        self.inner = list(map(_inner, inner, classes, seen))

    def __len__(self) -> int:
        return len(self._states)

    def hands(self, row: int, like: Hands | None = None, random: np.random.Generator | None = None) -> Hands:
        """One real deal of a row: a random one, or one that is close to another."""
        return self._deals.hands(self._states[row], like, random)


def _inner(viewer: Asked, classes: Classes, seen: Array) -> Inner:
    """Without the classes that the outer viewer rules out."""
    real, renumbered = np.unique(seen, return_inverse=True)
    kept = np.isin(classes.within, real)
    weights = None if classes.weights is None else classes.weights[kept]
    return Inner(
        renumbered, real.searchsorted(classes.within[kept]), _columns(viewer.atoms, classes.values[kept]), weights
    )


def _columns(atoms: Sequence[Count], values: Array) -> Mapping[Tally, Array]:
    return dict(zip(atoms, values.T, strict=True))
