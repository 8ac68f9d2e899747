"""What can be asked about a GDL game: one history of it, or all those of some length."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from formulas import syntax as s
from formulas.operators import Name
from games.gdl.atoms import PossibleAtoms, atom_of
from games.gdl.game import GdlGame, node_at, reasoner_of
from games.knowledge.contract import Question
from games.knowledge.enumeration.engine import Enumeration
from games.records.panel import Panel
from games.records.record import Record, played
from games.records.turns import Turns
from games.rules.agent import Agent
from games.rules.contract import State
from games.rules.history import Facts, History
from kripke import InputError, reading
from kripke.errors import plural
from kripke.explicit.columns import Value
from kripke.explicit.structure import Structure
from kripke.situation import AnyNode

_SEEDS = 100


def _in_lower_case(root: AnyNode) -> AnyNode:
    """Symbols of GDL have no letter case."""

    def lowered(field: object) -> object:
        if isinstance(field, tuple):
            return tuple(map(lowered, field))
        return field.lower() if isinstance(field, str) else field

    def rebuilt(node: s.Node, children: list[Any]) -> Any:
        node = node.with_children(*children)
        return node if isinstance(node, s.Named | s.Event) else type(node)(*map(lowered, vars(node).values()))

    found: AnyNode = root.fold(rebuilt)
    return found


@dataclass(frozen=True, eq=False)
class GdlHistory(History):
    """The atoms are the fluents, `terminal` and goals such as `goal(ann, 100)`."""

    game: GdlGame

    advice_on_atoms = ""

    def facts_in(self, state: State) -> Facts:
        if type(self.game).facts is not GdlGame.facts:
            return super().facts_in(state)
        return dict.fromkeys(sorted(map(atom_of, state), key=lambda atom: (atom.name, atom.args)), True)

    def value(self, state: State, symbol: s.Atom) -> Value:
        if type(self.game).facts is not GdlGame.facts and symbol in self._usual_atoms:
            return super().value(state, symbol)
        if not self._possible.is_outcome(symbol):
            return symbol in map(atom_of, state)
        here = node_at(self.game, state)
        if symbol.name == "terminal":
            return here.terminal
        return int(symbol.args[1]) in reasoner_of(self.game).goals(here, self.game.roles.index(symbol.args[0]))

    def require_atom(self, symbol: s.Atom) -> None:
        if not self._possible.is_outcome(symbol) and not self._possible.is_fluent(symbol):
            super().require_atom(symbol)

    @cached_property
    def _possible(self) -> PossibleAtoms:
        if "possible atoms" not in self.work:
            self.work["possible atoms"] = PossibleAtoms(reasoner_of(self.game))
        possible: PossibleAtoms = self.work["possible atoms"]
        return possible


class GdlRecord(Record):
    game: GdlGame
    _history_type = GdlHistory

    def _checked(self, root: AnyNode) -> AnyNode:
        return super()._checked(_in_lower_case(root))


class Histories(Turns):
    """All histories of so many joint moves. None is actual."""

    def __init__(self, game: GdlGame) -> None:
        self.game, self._turn, self._last = game, 0, game.move_limit
        self._turn_chosen = False
        self._start = GdlHistory.read(game, (), ())

    @property
    def agents(self) -> tuple[str, ...]:
        """The roles, without `random`."""
        return self.game.players

    @property
    def actual(self) -> tuple[str, ...]:
        return ()

    @property
    def story(self) -> list[str]:
        """A line for each turn up to this one."""
        return ["the start", *(f"every history of {plural(turn, 'move')}" for turn in range(1, self._turn + 1))]

    def at(self, world: Any) -> Any:
        """The record of one history, by its name. If a turn was chosen, the history must have that many moves."""
        moves = self._start.moves_named(reading.name(world, "a history"))
        if self._turn_chosen and len(moves) != self._turn:
            raise InputError(f"the history {world} has {plural(len(moves), 'move')}, but the turn is {self._turn}")
        return GdlRecord(self.game, (), moves).with_actions(self._actions)

    def knows(self, player: Name | None = None) -> Panel:
        """Knowledge belongs to one history, so this takes the first seeded game that is long enough."""
        for seed in range(_SEEDS):
            if (record := played(self.game, [Agent] * len(self.agents), seed)).turn >= self._turn:
                record = record.at_turn(self._turn)
                return replace(
                    record.knows(player), move=f"in one history, {record.actual[0]}; choose another with --at"
                )
        raise InputError(f"none of {_SEEDS} random games lasts {plural(self._turn, 'move')}; give a record")

    def _moved_to(self, turn: int) -> Self:
        other = copy.copy(self)
        other._turn, other._turn_chosen = turn, True
        return other

    def _checked(self, root: AnyNode) -> AnyNode:
        return super()._checked(_in_lower_case(root))

    def _require_symbol(self, symbol: s.Atom | s.Variable) -> None:
        self._start.require_atom(s.Atom(symbol.name, symbol.args))

    def _structure(self, roots: Sequence[s.Node], *, reduce: bool = True, local: bool = False) -> Structure:
        return Enumeration(Question(self._start, roots)).of_length(self._turn, reduce)

    def _overview(self, roots: Sequence[s.Node], limit: int) -> Structure:
        hint = "This is the start. Choose a later turn with --turn."
        return replace(self._structure([]), notes=() if self._turn else (hint,))

    def __repr__(self) -> str:
        return f"<Histories: {self.game.display_name}, {plural(self._turn, 'move')}>"
