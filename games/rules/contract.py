"""What a game must say about itself. Playing, records and knowledge all follow from it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from games.rules import settings
from games.rules.agent import Agent
from kripke import InputError, reading
from kripke.errors import commas
from kripke.formats import documents

if TYPE_CHECKING:
    from games import Record, View

CHANCE = "chance"
State = Any
Move = Any


class IllegalMove(InputError):
    """A move that the rules forbid. The message names the rule."""


class BadRules(InputError):
    """A game that does not keep to the contract."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem if problem.startswith("in the rules") else f"in the rules of the game: {problem}")


class Game(ABC):
    """The rules of any game: give `players` and the six abstract methods. For cards, CardGame is shorter and faster.

    States and moves are values that never change and can be hashed. Players have perfect recall.

    >>> import games
    >>> class Coin(games.Game):
    ...     players = ("ann", "bob")
    ...     def start(self): return None
    ...     def turn(self, state): return [] if state else [games.CHANCE]
    ...     def moves(self, state, mover): return ["heads", "tails"]
    ...     def after(self, state, move): return move
    ...     def sees(self, state, move, player): return move if player == "ann" else None
    ...     def payoffs(self, state): return {}
    ...     def facts(self, state): return [state] if state else []
    >>> Coin().record(["heads"]).holds("K_ann heads & ~Kw_bob heads")
    True
    """

    name: str = "game"
    players: tuple[str, ...]
    agents: ClassVar[Mapping[str, type[Agent]]] = {"random": Agent}  # the first is the default
    atoms: Iterable[str] = ()  # needed only for those that are rarely true, to tell them from typing errors
    move_limit: int = 1000  # `play` stops an endless game here, as a draw
    winning_above: float = 0  # the payoff above which a seat has won
    record_type: type[Record] | str = "games:Record"  # the class of its records, or where to find that
    view_type: type[View] | str = "games:View"  # the same for its players' views
    histories_type: str = "games.records.histories:Histories"  # and for all its histories at once
    keeps_settings = True  # whether records keep the arguments of the class; if not, `for_record` finds them
    invites_interjections = True  # whether `play` offers agents the moves out of turn, or only records may have them
    trial_games = 5  # random games that are played first, to catch slips in the rules

    def __new__(cls, *arguments: Any, **named: Any) -> Self:
        """Keeps the arguments for records, which would otherwise be read as another game."""
        game = super().__new__(cls)
        if cls.keeps_settings:
            settings.keep(game, arguments, named)
        return game

    # The rules

    @abstractmethod
    def start(self) -> State:
        """The state before any move, even before the deal."""

    @abstractmethod
    def turn(self, state: State) -> Sequence[str]:
        """A list of who moves: a player, CHANCE, several at once (a move is then a tuple), or nobody at the end."""

    @abstractmethod
    def moves(self, state: State, mover: str) -> Sequence[Move]:
        """The legal moves."""

    @abstractmethod
    def after(self, state: State, move: Move) -> State:
        """The state that a legal move leads to."""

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

    def in_opening(self, state: State) -> bool:
        """Whether the next move, such as the deal, comes before turn 0."""
        return False

    def continues_turn(self, state: State) -> bool:
        """Whether the next move is part of the turn before it, as drawing a new card may be."""
        return False

    def is_seen_by_all(self, state: State, move: Move) -> bool:
        """A promise that all see this move whole, as with a vote: in no state does another look like it in public."""
        return False

    def offered_moves(self, state: State, mover: str) -> Sequence[Move]:
        """The moves that an agent may choose from: those of `moves` that `after` does not reject."""
        return self.moves(state, mover)

    def public_look(self, state: State, move: Move) -> Hashable:
        """How a choice looks in public. For probabilities, a player's choices that look alike share a weight of 1."""
        return self.sees(state, move, None)

    # Words

    @property
    def display_name(self) -> str:
        """The game's name in titles and messages."""
        return self.name

    def describe(self, state: State, move: Move) -> str:
        """The move in words, for the story of a game."""
        movers = movers_of(self, state, move)
        parts = move if len(movers) > 1 else [move]
        return "; ".join(f"{mover}: {part}" for mover, part in zip(movers, parts, strict=True))

    def move_name(self, move: Move) -> str:
        """The move as a part of a history's name."""
        return _words(move)

    def sight_in_words(self, player: str, sight: Any) -> str:
        """What `sees` gave, for a page."""
        return f"{player} sees {'nothing' if sight in (None, ()) else _words(sight)}"

    # Playing faster

    def chance_move(self, state: State, random: Random) -> Move:
        """A move by chance, with the odds of `odds`. Override it where the moves are too many to list."""
        if not (moves := self.moves(state, CHANCE)):
            raise InputError("it is the turn of chance, which has no legal move")
        return random.choices(moves, [self.odds(state, move) for move in moves])[0]

    def random_playout(self, random: Random) -> tuple[int, Mapping[str, float]] | None:
        """The length and payoffs of a game among random agents, if the class itself has a faster way to play one."""
        return None

    # Records

    def record(self, moves: Iterable[object] = (), **keys: Any) -> Record:
        """The record of these moves. `keys` are those of a record file, such as `hands`."""
        opening = self.read_opening({**keys, "moves": moves})
        return record_class(self)(self, opening, reading.items(moves, "moves"))

    @classmethod
    def for_record(cls, document: Mapping[str, Any]) -> Self:
        """The game that the contents of a record file are about."""
        return cls(**settings.arguments(cls, document))

    def view(self, player: object, moves: Iterable[object] = (), **keys: Any) -> View:
        """A player's view of these moves. `keys` are those of its file, such as `hands`."""
        moves = reading.items(moves, "moves")
        return view_class(self)(self, {**keys, "player": player} | ({"moves": moves} if moves else {}))

    @classmethod
    def for_view(cls, document: Mapping[str, Any]) -> Self:
        """The game that a player's view is about. Override it, with `view_keys`, if `for_record` needs secrets."""
        return cls.for_record(document)

    def view_keys(self, folder: Path | None) -> dict[str, Any]:
        """The keys that `for_view` reads, besides the settings. They must be public."""
        return {}

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        """The moves before turn 0, from a record's keys."""
        documents.fields(document, "a record", [], ["game", "moves", "settings"])
        return []

    def write_opening(self, opening: Sequence[Move], folder: Path | None) -> dict[str, Any]:
        """The keys that `read_opening` reads. `folder` is where the record is being saved, if it is."""
        return {}

    def read_turn(self, state: State, written: object) -> list[object]:
        """The moves in one entry of a record's "moves", each for `read_move`. By default an entry is one move."""
        return [written]

    def write_turn(self, states: Sequence[State], moves: Sequence[Move]) -> list[object]:
        """The entries for the moves of one turn. `states` are those before each move, and the one after the last."""
        return list(map(self.write_move, states, moves))

    def read_move(self, state: State, written: object) -> Move:
        """The move that a user or a file means. Raises IllegalMove."""
        movers = self.turn(state)
        for move in (move for moves in self.interjections(state).values() for move in moves):
            if _is_written(move, written):
                return move
        parts = reading.items(written, "a move of several players") if len(movers) > 1 else [written]
        if len(parts) != len(movers):
            raise IllegalMove(f"{commas(movers)} each make one move, but {len(parts)} are given")
        chosen = []
        for mover, part in zip(movers, parts, strict=True):
            legal = self.moves(state, mover)
            if not (found := [move for move in legal if _is_written(move, part)]):
                raise IllegalMove(f"the legal moves of {mover} are {commas(legal)}")
            chosen.append(next((move for move in found if move == part), found[0]))
        return joint(chosen)

    def write_move(self, state: State, move: Move) -> object:
        """The move as text, a number or a list, for a file."""
        return _plain(move)


def movers_of(game: Game, state: State, move: Move) -> Sequence[str]:
    """Whoever makes the move out of turn, or else those on turn."""
    return [player for player, moves in game.interjections(state).items() if move in moves][:1] or game.turn(state)


def joint(parts: Sequence[Move]) -> Move:
    """The move that these parts make, one for each mover."""
    return tuple(parts) if len(parts) > 1 else parts[0]


def record_class(game: Game) -> type[Record]:
    """Games name the class of their records, so that they need not import it, or the engines behind it."""
    found: type[Record] = resolve_name(game.record_type) if isinstance(game.record_type, str) else game.record_type
    return found


def view_class(game: Game) -> type[View]:
    found: type[View] = resolve_name(game.view_type) if isinstance(game.view_type, str) else game.view_type
    return found


def _plain(move: object) -> object:
    if isinstance(move, tuple | list):
        return [_plain(part) for part in move]
    return move if isinstance(move, str | int) else str(move)


def _is_written(move: Move, written: object) -> bool:
    return bool(move == written) or str(_plain(move)) in (text := str(_plain(written)), text.strip())


def _words(move: Move) -> str:
    return "(" + ", ".join(map(_words, move)) + ")" if isinstance(move, tuple) else str(move)
