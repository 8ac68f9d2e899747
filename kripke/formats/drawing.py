"""How a user wants a model drawn: the table "drawing" of a model file, which `viz.draw` takes as arguments too."""

import re
from collections.abc import Collection, Mapping
from math import isfinite
from numbers import Real
from typing import Any

from kripke import reading
from kripke.errors import InputError, unknown
from kripke.explicit.structure import Structure

LAYOUTS = ("auto", "row", "cube", "levels", "grid", "ring", "tree", "clusters", "spring")
LABELS = ("auto", "names", "values", "bits", "none")
COLOURS = {
    "black": "#000000", "grey": "#777777", "gray": "#777777", "white": "#FFFFFF", "red": "#C1121F", "green": "#1B7A3D",
    "blue": "#0062A8", "yellow": "#E0B400", "orange": "#D55E00", "purple": "#6B2FA8", "pink": "#D1569B",
    "brown": "#7F4F24", "teal": "#00857C",
}  # fmt: skip
_FARTHEST = 250  # centimetres; TeX cannot go much beyond


def read(written: object) -> dict[str, Any]:
    """Checked, and as plain data."""
    keys = ["layout", "positions", "labels", "colours", "colors", "legend", "ghosts"]
    drawing = {key: value for key, value in reading.fields(written, "drawing", [], keys).items() if value is not None}
    if "layout" in drawing:
        drawing["layout"] = _one_of(LAYOUTS, drawing["layout"], "layout")
    if "positions" in drawing:
        positions = reading.by_name(drawing["positions"], "world", "positions")
        drawing["positions"] = {world: _position(world, each) for world, each in positions.items()}
    if isinstance(labels := drawing.get("labels"), str):
        drawing["labels"] = _one_of(LABELS, labels, "kind of label")
    elif labels is not None:
        drawing["labels"] = {world: str(text) for world, text in reading.by_name(labels, "world", "labels").items()}
    if "colors" in drawing:
        if "colours" in drawing:
            raise InputError('give "colours" or "colors", not both')
        drawing["colours"] = drawing.pop("colors")
    if "colours" in drawing:
        colours = reading.by_name(drawing["colours"], "name", "colours")
        drawing["colours"] = {name: _colour(each) for name, each in colours.items()}
    if not isinstance(drawing.get("legend", True), bool | str):
        raise InputError(f"the legend is true, false or its text, not {reading.shown(drawing['legend'])}")
    if not isinstance(drawing.get("ghosts", True), bool):
        raise InputError(f"ghosts is true or false, not {reading.shown(drawing['ghosts'])}")
    return drawing


def in_model(written: object, structure: Structure) -> dict[str, Any]:
    """The same, once every world that it names is known to exist."""
    drawing = read(written)
    with reading.within("drawing"):
        for key, table in drawing.items():
            for name in table if isinstance(table, Mapping) else ():
                if key != "colours" or name not in structure.agents:
                    structure.naming.find(name)
    return drawing


def restricted(drawing: Mapping[str, Any], worlds: Collection[str], agents: Collection[str]) -> dict[str, Any]:
    """Without the worlds that an update has removed or renamed."""
    kept = {}
    for key, value in drawing.items():
        if isinstance(value, Mapping):
            value = {
                name: each for name, each in value.items() if name in worlds or (key == "colours" and name in agents)
            }
        if value != {}:
            kept[key] = value
    return kept


def _one_of(choices: Collection[str], written: object, what: str) -> str:
    if (word := reading.word(written)) not in choices:
        raise unknown(what, str(written), choices)
    return word


def _position(world: str, written: object) -> list[float]:
    parts = reading.items(written, f"the position of {world}")
    if len(parts) != 2 or not all(isinstance(part, Real) and not isinstance(part, bool) for part in parts):
        raise InputError(
            f"the position of {world} is two numbers, x and y in centimetres, not {reading.shown(written)}"
        )
    if not all(abs(part) <= _FARTHEST and isfinite(part) for part in parts):
        raise InputError(f"the position of {world} is in centimetres, and must be within {_FARTHEST} of 0")
    return [part if type(part) is int else float(part) for part in parts]


def _colour(written: object) -> str:
    if found := re.fullmatch("#([0-9A-F]{3}){1,2}", str(written).strip().upper()):
        return found[0] if len(found[0]) == 7 else "#" + "".join(2 * digit for digit in found[1])
    if reading.word(written) not in COLOURS:
        raise InputError(
            f"a colour is written as #RRGGBB or is one of {', '.join(COLOURS)}; not {reading.shown(written)}"
        )
    return reading.word(written)
