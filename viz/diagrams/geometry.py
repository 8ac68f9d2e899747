"""Plane geometry. A point is the complex number x + iy, in printer's points with y upwards, and so is a size."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from kripke.explicit.arrays import Array

CENTIMETRE = 72 / 2.54
_HOPELESS = 800  # lines, whose crossings are not worth counting
Pair = tuple[int, int]


def cross(a: complex, b: complex) -> float:
    """Positive if b points to the left of a. It works on arrays too."""
    return (a.conjugate() * b).imag


def corners(size: complex) -> list[complex]:
    """Those of a rectangle, from its centre."""
    half = size / 2
    return [half, -half.conjugate(), -half, half.conjugate()]


def border(size: complex, direction: complex) -> complex:
    """Where a ray from the centre of a rectangle leaves it."""
    spans = [(size.real, direction.real), (size.imag, direction.imag)]
    return direction * min(span / 2 / abs(step) for span, step in spans if step)


def bounds(points: Iterable[complex]) -> tuple[complex, complex]:
    """The lower left and the upper right corner of the least rectangle around them."""
    array = np.array(list(points), complex)
    return complex(array.real.min(), array.imag.min()), complex(array.real.max(), array.imag.max())


def hull(points: Sequence[complex]) -> list[int]:
    """The numbers of the points at the corners of their convex hull, anticlockwise."""
    order = sorted(range(len(points)), key=lambda n: (round(points[n].real, 3), round(points[n].imag, 3)))
    found: list[int] = []
    for sweep in order, order[::-1]:
        side: list[int] = []
        for n in sweep:
            while len(side) > 1 and cross(points[side[-1]] - points[side[-2]], points[n] - points[side[-2]]) < 1e-3:
                side.pop()
            side.append(n)
        found += side[:-1]
    return found


def sides(polygon: Sequence[complex]) -> list[tuple[complex, complex]]:
    return list(pairwise([*polygon, polygon[0]]))


def touches(polygon: Sequence[complex], centres: Array, sizes: Array) -> Array:
    """For each rectangle, whether it meets the convex polygon, which goes anticlockwise."""
    low, high = bounds(polygon)
    meets = overlapping(centres, sizes, (low + high) / 2, high - low)
    for start, end in sides(polygon):
        reach = (abs((end - start).real) * sizes.imag + abs((end - start).imag) * sizes.real) / 2
        meets &= ((end - start).conjugate() * (centres - start)).imag + reach > 0
    return meets


def meet(first: Sequence[complex], second: Sequence[complex]) -> bool:
    """Two convex polygons do, unless one lies wholly beyond a side of the other."""
    return not any(
        all(cross(end - start, point - start) < -abs(end - start) for point in those)
        for these, those in [(first, second), (second, first)]
        for start, end in sides(these)
    )


def entry(polygon: Sequence[complex], outside: complex, inside: complex) -> complex:
    """Where the way from one point to the other enters the convex polygon."""
    heights = [
        (cross(end - start, outside - start), cross(end - start, inside - start)) for start, end in sides(polygon)
    ]
    share = max((before / (before - after) for before, after in heights if before < 0 < after), default=0)
    return outside + share * (inside - outside)


def overlapping(centres: Array, sizes: Array, centre: Array | complex, size: Array | complex = 0j) -> Array:
    """For rectangles, whether they meet. The arguments are broadcast."""
    apart, room = centres - centre, (sizes + size) / 2
    found: Array = (abs(apart.real) < room.real) & (abs(apart.imag) < room.imag)
    return found


def on_curve(curve: Sequence[complex], shares: Array) -> Array:
    """Points of a cubic Bézier curve, from its start at 0 to its end at 1."""
    a, b, c, d = curve
    found: Array = (1 - shares) ** 3 * a + 3 * shares * (1 - shares) * ((1 - shares) * b + shares * c) + shares**3 * d
    return found


def crossings(points: Array, pairs: Sequence[Pair]) -> int:
    """How often the straight lines between these pairs of points cross."""
    starts, ends = points[np.array(pairs, int).reshape(-1, 2).T]
    heights = [((ends - starts).conjugate()[:, None] * (each - starts[:, None])).imag for each in (starts, ends)]
    straddles = heights[0] * heights[1] < -1e-6
    return int((straddles & straddles.T).sum()) // 2


def run_over(points: Array, sizes: Array, pairs: Sequence[Pair]) -> int:
    """How often those lines pass over the rectangle around another point."""
    ends = np.array(pairs, int).reshape(-1, 2)
    start, way = points[ends[:, :1]], points[ends[:, 1:]] - points[ends[:, :1]]
    near = overlapping(points, sizes, start + way / 2, abs(way.real) + 1j * abs(way.imag))
    reach = (abs(way.real) * sizes.imag + abs(way.imag) * sizes.real) / 2
    hit = near & (abs((way.conjugate() * (points - start)).imag) < reach)
    np.put_along_axis(hit, ends, False, axis=1)
    return int(hit.sum())


def tangle(points: Array, sizes: Array, pairs: Sequence[Pair]) -> int:
    """How hard those lines are to follow."""
    if len(pairs) > _HOPELESS:
        return len(pairs) ** 2
    return crossings(points, pairs) + 3 * run_over(points, sizes, pairs)


def growth(points: Array, sizes: Array, gap: complex) -> float:
    """The least factor on the points that leaves this gap between any two rectangles around them."""
    first, second = np.triu_indices(len(points), 1)
    apart, room = points[first] - points[second], (sizes[first] + sizes[second]) / 2 + gap
    slack = np.maximum(abs(apart.real) / room.real, abs(apart.imag) / room.imag)
    return 1 / max(float(slack.min()), 1e-3) if len(slack) else 1
