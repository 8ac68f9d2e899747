"""Sights as plain data, for the views of any game: equal sights give equal data, in any process."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from numbers import Integral
from typing import Any

from games.cards import events
from kripke import Refusal, reading

_EVENTS = {
    kind.__name__: kind
    for kind in (events.Dealt, events.Fact, events.Passed, events.Picked, events.Played, events.Said)
}


def plain(sight: object) -> Any:
    """A tuple becomes a list, and None an empty table, as TOML has no null. Any other table has one key: a type."""
    if sight is None:
        return {}
    if isinstance(sight, Enum):
        return {type(sight).__name__: sight.name}
    if isinstance(sight, bool | str):
        return sight
    if isinstance(sight, Integral):
        return int(sight)
    if isinstance(sight, tuple):
        return [plain(part) for part in sight]
    if isinstance(sight, frozenset):
        return {"set": sorted(map(plain, sight), key=json.dumps)}
    if is_dataclass(sight):
        values = {each: getattr(sight, each.name) for each in fields(sight) if each.compare or each.name == "only_way"}
        return {type(sight).__name__: {f.name: plain(value) for f, value in values.items() if value != f.default}}
    if " at 0x" in repr(sight):
        raise Refusal(f"a view cannot hold the sight {reading.shown(sight)}; let `sees` give text, numbers and tuples")
    return {type(sight).__name__: repr(sight)}


def event_data(data: Any) -> Any:
    """The reverse, for tuples of the usual events. Raises KeyError, TypeError or ValueError for anything else."""
    if isinstance(data, list):
        return tuple(map(event_data, data))
    if not isinstance(data, Mapping):
        return data
    if not data:
        return None
    ((kind, value),) = data.items()
    if kind == "set":
        return frozenset(event_data(value))
    return _EVENTS[kind](**{name: event_data(each) for name, each in dict(value).items()})
