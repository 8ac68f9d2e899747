"""A circuit on a fixed number of worlds, as a SAT problem: for smallest models, and for schemes on a frame."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import product

from formulas.syntax import Atom
from kripke.logic.logics import Logic
from kripke.runtime.limits import Deadline
from kripke.symbolic.circuit import Belief, Box, Circuit, Star, Viewer
from kripke.symbolic.sat import Solver

Arrows = Mapping[Viewer, Sequence[Mapping[int, int]]]  # by viewer, source and target: that the arrow exists


class Encoding:
    def __init__(self, circuit: Circuit, size: int, deadline: Deadline) -> None:
        self._circuit, self._worlds, self._deadline = circuit, range(size), deadline
        self.solver = Solver(deadline, len(circuit.gates) * size)
        self._ways_out: dict[tuple[int, int], dict[int, int]] = {}  # by box and world: successors that may refute it

    def at(self, literal: int, world: int) -> int:
        variable = (abs(literal) - 1) * len(self._worlds) + world + 1
        return variable if literal > 0 else -variable

    def any_arrows(self, logic: Logic) -> Arrows:
        """A variable for each possible arrow, bound only by the logic."""
        worlds, add = self._worlds, self.solver.add
        arrows: dict[Viewer, list[dict[int, int]]] = {}
        for agent in self._circuit.agents:
            R = arrows[agent] = [{v: self.solver.fresh() for v in worlds} for _ in worlds]
            rules = {
                "serial": (list(R[w].values()) for w in worlds),
                "reflexive": ([R[w][w]] for w in worlds),
                "symmetric": ([-R[w][v], R[v][w]] for w, v in product(worlds, repeat=2)),
                "transitive": ([-R[w][v], -R[v][u], R[w][u]] for w, v, u in product(worlds, repeat=3)),
                "euclidean": ([-R[w][v], -R[w][u], R[v][u]] for w, v, u in product(worlds, repeat=3)),
            }
            for clause in (clause for name in sorted(logic.properties(agent)) for clause in rules[name]):
                add(clause)
        for viewer in self._circuit.viewers():
            if isinstance(viewer, Belief):
                R, plausible = arrows[viewer.agent], [self.solver.fresh() for _ in worlds]
                arrows[viewer] = [{v: self._both(R[w][v], plausible[v]) for v in worlds} for w in worlds]
                for row in arrows[viewer]:
                    add(list(row.values()))
            elif isinstance(viewer, tuple):
                each = [arrows[agent] for agent in viewer]
                arrows[viewer] = [{v: reduce(self._both, (R[w][v] for R in each)) for v in worlds} for w in worlds]
        return arrows

    def interpret(self, arrows: Arrows) -> None:
        """Make each gate mean what it should at each world."""
        at, add, clauses = self.at, self.solver.add, list(self._circuit.clauses())
        boxes = {number: gate for number, gate in self._circuit.gates.items() if isinstance(gate, Box)}
        for world in self._worlds:
            self._deadline.check()
            for clause in clauses:
                add([at(literal, world) for literal in clause])
            for number, box in boxes.items():
                ways = self._ways_out[number, world] = {}
                for other, arrow in arrows[box.agent][world].items():
                    add([-at(number, world), -arrow, at(box.body, other)])
                    ways[other] = self._both(arrow, -at(box.body, other))
                add([at(number, world), *ways.values()])

    def _both(self, arrow: int, literal: int) -> int:
        if arrow == self.solver.true:
            return literal
        both = self.solver.fresh()
        for clause in [-both, arrow], [-both, literal], [both, -arrow, -literal]:
            self.solver.add(clause)
        return both

    def atoms(self) -> dict[Atom, list[int]]:
        gates = self._circuit.gates.items()
        return {gate: [self.at(number, w) for w in self._worlds] for number, gate in gates if isinstance(gate, Atom)}

    def solve(self, assumptions: Sequence[int] = ()) -> frozenset[int] | None:
        while self.solver.solve(assumptions):
            true = self.solver.assignment()
            if not self._bar_circular_refutations(true):
                return true
        return None

    def sparsest(self, true: frozenset[int], variables: Sequence[int]) -> frozenset[int]:
        """A solution in which none of these variables is true without need."""
        for variable in variables:
            better = self.solve([-variable]) if variable in true else true
            true = better or true
            self.solver.add([variable if better is None else -variable])
        return true

    def _bar_circular_refutations(self, true: frozenset[int]) -> bool:
        """A Star may seem false only because it is false next door, and so on in a circle. Forbid that, if it is so."""
        gates, at = self._circuit.gates, self.at
        stars = {(n, w): g for n, g in gates.items() if isinstance(g, Star) for w in self._worlds if -at(n, w) in true}
        steps = {
            (number, world): [
                ((gate.body, other), way)
                for box in star.boxes
                if isinstance(gate := gates[box], Box)
                for other, way in self._ways_out[box, world].items()
            ]
            for (number, world), star in stars.items()
        }
        circular = {place for place, star in stars.items() if at(star.body, place[1]) in true}
        while grounded := {p for p in circular if any(way in true and to not in circular for to, way in steps[p])}:
            circular -= grounded
        escapes = [-at(stars[place].body, place[1]) for place in circular]
        escapes += [way for place in circular for to, way in steps[place] if to not in circular]
        for number, world in circular:
            self.solver.add([at(number, world), *escapes])
        return bool(circular)
