"""What players see of each move, and the board, which follows from the public part of that."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

APPROVE, REJECT, SUCCESS, FAIL = "approve", "reject", "success", "fail"
PROPOSING, VOTING, QUESTING, ASSASSINATING, OVER = "proposing", "voting", "questing", "assassinating", "over"
TO_WIN, QUESTS, MOST_REJECTIONS = 3, 5, 5

Team = tuple[str, ...]

_TEAM_SIZES = {5: (2, 3, 2, 3, 3), 6: (2, 3, 4, 3, 4), 7: (2, 3, 3, 4, 4), **dict.fromkeys((8, 9, 10), (3, 4, 4, 5, 5))}


class Night(NamedTuple):
    """A player's own role, and who was pointed out to them. In public both are empty."""

    role: str = ""
    shown: tuple[str, ...] = ()


class Proposal(NamedTuple):
    leader: str
    team: Team


class Vote(NamedTuple):
    team: Team
    approving: tuple[str, ...]


class Quest(NamedTuple):
    """`card` is the player's own, if they were on the team."""

    number: int
    fails: int
    card: str = ""


class Assassination(NamedTuple):
    assassin: str
    target: str
    hit: bool


Sight = Night | Proposal | Vote | Quest | Assassination


class Board(NamedTuple):
    """All that is public. While a vote or a quest is due, `team` is the one proposed."""

    players: int
    leader: str
    phase: str = PROPOSING
    team: Team = ()
    rejections: int = 0  # in a row
    quests: tuple[tuple[Team, int], ...] = ()  # each with its number of fail cards
    winner: str = ""  # "good" or "evil"

    @property
    def quest(self) -> int:
        """The number of the next quest."""
        return len(self.quests) + 1

    @property
    def team_size(self) -> int:
        """For the next quest."""
        return _TEAM_SIZES[self.players][len(self.quests)]

    @property
    def failures(self) -> int:
        """How many quests have failed."""
        return sum(is_failure(self.players, number, fails) for number, (_, fails) in enumerate(self.quests, 1))

    @property
    def successes(self) -> int:
        """How many quests have succeeded."""
        return len(self.quests) - self.failures


def is_failure(players: int, quest: int, fails: int) -> bool:
    return fails >= (2 if quest == 4 and players >= 7 else 1)


def is_majority(players: int, vote: Vote) -> bool:
    return 2 * len(vote.approving) > players


@lru_cache(maxsize=1024, typed=True)  # thousands of deals share one board
def board_after(board: Board, sight: Sight) -> Board:
    match sight:
        case Proposal(_, team):
            return board._replace(phase=VOTING, team=team)
        case Vote():
            board = board._replace(leader=str(int(board.leader) % board.players + 1))
            if is_majority(board.players, sight):
                return board._replace(phase=QUESTING, rejections=0)
            board = board._replace(phase=PROPOSING, team=(), rejections=board.rejections + 1)
            return board._replace(phase=OVER, winner="evil") if board.rejections == MOST_REJECTIONS else board
        case Quest(_, fails):
            board = board._replace(phase=PROPOSING, team=(), quests=(*board.quests, (board.team, fails)))
            if board.failures == TO_WIN:
                return board._replace(phase=OVER, winner="evil")
            return board._replace(phase=ASSASSINATING) if board.successes == TO_WIN else board
        case Assassination(hit=hit):
            return board._replace(phase=OVER, winner="evil" if hit else "good")
    return board
