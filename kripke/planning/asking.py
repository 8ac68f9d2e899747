"""The situations of a search for a plan, where the worlds are too many to list. Each is asked questions of its own.

Few situations are seen to be the same here: an announcement that tells nobody anything changes nothing, and
announcements of plain facts give the same in any order.
"""

from collections.abc import Mapping
from typing import NamedTuple

from formulas import syntax as s
from formulas.actions import is_upgrade, keeps_names, plain
from formulas.programs import after_each, has_program, only_run, spelled_out
from formulas.vocabulary import LOCAL
from kripke.errors import Refusal
from kripke.planning.layers import Layers, Steps
from kripke.runtime.limits import TimeLimit, if_it_fits, require_total
from kripke.situation import Situation, holds_as_read, holds_everywhere

_WORTH_KNOWING = 50_000_000  # bytes, to learn that an announcement tells nothing


def announcements_in(action: s.Action) -> list[s.Telling] | None:
    """Its steps, if all are announcements after which each world is what it was, or gone."""
    if (run := only_run(action)) is None or not all(keeps_names(step) and not is_upgrade(step) for step in run):
        return None
    return [told for step in run if isinstance(told := plain(step), s.Telling)]


class _Node(NamedTuple):
    """A situation, and further actions that go into each question, since they may have several outcomes."""

    situation: Situation
    further: tuple[s.Action, ...]
    steps: Steps
    before_facts: Steps  # the steps up to the last that was no announcement of plain facts
    facts: frozenset[str]  # the steps since

    def can(self, action: s.Action, goal: s.Formula, spell: bool) -> bool:
        formula = after_each([*self.further, action], goal, diamond=True)
        return holds_as_read(self.situation, spelled_out(formula) if spell else formula)


class Asking(Layers):
    def __init__(self, start: Situation, actions: Mapping[str, s.Action], goal: s.Formula) -> None:
        self._actions, self._goal = actions, goal
        self._told = {name: announcements_in(action) for name, action in actions.items()}
        self._factual = {name for name, told in self._told.items() if told is not None and all(map(_is_fact, told))}
        self._spell = has_program(actions.values())  # once, since to look through a long announcement takes time
        self._layer = [_Node(start, (), (), (), frozenset())]
        self._seen: set[tuple[Steps, frozenset[str]]] = {((), frozenset())}

    def __len__(self) -> int:
        return len(self._layer)

    def finish(self) -> Steps | None:
        refused = None
        for node in self._layer:
            for name, action in self._actions.items():
                try:
                    if node.can(action, self._goal, self._spell):
                        return (*node.steps, name)
                except TimeLimit:
                    raise
                except Refusal as refusal:  # another plan of this length would still be a shortest
                    refused = refused or refusal
        if refused:
            raise refused
        return None

    def advance(self) -> None:
        children = (self._after(node, name) for node in self._layer for name in self._actions)
        self._layer = [child for child in children if child is not None]

    def _after(self, node: _Node, name: str) -> _Node | None:
        """None if the action cannot happen, or leads to nothing new."""
        require_total(2000 * len(self._seen), "searching for a plan")
        action, steps, told = self._actions[name], (*node.steps, name), self._told[name]
        key = (node.before_facts, node.facts | {name}) if name in self._factual else (steps, frozenset[str]())
        if key in self._seen or not node.can(action, s.TRUE, self._spell):
            return None
        self._seen.add(key)
        if told is None or node.further:
            return _Node(node.situation, (*node.further, action), steps, *key)
        with if_it_fits(_WORTH_KNOWING):
            if all(holds_everywhere(node.situation, _no_news(each)) for each in told):
                return None
        return _Node(node.situation.update(name if name.isidentifier() else action), (), steps, *key)


def _is_fact(told: s.Telling) -> bool:
    return all(isinstance(node, LOCAL) for node in told.formula.walk())


def _no_news(told: s.Telling) -> s.Formula:
    """If this holds in all worlds, the announcement removes no world and no arrow."""
    f = told.formula
    if told.manner == "!":
        return f
    return s.And((f.implies(s.Everyone(told.group, f)), (~f).implies(s.Everyone(told.group, ~f))))
