"""A game without a record: all its histories at once."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, Self

from formulas import syntax as s
from formulas.operators import Name
from formulas.time import require_timeless, speaks_of_time
from games.records import timed
from games.records.assumed import Assumed
from games.records.panel import Panel
from games.records.record import Record, history_of, played, under
from games.records.turns import Turns
from games.rules.agent import Agent
from games.rules.contract import Game, record_class
from games.rules.history import History
from games.rules.playouts import playout
from games.rules.strategies import Strategy
from kripke import Explanation, InputError, Refusal, WorldSet, reading
from kripke.errors import plural
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.structure import Structure
from kripke.runtime.limits import TimeLimit
from kripke.situation import assumptions_of, reason_in
from kripke.truth import Listed, Truth

_SEEDS = 100


class Histories(Turns):
    """All histories of a game at one turn, by default turn 0. None is actual, so a formula must hold in each.

    >>> import games
    >>> games.load("monty-hall").holds("AF terminal & EF goal(guest, 100)")
    True
    """

    def __init__(self, game: Game) -> None:
        self.game, self._turn, self._last = game, 0, game.move_limit
        self._turn_chosen = False
        self._assumed = Assumed()

    @cached_property
    def _sample(self) -> Record:
        """One game at turn 0, for its rules, its atoms and what is assumed."""
        game, opening = self.game, []
        if game.in_opening(game.start()):
            for _, move, following in playout(game, self._seats, Random(0)):
                opening.append(move)
                if not game.in_opening(following):
                    break
        return under(record_class(game)(game, opening, ()), self._assumed)

    @property
    def _seats(self) -> Sequence[type[Agent]]:
        return self._assumed.seats or [Agent] * len(self.agents)

    @property
    def agents(self) -> tuple[str, ...]:
        """The players. In GDL those are the roles, without `random`."""
        return self.game.players

    @property
    def actual(self) -> tuple[str, ...]:
        return ()

    @property
    def story(self) -> list[str]:
        """A line for each turn up to this one."""
        return ["the start", *(f"every history of {plural(turn, 'move')}" for turn in range(1, self._turn + 1))]

    def assume(
        self,
        strategy: Strategy | Sequence[Strategy] | None = None,
        *,
        noise: int | float | Fraction | str = 0,
        conventions: Sequence[object] = (),
    ) -> Self:
        """The histories in which everyone follows these strategies, as for `Record.assume`."""
        if conventions:
            raise InputError("a convention is about the moves of a record; kripke play makes one")
        other = copy.copy(self)
        other._assumed = self._assumed.instead(self.game, strategy, noise, ())
        other._assumed.profile(self.game)  # it may object
        vars(other).pop("_sample", None)
        return other

    def at(self, world: Any) -> Any:
        """The record of one history, by its name. If a turn was chosen, the history must have that many moves."""
        start = history_of(self._sample)
        moves = History.moves_named(start, reading.name(world, "a history"))
        state, opening = self.game.start(), 0
        while opening < len(moves) and self.game.in_opening(state):
            state, opening = self.game.after(state, moves[opening]), opening + 1
        record = under(record_class(self.game)(self.game, moves[:opening], moves[opening:]), self._assumed)
        if self._turn_chosen and record.turn != self._turn:
            raise InputError(f"the history {world} has {plural(record.turn, 'move')}, but the turn is {self._turn}")
        return record.with_actions(self._actions)

    def knows(self, player: Name | None = None) -> Panel:
        """Knowledge belongs to one history, so this takes the first seeded game that is long enough."""
        for seed in range(_SEEDS):
            if (record := played(self.game, self._seats, seed)).turn >= self._turn:
                record = under(record.at_turn(self._turn), self._assumed)
                return replace(
                    record.knows(player), move=f"in one history, {record.actual[0]}; choose another with --at"
                )
        raise InputError(f"none of {_SEEDS} random games lasts {plural(self._turn, 'move')}; give a record")

    def _moved_to(self, turn: int) -> Self:
        other = copy.copy(self)
        other._turn, other._turn_chosen = turn, True
        return other

    @property
    def _assumptions(self) -> Sequence[str]:
        return assumptions_of(self._sample) if self._assumed else ()

    def _require_symbol(self, symbol: s.Atom | s.Variable) -> None:
        self._sample._require_symbol(symbol)

    def _listed(self, root: s.Node, **how: bool) -> tuple[Structure, Column]:
        with self._pointing_to_records():
            return timed.listed(history_of(self._sample), root, self._turn, **how)

    @contextmanager
    def _pointing_to_records(self) -> Iterator[None]:
        try:
            yield
        except TimeLimit:
            raise
        except Refusal as refusal:
            advice = f"To ask about one deal or play, make a record of it: kripke play {self.game.name} -o game.json"
            raise Refusal(f"{refusal}. {advice}" if "deals" in str(refusal) else str(refusal)) from None

    def _truth(self, formula: s.Formula, *, reduce: bool = True, local: bool = False) -> Truth:
        if not speaks_of_time(formula):
            return super()._truth(formula, reduce=reduce)
        structure, values = self._listed(formula, apart=not reduce)
        return Listed(structure, values.where())

    def _where(self, formula: s.Formula) -> WorldSet:
        if not speaks_of_time(formula):
            return super()._where(formula)
        structure, values = self._listed(formula, with_views=True)
        return WorldSet(structure, values.where())

    def _values(self, term: s.Term) -> list[Value]:
        return list(self._listed(term)[1].values) if speaks_of_time(term) else super()._values(term)

    def _reason(self, formula: s.Formula) -> Explanation:
        """In a history where it fails, if there is one."""
        if not speaks_of_time(formula):
            return super()._reason(formula)
        structure, values = self._listed(formula)
        world = (structure.worlds - values.where() or structure.worlds).first()
        return reason_in(self.at(structure.naming.name(world)), formula)

    def _structure(self, roots: Sequence[s.Node], *, reduce: bool = True, local: bool = False) -> Structure:
        require_timeless(roots)
        return self._listed(s.TRUE, with_views=True, apart=not reduce)[0]

    def _overview(self, roots: Sequence[s.Node], limit: int) -> Structure:
        hint = "This is the start. Choose a later turn with --turn."
        return replace(self._structure([]), notes=() if self._turn else (hint,))

    def _drawn(self, formula: s.Formula | None, limit: int) -> tuple[Structure, Bits | None]:
        if formula is None or not speaks_of_time(formula):
            return super()._drawn(formula, limit)
        structure, values = self._listed(formula, with_views=True)
        return structure, values.where()

    def __repr__(self) -> str:
        return f"<Histories: {self.game.display_name}, {plural(self._turn, 'move')}>"
