"""The solutions of a propositional law, found one by one where there are too many variables to try every choice."""

from collections.abc import Sequence
from math import inf

import numpy as np

from formulas import syntax as s
from kripke.engine.arrays import Array
from kripke.limits import Deadline
from kripke.logic.circuit import Circuit
from kripke.progress import report
from kripke.sat import Solver

MOST_SOLUTIONS = 50_000


def solutions(law: s.Formula, atoms: Sequence[s.Atom]) -> Array | None:
    """One row of truth values for each way to satisfy the law, or None if there are very many."""
    circuit = Circuit((), Deadline(inf))
    root, variables = circuit.add(law), [circuit.add(atom) for atom in atoms]
    solver = Solver(Deadline(inf), len(circuit.gates), "glucose4")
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
    return np.array(sorted(rows), bool).reshape(len(rows), len(atoms))
