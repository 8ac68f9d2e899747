"""The parts of a structure whose worlds are the rows of layers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from formulas import syntax as s
from games.cards.atoms import Holding
from games.cards.history import History, portrait
from games.cards.patterns import Path, Viewer
from games.cards.valuation import ADVICE
from games.public.layers import Layer
from games.public.tallies import Feature
from kripke import Refusal
from kripke.engine.arrays import Array
from kripke.engine.bits import Bits
from kripke.engine.columns import Column
from kripke.engine.labels import Labels
from kripke.engine.naming import Naming
from kripke.engine.relations import Clusters
from kripke.engine.structure import Losses
from kripke.engine.tuples import label_rows
from kripke.engine.valuation import Valuation

Meaning = Holding | Feature | bool  # of an atom; with a truth value, it is the same in every world


def relation_of(viewer: Viewer, layers: Mapping[Path, Layer]) -> Clusters:
    """A world sees those with its view in the viewer's layer just below, or in its own if that is the viewer's."""
    labels: dict[Path, Array] = {(): np.zeros(1, np.int64), **{p: np.zeros(len(layers[p]), np.int64) for p in layers}}
    used = 1
    for path in (path for path in layers if path[-1] == viewer):
        above, size = path[:-1], len(labels[path[:-1]])
        views = zip(layers[above].view(viewer), layers[path].view(viewer), strict=True) if above else ()
        found = label_rows([np.zeros(size + len(layers[path]), np.uint8), *map(np.concatenate, views)])
        labels[above], labels[path] = np.split(found.codes + used, [size])
        used += found.count
    members = [np.full(len(own), path[-1:] == (viewer,)) for path, own in labels.items()]
    return Clusters(Labels(np.concatenate(list(labels.values())), used), Bits.where(np.concatenate(members)))


@dataclass(frozen=True)
class Values(Valuation):
    columns: Mapping[s.Atom, Column]

    @property
    def symbols(self) -> Sequence[s.Atom]:
        return list(self.columns)

    def column(self, symbol: s.Atom) -> Column:
        if symbol not in self.columns:
            raise Losses(ADVICE).refusal(str(symbol))
        return self.columns[symbol]


@dataclass(frozen=True)
class Worlds(Naming):
    root: History
    layers: Sequence[Layer]
    unfolded: bool  # whether the actual deal comes first, as a world of its own
    _found: dict[str, int] = field(default_factory=dict)

    noun = "deal"

    def name(self, world: int) -> str:
        return self.follow(self.root.name, (), world)

    def follow(self, name: str, agents: Sequence[str], world: int) -> str:
        row, history = world - self.unfolded, self.root
        for layer in self.layers:
            if 0 <= row < len(layer):
                history = self.root.ending_in(layer.hands(row, self.root.named(name).hands, Viewer.of(*agents)))
            row -= len(layer)
        self._found.setdefault(history.name, world)
        return history.name

    def find(self, name: str) -> int:
        if not self.unfolded:
            return self.layers[0].row_of(self.root.named(name).hands)
        if name not in self._found and name != self.root.name:
            raise Refusal("this model holds only what one formula sees of the deals; ask the record with at=")
        return self._found.get(name, 0)

    def caption(self, world: int) -> str:
        return portrait(self.name(world))

    def portrait(self, name: str) -> str:
        return portrait(name)
