"""The arguments that a user's game was made with, as its records keep them."""

import inspect
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from kripke import InputError, reading
from kripke.errors import unknown
from kripke.formats import documents

_UNSAVED = "(a Python value)"


def keep(game: object, positional: Sequence[object], named: Mapping[str, object]) -> None:
    """Note a game's arguments by name. One that a file would not give back as it is leaves just a mark."""
    parameters = _parameters(type(game))
    names = [name for name, each in parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
    defaults = {name: each.default for name, each in parameters.items() if each.default is not each.empty}
    kept = {
        name: value if _is_plain(value) else _UNSAVED
        for name, value in {**defaults, **dict(zip(names, positional, strict=False)), **named}.items()
        if _is_plain(value) or name not in defaults or value is not defaults[name]
    }
    if len(positional) > len(names):
        kept["arguments"] = _UNSAVED
    vars(game)["_settings"] = kept


def of(game: object) -> dict[str, object]:
    return dict(vars(game).get("_settings", {}))


def arguments(game: type[Any], document: Mapping[str, Any]) -> Mapping[str, Any]:
    """Those that make the game of this record."""
    found = saved(document)
    if unsaved := [name for name, value in found.items() if value == _UNSAVED]:
        raise InputError(f"the record could not keep the setting {unsaved[0]}; pass the game itself as game= in Python")
    return require_known(game, found)


def saved(document: Mapping[str, Any]) -> Mapping[str, Any]:
    return reading.table(documents.entry(document, "settings", {}), "settings")


def require_known(game: type[Any], chosen: Mapping[str, Any]) -> Mapping[str, Any]:
    parameters = _parameters(game)
    if all(each.kind is not each.VAR_KEYWORD for each in parameters.values()):
        for name in chosen.keys() - parameters:
            raise unknown("setting", name, parameters, f"for {game.name}")
    for name, each in parameters.items():
        if each.default is each.empty and each.kind < each.VAR_POSITIONAL and name not in chosen:
            raise InputError(f"{game.name} needs the setting {name}")
    return chosen


def takes(game: type[Any], name: str) -> bool:
    return name in _parameters(game)


def _parameters(game: type[Any]) -> dict[str, inspect.Parameter]:
    if game.__init__ is object.__init__:
        return {}
    return dict(list(inspect.signature(game.__init__).parameters.items())[1:])


def _is_plain(value: object) -> bool:
    with suppress(TypeError, ValueError):
        text = json.dumps(value, allow_nan=False)
        return "null" not in text and repr(json.loads(text)) == repr(value)  # TOML has no null
    return False
