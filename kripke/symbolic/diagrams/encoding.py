"""Worlds as rows of bits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from formulas import syntax as s
from kripke.symbolic.description import Description
from kripke.symbolic.diagrams.cases import Cases
from kripke.symbolic.diagrams.nodes import Bdd, Nodes, width_for

Arrows = frozenset[tuple[int, int]]

_FEW_VALUES = 1 << 12  # of an observed term that gets its bits before its values are known


class Encoding:
    """Each variable has bits that spell the place of its value in its domain. So has each term that is observed."""

    def __init__(self, description: Description, order: Sequence[s.Atom], nodes: Nodes) -> None:
        self.description, self.nodes = description, nodes
        self.bits: dict[s.Node, range] = {}
        self.width = 0
        self._hidden: dict[frozenset[str], Bdd] = {}
        self._cases: dict[s.Atom, Cases] = {}
        observations = self._observations_after(order)
        for symbol in order:
            self.add(symbol, len(description.domains[symbol]))
            for observed, values in observations.get(symbol, ()):
                self.add(observed, values)
        nodes.reserve(self.width)

    def _observations_after(self, order: Sequence[s.Atom]) -> dict[s.Atom, list[tuple[s.Node, int]]]:
        """Observations by their last variable, each with the most values that it can have.

        A diagram must tell apart every value of an observation until it comes to its bits. So with all those bits at
        the bottom, it would double for each observation.
        """
        description, places = self.description, {symbol: place for place, symbol in enumerate(order)}
        found: dict[s.Atom, list[tuple[s.Node, int]]] = {}
        for observed in description.derived:
            used = {description.variable_of(node) for node in observed.walk() if isinstance(node, s.Atom | s.Variable)}
            values = 2 if isinstance(observed, s.Formula) else prod(len(description.domains[each]) for each in used)
            if used and values <= _FEW_VALUES:
                found.setdefault(max(used, key=places.__getitem__), []).append((observed, values))
        return found

    def add(self, node: s.Node, values: int) -> range:
        self.bits[node] = range(self.width, self.width + width_for(values))
        self.width = self.bits[node].stop
        return self.bits[node]

    def cases(self, variable: s.Atom) -> Cases:
        if variable not in self._cases:
            domain = self.description.domains[variable]
            self._cases[variable] = dict(
                zip(domain, self.nodes.numbered(self.bits[variable], len(domain)), strict=True)
            )
        return self._cases[variable]

    def meaningful(self) -> Bdd:
        """The rows in which every variable's bits spell a value."""
        domains, nodes = self.description.domains, self.nodes
        gapped = [symbol for symbol, domain in domains.items() if len(domain) != 1 << len(self.bits[symbol])]
        return nodes.all(nodes.any(self.cases(symbol).values()) for symbol in gapped)

    def seen_by(self, team: Sequence[str]) -> frozenset[s.Node]:
        first, *others = (self.description.seen[agent] for agent in team)
        return first.union(*others) if others else first

    def hidden_bits(self, team: Sequence[str]) -> list[int]:
        return [bit for node in self.bits.keys() - self.seen_by(team) for bit in self.bits[node]]

    def hidden(self, team: Sequence[str]) -> Bdd:
        """The bits that none of these agents sees, for a quantifier."""
        if (key := frozenset(team)) not in self._hidden:
            seen = self.seen_by(team)
            if 2 * len(seen) < len(self.bits):  # the shorter list is the one to go through in Python
                self._hidden[key] = self._every_bit.exists(self.nodes.ones(b for node in seen for b in self.bits[node]))
            else:
                self._hidden[key] = self.nodes.ones(self.hidden_bits(team))
        return self._hidden[key]

    @cached_property
    def _every_bit(self) -> Bdd:
        return self.nodes.ones(range(self.width))


@dataclass(frozen=True, eq=False)
class Choice:
    """The bits that say which event of one action happened."""

    nodes: Nodes
    model: s.EventModel
    bits: range
    named: bool  # whether a world's name has the event. Otherwise the event follows from the world

    @cached_property
    def cases(self) -> list[Bdd]:
        return self.nodes.numbered(self.bits, len(self.model.events))

    @cached_property
    def quantified(self) -> Bdd:
        return self.nodes.ones(self.bits)

    @cached_property
    def _arrows(self) -> Mapping[str, Arrows]:
        return {agent: frozenset(pairs) for agent, pairs in self.model.arrows}

    @cached_property
    def loops(self) -> Arrows:
        return frozenset((event, event) for event in range(len(self.cases)))

    def arrows(self, team: Sequence[str]) -> Arrows:
        """Those that all the agents have."""
        return frozenset.intersection(*(self._arrows[agent] for agent in team))

    def diamond(self, arrows: Arrows, worlds: Bdd) -> Bdd:
        """The rows that one of these becomes if its event is replaced by one with an arrow to that."""
        if arrows == self.loops:
            return worlds
        given = [self.given(worlds, event) for event in range(len(self.cases))]
        return self.nodes.any(self.cases[source] & given[target] for source, target in arrows)

    def given(self, worlds: Bdd, event: int) -> Bdd:
        """The rows that would be among these if this event had happened."""
        return (worlds & self.cases[event]).exists(self.quantified)
