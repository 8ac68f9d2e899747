"""Layouts that follow the lines alone: a row, a regular polygon, and springs."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from kripke.explicit.arrays import Array
from kripke.runtime.checkpoints import checkpoint
from viz.diagrams.geometry import tangle
from viz.diagrams.layouts.plan import Plan
from viz.diagrams.shape import Shape, distances, members

_LONGEST_ROW = 8
_LARGEST_RING = 16
_STEPS = 5000  # of the search for a ring


def is_path(shape: Shape) -> bool:
    """For a connected shape."""
    return len(shape.pairs) == len(shape) - 1 and shape.joined.sum(axis=1).max() <= 2


def row(shape: Shape) -> Plan:
    """From left to right, along the arrows. A long row winds back and forth."""
    order = np.arange(len(shape))
    if is_path(shape) and np.isfinite(steps := distances(shape.joined)).all():
        order = steps[steps.max(axis=1).argmax()].argsort()
        if shape.arrows[order[1:], order[:-1]].sum() > shape.arrows[order[:-1], order[1:]].sum():
            order = order[::-1]
    line, place = np.divmod(order.argsort(), _LONGEST_ROW)
    return Plan(np.where(line % 2, _LONGEST_ROW - 1 - place, place) - 1j * line)


def regular(shape: Shape) -> Plan | None:
    """A polygon that a turn by one corner maps to itself. Of those, one where parallel lines are the same agent's."""
    if not 3 <= (size := len(shape)) <= _LARGEST_RING or len(set(shape.arrows.sum(axis=1).tolist())) > 1:
        return None
    if shape.is_s5 and any(len(each) > 5 for classes in shape.classes.values() for each in members(classes)):
        return None  # such classes are better shaded

    def directions(order: list[int]) -> int:
        lines = ((agent, np.argwhere(sees[np.ix_(order, order)])) for agent, sees in shape.sees.items())
        return len({(agent, (a + b) % size) for agent, pairs in lines for a, b in pairs.tolist() if a != b})

    first = min(range(size), key=shape.names.__getitem__)
    orders = [order for order in islice(_turning(shape.arrows, [first]), _STEPS) if len(order) == size]
    return (
        _polygon(min(orders[:200], key=lambda order: (directions(order), [shape.names[world] for world in order])))
        if orders
        else None
    )


def ring(shape: Shape) -> Plan:
    return regular(shape) or _polygon(np.angle(spring(shape).points).argsort().tolist())


def _turning(arrows: Array, order: list[int]) -> Iterator[list[int]]:
    """Paths along which an arrow between two worlds depends only on how far apart they are."""
    yield order
    for world in np.flatnonzero(arrows[order[-1]]).tolist():
        if world in order:
            continue
        longer = arrows[np.ix_([*order, world], [*order, world])]
        if np.array_equal(longer[1:, 1:], longer[:-1, :-1]):
            yield from _turning(arrows, [*order, world])


def _polygon(order: list[int]) -> Plan:
    """Clockwise from the top, with a flat base and sides of length 1."""
    step = 2 * np.pi / len(order)
    first = np.pi / 2 + (0 if len(order) % 2 else step / 2)
    return Plan(np.exp(1j * (first - step * np.argsort(order))) / (2 * np.sin(max(step, 0.1) / 2 % np.pi or 1)), True)


def spring(shape: Shape) -> Plan:
    """Distances on the page come as near as they can to those along the lines. Of a few tries, the least tangled."""
    if len(shape) < 3:
        return row(shape)
    wanted = distances(shape.joined)
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    random, sizes = np.random.default_rng(0), np.full(len(shape), 0.4 + 0.4j)
    starts = [random.normal(size=(len(shape), 2)) @ [1, 1j] for _ in range(max(min(400 // len(shape), 12), 1))]
    few_lines = shape.pairs[:300]
    best = min((_relaxed(start, wanted) for start in starts), key=lambda each: tangle(each, sizes, few_lines))
    return Plan(_upright(best - best.mean(), shape))


def _relaxed(points: Array, wanted: Array) -> Array:
    """Stress majorisation: each step solves for the best places, given the present directions."""
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(300):
        checkpoint()
        apart = points[:, None] - points
        pulls = (weights * wanted * apart / np.maximum(abs(apart), 1e-9)).sum(axis=1)
        points = solver @ pulls.real + 1j * (solver @ pulls.imag)
    return points


def _upright(points: Array, shape: Shape) -> Array:
    """Turned so that the arrows point right, or else so that it is wide, with the first world on the left."""
    sources, targets = np.nonzero(shape.arrows & ~shape.arrows.T)
    direction = (points[targets] - points[sources]).sum()
    if abs(direction) < 0.3 * max(len(sources), 1):
        direction = np.sqrt((points**2).sum() + 1e-9)
        direction *= -1 if (points[0] / direction).real > 0 else 1
    turned: Array = points * abs(direction) / direction
    return turned
