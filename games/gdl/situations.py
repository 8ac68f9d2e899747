"""What can be asked about a GDL game: one history of it, or all those of some length."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from formulas import syntax as s
from formulas.operators import Name
from formulas.vocabulary import Vocabulary
from games.gdl.game import GdlGame
from games.panel import Panel
from games.playing import play
from games.records import Record
from games.turns import Turns
from kripke import InputError, reading
from kripke.engine.structure import Structure
from kripke.errors import plural
from kripke.situation import AnyNode

_SEEDS = 100


def _in_lower_case(root: AnyNode) -> AnyNode:
    """Symbols of GDL have no letter case."""

    def lowered(field: object) -> object:
        return (
            tuple(map(lowered, field))
            if isinstance(field, tuple)
            else field.lower()
            if isinstance(field, str)
            else field
        )

    def rebuilt(node: s.Node, children: list[Any]) -> Any:
        node = node.with_children(*children)
        return node if isinstance(node, s.Named | s.Event) else type(node)(*map(lowered, vars(node).values()))

    found: AnyNode = root.fold(rebuilt)
    return found


class GdlRecord(Record):
    game: GdlGame
    _advice_on_atoms = ""

    def _checked(self, root: AnyNode) -> AnyNode:
        return super()._checked(_in_lower_case(root))


class Histories(Turns):
    """All histories of so many joint moves. None is actual."""

    def __init__(self, game: GdlGame) -> None:
        self.game, self._turn, self._last = game, 0, game.move_limit
        self._turn_chosen = False
        self._start = GdlRecord(game, (), ())

    @property
    def agents(self) -> tuple[str, ...]:
        return self.game.players

    @property
    def actual(self) -> tuple[str, ...]:
        return ()

    @property
    def story(self) -> list[str]:
        return ["the start", *(f"every history of {plural(turn, 'move')}" for turn in range(1, self._turn + 1))]

    def at(self, world: Any) -> Any:
        """The record of one history, by its name. If a turn was chosen, the history must have that many moves."""
        moves = self.game._named(reading.name(world, "a history"))
        if self._turn_chosen and len(moves) != self._turn:
            raise InputError(f"the history {world} has {plural(len(moves), 'move')}, but the turn is {self._turn}")
        return GdlRecord(self.game, (), moves).with_actions(self._actions)

    def knows(self, player: Name | None = None) -> Panel:
        """Knowledge belongs to one history, so this takes the first seeded game that is long enough."""
        for seed in range(_SEEDS):
            if (record := play(self.game, seed)).turn >= self._turn:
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
        self._start._require_symbol(symbol)

    def _structure(self, roots: Sequence[s.Node], *, reduce: bool = True, local: bool = False) -> Structure:
        vocabulary = Vocabulary.of(roots, self.agents)
        listing = self._start._resumed(vocabulary.agents if reduce and roots else self.agents, None, reduce, self._turn)
        while listing.length < self._turn:
            listing.advance({})
        return listing.structure(vocabulary.atoms, self._start._spelling, None, whole=True)

    def _overview(self, roots: Sequence[s.Node], limit: int) -> Structure:
        hint = ["This is the start. Choose a later turn with --turn."] * (self._turn == 0)
        return replace(self._structure([]), notes=tuple(hint))

    def __repr__(self) -> str:
        return f"<Histories: {self.game._title}, {plural(self._turn, 'move')}>"
