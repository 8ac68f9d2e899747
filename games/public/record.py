"""The record of a card game in which every move is public."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from formulas import K
from formulas import syntax as s
from formulas.operators import FormulaLike
from games.cards import bounds
from games.cards.questions import QUICK
from games.cards.record import CardRecord
from games.public.dealing import Dealing
from games.public.position import Position
from games.public.questions import PublicQuestion
from games.public.worlds import Meaning
from games.records import Chances
from kripke import Verdict
from kripke.engine.evaluation import Evaluation
from kripke.limits import if_it_fits


class PublicRecord(CardRecord):
    def check(self, formula: FormulaLike, *, at: Any = None, count: bool = False, reduce: bool = True) -> Verdict:
        parsed, notes = self._read_with_notes(formula)
        if count or not reduce or (holds := self._seen_from(at)._common(parsed)) is None:
            return super().check(formula, at=at, count=count, reduce=reduce)
        return Verdict(parsed, holds, True, None, None, 1, 1, "deal", notes)

    def _common(self, formula: s.Formula) -> bool | None:
        """C f follows everyone's hand at once. But it holds if f does everywhere, and fails if some K K f does."""
        if not isinstance(formula, s.Common | s.CommonStar) or len(group := formula.group or self.agents) < 3:
            return None
        f, everywhere = formula.operand, self._question([formula.operand])
        with if_it_fits(4 * QUICK):
            if not Evaluation(everywhere.whole(connected=True)).falsity(f):
                return True
            for first, second in zip(group, [*group[1:], group[0]], strict=True):
                if not bounds.holds(self._question([nested := K(first, K(second, f))]).local(), nested):
                    return False
        return None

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
