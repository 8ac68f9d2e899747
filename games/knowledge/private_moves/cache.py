"""Starting trackers for a history, and keeping them for its later turns."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from threading import Lock

import numpy as np

from games.cards.event_log import EventLog
from games.knowledge.private_moves.tiers import Tier
from games.knowledge.private_moves.tracking import Tracker
from kripke import Refusal
from kripke.runtime.limits import MemoryFull, TimeLimit, memory_allowed
from kripke.runtime.progress import report

_KEPT, _KEPT_IF_SMALL = 3, 40
_SMALL = 50_000  # rows


def tracked(
    log: EventLog,
    top: Tier,
    named: Collection[frozenset[str]],
    traced: Collection[Tier] = (),
    random: np.random.Generator | None = None,
) -> Tracker:
    """A new tracker, at the last turn of the history."""
    return _advanced(Tracker(top, log, named, traced, random), log)


def _advanced(tracker: Tracker, log: EventLog) -> Tracker:
    for events in log.turns[tracker.turn + 1 :]:
        report(f"following the histories, turn {tracker.turn}", tracker.turn, len(log.turns) - 1)
        tracker.advance(events)
    return tracker


class Trackers:
    """The latest trackers along one record, and the turns at which others did not fit."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Tracker] = {}
        self._refused: dict[Hashable, tuple[int, str]] = {}
        self._lock = Lock()

    @contextmanager
    def borrowed(self, log: EventLog, key: Hashable, start: Callable[[], Tracker]) -> Iterator[Tracker]:
        """A tracker at the history's last turn. It changes as it advances, so no other thread gets it meanwhile."""
        turn = len(log.turns) - 1
        failed, reason = self._refused.get((key, memory_allowed()), (turn + 1, ""))
        if failed <= turn:
            raise Refusal(reason)
        with self._lock:
            tracker = self._kept.pop(key, None)
        if tracker and tracker.turn > turn:
            tracker = None
        try:
            tracker = tracker or start()
            _advanced(tracker, log)
        except (TimeLimit, MemoryFull):
            raise  # these say nothing about the next time
        except Refusal as refusal:
            self._refused[key, memory_allowed()] = (0 if tracker is None else tracker.turn + 1), str(refusal)
            raise
        yield tracker
        self._keep(key, tracker)

    def _keep(self, key: Hashable, tracker: Tracker) -> None:
        """A panel asks about a dozen cards at every turn, each with a small tracker of its own."""
        with self._lock:
            latest = [*self._kept.items(), (key, tracker)][-_KEPT_IF_SMALL:]
            small = [each for each in latest[:-_KEPT] if sum(len(tier.rows) for tier in each[1].tiers) <= _SMALL]
            self._kept = dict(small + latest[-_KEPT:])
