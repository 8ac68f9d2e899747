"""Layouts that grow in one direction: clusters along their arrows, and histories as a tree of moves."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from kripke.explicit.arrays import Array
from viz.diagrams.geometry import bounds
from viz.diagrams.layouts.plan import Branch, Plan
from viz.diagrams.shape import Shape, distances, members

_BETWEEN_MOVES = " / "
_IDLE = re.compile(r"(?<!\S)noop(?: |$)")  # the move of a player in GDL who has none
_MOST_MOVES = 3  # on one branch


def blocks_of(shape: Shape) -> list[list[int]]:
    """A *block* is a largest set of worlds that all reach each other."""
    reaches = np.isfinite(distances(shape.arrows))
    return members((reaches & reaches.T).argmax(axis=1).tolist())


def clusters(shape: Shape, inner: Callable[[Shape], Plan]) -> Plan:
    """Each block has its own layout, and stands to the right of all blocks with arrows into it."""
    blocks = blocks_of(shape)
    plans = [inner(shape.part(block)) for block in blocks]
    # A short row stands upright, so that every arrow reaches it from the side.
    figures = [
        plan.points * -1j if len(plan.points) <= 4 and not plan.points.imag.any() else plan.points for plan in plans
    ]
    spans = np.array([high - low for low, high in map(bounds, figures)])
    leads = np.array([[a is not b and shape.arrows[np.ix_(a, b)].any() for b in blocks] for a in blocks])
    narrowing = (~leads.any(axis=0)).sum() > (~leads.any(axis=1)).sum()  # then the trunk is on the right
    depths, parents = _spanning_tree(leads.T if narrowing else leads)
    heights = _side_by_side(parents, spans.imag + 1)
    widths = np.array([spans.real[depths == depth].max() + 1.15 for depth in range(depths.max() + 1)])
    middles = (widths.cumsum() - widths / 2) * (-1 if narrowing else 1)
    points = np.zeros(len(shape), complex)
    for block, figure, depth, height in zip(blocks, figures, depths, heights, strict=True):
        points[block] = figure - sum(bounds(figure)) / 2 + middles[depth] - 1j * height
    return Plan(points, rigid=any(plan.rigid for plan in plans))


def histories(shape: Shape) -> Plan | None:
    """The worlds are the leaves, and histories that begin alike share their first branches."""
    paths = [tuple(name.split(_BETWEEN_MOVES)) for name in shape.names]
    if len(set(paths)) < len(paths) or len(set(map(len, paths))) > 1:
        return None
    beginnings = [{path[:length] for path in paths} for length in range(len(paths[0]) + 1)]
    # Moves at which nothing forks share the branch of the move before them.
    lengths = [n for n, (these, next_ones) in enumerate(pairwise(beginnings)) if not n or len(next_ones) > len(these)]
    nodes = [*paths, *(path for length in lengths for path in sorted(beginnings[length]))]
    numbers, lengths = {path: number for number, path in enumerate(nodes)}, [*lengths, len(paths[0])]
    branches = []
    for path in filter(None, nodes):
        above = lengths[lengths.index(len(path)) - 1]
        moves = [_IDLE.sub("", move).strip() or move for move in path[above:]]
        words = "\n".join(moves if len(moves) <= _MOST_MOVES else [*moves[: _MOST_MOVES - 1], "…"])
        branches.append(Branch(numbers[path[:above]], numbers[path], words))
    parents = {branch.target: branch.source for branch in sorted(branches, key=lambda each: nodes[each.target])}
    depths = np.array([lengths.index(len(path)) for path in nodes])
    return Plan(depths - 1j * _side_by_side(parents, np.ones(len(nodes))), branches=branches)


def downwards(plan: Plan) -> Plan:
    return plan._replace(points=-1j * plan.points.conjugate())


def _spanning_tree(leads: Array) -> tuple[Array, dict[int, int]]:
    """In a graph without cycles: the longest way to each node, and the node before it on that way."""
    depths = np.zeros(len(leads), int)
    while not np.array_equal(depths, deeper := (leads * (depths[:, None] + 1)).max(axis=0)):
        depths = deeper
    before = (leads * (depths[:, None] + 1)).argmax(axis=0)
    return depths, {node: int(before[node]) for node in range(len(leads)) if depths[node]}


def _side_by_side(parents: Mapping[int, int], breadths: Array) -> Array:
    """The middle of each node across the tree. A subtree gets a strip of its own, with its root in the middle."""
    children: dict[int | None, list[int]] = {None: [node for node in range(len(breadths)) if node not in parents]}
    for node, parent in parents.items():
        children.setdefault(parent, []).append(node)
    order: list[int] = list(children[None])
    for node in order:  # it grows as it is read, so parents come first
        order += children.get(node, [])
    strips, middles = breadths.astype(float), np.zeros(len(breadths))
    for node in reversed(order):
        strips[node] = max(strips[node], strips[children.get(node, [])].sum())

    def share_out(nodes: Sequence[int], middle: float) -> None:
        own = strips[list(nodes)]
        middles[list(nodes)] = middle + own.cumsum() - own / 2 - own.sum() / 2

    share_out(children[None], 0)
    for node in order:
        share_out(children.get(node, []), middles[node])
    return middles
