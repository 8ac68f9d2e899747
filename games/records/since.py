"""Since which turn a formula has had its truth value, and what the move of that turn did."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from formulas import Formula
from games.records.continuations import Continuation, LastTurn
from games.records.possibility import Impossible
from games.records.runs import start_of_run
from games.rules.history import History
from kripke.explaining.changes import Cut, Move, if_quick, with_cause
from kripke.explaining.explanation import Since, Step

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
            if turn.history.premises:
                objections = [self._objection(other, way) for way in ways]
                if not (ways := [way for way, objection in zip(ways, objections, strict=True) if not objection]):
                    return Cut(
                        number, objections[0] if len(set(objections)) == 1 else "it goes against what is assumed"
                    )
        return Turn(other, self._continued(other, ways[0]), self.reason_in, self.history_of) if len(ways) == 1 else None

    def _continued(self, other: Record, way: Continuation) -> Record:
        return self.after.at(self.history_of(self.after).name_of((*other.opening, *other.moves, *way.moves)))

    def _objection(self, other: Record, way: Continuation) -> str:
        """Why the premises do not let the other history go on in this way."""
        try:
            self._continued(other, way)
        except Impossible as impossible:
            return f"there, {impossible.why}"
        return ""


def since_when(history: History, formula: Formula, holds: bool, move_at: Callable[[int], Turn]) -> Since | None:
    """None at turn 0, and if an earlier turn that matters is out of easy reach."""
    if (turn := start_of_run(history, formula, holds)) is None or not history.turn:
        return None
    if not turn:
        return Since(formula, holds, 0)
    move = move_at(turn)
    key, kept = (formula, turn, move.viewer), history.work.get("latest change")
    if kept is not None and kept[0] == key and turn < history.turn:  # it serves all the turns until the next change
        since: Since = kept[1]
        return since
    since = Since(formula, holds, turn, move.words)
    with if_quick():
        since = with_cause(since, move)
    history.work["latest change"] = key, since
    return since
