"""The record of a card game with private moves."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from formulas import syntax as s
from games.cards.history import History
from games.cards.patterns import PUBLIC, Viewer
from games.cards.record import CardRecord
from games.hidden.questions import HiddenQuestion
from games.hidden.sweep import Sweep, top_layer
from games.hidden.sweeps import Sweeps, named_sets, swept
from games.records import Chances


class HiddenRecord(CardRecord):
    def _question(self, roots: Sequence[s.Node]) -> HiddenQuestion:
        return HiddenQuestion(self._history, roots, self._holding, self._shared.setdefault("sweeps", Sweeps()))

    def _chances(self, player: str | None) -> Chances:
        """Cards of one colour are alike to the viewer, so they share what the rows say of that colour."""
        viewer, history = PUBLIC if player is None else Viewer.of(player), self._history
        named = named_sets(history, ())

        def start(opening: History) -> Sweep:
            top = top_layer()
            top.add(viewer, weighted=True)
            return swept(opening, top, named)

        sweep = self._shared.setdefault("sweeps", Sweeps()).at(history, ("chances", viewer, named), start)
        top, (layer,) = sweep.top, sweep.top.below
        real, colours, span = top.colours(layer.own).ravel(), layer.colours(layer.own), len(sweep.places)
        totals = np.zeros((int(real.max()) + 1) * span, layer.rows.amounts.dtype)
        spots = (colours.astype(np.int32) * span + layer.rows.places).reshape(len(colours), -1)
        if totals.dtype != object and int(layer.rows.amounts[:, 0].sum()) * spots.shape[1] >= 1 << 63:
            totals = totals.astype(object)
        for column in spots.T:
            np.add.at(totals, column, layer.rows.amounts[:, 0].astype(totals.dtype))
        table = totals.reshape(-1, span).tolist()
        return {
            (sweep.cards[card], place): Fraction(weight, sum(table[colour]))
            for card, colour in zip(top.rows.trail.cards.ravel().tolist(), real.tolist(), strict=True)
            for place, weight in zip(sweep.places, table[colour], strict=True)
            if colour and weight
        }
