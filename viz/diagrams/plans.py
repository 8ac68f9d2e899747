"""The picture of a plan: the situation before it and after each step, in rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from kripke import InputError, Plan, Refusal
from kripke.planning.plan import start_of
from kripke.situation import assumptions_of, structure_to_draw
from viz.diagrams import models
from viz.diagrams.geometry import corners
from viz.diagrams.lettering import SIZE, size_of
from viz.diagrams.parts import part_of
from viz.diagrams.picture import Area, Picture, Text
from viz.diagrams.routing import extent
from viz.diagrams.sequence import renumbered
from viz.diagrams.style import Style

_MOST_STEPS = 15
_MARGIN = 14 + 14j
_BETWEEN = 46 + 46j
_WIDEST = 1200  # of a row


def picture_of(plan: Plan, limit: int, given: Mapping[str, Any]) -> tuple[Picture, Style]:
    if plan.steps is None:
        raise InputError(f"there is nothing to draw: {plan}")
    if len(plan.steps) > _MOST_STEPS:
        raise Refusal(f"a picture holds a plan of {_MOST_STEPS} steps, and this one has {len(plan.steps):,}")
    start, goal = start_of(plan), plan.goal
    structure, marked = structure_to_draw(start, goal, limit)
    parts, style = [part_of(structure, marked, goal, limit)], Style(given, structure.drawing)
    pictures, situation = [models.picture_of(parts[0], goal, limit, style)], start
    style.ghosts = style.ghosts is not False
    for step in plan.steps:
        situation = situation.update(start.actions[step])
        parts.append(part_of(*structure_to_draw(situation, goal, limit), goal, limit, parts[-1]))
        pictures.append(models.picture_of(parts[-1], goal, limit, style))
    steps = [pictures[0].written(start.actions[step], 50) for step in plan.steps]
    whole = _in_rows(pictures, ["start", *(f"{number}. after [{step}]" for number, step in enumerate(steps, 1))])
    whole.captions += [f"{note[0].upper()}{note[1:]}." for note in assumptions_of(start)]
    return whole, style


def _in_rows(pictures: Sequence[Picture], titles: Sequence[str]) -> Picture:
    """In frames of one size, from left to right."""
    extents = list(map(extent, pictures))
    widths = [*((high - low).real for low, high in extents), *(size_of(title, SIZE).real - 20 for title in titles)]
    span = complex(max(widths), max((high - low).imag for low, high in extents)) + 2 * _MARGIN
    cell = span + _BETWEEN
    rows = -(-len(pictures) // max(int(_WIDEST / cell.real), 2))
    columns = -(-len(pictures) // rows)
    whole = replace(pictures[0], boxes=[], links=[], areas=[], texts=[], conventions=[], captions=_captions(pictures))
    firsts = accumulate((len(picture.boxes) for picture in pictures), initial=0)
    for place, (own, (low, high), title, first) in enumerate(zip(pictures, extents, titles, firsts, strict=False)):
        row, column = divmod(place, columns)
        middle = (low + high) / 2
        shift, way = complex(column * cell.real, -row * cell.imag) - middle, middle - own.boxes[0].at
        whole.maths, whole.mark = whole.maths | own.maths, whole.mark or own.mark
        whole.conventions += own.conventions
        whole.boxes += [replace(box, at=box.at + shift) for box in own.boxes]
        whole.links += [replace(link, source=link.source + first, target=link.target + first) for link in own.links]
        whole.areas += [renumbered(area, first) for area in own.areas]
        whole.texts += [replace(text, box=text.box + first) for text in own.texts]
        whole.areas.append(Area([(first, way + corner) for corner in corners(span)], fixed=True))
        whole.texts.append(Text(title, first, way + 1j * (span.imag / 2 + 11), size=SIZE, fixed=True))
        if column:
            whole.texts.append(Text("⟹", first, way - cell.real / 2, size=22, fixed=True))
    return whole


def _captions(pictures: Sequence[Picture]) -> list[str]:
    """A caption that is not true of every step says of which."""
    captions = []
    for caption in dict.fromkeys(caption for picture in pictures for caption in picture.captions):
        steps = [str(step or "start") for step, picture in enumerate(pictures) if caption in picture.captions]
        captions.append(caption if len(steps) == len(pictures) else f"At {', '.join(steps)}: {caption}")
    return captions
