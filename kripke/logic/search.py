"""The decision procedure: a tableau with a SAT solver for each world, and one world for each goal.

The solver proposes a world for a goal, and each false box there demands a successor. A demand that cannot be met
becomes a lemma, true in every world of the logic, and the solver proposes again. There are finitely many goals, lemmas
and cuts, so this ends: with a refuted goal, or with a pass that changes nothing, whose worlds are a model.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from formulas.recursion import Recursive, unwind
from kripke.logic.logics import Logic
from kripke.logic.states import Goal, Rules, State
from kripke.runtime.limits import Deadline, require_memory
from kripke.symbolic.circuit import Box, Circuit, Star
from kripke.symbolic.sat import Solver

Core = set[int]  # literals that cannot hold together


@dataclass
class _Choice:
    true: frozenset[int]
    step: int | None  # for a goal with a focus: the literal that refutes the Star here, or leads on
    lemmas_met: int
    state: State | None = None
    cuts_met: int = -1


class Search:
    def __init__(self, circuit: Circuit, logic: Logic, everywhere: int, deadline: Deadline) -> None:
        self._gates, self._everywhere, self._deadline = circuit.gates, everywhere, deadline
        self._rules = Rules(circuit, logic)
        self._solver = Solver(deadline, len(circuit.gates))
        for clause in [*circuit.clauses(), *self._rules.clauses(), [everywhere]]:
            self._solver.add(clause)
        self._solver.prefer(number for number, gate in self._gates.items() if isinstance(gate, Box))
        self._lemmas: list[Core] = []
        self._choices: dict[Goal, _Choice] = {}
        self._states: dict[Goal, State] = {}
        self._pursuits = 0

    def worlds(self, literal: int) -> dict[Goal, State] | None:
        """The worlds of a model, starting with one where the literal holds. None if there is no such model."""
        while True:
            progress, self._states = self._progress(), {}
            if unwind(self._explore(Goal(frozenset([literal])))) is not None:
                return None
            # A world may have relied on one that was given up later, so only an uneventful pass counts.
            if self._progress() == progress:
                return self._states

    def _progress(self) -> tuple[int, int, int]:
        return len(self._lemmas), self._rules.cuts_made, self._pursuits

    def _explore(self, goal: Goal) -> Recursive[Core | None]:
        while goal not in self._states:
            self._deadline.check()
            if (core := self._choose(goal)) is not None:
                return core
            state = self._states[goal] = self._state(goal)
            for diamond, demand in state.demands.items():
                if (core := (yield self._explore(demand.goal))) is not None:
                    self._learn({diamond, *(demand.reasons[literal] for literal in core)})
                if core is not None or self._rules.cut(state, diamond, self._states[demand.goal]):
                    del self._states[goal]
                    break
        return None

    def _choose(self, goal: Goal) -> Core | None:
        if goal.focus is not None:
            return None if self._fulfilled(goal) else self._pursue(goal)
        return None if self._stands(goal) or self._propose(goal) else self._solver.core()

    def _propose(self, goal: Goal, step: int | None = None, *switches: int) -> bool:
        if not self._solver.solve([*switches, *goal.literals, *([] if step is None else [step])]):
            return False
        require_memory(100 * len(self._choices) * len(self._gates), "deciding this formula")
        self._choices[goal] = _Choice(self._solver.assignment(), step, len(self._lemmas))
        return True

    def _stands(self, goal: Goal) -> bool:
        """Whether the goal has a world that no lemma rules out."""
        choice = self._choices.get(goal)
        if choice is None or any(core <= choice.true for core in self._lemmas[choice.lemmas_met :]):
            return False
        choice.lemmas_met = len(self._lemmas)
        return True

    def _state(self, goal: Goal) -> State:
        choice = self._choices[goal]
        if choice.state is None or choice.cuts_met != self._rules.cuts_made:
            wanted = [self._everywhere, *goal.literals, *([] if choice.step is None else [choice.step])]
            choice.state, choice.cuts_met = self._rules.state(wanted, choice.true), self._rules.cuts_made
        return choice.state

    def _learn(self, core: Core) -> None:
        self._lemmas.append(core)
        self._solver.add([-literal for literal in core])

    def _star(self, goal: Goal) -> Star:
        star = self._gates[goal.focus or 0]
        assert isinstance(star, Star)
        return star

    def _fulfilled(self, goal: Goal) -> bool:
        """Whether the worlds chosen so far lead from this goal to one that refutes its Star."""
        passed = set()
        while goal not in passed and self._stands(goal):
            passed.add(goal)
            step = self._choices[goal].step
            if step is None or step == -self._star(goal).body:
                return True
            goal = self._state(goal).demands[step].goal
        return False

    def _pursue(self, start: Goal) -> Core | None:
        """Search depth first for such a path. If there is none, every goal on the way only puts it off for ever."""
        self._pursuits += 1
        switches: dict[int, int] = {}  # by step; each turns on the clauses that bar it from leading to a visited goal
        path, visited, dead_ends = [start], {start}, []
        while path:
            goal, star = path[-1], self._star(path[-1])
            core = {-(goal.focus or 0)}
            for step in (-operand for operand in star.operands):
                if step not in switches:
                    switches[step] = self._solver.fresh()
                if self._propose(goal, step, switches[step]):
                    break
                core |= self._solver.core() & goal.literals
            else:
                dead_ends.append(core)
                path.pop()
                continue
            if self._fulfilled(goal):
                break
            demand = self._state(goal).demands[step]
            needed: Iterable[int] = demand.goal.literals
            if not self._solver.solve(list(needed)):
                needed = self._solver.core()
            elif demand.goal not in visited:
                visited.add(demand.goal)
                path.append(demand.goal)
            self._solver.add([-switches[step], *(-demand.reasons[literal] for literal in needed)])
        for switch in switches.values():
            self._solver.add([-switch])
        if path:
            return None
        for core in dead_ends:
            self._learn(core)
        return dead_ends[-1]
