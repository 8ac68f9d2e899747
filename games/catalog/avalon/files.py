"""The entries of a record's "moves", as people type them. Views share all but those about a quest's cards."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from games.catalog.avalon.board import (
    APPROVE,
    ASSASSINATING,
    FAIL,
    PROPOSING,
    QUESTING,
    REJECT,
    SUCCESS,
    VOTING,
    Board,
    Team,
)  # fmt: skip
from games.catalog.avalon.roles import EVIL, Roles, holders
from games.catalog.avalon.words import listed
from games.rules.contract import IllegalMove
from kripke import reading
from kripke.errors import plural, unknown

Keys = Mapping[str, Sequence[str]]  # by phase
RECORD_KEYS: Keys = {
    PROPOSING: ("team", "leader"),
    VOTING: ("approve", "reject"),
    QUESTING: ("failed_by", "fails"),
    ASSASSINATING: ("assassinate",),
}


def parts_of(entry: object, keys: Keys) -> list[dict[str, Any]]:
    """One table for each move in an entry, in the order of play."""
    found = reading.fields(entry, "a move", [], [key for own in keys.values() for key in own])
    parts = ({key: found[key] for key in own if found.get(key) is not None} for own in keys.values())
    return list(filter(None, parts)) or [{}]


def require_due(board: Board, part: Mapping[str, Any], keys: Keys) -> None:
    if part and part.keys() <= set(keys[board.phase]):
        return
    due = {
        PROPOSING: f"{board.leader} must propose a team",
        VOTING: f"all must vote on the team of {listed(board.team)}",
        QUESTING: f"the team of {listed(board.team)} was approved, so quest {board.quest} comes next",
        ASSASSINATING: "three quests have succeeded, so the Assassin must name a player",
    }[board.phase]
    if board.phase == PROPOSING and board.rejections:
        due = f"the last team had no majority, so {due}"
    raise IllegalMove(f'{due}; give "{keys[board.phase][0]}"')


def player_in(written: object, players: int) -> str:
    seats = [str(seat + 1) for seat in range(players)]
    if (player := reading.name(written, "a player")) not in seats:
        raise unknown("player", player, seats)
    return player


def players_in(written: object, players: int, what: str) -> Team:
    """In the order of the seats. One player needs no list, and text such as "1 3" will do."""
    if isinstance(written, str | int):
        written = re.findall(r"[^,\s]+", written) if isinstance(written, str) else [written]
    return tuple(sorted((player_in(each, players) for each in reading.names(written, "player", what)), key=int))


def team_in(board: Board, part: Mapping[str, Any]) -> Team:
    if player_in(part.get("leader", board.leader), board.players) != board.leader:
        raise IllegalMove(f"the leader is {board.leader}; the lead moves one seat on after every vote")
    if len(team := players_in(part.get("team", []), board.players, "the team")) != board.team_size:
        raise IllegalMove(
            f"with {board.players} players, quest {board.quest} takes a team of {board.team_size}, not {len(team)}"
        )
    return team


def votes_in(players: Sequence[str], part: Mapping[str, Any]) -> tuple[str, ...]:
    """Either side will do, since nobody abstains."""
    sides = {key: players_in(written, len(players), f'"{key}"') for key, written in part.items()}
    approving = sides.get(APPROVE, [player for player in players if player not in sides.get(REJECT, ())])
    for player in players if len(sides) > 1 else ():
        if (player in approving) == (player in sides[REJECT]):
            raise IllegalMove(
                f"everyone votes once, but {player} is on {'both sides' if player in approving else 'neither side'}"
            )
    return tuple(APPROVE if player in approving else REJECT for player in players)


def cards_in(board: Board, roles: Roles, part: Mapping[str, Any]) -> tuple[str, ...]:
    """The number of fail cards is enough if it leaves no doubt who played them."""
    fails = reading.whole_number(part["fails"], '"fails"') if "fails" in part else None
    evil = tuple(player for player in board.team if player in holders(roles, EVIL))
    if "failed_by" in part:
        failing = players_in(part["failed_by"], board.players, '"failed_by"')
        if fails not in (None, len(failing)):
            raise IllegalMove(f'"fails" is {fails}, but "failed_by" names {plural(len(failing), "player")}')
    elif fails and fails > len(evil):
        raise IllegalMove(f"good players must play success, and the team has {plural(len(evil), 'evil player')}")
    elif fails and fails < len(evil):
        raise IllegalMove(f'{listed(evil)} could each have played a fail card; say who did with "failed_by"')
    else:
        failing = evil if fails else ()
    if absent := [player for player in failing if player not in board.team]:
        raise IllegalMove(f"only the team plays quest cards, and {absent[0]} is not on it")
    return tuple(FAIL if player in failing else SUCCESS for player in board.team)


def numbers(players: Sequence[str]) -> list[int]:
    return list(map(int, players))
