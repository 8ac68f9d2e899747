"""Layouts for worlds that are choices of values: a cube, the levels of a lattice, and a grid."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from kripke.explicit.arrays import Array
from viz.diagrams.layouts.plan import Plan
from viz.diagrams.shape import Partition, Shape, decides, members, partition

# Right, up, into the page, and then the ways to further copies. No line of the cube comes near another corner.
_DIRECTIONS = np.array([1, 1j, 0.45 + 0.5j, 1.95 - 0.39j, -0.88 - 1.91j])

Axes = tuple[Array, Array]  # each world's row and column


def cube(shape: Shape) -> Plan | None:
    """A direction for each atom, so an agent who sees all but one has a direction of their own."""
    if shape.bits is None or not 1 <= shape.bits.shape[1] <= len(_DIRECTIONS):
        return None
    return Plan(shape.bits @ _DIRECTIONS[: shape.bits.shape[1]], rigid=True)


def fills_a_cube(shape: Shape, share: float) -> bool:
    """Whether the worlds are that share of a cube's corners, and each agent sees some of the atoms and no more."""
    if shape.bits is None or not shape.is_s5 or len(shape) < max(share * 2 ** shape.bits.shape[1], 3):
        return False
    for classes in shape.classes.values():
        seen = [values for values in shape.variables if decides(classes, values)]
        if partition(zip([0] * len(shape), *seen, strict=True)) != classes:
            return False
    return True


def levels(shape: Shape) -> Plan | None:
    """A row for each number of true atoms, with the most at the top."""
    if (bits := shape.bits) is None:
        return None
    points = np.zeros(len(shape), complex)
    for level in members(bits.sum(axis=1).tolist()):
        level.sort(key=lambda world: bits[world].tolist(), reverse=True)
        points[level] = np.arange(len(level)) - (len(level) - 1) / 2 + 1.3j * bits[level[0]].sum()
    return Plan(points)


def changes_one_atom(shape: Shape) -> bool:
    """Whether every arrow does, among most of the choices for three or more atoms."""
    bits = shape.bits
    if bits is None or bits.shape[1] < 3 or 2 * len(shape) <= 2 ** bits.shape[1]:
        return False
    return all((bits[a] != bits[b]).sum() == 1 for a, b in shape.pairs)


def plane(shape: Shape) -> Plan | None:
    """For two variables. Two numbers are x and y; otherwise the first gives the rows."""
    if len(shape.variables) != 2 or shape.bits is not None or not shape.tells_apart(shape.variables):
        return None
    first, second = (_ranks(values if type(values[0]) is int else partition(values)) for values in shape.variables)
    numbers = all(type(values[0]) is int for values in shape.variables)
    return Plan(first + 1j * second if numbers else second - 1j * first, table=True)


def grid(shape: Shape, least: float = 0) -> Plan | None:
    """Rows and columns that are the classes of as many agents as can be, and that the worlds fill best."""

    def fill(axes: Axes) -> float:
        return len(shape) / float((axes[0].max() + 1) * (axes[1].max() + 1))

    def merit(axes: Axes) -> tuple[bool, float, float]:
        doubts = [classes for classes in shape.classes.values() if max(classes) < len(shape) - 1]
        lined_up = sum(any(decides(axis.tolist(), classes) for axis in axes) for classes in doubts)
        short, long = sorted([axes[0].max() + 1.1, axes[1].max() + 1])  # of two that are as good, the wider wins
        return long <= 6 * short, lined_up + 2 * fill(axes), -long

    choices = [axes for axes in _axes(shape) if fill(axes) >= least]
    if not (choices := [axes for axes in choices if all(0 < axis.max() < len(shape) - 1 for axis in axes)]):
        return None
    rows, columns = max(choices, key=merit)
    return Plan(_spaced(shape, columns) - 1j * _spaced(shape, rows), table=True)


def by_classes(shape: Shape) -> Plan:
    """A band for each class of one agent: the agent whose classes make the squarest table."""

    def longer_side(classes: Partition) -> int:
        return max(max(classes) + 1, *map(len, members(classes)))

    points, top, width = np.zeros(len(shape), complex), 0.0, max(round(1.2 * len(shape) ** 0.5), 6)
    for each in members(min(shape.classes.values(), key=longer_side)):
        rows, columns = np.divmod(np.arange(len(each)), width)
        points[each] = columns - 1j * (top + rows)
        top += rows[-1] + 1.1
    return Plan(points, table=True)


def _spaced(shape: Shape, axis: Array) -> Array:
    """With more room between blocks of rows, if those are an agent's classes."""
    firsts = np.unique(axis, return_index=True)[1]
    for classes in shape.classes.values():
        ends = np.diff(np.array(classes)[firsts]) != 0
        if decides(axis.tolist(), classes) and ends.sum() == max(classes) and not ends.all():
            wider: Array = axis + 0.4 * np.append(0, ends.cumsum())[axis]
            return wider
    return axis


def _axes(shape: Shape) -> Iterator[Axes]:
    """The ways to give each world a cell of its own: by two agents' classes, or by cutting the variables in two."""
    for first, second in combinations(shape.classes.values(), 2):
        if shape.tells_apart([first, second]):
            yield _in_order(shape, first), _in_order(shape, second)
    if shape.tells_apart(shape.variables):
        for cut in range(1, len(shape.variables)):
            rows, columns = (zip(*half, strict=True) for half in (shape.variables[:cut], shape.variables[cut:]))
            yield _in_order(shape, partition(rows)), _in_order(shape, partition(columns))


def _in_order(shape: Shape, classes: Partition) -> Array:
    """The classes, sorted by the values that they settle. True comes first, so that has(1, A) precedes has(1, K)."""
    keys: list[Sequence[Any]] = []
    for values in shape.variables:
        if decides(classes, values):
            keys.append([not value for value in values] if type(values[0]) is bool else values)
    return _ranks(list(zip(*keys, classes, strict=True)))


def _ranks(keys: Sequence[Any]) -> Array:
    order: dict[Hashable, int] = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return np.array([order[key] for key in keys])
