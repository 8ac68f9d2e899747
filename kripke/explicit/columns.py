"""The value of a variable or term at every world."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels

Value = bool | int | Fraction | str | None  # None is a probability where nothing is possible, or its condition is not


@dataclass(frozen=True, eq=False)
class Column:
    """World w has the value values[labels.codes[w]].

    Arithmetic runs once per distinct value, on Python's own numbers, so it is exact and never overflows.
    """

    labels: Labels
    values: Sequence[Value]

    @classmethod
    def of(cls, values: Iterable[Value]) -> Column:
        listed = list(values)
        return cls(Labels.of(listed), list(dict.fromkeys(listed)))

    @classmethod
    def constant(cls, value: Value, size: int) -> Column:
        return cls(Labels.same(size), [value])

    @classmethod
    def truth(cls, worlds: Bits) -> Column:
        return cls(Labels.split(worlds), [False, True])

    @cached_property
    def is_boolean(self) -> bool:
        return all(isinstance(value, bool) for value in self.values)

    @cached_property
    def is_text(self) -> bool:
        return any(isinstance(value, str) for value in self.values)

    @cached_property
    def true(self) -> Bits:
        """Kept, since an atom is read again after every update."""
        return self.where()

    def __getitem__(self, world: int) -> Value:
        return self.values[int(self.labels.codes[world])]

    def at(self, worlds: Array) -> Column:
        return Column(Labels(self.labels.codes[worlds], self.labels.count), self.values)

    def where(self, test: Callable[[Value], bool] = bool) -> Bits:
        return self.labels.select(np.array([test(value) for value in self.values], bool))

    def map(self, function: Callable[[Any], Value]) -> Column:
        return Column(self.labels, [None if value is None else function(value) for value in self.values])

    def merged(self) -> Column:
        """The same column with one label per value."""
        short = Column.of(self.values)
        if len(short.values) == len(self.values):
            return self
        return Column(Labels(short.labels.codes[self.labels.codes], short.labels.count), short.values)

    def combine(self, function: Callable[[Any, Any], Value], other: Column) -> Column:
        """Apply a function of two values at every world. It is undefined where either value is."""
        pairs: Iterable[tuple[Value, Value]]
        if not len(self.labels):  # an action may leave no world
            return Column(self.labels, [None] * self.labels.count)
        if other.labels.count == 1:
            labels, pairs = self.labels, ((value, other.values[0]) for value in self.values)
        elif self.labels.count == 1:
            labels, pairs = other.labels, ((self.values[0], value) for value in other.values)
        elif self.labels.codes is other.labels.codes:
            labels, pairs = self.labels, zip(self.values, other.values, strict=True)
        else:
            labels = self.merged().labels & other.merged().labels
            examples = labels.examples()
            pairs = zip(self.at(examples).listed(), other.at(examples).listed(), strict=True)
        return Column(labels, [None if a is None or b is None else function(a, b) for a, b in pairs])

    def listed(self) -> list[Value]:
        return [self.values[code] for code in self.labels.codes.tolist()]
