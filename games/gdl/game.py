"""A GDL or GDL-II description, as a game."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import contains
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from formulas.names import nested
from formulas.syntax import Atom
from games.contract import CHANCE, Game, IllegalMove, Move
from games.gdl.kif import Term, may_match, symbols_in, term_of, written
from games.gdl.reasoner import RANDOM, Joint, Node, Reasoner, State
from games.gdl.rules import INIT, NEXT, relation_of
from games.names import GDL_EXAMPLES
from kripke import InputError, reading
from kripke.errors import listing
from kripke.files import documents

if TYPE_CHECKING:
    from games.records import Record

EXAMPLES = Path(__file__).with_name("examples")


class GdlGame(Game):
    """The role `random` is chance, and the fluents are the atoms. A move has a term for each role."""

    name = "gdl"
    _in_its_records = True
    _par = 50

    def __init__(self, text: str) -> None:
        self.text, self._path, self._reasoner = text, "", Reasoner(text)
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
        return [str(_atom(fluent)) for fluent in sorted(state, key=written)]

    def describe(self, state: State, move: Move) -> str:
        legal, moves = self._at(state).legal, list(zip(self.roles, self._joint(move), strict=True))
        active = [each for each, own in zip(moves, legal, strict=True) if len(own) > 1 or own[0] != "noop"]
        return "; ".join(f"{role}: {written(own)}" for role, own in active or moves)

    @property
    def _title(self) -> str:
        return Path(self._path).stem or self.name

    @property
    def _inspected(self) -> Self:
        return self

    def _joint(self, move: Move) -> Joint:
        joint: Joint = move if len(self.roles) > 1 else (move,)
        return joint

    def _stepped(self, state: State, move: Move) -> tuple[State, set[Term]]:
        here: Node = self._at(state)
        return self._reasoner.after(here, self._joint(move))

    def _values(self, state: State) -> Mapping[Atom, bool]:
        return dict.fromkeys(sorted(map(_atom, state), key=lambda atom: (atom.name, atom.args)), True)

    def _value(self, state: State, values: Mapping[Atom, Any], symbol: Atom) -> bool:
        if symbol in values or not self._is_outcome(symbol):
            return symbol in values
        here = self._at(state)
        if symbol.name == "terminal":
            return here.terminal
        return int(symbol.args[1]) in self._reasoner.goals(here, self.roles.index(symbol.args[0]))

    def _may_hold(self, symbol: Atom) -> bool:
        return self._is_outcome(symbol) or self._is_fluent(symbol)

    def _is_outcome(self, symbol: Atom) -> bool:
        """Whether it is `terminal` or like `goal(ann, 100)`, and no fluent has that name."""
        match symbol.name, symbol.args:
            case "terminal", ():
                return symbol.name not in self._fluent_names
            case "goal", (role, value) if role in self.roles and re.fullmatch("[0-9]{1,18}", value):
                return symbol.name not in self._fluent_names
        return False

    @cached_property
    def _fluent_names(self) -> set[str]:
        return {relation_of(shape)[0] for shape in self._shapes}

    def _is_fluent(self, symbol: Atom) -> bool:
        """Whether the file has these symbols, and some rule concludes a fluent of this shape."""
        arguments = [term_of(_as_kif(argument)) for argument in symbol.args]
        fluent = (symbol.name, *arguments) if arguments else symbol.name
        return self._vocabulary.issuperset(symbols_in(fluent)) and any(may_match(fluent, each) for each in self._shapes)

    @cached_property
    def _shapes(self) -> list[Term]:
        """A rule that concludes just a variable mostly keeps what is true, so the other rules say more."""
        program = self._reasoner.program
        heads = [
            *program.facts.get(NEXT, ()),
            *(rule.head for rule in program.rules.get(NEXT, ()) if ("true", rule.head[1]) not in rule.body),
        ]
        return [*self.start(), *(head[1] for head in heads), *(fact[1] for fact in program.facts.get(INIT, ()))]

    @cached_property
    def _vocabulary(self) -> set[str]:
        program = self._reasoner.program
        terms = [
            *(fact for own in program.facts.values() for fact in own),
            *(r.sentence for own in program.rules.values() for r in own),
        ]
        return {symbol for term in terms for symbol in symbols_in(term)}

    def _move_name(self, move: Move) -> str:
        return self._reasoner.words(self._joint(move))

    def _sight_in_words(self, player: str, sight: Any) -> str:
        return f"{player} does {written(sight[0])}, and sees {' '.join(sorted(map(written, sight[1]))) or 'nothing'}"

    def _read(self, state: State, given: object) -> Move:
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
            raise IllegalMove(f"{listing(self.roles)} each make one move, but {len(texts)} are given")
        joint = tuple(map(term_of, texts))
        for role, move, legal in zip(self.roles, joint, self._at(state).legal, strict=True):
            if move not in legal:
                raise IllegalMove(f"the legal moves of {role} are {listing(map(written, legal)) or 'none'}")
        return joint if len(joint) > 1 else joint[0]

    def _written(self, state: State, move: Move) -> object:
        return list(map(written, self._joint(move)))

    def _opening(self, document: Mapping[str, Any]) -> list[object]:
        documents.fields(document, "a record", [], ["game", "rules", "moves"])
        return []

    def _header(self, opening: Sequence[Move]) -> dict[str, Any]:
        if not self._path:
            raise InputError("a record names the file with its rules; save game.text, and open it with GdlGame.load")
        return {"rules": self._path}

    def _header_in(self, folder: Path) -> dict[str, Any]:
        return {"rules": Path(os.path.relpath(self._path, folder)).as_posix()} if Path(self._path).is_absolute() else {}

    def _record_type(self) -> type[Record]:
        from games.gdl.situations import GdlRecord

        return GdlRecord


@lru_cache(1 << 16)
def _atom(fluent: Term) -> Atom:
    return Atom(fluent) if isinstance(fluent, str) else Atom(str(fluent[0]), tuple(map(_argument, fluent[1:])))


def _argument(term: Term) -> str:
    return term if isinstance(term, str) else nested(str(term[0]), list(map(_argument, term[1:])))


def _as_kif(argument: str) -> str:
    """From f(a, g(b)) to (f a (g b))."""
    return re.sub(r"([^\s(),]+)\(", r"(\1 ", argument).replace(", ", " ")
