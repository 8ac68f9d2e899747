"""Starting sweeps for a history, and keeping them for its later turns."""

from collections.abc import Callable, Collection, Hashable, Iterable

from numpy.random import Generator

from games.cards.atoms import TABLE
from games.cards.events import Fact, picks_in
from games.cards.history import History
from games.cards.valuation import Held
from games.hidden.layers import Layer
from games.hidden.sweep import Sweep
from kripke import Refusal
from kripke.limits import memory_allowed
from kripke.progress import report

_KEPT, _KEPT_IF_SMALL = 3, 40
_SMALL = 50_000  # rows


def named_sets(history: History, held: Iterable[Held]) -> frozenset[frozenset[str]]:
    """The sets of cards that the question or a public event singles out."""
    sets = [cards for place, cards in held if place != TABLE]
    sets += [event.cards for event in history.events if isinstance(event, Fact) and event.cards is not None]
    return frozenset([*sets, *(pick.among for pick in picks_in(history.events) if pick.among is not None)])


def swept(
    history: History,
    top: Layer,
    named: Collection[frozenset[str]],
    traced: Collection[Layer] = (),
    random: Generator | None = None,
) -> Sweep:
    return _advanced(Sweep(top, history.turns[0], history.game.kinds, named, traced, random), history)


def _advanced(sweep: Sweep, history: History) -> Sweep:
    for events in history.turns[sweep.turn + 1 :]:
        report(f"following the histories, turn {sweep.turn}", sweep.turn, len(history.turns) - 1)
        sweep.advance(events)
    return sweep


class Sweeps:
    """The latest sweeps along one record, and where others were refused."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Sweep] = {}
        self._refused: dict[Hashable, tuple[int, str]] = {}

    def at(self, history: History, key: Hashable, start: Callable[[History], Sweep]) -> Sweep:
        turn = len(history.turns) - 1
        failed, reason = self._refused.get((key, memory_allowed()), (turn + 1, ""))
        if failed <= turn:
            raise Refusal(reason)
        sweep = self._kept.pop(key, None)
        try:
            sweep = start(History(history.game, history.turns[:1])) if sweep is None or sweep.turn > turn else sweep
            self._keep(key, _advanced(sweep, history))
        except Refusal as refusal:
            self._refused[key, memory_allowed()] = (sweep.turn + 1 if sweep and sweep.turn <= turn else 0), str(refusal)
            raise
        return sweep

    def _keep(self, key: Hashable, sweep: Sweep) -> None:
        """A panel asks about a dozen cards at every turn, each with a small sweep of its own."""
        latest = [*self._kept.items(), (key, sweep)][-_KEPT_IF_SMALL:]
        small = [each for each in latest[:-_KEPT] if sum(len(layer.rows) for layer in each[1].layers) <= _SMALL]
        self._kept = dict(small + latest[-_KEPT:])
