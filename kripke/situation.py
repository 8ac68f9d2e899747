"""The questions that can be asked of anything: a model, a deal, a game at some turn."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Self, TypeVar

from formulas import Formula, P, Term, parse
from formulas.actions import agents_of, at_event, event_model, is_program, is_upgrade, keeps_names
from formulas.context import in_model, known_name, with_names, with_only_agent
from formulas.names import ONLY_AGENT
from formulas.operators import FormulaLike, Name, as_action, as_formula, as_term
from formulas.programs import FEW_RUNS, spelled_out, steps_of
from formulas.slips import one_box
from formulas.syntax import Action, AnyNode, Atom, Future, Named, Node, Past, Telling, Variable
from formulas.time import as_operators, speaks_of_time
from formulas.vocabulary import Vocabulary
from kripke import reading
from kripke.building.actions import Actions, define, resolve
from kripke.building.guides import Guide
from kripke.building.updates import updated
from kripke.display import Displayed
from kripke.errors import InputError, Refusal, commas, plural, unknown
from kripke.explaining.explanation import Explanation, Since, brief
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.structure import Structure
from kripke.runtime.limits import metered
from kripke.tables import Table
from kripke.truth import Listed, Truth
from kripke.verdict import Verdict
from kripke.worlds import WorldSet

if TYPE_CHECKING:
    from kripke.model import Model
    from kripke.planning.plan import Plan

TABLE_WORLDS = 64
AnySituation = TypeVar("AnySituation", bound="Situation")


class Situation(Displayed, ABC):
    """Answers any formula exactly, by building the explicit model that the formula needs, or raises Refusal.

    A Model is a situation, and so are a deal and a game at some turn. Every question takes a formula or its text, and
    raises InputError if that names an unknown agent or atom. `at` asks it at another world than the actual one.

    >>> from kripke import Model
    >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []}, actual="heads")
    >>> coin.holds("K_a h"), coin.holds("K_a h", at="tails")
    (True, False)
    """

    _actions: Actions = {}  # noqa: RUF012 (never changed in place)
    _guide = Guide()
    _has_time = False
    _most_runs = FEW_RUNS  # of programs that are spelled out

    @property
    @abstractmethod
    def agents(self) -> tuple[str, ...]:
        """The names of the agents."""

    @property
    @abstractmethod
    def actual(self) -> tuple[str, ...]:
        """The names of the actual worlds: none, one or several."""

    @abstractmethod
    def at(self, world: Any) -> Self:
        """The same situation with another actual world, given by its name. A model takes all forms of `actual`."""

    def _truth(self, formula: Formula, *, reduce: bool = True, local: bool = False) -> Truth:
        """What `check`, `count`, `probability` and `witness` read. If `local`, only the verdict is wanted.

        By default it is evaluated on `_structure`. An engine that lists no worlds overrides this instead.
        """
        return Listed(self._structure([formula], reduce=reduce, local=local), formula)

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        """A structure that is exact for these formulas. If `local`, it need be so only at the actual worlds."""
        raise Refusal("this needs a list of worlds, and this situation has none; ask for a verdict, count or witness")

    @abstractmethod
    def _require_symbol(self, symbol: Atom | Variable) -> None:
        """Raise InputError unless this atom or variable exists."""

    @property
    def actions(self) -> Mapping[str, Action]:
        """The actions that formulas can name, as in `[peek] K_a p`."""
        return dict(self._actions)

    def with_actions(self, actions: Mapping[str, Any]) -> Self:
        """The same situation with more named actions: each an Action, its text, or a table as in a model file."""
        other = copy.copy(self)
        other._actions = define(actions, self._actions)
        for name, action in other._actions.items():
            with reading.within(f"action '{name}'"):
                other._checked(action)
        return other

    def announce(self, formula: FormulaLike) -> Situation:
        """The situation after everyone hears, truthfully, that the formula holds.

        Raises InputError if it is false at the actual world, or everywhere.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.announce("h").holds("K_b h")
        True
        """
        return self.update(Telling("!", None, as_formula(formula)))

    def update(self, action: Action | str) -> Situation:
        """The situation after an action, such as "private{a} p", one of `actions` by name, or a sequence "a; b"."""
        return Updated(self, read_action(self, action))

    @metered()
    def plan(self, goal: FormulaLike, *, using: Iterable[str] | None = None, max_steps: int | None = None) -> Plan:
        """A shortest list of named actions a, b, ... such that `<a> <b> ... goal` holds, or a proof that there is none.

        `using` names the actions to choose from: by default, all. If the search has not ended after `max_steps`, or
        within the time limit (30 seconds if none is set), the answer is unknown, and that raises Refusal.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": [], "b": []}, actual="heads")
        >>> coin = coin.with_actions({"peek": "semiprivate{a} h", "tell": "! K_a h"})
        >>> coin.plan("K_b h").steps, coin.plan("K_b h & ~K_a h").steps
        (('peek', 'tell'), None)
        """
        from kripke.planning.search import find_plan

        return find_plan(self, self.read(goal), using, max_steps)

    def _searchable(self, root: Formula, worlds: int) -> Structure:
        """The structure on which to search for a plan. A large model refuses to list more than so many worlds."""
        return self._structure([root], local=bool(self.actual))

    @metered()
    def model(self, *formulas: FormulaLike, reduce: bool = True) -> Model:
        """An explicit model that answers these formulas. With `reduce=False` it lists every world.

        Worlds that the formulas cannot tell apart may be merged, so it may refuse other formulas.
        """
        from kripke.model import model_of

        structure = self._structure([self.read(formula) for formula in formulas], reduce=reduce)
        return with_guide(model_of(structure, self._actions), self._guide)

    def read(self, formula: FormulaLike) -> Formula:
        """Parse the formula and check that its agents and atoms exist, without evaluating it."""
        return in_model(formula, self.agents, self._in_time).formula

    def _in_time(self, root: AnyNode) -> AnyNode:
        """As `_checked`, with `AG(p)` as an operator unless there is such an atom."""

        def is_atom(atom: Atom) -> bool:
            with suppress(InputError):
                self._checked(atom)
                return True
            return not self._has_time

        return self._checked(as_operators(root, is_atom, parse))

    @metered()
    def check(self, formula: FormulaLike, *, at: Any = None, count: bool = False, reduce: bool = True) -> Verdict:
        """Whether the formula holds, and on how many worlds that was decided. `count` also counts where it holds.

        Returns a Verdict, which is true or false in an `if`. With `reduce=False` every world is listed.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.check("K_a h", at="heads", count=True)
        true: K_a h (holds in 1 of 2 worlds)
        """
        situation, (parsed, notes) = self._seen_from(at), read_with_notes(self, formula)
        local = bool(situation.actual) and not count
        truth = situation._truth(parsed, reduce=reduce, local=local)
        listed, stood_for = truth.size()
        return Verdict(
            parsed,
            holds=truth.holds,
            has_actual=bool(situation.actual),
            count=None if local else truth.count(),
            total=None if local else truth.total(),
            listed=listed,
            stood_for=stood_for,
            noun=truth.noun,
            notes=tuple(dict.fromkeys([*notes, *truth.notes, *self._assumptions])),
            method=truth.method,
        )

    def holds(self, formula: FormulaLike, *, at: Any = None) -> bool:
        """Whether the formula is true at the actual world(s), or in all worlds if none is actual.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.holds("Kw_a h"), coin.holds("h"), coin.holds("h", at="heads")
        (True, False, True)
        """
        return self.check(formula, at=at).holds

    @metered()
    def where(self, formula: FormulaLike) -> WorldSet:
        """The worlds where the formula holds.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.where("K_a h")
        {'heads'}
        """
        return self._where(self.read(formula))

    def _where(self, formula: Formula) -> WorldSet:
        structure = self._structure([formula])
        return WorldSet(structure, Evaluation(structure).truth(formula))

    @metered()
    def count(self, formula: FormulaLike = "true") -> int:
        """The exact number of real worlds where the formula holds.

        A *real* world is one of the situation itself, such as a deal. One listed world may stand for many.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.count(), coin.count("K_a h")
        (2, 1)
        """
        return self._truth(self.read(formula)).count()

    @metered()
    def witness(self, formula: FormulaLike) -> str | None:
        """The name of a real world where the formula holds, an actual one if possible. None if there is none.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.witness("~h"), coin.witness("K_b h")
        ('tails', None)
        """
        return self._truth(self.read(formula)).witness()

    @metered()
    def probability(
        self, formula: FormulaLike, *, given: FormulaLike | None = None, agent: Name | None = None, at: Any = None
    ) -> Fraction:
        """The formula's exact probability: over all worlds, or for one agent at the actual world.

        With `given` it is conditional. Raises InputError if that condition is impossible.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.probability("h"), coin.probability("h", agent="a", at="heads")
        (Fraction(1, 2), Fraction(1, 1))
        >>> coin.probability("h", given="K_a ~h", agent="b")
        Fraction(0, 1)
        """
        condition = None if given is None else self.read(given)
        if agent is None:
            if at is not None:
                raise InputError("a probability at one world needs an agent")
            if condition is None:
                return self._truth(self.read(formula)).probability()
            both = self.read(formula) & condition
            if not (whole := self._truth(condition).probability()):
                raise InputError(f"the condition {condition} holds in no world, so there is no probability given it")
            return self._truth(both).probability() / whole
        value = self.value(P(agent, formula, given=condition), at=at)
        if value is None and condition is not None:
            raise InputError(f"{agent} rules out {condition} here, and so has no probabilities given it")
        if value is None:
            raise InputError(f"{agent} considers no world possible here, and so has no probabilities")
        return Fraction(value)

    @metered()
    def value(self, term: Term | str, *, at: Any = None) -> Value:
        """The value of a term, such as `x + y`, at the actual world.

        Raises InputError if it differs between the actual worlds, or between any two if none is actual.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.value("P_b(h)")
        Fraction(1, 2)
        """
        situation, parsed = self._seen_from(at), self._in_time(as_term(term))
        values = situation._values(parsed)
        if len(values) > 1:
            raise InputError(f"{parsed} differs between worlds ({commas(values, 5)}); choose one with at=")
        return values[0]

    def _values(self, term: Term) -> list[Value]:
        """Those that it has at the actual worlds, or anywhere if none is actual."""
        structure = self._structure([term], local=bool(self.actual))
        column = Evaluation(structure).value(term).merged()
        return [v for v, seen in zip(column.values, column.labels.present(structure.asked()), strict=True) if seen]

    @metered()
    def explain(self, formula: FormulaLike, *, at: Any = None) -> Explanation:
        """Why the formula holds or fails, as an Explanation. A failure is explained at a world where it fails.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.explain("K_b h", at="heads").chain
        (Step(agents=('b',), world='tails'),)
        """
        situation = self._seen_from(at)
        found = situation._reason(self.read(formula))
        return replace(found, since=situation._since(found))

    def _reason(self, formula: Formula) -> Explanation:
        """Why it is so now, whatever came before."""
        from kripke.explaining.explainer import explain

        # A reason states values, so they must be exact, and not just good enough for the comparisons.
        variables = [node for node in formula.walk() if isinstance(node, Variable)]
        return explain(self._structure([formula, *variables], local=bool(self.actual)), formula)

    def _since(self, found: Explanation) -> Since | None:
        if (last := self._last_update()) is None or speaks_of_time(found.formula):
            return None
        from kripke.explaining.announcements import since_announcement

        return since_announcement(found, *last, self, reason_in)

    def _last_update(self) -> tuple[Situation, Action] | None:
        """The situation that this one came from, and how."""
        return None

    @metered()
    def table(self, *formulas: FormulaLike) -> Table:
        """The truth of every subformula at every world of a small model.

        >>> from kripke import Model
        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []})
        >>> coin.table("K_a h")
               heads  tails
        h      true   false
        K_a h  true   false
        """
        roots = [self.read(formula) for formula in formulas]
        structure = self._structure(roots)
        if len(structure.worlds) > TABLE_WORLDS:
            raise Refusal(f"a table holds {TABLE_WORLDS} worlds, and this needs {len(structure.worlds):,}")
        worlds = list(structure.worlds)
        rows = [
            [formula, *[world in place.truth(shown) if world in place.worlds else None for world in worlds]]
            for formula, place, shown in Evaluation(structure).subformulas(roots)
        ]
        names = [structure.naming.name(world) + ("*" if world in structure.actual else "") for world in worlds]
        notes = ["* actual"] if structure.actual else []
        if any(cell is None for row in rows for cell in row):
            notes.append("- ruled out by the announcement")
        if (real := structure.stood_for(structure.worlds)) != len(worlds):
            notes.append(f"these stand for {plural(real, structure.naming.noun)}")
        return Table(["", *names], rows, "; ".join(notes))

    def _overview(self, roots: Sequence[Node], limit: int) -> Structure:
        """The structure to draw for these formulas, if any, when a diagram holds `limit` worlds."""
        return self._structure(roots)

    def _every_world(self) -> Structure | None:
        """Unreduced, if the overview would merge worlds although they are few enough to list at once."""
        return None

    def _drawn(self, formula: Formula | None, limit: int) -> tuple[Structure, Bits | None]:
        """One of those two structures, and where the formula holds."""
        structure = self._every_world()
        if structure is None or (formula is not None and len(structure.worlds) > limit):
            structure = self._overview([] if formula is None else [formula], limit)
        return structure, None if formula is None else Evaluation(structure).truth(formula)

    def _seen_from(self, world: Any) -> Self:
        return self if world is None else self.at(world)

    @property
    def _assumptions(self) -> Sequence[str]:
        return ()

    @property
    def _ordered(self) -> Collection[str]:
        """The agents who have a plausibility order."""
        return ()

    def _checked(self, root: AnyNode) -> AnyNode:
        """The tree with its actions looked up, once all its names are known to exist."""
        resolved: AnyNode = resolve(root, self._actions)
        vocabulary = Vocabulary.of([resolved], self.agents)
        if ONLY_AGENT in vocabulary.agents and ONLY_AGENT not in self.agents:
            resolved = with_only_agent(resolved, self.agents)
            vocabulary = Vocabulary.of([resolved], self.agents)
        nodes, agents = list(resolved.walk()), set(self.agents)
        if not self._has_time and (timed := [node for node in nodes if isinstance(node, Past | Future)]):
            raise InputError(f"{brief(timed[0], 60)} speaks of time, which needs a game or the record of one")
        for agent in [*vocabulary.agents, *(agent for node in nodes for agent in agents_of(node))]:
            if agent not in agents:
                raise unknown("agent", agent, self.agents)
        known = {symbol: known_name(symbol, self._require_symbol) for symbol in vocabulary.symbols}
        for action in (node for node in nodes if isinstance(node, Named) and not is_upgrade(node)):
            if not is_program(action):
                event_model(action, self.agents)
        renamed = with_names(resolved, {symbol: name for symbol, name in known.items() if name != symbol.name})
        return spelled_out(renamed, self._most_runs) if any(map(is_program, nodes)) else renamed


class Updated(Situation):
    """A situation after an action, which is applied to each structure that the situation before it builds."""

    def __init__(self, before: Situation, action: Action) -> None:
        *earlier, action = steps_of(action)
        for step in earlier:
            before = type(self)(before, step)
        self._before, self._action, self._actions = before, action, before._actions
        self._guide, self._has_time = before._guide, before._has_time
        self._actual = tuple(self._structure([], local=bool(before.actual)).actual.values())

    @property
    def agents(self) -> tuple[str, ...]:
        return self._before.agents

    @property
    def actual(self) -> tuple[str, ...]:
        return self._actual

    def at(self, world: Any) -> Situation:  # type: ignore[override]
        """The same action, starting from another world. A name such as "u/told" also chooses the event."""
        if isinstance(world, str) and not keeps_names(self._action):
            old, _, event = world.rpartition("/")
            if old and event in (each.name for each in event_model(self._action, self.agents).events):
                return type(self)(self._before.at(old), at_event(self._action, event))
        return type(self)(self._before.at(world), self._action)

    @property
    def _assumptions(self) -> Sequence[str]:
        return self._before._assumptions

    @property
    def _ordered(self) -> Collection[str]:
        return self.agents if is_upgrade(self._action) else self._before._ordered

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        return updated(self._before._structure([self._action, *roots], reduce=reduce, local=local), self._action)

    def _overview(self, roots: Sequence[Node], limit: int) -> Structure:
        return updated(self._before._overview([self._action, *roots], limit), self._action)

    def _every_world(self) -> Structure | None:
        before = self._before._every_world()
        return None if before is None else updated(before, self._action)

    def _last_update(self) -> tuple[Situation, Action]:
        return self._before, self._action

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        self._before._require_symbol(symbol)

    def __repr__(self) -> str:
        return f"{repr(self._before)[:-1]}; after [{brief(self._action, 60)}]>"


def named_actions(situation: Situation) -> Actions:
    """For a situation that is made from another, and takes over its actions as they are."""
    return situation._actions


def assumptions_of(situation: Situation) -> Sequence[str]:
    """What its answers take for granted about how the players play, in words."""
    return situation._assumptions


def guide_of(situation: Situation) -> Guide:
    """Its story, what its actions mean, and formulas to try."""
    return situation._guide


def with_guide(situation: AnySituation, guide: Guide) -> AnySituation:
    other = copy.copy(situation)
    other._guide = guide
    return other


def before_updates(situation: Situation) -> Situation:
    """The deal or game to which actions were applied."""
    while isinstance(situation, Updated):
        situation = situation._before
    return situation


def read_with_notes(situation: Situation, formula: FormulaLike) -> tuple[Formula, tuple[str, ...]]:
    """As `Situation.read`. The notes say how a doubtful spelling was read, and where the answer may mislead."""
    parsed, notes, _ = in_model(formula, situation.agents, situation._in_time)
    return parsed, (*notes, *one_box([parsed], situation._ordered))


def reason_in(situation: Situation, formula: Formula) -> Explanation:
    """As `Situation.explain`, without the search for what made it so."""
    return situation._reason(formula)


def read_action(situation: Situation, action: Action | str) -> Action:
    """As `Situation.read`, for an action."""
    # Its own actions were checked when they were defined.
    if isinstance(action, str) and action.isidentifier() and action in situation._actions:
        return situation._actions[action]
    if isinstance(action, Named) and situation._actions.get(action.name) is action:
        return action
    return situation._checked(as_action(action))


def structure_to_search(situation: Situation, root: Formula, worlds: int) -> Structure:
    """Exact for the formula where it is asked, if the situation would rather be searched than asked step by step."""
    return situation._searchable(root, worlds)


def holds_as_read(situation: Situation, formula: Formula) -> bool:
    """As `Situation.holds`, for a formula whose parts have all been read."""
    return situation._truth(formula, local=bool(situation.actual)).holds


def holds_everywhere(situation: Situation, formula: Formula) -> bool:
    """The same, in all worlds."""
    truth = situation._truth(formula)
    return truth.count() == truth.total()


def structure_to_draw(situation: Situation, formula: Formula | None, limit: int) -> tuple[Structure, Bits | None]:
    """What a diagram of about `limit` worlds shows, and where the formula holds in it."""
    return situation._drawn(formula, limit)
