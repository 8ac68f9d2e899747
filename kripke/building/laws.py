"""The solutions of a propositional law, where there are too many variables to try every choice."""

from collections.abc import Callable, Iterable, Sequence
from math import inf

import numpy as np

from formulas import syntax as s
from kripke.explicit.arrays import Array
from kripke.runtime.limits import Deadline, if_it_fits, require_memory, rough
from kripke.runtime.progress import report
from kripke.symbolic.circuit import Circuit
from kripke.symbolic.description import Description
from kripke.symbolic.diagrams.engine import Diagrams
from kripke.symbolic.diagrams.nodes import listed
from kripke.symbolic.quantifiers import expanded
from kripke.symbolic.sat import Solver

BEFORE_SOLVING = 50_000_000  # bytes that a decision diagram may take
MOST_SOLUTIONS = 50_000


def solutions(law: s.Formula, atoms: Sequence[s.Atom], require_room: Callable[[int], None]) -> Iterable[Array] | None:
    """Each atom's value in every solution, or None if the law is tangled and has very many.

    `require_room` hears how many there are, and may refuse.
    """
    diagrams, count = Diagrams(Description(dict.fromkeys(atoms, (False, True)), law, {})), None
    with if_it_fits(BEFORE_SOLVING):
        count = diagrams.run(lambda store: store.first.count(store.first.worlds))
    if count is None:
        circuit = Circuit((), Deadline(inf))
        return _one_by_one(circuit, circuit.add(expanded(law)), [circuit.add(atom) for atom in atoms])
    require_room(count)
    require_memory(count * (5 * len(atoms) + 40), f"listing {rough(count)} worlds")
    return diagrams.run(lambda store: listed(store.first.worlds, len(atoms), count)[[*map(store.order.index, atoms)]])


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
