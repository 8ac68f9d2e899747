"""The properties of a well-formed game. On a graph that is only partly explored, some stay unknown."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.gdl.graph import Graph
from games.gdl.kif import written
from games.gdl.reasoner import Joint
from kripke.errors import commas
from kripke.runtime.limits import Deadline

BEST = 100
Belief = frozenset[int]  # the states that a role considers possible


class Finding(NamedTuple):
    holds: bool | None
    reason: str = ""
    lines: Sequence[Sequence[Joint]] = ()


def _otherwise(graph: Graph) -> Finding:
    """No counterexample was found."""
    return Finding(None if graph.stopped else True)


def terminates(graph: Graph) -> Finding:
    done, path = set[int](), {0: -1}  # each vertex on the path, with the edge taken from it
    while path:
        number = next(reversed(path))
        path[number] += 1
        if path[number] == len(targets := graph.vertices[number].targets or ()):
            done.add(path.popitem()[0])
        elif (target := targets[path[number]]) in path:
            loop = [graph.vertices[each].joint(edge) for each, edge in path.items()][list(path).index(target) :]
            last = f"the last {len(loop)}" if len(loop) > 1 else "the last"
            return Finding(False, f"{last} of these moves can repeat for ever", [graph.line_to(target) + loop])
        elif target not in done:
            path[target] = -1
    return _otherwise(graph)


def playable(graph: Graph) -> Finding:
    for number, vertex in enumerate(graph.vertices):
        if not vertex.terminal and not all(vertex.legal):
            stuck = [name for name, own in zip(graph.reasoner.names, vertex.legal, strict=True) if not own]
            return Finding(False, f"{stuck[0]} has no legal move after this", [graph.line_to(number)])
    return _otherwise(graph)


def monotonic(graph: Graph, seat: int) -> Finding:
    name, vertices = graph.reasoner.names[seat], graph.vertices
    for number, vertex in enumerate(vertices):
        if len(goals := vertex.goals[seat]) != 1:
            has = f"the goal values {commas(goals)}" if goals else "no goal value"
            return Finding(False, f"{name} has {has} after this", [graph.line_to(number)])
    for number, vertex in enumerate(vertices):
        for edge, target in enumerate(vertex.targets or ()):
            if (after := vertices[target].goals[seat][0]) < (before := vertex.goals[seat][0]):
                line = [*graph.line_to(number), vertex.joint(edge)]
                return Finding(False, f"the last move lowers the goal of {name} from {before} to {after}", [line])
    return _otherwise(graph)


def weakly_winnable(graph: Graph, seat: int) -> Finding:
    ends = [(max(v.goals[seat], default=0), -number) for number, v in enumerate(graph.vertices) if v.terminal]
    if any(BEST in vertex.goals[seat] for vertex in graph.vertices if vertex.terminal):
        return Finding(True)
    if graph.stopped or not ends:
        return Finding(None) if graph.stopped else Finding(False, "no line of play ends")
    best, first = max(ends)
    reason = f"the best end for {graph.reasoner.names[seat]} is {best}, not {BEST}"
    return Finding(False, reason, [graph.line_to(-first)])


def strongly_winnable(graph: Graph, seat: int) -> Finding:
    """With the state in full view, against all other roles and chance."""
    won = {number for number, v in enumerate(graph.vertices) if v.terminal and BEST in v.goals[seat]}
    if 0 in (forced := _forced(graph, seat, won)):
        return Finding(True)
    if unexplored := {number for number, vertex in enumerate(graph.vertices) if vertex.targets is None}:
        forced = _forced(graph, seat, won | unexplored)
    if 0 in forced:
        return Finding(None)
    line, number, seen = [], 0, set[int]()
    while number not in seen and (targets := graph.vertices[number].targets):
        seen.add(number)
        edge = next(edge for edge, target in enumerate(targets) if target not in forced)
        line.append(graph.vertices[number].joint(edge))
        number = targets[edge]
    return Finding(False, f"every plan of {graph.reasoner.names[seat]} can fail, as in", [line])


def _forced(graph: Graph, seat: int, goal: set[int]) -> set[int]:
    """The states from which the role can force the game into these."""
    escapes, sources = Counter[tuple[int, int]](), defaultdict[int, list[tuple[int, int]]](list)
    for number, vertex in enumerate(graph.vertices):
        for choice, target in zip(vertex.choices(seat), vertex.targets or (), strict=True):
            escapes[number, choice] += 1
            sources[target].append((number, choice))
    forced, waiting = set(goal), list(goal)
    while waiting:
        for source in sources[waiting.pop()]:
            escapes[source] -= 1
            if not escapes[source] and source[0] not in forced:
                forced.add(source[0])
                waiting.append(source[0])
    return forced


def informed(graph: Graph, seat: int, deadline: Deadline, most: int) -> tuple[Finding, Finding]:
    """Whether the role always knows its legal moves, and whether the game is over. Looks at up to `most` states."""
    if not graph.reasoner.hides:
        return Finding(True), Finding(True)
    vertices, name = graph.vertices, graph.reasoner.names[seat]
    parents: dict[Belief, tuple[Belief, int] | None] = {frozenset([0]): None}
    queue, whole, moves, end = deque(parents), True, None, None
    while queue and not (moves and end):
        belief = queue.popleft()
        most -= len(belief)
        ongoing = {vertices[n].legal[seat]: n for n in sorted(belief) if not vertices[n].terminal}
        over = [number for number in sorted(belief) if vertices[number].terminal]
        if not moves and len(ongoing) > 1:
            (one, first), (other, second), *_ = ongoing.items()
            move = written(min(set(one) ^ set(other), key=written))
            lines = [_line(graph, seat, parents, belief, number) for number in (first, second)]
            moves = Finding(False, f"{name} cannot tell these apart, and {move} is legal after only one", lines)
        if not end and over and ongoing:
            lines = [_line(graph, seat, parents, belief, number) for number in (over[0], *ongoing.values())[:2]]
            end = Finding(False, f"{name} cannot tell these apart, and only the first is over", lines)
        if any(vertices[number].targets is None for number in belief) or most < 0 or not deadline.remaining():
            whole = False
            continue
        for sight, following in successors(graph, seat, belief):
            if following not in parents:
                parents[following] = belief, sight
                queue.append(following)
    return moves or Finding(whole or None), end or Finding(whole or None)


def successors(graph: Graph, seat: int, belief: Belief) -> Iterator[tuple[int, Belief]]:
    groups: dict[int, set[int]] = defaultdict(set)
    for vertex in (graph.vertices[number] for number in sorted(belief)):
        for target, sights in zip(vertex.targets or (), vertex.sights, strict=True):
            groups[sights[seat]].add(target)
    return ((sight, frozenset(targets)) for sight, targets in groups.items())


def _line(
    graph: Graph, seat: int, parents: dict[Belief, tuple[Belief, int] | None], belief: Belief, number: int
) -> list[Joint]:
    line = []
    while parent := parents[belief]:
        belief, sight = parent
        number, edge = next(
            (source, edge)
            for source in sorted(belief)
            for edge, target in enumerate(graph.vertices[source].targets or ())
            if target == number and graph.vertices[source].sights[edge][seat] == sight
        )
        line.append(graph.vertices[number].joint(edge))
    return line[::-1]
