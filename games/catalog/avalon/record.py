"""The record of a game of Avalon."""

from __future__ import annotations

from dataclasses import replace

from formulas.operators import Name
from games.catalog.avalon.board import MOST_REJECTIONS, OVER, QUESTING, TO_WIN, Board, Vote, is_failure
from games.catalog.avalon.history import AvalonHistory, has_usual_facts
from games.catalog.avalon.words import listed
from games.records.panel import Panel
from games.records.record import Record
from games.records.scene import Scene
from kripke.errors import plural

_ROWS = "only evil(p) and the named roles are listed"


class AvalonRecord(Record):
    """A record of Avalon, which also has the `roles`."""

    _history_type = AvalonHistory

    @property
    def roles(self) -> dict[str, str]:
        """By player."""
        return dict(zip(self.agents, self.state.roles, strict=True))

    @property
    def result(self) -> str:
        board = self._board
        if board.successes == TO_WIN and board.winner:
            return (
                "good wins: the Assassin missed" if board.winner == "good" else "evil wins: the Assassin found Merlin"
            )
        if board.rejections == MOST_REJECTIONS:
            return "evil wins: five teams in a row were rejected"
        if board.failures == TO_WIN:
            return "evil wins: three quests failed"
        return f"no result yet: good has won {plural(board.successes, 'quest')}, and evil {board.failures}"

    def knows(self, player: Name | None = None) -> Panel:
        """Each player's odds for who is evil, and for who has each named role."""
        panel = super().knows(player)
        return replace(panel, notes=(*panel.notes, _ROWS)) if has_usual_facts(self.game) else panel

    def replay_scene(self) -> Scene:
        """The roles, the leader, the latest vote and the quests so far."""
        board = self._board
        lines = [
            f"quest {number} {'✗' if is_failure(board.players, number, fails) else '✓'} {listed(team)}"
            + (f" ({plural(fails, 'fail card')})" if fails else "")
            for number, (team, fails) in enumerate(board.quests, 1)
        ]
        if board.rejections:
            lines.append(f"{board.rejections} of {MOST_REJECTIONS} teams rejected")
        badges = {player: ["on the team"] if player in board.team else [] for player in self.agents}
        for vote in [sight for sight in self.seen_by(None) if isinstance(sight, Vote)][-1:]:
            for player in self.agents:
                badges[player].append("voted yes" if player in vote.approving else "voted no")
        if board.phase != OVER:
            badges[board.leader].append("next leader" if board.phase == QUESTING else "leader")
        return Scene(
            badges=badges,
            secret_badges={player: [role] for player, role in self.roles.items()},
            centre=[(" · ".join(lines), ())] if lines else [],
            decided=board.phase == OVER,
        )

    @property
    def _board(self) -> Board:
        board: Board = self.state.board
        return board
