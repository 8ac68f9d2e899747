"""Limits on the work and the memory that rules may take."""

import threading
from collections.abc import Collection, Iterable

from games.gdl.kif import DEEPEST, Term
from kripke import Refusal
from kripke.runtime.limits import require_total, rough
from kripke.runtime.progress import report

MOST_FACTS = 1_000_000  # of one relation
MANY_FACTS = 10_000  # a larger set counts against the memory limit
LARGEST_TERM = 1000  # symbols
MOST_TRIES = 50_000_000  # combinations of facts, for one state or move
BYTES_PER_FACT = 300  # with its share of an index
_TRIES_PER_REPORT = 100_000


class Overflow(Refusal):
    """The rules took too many tries or gave too many facts, which another way to apply them might not."""


def require_small(terms: Iterable[Term], culprit: object) -> None:
    for term in terms:
        level, size = [term], 0
        for _ in range(DEEPEST):
            if not (level := [part for each in level if isinstance(each, tuple) for part in each]):
                break
            if (size := size + len(level)) > LARGEST_TERM:
                break
        if level:
            raise Refusal(f"{culprit}\n  builds terms over {DEEPEST} deep, or with over {LARGEST_TERM:,} symbols")


class Meter(threading.local):
    """Measures the work for one state or move, in each thread apart.

    A try is one round of a loop in a join. A join may run for ever and derive nothing.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self, budget: int | None = None) -> None:
        """Starts again from no tries."""
        self.tries, self._budget = 0, MOST_TRIES if budget is None else budget
        self._next_check = min(_TRIES_PER_REPORT, self._budget)
        self._sizes: dict[int, int] = {}  # of the large sets, by their identity

    def loop(self, facts: Collection[Term], culprit: object) -> Collection[Term]:
        """The facts, once a loop over them is paid for. It repeats `spend`, since joins would feel the call."""
        self.tries = tries = self.tries + len(facts) + 5  # starting a loop costs about five rounds
        if tries > self._next_check:
            self._check(culprit)
        return facts

    def spend(self, tries: int, culprit: object) -> None:
        self.tries += tries
        if self.tries > self._next_check:
            self._check(culprit)

    def hold(self, facts: object, size: int, culprit: object) -> None:
        """Notes that a collection has grown to so many facts."""
        if size > MOST_FACTS:
            raise Overflow(f"{culprit}\n  derives over {MOST_FACTS:,} facts")
        if size >= self._sizes.get(id(facts), 0) + MANY_FACTS:
            self._sizes[id(facts)] = size
            self.tries += 1  # so that it is seen to need a reset
            self._check(culprit)

    def _check(self, culprit: object) -> None:
        if self.tries > self._budget:
            raise Overflow(f"{culprit}\n  tries over {self._budget:,} combinations of facts")
        self._next_check = min(self.tries + _TRIES_PER_REPORT, self._budget)
        held = sum(self._sizes.values())
        require_total(BYTES_PER_FACT * held, f"deriving over {rough(held)} facts from the rules")
        report("applying the rules", self.tries, self._budget)
