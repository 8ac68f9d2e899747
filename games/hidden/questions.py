"""The ways to answer a question about one history, from the cheapest to the most thorough."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from formulas.syntax import Atom, Formula, Node
from formulas.vocabulary import Vocabulary
from games.cards.atoms import Holding
from games.cards.history import History
from games.cards.valuation import Asked
from games.hidden import bounds
from games.hidden.layers import Layer, Viewer
from games.hidden.patterns import layers_for, pattern_of
from games.hidden.sweep import Sweep, top_layer
from games.hidden.sweeps import Sweeps, named_sets, swept
from games.hidden.unfolding import Unfolding
from games.hidden.whole import whole_structure
from kripke import Refusal
from kripke.engine.structure import Structure
from kripke.limits import memory_allowed, memory_limit
from kripke.progress import report

QUICK, _AMPLE = 50_000_000, 500_000_000  # bytes for the first attempts, and for the next
STEPS = 160  # of a search for a chain
_MANY_LAYERS = 6  # beyond which one layer that follows everyone tends to be smaller

Way = Callable[[], Structure | None]


class Question:
    def __init__(
        self, history: History, roots: Sequence[Node], holding: Callable[[Atom], Holding], sweeps: Sweeps
    ) -> None:
        self.history, self.roots, self._sweeps = history, roots, sweeps
        self.vocabulary = vocabulary = Vocabulary.of(roots, history.game.players)
        self.asked, self.followed = Asked.of(vocabulary.symbols, holding), vocabulary.agents
        self._viewers = (*map(Viewer.of, self.followed), *map(Viewer, vocabulary.pools))
        self._named = named_sets(history, self.asked.held)
        self._pattern = pattern_of(roots, history.game.players)

    def local(self) -> Structure:
        """A structure that is exact at the actual history."""
        connected = partial(self.whole, connected=True)
        exact: list[Way] = [self.unfolded, connected] if self._pattern else [connected]
        if len(self._pattern or ()) > _MANY_LAYERS:
            exact.reverse()
        ways: list[tuple[Way, int]] = [(way, QUICK) for way in exact]
        ways += [(self.coarse, _AMPLE), (partial(self.sample, STEPS // 8), _AMPLE)]
        ways += [*((way, _AMPLE) for way in exact), (partial(self.sample, STEPS), _AMPLE)]
        ways += [(way, memory_allowed()) for way in exact[:-1] if way is connected]
        return (len(self.followed) > 1 and first_of(ways)) or (self.unfolded if self._pattern else connected)()

    def unfolded(self) -> Structure:
        assert self._pattern is not None
        sweep = self._sweep(self._pattern, partial(layers_for, self._pattern))
        return Unfolding(sweep, self.history, self.asked).structure(self.followed, self.vocabulary.pools)

    def whole(self, *, connected: bool = False) -> Structure:
        """All that looks the same in public, or just the part that is `connected` to the actual history."""
        connected &= bool(self._viewers)
        weighted = self.vocabulary.probabilities or not connected
        top = partial(_whole, self._viewers, weighted, connected)
        return whole_structure(
            self._sweep((self._viewers, weighted, connected), top, traced=True), self.history, self.asked
        )

    def unreduced(self) -> Structure:
        players = self.history.game.players
        viewers = dict.fromkeys([*map(Viewer.of, players), *self._viewers, Viewer.of(*players, *self.history.hands)])
        top = _whole(list(viewers), True, False)
        named = [frozenset([card]) for card in self.history.game.deck.cards]
        return whole_structure(swept(self.history, top, named, top.below), self.history, self.asked)

    def coarse(self) -> Structure | None:
        """A model with more in it than the real one, if that settles the question."""
        if not any(shape := self._shape()):
            return None
        together = Viewer(frozenset(self.followed), shared=True)
        sweep = self._sweep(together, partial(layers_for, frozenset({((together,), False)})))
        structure = bounds.coarse_structure(sweep, self.history, self.asked, self.followed)
        return structure if bounds.holds(structure, self.roots[0]) == shape.boxes else None

    def sample(self, steps: int) -> Structure | None:
        """A few real histories, if a random search finds some that settle the question."""
        shape, depth = self._shape(), self._pattern and max(len(path) for path, _ in self._pattern)
        search = bounds.wander(self.history, self._viewers, self.asked, depth or None)
        for done, histories in enumerate(islice(search, steps * any(shape))):
            report("searching for a chain of histories", done, steps)
            structure = bounds.sample_structure(histories, self.asked, self.followed)
            if bounds.holds(structure, self.roots[0]) != shape.boxes:
                return structure
        return None

    def _shape(self) -> bounds.Shape:
        single = len(self.roots) == 1 and isinstance(self.roots[0], Formula)
        return bounds.shape_of(self.roots[0]) if single else bounds.Shape(False, False)

    def _sweep(self, key: object, layers: Callable[[], Layer], traced: bool = False) -> Sweep:
        def start(opening: History) -> Sweep:
            top = layers()
            return swept(opening, top, self._named, top.below * traced)

        return self._sweeps.at(self.history, (key, self._named), start)


def first_of(ways: Iterable[tuple[Way, int]]) -> Structure | None:
    """The result of the first way that has one within its memory."""
    for way, memory in ways:
        with suppress(Refusal), memory_limit(min(memory, memory_allowed())):
            if (structure := way()) is not None:
                return structure
    return None


def _whole(viewers: Sequence[Viewer], weighted: bool, connected: bool) -> Layer:
    top = top_layer()
    top.add_whole(viewers, weighted, connected)
    return top
