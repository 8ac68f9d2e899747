"""The engine for known strategies: deal the cards in every way that matters, and play each deal out.

If the players never draw lots, a history is just its deal. One player's class starts as the deals with their hand, and
shrinks with every card that they see. For `K_1 K_2 f` the histories of 1's class say which views 2 may have, and a
second run plays out the deals with any of those. Nothing is merged: each row is one real history with its exact weight,
and a class is either whole or not asked about.

Say that in Ezelen for four, 1 is passed a king in the first round. Of the 34,650 deals with 1's hand, those stay in
which a collector in seat 4 passes that card. That takes 495 questions to the strategy, one for each hand of 4.

`deals.py` makes the first `table.py`, and `playing.py` takes it through the `stages.py`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from formulas.syntax import Atom
from formulas.vocabulary import Vocabulary
from games.cards.atoms import value_in
from games.cards.event_log import EventLog
from games.cards.events import Dealt
from games.cards.history import CardHistory
from games.knowledge.contract import CardEngine, Chances, Question
from games.knowledge.naming import Lifted
from games.knowledge.patterns import Path, Viewer, paths_in
from games.knowledge.played_out.deals import parties_of
from games.knowledge.played_out.playing import Playing, stages_of
from games.knowledge.played_out.table import Table, Trace
from games.knowledge.valuation import ADVICE
from games.rules.contract import Move
from games.rules.following import Minds, minds_along
from games.rules.history import Spot
from games.rules.minds import column_of
from games.rules.premises import Clue
from kripke import InputError
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Computed
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.valuation import Stored, Valuation

if TYPE_CHECKING:
    from numpy.random import Generator

_MOST_NEIGHBOURS = 32


class PlayedOut(CardEngine):
    name, noun, unfolds_first = "played out", "history", True

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self._playing = Playing(self.history, self._truth_of)
        self._minds_in = cache(self._minds_at_the_end)

    @classmethod
    def objection(cls, question: Question) -> str | None:
        if objection := super().objection(question):
            return objection
        history = question.history
        assert isinstance(history, CardHistory)
        if history.game.ordered_hands:
            return "the hands are ordered"
        return next(filter(None, (stage.objection for stage in stages_of(history))), None)

    @classmethod
    def _objection_to_premises(cls, history: CardHistory) -> str | None:
        if not history.premises:
            return "nothing is assumed"
        for clue in history.clues:
            then = history.after_moves(clue.moves)
            for atom in Vocabulary.of([clue.formula], history.game.players).atoms:
                if then.meaning(atom) is None and not then.owner(atom):
                    return f"{atom} comes from the game's own facts"
        return None

    def unfolded(self) -> Structure:
        """A history is in its own class, so the classes at the ends of the paths hold all the others."""
        assert self.question.pattern is not None
        paths, wanted = paths_in(self.question.pattern), dict[str, set[Trace]]()

        def traces_at(path: Path) -> set[Trace]:
            """Those that the last viewer has in the histories that the viewers before them allow."""
            player = _first(path[-1])
            if len(path) == 1:
                return {self._trace(self.log, player)}
            return self._traces(self._playing.table({_first(path[-2]): traces_at(path[:-1])}), player)

        for path in paths[1:] or [(Viewer.of(self.game.players[0]),)]:
            if not any(other[:-1] == path for other in paths):
                wanted.setdefault(_first(path[-1]), set()).update(traces_at(path))
        return self._structure(self._playing.table(wanted), "the views that the formula reaches", frame=True)

    def connected(self) -> Structure:
        followed = self.question.followed or self.game.players
        wanted = {player: {self._trace(self.log, player)} for player in followed}
        while True:
            table = self._playing.table(wanted)
            if (reached := {player: self._traces(table, player) for player in followed}) == wanted:
                return self._structure(table, "all connected histories", followed)
            wanted = reached

    def whole(self) -> Structure:
        structure = self._structure(self._playing.table(None), "every history", self.game.players)
        return replace(structure, losses=Losses(ADVICE))

    def unreduced(self) -> Structure:
        return self.whole()

    def chances(self, player: str | None) -> Chances:
        table, found = (
            self._playing.table(None) if player is None else self._class_of(self.log, player),
            Counter[Spot](),
        )
        weights = np.ones(len(table), np.int64) if table.weights is None else table.weights
        for place in self.game.sizes:
            party = table.parties[table.keeper(place)]
            np.add.at(totals := np.zeros(len(party.outlooks), weights.dtype), party.codes, weights)
            for outlook, total in zip(party.outlooks, totals.tolist(), strict=True):
                for card in dict.fromkeys(outlook.hands[party.places.index(place)]):
                    found[card, place] += total
        whole = int(weights.sum())
        return {spot: Fraction(part, whole) for spot, part in found.items()}

    def fitting(self, player: str) -> Sequence[Move] | None:
        table = self._class_of(self.log, player)
        return self.history.moves_named(self._log(table, 0).name) if len(table) else None

    def neighbours(self, log: EventLog, viewer: Viewer, random: Generator, least: int = 1) -> list[EventLog]:
        table = self._class_of(log, _first(viewer))
        table = table.only(self._like(table, log, viewer.players))
        table = table.at(random.permutation(len(table)))
        values = _Values(self.history, table, self.question.vocabulary.atoms)
        kinds = Labels.meet([values.column(atom).merged().labels for atom in values.symbols], len(table))
        rows = dict.fromkeys([*kinds.examples()[:_MOST_NEIGHBOURS].tolist(), *range(min(least + 1, len(table)))])
        return [self._log(table, row) for row in rows]

    def valuation_in(self, logs: Sequence[EventLog]) -> Valuation:
        columns = {}
        for atom in self.question.vocabulary.atoms:
            if owner := self.history.owner(atom):
                seat = self.game.players.index(owner)
                columns[atom] = Column.of(column_of(atom, (self._minds_in(log)[seat] for log in logs)))
            else:
                meaning = self.history.meaning(atom)
                assert meaning is not None
                columns[atom] = Column.of(value_in(log.hands, meaning, self.game.deck) for log in logs)
        return Stored(columns)

    def _minds_at_the_end(self, log: EventLog) -> Minds:
        other = self.history.instead(self.history.moves_named(log.name))
        *_, last = minds_along(replace(other, premises=self.history.premises))
        return last

    def _structure(
        self, table: Table, method: str, followed: Sequence[str] | None = None, frame: bool = False
    ) -> Structure:
        def locate(log: EventLog) -> int:
            if not (fits := self._like(table, log, self._places)).any():
                raise InputError(f"the history {log.name} is not in this model")
            return int(fits.argmax())

        actual = locate(self.log)
        return Structure(
            naming=Lifted(self.noun, self.log, actual, lambda row, *_: self._log(table, row), locate),
            valuation=_Values(self.history, table, self.question.vocabulary.atoms),
            agents=self.game.players,
            relations=self._relations(table, followed or self.question.followed),
            worlds=Bits.all(len(table)),
            actual={actual: self.log.name},
            weights=table.weights,
            losses=Losses(ADVICE, counts=True, frame=frame),
            method=f"{self.name}, {method}",
        )

    def _relations(self, table: Table, players: Sequence[str]) -> dict[str, Clusters]:
        return {
            party.player: Clusters.partition(party.labels)
            for party in table.parties
            if party.player in players and party.player
        }

    def _truth_of(self, table: Table, clue: Clue) -> Array:
        values, players, size = _Values(self.history.after_moves(clue.moves), table, ()), self.game.players, len(table)
        relations = self._relations(table, players)
        then = Structure(Computed(str, size), values, players, relations, Bits.all(size), {}, weights=table.weights)
        return Evaluation(then).truth(clue.formula).flags()

    def _class_of(self, log: EventLog, player: str) -> Table:
        return self._playing.table({player: {self._trace(log, player)}})

    def _like(self, table: Table, log: EventLog, parties: Collection[str | None]) -> Array:
        """By row, whether these parties see what they see in the log."""
        fits = np.ones(len(table), bool)
        for party in (party for party in table.parties if party.player in parties):
            trace = self._trace(log, party.player)
            fits &= party.where([outlook.trace == trace for outlook in party.outlooks])
        return fits

    def _traces(self, table: Table, player: str) -> set[Trace]:
        return {outlook.trace for outlook in table.parties[self.game.players.index(player)].outlooks}

    def _trace(self, log: EventLog, party: str | None) -> Trace:
        deal = log.events[0]
        assert isinstance(deal, Dealt)
        hands, picks = dict(deal.hands), log.picks
        return tuple(hands[place] for place in self._places[party]), *(picks[n] for n in self._witnessed[party])

    def _log(self, table: Table, row: int) -> EventLog:
        hands, picks = dict[str, Iterable[str]](), dict[int, str]()
        for party in table.parties:
            seen, *cards = party.outlooks[party.codes[row]].trace
            hands |= zip(party.places, seen, strict=True)
            picks |= zip(self._witnessed[party.player], cards, strict=True)
        return self.log.rewritten(hands, [picks[number] for number in sorted(picks)])

    @cached_property
    def _places(self) -> dict[str | None, list[str]]:
        return parties_of(self.game)

    @cached_property
    def _witnessed(self) -> dict[str | None, list[int]]:
        """By party, the numbers of the picks that they see, through the whole game."""
        found, before = {party: list[int]() for party in self._places}, 0
        for stage in stages_of(self.history):
            for party, numbers in found.items():
                numbers += [before + number for number in stage.witnessed(party)]
            before += len(stage.picks)
        return found


def _first(viewer: Viewer) -> str:
    """What a group sees together lies within the class of any one of them."""
    return min(viewer.players)


@dataclass(frozen=True)
class _Values(Valuation):
    history: CardHistory
    table: Table
    asked: Sequence[Atom]

    @property
    def symbols(self) -> Sequence[Atom]:
        return self.asked

    def column(self, symbol: Atom) -> Column:
        game, table = self.history.game, self.table
        if owner := self.history.owner(symbol):
            party = table.parties[game.players.index(owner)]
            return Column(party.labels, column_of(symbol, (each.mind for each in party.outlooks if each.mind)))
        meaning = self.history.meaning(symbol)
        assert meaning is not None
        if isinstance(meaning, bool) or meaning.place not in game.sizes:
            return Column.constant(value_in(self.history.states[-1].hands, meaning, game.deck), len(table))
        party = table.parties[table.keeper(meaning.place)]
        hands = [outlook.hands[party.places.index(meaning.place)] for outlook in party.outlooks]
        values = {hand: value_in({meaning.place: hand}, meaning, game.deck) for hand in set(hands)}
        return Column(party.labels, list(map(values.__getitem__, hands)))
