"""Whether a game is well formed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from games.gdl import properties
from games.gdl.game import GdlGame, reasoner_of
from games.gdl.graph import Graph
from games.gdl.kif import written
from games.gdl.properties import Finding
from kripke import reading
from kripke.errors import plural, unknown
from kripke.runtime.limits import Deadline

MOST_STATES, SECONDS = 500_000, 60
_WELL_FORMED = ("terminates", "playable", "monotonic", "weakly_winnable")
_WORDS = {True: "proved", False: "refuted", None: "unknown"}


@dataclass(frozen=True, repr=False)
class Report:
    """`report[name]` is True, False, or None if unknown. Names are spelt as printed, or as in `as_dict()`."""

    _findings: Mapping[str, Finding]
    _explored: int
    _stopped: str

    def __getitem__(self, name: str) -> bool | None:
        if (key := str(name).replace(" ", "_")) not in self._findings:
            raise unknown("property", name, self._findings)
        return self._findings[key].holds

    @property
    def reachable_states(self) -> int | None:
        """How many there are, or None if the search stopped early."""
        return None if self._stopped else self._explored

    @property
    def well_formed(self) -> bool | None:
        """Whether it terminates, and is playable, monotonic and weakly winnable."""
        return _all([self._findings[name] for name in _WELL_FORMED]).holds

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke gdl check --json` prints it. A line has moves as in a record."""
        failures = {
            name: {"reason": reason, "lines": [[list(map(written, joint)) for joint in line] for line in lines]}
            for name, (holds, reason, lines) in self._findings.items()
            if holds is False
        }
        verdicts = {name: finding.holds for name, finding in self._findings.items()}
        data = {"reachable_states": self.reachable_states, **verdicts, "well_formed": self.well_formed}
        return data | {"failures": failures} | ({"refused": self._stopped} if self._stopped else {})

    def __repr__(self) -> str:
        states = plural(self._explored, "state")
        lines = [f"stopped after {states}: {self._stopped}" if self._stopped else f"{states} can be reached"]
        for name, (holds, reason, plays) in self._findings.items():
            verdict = f"{_WORDS[holds]:8} {name.replace('_', ' ')}"
            lines.append(f"{verdict}: {reason}" if reason else verdict)
            lines += [
                " " * 11 + (" / ".join(" ".join(map(written, joint)) for joint in play) or "start") for play in plays
            ]
        return "\n".join(lines)


def check(game: GdlGame, *, max_states: int = MOST_STATES, seconds: float = SECONDS) -> Report:
    """Explore the game, and say what is proved, what is refuted and what is unknown.

    What needs more than `max_states` states or `seconds` seconds stays unknown.

    >>> from games import gdl
    >>> report = gdl.check(gdl.GdlGame.load("monty-hall"))
    >>> report["terminates"], report["knows legal moves"]
    (True, True)
    """
    Deadline(seconds)
    graph = Graph(reasoner_of(game), reading.whole_number(max_states, "max_states", least=1), seconds)
    return report_on(game, graph, Deadline(seconds / 2), 40 * max_states)


def report_on(game: GdlGame, graph: Graph, deadline: Deadline, most_beliefs: int) -> Report:
    seats = [game.roles.index(player) for player in game.players]
    informed = [properties.informed(graph, seat, deadline, most_beliefs) for seat in seats]
    findings = {
        "terminates": properties.terminates(graph),
        "playable": properties.playable(graph),
        "monotonic": _all([properties.monotonic(graph, seat) for seat in seats]),
        "weakly_winnable": _all([properties.weakly_winnable(graph, seat) for seat in seats]),
        "strongly_winnable": _any([properties.strongly_winnable(graph, seat) for seat in seats]),
        "knows_legal_moves": _all([moves for moves, _ in informed]),
        "knows_the_end": _all([end for _, end in informed]),
    }
    return Report(findings, len(graph.vertices), graph.stopped)


def _all(findings: Sequence[Finding]) -> Finding:
    return min(findings, key=lambda finding: [False, None, True].index(finding.holds), default=Finding(True))


def _any(findings: Sequence[Finding]) -> Finding:
    return min(findings, key=lambda finding: [True, None, False].index(finding.holds), default=Finding(False))
