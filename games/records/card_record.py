"""The record of a card game."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from formulas import syntax as s
from formulas.operators import FormulaLike, Name
from games.cards.events import Event, Hands, picks_in
from games.cards.game import CardGame, arranged
from games.cards.history import CardHistory, atom_at
from games.cards.visibility import STOCK
from games.knowledge import bounds, planner
from games.knowledge.contract import CardEngine, Question
from games.knowledge.patterns import Viewer
from games.records.panel import Panel
from games.records.record import Record
from kripke import InputError, Verdict, reading
from kripke.errors import commas
from kripke.explicit.bits import Bits
from kripke.explicit.structure import Structure
from kripke.runtime.limits import metered

EVEN_SHOWS = "the odds assume that a player who could show several cards picks one evenly"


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
        return self._history.events

    def knows(self, player: Name | None = None) -> Panel:
        """What each player knows, rules out and considers possible, since when, and what is common knowledge."""
        if self.game.ordered_hands:
            from games.records.slot_panel import slot_panel_of

            return slot_panel_of(self._history, self._chosen(player))
        return replace(panel := super().knows(player), notes=(*panel.notes, *self._notes_on_odds))

    def check(self, formula: FormulaLike, *, at: Any = None, count: bool = False, reduce: bool = True) -> Verdict:
        verdict = super().check(formula, at=at, count=count, reduce=reduce)
        if any(isinstance(node, s.Probability) for node in verdict.formula.walk()):
            return replace(verdict, notes=(*verdict.notes, *self._notes_on_odds))
        return verdict

    @metered()
    def worth_asking(
        self, player: Name, questions: Iterable[Collection[str]], *, asked: Iterable[Name], about: Name = STOCK
    ) -> tuple[float, list[float]]:
        """The player's doubt about the cards at a place, and by how much each question would lessen it, in bits.

        A question is a set of cards. The first of the `asked` players who holds any shows one to the player alone.
        This is for games in which no card moves, such as Cluedo, and is refused for others.
        """
        from games.knowledge.small_hands.asking import information

        who, place = self._chosen(player)[0], reading.name(about, "a place")
        others = [self._chosen(other)[0] for other in reading.names(asked, "player", "asked")]
        if place not in self.game.sizes or place in others:
            raise InputError(f"about must be a place that is not asked, such as the stock, and not {place}")
        sets = [self.game.deck.named(cards) for cards in reading.items(questions, "questions")]
        return information(self._history, who, sets, others, place)

    @property
    def _notes_on_odds(self) -> tuple[str, ...]:
        shown = any(pick.verb == "shows" for pick in picks_in(self._history.log.events))
        return (EVEN_SHOWS,) if shown and not self._history.beyond_events and not self._history.premises.profile else ()

    def _structure(self, roots: Sequence[s.Node], *, reduce: bool = True, local: bool = False) -> Structure:
        if not roots:
            roots, reduce = list(map(atom_at, self._history.spots())), False
        return super()._structure(roots, reduce=reduce, local=local)

    def _overview(self, roots: Sequence[s.Node], limit: int) -> Structure:
        """For a drawing after an update, whose shading must be right at every history and not just the actual one."""
        question = Question(self._history, roots)
        if not isinstance(planner.engine_for(question), CardEngine):
            return super()._overview(roots, limit)
        return planner.connected(question)

    def _drawn(self, formula: s.Formula | None, limit: int) -> tuple[Structure, Bits | None]:
        """The actual history and a few that each player considers possible."""
        engine = planner.engine_for(Question(self._history, [] if formula is None else [formula]))
        if not isinstance(engine, CardEngine):
            return super()._drawn(formula, limit)
        viewers, random = engine.question.followed or self.agents, np.random.default_rng(0)
        seen = [engine.neighbours(engine.log, Viewer.of(player), random, 3) for player in viewers]
        in_turn = [log for each in zip_longest(*seen) for log in each if log is not None]
        logs = list(dict.fromkeys([engine.log, *in_turn]))[: min(limit, 1 + max(2 * len(viewers), 4))]
        note = f"The actual history, and some that {commas(viewers)} cannot tell from it."
        note += " Every player may have further doubts, which are not drawn."
        structure = replace(bounds.sample(engine, logs, self.agents), notes=(note,))
        if formula is None:
            return structure, None
        return structure, Bits.where(np.array([self.holds(formula, at=log.name) for log in logs]))


def notes_on_odds(record: Record) -> tuple[str, ...]:
    """What to say wherever the record's probabilities are shown."""
    return record._notes_on_odds if isinstance(record, CardRecord) else ()
