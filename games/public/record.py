"""The record of a card game in which every move is public."""

from __future__ import annotations

from collections.abc import Sequence

from formulas import syntax as s
from games.cards.record import CardRecord
from games.public.dealing import Dealing
from games.public.position import Position
from games.public.questions import PublicQuestion
from games.public.worlds import Meaning
from games.records import Chances


class PublicRecord(CardRecord):
    def _meaning(self, symbol: s.Atom | s.Variable) -> Meaning:
        return self._holding(symbol)

    def _require_symbol(self, symbol: s.Atom | s.Variable) -> None:
        self._meaning(symbol)

    def _question(self, roots: Sequence[s.Node]) -> PublicQuestion:
        return PublicQuestion(self._history, roots, self._meaning, self._position)

    @property
    def _position(self) -> Position:
        if (key := ("position", self._turn)) not in self._shared:
            self._shared[key] = Position.after(self.game, self._history.events)
        position: Position = self._shared[key]
        return position

    def _chances(self, player: str | None) -> Chances:
        position = self._position.given(self.hands, [player] if player else [])
        return Dealing(position, (), weighted=True, traced=True).chances()
