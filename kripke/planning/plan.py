"""What a search for a plan has found."""

from dataclasses import dataclass, field
from typing import Any

from formulas import Formula
from formulas.programs import after_each, in_turn
from kripke.display import Displayed
from kripke.errors import InputError, plural
from kripke.explaining.explanation import Explanation, brief
from kripke.situation import Situation


@dataclass(frozen=True, repr=False, eq=False)
class Plan(Displayed):
    """A shortest way to a goal. In an `if` it says whether there is one. `Situation.plan` makes it.

    - `steps`: the names of the actions, in order. Empty if the goal holds already, and None if it provably never will.
    - `goal`: the formula as it was read.
    - `searched`: how many situations the search went on from.

    A notebook draws it step by step.
    """

    goal: Formula
    steps: tuple[str, ...] | None
    searched: int
    _start: Situation = field(kw_only=True)

    def __bool__(self) -> bool:
        return self.steps is not None

    def explain(self) -> Explanation:
        """Why the steps can happen, and the goal then holds. Raises InputError if there is no plan."""
        if self.steps is None:
            raise InputError(f"there is {self}")
        actions = self._start.actions
        return self._start.explain(after_each([actions[step] for step in self.steps], self.goal, diamond=True))

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke plan --json` prints it."""
        return {"plan": None if self.steps is None else list(self.steps), "searched": self.searched}

    def __repr__(self) -> str:
        if self.steps is None and not self._start.actions:
            return f"no plan: {brief(self.goal)} does not hold, and there are no named actions"
        if self.steps is None:
            where = f"the actions lead to just {plural(self.searched, 'situation')}, this one included"
            rule = "" if self._start.actual else ". No world is actual, so a plan must work in every world"
            return f"no plan: {where}, and {brief(self.goal)} holds in none{rule}"
        if not self.steps:
            return f"0 steps: {brief(self.goal)} holds already"
        actions = self._start.actions
        return f"{plural(len(self.steps), 'step')}: {in_turn([actions[step] for step in self.steps])}"


def start_of(plan: Plan) -> Situation:
    return plan._start
