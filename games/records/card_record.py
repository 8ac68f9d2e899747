"""The record of a card game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from formulas import syntax as s
from games.cards.events import Event, Hands
from games.cards.game import CardGame, arranged
from games.cards.history import CardHistory
from games.knowledge import bounds, planner
from games.knowledge.contract import CardEngine, Question
from games.knowledge.patterns import Viewer
from games.records.record import Record
from kripke.errors import commas
from kripke.explicit.bits import Bits
from kripke.explicit.structure import Structure


class CardRecord(Record):
    """The record of a card game, which also has its `hands` and `events`.

    For more of your own, subclass this and name the subclass in the game's `record_type`.
    """

    game: CardGame
    _history: CardHistory
    _history_type = CardHistory

    @property
    def hands(self) -> Hands:
        """The cards at each place at this turn, with the face-up ones as "table". An ordered hand starts at slot 1."""
        return {place: arranged(self.game, place, hand) for place, hand in self.state.hands.items()}

    @property
    def events(self) -> tuple[tuple[Event, ...], ...]:
        """What happened to the cards at each turn, from turn 0 to this one, with nothing hidden."""
        return self._history.log.turns

    def _structure(self, roots: Sequence[s.Node], *, reduce: bool = True, local: bool = False) -> Structure:
        if not roots:
            roots, reduce = [s.Atom("has", (place, card)) for card, place in self._history.spots()], False
        return super()._structure(roots, reduce=reduce, local=local)

    def _overview(self, roots: Sequence[s.Node], limit: int) -> Structure:
        """For a drawing after an update, whose shading must be right at every history and not just the actual one."""
        question = Question(self._history, roots)
        if not isinstance(planner.engine_for(question), CardEngine):
            return super()._overview(roots, limit)
        note = f"Only the doubts of {commas(question.followed)} are drawn."
        return replace(planner.connected(question), notes=(note if question.followed else "No doubts are drawn.",))

    def _drawn(self, formula: s.Formula | None, limit: int) -> tuple[Structure, Bits | None]:
        """The actual history and a few that each player considers possible."""
        engine = planner.engine_for(Question(self._history, [] if formula is None else [formula]))
        if not isinstance(engine, CardEngine):
            return super()._drawn(formula, limit)
        viewers, random = engine.question.followed or self.agents, np.random.default_rng(0)
        seen = [engine.neighbours(engine.log, Viewer.of(player), random, 3) for player in viewers]
        in_turn = [log for each in zip_longest(*seen) for log in each if log is not None]
        logs = list(dict.fromkeys([engine.log, *in_turn]))[: min(limit, 1 + max(2 * len(viewers), 4))]
        note = f"The actual history, and some that {commas(viewers)} cannot tell from it: the neighbourhood, in part."
        structure = replace(bounds.sample(engine, logs, self.agents), notes=(note,))
        if formula is None:
            return structure, None
        return structure, Bits.where(np.array([self.holds(formula, at=log.name) for log in logs]))
