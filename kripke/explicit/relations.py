"""Accessibility relations, each stored in the smallest form that fits it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kripke.explicit.arrays import Array, chunks, distinct, offsets, ranges
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.runtime.limits import require_memory, rough

Pairs = tuple[Array, Array]


class Relation(ABC):
    """Each world has one *view*, and each view is a set of worlds: those that it considers possible."""

    @property
    @abstractmethod
    def views(self) -> Labels: ...

    @abstractmethod
    def contents(self) -> Pairs:
        """Every (view, world in it)."""

    @abstractmethod
    def diamond(self, worlds: Bits) -> Bits:
        """The worlds that have a successor among these."""

    @abstractmethod
    def image(self, worlds: Bits) -> Bits:
        """The successors of these worlds."""

    @abstractmethod
    def fold(self, operation: np.ufunc, values: Array, start: Array) -> Array:
        """For each view, the values of its worlds, folded by the operation into that view's place in `start`."""

    @abstractmethod
    def relates(self, sources: Array, targets: Array) -> Array: ...

    @abstractmethod
    def refined(self, labels: Labels) -> Relation:
        """Without the arrows between worlds that the labels tell apart."""

    @abstractmethod
    def at(self, worlds: Array) -> Relation:
        """The relation among just these distinct worlds, numbered in this order."""

    @abstractmethod
    def successors(self, world: int) -> Array: ...

    def both(self, these: Bits, those: Bits) -> Bits:
        """The worlds that have a successor in each of two sets."""
        return self.diamond(these) & self.diamond(those)

    def pairs(self, bytes_each: int = 48) -> Pairs:
        """Every arrow, sorted, if the memory that the caller will spend on them is there."""
        views, members = self.contents()
        starts = offsets(views, self.views.count)
        degrees = np.diff(starts)[self.views.codes]
        require_memory(bytes_each * int(degrees.sum()), f"listing {rough(int(degrees.sum()))} arrows")
        targets = members[np.argsort(views, kind="stable")][ranges(starts[self.views.codes], degrees)]
        return np.repeat(np.arange(len(degrees)), degrees), targets

    def __and__(self, other: Relation) -> Relation:
        if isinstance(self, Clusters) and isinstance(other, Clusters):
            return Clusters(self.views & other.views, self.members & other.members)
        listed, test = (self, other) if isinstance(self, Edges) else (other, self)
        sources, targets = listed.pairs()
        shared = test.relates(sources, targets)
        return Edges(sources[shared], targets[shared], len(self.views))


@dataclass(frozen=True, eq=False)
class Clusters(Relation):
    """A transitive, Euclidean relation (K45): w sees the members that have w's label. In S5 all worlds are members."""

    labels: Labels
    members: Bits

    @classmethod
    def partition(cls, classes: Labels) -> Clusters:
        return cls(classes, Bits.all(len(classes)))

    @property
    def views(self) -> Labels:
        return self.labels

    def contents(self) -> Pairs:
        worlds = self.members.indices()
        return self.labels.codes[worlds].astype(np.int64), worlds

    @cached_property
    def _sorted(self) -> Pairs:
        views, members = self.contents()
        return offsets(views, self.labels.count), members[np.argsort(views, kind="stable")]

    def successors(self, world: int) -> Array:
        starts, members = self._sorted
        view = int(self.labels.codes[world])
        return members[starts[view] : starts[view + 1]]

    def diamond(self, worlds: Bits) -> Bits:
        return self.labels.select(self.labels.present(worlds & self.members))

    def both(self, these: Bits, those: Bits) -> Bits:
        return self.labels.select(self.labels.present(these & self.members) & self.labels.present(those & self.members))

    def image(self, worlds: Bits) -> Bits:
        return self.labels.select(self.labels.present(worlds)) & self.members

    def fold(self, operation: np.ufunc, values: Array, start: Array) -> Array:
        members = self.members.flags()
        for chunk in chunks(len(values)):
            keep = members[chunk]
            operation.at(start, self.labels.codes[chunk][keep], values[chunk][keep].astype(start.dtype))
        return start

    def relates(self, sources: Array, targets: Array) -> Array:
        related: Array = (self.labels.codes[sources] == self.labels.codes[targets]) & self.members.flags()[targets]
        return related

    def refined(self, labels: Labels) -> Clusters:
        return Clusters(self.labels & labels, self.members)

    def at(self, worlds: Array) -> Clusters:
        return Clusters(self.labels.at(worlds), Bits.where(self.members.flags()[worlds]))


@dataclass(frozen=True, eq=False)
class Edges(Relation):
    """Any relation, as its arrows: distinct, and sorted by source and then target."""

    sources: Array
    targets: Array
    size: int

    @classmethod
    def of(cls, sources: Array, targets: Array, size: int) -> Edges:
        return cls(*np.divmod(distinct(sources.astype(np.int64) * size + targets), size), size=size)

    @cached_property
    def views(self) -> Labels:
        return Labels(np.arange(self.size), self.size)

    def contents(self) -> Pairs:
        return self.sources, self.targets

    def pairs(self, bytes_each: int = 48) -> Pairs:
        return self.sources, self.targets

    def successors(self, world: int) -> Array:
        start, end = np.searchsorted(self.sources, [world, world + 1])
        return self.targets[start:end]

    def diamond(self, worlds: Bits) -> Bits:
        return Bits.of(self.sources[worlds.flags()[self.targets]], self.size)

    def image(self, worlds: Bits) -> Bits:
        return Bits.of(self.targets[worlds.flags()[self.sources]], self.size)

    def fold(self, operation: np.ufunc, values: Array, start: Array) -> Array:
        operation.at(start, self.sources, values[self.targets].astype(start.dtype))
        return start

    def relates(self, sources: Array, targets: Array) -> Array:
        return np.isin(sources.astype(np.int64) * self.size + targets, self.sources * self.size + self.targets)

    def refined(self, labels: Labels) -> Edges:
        alike = labels.codes[self.sources] == labels.codes[self.targets]
        return Edges(self.sources[alike], self.targets[alike], self.size)

    def at(self, worlds: Array) -> Relation:
        numbers = np.full(self.size, -1)
        numbers[worlds] = np.arange(len(worlds))
        sources, targets = numbers[self.sources], numbers[self.targets]
        inside = (sources >= 0) & (targets >= 0)
        return from_pairs(sources[inside], targets[inside], len(worlds))


def from_pairs(sources: Array, targets: Array, size: int) -> Relation:
    """The relation with these arrows, as clusters if it is transitive and Euclidean."""
    edges = Edges.of(sources, targets, size)
    lowest = edges.fold(np.minimum, np.arange(size), np.full(size, size))
    clusters = Clusters(Labels.rank(lowest, size + 1), Bits.of(edges.targets, size))
    arrows = np.bincount(clusters.contents()[0], minlength=clusters.labels.count)[clusters.labels.codes].sum()
    return clusters if arrows == len(edges.sources) and clusters.relates(*edges.pairs()).all() else edges
