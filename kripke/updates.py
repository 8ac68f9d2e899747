"""Updating a structure, at once or whenever a lazy situation builds one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from formulas.syntax import Action, Atom, Node, Telling, Variable
from kripke.errors import InputError
from kripke.explaining.explanation import brief
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.properties import departure
from kripke.explicit.structure import Structure
from kripke.situation import Situation


def updated(structure: Structure, action: Action) -> Structure:
    before = Evaluation(structure)
    after = before.updated(action)
    result = after.snapshot()
    if not after.sources(after.worlds) or (structure.actual and not result.actual):
        where = f"at the actual {structure.naming.noun}" if structure.actual else "everywhere"
        if isinstance(action, Telling) and action.manner == "!":
            raise InputError(f"{brief(action.formula)} cannot be truthfully announced: it is false {where}")
        raise InputError(f"[{brief(action)}] cannot happen: its precondition is false {where}")
    return replace(result, notes=(*structure.notes, *departure(before, action, after)))


class Updated(Situation):
    """A lazy situation after an action."""

    def __init__(self, before: Situation, action: Action) -> None:
        self._before, self._action, self._actions = before, action, before._actions
        self._actual = tuple(self._structure([], local=bool(before.actual)).actual.values())

    @property
    def agents(self) -> tuple[str, ...]:
        return self._before.agents

    @property
    def actual(self) -> tuple[str, ...]:
        return self._actual

    def at(self, world: Any) -> Situation:  # type: ignore[override]
        """The same action, starting from another world."""
        return Updated(self._before.at(world), self._action)

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        return updated(self._before._structure([self._action, *roots], reduce=reduce, local=local), self._action)

    def _overview(self, roots: Sequence[Node], limit: int) -> Structure:
        return updated(self._before._overview([self._action, *roots], limit), self._action)

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        self._before._require_symbol(symbol)

    def __repr__(self) -> str:
        return f"{repr(self._before)[:-1]}; after [{brief(self._action, 60)}]>"
