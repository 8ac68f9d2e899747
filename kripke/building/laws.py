"""The solutions of a propositional law, where there are too many variables to try every choice."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import inf

import numpy as np

from formulas import syntax as s
from kripke.explicit.arrays import Array
from kripke.runtime.limits import Deadline
from kripke.runtime.progress import report
from kripke.symbolic.circuit import Circuit
from kripke.symbolic.decision_diagram import DecisionDiagram, TooTangled
from kripke.symbolic.sat import Solver

MOST_SOLUTIONS = 50_000


def solutions(law: s.Formula, atoms: Sequence[s.Atom], require_room: Callable[[int], None]) -> Iterable[Array] | None:
    """Each atom's value in every solution, or None if the law is tangled and has very many.

    `require_room` hears how many there are, and may refuse.
    """
    circuit = Circuit((), Deadline(inf))
    root, variables = circuit.add(law), [circuit.add(atom) for atom in atoms]
    with suppress(TooTangled):
        diagram = DecisionDiagram(circuit, root, variables)
        require_room(diagram.count)
        return diagram.columns()
    return _one_by_one(circuit, root, variables)


def _one_by_one(circuit: Circuit, root: int, variables: Sequence[int]) -> Array | None:
    solver = Solver(Deadline(inf), len(circuit.gates))
    for clause in [*circuit.clauses(), [root]]:
        solver.add(clause)
    rows: list[list[bool]] = []
    while solver.solve():
        if len(rows) == MOST_SOLUTIONS:
            return None
        true = solver.assignment()
        rows.append([variable in true for variable in variables])
        solver.add([-variable if variable in true else variable for variable in variables])
        report("listing the worlds that satisfy the law", len(rows), MOST_SOLUTIONS)
    return np.array(sorted(rows), bool).reshape(len(rows), len(variables)).T
