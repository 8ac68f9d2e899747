"""What a game must say about itself. Playing, records and knowledge all follow from it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from formulas.syntax import Atom
from games import settings
from kripke import InputError, reading, valuations
from kripke.engine.columns import Value
from kripke.errors import listing
from kripke.files import documents

if TYPE_CHECKING:
    from games.records import Record

CHANCE = "chance"
State = Any
Move = Any
_TRIAL_GAMES = 100


class IllegalMove(InputError):
    """A move that the rules forbid. The message names the rule."""


class BadRules(InputError):
    """A game that does not keep to the contract."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem if problem.startswith("in the rules") else f"in the rules of the game: {problem}")


class Agent:
    """Plays one seat through one game, knowing only what that player sees. This one moves at random."""

    def __init__(self, game: Game, player: str, random: Random) -> None:
        self.game, self.player, self.random = game, player, random

    def see(self, sight: Any) -> None:
        """Called after every move, with what the player saw of it."""

    def choose(self, moves: Sequence[Move]) -> Move:
        return self.random.choice(moves)

    def interject(self, moves: Sequence[Move]) -> Move | None:
        """A move out of turn, or None to stay silent."""
        return self.random.choice(moves) if self.random.random() < 0.1 else None


class Game(ABC):
    """States and moves are values that never change and can be hashed. Players have perfect recall."""

    name: str = "game"
    players: tuple[str, ...]
    agents: ClassVar[Mapping[str, type[Agent]]] = {"random": Agent}  # the first is the default
    atoms: Iterable[str] = ()  # needed only for those that are rarely true, to tell them from typing errors
    move_limit: int = 1000  # `play` stops an endless game here, as a draw
    _par = 0  # the payoff above which a seat has won
    _in_its_records = False  # whether a record's other keys say all that the arguments do
    _settings: Mapping[str, object] = {}

    def __new__(cls, *arguments: Any, **named: Any) -> Self:
        """Keeps the arguments for records, which would otherwise be read as another game."""
        game = super().__new__(cls)
        if not cls._in_its_records:
            vars(game)["_settings"] = settings.given(cls, arguments, named)
        return game

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def turn(self, state: State) -> Sequence[str]:
        """A list of who moves: a player, CHANCE, several at once (a move is then a tuple), or nobody at the end."""

    @abstractmethod
    def moves(self, state: State, mover: str) -> Sequence[Move]:
        """The legal moves."""

    @abstractmethod
    def after(self, state: State, move: Move) -> State: ...

    @abstractmethod
    def sees(self, state: State, move: Move, player: str | None) -> Hashable:
        """What a player sees of a move made in this state. That should include their own moves.

        With None, what is public.
        """

    @abstractmethod
    def payoffs(self, state: State) -> Mapping[str, float]:
        """Each player's score at the end."""

    def facts(self, state: State) -> Iterable[str] | Mapping[str, bool | int | str]:
        """What formulas can speak of: the true atoms, or a table of values."""
        return ()

    def odds(self, state: State, move: Move) -> int:
        """A whole number in proportion to the probability of a move by chance."""
        return 1

    def interjections(self, state: State) -> Mapping[str, Sequence[Move]]:
        """Public moves that players may make before whoever's turn it is."""
        return {}

    def describe(self, state: State, move: Move) -> str:
        movers = self.turn(state)
        parts = move if len(movers) > 1 else [move]
        return "; ".join(f"{mover}: {part}" for mover, part in zip(movers, parts, strict=True))

    def record(self, moves: Iterable[object] = (), **keys: Any) -> Record:
        """The record of these moves. `keys` are those of a record file, such as `hands`."""
        opening = self._opening({**keys, "moves": moves})
        return self._record_type()(self, opening, reading.items(moves, "moves"))

    @cached_property
    def _inspected(self) -> Self:
        from games.inspection import inspect_game

        inspect_game(self)
        return self

    @classmethod
    def _for_record(cls, document: Mapping[str, Any]) -> Self:
        return cls(**settings.arguments(cls, document))

    def _sights(self, state: State, move: Move, following: State, player: str | None) -> Hashable:
        """The same as `sees`, for a game that can use the state after the move."""
        return self.sees(state, move, player)

    def _sight_in_words(self, player: str, sight: Any) -> str:
        return f"{player} sees {'nothing' if sight in (None, ()) else _words(sight)}"

    def _values(self, state: State) -> Mapping[Atom, Value]:
        facts = self.facts(state)
        return valuations.values_of(facts if isinstance(facts, Mapping) else list(facts))

    def _value(self, state: State, values: Mapping[Atom, Value], symbol: Atom) -> Value:
        if symbol not in values and not isinstance(self._symbols.get(symbol, False), bool):
            raise BadRules(
                f"facts gives {symbol} a value in some states only; give it one such as 'unset' in the others"
            )
        return values.get(symbol, False)

    @cached_property
    def _symbols(self) -> Mapping[Atom, Value]:
        """The declared atoms and those of some random games, each with one of its values."""
        from games.playing import playout

        found = valuations.values_of(list(self.atoms)) | dict(self._values(self.start()))
        for seed in range(_TRIAL_GAMES):
            for *_, state in playout(self, [Agent] * len(self.players), Random(seed)):
                found |= self._values(state)
        return found

    def _may_hold(self, symbol: Atom) -> bool:
        return symbol in self._symbols

    @property
    def _title(self) -> str:
        return self.name

    def _move_name(self, move: Move) -> str:
        return _words(move)

    def _name(self, moves: Sequence[Move]) -> str:
        """The name of a history."""
        return " / ".join(map(self._move_name, moves)) or "start"

    def _named(self, name: str) -> Sequence[Move]:
        from games.histories import options

        state, moves = self.start(), []
        for words in [] if name == "start" else name.split(" / "):
            legal = {self._move_name(move): move for move, _ in options(self, state)}
            if words.strip() not in legal:
                raise IllegalMove(f"in the history {name}, '{words}' is none of the legal moves: {listing(legal)}")
            moves.append(legal[words.strip()])
            state = self.after(state, moves[-1])
        return moves

    def _looks(self, state: State, move: Move) -> Hashable:
        """How a move looks in public. A player's choices that look alike share a weight of 1."""
        return self.sees(state, move, None)

    def _preparing(self, state: State) -> bool:
        """Whether this comes before turn 0."""
        return False

    def _chance(self, state: State, random: Random) -> Move:
        if not (moves := self.moves(state, CHANCE)):
            raise InputError("it is the turn of chance, which has no legal move")
        return random.choices(moves, [self.odds(state, move) for move in moves])[0]

    def _at_random(self, random: Random) -> tuple[int, Mapping[str, float]] | None:
        """The length and payoffs of a game among random agents, for a game that has a faster way to play one."""
        return None

    def _read(self, state: State, written: object) -> Move:
        """The move that a user or a file means."""
        movers = self.turn(state)
        for move in (move for moves in self.interjections(state).values() for move in moves):
            if _is_written(move, written):
                return move
        parts = reading.items(written, "a move of several players") if len(movers) > 1 else [written]
        if len(parts) != len(movers):
            raise IllegalMove(f"{listing(movers)} each make one move, but {len(parts)} are given")
        chosen = []
        for mover, part in zip(movers, parts, strict=True):
            legal = self.moves(state, mover)
            if not (found := [move for move in legal if _is_written(move, part)]):
                raise IllegalMove(f"the legal moves of {mover} are {listing(legal)}")
            chosen.append(found[0])
        return tuple(chosen) if len(movers) > 1 else chosen[0]

    def _written(self, state: State, move: Move) -> object:
        return _plain(move)

    def _opening(self, document: Mapping[str, Any]) -> list[object]:
        """The moves before turn 0, from a record's keys."""
        documents.fields(document, "a record", [], ["game", "moves", "settings"])
        return []

    def _header(self, opening: Sequence[Move]) -> dict[str, Any]:
        """The keys that `_opening` reads."""
        return {}

    def _header_in(self, folder: Path) -> dict[str, Any]:
        """Those that depend on where the record is saved."""
        return {}

    def _record_type(self) -> type[Record]:
        from games.records import Record

        return Record


def _plain(move: object) -> object:
    if isinstance(move, tuple | list):
        return [_plain(part) for part in move]
    return move if isinstance(move, str | int) else str(move)


def _is_written(move: Move, written: object) -> bool:
    return bool(move == written) or str(_plain(move)) == str(_plain(written))


def _words(move: Move) -> str:
    return "(" + ", ".join(map(_words, move)) + ")" if isinstance(move, tuple) else str(move)
