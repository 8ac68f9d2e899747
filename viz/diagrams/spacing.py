"""From a layout's plan to places on the page, with room for the boxes and for the labels on lines."""

from collections.abc import Collection, Mapping
from itertools import count, islice

import numpy as np

from kripke.explicit.arrays import Array
from viz.diagrams.geometry import bounds, growth, overlapping, run_over, tangle
from viz.diagrams.layouts import trees
from viz.diagrams.layouts.plan import Branch, Plan
from viz.diagrams.lettering import size_of
from viz.diagrams.picture import Box
from viz.diagrams.shape import Shape, members

_FOR_LINES, _FOR_BANDS, _IN_A_TABLE = 46 + 42j, 30 + 30j, 20 + 20j  # gaps between neighbours
_TABLE_FROM = 65  # worlds
_MOST_LINES = 200  # that are looked at
_WIDEST_RIGID = 190  # with wider boxes, a regular figure would be mostly empty
_WIDEST_HANGING = 900  # of a tree
_FAN = 34


class Room:
    def __init__(self, shape: Shape, sizes: Array, banded: Collection[str], crowd: str | None = None) -> None:
        """The `banded` agents will probably have areas and no lines. The lines of a `crowd` have no label."""
        self._shape, self._sizes = shape, sizes
        lined = {agent: sees | sees.T for agent, sees in shape.sees.items() if agent not in [*banded, crowd]}
        labels = ((pair, ",".join(agent for agent, sees in lined.items() if sees[pair])) for pair in shape.pairs)
        lines = islice(((pair, label) for pair, label in labels if label), _MOST_LINES)
        # What shows of a line beside its label, with any heads.
        ends = 22 + 22j if shape.is_s5 or crowd else 40 + 34j
        self._needs = {pair: size_of(label[:24]) + ends for pair, label in lines}
        if len(shape) >= _TABLE_FROM:
            self._gap, self._needs = _IN_A_TABLE, {}
        elif banded:
            self._gap = _FOR_LINES + _IN_A_TABLE if self._needs else _FOR_BANDS
        else:
            self._gap = bounds([_FOR_LINES, *self._needs.values()])[1]
        self._cell = bounds(sizes)[1] + self._gap

    def scaled(self, plan: Plan) -> Array:
        """A little larger if that keeps lines clear of other boxes."""
        rigid = plan.rigid and self._cell.real <= _WIDEST_RIGID
        if rigid:
            points = self._spread(plan.points * max((bounds(self._sizes)[1] + _FOR_LINES).real, self._cell.imag))
        else:
            points = self._spread(plan.points.real * self._cell.real + 1j * plan.points.imag * self._cell.imag)
        roomier = [points * factor for factor in ((1, 1.1, 1.2, 1.35, 1.5, 1.75) if rigid else (1, 1.15, 1.3))]
        return min(roomier, key=lambda each: run_over(each, self._sizes + 8 + 8j, list(self._needs)))

    def tree(self, plan: Plan) -> tuple[Array, list[Box], list[Branch]]:
        """The leaves, the joints and the branches. A small tree hangs down, and a wide one lies on its side."""
        leaves, box, words = (
            len(self._sizes),
            bounds(self._sizes)[1],
            bounds(size_of(b.moves) for b in plan.branches)[1],
        )
        across, along = max(self._cell.real, words.real + 12), box / 2 + words + (_FAN + 24) * (1 + 1j)
        if hanging := across * leaves <= _WIDEST_HANGING:
            down = trees.downwards(plan).points
            points = down.real * across + 1j * down.imag * along.imag
        else:
            points = plan.points.real * along.real + 1j * plan.points.imag * max(box.imag + 24, words.imag + 8)
        joints, branches = [Box("", [], kind="fork", at=point) for point in points[leaves:].tolist()], []
        # A branch fans out to a knee and then runs straight, so that its label is clear of the others.
        for source, target, moves in plan.branches:
            start, end, knee = points[source], points[target], leaves + len(joints)
            at = complex(end.real, start.imag - _FAN) if hanging else complex(start.real + _FAN, end.imag)
            joints.append(Box("", [], kind="knee", at=at))
            branches += [Branch(source, knee, ""), Branch(knee, target, moves)]
        return points[:leaves], joints, branches

    def copies(self, old: Array, events: Array) -> Array:
        """After an action there is a copy of the old figure for each event. The largest stays where it was."""
        if len(set(old.tolist())) == len(old):
            return self._spread(old)
        copies = members(events.tolist())
        points = old * max(*(growth(old[copy], self._sizes[copy], self._gap) for copy in copies), 1)
        numbers = np.unique(events, return_inverse=True)[1]
        numbers -= numbers[max(copies, key=len)[0]]
        low, high = bounds(points)
        span = high - low + 1.2 * self._cell
        right, down = span.real, -1j * span.imag
        beside = right <= 2.5 * span.imag and (high - low).real <= (high - low).imag
        ways = [right, down, -right, -down] if beside else [down, right, -down, -right]
        for share in 0.5, 0.25:  # askew, so that lines between the copies miss the boxes
            ways += [down + share * self._cell.real, right - 1j * share * self._cell.imag]
        lines = self._shape.pairs[:_MOST_LINES]
        return self._spread(min((points + numbers * way for way in ways), key=lambda p: tangle(p, self._sizes, lines)))

    def with_chosen(self, points: Array, chosen: Mapping[int, complex]) -> Array:
        """The user's positions hold, unless boxes would cover each other: then they spread, or make way."""
        if fixed := list(chosen):
            points[fixed] = list(chosen.values())
            settled = list({point: number for number, point in chosen.items()}.values())
            points[fixed] *= min(max(growth(points[settled], self._sizes[settled], 0j), 1), 10)
            for number in sorted(set(range(len(points))) - set(settled)):
                spots, room = (points[number] - 12j * step for step in count()), self._sizes[number] + _IN_A_TABLE
                taken = points[settled], self._sizes[settled]
                points[number] = next(spot for spot in spots if not overlapping(*taken, spot, room).any())
                settled.append(number)
        return points

    def _spread(self, points: Array) -> Array:
        """Until no boxes crowd each other, and each line has room for its label."""
        for_labels = [growth(points[[*pair]], self._sizes[[*pair]], need) for pair, need in self._needs.items()]
        spread: Array = points * max(
            growth(points, self._sizes, min(self._gap, _FOR_LINES, key=abs) / 3), 1, *for_labels
        )
        return spread
