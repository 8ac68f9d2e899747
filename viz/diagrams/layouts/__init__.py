"""Choosing a layout from the structure of a model."""

from collections.abc import Callable, Sequence

import numpy as np

from kripke import InputError
from viz.diagrams.layouts import figures, products, trees
from viz.diagrams.layouts.plan import Plan, packed
from viz.diagrams.shape import Shape, distances, members

_NEEDS = {
    "cube": "worlds that differ in one to five atoms, and in nothing else",
    "levels": "worlds that differ in their atoms, and in nothing else",
    "grid": "worlds that some variables, or two agents together, tell apart",
}


def automatic(shape: Shape) -> Plan:
    """The first that suits, from the most telling to the most general."""
    if products.fills_a_cube(shape, 1) and (plan := products.cube(shape) or products.grid(shape)):
        return plan
    parts = members(np.isfinite(distances(shape.joined)).argmax(axis=1).tolist())
    if all(figures.is_path(shape.part(part)) for part in parts) and (len(parts) == 1 or len(shape) > 2 * len(parts)):
        return packed([figures.row(shape.part(part)) for part in parts], parts)
    if plan := products.plane(shape) or (products.cube(shape) if products.fills_a_cube(shape, 0.6) else None):
        return plan
    if len(parts) > 1:
        return _table(shape) or packed([automatic(shape.part(part)) for part in parts], parts)
    if not shape.is_s5 and products.changes_one_atom(shape) and (plan := products.levels(shape)):
        return plan
    if len(trees.blocks_of(shape)) > 1:
        return trees.clusters(shape, automatic)
    return figures.regular(shape) or _table(shape) or _dense(shape) or figures.spring(shape)


def chosen(layout: str, shape: Shape, of_histories: bool) -> Plan:
    def tree(shape: Shape) -> Plan:
        return (of_histories and trees.histories(shape)) or trees.downwards(trees.clusters(shape, automatic))

    layouts: dict[str, Callable[[Shape], Plan | None]] = {
        "row": figures.row,
        "cube": products.cube,
        "levels": products.levels,
        "grid": lambda shape: products.plane(shape) or products.grid(shape),
        "ring": figures.ring,
        "tree": tree,
        "clusters": lambda shape: trees.clusters(shape, automatic),
        "spring": figures.spring,
    }
    if (plan := figures.row(shape) if len(shape) == 1 else layouts[layout](shape)) is None:
        raise InputError(f"the layout '{layout}' needs {_NEEDS[layout]}")
    return plan


def by_regions(shape: Shape, regions: Sequence[Sequence[int]]) -> Plan:
    """The worlds of a region stay together."""
    if products.changes_one_atom(shape) and (plan := products.levels(shape)):
        return plan
    parts = members([tuple(world in region for region in regions) for world in range(len(shape))])
    plans = [automatic(shape.part(part)) for part in parts]
    plan = packed(plans, parts)
    return plan._replace(points=1.3 * plan.points)


def _dense(shape: Shape) -> Plan | None:
    large = any(len(each) > 4 for classes in shape.classes.values() for each in members(classes))
    return products.by_classes(shape) if shape.is_s5 and large and len(shape.pairs) > 4 * len(shape) - 1 else None


def _table(shape: Shape) -> Plan | None:
    """Where classes are so large that their lines would tangle."""
    large = [classes for classes in shape.classes.values() if max(map(len, members(classes))) > 2]
    return products.grid(shape, least=0.5) if shape.is_s5 and len(large) > 1 and len(shape) > 6 else None
