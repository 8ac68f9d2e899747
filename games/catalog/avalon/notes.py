"""One player's notes: writing their sights as the keys of a view, and finding a history that fits such keys."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from games.catalog.avalon import files
from games.catalog.avalon.board import (
    APPROVE,
    ASSASSINATING,
    FAIL,
    OVER,
    PROPOSING,
    QUESTING,
    SUCCESS,
    VOTING,
    Assassination,
    Board,
    Night,
    Proposal,
    Quest,
    Sight,
    Vote,
    board_after,
)  # fmt: skip
from games.catalog.avalon.game import Avalon
from games.catalog.avalon.roles import EVIL, Roles, role_in, shown_to
from games.catalog.avalon.words import in_words, title
from games.rules.contract import CHANCE, IllegalMove
from games.views.conflicts import Conflict
from kripke import InputError, reading
from kripke.errors import unknown
from kripke.runtime.checkpoints import checkpoint

_KEYS: files.Keys = {
    **files.RECORD_KEYS,
    QUESTING: ("fails", "card"),
    ASSASSINATING: ("assassinate", "assassin", "hit"),
}

Note = tuple[int, Board, Sight]  # the number of its entry, with 0 for the night; the board before it; and what was seen


def written(sight: Sight) -> dict[str, object]:
    match sight:
        case Night(role, shown):
            return {"role": role, "shown": files.numbers(shown)}
        case Proposal(_, team):
            return {"team": files.numbers(team)}
        case Vote(_, approving):
            return {"approve": files.numbers(approving)}
        case Quest(_, fails, card):
            return {"fails": fails, "card": card} if card else {"fails": fails}
        case Assassination(assassin, target, hit):
            return {"assassinate": int(target), "assassin": int(assassin), "hit": hit}


class Notes:
    def __init__(self, game: Avalon, player: str, document: Mapping[str, Any]) -> None:
        self._game, self._player, board = game, player, game.start().board
        self._night = Night(
            role_in(document["role"]), files.players_in(document.get("shown", []), board.players, '"shown"')
        )
        self._notes: list[Note] = [(0, board, self._night)]
        for number, entry in enumerate(reading.items(document.get("moves", []), "moves"), 1):
            try:
                for part in files.parts_of(entry, _KEYS):
                    self._notes.append((number, board, sight := self._sight(board, part)))
                    board = board_after(board, sight)
            except InputError as error:
                raise IllegalMove(f"move {number} ({reading.quoted(entry)}) is illegal: {error}") from None

    def history(self) -> tuple[Roles, list[object]]:
        """The first deal that fits, and its moves. Raises Conflict if there is none."""
        clues = [note for note in self._notes if not isinstance(note[2], Proposal | Vote)]
        if (roles := self._deal(clues)) is None:
            raise self._conflict(clues)
        return roles, [self._move(roles, board, sight) for _, board, sight in self._notes[1:]]

    def _sight(self, board: Board, part: Mapping[str, Any]) -> Sight:
        if board.phase == OVER:
            raise IllegalMove("the game is over")
        files.require_due(board, part, _KEYS)
        if board.phase == PROPOSING:
            return Proposal(board.leader, files.team_in(board, part))
        if board.phase == VOTING:
            votes = zip(self._game.players, files.votes_in(self._game.players, part), strict=True)
            return Vote(board.team, tuple(player for player, vote in votes if vote == APPROVE))
        if board.phase == QUESTING:
            fails = reading.whole_number(part.get("fails"), '"fails"')
            return Quest(board.quest, fails, self._own_card(board, fails, part.get("card")))
        reading.fields(part, "an assassination", _KEYS[ASSASSINATING])
        if not isinstance(part["hit"], bool):
            raise InputError(f'"hit" is true or false, not {reading.shown(part["hit"])}')
        assassin, target = (files.player_in(part[key], board.players) for key in ("assassin", "assassinate"))
        if assassin == target:
            raise IllegalMove(f"{assassin} is the Assassin, who must name another player")
        return Assassination(assassin, target, part["hit"])

    def _own_card(self, board: Board, fails: int, written: object) -> str:
        player, may_fail = self._player, self._night.role in EVIL
        if player not in board.team:
            if written is not None:
                raise IllegalMove(f"only the team plays quest cards, and {player} is not on it")
            return ""
        if written is None and may_fail and fails:
            raise InputError(f'say which card {player} played, with "card": "success" or "fail"')
        if (card := SUCCESS if written is None else reading.word(written)) not in (SUCCESS, FAIL):
            raise unknown("quest card", written, [SUCCESS, FAIL])
        if card == FAIL and not may_fail:
            raise IllegalMove(f"{player} is {title(self._night.role)}, and good players must play success")
        return card

    def _deal(self, clues: Sequence[Note]) -> Roles | None:
        checkpoint()
        deals = iter(self._game.moves(self._game.start(), CHANCE))
        for _, board, sight in clues:
            deals = filter(partial(self._fits, board, sight), deals)
        return next(deals, None)

    def _fits(self, board: Board, sight: Sight, roles: Roles) -> bool:
        match sight:
            case Night(role, shown):
                return roles[int(self._player) - 1] == role and shown_to(roles, self._player) == shown
            case Quest(_, fails, card):
                return 0 <= fails - (card == FAIL) <= len(self._other_evil(roles, board))
            case Assassination(assassin, target, hit):
                return roles[int(assassin) - 1] == "assassin" and (roles[int(target) - 1] == "merlin") == hit
        return True

    def _other_evil(self, roles: Roles, board: Board) -> list[str]:
        return [member for member in board.team if member != self._player and roles[int(member) - 1] in EVIL]

    def _move(self, roles: Roles, board: Board, sight: Sight) -> object:
        if isinstance(sight, Quest):
            own = [self._player] if sight.card == FAIL else []
            return {"failed_by": [*own, *self._other_evil(roles, board)][: sight.fails]}
        return {"assassinate": sight.target} if isinstance(sight, Assassination) else written(sight)

    def _conflict(self, clues: Sequence[Note]) -> Conflict:
        """The first clue that is impossible, with as few of the earlier ones as make it so."""
        *earlier, last = next(clues[:end] for end in range(1, len(clues) + 1) if self._deal(clues[:end]) is None)
        for clue in earlier[::-1]:
            if self._deal([*(fewer := [each for each in earlier if each is not clue]), last]) is None:
                earlier = fewer
        lines = [f"no history fits this view: {self._in_words(last)} is impossible with these roles"]
        lines += ["  It conflicts with", *(f"    {self._in_words(clue)}" for clue in earlier)] if earlier else []
        if last[2] is self._night:
            lines.append('  "shown" lists the players who were shown, and "with" the optional roles in play')
        return Conflict("\n".join(lines), last[0], [number for number, *_ in earlier])

    def _in_words(self, note: Note) -> str:
        number, _, sight = note
        return f"{f'move {number}' if number else 'the night'} ({in_words(self._game.players, self._player, sight)})"
