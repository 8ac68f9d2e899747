"""A SAT solver that keeps to a time budget and stops on Ctrl-C."""

from collections.abc import Iterable, Sequence
from itertools import count

from kripke.runtime.limits import Deadline

_CONFLICTS_PER_CALL = 2000


class Solver:
    """Variables are numbers from 1, and a negative number is a negated variable."""

    def __init__(self, deadline: Deadline, reserved: int = 0) -> None:
        """The variables up to `reserved` are the caller's, and `fresh` hands out the rest."""
        from pysat.solvers import Solver

        # Glucose starts quicker than CaDiCaL, which suits thousands of small calls, and keeps up on our large ones.
        self._solver, self.deadline = Solver(name="glucose4"), deadline
        self.fresh = count(reserved + 1).__next__
        self.add = self._solver.solver.add_clause  # past a wrapper that is costly for short clauses
        self.true = self.fresh()  # declaring it declares all reserved variables too
        self.add([self.true])

    def prefer(self, literals: Iterable[int]) -> None:
        self._solver.set_phases(list(literals))

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        """Raises OutOfTime."""
        while (answer := self.attempt(assumptions, _CONFLICTS_PER_CALL)) is None:
            pass
        return answer

    def attempt(self, assumptions: Sequence[int], conflicts: int) -> bool | None:
        """Like `solve`, but None after about so many conflicts. What was learnt is kept."""
        self.deadline.check()
        self._solver.conf_budget(conflicts)
        # This turns PySAT's own handling of Ctrl-C off, which would leave the solver unfit for another question.
        answer: bool | None = self._solver.solve_limited(list(assumptions), expect_interrupt=True)
        return answer

    @property
    def effort(self) -> int:
        """The propagations so far, which measure time in a way that is the same on every machine."""
        return int(self._solver.accum_stats()["propagations"])

    def assignment(self) -> frozenset[int]:
        """The true literals, after a `solve` that succeeded."""
        return frozenset(self._solver.get_model())

    def core(self) -> set[int]:
        """Assumptions that suffice for the `solve` that failed to fail."""
        return set(self._solver.get_core() or ())
