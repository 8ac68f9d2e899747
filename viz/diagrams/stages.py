"""Labels and places for the worlds. They are chosen before any update, so that worlds keep them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from kripke import InputError
from kripke.explicit.product import Product
from kripke.explicit.structure import Structure
from viz.diagrams import layouts, spacing
from viz.diagrams.geometry import CENTIMETRE
from viz.diagrams.labels import labelled
from viz.diagrams.layouts import trees
from viz.diagrams.layouts.plan import Branch, Plan
from viz.diagrams.picture import DOUBLE_BORDER, Box
from viz.diagrams.shape import Shape, decides, members
from viz.diagrams.style import Style

_MOST_ACTIONS = 6  # earlier ones whose layout is followed


@dataclass
class Stage:
    """The first model in a run of announcements that is small enough to draw."""

    structure: Structure
    shape: Shape
    boxes: dict[int, Box]  # by world
    captions: list[str]
    own_labels: dict[int, str] = field(default_factory=dict)  # the user's
    shaded: Collection[str] = ()  # the agents whose classes are shown as areas, where that can be done
    joints: Sequence[Box] = ()  # of a tree, numbered after the worlds
    branches: Sequence[Branch] = ()


def stage_of(
    structure: Structure, shown: Sequence[int], limit: int, style: Style, depth: int = 0, ordered: Collection[str] = ()
) -> Stage:
    """It has all the shown worlds, and those that announcements have ruled out. Ranks of the `ordered` get room."""
    whole = len(shown) == len(structure.worlds)
    if whole and (earlier := next((each for each in structure.stages if len(each.worlds) <= limit), None)):
        structure, shown = earlier, list(earlier.worlds)
    shape = Shape.of(structure, shown)
    boxes, captions = labelled(structure, shown, shape, style.labels)
    boxes = [replace(b, title=b.world, lines=style.preset[b.world]) if b.world in style.preset else b for b in boxes]
    stage = Stage(structure, shape, dict(zip(shown, boxes, strict=True)), captions)
    positions, before = style.by_world(style.positions, structure, stage.boxes), None
    if (
        isinstance(product := structure.naming, Product)
        and len(product.before.worlds) <= limit
        and depth < _MOST_ACTIONS
    ):
        before = stage_of(product.before, list(product.before.worlds), limit, style, depth + 1, ordered)
        _inherit(stage, product, before)
    _follow_wishes(stage, style)
    for box in stage.boxes.values():
        box.ranks = [(agent, 0) for agent in ordered]
    _place(stage, style.layout, before, {world: complex(x, y) * CENTIMETRE for world, (x, y) in positions.items()})
    return stage


def _inherit(stage: Stage, product: Product, before: Stage) -> None:
    """The user's labels and colours, which an action leaves true unless it changes facts."""
    for world, box in stage.boxes.items():
        origin, event = int(product.origins[world]), product.model.events[int(product.events[world])]
        if not event.changes:
            box.fill = before.boxes[origin].fill
            if origin in before.own_labels:
                stage.own_labels[world] = f"{before.own_labels[origin]}\n/{event.name}"


def _follow_wishes(stage: Stage, style: Style) -> None:
    fills = {name: colour for name, colour in style.colours.items() if name not in stage.structure.agents}
    for world, colour in style.by_world(fills, stage.structure, stage.boxes).items():
        stage.boxes[world].fill = colour
    stage.own_labels |= style.by_world(style.own_labels, stage.structure, stage.boxes)
    for world, text in stage.own_labels.items():
        stage.boxes[world] = replace(stage.boxes[world], title="", lines=text.split("\n"), hands=())
    if len(stage.own_labels) == len(stage.boxes):
        stage.captions = []


def _place(stage: Stage, layout: str, before: Stage | None, chosen: dict[int, complex]) -> None:
    worlds, plan = list(stage.boxes), None
    if before is None:
        plan = _plan(stage, layout)
    elif layout != "auto":
        with suppress(InputError):  # a cube, say, may suit only the model before the action
            plan = _plan(stage, layout)
    if plan and plan.branches:  # they say the moves, so the boxes need not
        for world, box in stage.boxes.items():
            stage.boxes[world] = replace(box, title="", lines=[line for line in box.lines if line != box.world])
    stage.shaded = _worth_shading(stage.shape, plan)
    sizes = np.array([box.size + DOUBLE_BORDER / 2 for box in stage.boxes.values()])
    crowd = stage.structure.excerpt.crowd if stage.structure.excerpt else None
    room = spacing.Room(stage.shape, sizes, stage.shaded if plan and plan.table else (), crowd)
    if plan is None:
        product = stage.structure.naming
        assert before and isinstance(product, Product)
        old = np.array([before.boxes[origin].at for origin in product.origins[worlds].tolist()])
        points = room.copies(old, product.events[worlds])
    elif plan.branches:
        points, stage.joints, stage.branches = room.tree(plan)
    else:
        points = room.scaled(plan)
    points = room.with_chosen(points, {worlds.index(world): point for world, point in chosen.items()})
    for box, point in zip(stage.boxes.values(), points.tolist(), strict=True):
        box.at = point


def _plan(stage: Stage, layout: str) -> Plan:
    structure, shape = stage.structure, stage.shape
    by_moves = structure.naming.noun == "history" and structure.naming.caption(next(iter(stage.boxes))) is None
    if structure.excerpt and structure.excerpt.places and layout in ("auto", "row"):
        return Plan(np.array(structure.excerpt.places)[list(stage.boxes)])
    if layout != "auto":
        return layouts.chosen(layout, shape, by_moves)
    if structure.regions:
        regions = [[n for n, name in enumerate(shape.names) if name in names] for names in structure.regions.values()]
        return layouts.by_regions(shape, regions)
    return (by_moves and trees.histories(shape)) or layouts.automatic(shape)


def _worth_shading(shape: Shape, plan: Plan | None) -> list[str]:
    """The agents with large classes. In a table that has such, also those whose classes are its rows or columns."""
    largest = {agent: max(map(len, members(classes))) for agent, classes in shape.classes.items()}
    if plan and plan.rigid and shape.bits is not None and shape.bits.shape[1] > 2:  # a cube's edges say it better
        return [agent for agent, size in largest.items() if size == len(shape)]
    axes = [plan.points.real, plan.points.imag] if plan and plan.table and max(largest.values(), default=0) > 2 else []
    in_bands = [agent for agent in largest if any(decides(axis.tolist(), shape.classes[agent]) for axis in axes)]
    return [agent for agent, size in largest.items() if size > 3 or agent in in_bands]
