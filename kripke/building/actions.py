"""Action models as users write them, in Python and in files."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import count
from numbers import Integral
from typing import Any

from formulas import syntax as s
from formulas.actions import definitions, is_program
from formulas.operators import as_action, as_formula
from formulas.parser import parse_either
from formulas.programs import spelled_out
from formulas.symbolic import either_from_sympy
from kripke import reading
from kripke.building.relations import arrows_of, with_actual, with_relations
from kripke.building.valuations import listed_worlds, symbol
from kripke.display import Displayed
from kripke.errors import InputError, unknown

Actions = Mapping[str, s.Named]

_unnamed = count(1)


class _Drawn(s.Named, Displayed):
    """An action model, which a notebook draws."""


class _Undefined(InputError):
    def __init__(self, name: str, known: Iterable[str]) -> None:
        super().__init__(name, list(known))
        self.name = name

    def __str__(self) -> str:
        return f"{unknown('action', *self.args)}. An announcement is written [! f]"


def action_model(
    events: Mapping[Any, Any],
    relations: Mapping[Any, Mapping[str, Any]],
    *,
    actual: Any = None,
    name: str | None = None,
) -> s.Action:
    """Each event is its precondition, or a table with "pre" and "post". Relations are written as in a model.

    `actual` is the event that really happens, or a list. By default any of them may.
    `name` is how formulas print it: by default action1, action2 and so on.

    Returns an action for `update`, `with_actions` or `formulas.after`. Here b learns whether h, and a sees that happen:

    >>> from kripke import Model
    >>> relations = {"a": {"classes": [["yes", "no"]]}, "b": {"classes": [["yes"], ["no"]]}}
    >>> peek = action_model({"yes": "h", "no": "~h"}, relations)
    >>> Model.from_variables(["h"], {"a": [], "b": []}).update(peek).holds("Kw_b h & ~Kw_a h")
    True
    """
    name = f"action{next(_unnamed)}" if name is None else reading.name(name, "an action")
    return _define(name, {"events": events, "relations": relations, "actual": actual}, {})


def define(written: object, known: Actions) -> Actions:
    """The known actions and these, which may use each other in any order: tools sort the keys of a file."""
    actions, entries = dict(known), dict(reading.by_name(written, "action", "actions"))
    names = list(actions | entries)
    for first in list(entries):
        waiting = [first] if first in entries else []
        while waiting:
            name = waiting[-1]
            with reading.within(f"action '{name}'"):
                try:
                    actions[name] = _define(name, entries[name], actions)
                    del entries[waiting.pop()]
                except _Undefined as missing:
                    if missing.name not in entries:
                        raise _Undefined(missing.name, [each for each in names if each != name]) from None
                    if missing.name in waiting:
                        raise InputError(f"'{missing.name}' is defined from itself; to repeat a, write a*") from None
                    waiting.append(missing.name)
    return {name: actions[name] for name in names}


def resolve(root: s.Node, actions: Actions) -> Any:
    """The same tree, with a meaning for each action's name."""

    def resolved(node: s.Node, children: list[s.Node]) -> s.Node:
        if not isinstance(node, s.Named) or node.meaning is not None:
            return node.with_children(*children)
        if node.name not in actions:
            raise _Undefined(node.name, actions)
        if node.event is not None and is_program(actions[node.name]):
            raise InputError(f"'{node.name}' is a program and has no events, so leave out /{node.event}")
        return replace(actions[node.name], event=node.event)

    open_names = any(isinstance(node, s.Named) and node.meaning is None for node in root.walk())
    return root.fold(resolved) if open_names else root


def _define(name: str, written: object, known: Actions) -> s.Named:
    if isinstance(written, str | s.Action):
        action = spelled_out(resolve(as_action(written), known))
        if isinstance(action, s.Named) and action.event is not None:
            raise InputError(f"an action is defined as a whole, not as one event such as {action}")
        return _Drawn(name, None, action.meaning if isinstance(action, s.Named) else action)
    fields = reading.fields(written, "an action", ["events", "relations"], ["actual"])
    events = tuple(_event(*entry) for entry in reading.by_name(fields["events"], "event", "events").items())
    if not events:
        raise InputError("an action needs at least one event")
    try:
        frame = with_relations(listed_worlds({event.name: [] for event in events}), fields["relations"])
        actual = tuple(with_actual(frame, fields.get("actual")).asked())
    except InputError as error:
        about_events = str(error).replace("unknown world", "unknown event").replace("every world", "every event")
        raise InputError(about_events) from None
    if frame.plausibility:
        raise InputError("events have no plausibility: an action keeps the order, and an upgrade changes it")
    arrows = tuple((agent, tuple(arrows_of(relation))) for agent, relation in frame.relations.items())
    return _Drawn(name, None, spelled_out(resolve(s.EventModel(events, arrows, actual), known)))


def _event(name: str, written: Any) -> s.Event:
    with reading.within(f"event '{name}'"):
        if "/" in name:
            raise InputError("its name may not contain /")
        table = written if isinstance(written, Mapping) else {"pre": written}
        fields = reading.fields(table, "an event", optional=["pre", "post"])
        pre = fields.get("pre", True)
        changes = {symbol(key): _value(value) for key, value in reading.table(fields.get("post", {}), "post").items()}
        if len(changes) < len(fields.get("post", {})):
            raise InputError("post changes one variable twice")
        precondition = s.Constant(pre) if isinstance(pre, bool) else as_formula(pre)
        return s.Event(name, precondition, tuple(s.Change(*change) for change in changes.items()))


def _value(written: object) -> s.Node:
    if isinstance(written, bool):
        return s.Constant(written)
    if s.is_sympy(written):
        return either_from_sympy(written)
    if isinstance(written, Integral):
        size = s.Number(Fraction(abs(int(written))))
        return -size if written < 0 else size
    if isinstance(written, s.Formula | s.Term):
        return written
    if not isinstance(written, str):
        raise InputError(
            f"a new value is true, false, a whole number, a formula or a term, not {reading.shown(written)}"
        )
    return parse_either(written)


def to_document(actions: Actions, used_in: Iterable[s.Node] = ()) -> dict[str, Any]:
    """The "actions" entry of a file, if any, with each action after those that it uses."""
    found = definitions([*actions.values(), *used_in])
    return {"actions": {name: _written(meaning) for name, meaning in found.items()}} if found else {}


def _written(meaning: s.Node) -> object:
    if not isinstance(meaning, s.EventModel):
        return str(meaning)
    names = [event.name for event in meaning.events]
    return {
        "events": {
            event.name: {"pre": str(event.precondition), "post": {c.symbol.key: str(c.value) for c in event.changes}}
            for event in meaning.events
        },
        "relations": {agent: {"edges": [[names[a], names[b]] for a, b in pairs]} for agent, pairs in meaning.arrows},
        "actual": [names[event] for event in meaning.actual],
    }
