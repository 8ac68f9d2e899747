"""The model that a formula of bounded depth sees from the actual history: a tree of classes, with repeats merged."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from math import gcd
from typing import NamedTuple

import numpy as np

from games.cards.history import History, portrait
from games.cards.patterns import Viewer
from games.cards.valuation import ADVICE, Asked, Counts
from games.hidden.layers import Layer
from games.hidden.lifting import Lifter
from games.hidden.sweep import Sweep, top_layer
from games.hidden.sweeps import swept
from kripke import Refusal
from kripke.engine.arrays import Array, exact
from kripke.engine.bits import Bits
from kripke.engine.labels import Labels
from kripke.engine.naming import Naming
from kripke.engine.relations import Clusters
from kripke.engine.structure import Losses, Structure
from kripke.engine.tuples import label_rows


class _Look(NamedTuple):
    """All that the formula can find out about a history: its atoms, and each next viewer's class."""

    counts: tuple[int, ...]
    classes: tuple[tuple[Viewer, int], ...]


class _Class(NamedTuple):
    viewer: Viewer
    members: frozenset[tuple[int, int]]  # each look in it, with its weight or 0


class Unfolding(Naming):
    """A world is a look within a class. World 0 is the actual history."""

    noun = "history"

    def __init__(self, sweep: Sweep, root: History, asked: Asked) -> None:
        self._root, self._asked, self._named = root, asked, sweep.named
        self._numbers: dict[Hashable, int] = {}  # of looks and classes
        self._layers: dict[int, Layer] = {}  # where each class was found
        top = int(self._looks(sweep, sweep.top)[0])
        self._things = list(self._numbers)
        self._worlds = [(-1, top, 0)] + [
            (number, look, weight)
            for number, thing in enumerate(self._things)
            if isinstance(thing, _Class)
            for look, weight in sorted(thing.members)
        ]
        self._found = {root.name: 0}

    def structure(self, followed: Sequence[str], pools: Sequence[frozenset[str]]) -> Structure:
        counts = np.array([self._look(world).counts for world in range(len(self._worlds))], np.uint8)
        return Structure(
            naming=self,
            valuation=Counts(self._asked, dict(zip(self._asked.held, counts.T, strict=True))),
            agents=self._root.game.players,
            relations={player: self._relation(Viewer.of(player)) for player in followed},
            pooled={pool: self._relation(Viewer(pool)) for pool in pools},
            worlds=Bits.all(len(self._worlds)),
            actual={0: self._root.name},
            weights=exact([weight or 1 for *_, weight in self._worlds]),
            losses=Losses(ADVICE, counts=True, frame=True),
        )

    def _looks(self, sweep: Sweep, layer: Layer) -> Array:
        """Each row's look."""
        counts = [sweep.count(layer.rows, *held) for held in self._asked.held]
        below = [self._classes(sweep, lower)[layer.classes(lower.own)] for lower in layer.below]
        viewers = [lower.viewer for lower in layer.below]
        alike = label_rows([*counts, *below] or [np.zeros(len(layer.rows), np.uint8)])
        looks = [
            _Look(tuple(int(c[row]) for c in counts), tuple(zip(viewers, (int(c[row]) for c in below), strict=True)))
            for row in alike.examples().tolist()
        ]
        return np.array([self._numbers.setdefault(look, len(self._numbers)) for look in looks])[alike.codes]

    def _classes(self, sweep: Sweep, layer: Layer) -> Array:
        """The number of each of the owner's classes."""
        looks, classes, amounts = self._looks(sweep, layer), layer.classes(layer.own), layer.rows.amounts
        pairs = label_rows([classes, looks])
        weights = np.zeros(pairs.count, np.int64 if amounts is None else amounts.dtype)
        if amounts is not None:
            np.add.at(weights, pairs.codes, amounts[:, 0])
        members: dict[int, dict[int, int]] = {}
        for row, weight in zip(pairs.examples().tolist(), weights.tolist(), strict=True):
            members.setdefault(int(classes[row]), {})[int(looks[row])] = weight
        numbers = np.zeros(max(members) + 1, np.int64)
        for own, found in members.items():
            unit = gcd(*found.values()) or 1
            whole = _Class(layer.viewer, frozenset((look, weight // unit) for look, weight in found.items()))
            numbers[own] = self._numbers.setdefault(whole, len(self._numbers))
            self._layers.setdefault(self._numbers[whole], layer)
        return numbers

    def _look(self, world: int) -> _Look:
        look = self._things[self._worlds[world][1]]
        assert isinstance(look, _Look)
        return look

    def _seen(self, world: int) -> Mapping[Viewer, int]:
        """The class that each viewer considers possible there, as far as the formula asks."""
        own = self._worlds[world][0]
        return dict(self._look(world).classes) | ({self._layers[own].viewer: own} if own >= 0 else {})

    def _relation(self, viewer: Viewer) -> Clusters:
        seen = np.array([self._seen(world).get(viewer, -1) for world in range(len(self._worlds))])
        owners = np.array([own for own, *_ in self._worlds])
        return Clusters(Labels.rank(seen + 1, len(self._things) + 1), Bits.where((seen == owners) & (owners >= 0)))

    def name(self, world: int) -> str:
        if world == 0:
            return self._root.name
        own = self._worlds[world][0]
        above = next(w for w in range(len(self._worlds)) if own in dict(self._look(w).classes).values())
        return self.follow(self.name(above), sorted(self._layers[own].viewer.players), world)

    def follow(self, name: str, agents: Sequence[str], world: int) -> str:
        """Sweep again from the named history, and find a row that looks like this world."""
        own, look, _ = self._worlds[world]
        base, top = self._root.named(name), top_layer()
        layer = _copied(self._layers[own], top)
        sweep = swept(base, top, self._named, traced=[layer])
        rows = np.flatnonzero(self._looks(sweep, layer) == look)
        found = Lifter.of(sweep, layer, base).lift(int(rows[0]), base, layer.viewer).name
        self._found.setdefault(found, world)
        return found

    def find(self, name: str) -> int:
        if name not in self._found:
            raise Refusal("this model holds only what one formula sees of the histories; ask the record with at=")
        return self._found[name]

    def portrait(self, name: str) -> str:
        return portrait(name)


def _copied(layer: Layer, above: Layer) -> Layer:
    copy = above.add(layer.viewer, layer.weighted)
    for lower in layer.below:
        _copied(lower, copy)
    return copy
