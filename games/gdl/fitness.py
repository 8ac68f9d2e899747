"""How good a game is, measured by playing it. Each score runs from 0 to 1."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from math import log2
from random import Random
from statistics import fmean

from games.gdl.checking import report_on
from games.gdl.game import GdlGame, reasoner_of
from games.gdl.graph import Graph
from games.knowledge.contract import Question
from games.knowledge.enumeration.engine import Enumeration
from games.records.record import history_of, played
from games.rules.agent import Agent
from kripke.runtime.limits import Deadline

MOST_STATES = 2500  # a larger game fails the gate, since it cannot be checked quickly
_GAMES, _SEARCHED_GAMES, _WATCHED_GAMES = 400, 100, 3
_ENOUGH_CHOICES, _ENOUGH_EDGE, _ENOUGH_BITS = 5, 50, 4


def scores_of(game: GdlGame) -> dict[str, float] | None:
    """None unless the game is well formed, and its players know their moves and the end."""
    graph = Graph(reasoner_of(game), MOST_STATES, float("inf"), dive=False)
    if graph.stopped:
        return None
    report = report_on(game, graph, Deadline(float("inf")), 100 * MOST_STATES)
    if not (report.well_formed and report["knows_legal_moves"] and report["knows_the_end"]):
        return None
    table, seats = _Match(graph), [game.roles.index(player) for player in game.players]
    played = [table.play(None) for _ in range(_GAMES)]
    ends = [[graph.vertices[line[-1]].goals[seat][0] for seat in seats] for line in played]
    means = [fmean(own) for own in zip(*ends, strict=True)]
    turns = [
        (number, seat)
        for line in played
        for number in line[:-1]
        for seat in seats
        if graph.vertices[number].legal[seat] != ("noop",)
    ]
    searched = [graph.vertices[table.play(seat)[-1]].goals[seat][0] for seat in seats for _ in range(_SEARCHED_GAMES)]
    hidden, resolved = _secrets(game)
    return {
        "balance": (1 - (max(means) - min(means)) / 100) * fmean(len(set(end)) > 1 for end in ends),
        "length": min(len(turns) / _GAMES / len(seats) / _ENOUGH_CHOICES, 1),
        "choices": fmean([table.matters(*turn) for turn in turns] or [0]),
        "skill": min(max(fmean(searched) - fmean(means), 0) / _ENOUGH_EDGE, 1),
        "hidden": min(hidden / _ENOUGH_BITS, 1),
        "resolution": resolved,
    }


def _secrets(game: GdlGame) -> tuple[float, float]:
    """The most bits that a player lacks about the state, and the share of those that they have learnt by the end."""
    peaks, lasts = [], []
    for record in (played(game, [Agent] * len(game.players), seed) for seed in range(_WATCHED_GAMES)):
        for player in game.players:
            bits = []
            for turn in range(record.turn + 1):
                weights = list(Enumeration(Question(history_of(record).until(turn))).states(player).values())
                whole = sum(weights)
                bits.append(sum(float(weight / whole) * log2(whole / weight) for weight in weights))
            peaks.append(max(bits))
            lasts.append(bits[-1])
    return fmean(peaks), 1 - sum(lasts) / sum(peaks) if any(peaks) else 0


class _Match:
    """Plays on the graph. A searcher picks the move that does best against random play, given what they have seen."""

    def __init__(self, graph: Graph) -> None:
        self._vertices, self._random = graph.vertices, Random(0)
        self._value, self._values, self._edges = cache(self._value_of), cache(self._values_of), cache(self._edges_of)

    def play(self, searcher: int | None) -> list[int]:
        line, belief = [0], {0: 1.0}
        while targets := (vertex := self._vertices[line[-1]]).targets:
            if searcher is None:
                line.append(self._random.choice(targets))
                continue
            moves = range(len(vertex.legal[searcher]))
            best = max(
                moves, key=lambda move: round(sum(p * self._values(n, searcher)[move] for n, p in belief.items()), 9)
            )
            edge = self._random.choice(self._edges(line[-1], searcher)[best])
            belief = self._updated(belief, searcher, best, vertex.sights[edge][searcher])
            line.append(targets[edge])
        return line

    def matters(self, number: int, seat: int) -> bool:
        return max(values := self._values(number, seat)) - min(values) > 1

    def _updated(self, belief: Mapping[int, float], seat: int, move: int, sight: int) -> dict[int, float]:
        following: dict[int, float] = defaultdict(float)
        for number, weight in belief.items():
            vertex, edges = self._vertices[number], self._edges(number, seat)[move]
            for edge in (edge for edge in edges if vertex.sights[edge][seat] == sight):
                following[(vertex.targets or [])[edge]] += weight / len(edges)
        return {number: weight / sum(following.values()) for number, weight in following.items()}

    def _edges_of(self, number: int, seat: int) -> list[list[int]]:
        """By the seat's move."""
        edges: list[list[int]] = [[] for _ in self._vertices[number].legal[seat]]
        for edge, move in enumerate(self._vertices[number].choices(seat)):
            edges[move].append(edge)
        return edges

    def _values_of(self, number: int, seat: int) -> list[float]:
        targets = self._vertices[number].targets or []
        return [fmean(self._value(targets[edge], seat) for edge in edges) for edges in self._edges(number, seat)]

    def _value_of(self, number: int, seat: int) -> float:
        vertex = self._vertices[number]
        return vertex.goals[seat][0] if vertex.terminal else fmean(self._values(number, seat))
