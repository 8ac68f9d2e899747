"""What a player is certain of, and since when. That needs no odds, so an engine may have a quick way to it."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from formulas import C, K, var
from formulas.syntax import Atom
from games.cards.atoms import Holding
from games.cards.game import overrides
from games.cards.history import CardHistory
from games.knowledge import planner
from games.knowledge.contract import Chances, Question, Support
from games.rules.history import History, Spot
from kripke import InputError, Refusal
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


def copies(history: History, player: str | None, spot: Spot) -> int:
    """How many copies of a card the player knows a place to hold, given that they know of one.

    With None, how many are common knowledge. If the next copy is out of easy reach, it is not counted.
    """
    card, place = spot
    if not isinstance(history, CardHistory) or not _counts_copies(history, card, place):
        return 1
    if (key := ("copies", player, spot, history.turn)) not in history.work:
        found, held = 1, history.states[-1].hands.get(place, ()).count(card)
        with if_it_fits(planner.QUICK):
            while found < held:
                more = var("count", place, card) > found
                if not planner.truth(history, C(more) if player is None else K(player, more)).holds:
                    break
                found += 1
        history.work[key] = found
    known: int = history.work[key]
    return known


def _counts_copies(history: CardHistory, card: str, place: str) -> bool:
    """A game's own atoms may give `count` another meaning, or none."""
    if not overrides(history.game, "facts"):
        with suppress(InputError, Refusal):
            return history.meaning(Atom("count", (place, card))) == Holding(place, card, frozenset([card]), counts=True)
    return False


def support_of(chances: Chances) -> Support:
    return {spot: chance == 1 for spot, chance in chances.items() if chance}


def _supports(history: History, player: str | None, every_turn: bool) -> Iterable[Support]:
    with if_it_fits():
        if (quick := planner.engine_for(Question(history)).supports(player, every_turn)) is not None:
            return quick
    turns = range(0 if every_turn else history.turn, history.turn + 1)
    return (support_of(planner.chances(history, player, turn)) for turn in turns)
