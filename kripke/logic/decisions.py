"""Validity, consequence and satisfiability, with the evidence for each answer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any

from formulas import syntax as s
from formulas.context import named_agents, with_only_agent, without_model
from formulas.names import ONLY_AGENT
from formulas.operators import Agents, FormulaLike, as_group
from formulas.programs import spelled_out
from formulas.slips import lookalikes, one_box
from kripke.building.actions import define, resolve
from kripke.display import Displayed
from kripke.errors import Refusal, commas, plural, unknown
from kripke.explaining.explanation import brief
from kripke.logic.induction import tableau_with_lemmas
from kripke.logic.logics import COMBINED, OTHERS, Logic, LogicLike, logic_named
from kripke.logic.problems import Problem
from kripke.logic.tableau import Tableau
from kripke.model import Model
from kripke.runtime.limits import Deadline, OutOfTime

SECONDS = 10.0
TRUE_BELIEFS = f"in S5 whatever is believed is true; in KD45 the answer differs, and {COMBINED} has both K and B"
Formulas = Iterable[FormulaLike] | FormulaLike


def valid(
    formula: FormulaLike,
    logic: LogicLike = "S5",
    *,
    premises: Formulas = (),
    global_premises: Formulas = (),
    agents: Agents = None,
    actions: Mapping[str, Any] = {},
    seconds: float = SECONDS,
) -> Validity:
    """Whether the formula holds at every world with the `premises`, in every model with the `global_premises`.

    `agents` is who E, C and D are about: by default those named, and at least two. `actions` defines actions by name.

    `logic` is K, KD, T, KTB, K4, S4, K45, KD45, S5 or S5+KD45, or a table of those by agent, in which "others"
    stands for the rest. Returns a Validity, whose `holds` is None if `seconds` ran out.

    >>> valid("K_a p -> p")
    valid in S5: K_a p -> p
    >>> belief = valid("K_a p -> p", "KD45")
    >>> belief.holds, len(belief.countermodel)
    (False, 2)
    >>> valid("K_b K_a p -> K_b p", {"a": "S5", "b": "KD45"})
    valid in a=S5,b=KD45: K_b K_a p -> K_b p
    """
    asked, problem, notes = _problem(formula, True, logic, premises, global_premises, agents, actions)
    return Validity(asked, problem, seconds, _notes=notes)


def satisfiable(
    formula: FormulaLike,
    logic: LogicLike = "S5",
    *,
    premises: Formulas = (),
    global_premises: Formulas = (),
    agents: Agents = None,
    actions: Mapping[str, Any] = {},
    seconds: float = SECONDS,
) -> Satisfiability:
    """Whether the formula holds at some world of some model of the logic. The arguments are those of `valid`.

    >>> moore = satisfiable("p & ~K_a p")
    >>> moore.holds, len(moore.model)
    (True, 2)
    >>> satisfiable("K_a (p & ~K_a p)").holds
    False
    """
    asked, problem, notes = _problem(formula, False, logic, premises, global_premises, agents, actions)
    return Satisfiability(asked, problem, seconds, _notes=notes)


class Decision(Displayed):
    """`holds` is True, False, or None if time ran out. The evidence is made when it is first wanted."""

    _ASSUMED: str  # how a tableau justifies the line with the formula

    def __init__(self, formula: s.Formula, problem: Problem, seconds: float, *, _notes: Sequence[str] = ()) -> None:
        self.formula, self.logic, self.agents = formula, str(problem.logic), problem.agents
        self._problem, self._seconds, self._notes = problem, seconds, _notes
        self._found: Model | None = None
        self.holds: bool | None = None
        try:
            self._found = problem.any_model(Deadline(seconds))
        except OutOfTime:
            return
        self.holds = (self._found is None) == isinstance(self, Validity)

    @property
    def verdict(self) -> str:
        raise NotImplementedError

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """How doubtful spellings were read, and where the answer may mislead."""
        problem, logic = self._problem, self._problem.logic
        notes = list(self._notes)
        if logic.own and not logic.others and (rest := [agent for agent in self.agents if agent not in logic.agents]):
            notes.append(f"no logic is given for {commas(rest)}, so it is S5; {OTHERS}=K would choose another")
        for note in one_box(problem.formulas, problem.believers):
            notes.append(f"{note}; the logic {COMBINED} tells them apart")
        if self._rests_on_true_beliefs():
            notes.append(TRUE_BELIEFS)
        return tuple(dict.fromkeys(notes))

    def _rests_on_true_beliefs(self) -> bool:
        kinds = set(map(type, self._problem.nodes))
        if self.logic != "S5" or self.holds is None or self._found is not None:
            return False
        if s.Believes in kinds and s.Knows not in kinds:
            with suppress(OutOfTime, Refusal):
                fallible = replace(self._problem, logic=Logic("KD45"))
                return fallible.any_model(Deadline(min(self._seconds, 1))) is not None
        return False

    @cached_property
    def _small(self) -> tuple[Model | None, bool]:
        return (None, False) if self._found is None else self._problem.small_model(self._found, Deadline(self._seconds))

    @property
    def smallest(self) -> bool:
        """Whether the model is proved to have the fewest worlds."""
        return self._small[1]

    @cached_property
    def _proof(self) -> Tableau | str:
        problem = self._problem
        try:
            roles = ["premise"] * (len(problem.here) - 1) + [self._ASSUMED]
            return tableau_with_lemmas(problem, roles, Deadline(self._seconds))
        except (Refusal, RecursionError) as refusal:
            return f"no tableau is shown: {refusal if isinstance(refusal, Refusal) else 'it is nested too deeply'}"

    @property
    def tableau(self) -> Tableau | None:
        """The proof that there is no model. None if there is a model, or if it is too long to read."""
        if self.holds is None or self._found is not None:
            return None
        return self._proof if isinstance(self._proof, Tableau) else None

    def explain(self) -> str:
        """The evidence as text: the model, or the tableau."""
        if self.holds is None:
            return f"no answer within {self._seconds:g} s"
        if (model := model_behind(self)) is None:
            return str(self._proof)
        kind = f"smallest {model_noun(self)}" if self.smallest else model_noun(self)
        title = f"a {kind} has {plural(len(model), 'world')}; w0 is actual"
        lines = [
            f"  {world}: {commas((key for key, true in model.values(world).items() if true), 60) or 'no atom is true'}"
            + "".join(f"; {self._view(model, agent, world)}" for agent in model.agents)
            for world in list(model.worlds)[:40]
        ]
        if len(model) > len(lines):
            lines.append("  ...")
        return "\n".join([title, *lines])

    def _view(self, model: Model, agent: str, world: str) -> str:
        seen = model.possible(agent, world)
        text = f"{agent} sees {commas(seen) or 'nothing'}"
        if agent in self._problem.believers and len(seen) > 1:
            text += f" and finds {commas(model.most_plausible(agent, world))} most plausible"
        return text

    def __bool__(self) -> bool:
        if self.holds is None:
            raise Refusal(f"{self.explain()}; allow more with seconds=")
        return self.holds

    def __repr__(self) -> str:
        agents = f" (agents {commas(self.agents)})" if depends_on_everyone(self) else ""
        notes = "".join(f"\nnote: {note}" for note in self.notes)
        return f"{self.verdict} in {self.logic}: {brief(self.formula)}{agents}{notes}"


class Validity(Decision):
    """What `valid` found for a `formula`, in a `logic` with these `agents`.

    `holds` is True, with a `tableau` as the proof; False, with a `countermodel`; or None if time ran out.
    In an `if` it is true or false, and raises Refusal if time ran out.
    """

    _ASSUMED = "assumed, for a contradiction"

    @property
    def verdict(self) -> str:
        """In words: "valid" or "not valid", with premises "follows" or "does not follow", or "unknown"."""
        if len(self._problem.formulas) > 1:
            return {True: "follows", False: "does not follow", None: "unknown"}[self.holds]
        return {True: "valid", False: "not valid", None: "unknown"}[self.holds]

    @property
    def countermodel(self) -> Model | None:
        """A model of the logic, confirmed by the checker, at whose actual world the formula fails."""
        return model_behind(self)


class Satisfiability(Decision):
    """What `satisfiable` found for a `formula`, in a `logic` with these `agents`.

    `holds` is True, with a `model`; False, with a `tableau` as the proof; or None if time ran out.
    In an `if` it is true or false, and raises Refusal if time ran out.
    """

    _ASSUMED = "assumed"

    @property
    def verdict(self) -> str:
        """In words: "satisfiable", "not satisfiable" or "unknown"."""
        return {True: "satisfiable", False: "not satisfiable", None: "unknown"}[self.holds]

    @property
    def model(self) -> Model | None:
        """A model of the logic, confirmed by the checker, at whose actual world the formula holds."""
        return model_behind(self)


def model_behind(decision: Decision) -> Model | None:
    """The countermodel of a Validity, or the model of a Satisfiability."""
    return decision._small[0]


def model_noun(decision: Decision) -> str:
    return "countermodel" if isinstance(decision, Validity) else "model"


def depends_on_everyone(decision: Decision) -> bool:
    """Whether the verdict may depend on who everyone is."""
    return _about_everyone(decision._problem.nodes)


def _problem(
    formula: FormulaLike,
    negate: bool,
    written: LogicLike,
    premises: Formulas,
    global_premises: Formulas,
    agents: Agents,
    actions: Mapping[str, Any],
) -> tuple[s.Formula, Problem, list[str]]:
    """The formula as it was read, the problem that decides it, and notes on the reading."""
    logic = logic_named(written)
    known, given, local = define(actions, {}), as_group(agents), _listed(premises)
    formulas, notes = without_model([formula, *local, *_listed(global_premises)], given or ())
    formulas = [spelled_out(resolve(each, known), inf) for each in formulas]
    if ONLY_AGENT in (named := named_agents(formulas)):
        candidates = [agent for agent in named if agent != ONLY_AGENT] or given or logic.agents or ["a"]
        formulas = [with_only_agent(each, candidates) for each in formulas]
        if len(everyone_in(formulas, given, logic)) > 1:
            notes.append(f"□ and ◇ are read as K and M of the agent {candidates[0]}")
    asked, here, everywhere = formulas[0], formulas[1 : 1 + len(local)], formulas[1 + len(local) :]
    goal = ~asked if negate else asked
    problem = Problem([*here, goal], everywhere, logic, everyone_in(formulas, given, logic))
    return asked, problem, [*notes, *lookalikes(problem.formulas, given or ())]


def _listed(formulas: Formulas) -> list[FormulaLike]:
    return list(formulas) if isinstance(formulas, Iterable) and not isinstance(formulas, str) else [formulas]


def _about_everyone(nodes: Sequence[s.Node]) -> bool:
    return any(isinstance(node, s.GroupOperator) and node.group is None for node in nodes)


def everyone_in(formulas: Sequence[s.Formula], given: s.Group, logic: Logic) -> tuple[str, ...]:
    nodes = [node for formula in formulas for node in formula.walk()]
    agents = named_agents(formulas)
    if given is not None:
        for agent in {*agents, *logic.agents} - set(given):
            raise unknown("agent", agent, given)
        return given
    # With one agent, E and C would collapse to K, and formulas would be valid that nobody means to be.
    if _about_everyone(nodes) and not any(isinstance(node, s.EventModel) for node in nodes):
        agents += [agent for agent in logic.agents if agent not in agents]
        names = "123" if agents and agents[0].isdigit() else "abc"
        agents += [name for name in names if name not in agents][: max(2 - len(agents), 0)]
    return tuple(agents)
