"""Formulas as a circuit of three gates, with every update translated away.

A gate is a number, and a negative number is its negation. A formula after some updates becomes a gate about the model
before them. `C` after an update has no finite translation, so its gates refer to each other in a cycle.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from formulas import syntax as s
from formulas.actions import action_of, event_model, is_upgrade, shared_successors, value_after
from formulas.errors import unknown_operator
from formulas.recursion import Recursive, unwind
from formulas.vocabulary import UPDATES
from kripke.errors import Refusal
from kripke.runtime.limits import Deadline, require_total

TRUE = 1
History = tuple[tuple[s.EventModel, int], ...]  # the events that have happened

_UNDECIDED = {s.KnowsValue: "Kv", s.Probability: "P", s.Term: "numbers", s.ConditionalBelief: "conditional belief"}


@dataclass(frozen=True)
class Belief:
    """The relation of an agent's B, where that is not their K."""

    agent: str


Pool = tuple[str, ...]  # two or more agents under D, sorted
Viewer = str | Pool | Belief


def members(viewer: Viewer) -> set[str]:
    """The agents whose own relations include the viewer's."""
    return set(viewer) if isinstance(viewer, tuple) else {viewer.agent if isinstance(viewer, Belief) else viewer}


def pooled(agents: Iterable[str]) -> str | Pool:
    group = tuple(sorted(set(agents)))
    if not group:
        raise Refusal("D needs at least one agent")
    return group if len(group) > 1 else group[0]


@dataclass(frozen=True)
class All:
    operands: tuple[int, ...]


@dataclass(frozen=True)
class Box:
    agent: Viewer
    body: int


@dataclass(frozen=True)
class Star:
    """C*, relative to a guard: the greatest solution of `gate <-> (guard -> body & boxes)`. Each box holds a Star."""

    guard: int
    body: int
    boxes: tuple[int, ...]

    @property
    def operands(self) -> tuple[int, ...]:
        return self.body, *self.boxes


Gate = s.Atom | All | Box | Star


class Circuit:
    def __init__(self, agents: Sequence[str], deadline: Deadline, believers: Collection[str] = ()) -> None:
        """The B of `believers` has a relation of its own."""
        self.agents, self._deadline, self._believers = agents, deadline, believers
        self.gates: dict[int, Gate] = {TRUE: All(())}
        self._numbers: dict[object, int] = {}

    def add(self, formula: s.Formula) -> int:
        nodes = list(formula.walk())
        undecided = [name for kind, name in _UNDECIDED.items() if any(isinstance(node, kind) for node in nodes)]
        if undecided or any(map(is_upgrade, nodes)):
            name = undecided[0] if undecided else "upgrades"
            raise Refusal(f"validity is decided for K, B, M, Kw, E, C, C*, D and updates, but not for {name}")
        return unwind(self._gate(formula, ()))

    def all(self, operands: Iterable[int]) -> int:
        kept = dict.fromkeys(operand for operand in operands if operand != TRUE)
        if -TRUE in kept or any(-operand in kept for operand in kept):
            return -TRUE
        return self._number(All(tuple(sorted(kept)))) if len(kept) > 1 else next(iter(kept), TRUE)

    def implies(self, premise: int, conclusion: int) -> int:
        return -self.all([premise, -conclusion])

    def box(self, agent: Viewer, body: int) -> int:
        return TRUE if body == TRUE else self._number(Box(agent, body))

    def viewers(self) -> list[Viewer]:
        """Those who have a box."""
        return list(dict.fromkeys(gate.agent for gate in self.gates.values() if isinstance(gate, Box)))

    def clauses(self) -> Iterator[list[int]]:
        """What the gates mean within one world."""
        for number, gate in self.gates.items():
            if isinstance(gate, All | Star):
                guard = gate.guard if isinstance(gate, Star) else TRUE
                yield from ([-number, -guard, operand] for operand in gate.operands)
                yield [number, guard]
                yield [number, *(-operand for operand in gate.operands)]

    def _number(self, gate: Gate) -> int:
        if gate not in self._numbers:
            self._numbers[gate] = len(self.gates) + 1
            self.gates[self._numbers[gate]] = gate
        return self._numbers[gate]

    def _gate(self, formula: s.Node, history: History) -> Recursive[int]:
        """True where the formula holds after the history, among the worlds where that history can happen."""
        if (formula, history) not in self._numbers:
            self._deadline.check()
            require_total(1000 * len(self._numbers), "translating this formula")
            self._numbers[formula, history] = yield from self._translate(formula, history)
        return self._numbers[formula, history]

    def _translate(self, formula: s.Node, history: History) -> Recursive[int]:
        match formula:
            case s.Constant(value):
                return TRUE if value else -TRUE
            case s.Atom() if not history:
                return self._number(formula)
            case s.Atom():
                model, event = history[-1]
                return int((yield self._gate(value_after(model.events[event], formula), history[:-1])))
            case s.Believes(agent, f) if agent in self._believers:
                if history:
                    raise Refusal(
                        "in S5+KD45, B after an update is a conditional belief, for which validity is not decided"
                    )
                return self.box(Belief(agent), (yield self._gate(f, history)))
            case s.Distributed(group, f):
                pool = pooled(group or self.agents)
                return (yield from self._boxes([pool], history, lambda other: self._guarded(f, other)))
            case s.Knows(agent, f):
                return (yield from self._boxes([agent], history, lambda other: self._guarded(f, other)))
            case s.Everyone(group, f, times) if times:
                require_total(4000 * times, f"E^{times}")
                inner = s.Everyone(group, f, times - 1)
                return (yield from self._boxes(group or self.agents, history, lambda h: self._guarded(inner, h)))
            case s.Common(group, f):
                return (yield from self._boxes(group or self.agents, history, lambda h: self._star(group, f, h)))
            case s.Possible(agent, f):
                return -int((yield self._gate(s.Knows(agent, ~f), history)))
            case s.KnowsWhether(agent, f):
                return int((yield self._gate(s.Knows(agent, f) | s.Knows(agent, ~f), history)))
            case s.CommonStar(group, f):
                return int((yield self._gate(s.And((f, s.Common(group, f))), history)))
            case s.Announcement() | s.Update() if isinstance(formula, UPDATES):
                sign = -1 if isinstance(formula, s.AnnouncementDiamond | s.UpdateDiamond) else 1
                model, outcomes = event_model(action_of(formula), self.agents), []
                for event in model.actual:
                    possible = yield self._gate(model.events[event].precondition, history)
                    body = yield self._gate(formula.body, (*history, (model, event)))
                    outcomes.append(self.implies(possible, sign * body))
                return sign * self.all(outcomes)
        operands: list[int] = []
        for child in formula.children:
            operands.append((yield self._gate(child, history)))
        match formula:
            case s.Not():
                return -operands[0]
            case s.Or():
                return -self.all(-operand for operand in operands)
            case s.Implies():
                return self.implies(*operands)
            case s.Iff():
                return self.all([self.implies(*operands), self.implies(*reversed(operands))])
            case s.And() | s.Everyone(times=0):
                return self.all(operands)
        raise unknown_operator(formula, "the translation to a circuit")

    def _can_happen(self, history: History) -> Recursive[int]:
        conditions = []
        for place, (model, event) in enumerate(history):
            conditions.append((yield self._gate(model.events[event].precondition, history[:place])))
        return self.all(conditions)

    def _guarded(self, formula: s.Formula, history: History) -> Recursive[int]:
        return self.implies((yield self._can_happen(history)), (yield self._gate(formula, history)))

    def _each_box(
        self, agents: Sequence[Viewer], history: History, body: Callable[[History], Recursive[int]]
    ) -> Recursive[list[int]]:
        """A box for each agent and each history that they confuse with this one."""
        boxes = []
        for agent in agents:
            alike = ([(model, e) for e in shared_successors(model, members(agent), event)] for model, event in history)
            for other in product(*alike):
                self._deadline.check()
                boxes.append(self.box(agent, (yield body(other))))
        return boxes

    def _boxes(
        self, agents: Sequence[Viewer], history: History, body: Callable[[History], Recursive[int]]
    ) -> Recursive[int]:
        return self.all((yield from self._each_box(agents, history, body)))

    def _star(self, group: s.Group, formula: s.Formula, history: History) -> Recursive[int]:
        key = group, formula, history
        if key not in self._numbers:
            number = self._numbers[key] = len(self.gates) + 1
            self.gates[number] = All(())  # holds the place while the boxes refer back to it
            guard, body = (yield self._can_happen(history)), (yield self._gate(formula, history))
            boxes = yield from self._each_box(group or self.agents, history, lambda h: self._star(group, formula, h))
            self.gates[number] = Star(guard, body, tuple(boxes))
        return self._numbers[key]
