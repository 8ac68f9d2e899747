"""The rules of Avalon, as a game without a deck."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from games.catalog.avalon import files, words
from games.catalog.avalon.agents import Candid, Discreet
from games.catalog.avalon.board import (
    APPROVE,
    ASSASSINATING,
    FAIL,
    OVER,
    PROPOSING,
    QUESTING,
    QUESTS,
    REJECT,
    SUCCESS,
    VOTING,
    Assassination,
    Board,
    Night,
    Proposal,
    Quest,
    Sight,
    Team,
    Vote,
    board_after,
)  # fmt: skip
from games.catalog.avalon.roles import EVIL, OPTIONAL, ROLES, Roles, cast_for, deals_of, holders, roles_in, shown_to
from games.rules.agent import Agent
from games.rules.contract import CHANCE, Game, IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import plural
from kripke.formats import documents

_RULES = ("start", "turn", "moves", "after", "sees", "odds", "interjections", "in_opening", "continues_turn")


class State(NamedTuple):
    roles: Roles  # empty before the deal
    board: Board
    failed_by: tuple[Team, ...] = ()  # for each quest so far


class Avalon(Game):
    """The Resistance: Avalon, for 5 to 10 players, with Merlin and the Assassin.

    `roles` adds any of percival, morgana, mordred and oberon. `leader` proposes the first team.

    >>> import games
    >>> record = games.Avalon(5).record(
    ...     [{"team": [1, 2], "reject": [3]}, {"fails": 1}], roles="servant assassin merlin servant minion")
    >>> record.holds("K_1 evil(2)"), record.probability("evil(2)", agent=4)
    (True, Fraction(2, 3))
    """

    name = "avalon"
    agents: ClassVar[Mapping[str, type[Agent]]] = {"candid": Candid, "discreet": Discreet, "random": Agent}
    record_type = "games.catalog.avalon.record:AvalonRecord"
    view_type = "games.catalog.avalon.view:AvalonView"
    keeps_settings = False
    trial_games = 0
    _has_usual_rules = True

    def __init_subclass__(cls) -> None:
        """Typed views and the promise of public moves rest on these very rules, so a variant does without them."""
        if any(getattr(cls, name) is not getattr(Avalon, name) for name in _RULES):
            cls._has_usual_rules = False
            for name in "record_type", "view_type", "trial_games":
                if getattr(cls, name) == getattr(Avalon, name):
                    setattr(cls, name, getattr(Game, name))

    def __init__(self, players: int = 5, roles: Iterable[str] | str = (), leader: int | str = 1) -> None:
        self._cast = cast_for(reading.whole_number(players, "the number of players"), roles_in(roles))
        self.players = tuple(str(seat + 1) for seat in range(players))
        with reading.within("the first leader"):
            self._leader = files.player_in(leader, players)
        about_each = ["good", "evil", "leader", "on_team", *dict.fromkeys(self._cast)]
        self.atoms = [
            *(f"{name}({player})" for name in about_each for player in self.players),
            *(f"role({player}, {role})" for role in dict.fromkeys(self._cast) for player in self.players),
            *(f"failed({player}, {quest + 1})" for quest in range(QUESTS) for player in self.players),
            "wins(good)",
            "wins(evil)",
        ]

    # The rules

    def start(self) -> State:
        return State((), Board(len(self.players), self._leader))

    def turn(self, state: State) -> Sequence[str]:
        if not state.roles:
            return [CHANCE]
        board = state.board
        if board.phase == ASSASSINATING:
            return holders(state.roles, ["assassin"])
        return {PROPOSING: [board.leader], VOTING: self.players, QUESTING: board.team, OVER: ()}[board.phase]

    def moves(self, state: State, mover: str) -> Sequence[Move]:
        if not state.roles:
            return deals_of(self._cast)
        if (phase := state.board.phase) == VOTING:
            return APPROVE, REJECT
        if phase == PROPOSING:
            return _teams(self.players, state.board.team_size)
        if phase == QUESTING:
            return (SUCCESS, FAIL) if state.roles[int(mover) - 1] in EVIL else (SUCCESS,)
        return [player for player in self.players if player != mover]

    def after(self, state: State, move: Move) -> State:
        if not state.roles:
            return State(move, state.board)
        failed_by = state.failed_by
        if state.board.phase == QUESTING:
            failed_by = (*failed_by, _who(state.board.team, move, FAIL))
        return State(state.roles, board_after(state.board, self._sight(state, move, None)), failed_by)

    def sees(self, state: State, move: Move, player: str | None) -> Sight:
        return self._sight(state, move, player)

    def _sight(self, state: State, move: Move, player: str | None) -> Sight:
        """The board follows these, even if a subclass lets the players see more or less."""
        if not state.roles:
            return Night() if player is None else Night(move[int(player) - 1], shown_to(move, player))
        board = state.board
        if board.phase == PROPOSING:
            return Proposal(board.leader, move)
        if board.phase == VOTING:
            return Vote(board.team, _who(self.players, move, APPROVE))
        if board.phase == QUESTING:
            return Quest(board.quest, move.count(FAIL), move[board.team.index(player)] if player in board.team else "")
        return Assassination(self.turn(state)[0], move, state.roles[int(move) - 1] == "merlin")

    def payoffs(self, state: State) -> dict[str, float]:
        evil, winner = holders(state.roles, EVIL), state.board.winner
        return {player: 1 if (player in evil) == (winner == "evil") else -1 for player in self.players}

    def facts(self, state: State) -> dict[str, bool | int | str]:
        board = state.board
        true = [f"leader({board.leader})", *(f"on_team({player})" for player in board.team)]
        for player, role in enumerate(state.roles, 1):
            true += f"{'evil' if role in EVIL else 'good'}({player})", f"{role}({player})", f"role({player}, {role})"
        true += [f"failed({player}, {quest})" for quest, team in enumerate(state.failed_by, 1) for player in team]
        true += [f"wins({board.winner})"] if board.winner else []
        fails = [*map(len, state.failed_by), *[0] * (QUESTS - len(state.failed_by))]
        return {
            **dict.fromkeys(true, True),
            **{f"fails({quest})": cards for quest, cards in enumerate(fails, 1)},
            "successes": board.successes,
            "failures": board.failures,
            "rejections": board.rejections,
        }

    def in_opening(self, state: State) -> bool:
        return not state.roles

    def continues_turn(self, state: State) -> bool:
        return state.board.phase == VOTING

    def is_seen_by_all(self, state: State, move: Move) -> bool:
        return self._has_usual_rules and bool(state.roles) and state.board.phase != QUESTING

    def chance_move(self, state: State, random: Random) -> Move:
        if not self._has_usual_rules:
            return super().chance_move(state, random)
        return tuple(random.sample(self._cast, len(self._cast)))

    # Words

    def describe(self, state: State, move: Move) -> str:
        if not state.roles:
            return words.deal_in_words(move)
        if isinstance(sight := self._sight(state, move, None), Vote):  # the proposal has just named the team
            return words.outcome_of(self.players, sight)
        told = words.in_words(self.players, None, sight)
        if state.board.phase == QUESTING and FAIL in move:
            return f"{told}, from {words.listed(_who(state.board.team, move, FAIL))}"
        return told

    def sight_in_words(self, player: str, sight: Any) -> str:
        if isinstance(sight, Sight):
            return words.in_words(self.players, player, sight)
        return super().sight_in_words(player, sight)

    # Files

    @classmethod
    def for_record(cls, document: Mapping[str, Any]) -> Self:
        roles = roles_in(documents.required(document, "roles"))
        return cls(len(roles), roles, documents.entry(document, "leader", 1))

    @classmethod
    def for_view(cls, document: Mapping[str, Any]) -> Self:
        players, optional = documents.required(document, "players"), documents.entry(document, "with", ())
        return cls(players, optional, documents.entry(document, "leader", 1))

    def view_keys(self, folder: Path | None) -> dict[str, Any]:
        optional = [role for role in OPTIONAL if role in self._cast]
        return {"players": len(self.players), "with": optional, "leader": int(self._leader)}

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        found = documents.fields(document, "a record", ["roles"], ["game", "moves", "leader"])
        if files.player_in(found.get("leader", self._leader), len(self.players)) != self._leader:
            raise InputError(f"the first leader is {found['leader']} here, but {self._leader} in the game given")
        return [found["roles"]]

    def write_opening(self, opening: Sequence[Move], folder: Path | None) -> dict[str, Any]:
        return {"roles": list(opening[0]), "leader": int(self._leader)}

    def read_turn(self, state: State, written: object) -> list[object]:
        return [*files.parts_of(written, files.RECORD_KEYS)] if isinstance(written, Mapping) else [written]

    def write_turn(self, states: Sequence[State], moves: Sequence[Move]) -> list[object]:
        if not self._has_usual_rules:
            return super().write_turn(states, moves)
        return [
            {
                key: value
                for state, move in zip(states, moves, strict=False)
                for key, value in self._typed(state, move).items()
            }
        ]

    def _typed(self, state: State, move: Move) -> dict[str, object]:
        board = state.board
        if board.phase == PROPOSING:
            return {"team": files.numbers(move)}
        if board.phase == VOTING:
            return {"approve": files.numbers(_who(self.players, move, APPROVE))}
        if board.phase == QUESTING:
            return {"failed_by": files.numbers(_who(board.team, move, FAIL))}
        return {"assassinate": int(move)}

    def read_move(self, state: State, written: object) -> Move:
        if not state.roles:
            return self._deal_in(written)
        if not isinstance(written, Mapping):
            return super().read_move(state, written)
        board = state.board
        files.require_due(board, written, files.RECORD_KEYS)
        move: Move
        if board.phase == PROPOSING:
            move = files.team_in(board, written)
        elif board.phase == VOTING:
            move = files.votes_in(self.players, written)
        elif board.phase == QUESTING:
            move = files.cards_in(board, state.roles, written)
            for player in _who(board.team, move, FAIL):
                if FAIL not in self.moves(state, player):
                    role = words.title(state.roles[int(player) - 1])
                    raise IllegalMove(f"{player} is {role}, and good players must play success")
        elif (move := files.player_in(written["assassinate"], board.players)) in self.turn(state):
            raise IllegalMove(f"{move} is the Assassin, who must name another player")
        return move if self._has_usual_rules else super().read_move(state, move)

    def _deal_in(self, written: object) -> Roles:
        if len(roles := roles_in(written)) != len(self.players):
            raise IllegalMove(f"each of the {len(self.players)} players has one role, but {len(roles)} are given")
        for role in (role for role in ROLES if roles.count(role) != self._cast.count(role)):
            raise IllegalMove(
                f"with {len(roles)} players the roles are {', '.join(self._cast)}, "
                f"but '{role}' is given {plural(roles.count(role), 'time')}"
            )
        return roles


@cache
def _teams(players: tuple[str, ...], size: int) -> Sequence[Team]:
    return tuple(combinations(players, size))


@lru_cache(maxsize=4096)
def _who(movers: tuple[str, ...], move: tuple[str, ...], choice: str) -> tuple[str, ...]:
    """Those whose part of a joint move is this choice."""
    return tuple(mover for mover, part in zip(movers, move, strict=True) if part == choice)
