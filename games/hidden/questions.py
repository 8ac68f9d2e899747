"""A question about a history with private moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from formulas.syntax import Atom, Node
from games.cards.atoms import Holding
from games.cards.history import History
from games.cards.patterns import Path, Pattern, Viewer, paths_in
from games.cards.questions import Parts, Question
from games.cards.valuation import Asked, Counts
from games.hidden.layers import Layer
from games.hidden.lifting import Lifter
from games.hidden.rows import orbits
from games.hidden.sweep import Sweep, top_layer
from games.hidden.sweeps import Sweeps, named_sets, swept
from games.hidden.unfolding import Unfolding
from games.hidden.whole import whole_structure
from kripke.engine.structure import Structure
from kripke.engine.tuples import label_rows
from kripke.engine.valuation import Valuation


class HiddenQuestion(Question):
    def __init__(
        self, history: History, roots: Sequence[Node], holding: Callable[[Atom], Holding], sweeps: Sweeps
    ) -> None:
        super().__init__(history, roots)
        self.asked, self._sweeps = Asked(self.vocabulary.atoms, holding), sweeps
        self._named = named_sets(history, self.asked.held)

    def unfolded(self) -> Structure:
        assert self._pattern is not None
        sweep = self._sweep(self._pattern, partial(_layers, self._pattern))
        return Unfolding(sweep, self.history, self.asked).structure(self.followed, self.vocabulary.pools)

    def whole(self, *, connected: bool = False) -> Structure:
        connected &= bool(self._viewers)
        weighted = self.vocabulary.probabilities or not connected
        top = partial(_whole, self._viewers, weighted, connected)
        sweep = self._sweep((self._viewers, weighted, connected), top, traced=True)
        return whole_structure(sweep, self.history, self.asked)

    def unreduced(self) -> Structure:
        players = self.history.game.players
        viewers = dict.fromkeys([*map(Viewer.of, players), *self._viewers, Viewer.of(*players, *self.history.hands)])
        top = _whole(list(viewers), True, False)
        named = [frozenset([card]) for card in self.history.game.deck.cards]
        return whole_structure(swept(self.history, top, named, top.below), self.history, self.asked)

    def neighbours(self, history: History, viewer: Viewer, random: Generator, least: int = 1) -> list[History]:
        top = top_layer()
        layer = top.add(viewer)
        sweep = swept(history, top, self._named, [layer], random)
        rows = random.permutation(len(layer.rows))
        counts = [sweep.count(layer.rows, *held)[rows] for held in self.asked.held]
        ways, lifter = label_rows([np.zeros(len(rows), np.uint8), *counts]), Lifter.of(sweep, layer, history)
        chosen = dict.fromkeys([*rows[ways.examples()[:32]], *rows[:least]])
        return [lifter.lift(row, history, viewer) for row in chosen]

    def valuation(self, histories: Sequence[History]) -> Valuation:
        def counts(place: str, cards: frozenset[str]) -> list[int]:
            return [sum(card in cards for card in history.hands.get(place, ())) for history in histories]

        return Counts(self.asked, {held: np.array(counts(*held), np.uint8) for held in self.asked.held})

    def _forgetful(self) -> Iterator[Parts]:
        """The players know the cards that they hold now, and what they saw together: in the last move, or ever."""
        together = Viewer(frozenset(self.followed), shared=True)
        layers = partial(_layers, frozenset({((together,), False)}))
        if len(self.history.turns) > 2:
            yield self._parts(swept(self.history.since_last_turn(), layers(), self._named))
        yield self._parts(self._sweep(together, layers))

    def _parts(self, sweep: Sweep) -> Parts:
        both = top, layer = sweep.top, sweep.top.below[0]
        places = np.concatenate([top.rows.places, layer.rows.places])
        colours = np.concatenate([top.colours(layer.own), layer.colours(layer.own)])
        counts = {held: np.concatenate([sweep.count(each.rows, *held) for each in both]) for held in self.asked.held}
        views = {player: orbits([places == sweep.places.index(player), colours]) for player in self.followed}
        return Counts(self.asked, counts), views, len(places)

    def _sweep(self, key: object, layers: Callable[[], Layer], traced: bool = False) -> Sweep:
        def start(opening: History) -> Sweep:
            top = layers()
            return swept(opening, top, self._named, top.below * traced)

        return self._sweeps.at(self.history, (key, self._named), start)


def _layers(pattern: Pattern) -> Layer:
    """The top layer, with one below it for each path."""
    layers: dict[Path, Layer] = {(): top_layer()}
    for path in filter(None, paths_in(pattern)):
        layers[path] = layers[path[:-1]].add(path[-1], (path, True) in pattern)
    return layers[()]


def _whole(viewers: Sequence[Viewer], weighted: bool, connected: bool) -> Layer:
    top = top_layer()
    top.add_whole(viewers, weighted, connected)
    return top
