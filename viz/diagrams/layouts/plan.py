"""What a layout gives: places on a scale on which neighbours are about 1 apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kripke.explicit.arrays import Array
from viz.diagrams.geometry import Pair, bounds, growth, run_over

_WIDEST_RIGID = 190  # with wider boxes, a regular figure would be mostly empty


class Branch(NamedTuple):
    """Of a tree of histories. The forks are numbered after the worlds."""

    source: int
    target: int
    moves: str


class Plan(NamedTuple):
    points: Array
    rigid: bool = False  # whether its angles matter. If not, it is stretched to suit wide boxes
    table: bool = False  # whether it has rows and columns, which may be shaded
    branches: Sequence[Branch] = ()

    def scaled(self, sizes: Array, gap: complex, lines: Sequence[Pair]) -> Array:
        """The places for boxes of these sizes, with at least the gap between neighbours."""
        cell = complex(sizes.real.max(), sizes.imag.max()) + gap
        if not self.rigid or cell.real > _WIDEST_RIGID:
            points: Array = self.points.real * cell.real + 1j * self.points.imag * cell.imag
            points *= max(growth(points, sizes, gap / 2), 1)
        else:
            joined = [growth(self.points[[a, b]], sizes[[a, b]], 0.8 * gap) for a, b in lines]
            points = self.points * max(growth(self.points, sizes, gap / 3), cell.real, cell.imag, *joined)
        roomier = [points * factor for factor in ((1, 1.1, 1.2, 1.35, 1.5, 1.75) if self.rigid else (1, 1.15, 1.3))]
        return min(roomier, key=lambda each: run_over(each, sizes + 8 + 8j, lines))


def packed(plans: Sequence[Plan], parts: Sequence[Sequence[int]]) -> Plan:
    """Parts that no line joins, set in rows like words on a page."""
    boxes = [bounds(plan.points) for plan in plans]
    spans = [high - low + 1 + 1j for low, high in boxes]
    page = max(*(span.real for span in spans), 4, 1.2 * sum(span.real * span.imag for span in spans) ** 0.5)
    points, corner, depth = np.zeros(sum(map(len, parts)), complex), 0j, 0.0
    for plan, part, (low, high), span in zip(plans, parts, boxes, spans, strict=True):
        if corner.real + span.real > page + 0.01:
            corner, depth = complex(0, corner.imag - depth), 0
        points[list(part)] = plan.points - complex(low.real, high.imag) + corner
        corner, depth = corner + span.real, max(depth, span.imag)
    return Plan(points, rigid=any(plan.rigid for plan in plans))
