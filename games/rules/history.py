"""A history: the moves of one game from its start, checked against the rules."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import Random
from typing import Any, ClassVar, Self

from formulas.syntax import Atom
from games.rules.agent import Agent
from games.rules.choices import weighted_moves
from games.rules.contract import BadRules, Game, IllegalMove, Move, State
from games.rules.inspection import inspect_once
from games.rules.playouts import playout
from games.rules.premises import Clue, Premises
from kripke import InputError, reading
from kripke.building.valuations import values_of
from kripke.errors import commas, unknown
from kripke.explicit.columns import Value
from kripke.runtime.checkpoints import checkpoint

Spot = tuple[str, str]  # a row and a column of the knowledge panel: a card and a place, or an atom and ""
Facts = Mapping[Atom, Value]
_GAMES_FOR_ATOMS = 100


@dataclass(frozen=True, eq=False)
class History:
    """What happened, how it is named, and what formulas can say of it and of the histories that look like it."""

    game: Game
    moves: tuple[Move, ...]  # with those of the opening
    states: tuple[State, ...]  # one more than the moves
    ends: tuple[int, ...]  # for each turn from 0 on, how many moves have been made by its end
    work: dict[Hashable, Any] = field(default_factory=dict)  # what engines keep, for all turns of this game to use
    premises: Premises = field(default_factory=Premises)  # for all turns too

    advice_on_atoms: ClassVar[str] = "(if it is just rarely true, list it in the game's `atoms`)"
    forbidding: ClassVar[tuple[type[Exception], ...]] = ()  # what `after` may raise to rule out a move that was listed

    @classmethod
    def read(cls, game: Game, opening: Iterable[object], later: Iterable[object]) -> Self:
        """From moves as a user or a file writes them. Raises IllegalMove."""
        inspect_once(game)
        states, moves = [game.start()], list[Move]()

        def add(written: object, what: str) -> None:
            try:
                is_turn = game.turn(states[-1]) and not game.in_opening(states[-1])
                for part in game.read_turn(states[-1], written) if is_turn else [written]:
                    if not game.turn(states[-1]):
                        raise IllegalMove("the game is over")
                    moves.append(game.read_move(states[-1], part))
                    states.append(game.after(states[-1], moves[-1]))
            except BadRules:
                raise
            except InputError as error:
                raise IllegalMove(f"{what} is illegal: {error}") from None

        for written in opening:
            if not game.in_opening(states[-1]):
                raise IllegalMove(f"the opening is over before {reading.shown(written)}")
            add(written, "the opening" if moves else "the deal")
        if game.in_opening(states[-1]):
            raise IllegalMove(f"the opening is not over: it is the turn of {commas(game.turn(states[-1]))}")
        start = len(moves)
        for number, written in enumerate(later, 1):
            checkpoint()
            add(written, f"move {number} ({reading.quoted(written)})")
        starts = [n for n in range(start, len(moves)) if n == start or not game.continues_turn(states[n])]
        return cls(game, tuple(moves), tuple(states), (*starts, len(moves)))

    @property
    def turn(self) -> int:
        return len(self.ends) - 1

    @property
    def opening(self) -> int:
        """How many moves come before turn 0."""
        return self.ends[0]

    @property
    def spans(self) -> list[tuple[int, int]]:
        """For each turn, where its moves start and end. Those of turn 0 are the opening."""
        return list(pairwise([0, *self.ends]))

    def until(self, turn: int) -> Self:
        if turn == self.turn:  # with all that it has cached
            return self
        end = self.ends[turn]
        return replace(self, moves=self.moves[:end], states=self.states[: end + 1], ends=self.ends[: turn + 1])

    def after_moves(self, number: int) -> Self:
        """As `until`, but it may end within a turn."""
        ends = (*(end for end in self.ends if end < number), number)
        return replace(self, moves=self.moves[:number], states=self.states[: number + 1], ends=ends, work={})

    def given(self, premises: Premises) -> Self:
        """The same moves under other premises. What engines keep is apart for each."""
        if premises == self.premises:
            return self
        return replace(self, premises=premises, work=self.work.setdefault(("work", premises), {}))

    @property
    def clues(self) -> list[Clue]:
        """Those that count by now."""
        return [clue for clue in self.premises.clues if clue.counts_from <= len(self.moves)]

    def rounds_of_clues(self, moves: int, convention: bool) -> list[list[Clue]]:
        """What was announced after so many moves, one by one. Or else what the next move means, all at once."""
        found = [clue for clue in self.clues if clue.moves == moves and bool(clue.convention) == convention]
        return [found] if convention and found else [[clue] for clue in found]

    def owner(self, symbol: Atom) -> str | None:
        """The player whose agent's `facts` give the atom, if it is none of the game's."""
        return self.premises.profile.owner(symbol) if self.premises.profile else None

    def instead(self, moves: Sequence[Move]) -> Self:
        """Another history of the game, with as long an opening."""
        return self.read(self.game, moves[: self.opening], moves[self.opening :])

    def seen_by(self, player: str | None) -> list[Any]:
        return [self.game.sees(state, move, player) for state, move in zip(self.states, self.moves, strict=False)]

    @property
    def story(self) -> list[str]:
        told = [self.game.describe(state, move) for state, move in zip(self.states, self.moves, strict=False)]
        first, *later = ["; ".join(filter(None, told[start:end])) for start, end in self.spans]
        return self.with_announcements([first or "the start", *later])

    def announced(self, turn: int) -> list[str]:
        """In words, what was announced at the end of a turn."""
        clues = (clue for clue in self.clues if clue.moves == self.ends[turn] and not clue.convention)
        return [f"announced: {clue.formula}" for clue in clues]

    def with_announcements(self, story: Sequence[str]) -> list[str]:
        return ["; ".join([words, *self.announced(turn)]) for turn, words in enumerate(story)]

    # Names

    def name_of(self, moves: Sequence[Move]) -> str:
        """The name of the history with these moves, which looks like this one in public."""
        return " / ".join(map(self.game.move_name, moves)) or "start"

    def moves_named(self, name: str) -> Sequence[Move]:
        state, moves = self.game.start(), []
        for words in [] if name == "start" else map(str.strip, name.split(" / ")):
            legal = {self.game.move_name(move): move for move, _ in weighted_moves(self.game, state)}
            if words not in legal:
                raise IllegalMove(f"in the history {name}, '{words}' is none of the legal moves: {commas(legal)}")
            moves.append(legal[words])
            state = self.game.after(state, moves[-1])
        return moves

    def portrait(self, name: str) -> str | None:
        """Lines that show the named history in a diagram better than its name would."""
        return None

    # Atoms

    def facts_in(self, state: State) -> Facts:
        facts = self.game.facts(state)
        return values_of(facts if isinstance(facts, Mapping) else list(facts))

    def value(self, state: State, symbol: Atom) -> Value:
        facts = self.facts_in(state)
        if symbol not in facts and not isinstance(self._usual_atoms.get(symbol, False), bool):
            raise BadRules(
                f"facts gives {symbol} a value in some states only; give it one such as 'unset' in the others"
            )
        return facts.get(symbol, False)

    def require_atom(self, symbol: Atom) -> None:
        """Raise InputError for an atom that is probably a typing error."""
        if symbol not in self._usual_atoms and all(symbol not in self.facts_in(each) for each in self._own_states):
            raise unknown("atom", symbol, self._usual_atoms, self.advice_on_atoms)

    @property
    def _own_states(self) -> Sequence[State]:
        """Those of this history that have facts."""
        return self.states

    @property
    def _usual_atoms(self) -> Facts:
        """The declared atoms and those of some random games, each with one of its values. The game keeps them."""
        if "_usual_atoms" not in vars(self.game):
            found = values_of(list(self.game.atoms))
            for state in self._sample_states():
                found |= self.facts_in(state)
            vars(self.game)["_usual_atoms"] = found
        usual: Facts = vars(self.game)["_usual_atoms"]
        return usual

    def _sample_states(self) -> Iterator[State]:
        yield self._own_states[0]
        for seed in range(_GAMES_FOR_ATOMS):
            checkpoint()
            yield from (state for *_, state in playout(self.game, [Agent] * len(self.game.players), Random(seed)))

    # The knowledge panel

    def spots_in(self, state: State) -> Collection[Spot]:
        """Those that are true in the state."""
        facts = self.facts_in(state).items()
        return [(str(atom) if v is True else f"{atom} = {v}", "") for atom, v in facts if v is not False]

    def spots(self, possible: Iterable[Spot]) -> Sequence[Spot]:
        """Those that the panel has at this turn, given all that some player considers possible."""
        return sorted(set(possible))
