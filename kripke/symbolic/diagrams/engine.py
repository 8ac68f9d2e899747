"""Doing work on diagrams within the limits.

A diagram's size depends on the order of the variables, and cannot be foreseen. So work starts in a small store of
nodes, and when that is full it starts again, in another order or a larger store.

OxiDD cannot be interrupted, and recurses once for each bit. So the work has a thread of its own with a deep stack,
while the caller's thread passes the checkpoints.
"""

from __future__ import annotations

import atexit
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import copy_context
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import TypeVar
from weakref import WeakKeyDictionary

from formulas import syntax as s
from kripke.runtime.cancelling import Cancelled, holding
from kripke.runtime.checkpoints import checkpoint, watched_only_by
from kripke.runtime.limits import memory_allowed, require_total
from kripke.symbolic.description import Description
from kripke.symbolic.diagrams.encoding import Encoding
from kripke.symbolic.diagrams.evaluation import Place
from kripke.symbolic.diagrams.nodes import Nodes

T = TypeVar("T")

CAPACITIES = (1 << 19, 1 << 23)  # nodes; after these comes all that the memory allows
_BYTES_PER_NODE = 48  # with its share of the tables
_FEWEST_NODES, _MOST_NODES = 64, 1 << 30
_STACK, _STACK_PER_BIT = 1 << 24, 1 << 11  # bytes
_BETWEEN_CHECKPOINTS = 0.02  # seconds
_WAIT_AT_EXIT = 0.5  # seconds
_THREAD = "decision diagrams"
_starting = threading.Lock()


@atexit.register
def _let_abandoned_work_end() -> None:
    """A thread that comes back from OxiDD while Python is shutting down crashes the process."""
    until = time.monotonic() + _WAIT_AT_EXIT
    for thread in threading.enumerate():
        if thread.name == _THREAD and thread.is_alive():
            thread.join(max(until - time.monotonic(), 0))


class Store:
    """The described model in one order of its variables, and what has been made of it."""

    def __init__(self, description: Description, order: list[s.Atom], capacity: int) -> None:
        self.order, self.capacity = order, capacity
        self.first = Place.first(Encoding(description, order, Nodes(capacity)))
        self.later: WeakKeyDictionary[object, Place] = WeakKeyDictionary()  # for as long as their keys live


class Diagrams:
    """The symbolic engine for one description."""

    def __init__(self, description: Description) -> None:
        self._description, self._lock = description, threading.Lock()
        self._store: Store | None = None

    @property
    def in_use(self) -> Store:
        """The one that the work at hand was given."""
        assert self._store is not None
        return self._store

    def run(self, work: Callable[[Store], T]) -> T:
        """The work may be started several times, and its result must hold no diagram."""
        abandoned, outcome = threading.Event(), SimpleQueue[tuple[T] | BaseException]()

        def stop_if_abandoned() -> None:
            if abandoned.is_set():
                raise Cancelled

        def in_thread() -> None:
            try:
                with watched_only_by(stop_if_abandoned), holding(self._lock):
                    result = self._in_some_store(work)
                outcome.put((result,))
            except BaseException as problem:
                outcome.put(problem)

        bits = sum(len(domain).bit_length() for domain in self._description.domains.values())
        with _starting:
            usual = threading.stack_size(_STACK + (_STACK_PER_BIT * bits >> 20 << 20))
            try:
                threading.Thread(target=copy_context().run, args=[in_thread], name=_THREAD, daemon=True).start()
            finally:
                threading.stack_size(usual)
        try:
            while True:
                checkpoint()
                with suppress(Empty):
                    if isinstance(ended := outcome.get(timeout=_BETWEEN_CHECKPOINTS), BaseException):
                        raise ended
                    return ended[0]
        finally:
            abandoned.set()

    def _in_some_store(self, work: Callable[[Store], T]) -> T:
        most = min(memory_allowed() // _BYTES_PER_NODE, _MOST_NODES)
        capacities = [*(capacity for capacity in CAPACITIES if 2 * capacity <= most), most]
        require_total(_FEWEST_NODES * _BYTES_PER_NODE, "the decision diagram")
        tried = None
        if self._store is not None and self._store.capacity <= capacities[-1]:
            with suppress(MemoryError):
                return work(self._store)
            tried = self._store.capacity
        for capacity in capacities:
            if tried and capacity < tried:
                continue
            for order in self._orders():
                self._store = None
                with suppress(MemoryError):
                    self._store = Store(self._description, order, capacity)
                    return work(self._store)
        self._store = None
        require_total(memory_allowed() + 1, "the decision diagram")
        raise AssertionError("that much is over the limit")

    def _orders(self) -> Iterator[list[s.Atom]]:
        yield (declared := list(self._description.domains))
        if self._as_the_law_has_them != declared:
            yield self._as_the_law_has_them

    @cached_property
    def _as_the_law_has_them(self) -> list[s.Atom]:
        """Variables that are mentioned together mostly depend on each other, and are then best kept close."""
        description = self._description
        nodes = (node for root in [description.law, *description.derived] for node in root.walk())
        mentioned = [description.variable_of(node) for node in nodes if isinstance(node, s.Atom | s.Variable)]
        return list(dict.fromkeys([*mentioned, *description.domains]))
