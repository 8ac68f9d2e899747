"""The decision procedure: a tableau with a SAT solver for each world, and at most one world for each goal.

The solver proposes a world for a goal, and each false box there demands a successor. A demand that cannot be met
becomes a lemma, true in every world of the logic, and the solver proposes again. There are finitely many goals, lemmas
and cuts, so this ends: with a refuted goal, or with a pass that changes nothing, whose worlds are a model.

A goal takes over any world that already has its literals. A pass that makes many new worlds starts again in another
order, keeping what it has found: a part that can be satisfied may be vast, and the part that cannot may be small.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from formulas.recursion import Recursive, unwind
from formulas.syntax import Atom
from kripke.logic.logics import Logic
from kripke.logic.states import Goal, Rules, State
from kripke.runtime.limits import Deadline, require_memory
from kripke.symbolic.circuit import Box, Circuit, Star
from kripke.symbolic.sat import Solver

Core = set[int]  # literals that cannot hold together
_FIRST_PATIENCE = 200  # new worlds in one pass


@dataclass
class _Choice:
    true: frozenset[int]
    step: int | None  # for a goal with a focus: the literal that refutes the Star here, or leads on
    lemmas_met: int
    state: State | None = None
    cuts_met: int = -1


class _Impatient(Exception):
    """A pass has taken so long that another order may well find a refutation sooner."""


class _Index:
    """Finds a world that already has all the literals of a goal."""

    def __init__(self) -> None:
        self._states: list[State] = []
        self._having: dict[int, int] = defaultdict(int)  # by literal, a bit for each state
        self._standing = 0

    def add(self, state: State) -> int:
        bit = 1 << len(self._states)
        self._states.append(state)
        self._standing |= bit
        for literal in state.literals:
            self._having[literal] |= bit
        return bit

    def remove(self, bit: int) -> None:
        self._standing &= ~bit

    def find(self, goal: Goal) -> State | None:
        found = self._standing
        for literal in goal.literals:
            if not (found := found & self._having[literal]):
                return None
        return self._states[found.bit_length() - 1]


class Search:
    def __init__(self, circuit: Circuit, logic: Logic, everywhere: int, deadline: Deadline) -> None:
        self._gates, self._everywhere, self._deadline = circuit.gates, everywhere, deadline
        self._rules = Rules(circuit, logic)
        self._solver = Solver(deadline, len(circuit.gates))
        for clause in [*circuit.clauses(), *self._rules.clauses(), [everywhere]]:
            self._solver.add(clause)
        # A true box demands no successor. And worlds that are alike where nothing matters can be shared.
        self._usual = [
            n if isinstance(gate, Box) else -n for n, gate in self._gates.items() if isinstance(gate, Box | Atom)
        ]
        self._lemmas: list[Core] = []
        self._choices: dict[Goal, _Choice] = {}
        self._states: dict[Goal, State] = {}
        self._pursuits = 0
        self._cutting = not self._rules.need_cuts  # cuts multiply the worlds, and most refutations can do without
        # With D, one world for two goals could make relations meet that must not.
        self._shares_worlds = not any(isinstance(viewer, tuple) for viewer in circuit.viewers())
        self._index, self._random = _Index(), Random(0)
        self._patience, self._left = _FIRST_PATIENCE, 0  # new worlds for each pass, and for the rest of this one

    def worlds(self, literal: int) -> dict[Goal, State] | None:
        """The worlds of a model, starting with one where the literal holds. None if there is no such model."""
        while True:
            progress, self._states, self._index = self._progress(), {}, _Index()
            self._left = self._patience
            try:
                if unwind(self._explore(Goal(frozenset([literal])))) is not None:
                    return None
            except _Impatient:
                self._patience += 1 + self._patience // (2 if self._progress() == progress else 20)
                continue
            # A world may have relied on one that was given up later, so only an uneventful pass counts.
            if self._progress() == progress:
                if self._cutting:
                    return self._states
                self._cutting = True

    def _progress(self) -> tuple[int, int, int]:
        return len(self._lemmas), self._rules.cuts_made, self._pursuits

    def _explore(self, goal: Goal) -> Recursive[Core | None]:
        while goal not in self._states:
            self._deadline.check()
            if self._shares_worlds and goal.focus is None and (other := self._index.find(goal)) is not None:
                self._states[goal] = other
                break
            if (core := self._choose(goal)) is not None:
                return core
            state = self._states[goal] = self._state(goal)
            place, demands = self._index.add(state), list(state.demands.items())
            if self._patience > _FIRST_PATIENCE:
                self._random.shuffle(demands)
            for diamond, demand in demands:
                if (core := (yield self._explore(demand.goal))) is not None:
                    self._learn({diamond, *(demand.reasons[literal] for literal in core)})
                if core is not None or (self._cutting and self._rules.cut(state, diamond, self._states[demand.goal])):
                    del self._states[goal]
                    self._index.remove(place)
                    break
        return None

    def _choose(self, goal: Goal) -> Core | None:
        if goal.focus is not None:
            return None if self._fulfilled(goal) else self._pursue(goal)
        if self._stands(goal):
            return None
        if not self._left:
            raise _Impatient
        self._left -= 1
        return None if self._propose(goal) else self._solver.core()

    def _propose(self, goal: Goal, step: int | None = None, *switches: int) -> bool:
        self._solver.prefer(self._usual)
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
