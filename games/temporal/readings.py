"""The meaning of each operator in time: which watcher it needs, and how its value follows from that one's node."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar, cast

from formulas import syntax as s
from formulas.errors import unknown_operator
from formulas.vocabulary import LOCAL, TIME
from games.temporal.lines import Lasting, Line, Reaching
from games.temporal.plays import Node, Plays
from games.temporal.watchers import EverBefore, OneTurnBack, Reading, Several, Watcher
from kripke.explaining.kinds import MODAL, ingredients
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.naming import Computed
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored

AnyWatcher = TypeVar("AnyWatcher", bound=Watcher)


class Readings(ABC):
    """A subclass says how knowledge is read."""

    def __init__(self, plays: Plays) -> None:
        self.plays, self._position = plays, Watcher(plays)
        self._readings: dict[s.Node, Reading] = {}
        self._lines: dict[s.Node, Callable[[Node], Line | None]] = {}
        self._watchers: dict[Hashable, Any] = {}

    def of(self, node: s.Node) -> Reading:
        if node not in self._readings:
            watcher, value = self._new(node)
            self._readings[node] = Reading(watcher, cache(value))
        return self._readings[node]

    def line(self, formula: s.Future, node: Node) -> Line | None:
        """One that shows that an E is true or an A is false, if that is so."""
        self.of(formula)
        return self._lines[formula](node)

    @abstractmethod
    def _knowledge(self, node: s.Node) -> Reading:
        """For an operator of knowledge, a probability or an update."""

    def _new(self, node: s.Node) -> Reading:
        match node:
            case s.Not(f):
                watcher, (holds,) = self.together([f])
                return Reading(watcher, lambda here: not holds(here))
            case s.And(operands) | s.Or(operands):
                watcher, parts = self.together(operands)
                join = all if isinstance(node, s.And) else any
                return Reading(watcher, lambda here: join(holds(here) for holds in parts))
            case s.Implies(f, g):
                return self.of(s.Or((~f, g)))
            case s.Yesterday(f):
                inner, holds = self.of(f)
                back = self._shared(("back", inner), lambda: OneTurnBack(inner))
                return Reading(back, lambda here: here.data[1] is not None and holds(here.data[1]))
            case s.Once(f):
                ever = EverBefore(self.of(f))
                return Reading(ever, ever.has_held)
            case s.Historically(f):
                return self.of(~s.Once(~f))
            case s.Next() | s.Eventually() | s.Always() | s.Until():
                watcher, self._lines[node] = self._search(node)
                return Reading(watcher, lambda here: (self._lines[node](here) is None) == node.every)
        if isinstance(node, LOCAL):
            return self._local(node)
        if isinstance(node, MODAL) and not isinstance(node, TIME):
            return self._knowledge(node)
        raise unknown_operator(node, "following the plays")

    def _search(self, formula: s.Future) -> tuple[Watcher, Callable[[Node], Line | None]]:
        """An A is false if some line shows the opposite."""
        match formula:
            case s.Next(every, f):
                watcher, holds = self.of(~f if every else f)
                return watcher, lambda here: next((Line([t]) for t, end in watcher.turns(here) if holds(end)), None)
            case s.Eventually(every, f, bound) | s.Always(every, f, bound):
                watcher, holds = self.of(~f if every else f)
                if isinstance(formula, s.Eventually) == every:
                    return watcher, Lasting(watcher, holds, bound).line
                return watcher, Reaching(watcher, lambda _: True, holds, bound).line
            case s.Until(False, f, g):
                watcher, (meanwhile, goal) = self.together([f, g])
                return watcher, Reaching(watcher, meanwhile, goal, None).line
            case s.Until(True, f, g):
                watcher, (waiting, broken) = self.together([~g, s.And((~f, ~g))])
                breaking, never = Reaching(watcher, waiting, broken, None), Lasting(watcher, waiting, None)
                return watcher, lambda here: breaking.line(here) or never.line(here)
        raise unknown_operator(formula, "following the plays")

    def together(self, nodes: Sequence[s.Node]) -> tuple[Watcher, list[Callable[[Node], Any]]]:
        """One watcher that serves them all, and the value of each at its nodes."""
        readings = list(map(self.of, nodes))
        parts = dict.fromkeys(part for reading in readings for part in reading.watcher.parts)
        if len(parts) > 1:
            watcher: Watcher = self._shared(frozenset(parts), lambda: Several(self.plays, list(parts)))
        else:
            watcher = next(iter(parts), self._position)
        return watcher, [reading.on(watcher) for reading in readings]

    def _shared(self, key: Hashable, make: Callable[[], AnyWatcher]) -> AnyWatcher:
        if key not in self._watchers:
            self._watchers[key] = make()
        found: AnyWatcher = self._watchers[key]
        return found

    def _local(self, root: s.Node) -> Reading:
        """The usual evaluator says what it comes to, once for each choice of values for its parts."""
        atoms = [part for part in ingredients(root) if isinstance(part, s.Atom | s.Variable)]
        others = [part for part in ingredients(root) if not isinstance(part, s.Atom | s.Variable)]
        symbols = [*(s.Atom(atom.name, atom.args) for atom in atoms), *map(stand_in, range(len(others)))]
        skeleton, (watcher, parts) = with_stand_ins(root, others), self.together(others)

        @lru_cache(None, typed=True)
        def outcome(*values: Value) -> Value:
            columns = {symbol: Column.constant(value, 1) for symbol, value in zip(symbols, values, strict=True)}
            place = Evaluation(Structure(Computed(str, 1), Stored(columns), (), {}, Bits.all(1), {}))
            return bool(place.truth(skeleton)) if isinstance(skeleton, s.Formula) else place.column(skeleton)[0]

        def value(here: Node) -> Value:
            values = [self.plays.value(here.position, symbol) for symbol in symbols[: len(atoms)]]
            return outcome(*values, *(part(here) for part in parts))

        return Reading(watcher, value)


def stand_in(number: int) -> s.Atom:
    """An atom that no game has."""
    return s.Atom(" part", (str(number),))


def with_stand_ins(root: s.AnyNode, parts: Sequence[s.Node]) -> s.AnyNode:
    """With a stand-in for each of these parts, by its place among them."""
    atoms = {part: stand_in(number) for number, part in enumerate(parts)}
    return replaced(
        root, {part: s.Variable(a.name, a.args) if isinstance(part, s.Term) else a for part, a in atoms.items()}
    )


def replaced(root: s.AnyNode, new: Mapping[s.Node, s.Node]) -> s.AnyNode:
    return cast(
        s.AnyNode, root.fold(lambda node, children: new[node] if node in new else node.with_children(*children))
    )


def timeless(root: s.AnyNode) -> s.AnyNode:
    """Without its operators of time. It means something else, but has the same atoms and agents."""

    def without(node: s.Node, children: list[Any]) -> s.Node:
        return s.And((s.TRUE, *children)) if isinstance(node, TIME) else node.with_children(*children)

    return cast(s.AnyNode, root.fold(without))
