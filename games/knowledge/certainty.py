"""What a player is certain of, and since when. That needs no odds, so an engine may have a quick way to it."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from games.knowledge import planner
from games.knowledge.contract import Chances, Question, Support
from games.rules.history import History, Spot
from kripke.runtime.limits import if_it_fits
from kripke.runtime.progress import report


class Changes(NamedTuple):
    """The turns at which each spot became impossible, open or certain for one player."""

    turns: Mapping[Spot, Sequence[int]]
    until: int

    def latest(self, spot: Spot, turn: int) -> int:
        """Up to this turn. Without a change it is 0."""
        earlier = bisect(self.turns.get(spot, ()), turn)
        return self.turns[spot][earlier - 1] if earlier else 0


def changes(history: History, player: str) -> Changes:
    """They are kept, since they serve all earlier turns too."""
    found: Changes | None = history.work.get(key := ("changes", player))
    if found is None or found.until < history.turn:
        turns: dict[Spot, list[int]] = {}
        for turn, (before, after) in enumerate(pairwise(_supports(history, player, every_turn=True)), 1):
            report(f"following player {player}", turn, history.turn + 1)
            for spot in {spot for spot, _ in before.items() ^ after.items()}:
                turns.setdefault(spot, []).append(turn)
        found = history.work[key] = Changes(turns, history.turn)
    return found


def support(history: History, player: str | None) -> Support:
    """At the last turn, for a player or, with None, the public."""
    (found,) = _supports(history, player, every_turn=False)
    return found


def support_of(chances: Chances) -> Support:
    return {spot: chance == 1 for spot, chance in chances.items() if chance}


def _supports(history: History, player: str | None, every_turn: bool) -> Iterable[Support]:
    with if_it_fits():
        if (quick := planner.engine_for(Question(history)).supports(player, every_turn)) is not None:
            return quick
    turns = range(0 if every_turn else history.turn, history.turn + 1)
    return (support_of(planner.chances(history, player, turn)) for turn in turns)
