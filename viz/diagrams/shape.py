"""The worlds of a picture as plain tables, which layouts and labels are chosen from. They are numbered from 0."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from formulas.syntax import Atom
from kripke.explicit.arrays import Array
from kripke.explicit.columns import Value
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Structure
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory
from viz.diagrams.geometry import Pair

Partition = tuple[int, ...]  # the number of each world's class, in order of first appearance


@dataclass(frozen=True)
class Shape:
    names: Sequence[str]
    sees: Mapping[str, Array]  # by agent, whether each world has an arrow to each
    classes: Mapping[str, Partition]  # of the agents in S5
    values: Mapping[Atom, Sequence[Value]]

    @classmethod
    def of(cls, structure: Structure, worlds: Sequence[int]) -> Shape:
        numbers, size = np.array(worlds), len(worlds)
        require_memory(100 * size**2, f"laying out {size:,} worlds")
        sources, targets = np.repeat(numbers, size), np.tile(numbers, size)
        relations, valuation = structure.relations, structure.valuation
        return cls(
            [structure.naming.name(world) for world in worlds],
            {agent: relation.relates(sources, targets).reshape(size, size) for agent, relation in relations.items()},
            {
                agent: partition(relation.labels.codes[numbers].tolist())
                for agent, relation in relations.items()
                if isinstance(relation, Clusters) and structure.worlds <= relation.members
            },
            {symbol: valuation.column(symbol).at(numbers).listed() for symbol in valuation.symbols},
        )

    def __len__(self) -> int:
        return len(self.names)

    def part(self, worlds: Sequence[int]) -> Shape:
        return Shape(
            [self.names[world] for world in worlds],
            {agent: sees[np.ix_(worlds, worlds)] for agent, sees in self.sees.items()},
            {agent: partition(classes[world] for world in worlds) for agent, classes in self.classes.items()},
            {symbol: [values[world] for world in worlds] for symbol, values in self.values.items()},
        )

    @property
    def is_s5(self) -> bool:
        return len(self.classes) == len(self.sees)

    @cached_property
    def arrows(self) -> Array:
        """Of any agent, without the loops."""
        arrows = np.zeros((len(self), len(self)), bool)
        for sees in self.sees.values():
            arrows |= sees
        np.fill_diagonal(arrows, False)
        return arrows

    @cached_property
    def joined(self) -> Array:
        """Whether there is an arrow either way."""
        joined: Array = self.arrows | self.arrows.T
        return joined

    @cached_property
    def pairs(self) -> list[Pair]:
        return [(a, b) for a, b in np.argwhere(np.triu(self.joined)).tolist()]

    @cached_property
    def variables(self) -> list[Sequence[Value]]:
        """The values of each atom or variable that varies. Of two that always go together, only the first."""
        first: dict[Partition, Sequence[Value]] = {}
        for values in self.values.values():
            first.setdefault(partition(values), values)
        return [values for classes, values in first.items() if max(classes)]

    @cached_property
    def bits(self) -> Array | None:
        """A row for each world, if all variables have two values and together they tell the worlds apart."""
        if any(len(set(values)) > 2 for values in self.variables) or not self.tells_apart(self.variables):
            return None
        return np.array([np.array(values, object) == max(values, key=str) for values in self.variables]).T

    def tells_apart(self, columns: Sequence[Sequence[Hashable]]) -> bool:
        return len(set(zip(*columns, strict=True))) == len(self)


def partition(keys: Iterable[Hashable]) -> Partition:
    numbers: dict[Hashable, int] = {}
    return tuple(numbers.setdefault(key, len(numbers)) for key in keys)


def members(classes: Sequence[Hashable]) -> list[list[int]]:
    """The worlds in each class."""
    found: dict[Hashable, list[int]] = {}
    for world, each in enumerate(classes):
        found.setdefault(each, []).append(world)
    return list(found.values())


def decides(these: Sequence[Hashable], those: Sequence[Hashable]) -> bool:
    """Whether worlds that agree on these always agree on those."""
    return len(set(zip(these, those, strict=True))) == len(set(these))


def distances(steps: Array) -> Array:
    """The fewest steps from each world to each, or infinity."""
    found = np.where(steps, 1.0, np.inf)
    np.fill_diagonal(found, 0)
    for middle in range(len(steps)):
        checkpoint()
        np.minimum(found, found[:, middle, None] + found[middle], out=found)
    return found
