"""Finding the reason for a verdict: one short clause per operator.

A *box* (K, E, C, D) speaks of all the worlds that some steps lead to, and a *diamond* (M) of one of them. So a false
box or a true diamond is explained by a chain of steps to one world, and the others by the worlds that they range over.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from formulas import syntax as s
from formulas.actions import action_of, event_model, is_program, is_upgrade, keeps_names
from formulas.errors import unknown_operator
from formulas.programs import after_each, in_turn
from kripke.errors import commas, figure, plural
from kripke.explaining.explanation import Explanation, sentence
from kripke.explaining.kinds import ingredients
from kripke.explicit.columns import Value
from kripke.explicit.structure import Structure
from kripke.tables import cell_text

DETAIL = 48  # about how many subformulas get a reason of their own
_PARTS = 4  # the most operands of one & or | that do
_ONE_BY_ONE = 12  # the most announcements in a row that do
LONGEST_RUN = 10_000  # steps of E^n

STAYING = "this very {} is considered possible, and here"
SHORTEST = "a shortest chain, leaving out steps that stay at the same {}"
SHORTER = "leaving out steps that stay at the same {}"
IN_A_ROW = "announcements in a row"


def run_of(formula: s.Formula, wanted: bool, ordered: Collection[str] = ()) -> tuple[list[s.Formula], s.Formula, bool]:
    """The steps of a run such as K_1 ~M_2 E f, what follows them, and the truth value that is needed there.

    It stops at the belief of an agent who has a plausibility order.
    """
    steps: list[s.Formula] = []
    end = formula, wanted
    while True:
        match formula, wanted:
            case s.Not(f), _:
                formula, wanted = f, not wanted
                continue
            case s.Believes(agent), _ if agent in ordered:
                return steps, *end
            case (s.Knows(_, f) | s.Distributed(_, f), False) | (s.Possible(_, f), True):
                steps.append(formula)
            case s.Everyone(_, f, times), False if times <= LONGEST_RUN:
                steps += [formula] * times
            case _:
                return steps, *end
        formula, end = f, (f, wanted)


def steps_in(box: s.Formula) -> int | None:
    """How many steps it looks ahead. None is any number from one up."""
    if isinstance(box, s.Common | s.CommonStar):
        return None
    return box.times if isinstance(box, s.Everyone) else 1


def scope_of(box: s.Formula, teams: Iterable[Sequence[str]]) -> str:
    """The words that follow "all the worlds"."""
    who = commas(agent for team in teams for agent in team)
    if isinstance(box, s.CommonStar):
        return f"here or any chain of steps by {who} leads to"
    if isinstance(box, s.Common):
        return f"that any chain of steps by {who} leads to"
    if isinstance(box, s.Everyone) and box.times > 1:
        return f"that {box.times} steps by {who} lead to"
    verb = {s.Everyone: "that one of {} considers", s.Distributed: "that {} together consider"}
    return verb.get(type(box), "that {} considers").format(who) + " possible"


def finding_of(box: s.Formula) -> str:
    return sentence(box.children[0], " fails" if isinstance(box, s.Possible) else " holds")


@dataclass(frozen=True)
class Point(ABC):
    """A real world under the updates in force. A subclass knows its model, and so finds chains and ranges."""

    name: str
    detail: int

    @property
    @abstractmethod
    def structure(self) -> Structure:
        """What names the worlds of a reason."""

    @property
    def ordered(self) -> Collection[str]:
        """The agents who have a plausibility order."""
        return ()

    @abstractmethod
    def holds(self, formula: s.Formula) -> bool: ...

    @abstractmethod
    def value(self, term: s.Term) -> Value: ...

    @abstractmethod
    def count(self, formula: s.Formula) -> int | None:
        """The worlds where it holds, unless their number means nothing."""

    @abstractmethod
    def outcomes(self, action: s.Action) -> list[Self]:
        """Where the action leads from here."""

    @abstractmethod
    def run_to(self, program: s.Action, goal: s.Formula) -> Sequence[s.Action]:
        """A run of the program after which the goal holds. There must be one."""

    @abstractmethod
    def _chain(self, formula: s.AgentOperator | s.GroupOperator) -> dict[str, Any]:
        """A failed box or a true diamond, with the run of others of that kind that follows it."""

    @abstractmethod
    def _range(self, formula: s.Formula, finding: str = "") -> dict[str, Any]:
        """A true box or a false diamond."""

    @abstractmethod
    def _upgrade(self, formula: s.Update) -> dict[str, Any]: ...

    @abstractmethod
    def _values_seen(self, formula: s.KnowsValue) -> list[Value]: ...

    def explain(self, formula: s.Formula) -> Explanation:
        found = self._reason(formula) if self.detail > 0 else {}
        return Explanation(formula, self.holds(formula), self.name, _structure=self.structure, **found)

    def _reason(self, formula: s.Formula) -> dict[str, Any]:
        holds = self.holds(formula)
        match formula:
            case s.Not(f):
                return {} if isinstance(f, s.Atom | s.Constant) else self.because([f])
            case s.And(operands) | s.Or(operands):
                deciding = [f for f in operands if self.holds(f) == holds]
                if isinstance(formula, s.And) != holds:
                    return self.because(deciding[:1])
                many = f"so are all {len(operands):,} parts, among them" if len(operands) > _PARTS else ""
                return self.because(deciding[:_PARTS], many)
            case s.Implies(f, g) if holds:
                return self.because([g if self.holds(f) else f])
            case s.Implies(f, g) | s.Iff(f, g):
                return self.because([f, g])
            case s.KnowsWhether(agent, f):
                if holds:
                    return self.because([s.Knows(agent, f if self.holds(s.Knows(agent, f)) else ~f)])
                return self.because([s.Possible(agent, f), s.Possible(agent, ~f)])
            case s.KnowsValue():
                return self._knows_value(formula)
            case s.Everyone(_, f, 0):
                return self.because([f])
            case s.CommonStar(_, f) if not self.holds(f):
                return self.because([f])
            case s.Believes(agent) if agent in self.ordered:
                return self._belief(formula, s.TRUE)
            case s.ConditionalBelief(given=given):
                return self._belief(formula, given)
            case s.Knows() | s.Everyone() | s.Common() | s.CommonStar() | s.Distributed():
                return self._range(formula) if holds else self._chain(formula)
            case s.Possible():
                return self._chain(formula) if holds else self._range(formula)
            case s.AnnouncementBox() | s.AnnouncementDiamond() | s.AnnouncementWhether():
                return self._long_run(formula) or self._announcement(formula)
            case s.UpdateBox(action) | s.UpdateDiamond(action) if is_program(action):
                return self._program(formula)
            case s.UpdateBox(action) | s.UpdateDiamond(action):
                return (
                    self._upgrade(formula) if is_upgrade(action) else self._long_run(formula) or self._update(formula)
                )
            case s.Compare(_, left, right):
                terms = [term for term in (left, right) if not isinstance(term, s.Number)]
                values = [self.value(term) for term in terms]
                shown = ["undefined" if value is None else cell_text(value) for value in values]
                words = [part for t, v in zip(terms, shown, strict=True) for part in (" and ", sentence(t, f" is {v}"))]
                return self._ruled_out(terms) | {"reason": sentence(*words[1:])}
            case s.Atom() | s.Constant():
                return {}
        raise unknown_operator(formula, "finding a reason")

    def because(self, formulas: Sequence[s.Formula], reason: str = "") -> dict[str, Any]:
        closer = replace(self, detail=self.detail // len(formulas) - 1)
        return {"reason": reason, "because": tuple(map(closer.explain, formulas))}

    def _belief(self, formula: s.AgentOperator, given: s.Formula) -> dict[str, Any]:
        """A subclass in which agents are `ordered` gives its own."""
        return self.because([s.Knows(formula.agent, given.implies(formula.operand))], "without an order, that is")

    def _ruled_out(self, terms: Sequence[s.Term]) -> dict[str, Any]:
        """Why a conditional probability in these terms has no value, if one has none."""
        parts = [part for term in terms for part in ingredients(term) if isinstance(part, s.Probability)]
        conditions = (s.Possible(part.agent, part.given) for part in parts if part.given is not None)
        failing = next((condition for condition in conditions if not self.holds(condition)), None)
        return {} if failing is None else self.because([failing])

    def _announcement(self, formula: s.Announcement) -> dict[str, Any]:
        if not (outcomes := self.outcomes(action_of(formula))):
            return self.because([formula.announced], "the announcement cannot be made")
        heard = formula.announced if self.holds(formula.announced) else ~formula.announced
        left = self._share(" leaves", self.count(heard))
        return outcomes[0].because([formula.body], sentence("announcing ", heard, f"{left}, and then"))

    def _long_run(self, formula: s.Formula) -> dict[str, Any]:
        """Many announcements in a row are passed at once, as far as they can be made. Nothing if there are few."""
        run = []
        while isinstance(formula, s.Announcement | s.Update):
            if not keeps_names(action := action_of(formula)) or is_upgrade(action):
                break
            run.append(formula)
            formula = formula.body
        point, made = self, 0
        while _ONE_BY_ONE < len(run) > made and (outcomes := point.outcomes(action_of(run[made]))):
            point, made = outcomes[0], made + 1
        if made <= _ONE_BY_ONE:
            return {}
        left = self._share(" leave", point.count(s.TRUE)) or " are made"
        return point.because([run[made - 1].body], f"{made:,} {IN_A_ROW}{left}, and then")

    def _share(self, verb: str, left: int | None) -> str:
        return "" if left is None else f"{verb} {figure(left)} of {plural(self.count(s.TRUE) or 0, 'world')}"

    def _update(self, formula: s.Update) -> dict[str, Any]:
        action = formula.action
        if not (outcomes := self.outcomes(action)):
            model = event_model(action, self.structure.agents)
            preconditions = [model.events[event].precondition for event in model.actual]
            return self.because(preconditions, sentence(action, " cannot happen here"))
        deciding = next(point for point in outcomes if point.holds(formula.body) == self.holds(formula))
        where = f", at {deciding.structure.naming.short(deciding.name)}" if deciding.name != self.name else ""
        gives = "" if (worlds := deciding.count(s.TRUE)) is None else f" gives {plural(worlds, 'world')}"
        return deciding.because([formula.body], sentence(action, f"{gives}, and then{where}"))

    def _program(self, formula: s.Update) -> dict[str, Any]:
        diamond, body = isinstance(formula, s.UpdateDiamond), formula.body
        verb = " holds" if diamond else " fails"
        if self.holds(formula) != diamond:
            words = sentence("the search met every situation in which a run ends, and ", body, f"{verb} in none")
            return {"reason": words}
        if not (run := self.run_to(formula.action, body if diamond else ~body)):
            return self.because([body], "it may end at once")
        words = sentence(body, f"{verb} after the run ", in_turn(run))
        return self.because([after_each(run, body, diamond)], words)

    def _knows_value(self, formula: s.KnowsValue) -> dict[str, Any]:
        shown = commas("undefined" if value is None else cell_text(value) for value in self._values_seen(formula))
        if self.holds(formula):
            return self._range(formula, sentence(formula.term, f" is {shown}"))
        return {"reason": sentence(f"for all that {formula.agent} can tell, ", formula.term, f" may be {shown}")}

    def _teams(self, formula: s.Formula) -> list[tuple[str, ...]]:
        """Who may take a step of this box or diamond: each agent alone or, under D, all together."""
        if isinstance(formula, s.AgentOperator | s.KnowsValue):
            return [(formula.agent,)]
        assert isinstance(formula, s.GroupOperator)
        group = self.structure.group(formula.group)
        return [group] if isinstance(formula, s.Distributed) else [(agent,) for agent in group]
