"""Watchers: automata that read a history move by move, and keep just what some formula needs of it.

Histories that lead a watcher to one node agree on that formula, now and however they go on. So where a game repeats
itself, a watcher has finitely many nodes, and questions about all its plays have exact answers.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from games.temporal.plays import Edge, Node, Plays

Turn = tuple[Edge, ...]  # the moves of one
_PER_NODE, _PER_STEP = 600, 200  # bytes


class Watcher:
    """This one keeps only the position."""

    def __init__(self, plays: Plays) -> None:
        self.plays = plays
        self._nodes: dict[Hashable, Node] = {}

    @property
    def parts(self) -> tuple[Watcher, ...]:
        """The watchers that it consists of."""
        return ()

    @cached_property
    def start(self) -> Node:
        return self.plays.start

    def step(self, node: Node, edge: Edge) -> Node:
        return edge.target

    def after(self, edges: Iterable[Edge]) -> Node:
        node = self.start
        for edge in edges:
            node = self.step(node, edge)
        return node

    def turns(self, node: Node) -> Iterator[tuple[Turn, Node]]:
        """Each way to the end of the next turn."""
        for edge, _ in self.plays.edges(node.position):
            following = self.step(node, edge)
            if following.position.is_turn:
                yield (edge,), following
            else:
                yield from (((edge, *rest), end) for rest, end in self.turns(following))

    def as_seen_by(self, other: Watcher, node: Node) -> Node:
        """The node of another watcher, whose parts are among this one's."""
        if other is self:
            return node
        if not other.parts:
            return node.position
        assert isinstance(self, Several)
        own = tuple(node.data[self.parts.index(part)] for part in other.parts)
        return own[0] if len(own) == 1 else other._node(node, own)

    def _node(self, like: Node, data: Hashable) -> Node:
        if (key := (like.position, data)) not in self._nodes:
            self.plays.spend(_PER_NODE)
            self._nodes[key] = Node(like.position, data)
        return self._nodes[key]


class Keeping(Watcher):
    """One that keeps more than the position."""

    @property
    def parts(self) -> tuple[Watcher, ...]:
        return (self,)

    @cached_property
    def start(self) -> Node:
        return self._node(self.plays.start, self._first())

    def step(self, node: Node, edge: Edge) -> Node:
        if edge not in node.onward:
            self.plays.spend(_PER_STEP)
            node.onward[edge] = self._node(edge.target, self._next(node, edge))
        return node.onward[edge]

    def _first(self) -> Hashable:
        raise NotImplementedError

    def _next(self, node: Node, edge: Edge) -> Hashable:
        raise NotImplementedError


class Reading(NamedTuple):
    """How a formula or a term gets its value: from the node of a watcher, at a turn."""

    watcher: Watcher
    value: Callable[[Node], Any]

    def on(self, watcher: Watcher) -> Callable[[Node], Any]:
        """The same, for the nodes of a watcher that has this one's parts."""
        if watcher is self.watcher:
            return self.value
        return lambda node: self.value(watcher.as_seen_by(self.watcher, node))


class Several(Keeping):
    """Side by side."""

    def __init__(self, plays: Plays, parts: Sequence[Watcher]) -> None:
        super().__init__(plays)
        self._parts = tuple(parts)

    @property
    def parts(self) -> tuple[Watcher, ...]:
        return self._parts

    def _first(self) -> Hashable:
        return tuple(part.start for part in self._parts)

    def _next(self, node: Node, edge: Edge) -> Hashable:
        return tuple(part.step(own, edge) for part, own in zip(self._parts, node.data, strict=True))


class OneTurnBack(Keeping):
    """Keeps another watcher's node, and the one that it had at the turn before, if there was one."""

    def __init__(self, inner: Watcher) -> None:
        super().__init__(inner.plays)
        self._inner = inner

    def _first(self) -> Hashable:
        return self._inner.start, None

    def _next(self, node: Node, edge: Edge) -> Hashable:
        now, earlier = node.data
        return self._inner.step(now, edge), now if node.position.is_turn else earlier


class EverBefore(Keeping):
    """Keeps a reading's node, or None once it has been true at an earlier turn."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading.watcher.plays)
        self._reading = reading

    def has_held(self, node: Node) -> bool:
        """By now, this turn included."""
        return node.data is None or bool(self._reading.value(node.data))

    def _first(self) -> Hashable:
        return self._reading.watcher.start

    def _next(self, node: Node, edge: Edge) -> Hashable:
        if node.data is None or (node.position.is_turn and self.has_held(node)):
            return None
        return self._reading.watcher.step(node.data, edge)


class Everything(Keeping):
    """Keeps all the moves, so that nothing ever repeats."""

    def _first(self) -> Hashable:
        return None

    def _next(self, node: Node, edge: Edge) -> Hashable:
        return node, edge

    @staticmethod
    def edges_to(node: Node) -> list[Edge]:
        edges = []
        while node.data is not None:
            node, edge = node.data
            edges.append(edge)
        return edges[::-1]
