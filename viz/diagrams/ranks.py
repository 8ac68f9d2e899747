"""Taking over the places that Graphviz chose for a picture that had none, so that it can be written as TikZ."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from viz.diagrams.geometry import corners, hull
from viz.diagrams.picture import Area, Picture
from viz.diagrams.routing import route


def placed(picture: Picture, layout: Mapping[str, Any]) -> Picture:
    """`layout` is Graphviz's JSON."""
    places = {each["name"]: complex(*map(float, each["pos"].split(","))) for each in layout["objects"] if "pos" in each}
    boxes = [replace(box, at=1.1 * places[f"w{number}"]) for number, box in enumerate(picture.boxes)]
    result = replace(picture, boxes=boxes, links=list(map(replace, picture.links)), areas=[], texts=[], placed=True)
    for label, inside in picture.frames:
        ways = [(number, way) for number in inside for way in corners(boxes[number].size + 14 + 14j)]
        result.areas.append(Area([ways[n] for n in hull([boxes[box].at + way for box, way in ways])], None, label))
    route(result)
    return result
