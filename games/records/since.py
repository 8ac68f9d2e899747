"""Since which turn a formula has had its truth value, and what the move of that turn did."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from formulas import Formula
from games.knowledge import planner
from games.records.continuations import LastTurn
from games.rules.history import History
from kripke.explaining.changes import Cut, Move, if_quick, with_cause
from kripke.explaining.explanation import Since, Step
from kripke.runtime.limits import if_it_fits

if TYPE_CHECKING:
    from games.records.record import Record


@dataclass(frozen=True)
class Turn(Move):
    before: Record
    after: Record
    history_of: Callable[[Record], History]

    noun, reflexive = "move", True

    @property
    def words(self) -> str:
        return self.after.story[-1]

    def words_at(self, world: str) -> str:
        return "" if (words := self.after.at(world).story[-1]) == self.words else words

    def along(self, chain: Sequence[Step]) -> Cut | Move | None:
        """A step stands if its two histories can go on so that its agents still cannot tell them apart."""
        turn, other = LastTurn(self.history_of(self.after)), self.before
        ways = [turn.real]
        for number, (agents, world) in enumerate(chain):
            other, seen = self.before.at(world), {tuple(way.sights[agent] for agent in agents) for way in ways}
            ways = [way for way in turn.continuations(other.state) if tuple(way.sights[a] for a in agents) in seen]
            if not ways:
                return Cut(number, turn.objection(other.state, () if number else agents))
        return Turn(other, other.then(*ways[0].moves), self.reason_in, self.history_of) if len(ways) == 1 else None


@dataclass
class _Run:
    """What has been found out about one formula along a game, so that explaining every turn asks nothing twice."""

    truths: dict[int, bool] = field(default_factory=dict)
    given_up: set[int] = field(default_factory=set)  # the turns from which the search has failed


def since_when(history: History, formula: Formula, holds: bool, move_at: Callable[[int], Turn]) -> Since | None:
    """None at turn 0, and if an earlier turn that matters is out of easy reach."""
    run: _Run = history.work.setdefault(("run", formula), _Run())
    run.truths[history.turn], turn = holds, None
    with if_quick():
        turn = _start_of_run(history, formula, run)
    if turn is None:
        run.given_up.add(history.turn)
        return None
    run.given_up.discard(history.turn)
    if not turn:
        return Since(formula, holds, 0) if history.turn else None
    move = move_at(turn)
    kept, since = history.work.get("latest change", (None, None))
    if kept != (key := (formula, turn, move.viewer)) or turn == history.turn:
        since = Since(formula, holds, turn, move.words)
        with if_quick():
            since = with_cause(since, move)
        history.work["latest change"] = key, since
    assert isinstance(since, Since)
    return since


def _start_of_run(history: History, formula: Formula, run: _Run) -> int | None:
    """Engines go on from an earlier turn, but never back. So ever longer stretches are asked, each from its start."""
    turn, length = history.turn, 1
    while turn:
        if turn - 1 not in run.truths:
            for earlier in range(max(turn - length, 0), turn):
                if earlier not in run.truths:
                    with if_it_fits():
                        run.truths[earlier] = planner.truth(history.until(earlier), formula).holds
            length *= 2
        if turn - 1 not in run.truths:
            return None
        if run.truths[turn - 1] != run.truths[turn]:
            return turn
        if (turn := turn - 1) in run.given_up:
            return None
    return 0
