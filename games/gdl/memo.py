"""The answers to queries, worked out when they are first needed."""

from __future__ import annotations

from collections.abc import Callable, Collection
from heapq import heappop, heappush
from typing import Any, NamedTuple

from games.gdl.guards import BYTES_PER_FACT, MANY_FACTS, Meter, require_small
from games.gdl.kif import Term
from games.gdl.rules import Rule
from kripke.runtime.limits import memory_allowed

Call = tuple[Any, ...]  # a Procedure, and the given values
MOST_REMEMBERED = 300_000  # calls and answers
_KEPT_WITH_A_STATE = 500
_TRIES_PER_CALL = 20


class Procedure:
    """A compiled query. `run(call)` gives its answers, or in a recursion `run(call, ask, first)` some of them."""

    __slots__ = ("run", "traits")

    def __init__(self, run: Callable[..., Collection[Term]], traits: Traits) -> None:
        self.run, self.traits = run, traits


class Traits(NamedTuple):
    culprit: Rule  # for a refusal to name
    recursive: bool
    linear: bool  # whether no rule has two recursive atoms
    growing: bool  # whether a head builds terms


class Memo(dict[Call, Collection[Term]]):
    """It only ever holds complete answers. So threads may share it, and it may forget at any time."""

    def __init__(self, meter: Meter) -> None:
        self._meter, self._size = meter, 0

    def __missing__(self, call: Call) -> Collection[Term]:
        if self._size > MANY_FACTS and self._size > min(MOST_REMEMBERED, memory_allowed() // (8 * BYTES_PER_FACT)):
            self._forget()
        procedure: Procedure = call[0]
        if procedure.traits.recursive:
            recursion = _Recursion(self, self._meter, call)
            for table in recursion.tables.values():
                self[table.call] = table.answers or ()
            self._size += recursion.size
            return recursion.tables[call].answers
        self[call] = answers = procedure.run(call) or ()
        self._size += 1 + len(answers)
        self._meter.spend(_TRIES_PER_CALL + len(answers), procedure.traits.culprit)
        return answers

    def trim(self) -> None:
        """Thousands of states are kept at a time, each with its memo."""
        if self._size > _KEPT_WITH_A_STATE:
            self._forget()

    def _forget(self) -> None:
        self.clear()
        self._size = 0


class _Table:
    """The answers so far to one call in a recursion."""

    __slots__ = ("answers", "call", "in_order", "priority", "read", "readers", "waiting")

    def __init__(self, call: Call, priority: int) -> None:
        self.call, self.priority, self.waiting = call, priority, True
        self.answers, self.in_order = set[Term](), list[Term]()
        self.readers = set[int]()  # the priorities of the tables that depend on this one
        self.read: dict[Call, int] | None = None  # how many answers to other calls it has used; None until it is run


class _Recursion:
    """Runs a call and all that it leads to, and runs each again when one that it asked has new answers.

    The latest call goes first, so without cycles most are run twice. Python's own stack stays flat.
    """

    def __init__(self, memo: Memo, meter: Meter, call: Call) -> None:
        self._memo, self._meter = memo, meter
        self.tables: dict[Call, _Table] = {}
        self.size = 0
        self._by_priority: dict[int, _Table] = {}
        self._queue: list[int] = []
        self._running = self._open(call)
        self._read_before: dict[Call, int] = {}
        self._read_now: dict[Call, int] = {}
        while self._queue:
            self._run(self._by_priority[heappop(self._queue)])

    def _open(self, call: Call) -> _Table:
        table = self.tables[call] = _Table(call, -len(self.tables))
        self._by_priority[table.priority] = table
        heappush(self._queue, table.priority)
        self.size += 1
        return table

    def _run(self, table: _Table) -> None:
        procedure: Procedure = table.call[0]
        culprit, _, linear, growing = procedure.traits
        self._running, self._read_before, self._read_now = table, table.read or {}, {}
        table.waiting = False
        found = procedure.run(table.call, self._ask, table.read is None)
        # With one recursive atom to a rule, an answer that has been used once can add nothing more.
        table.read = self._read_before | self._read_now if linear else {}
        self._meter.spend(2 * _TRIES_PER_CALL + len(found) + 5 * len(self._read_now), culprit)
        if new := [answer for answer in found if answer not in table.answers]:
            if growing:
                require_small(new, culprit)
            table.answers.update(new)
            table.in_order += new
            self.size += len(new)
            for priority in table.readers:
                if not (reader := self._by_priority[priority]).waiting:
                    reader.waiting = True
                    heappush(self._queue, priority)
        if self.size > MANY_FACTS:
            self._meter.hold(self, self.size, culprit)

    def _ask(self, call: Call) -> Collection[Term]:
        if (table := self.tables.get(call)) is None:
            if (complete := self._memo.get(call)) is not None:
                return complete
            table = self._open(call)
        table.readers.add(self._running.priority)
        self._read_now[call] = len(table.in_order)
        used = self._read_before.get(call)
        return table.in_order[used:] if used else table.answers
