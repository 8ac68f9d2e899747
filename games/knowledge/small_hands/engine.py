"""The engines for small hands: a position is one deal with constraints, and it is dealt out a whole hand at a time.

A history comes in *parts*, each of which a player sees whole or not at all: the hands, and the cards that one player
has shown to another. A view is the parts that the viewer sees. For `K_1 K_2 f`, the layer of 1 starts from the parts
that 1 sees, and lists only the others that 2 sees. The layer of 2 starts from each view that 2 has there, and lists
nothing but the values of the atoms. All other parts are summed out by a formula, for all the rows of a layer at once.

This is exact because a row fixes the atoms and the next viewer's whole view, which is all that the formula looks at,
and because the sums are in whole numbers.

Say that 1, 2 and 3 hold one card each of A, K, Q and J, 1 has the A, and 3 has shown 2 a card that is K or Q. The layer
of 1 has four rows: 2 holds one of K, Q and J, and has seen another that is K or Q. 3's hand is never listed.

`dealer.py` has the rows. `shows.py` deals for cards that are shown in private, and `slots.py` for ordered hands.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from games.cards.atoms import Feature, Holding, Meaning, value_in
from games.cards.event_log import EventLog
from games.cards.history import CardHistory
from games.knowledge.contract import Bound, CardEngine, Chances, Codes, Question
from games.knowledge.naming import Lifted
from games.knowledge.patterns import PUBLIC, Path, Viewer, paths_in
from games.knowledge.small_hands.dealer import Dealer, Measure, Part, Rows
from games.knowledge.unfolding import Layer, unfolded
from games.knowledge.valuation import ADVICE
from kripke import InputError, Refusal
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.tuples import label_rows
from kripke.runtime.progress import report

if TYPE_CHECKING:
    from numpy.random import Generator

_MOST_NEIGHBOURS = 8


class SmallHands(CardEngine):
    noun, gives_way = "history", True

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        # Atoms about the table, or about a stock that there is not, are the same everywhere.
        self.atoms = [each for each in self.meanings if isinstance(each, Holding) and each.place in self.game.sizes]

    @classmethod
    def objection(cls, question: Question) -> str | None:
        if objection := super().objection(question):
            return objection
        assert isinstance(question.history, CardHistory)
        for atom in question.vocabulary.atoms:
            if isinstance(question.history.meaning(atom), Feature):
                return f"{atom} is more than a count"
        return None

    @abstractmethod
    def dealer(self, counting: bool = False) -> Dealer:
        """Without `counting`, it need not give Measure.COUNT."""

    @cached_property
    def _dealer(self) -> Dealer:
        return self.dealer()

    def unfolded(self) -> Structure:
        pattern, dealer = self.question.pattern, self._dealer
        assert pattern is not None
        paths = paths_in(pattern)
        views = self._views(paths)
        rows: dict[Path, Rows] = {(): self._actual(dealer, self.log)}
        layers: dict[Path, Layer] = {(): Layer((), self._codes(rows[()]), rows[()].source, None, [])}
        for path in paths[1:]:
            above, own = rows[path[:-1]], views[path]
            classes = above.labels(own)
            given = {part: above.parts[part][classes.examples()] for part in own}
            needs = {need for at, need in pattern if at == path}
            asked = {self.history.meaning(need) for need in needs if not isinstance(need, bool)}
            kept = [part for part in dealer.parts if part not in own and part in _below(path, views)]
            measure = Measure.WEIGHT if True in needs else Measure.POSSIBLE
            found = rows[path] = dealer.extended(given, kept, [atom for atom in self.atoms if atom in asked], measure)
            codes = {atom: column for atom, column in self._codes(found).items() if atom in asked}
            layers[path] = Layer(path, codes, found.source, found.amounts if True in needs else None, [])
            layers[path[:-1]].below.append((layers[path], classes.codes))

        def witness(path: Path, base: EventLog, fitting: Callable[[Layer], Array]) -> EventLog:
            parts = dealer.parts_in(base)
            fits = fitting(layers[path]) & rows[path].agreeing({part: parts[part] for part in views[path]})
            return lifted(dealer, rows[path], int(fits.argmax()), base, path[-1])

        return unfolded(self, layers[()], witness)

    def connected(self) -> Structure:
        dealer, weighted = self._dealer, self.question.vocabulary.probabilities
        losses = Losses(ADVICE, counts=True, probabilities=not weighted)
        if weighted or not self.question.viewers:
            rows = dealer.extended({}, self._watched(dealer), self.atoms, Measure.WEIGHT)
            return self._structure(dealer, rows, None, losses, "all kinds of history")
        return self._structure(dealer, self._reached(), None, losses, "all that chains of doubts lead to")

    def whole(self) -> Structure:
        dealer = self.dealer(counting=True)
        rows = dealer.extended({}, self._watched(dealer), self.atoms, Measure.WEIGHT)
        counts = dealer.extended({}, self._watched(dealer), self.atoms, Measure.COUNT).amounts
        return self._structure(dealer, rows, counts, Losses(ADVICE), "all kinds of history")

    def unreduced(self) -> Structure:
        raise Refusal("there are too many histories to list them one by one")

    def chances(self, player: str | None) -> Chances:
        return self._dealer.chances(self.log, seen_by(PUBLIC if player is None else Viewer.of(player), self._dealer))

    def neighbours(self, log: EventLog, viewer: Viewer, random: Generator, least: int = 1) -> list[EventLog]:
        dealer = self._dealer
        actual = self._actual(dealer, log).parts
        rows = dealer.extended(
            {part: actual[part] for part in seen_by(viewer, dealer)}, [], self.atoms, Measure.POSSIBLE
        )
        chosen = random.permutation(len(rows))[:_MOST_NEIGHBOURS].tolist()
        return [lifted(dealer, rows, row, log, viewer, random) for row in (chosen * least)[: max(least, len(chosen))]]

    def forgetful(self) -> Bound:
        """Each player knows just the atoms that are about the hands that they see."""
        actual = self._codes(self._actual(self._dealer, self.log))
        others = self._codes(rows := self._dealer.extended({}, [], self.atoms, Measure.POSSIBLE))
        codes = {atom: np.concatenate([actual[atom], others[atom]]) for atom in actual}
        views = {}
        for player in self.question.followed:
            own = [codes[atom] for atom in self.atoms if atom.place in Viewer.of(player).places(self.game)]
            views[player] = label_rows([np.zeros(1 + len(rows), np.uint8), *own])
        return Bound(codes, views, 1 + len(rows))

    def _views(self, paths: Sequence[Path]) -> dict[Path, list[Part]]:
        """The parts that matter of each last viewer's view.

        Which of their own cards a viewer showed tells them nothing. It matters only to a later viewer who saw it too.
        """
        views: dict[Path, list[Part]] = {}
        for path in reversed(paths[1:]):
            seen, own = seen_by(path[-1], self._dealer), path[-1].places(self.game)
            views[path] = [p for p in seen if not p.shown or p.place not in own or p in _below(path, views)]
        return views

    def _watched(self, dealer: Dealer) -> list[Part]:
        return seen_by(Viewer.of(*self.question.followed), dealer)

    def _reached(self) -> Rows:
        """From the actual history, add each viewer's classes until no new one turns up."""
        dealer, watched = self._dealer, self._watched(self._dealer)
        actual = self._actual(dealer, self.log)
        rows = Rows(actual.source, {part: actual.parts[part] for part in watched}, actual.codes, actual.amounts)
        done = dict.fromkeys(self.question.viewers, 0)  # how many of the first rows have their class among the rows
        while waiting := [viewer for viewer in done if done[viewer] < len(rows)]:
            report("following chains of doubts", min(done.values()), len(rows))
            own = seen_by(viewer := min(waiting, key=done.__getitem__), dealer)
            first = rows.labels(own).examples()
            if len(new := first[first >= done[viewer]]):
                given, kept = {part: rows.parts[part][new] for part in own}, [p for p in watched if p not in own]
                rows = Rows.joined([rows, dealer.extended(given, kept, self.atoms, Measure.POSSIBLE)])
                rows = rows.at(np.sort(rows.labels(watched, self.atoms).examples()))
            done[viewer] = len(rows)
        return rows

    def _structure(self, dealer: Dealer, rows: Rows, counts: Array | None, losses: Losses, method: str) -> Structure:
        watched = self._watched(dealer)

        def relation(viewer: Viewer) -> Clusters:
            return Clusters.partition(rows.labels(seen_by(viewer, dealer)))

        def locate(log: EventLog) -> int:
            parts, values = dealer.parts_in(log), {a: value_in(log.hands, a, self.game.deck) for a in self.atoms}
            if not (fits := rows.agreeing({part: parts[part] for part in watched}, values)).any():
                raise InputError(f"the history {log.name} is not in this model")
            return int(fits.argmax())

        def lift(row: int, base: EventLog, viewer: Viewer) -> EventLog:
            return lifted(dealer, rows, row, base, viewer)

        return Structure(
            naming=Lifted(self.noun, self.log, actual := locate(self.log), lift, locate),
            valuation=self.valuation(self._codes(rows), len(rows)),
            agents=self.game.players,
            relations={player: relation(Viewer.of(player)) for player in self.question.followed},
            pooled={pool: relation(Viewer(pool)) for pool in self.question.vocabulary.pools},
            worlds=Bits.all(len(rows)),
            actual={actual: self.log.name},
            counts=None if counts is None or counts.max() == 1 else counts,
            weights=None if losses.probabilities and losses.counts else rows.amounts,
            losses=losses,
            method=f"{self.name}, {method}",
        )

    def _actual(self, dealer: Dealer, log: EventLog) -> Rows:
        rows = Rows.given({part: np.array([value]) for part, value in dealer.parts_in(log).items()})
        values = {atom: value_in(log.hands, atom, self.game.deck) for atom in self.atoms}
        return rows.having(codes={atom: np.array([value], np.uint8) for atom, value in values.items()})

    def _codes(self, rows: Rows) -> Codes:
        codes = dict[Meaning, Array](rows.codes.items())
        for each in (each for each in self.meanings if each not in self.atoms):
            codes[each] = np.full(len(rows), value_in(self.log.hands, each, self.game.deck), np.uint8)
        return codes


def seen_by(viewer: Viewer, dealer: Dealer) -> list[Part]:
    return [part for part in dealer.parts if viewer.sees(part.watchers)]


def _below(path: Path, views: Mapping[Path, Collection[Part]]) -> set[Part]:
    """What the viewers see who come next after this path."""
    return {part for longer, view in views.items() if longer[:-1] == path for part in view}


def lifted(
    dealer: Dealer, rows: Rows, row: int, base: EventLog, viewer: Viewer, random: Generator | None = None
) -> EventLog:
    """A real history of this row that the viewer cannot tell from `base`: a random one, or one that is close to it."""
    near, seen = dealer.parts_in(base), seen_by(viewer, dealer)
    parts = {part: int(column[row]) for part, column in rows.parts.items()} | {part: near[part] for part in seen}
    values = {atom: int(column[row]) for atom, column in rows.codes.items()}
    for part in [part for part in dealer.parts if part not in parts]:
        given = {each: np.array([value]) for each, value in parts.items()}
        options = dealer.extended(given, [part], list(values), Measure.POSSIBLE)
        fitting = options.parts[part][options.agreeing({}, values)]
        if random is None:
            parts[part] = int(fitting[np.bitwise_count(fitting ^ near[part]).argmin()])
        else:
            parts[part] = int(random.choice(fitting))
    return dealer.history(parts, base, seen, random)
