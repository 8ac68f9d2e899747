"""Playing a table on, move by move, and dropping the rows that are not wanted or do not fit what is public."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from math import prod
from typing import NamedTuple

import numpy as np

from games.cards.events import HIDDEN
from games.cards.history import CardHistory
from games.knowledge.played_out.deals import dealt, surely_dealt
from games.knowledge.played_out.stages import Stage
from games.knowledge.played_out.table import Outlook, Table, Trace, require_room
from games.rules.contract import CHANCE, Move
from games.rules.premises import Clue
from kripke.explicit.arrays import Array, index_type, taken
from kripke.explicit.labels import Labels
from kripke.runtime.progress import report

Wanted = Mapping[str, Collection[Trace]] | None  # the histories in which some player has one of these traces, or all
Judge = Callable[[Table, Clue], Array]  # by row, whether the clue's formula is true
_TABLES_KEPT, _ROWS_KEPT = 24, 200_000


class _Kept(NamedTuple):
    table: Table
    complete: Wanted


def stages_of(history: CardHistory) -> Iterator[Stage]:
    """They are kept, with all that they have worked out."""
    for number in range(len(history.moves)):
        if (key := ("stage", number)) not in history.work:
            history.work[key] = Stage(history, number)
        yield history.work[key]


class Playing:
    def __init__(self, history: CardHistory, judge: Judge) -> None:
        self._history, self._game, self._judge, self._stages = history, history.game, judge, list(stages_of(history))
        self._lengths = {
            player: list(accumulate((len(stage.witnessed(player)) for stage in self._stages), initial=1))
            for player in self._game.players
        }  # of a trace, by the number of moves
        # A clue about knowledge depends on other histories. So until the last of them, all are followed.
        self._about_knowledge = [clue for clue in history.clues if not clue.is_factual]
        self._all_until = max((clue.counts_from for clue in self._about_knowledge), default=0)

    def table(self, wanted: Wanted) -> Table:
        table = self._resumed(wanted) or self._first(None if self._all_until else wanted)
        while True:
            if table.moves >= self._all_until:
                table = self._pruned(table, wanted)
            if table.moves == len(self._stages) or not len(table):
                break
            report(f"playing out {len(table):,} histories", table.moves, len(self._stages))
            table = self._after_clues(table, convention=True)
            table = self._moved(table, wanted if table.moves >= self._all_until else None)
            table = self._after_clues(table, convention=False)
        if 0 < len(table) <= _ROWS_KEPT:
            work = self._history.work
            work["tables"] = (_Kept(table, wanted), *work.get("tables", ()))[:_TABLES_KEPT]
        return table

    def _resumed(self, wanted: Wanted) -> Table | None:
        """The latest table that has all the rows that may become wanted."""

        def serves(table: Table, complete: Wanted) -> bool:
            if complete is None or wanted is None or table.moves < self._all_until:
                return complete is None
            return all(
                trace[: self._lengths[player][table.moves]] in complete.get(player, ())
                for player, traces in wanted.items()
                for trace in traces
            )

        kept = self._history.work.get("tables", ())
        found = [table for table, complete in kept if table.moves <= len(self._stages) and serves(table, complete)]
        return max(found, key=lambda table: (table.moves, -len(table)), default=None)

    def _first(self, wanted: Wanted) -> Table:
        history, profile = self._history, self._history.premises.profile
        until = min((clue.moves for clue in self._about_knowledge), default=len(history.moves))
        sure = surely_dealt(event for state in history.states[: until + 1] for event in state.events)
        hands = None if wanted is None else {who: {trace[0] for trace in traces} for who, traces in wanted.items()}
        table = dealt(self._game, sure, hands)
        for seat, mind in enumerate(profile.first.values() if profile else ()):
            table = table.with_party(seat, outlooks=[each._replace(mind=mind) for each in table.parties[seat].outlooks])
        return table

    def _moved(self, table: Table, wanted: Wanted) -> Table:
        stage = self._stages[table.moves]
        if stage.picks:
            table = self._picked(table, stage, wanted)
        elif self._history.premises.profile is not None:
            for mover, part in (choice for choice in stage.choices if choice[0] != CHANCE):
                table, odds = self._asked(table, stage, mover)
                codes = table.parties[self._game.players.index(mover)].codes
                table = table.weighed(codes, [each.get(part, 0) for each in odds])
        fits = np.ones(len(table), bool)
        for number, party in enumerate(table.parties):
            require_room(len(party.outlooks))
            later = [stage.after(party.player, outlook) for outlook in party.outlooks]
            if None in later:
                fits &= party.where([outlook is not None for outlook in later])
            table = table.with_party(number, outlooks=later)
        return replace(table.only(fits), moves=table.moves + 1)

    def _asked(self, table: Table, stage: Stage, player: str) -> tuple[Table, list[Mapping[Move, Fraction]]]:
        """The odds of the player's moves, by outlook."""
        seat, asked, odds = self._game.players.index(player), list[Outlook](), list[Mapping[Move, Fraction]]()
        require_room(len(outlooks := table.parties[seat].outlooks))
        for done, (trace, hands, mind, picked) in enumerate(outlooks):
            assert mind is not None
            if done % 64 == 63:
                report(f"asking the strategy of {player} about move {table.moves}", done, len(outlooks))
            asked.append(Outlook(trace, hands, mind := mind.after(stage.offer(player, hands)), picked))
            odds.append(mind.odds)
        return table.with_party(seat, outlooks=asked), odds

    def _picked(self, table: Table, stage: Stage, wanted: Wanted) -> Table:
        """The picks that are seen in the wanted traces come first, since most rows then go."""
        blank, done = (HIDDEN,) * len(stage.picks), set[int]()
        for number, party in enumerate(table.parties):
            table = table.with_party(number, outlooks=[Outlook(*each[:3], blank) for each in party.outlooks])
        telling = {number for player in wanted or () for number in stage.witnessed(player)}
        for number in sorted(range(len(stage.picks)), key=lambda number: number not in telling):
            if not len(table):
                break
            table = self._with_pick(table, stage, number)
            done.add(number)
            if number in telling:
                table = self._pruned(table, wanted, done)
        return table

    def _with_pick(self, table: Table, stage: Stage, number: int) -> Table:
        pick, (mover, _), cards = stage.picks[number], stage.choices[number], self._game.deck.cards
        if mover == CHANCE:
            party = table.parties[chooser := table.keeper(pick.source)]
            odds = [stage.drawn(pick, outlook.hands[party.places.index(pick.source)]) for outlook in party.outlooks]
        else:
            chooser, (table, odds) = self._game.players.index(mover), self._asked(table, stage, mover)
            allowed = self._game.deck.card_set if pick.among is None else pick.among
            odds = [each if each.keys() <= allowed else {c: each[c] for c in each if c in allowed} for each in odds]
        is_plain = set(map(len, odds)) == {1}  # then the chooser learns nothing from the choice
        table, choices = table.branched(chooser, odds)
        numbers = {card: n for n, card in enumerate(cards)}
        chosen = np.array([numbers[card] for each in odds for card in each], index_type(len(cards)))
        news = Labels(taken(chosen, choices), len(cards))

        def learning(outlook: Outlook, card: int) -> Outlook:
            trace, hands, mind, picked = outlook
            return Outlook(trace, hands, mind, (*picked[:number], cards[card], *picked[number + 1 :]))

        for seat, party in enumerate(table.parties):
            if seat == chooser and is_plain and number in stage.witnessed(party.player):
                table = table.with_party(seat, list(map(learning, party.outlooks, chosen.tolist())))
            elif number in stage.witnessed(party.player):
                party = party.split(news, learning)
                table = table.with_party(seat, party.outlooks, party.codes)
        return table

    def _pruned(self, table: Table, wanted: Wanted, done: Collection[int] | None = None) -> Table:
        """Between moves, or within one if some picks are `done`."""
        if wanted is None:
            return table
        keep = np.zeros(len(table), bool)
        for player, traces in wanted.items():
            length, party = self._lengths[player][table.moves], table.parties[self._game.players.index(player)]
            allowed = {(trace[:length], self._so_far(table, player, trace[length:], done)) for trace in traces}
            if all(flags := [(outlook.trace, outlook.picked) in allowed for outlook in party.outlooks]):
                return table
            keep |= party.where(flags)
        return table.only(keep)

    def _so_far(self, table: Table, player: str, coming: Sequence[str], done: Collection[int] | None) -> Trace:
        if done is None:
            return ()
        stage = self._stages[table.moves]
        seen = dict(zip(stage.witnessed(player), coming, strict=False))
        return tuple(seen.get(number, HIDDEN) if number in done else HIDDEN for number in range(len(stage.picks)))

    def _after_clues(self, table: Table, convention: bool) -> Table:
        """What was announced at this point, or else what the next move means."""
        for clues in self._history.rounds_of_clues(table.moves, convention):
            if len(table):
                truths = [self._judge(table, clue).view(np.uint8) for clue in clues]
                kinds = Labels.meet([Labels(true, 2) for true in truths], len(table))
                pairs = list(zip(clues, truths, strict=True))
                factors = [prod(clue.weights[true[row]] for clue, true in pairs) for row in kinds.examples()]
                table = table.weighed(kinds.codes, factors)
        return table
