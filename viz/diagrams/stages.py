"""Labels and places for the worlds. They are chosen before any update, so that worlds keep them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from kripke.explicit.arrays import Array
from kripke.explicit.product import Product
from kripke.explicit.structure import Structure
from viz.diagrams import layouts
from viz.diagrams.geometry import CENTIMETRE, Pair, bounds, growth, overlapping, tangle
from viz.diagrams.labels import labelled
from viz.diagrams.layouts import trees
from viz.diagrams.layouts.plan import Branch, Plan
from viz.diagrams.lettering import size_of
from viz.diagrams.shape import Shape, decides, members
from viz.diagrams.style import Style
from viz.picture import DOUBLE_BORDER, Box

_ROOM_FOR_LINES = 46 + 42j
_ROOM_IN_A_TABLE = 20 + 20j
_FAN = 34
_TABLE_FROM = 65  # worlds
_MOST_COPIES = 6  # earlier actions whose layout is followed


@dataclass
class Stage:
    """The first model in a run of announcements that is small enough to draw."""

    structure: Structure
    shape: Shape
    boxes: dict[int, Box]  # by world
    captions: list[str]
    shaded: Collection[str] = ()  # the agents whose classes are shown as areas, where that can be done
    joints: list[Box] = field(default_factory=list)  # of a tree, numbered after the worlds
    branches: list[Branch] = field(default_factory=list)


def stage_of(structure: Structure, shown: Sequence[int], limit: int, style: Style, depth: int = 0) -> Stage:
    """It has all the shown worlds, and those that announcements have ruled out."""
    whole = len(shown) == len(structure.worlds)
    if whole and (earlier := next((each for each in structure.stages if len(each.worlds) <= limit), None)):
        structure, shown = earlier, list(earlier.worlds)
    shape = Shape.of(structure, shown)
    boxes, captions = labelled(structure, shown, shape, style.labels)
    boxes = [replace(b, title=b.world, lines=style.preset[b.world]) if b.world in style.preset else b for b in boxes]
    stage = Stage(structure, shape, dict(zip(shown, boxes, strict=True)), captions)
    fills = {name: colour for name, colour in style.colours.items() if name not in structure.agents}
    positions, labels = (style.by_world(each, structure, stage.boxes) for each in (style.positions, style.own_labels))
    for world, colour in style.by_world(fills, structure, stage.boxes).items():
        stage.boxes[world].fill = colour

    plan, before = None, None
    product = structure.naming if isinstance(structure.naming, Product) else None
    if product and len(product.before.worlds) <= limit and depth < _MOST_COPIES:
        before = stage_of(product.before, list(product.before.worlds), limit, style, depth + 1)
        labels = _inherited(stage, product, before, style) | labels
    else:
        plan = _plan(stage, style.layout)
    for world, text in labels.items():
        stage.boxes[world] = replace(stage.boxes[world], title="", lines=text.split("\n"), hands=())
    if len(labels) == len(boxes):
        stage.captions = []

    stage.shaded = _worth_shading(shape, plan)
    sizes, gap = np.array([box.size + DOUBLE_BORDER / 2 for box in stage.boxes.values()]), _gap(stage)
    if plan is None:
        assert product and before
        points = _copies(stage, product, before, sizes, gap)
    elif plan.branches:
        points = _as_tree(stage, plan)
    else:
        points = plan.scaled(sizes, gap, list(_lines(stage))[:200])
    _place(stage, points, sizes, {world: complex(x, y) * CENTIMETRE for world, (x, y) in positions.items()})
    return stage


def _plan(stage: Stage, layout: str) -> Plan:
    structure, shape = stage.structure, stage.shape
    by_moves = structure.naming.noun == "history" and structure.naming.caption(next(iter(stage.boxes))) is None
    if layout != "auto":
        return layouts.chosen(layout, shape, by_moves)
    if structure.regions:
        return layouts.by_regions(
            shape, [[n for n, w in enumerate(shape.names) if w in names] for names in structure.regions.values()]
        )
    return (by_moves and trees.histories(shape)) or layouts.automatic(shape)


def _worth_shading(shape: Shape, plan: Plan | None) -> list[str]:
    """The agents with large classes. In a table that has such, also those whose classes are its rows or columns."""
    largest = {agent: max(map(len, members(classes))) for agent, classes in shape.classes.items()}
    axes = [plan.points.real, plan.points.imag] if plan and plan.table and max(largest.values(), default=0) > 2 else []
    in_bands = [agent for agent in largest if any(decides(axis.tolist(), shape.classes[agent]) for axis in axes)]
    return [agent for agent, size in largest.items() if size > 3 or agent in in_bands]


def _gap(stage: Stage) -> complex:
    """Between neighbours, with room for the label on a line."""
    if len(stage.boxes) >= _TABLE_FROM:
        return _ROOM_IN_A_TABLE
    shape, labels = stage.shape, _lines(stage).values()
    if stage.shaded and not any(labels):
        return _ROOM_IN_A_TABLE + 10 + 10j
    if stage.shaded and len(stage.shaded) < len(shape.classes):
        return _ROOM_FOR_LINES + 14 + 14j
    widest = max((size_of(label).real for label in labels), default=0)
    return _ROOM_FOR_LINES + min(max(widest - (16 if shape.is_s5 else 0), 0), 60) + (0 if shape.is_s5 else 10j)


def _lines(stage: Stage) -> dict[Pair, str]:
    """The pairs that will probably have a line, with its label."""
    lined = {agent: sees | sees.T for agent, sees in stage.shape.sees.items() if agent not in stage.shaded}
    labels = {pair: ",".join(agent for agent, sees in lined.items() if sees[pair]) for pair in stage.shape.pairs}
    return {pair: label for pair, label in labels.items() if label}


def _as_tree(stage: Stage, plan: Plan) -> Array:
    """The branches say the moves, so the boxes need not. A small tree hangs down, and a wide one lies on its side."""
    for world, box in stage.boxes.items():
        stage.boxes[world] = replace(box, title="", lines=[line for line in box.lines if line != box.world])
    sizes = np.array([box.size for box in stage.boxes.values()])
    moves = np.array([size_of(branch.moves) for branch in plan.branches])
    across = max(sizes.real.max() + _gap(stage).real, moves.real.max() + 12)
    if hanging := across * len(sizes) <= 900:
        down = trees.downwards(plan).points
        points = down.real * across + 1j * down.imag * (sizes.imag.max() / 2 + moves.imag.max() + _FAN + 24)
    else:
        between = max(sizes.imag.max() + 24, moves.imag.max() + 8)
        points = (
            plan.points.real * (sizes.real.max() / 2 + moves.real.max() + _FAN + 24) + 1j * plan.points.imag * between
        )
    # A branch fans out to a knee and then runs straight, so that its label is clear of the others.
    stage.joints = [Box("", [], kind="fork", at=point) for point in points[len(sizes) :].tolist()]
    for source, target, words in plan.branches:
        start, end, knee = points[source], points[target], len(sizes) + len(stage.joints)
        at = complex(end.real, start.imag - _FAN) if hanging else complex(start.real + _FAN, end.imag)
        stage.joints.append(Box("", [], kind="knee", at=at))
        stage.branches += [Branch(source, knee, ""), Branch(knee, target, words)]
    leaves: Array = points[: len(sizes)]
    return leaves


def _inherited(stage: Stage, product: Product, before: Stage, style: Style) -> dict[int, str]:
    """The user's labels, which an action leaves true unless it changes facts."""
    if any(event.changes for event in product.model.events):
        return {}
    own = style.by_world(style.own_labels, before.structure, before.boxes)
    origins = {world: int(product.origins[world]) for world in stage.boxes}
    events = {world: product.model.events[int(product.events[world])].name for world in stage.boxes}
    return {world: f"{own[origin]}\n/{events[world]}" for world, origin in origins.items() if origin in own}


def _copies(stage: Stage, product: Product, before: Stage, sizes: Array, gap: complex) -> Array:
    """After an action there is a copy of the old layout for each event. The largest stays where it was."""
    worlds = list(stage.boxes)
    points = np.array([before.boxes[origin].at for origin in product.origins[worlds].tolist()])
    copies = members(product.events[worlds].tolist())
    if len(set(points.tolist())) < len(points):
        points *= max(*(growth(points[copy], sizes[copy], gap) for copy in copies), 1)
        numbers = np.unique(product.events[worlds], return_inverse=True)[1]
        numbers -= numbers[max(copies, key=len)[0]]
        (low, high), cell = bounds(points), complex(sizes.real.max(), sizes.imag.max()) + gap
        right, down = (high - low + 1.2 * cell).real, -1j * (high - low + 1.2 * cell).imag
        ways = (
            [right, down]
            if right <= -2.5 * down.imag and high.real - low.real <= high.imag - low.imag
            else [down, right]
        )
        ways += [
            -right,
            -down,
            down + 0.5 * cell.real,
            right - 0.5j * cell.imag,
            right - 0.25j * cell.imag,
            down + 0.25 * cell.real,
        ]
        points = min((points + numbers * way for way in ways), key=lambda p: tangle(p, sizes, stage.shape.pairs[:300]))
    joined = [growth(points[[a, b]], sizes[[a, b]], 0.8 * gap) for a, b in list(_lines(stage))[:200]]
    roomy: Array = points * max(growth(points, sizes, gap / 2), 1, *joined)
    return roomy


def _place(stage: Stage, points: Array, sizes: Array, chosen: dict[int, complex]) -> None:
    """The user's positions hold, unless boxes would cover each other: then they spread, or make way."""
    worlds = list(stage.boxes)
    if fixed := [worlds.index(world) for world in chosen]:
        points[fixed] = list(chosen.values())
        settled = list({point: number for number, point in zip(fixed, chosen.values(), strict=True)}.values())
        points[fixed] *= min(max(growth(points[settled], sizes[settled], 0j), 1), 10)
        for number in sorted(set(range(len(worlds))) - set(settled)):
            spots = (points[number] - 12j * step for step in count())
            room = sizes[number] + _ROOM_IN_A_TABLE
            points[number] = next(p for p in spots if not overlapping(points[settled], sizes[settled], p, room).any())
            settled.append(number)
    for box, point in zip(stage.boxes.values(), points.tolist(), strict=True):
        box.at = point
