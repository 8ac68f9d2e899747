"""Searching a watcher's nodes for a line of play.

Every operator about the future is settled by one: a line that reaches a goal, or one along which something lasts.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from math import inf
from random import Random
from typing import NamedTuple

from games.temporal.plays import Node
from games.temporal.watchers import Turn, Watcher
from kripke import Refusal

Test = Callable[[Node], bool]
Step = tuple[Turn, Node]

_FIRST_DIVE, _DIVE = 64, 200  # nodes before the first random play, and its most turns


class Line(NamedTuple):
    turns: list[Turn]
    repeats: int = 0  # how many of the last turns can be played again and again


class _Search:
    """It remembers where it has failed and, if it has no bound, how to go on where it has succeeded."""

    def __init__(self, watcher: Watcher, bound: int | None) -> None:
        self._watcher, self._bound = watcher, inf if bound is None else bound
        self._longest = watcher.plays.game.move_limit if bound is None else inf
        self._failed: dict[Node, float] = {}  # with the moves that were left
        self._onward: dict[Node, Step | None] = {}

    def _success(self, start: Node, steps: list[Step]) -> Line:
        """The steps, and then the way on from their end if one is known."""
        if self._bound < inf:
            return Line([turn for turn, _ in steps])
        for node, step in zip([start, *(node for _, node in steps)], steps, strict=False):
            self._onward[node] = step
        turns, places, node = list[Turn](), dict[Node, int](), start
        while node not in places and (following := self._onward.get(node)):
            places[node] = len(turns)
            turns.append(following[0])
            node = following[1]
        return Line(turns, len(turns) - places.get(node, len(turns)))

    def _endless(self) -> Refusal:
        return Refusal(f"a play lasts over {self._longest:,} moves without coming back to where it was")


class Reaching(_Search):
    """A line that reaches the goal, by way of nodes that pass `meanwhile`."""

    def __init__(self, watcher: Watcher, meanwhile: Test, goal: Test, bound: int | None) -> None:
        super().__init__(watcher, bound)
        self._meanwhile, self._goal = meanwhile, goal

    def line(self, start: Node) -> Line | None:
        """Breadth first, so mostly a shortest one."""
        if start in self._onward or self._goal(start):
            return self._success(start, [])
        arrivals: dict[Node, tuple[Node, Turn, int] | None] = {start: None}
        queue, dive_at, random = deque([(start, 0)]), _FIRST_DIVE, Random(0)
        while queue:
            node, depth = queue.popleft()
            if depth >= self._bound or self._failed.get(node, -1) >= self._bound - depth or not self._meanwhile(node):
                continue
            if depth >= self._longest:
                raise self._endless()
            for turn, following in self._watcher.turns(node):
                if following not in arrivals:
                    arrivals[following] = node, turn, depth + 1
                    if following in self._onward or self._goal(following):
                        return self._success(start, self._way_to(following, arrivals))
                    queue.append((following, depth + 1))
            if len(arrivals) > dive_at and self._bound == inf:  # a goal may lie far beyond what can be listed
                dive_at *= 2
                if steps := self._dive(start, random):
                    return self._success(start, steps)
        for node, arrival in arrivals.items():
            self._failed[node] = max(self._failed.get(node, -1), self._bound - (arrival[2] if arrival else 0))
        return None

    def _dive(self, node: Node, random: Random) -> list[Step] | None:
        steps: list[Step] = []
        while len(steps) < _DIVE and self._meanwhile(node) and (turns := list(self._watcher.turns(node))):
            steps.append(random.choice(turns))
            if (node := steps[-1][1]) in self._onward or self._goal(node):
                return steps
        return None

    @staticmethod
    def _way_to(node: Node, arrivals: dict[Node, tuple[Node, Turn, int] | None]) -> list[Step]:
        steps = []
        while arrival := arrivals[node]:
            steps.append((arrival[1], node))
            node = arrival[0]
        return steps[::-1]


class Lasting(_Search):
    """A line on which every node passes the test: to the end of the game, to the bound, or round and round."""

    def __init__(self, watcher: Watcher, test: Test, bound: int | None) -> None:
        super().__init__(watcher, bound)
        self._test = test

    def line(self, start: Node) -> Line | None:
        """Depth first."""
        steps: list[Step] = []
        path: dict[Node, None] = {}
        options: list[Iterator[Step]] = []
        cut, following = set[Node](), start
        while True:
            left = self._bound - len(steps)
            if self._bound == inf and (following in path or following in self._onward):
                return self._success(start, steps)
            hopeless = following in cut or (following in self._failed and self._failed[following] <= left)
            if not hopeless and self._test(following):
                if not left or not (turns := list(self._watcher.turns(following))):
                    return self._success(start, steps)
                if len(steps) >= self._longest:
                    cut.add(following)
                else:
                    path[following] = None
                    options.append(iter(sorted(turns, key=lambda step: step[1] not in path)))  # a circle comes first
            while options:
                del steps[len(options) - 1 :]
                if step := next(options[-1], None):
                    steps.append(step)
                    following = step[1]
                    break
                options.pop()
                done = steps[-1][1] if steps else start
                path.pop(done, None)
                if cut:
                    cut.add(done)  # it may have failed only for that
                else:
                    self._failed[done] = self._bound - len(steps)
            else:
                if cut:
                    raise self._endless()
                return None
