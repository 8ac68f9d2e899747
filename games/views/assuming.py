"""A stand-in that also fits what is assumed, and what was announced."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress

from games.cards.history import CardHistory
from games.knowledge import planner
from games.records.assumed import Assumed
from games.records.possibility import Impossible
from games.records.record import Record, history_of, history_under, under
from games.rules.contract import Move
from games.views.memory import Memory
from games.views.words import story_seen
from kripke import InputError


def stand_in_under(record: Record, player: str, assumed: Assumed) -> Record:
    """Another history that looks like this one to the player, if need be. It ends at the record's turn."""
    if not assumed:
        return under(record, assumed)
    if (found := _fitting(record := under(record, Assumed()).then(), player, assumed)) is not None:
        return found
    turn = bisect_left(range(record.turn), True, key=lambda n: _fitting(record.at_turn(n), player, assumed) is None)
    what = "what is assumed" if assumed.are_made else "what was announced"
    seen = story_seen(history_of(record), player)[turn]
    raise InputError(f"turn {turn} ({seen}) goes against {what}: no history that {player} considers possible fits it")


def _fitting(record: Record, player: str, assumed: Assumed) -> Record | None:
    with suppress(Impossible):
        return under(record, assumed)
    history = history_under(record, assumed)
    if isinstance(history, CardHistory) and not assumed.seats and not history.beyond_events:
        # The engines for cards take the facts in a log to be true of its own history.
        if (moves := _solved(record, player, history)) is None:
            return None
        with suppress(Impossible):
            return under(record := _like(record, moves), assumed)
        history = history_under(record, assumed)
    return None if (other := planner.fitting(history, player)) is None else under(_like(record, other), assumed)


def _solved(record: Record, player: str, history: CardHistory) -> Sequence[Move] | None:
    seen = Memory.of(record, player).seen
    sights = history.with_facts([each.sight for each in seen])
    told = [each._replace(sight=tuple(sight)) for each, sight in zip(seen, sights, strict=True)]
    moves = Memory(record.game, player, told).solution()
    return moves and moves[:-1]


def _like(record: Record, moves: Sequence[Move]) -> Record:
    start = len(record.opening)
    return type(record)(record.game, moves[:start], moves[start:])
