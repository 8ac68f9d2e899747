"""The graph of a game's states, as far as it has been explored."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product
from math import prod
from random import Random
from typing import Any

from games.gdl.kif import Term
from games.gdl.reasoner import Joint, Node, Reasoner, State
from kripke import Refusal
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import Deadline, require_total, rough
from kripke.runtime.progress import report

_DIVES, _LONGEST_DIVE = 200, 1000
_KEPT_NODES = 2000


@dataclass(slots=True)
class Vertex:
    terminal: bool
    legal: Sequence[Sequence[Term]]
    goals: Sequence[Sequence[int]]  # by role
    parent: tuple[int, int] | None  # the vertex and the edge by which it was found
    targets: list[int] | None = None  # by joint move, once it is expanded
    sights: list[tuple[int, ...]] = field(default_factory=list)  # by joint move and role

    def joint(self, edge: int) -> Joint:
        return next(islice(product(*self.legal), edge, None))

    def choices(self, seat: int) -> Iterator[int]:
        """By edge, which of its moves the role makes."""
        stride = prod(map(len, self.legal[seat + 1 :]))
        return (edge // stride % len(self.legal[seat]) for edge in range(len(self.targets or ())))


class Graph:
    """Breadth first. If that hits a limit, random games add some of what lies deeper, and `stopped` says why."""

    def __init__(self, reasoner: Reasoner, most_states: int, seconds: float, dive: bool = True) -> None:
        self.reasoner, self.vertices, self.stopped = reasoner, list[Vertex](), ""
        self._states, self._numbers, self._sights = list[State](), dict[State, int](), dict[Hashable, int]()
        self._bytes, self._shared = 0, dict[Hashable, Any]()
        self._nodes: dict[int, Node] = {}  # of some vertices that wait to be expanded
        self._add(reasoner.start, None)
        try:
            deadline = Deadline(seconds * 0.8)
            with deadline.enforced():  # with `knows`, even one move may take long
                for number, _ in enumerate(self.vertices):
                    self._expand(number, most_states)
                    report("exploring the states", number, len(self.vertices))
        except Refusal as refusal:
            self.stopped = str(refusal) if deadline.remaining() else f"the {seconds:g} s have run out (see --seconds)"
            with suppress(Refusal), Deadline(seconds * 0.2).enforced():
                self._dive(most_states + most_states // 4 if dive else most_states)

    def line_to(self, number: int) -> list[Joint]:
        line = []
        while parent := self.vertices[number].parent:
            number = parent[0]
            line.append(self.vertices[number].joint(parent[1]))
        return line[::-1]

    def _dive(self, most_states: int) -> None:
        random = Random(0)
        for _ in range(_DIVES):
            number = 0
            for _ in range(_LONGEST_DIVE):
                self._expand(number, most_states)
                if not (targets := self.vertices[number].targets):
                    break
                number = random.choice(targets)

    def _add(self, state: State, parent: tuple[int, int] | None) -> int:
        here = self.reasoner.at(state)
        goals = tuple(tuple(self.reasoner.goals(here, seat)) for seat in range(len(here.legal)))
        legal = tuple(map(tuple, here.legal))
        legal, goals = (self._shared.setdefault(each, each) for each in (legal, goals))
        if len(self._nodes) < _KEPT_NODES and not here.terminal:
            self._nodes[len(self.vertices)] = here
        self._numbers[state] = len(self.vertices)
        self._states.append(state)
        self.vertices.append(Vertex(here.terminal, legal, goals, parent, [] if here.terminal else None))
        self._bytes += 900 + 130 * len(state)
        return self._numbers[state]

    def _expand(self, number: int, most_states: int) -> None:
        if (vertex := self.vertices[number]).targets is not None:
            return
        self._bytes += 120 * prod(map(len, vertex.legal))
        require_total(self._bytes, f"exploring over {rough(len(self.vertices))} states")
        reasoner, targets, sights = self.reasoner, [], []
        here = self._nodes.pop(number, None) or reasoner.at(self._states[number])
        seats = range(len(vertex.legal) if reasoner.hides else 0)
        for edge, joint in enumerate(product(*vertex.legal)):
            state, sees = reasoner.after(here, joint)
            if (target := self._numbers.get(state)) is None:
                if len(self.vertices) >= most_states:
                    raise Refusal(f"there are over {most_states:,} states (see --max-states)")
                target = self._add(state, (number, edge))
            checkpoint()
            targets.append(target)
            sights.append(
                tuple([self._sights.setdefault(reasoner.sight(s, joint, sees), len(self._sights)) for s in seats])
            )
        vertex.targets, vertex.sights = targets, sights
