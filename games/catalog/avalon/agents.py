"""Two strategies that differ only in how Merlin votes. Both state their odds, so they can be assumed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from random import Random

from games.catalog.avalon.board import (
    APPROVE,
    FAIL,
    MOST_REJECTIONS,
    PROPOSING,
    QUESTING,
    REJECT,
    SUCCESS,
    VOTING,
    Board,
    Night,
    Sight,
    Team,
    Vote,
    board_after,
)  # fmt: skip
from games.catalog.avalon.roles import EVIL
from games.rules.agent import Agent, Odds
from games.rules.contract import Game, Move

_LIKELY, _ALMOST_SURE = 3, 9  # to 1


class Discreet(Agent):
    """Merlin plays exactly as a servant does, so nothing that he does gives him away.

    Everyone proposes a team that they trust, and good players mostly approve just those. Evil players mostly approve
    the teams with one of them, and mostly fail the quest. The Assassin names whoever voted most as if they knew.
    """

    def __init__(self, game: Game, player: str, random: Random) -> None:
        super().__init__(game, player, random)
        self._board: Board = game.start().board
        self._night = Night()
        self._votes: tuple[Vote, ...] = ()

    def see(self, sight: Sight) -> None:
        self._board = board_after(self._board, sight)
        if isinstance(sight, Night):
            self._night = sight
        elif isinstance(sight, Vote):
            self._votes += (sight,)

    def odds(self, moves: Sequence[Move]) -> Odds:
        board = self._board
        if board.phase == PROPOSING:
            return _trusted_teams(self.player, board)
        if board.phase == VOTING:
            return self._vote()
        if board.phase == QUESTING:
            return {SUCCESS: 1, FAIL: _LIKELY} if FAIL in moves else moves
        scores = {player: self._insight(player) for player in moves if player not in self._night.shown}
        return [player for player, score in scores.items() if score == max(scores.values())]

    def _vote(self) -> Odds:
        if self._night.role in EVIL:
            return _leaning(self._has_evil(self._board.team), _LIKELY)
        if self._board.rejections == MOST_REJECTIONS - 1:  # to reject is to lose
            return [APPROVE]
        return self._good_vote()

    def _good_vote(self) -> Odds:
        return _leaning(_trusts(self.player, self._board, self._board.team), _LIKELY)

    def _has_evil(self, team: Team) -> bool:
        """As far as Merlin or an evil player has been shown."""
        known = (*self._night.shown, self.player) if self._night.role in EVIL else self._night.shown
        return any(player in known for player in team)

    def _insight(self, player: str) -> int:
        """How often they voted as someone would who knew the evil players."""
        return sum((player in vote.approving) != self._has_evil(vote.team) for vote in self._votes)


class Candid(Discreet):
    """Merlin nearly always approves a team just if he sees no evil player on it, which the Assassin can spot."""

    def _good_vote(self) -> Odds:
        if self._night.role == "merlin":
            return _leaning(not self._has_evil(self._board.team), _ALMOST_SURE)
        return super()._good_vote()


def _leaning(approves: bool, odds: int) -> Odds:
    return {APPROVE: odds, REJECT: 1} if approves else {APPROVE: 1, REJECT: odds}


@lru_cache(maxsize=1024)
def _trusts(player: str, board: Board, team: Team) -> bool:
    """Whether it has no more blame than the best team with the player. Each fail card blames all who went along."""
    blame = Counter(member for went, fails in board.quests for member in went * fails if member != player)
    others = sorted(blame[str(seat)] for seat in range(1, board.players + 1) if str(seat) != player)
    return sum(blame[member] for member in team) <= sum(others[: len(team) - 1])


@lru_cache(maxsize=1024)
def _trusted_teams(player: str, board: Board) -> Sequence[Team]:
    teams = combinations(map(str, range(1, board.players + 1)), board.team_size)
    return tuple(team for team in teams if player in team and _trusts(player, board, team))
