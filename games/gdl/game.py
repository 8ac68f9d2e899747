"""A GDL, GDL-II or GDL-III description, as a game."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from operator import contains
from pathlib import Path
from typing import Any, Self

from games.catalog.names import GDL_EXAMPLES
from games.gdl.atoms import atom_of
from games.gdl.introspection import Introspection
from games.gdl.kif import Term, term_of, written
from games.gdl.reasoner import RANDOM, Joint, Node, Reasoner, State
from games.gdl.rules import Program
from games.gdl.slips import report_slips
from games.rules.contract import CHANCE, Game, IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import commas
from kripke.formats import documents

EXAMPLES = Path(__file__).with_name("examples")


class GdlGame(Game):
    """A game from the text of its rules in GDL, GDL-II or GDL-III. `GdlGame.load` reads a file.

    The role `random` is chance, and the fluents are the atoms. A move has a term for each role.

    >>> from games.gdl import GdlGame
    >>> record = GdlGame.load("kuhn-poker").record([["noop", "noop", "(deal king jack)"]])
    >>> record.holds("K_ann holds(ann, king) & ~Kw_bob holds(ann, king)")
    True
    """

    name = "gdl"
    keeps_settings = False
    record_type = "games.gdl.situations:GdlRecord"
    histories_type = "games.gdl.situations:GdlHistories"
    winning_above = 50
    trial_games = 0  # `gdl.check` is the thorough way

    def __init__(self, text: str) -> None:
        self.text, self._path, self._reasoner = text, "", _reasoner_for(Program(text))
        self.roles = self._reasoner.names
        self.players = tuple(role for role in self.roles if role != RANDOM)
        if CHANCE in self.players:
            raise InputError(f"the role {CHANCE} would be mistaken for chance itself; call it random, or rename it")
        self._movers = [CHANCE if role == RANDOM else role for role in self.roles]
        self._at, self._step = lru_cache(1 << 10)(self._reasoner.at), lru_cache(1 << 10)(self._stepped)

    @classmethod
    def load(cls, path: documents.FilePath) -> Self:
        """From a file, or by name one of the examples."""
        text = documents.read_text(EXAMPLES / f"{path}.gdl" if path in GDL_EXAMPLES else path)
        with reading.within(path):
            game = cls(text)
        game._path = str(path) if path in GDL_EXAMPLES else str(Path(path).absolute())
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text,), {"_path": self._path}

    def start(self) -> State:
        return self._reasoner.start

    def turn(self, state: State) -> Sequence[str]:
        return () if self._at(state).terminal else self._movers

    def moves(self, state: State, mover: str) -> Sequence[Term]:
        return self._at(state).legal[self._movers.index(mover)]

    def after(self, state: State, move: Move) -> State:
        return self._step(state, move)[0]

    def sees(self, state: State, move: Move, player: str | None) -> Hashable:
        """A player's own move and percepts. Nothing is public."""
        return player and self._reasoner.sight(self.roles.index(player), self._joint(move), self._step(state, move)[1])

    def payoffs(self, state: State) -> Mapping[str, float]:
        """A role without a goal value gets 0, and one with several the highest."""
        return {p: max(self._reasoner.goals(self._at(state), self.roles.index(p)), default=0) for p in self.players}

    def facts(self, state: State) -> list[str]:
        return [str(atom_of(fluent)) for fluent in sorted(state, key=written)]

    def describe(self, state: State, move: Move) -> str:
        legal, moves = self._at(state).legal, list(zip(self.roles, self._joint(move), strict=True))
        active = [each for each, own in zip(moves, legal, strict=True) if len(own) > 1 or own[0] != "noop"]
        return "; ".join(f"{role}: {written(own)}" for role, own in active or moves)

    @property
    def display_name(self) -> str:
        return Path(self._path).stem or self.name

    def _joint(self, move: Move) -> Joint:
        joint: Joint = move if len(self.roles) > 1 else (move,)
        return joint

    def _stepped(self, state: State, move: Move) -> tuple[State, set[Term]]:
        return self._reasoner.after(self._at(state), self._joint(move))

    def move_name(self, move: Move) -> str:
        return self._reasoner.words(self._joint(move))

    def sight_in_words(self, player: str, sight: Any) -> str:
        return f"{player} does {written(sight[0])}, and sees {' '.join(sorted(map(written, sight[1]))) or 'nothing'}"

    def read_move(self, state: State, given: object) -> Move:
        if (
            (isinstance(given, tuple) or len(self.roles) == 1)
            and all(map(contains, self._at(state).legal, parts := self._joint(given)))
            and len(parts) == len(self.roles)
        ):
            return given
        texts = (
            [given] if len(self.roles) == 1 and not isinstance(given, list) else reading.items(given, "a joint move")
        )
        if len(texts) != len(self.roles):
            raise IllegalMove(f"{commas(self.roles)} each make one move, but {len(texts)} are given")
        joint = tuple(map(term_of, texts))
        for role, move, legal in zip(self.roles, joint, self._at(state).legal, strict=True):
            if move not in legal:
                raise IllegalMove(f"the legal moves of {role} are {commas(map(written, legal)) or 'none'}")
        return joint if len(joint) > 1 else joint[0]

    def write_move(self, state: State, move: Move) -> object:
        return list(map(written, self._joint(move)))

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        documents.fields(document, "a record", [], ["game", "rules", "moves"])
        return []

    def view_keys(self, folder: Path | None) -> dict[str, Any]:
        return self.write_opening((), folder)

    def write_opening(self, opening: Sequence[Move], folder: Path | None) -> dict[str, Any]:
        if not self._path:
            raise InputError("a record names the file with its rules; save game.text, and open it with GdlGame.load")
        if folder is not None and Path(self._path).is_absolute():
            return {"rules": Path(os.path.relpath(self._path, folder)).as_posix()}
        return {"rules": self._path}


def _reasoner_for(program: Program) -> Reasoner:
    report_slips(program)
    return Introspection(program) if program.introspects else Reasoner(program)


def reasoner_of(game: GdlGame) -> Reasoner:
    return game._reasoner


def node_at(game: GdlGame, state: State) -> Node:
    return game._at(state)
