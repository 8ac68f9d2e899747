"""The ways to answer a question about one history, from the cheapest to the most thorough."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from numpy.random import Generator

from formulas.syntax import Formula, Node
from formulas.vocabulary import Vocabulary
from games.cards import bounds
from games.cards.history import History
from games.cards.patterns import Viewer, paths_in, pattern_of
from kripke.engine.labels import Labels
from kripke.engine.structure import Structure
from kripke.engine.valuation import Valuation
from kripke.limits import if_it_fits, memory_allowed
from kripke.progress import report

QUICK, _AMPLE = 50_000_000, 500_000_000  # bytes for the first attempts, and for the next
STEPS = 160  # of a search for a chain
_MANY_LAYERS = 6  # beyond which one layer that follows everyone tends to be smaller

Way = Callable[[], Structure | None]
Parts = tuple[Valuation, Mapping[str, Labels], int]  # of a model, with its size; the first world is actual


class Question(ABC):
    states_counts = False  # whether the counts themselves are wanted, and not just how they compare

    def __init__(self, history: History, roots: Sequence[Node]) -> None:
        self.history, self.roots = history, roots
        self.vocabulary = Vocabulary.of(roots, history.game.players)
        self.followed = self.vocabulary.agents
        self._viewers = (*map(Viewer.of, self.followed), *map(Viewer, self.vocabulary.pools))
        self._pattern = pattern_of(roots, history.game.players)

    @abstractmethod
    def unfolded(self) -> Structure:
        """Just what a formula of bounded depth sees from the actual history."""

    @abstractmethod
    def whole(self, *, connected: bool = False) -> Structure:
        """All that looks the same in public. If `connected`, only what can be reached from here is needed."""

    @abstractmethod
    def unreduced(self) -> Structure: ...

    @abstractmethod
    def neighbours(self, history: History, viewer: Viewer, random: Generator, least: int = 1) -> list[History]:
        """Random histories that look the same to the viewer: one for each way the atoms can be, and `least` others."""

    @abstractmethod
    def valuation(self, histories: Sequence[History]) -> Valuation: ...

    @abstractmethod
    def _forgetful(self) -> Iterator[Parts]:
        """Models in which the players forget much, the smallest first."""

    def local(self) -> Structure:
        """A structure that is exact at the actual history."""
        connected = partial(self.whole, connected=True)
        exact: list[Way] = [self.unfolded, connected] if self._pattern else [connected]
        if self._pattern and len(paths_in(self._pattern)) > _MANY_LAYERS:
            exact.reverse()
        ways: list[tuple[Way, int]] = [(way, QUICK) for way in exact]
        ways += [(self.coarse, _AMPLE), (partial(self.sample, STEPS // 8), _AMPLE)]
        ways += [*((way, _AMPLE) for way in exact), (partial(self.sample, STEPS), _AMPLE)]
        ways += [(way, memory_allowed()) for way in exact[:-1] if way is connected]
        return (len(self.followed) > 1 and first_of(ways)) or (self.unfolded if self._pattern else connected)()

    def coarse(self) -> Structure | None:
        """A model with more in it than the real one, if that settles the question."""
        for parts in self._forgetful() if any(shape := self._shape()) else ():
            structure = bounds.bound(self.history, bounds.Coarse.listed([self.history.name]), *parts)
            if bounds.holds(structure, self.roots[0]) == shape.boxes:
                return structure
        return None

    def sample(self, steps: int, near: bool = True) -> Structure | None:
        """A few real histories, if a random search finds some that settle the question."""
        shape, depth = self._shape(), self._pattern and max(len(path) for path, _ in self._pattern)
        search = bounds.wander(self.history, self._viewers, self.neighbours, depth or None, near)
        for done, histories in enumerate(islice(search, steps * any(shape))):
            report("searching for a chain of histories", done, steps)
            structure = bounds.sample_structure(histories, self.valuation(histories), self.followed)
            if bounds.holds(structure, self.roots[0]) != shape.boxes:
                return structure
        return None

    def _shape(self) -> bounds.Shape:
        single = len(self.roots) == 1 and isinstance(self.roots[0], Formula)
        return bounds.shape_of(self.roots[0]) if single else bounds.Shape(False, False)


def first_of(ways: Iterable[tuple[Way, int]]) -> Structure | None:
    """The result of the first way that has one within its memory."""
    for way, memory in ways:
        with if_it_fits(memory):
            if (structure := way()) is not None:
                return structure
    return None
