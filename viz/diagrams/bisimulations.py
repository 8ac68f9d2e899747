"""Two models in one picture, with the bisimulation between them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from kripke import Bisimulation, InputError, Refusal
from kripke.explaining.bisimulation import count_pairs, structures_of, where_true
from viz.diagrams.geometry import corners, tangle
from viz.diagrams.lettering import SIZE, size_of
from viz.diagrams.models import picture_of_all
from viz.diagrams.picture import PALETTE, Area, Link, Picture, Text
from viz.diagrams.routing import extent, route
from viz.diagrams.style import Style

_MOST_LINES = 16  # more would hide the models
_MARGIN, _BETWEEN = 28 + 28j, 50


def picture_of(bisimulation: Bisimulation, limit: int, given: Mapping[str, Any]) -> Picture:
    first, second = _halves(bisimulation, limit, given)
    size = len(first.boxes)
    left, right = (
        {box.world: start + number for number, box in enumerate(half.boxes) if box.kind == "world"}
        for start, half in [(0, first), (size, second)]
    )
    classes = [[*map(left.__getitem__, own), *map(right.__getitem__, other)] for own, other in bisimulation.classes]
    pairs = [(left[w], right[v]) for w, v in bisimulation.pairs] if count_pairs(bisimulation) <= _MOST_LINES else []
    choices = [_joined(first, second, bisimulation.names, stacked) for stacked in (False, True)]
    both = min(choices, key=lambda picture: _awkwardness(picture, pairs))
    if len(classes) <= len(PALETTE) and not any(box.fill for box in both.boxes):
        for colour, members in zip(PALETTE, classes, strict=False):
            for member in members:
                both.boxes[member].fill = colour
    if pairs:
        lines = [Link(source, target, (), "none", "match") for source, target in pairs]
        route(replace(both, links=lines, areas=[]))
        both.links += lines
        key = "Dashed grey lines join bisimilar worlds: they are the largest bisimulation."
    elif classes:
        for number, members in enumerate(classes, 1):
            both.texts += [Text(f"#{number}", box, both.boxes[box].size / 2 + 8 + 6j) for box in members]
        key = "The largest bisimulation joins each world to those of the other model that have its number."
    else:
        key = "No world of one is bisimilar to a world of the other."
    if bisimulation.formula is None:
        verdict = "The models are bisimilar."
    else:
        verdict = f"Not bisimilar: {both.written(bisimulation.formula, 200)} {where_true(bisimulation)}."
    both.captions = [verdict, key, *both.captions]
    return both


def _halves(bisimulation: Bisimulation, limit: int, given: Mapping[str, Any]) -> list[Picture]:
    halves = []
    if "positions" in given or isinstance(given.get("labels"), Mapping):
        raise InputError("the two models may share names of worlds, so give positions and labels in their own files")
    for name, structure in zip(bisimulation.names, structures_of(bisimulation), strict=True):
        if (size := len(structure.worlds)) > limit:
            raise Refusal(
                f"a bisimulation is drawn between whole models, and {name} has {size:,} worlds, more than {limit:,}; "
                "contract it first, or allow more with --max-worlds, or max_worlds= in Python"
            )
        style = Style(given, structure.drawing)
        style.ghosts = False
        halves.append(picture_of_all(structure, None, limit, style))
        style.require_all_matched()
    return halves


def _joined(first: Picture, second: Picture, names: tuple[str, str], stacked: bool) -> Picture:
    """Each in a frame with its name."""
    both, spans = Picture(first.agents, placed=True, legend=first.legend), list[complex]()
    both.colours = {**second.colours, **first.colours}
    for half, name, other in zip([first, second], names, [second, first], strict=True):
        (low, high), start = extent(half), len(both.boxes)
        spans.append(complex(max((high - low).real, size_of(name, SIZE).real - 20), (high - low).imag) + _MARGIN)
        apart = sum(spans) / 2 + _BETWEEN * (1 + 1j)
        centre = 0 if not start else -1j * apart.imag if stacked else apart.real
        both.boxes += [replace(box, at=box.at - (low + high) / 2 + centre) for box in half.boxes]
        both.links += [replace(link, source=link.source + start, target=link.target + start) for link in half.links]
        both.texts += [replace(text, box=text.box + start) for text in half.texts]
        for area in half.areas:
            moved = [(box + start, way) for box, way in area.corners]
            both.areas.append(replace(area, corners=moved, members=[member + start for member in area.members]))
        way, side = centre - both.boxes[start].at, -1j if start and stacked else 1j
        both.areas.append(Area([(start, way + corner) for corner in corners(spans[-1])], fixed=True))
        both.texts.append(Text(name, start, way + side * (spans[-1].imag / 2 + 11), size=SIZE, fixed=True))
        both.captions += [each if each in other.captions else f"In {name}: {each}" for each in half.captions]
        both.conventions += half.conventions
        both.maths |= half.maths
    both.captions = list(dict.fromkeys(both.captions))
    return both


def _awkwardness(picture: Picture, pairs: list[tuple[int, int]]) -> tuple[int, float]:
    points, sizes = np.array([(box.at, box.size) for box in picture.boxes]).T
    low, high = extent(picture)
    return tangle(points, sizes, pairs) if pairs else 0, max((high - low).real, 1.5 * (high - low).imag)
