"""What can be asked about a GDL game: one history of it, or all those of some length."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from formulas import syntax as s
from formulas.time import speaks_of_time
from games.gdl.atoms import PossibleAtoms, atom_of
from games.gdl.game import GdlGame, node_at, reasoner_of
from games.knowledge.contract import Question
from games.knowledge.enumeration.engine import Enumeration
from games.records.histories import Histories
from games.records.record import Record, history_of
from games.rules.contract import State
from games.rules.history import Facts, History
from kripke.explicit.columns import Value
from kripke.explicit.structure import Structure


def _in_lower_case(root: s.AnyNode) -> s.AnyNode:
    """Symbols of GDL have no letter case."""

    def lowered(field: object) -> object:
        if isinstance(field, tuple):
            return tuple(map(lowered, field))
        return field.lower() if isinstance(field, str) else field

    def rebuilt(node: s.Node, children: list[Any]) -> Any:
        node = node.with_children(*children)
        return node if isinstance(node, s.Named | s.Event) else type(node)(*map(lowered, vars(node).values()))

    found: s.AnyNode = root.fold(rebuilt)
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

    def _checked(self, root: s.AnyNode) -> s.AnyNode:
        return super()._checked(_in_lower_case(root))


class GdlHistories(Histories):
    """All histories of so many joint moves. None is actual."""

    game: GdlGame

    def _checked(self, root: s.AnyNode) -> s.AnyNode:
        return super()._checked(_in_lower_case(root))

    def _structure(self, roots: Sequence[s.Node], *, reduce: bool = True, local: bool = False) -> Structure:
        if self._assumed or any(map(speaks_of_time, roots)):
            return super()._structure(roots, reduce=reduce)
        return Enumeration(Question(history_of(self._sample), roots)).of_length(self._turn, reduce)
