"""The engine for private moves: carry the possible histories through the game, one of each orbit.

One game of Zwarte Pieten can have 5e13 histories. But cards of one kind can swap names, and so can whole kinds, without
changing who knows what. An *orbit* is all the histories that such swaps turn into each other, and a *row* stands for
one. Each viewer *colours* the cards: two share a colour until something that the viewer sees tells them apart. Cards
that the formula or a public event names have colours of their own from the start.

This is exact because a swap that keeps the named sets is an automorphism of the model: it keeps every atom, and it maps
each viewer's classes to classes. Rows merge only when such a swap maps one to the other, with all the followed views.

Say that 1 holds AS and AH, and 2 and 3 hold KS and KH in some order. To 1 the two deals are one row, as the kings may
swap. Now 2 draws AS from 1. To 1 and 2 the aces get different colours. To 3 they keep one, so a question about what 3
knows has one row for both draws.

`rows.py` has the arrays, `tiers.py` connects them, `tracking.py` applies the events, `cache.py` keeps the work for
later turns, and `lifting.py` turns a row back into a real history. `swapping.py` finds real histories without any rows.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from games.cards.atoms import Feature, Holding
from games.cards.event_log import EventLog
from games.cards.events import Fact, picks_in
from games.cards.history import CardHistory
from games.cards.visibility import TABLE
from games.knowledge.contract import CardEngine, Chances, Claims, Codes, Question
from games.knowledge.naming import Lifted
from games.knowledge.patterns import ALL_SEEING, PUBLIC, Path, Pattern, Viewer, paths_in
from games.knowledge.private_moves import swapping
from games.knowledge.private_moves.cache import Trackers, tracked
from games.knowledge.private_moves.lifting import Lifter
from games.knowledge.private_moves.rows import orbits
from games.knowledge.private_moves.tiers import Tier
from games.knowledge.private_moves.tracking import Tracker, top_tier
from games.knowledge.unfolding import Layer, unfolded
from games.knowledge.valuation import ADVICE
from games.rules.history import Spot
from kripke.explicit.arrays import Array, exact_type
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.tuples import label_rows

if TYPE_CHECKING:
    from numpy.random import Generator

_MOST_CARDS, _MOST_ALIKE, _MOST_PLACES = 250, 120, 120  # counts and places are kept in bytes
_SWAPS = 30  # tried in one walk, for each card that was picked


class PrivateMoves(CardEngine):
    name, noun = "private moves", "history"

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self._counted = [replace(each, counts=True) for each in self.meanings if isinstance(each, Holding)]
        events = self.log.events
        self.named = frozenset([
            *(each.cards for each in self._counted if each.place != TABLE),
            *(event.cards for event in events if isinstance(event, Fact) and event.cards is not None),
            *(pick.among for pick in picks_in(events) if pick.among is not None),
        ])  # fmt: skip

    @classmethod
    def objection(cls, question: Question) -> str | None:
        if objection := super().objection(question):
            return objection
        history = question.history
        assert isinstance(history, CardHistory)
        game = history.game
        if game.ordered_hands:
            return "the hands are ordered"
        if game.deck.pack != game.deck.cards:
            return "the deck has copies of a card"
        if len(game.deck.cards) > _MOST_CARDS or max(map(len, game.kinds)) > _MOST_ALIKE:
            return f"the deck has over {_MOST_CARDS} cards, or over {_MOST_ALIKE} of a kind"
        if len(game.sizes) > _MOST_PLACES:
            return f"there are over {_MOST_PLACES} places"
        for atom in question.vocabulary.atoms:
            if isinstance(history.meaning(atom), Feature):
                return f"{atom} may tell alike cards apart"
        return None

    def unfolded(self) -> Structure:
        pattern = self.question.pattern
        assert pattern is not None

        def witness(path: Path, base: EventLog, fitting: Callable[[Layer], Array]) -> EventLog:
            """The kept tiers have no trails, so track this part of the pattern again, from the base."""
            top = tiers_for(pattern, path)
            tracker = tracked(base, top, self.named, traced=top.below)
            row = int(fitting(self._layer(tracker, top.below[0], path)).argmax())
            return Lifter.of(tracker, top.below[0], base).lift(row, base, path[-1])

        with self._tracker(pattern, partial(tiers_for, pattern)) as tracker:
            return unfolded(self, self._layer(tracker, tracker.top, ()), witness)

    def connected(self) -> Structure:
        return self._all_at_once(connected=bool(self.question.viewers))

    def whole(self) -> Structure:
        return self._all_at_once(connected=False)

    def unreduced(self) -> Structure:
        viewers = dict.fromkeys([*map(Viewer.of, self.game.players), *self.question.viewers, ALL_SEEING])
        top = one_tier(list(viewers), weighted=True, connected=False)
        singly = [frozenset([card]) for card in self.game.deck.cards]
        return self._structure(tracked(self.log, top, singly, traced=top.below), "every history")

    def chances(self, player: str | None) -> Chances:
        """Cards of one colour are alike to the viewer, so they share what the rows say of that colour."""
        pattern = frozenset({((PUBLIC if player is None else Viewer.of(player),), True)})
        with self._tracker(pattern, partial(tiers_for, pattern)) as tracker:
            top, (tier,) = tracker.top, tracker.top.below
            assert top.rows.trail is not None and tier.rows.amounts is not None
            real, span, weights = top.colours(tier.own).ravel(), len(tracker.places), tier.rows.amounts[:, 0]
            spots = (tier.colours(tier.own).astype(np.int32) * span + tier.rows.places).reshape(len(weights), -1)
            totals = np.zeros((int(real.max()) + 1) * span, exact_type(int(weights.sum()) * spots.shape[1]))
            for column in spots.T:
                np.add.at(totals, column, weights.astype(totals.dtype))
            by_colour = totals.reshape(-1, span).tolist()
            return {
                (tracker.cards[card], place): Fraction(weight, sum(by_colour[colour]))
                for card, colour in zip(top.rows.trail.cards.ravel().tolist(), real.tolist(), strict=True)
                for place, weight in zip(tracker.places, by_colour[colour], strict=True)
                if colour and weight
            }

    def neighbours(self, log: EventLog, viewer: Viewer, random: Generator, least: int = 1) -> list[EventLog]:
        top = top_tier()
        tier = top.add(viewer)
        tracker = tracked(log, top, self.named, [tier], random)
        rows = random.permutation(len(tier.rows))
        ways = label_rows([np.zeros(len(rows), np.uint8), *(own[rows] for own in self._codes(tracker, tier).values())])
        lifter = Lifter.of(tracker, tier, log)
        return [lifter.lift(row, log, viewer) for row in dict.fromkeys([*rows[ways.examples()[:32]], *rows[:least]])]

    def refuted_quickly(self, claims: Claims) -> set[Spot]:
        left, cards = dict(claims), {card for card, _ in claims}
        for *_, (_, hands) in swapping.walk(self.log, cards, _SWAPS * min(len(self.log.picks), 60)):
            left = {(card, place): true for (card, place), true in left.items() if (card in hands[place]) == true}
            cards.intersection_update(card for card, _ in left)
            if not left:
                break
        return claims.keys() - left.keys()

    def _all_at_once(self, connected: bool) -> Structure:
        """One tier that follows every viewer, which is what C and counting need."""
        shape = self.question.viewers, self.question.vocabulary.probabilities or not connected, connected
        with self._tracker(shape, partial(one_tier, *shape), traced=True) as tracker:
            return self._structure(tracker, "all histories up to symmetry")

    def _structure(self, tracker: Tracker, method: str) -> Structure:
        top, (tier,) = tracker.top, tracker.top.below
        rows, amounts, players = tier.rows, tier.rows.amounts, self.game.players
        pairs = [(top.rows.places, rows.places), *((top.colours(view), tier.colours(view)) for view in tier.views)]
        classes = [np.concatenate([top.classes(view), tier.classes(view)]) for view in tier.views]
        alike = orbits(map(np.concatenate, pairs), classes).codes
        actual = int(np.flatnonzero(alike[1:] == alike[0])[0])
        relations = {
            view.viewer: Clusters.partition(Labels.rank(tier.classes(view), int(tier.classes(view).max()) + 1))
            for view in tier.views[1:]
        }
        counts = None if amounts is None or tier.connected else amounts[:, 1] // tracker.copies
        return Structure(
            naming=Lifted(self.noun, self.log, actual, Lifter.of(tracker, tier, self.log).lift),
            valuation=self.valuation(self._codes(tracker, tier), len(rows)),
            agents=players,
            relations={player: relations[Viewer.of(player)] for player in players if Viewer.of(player) in relations},
            pooled={viewer.players: relation for viewer, relation in relations.items() if len(viewer.players) > 1},
            worlds=Bits.all(len(rows)),
            actual={actual: self.log.name},
            counts=None if counts is None or counts.max() == 1 else counts,
            weights=None if amounts is None else amounts[:, 0].copy(),
            losses=Losses(ADVICE, counts=tier.connected, probabilities=amounts is None),
            method=f"{self.name}, {method}",
        )

    def _codes(self, tracker: Tracker, tier: Tier) -> Codes:
        return {each: tracker.count(tier.rows, each.place, each.cards) for each in self._counted}

    def _layer(self, tracker: Tracker, tier: Tier, path: Path) -> Layer:
        below = [(self._layer(tracker, lower, (*path, lower.viewer)), tier.classes(lower.own)) for lower in tier.below]
        weights = None if tier.rows.amounts is None else tier.rows.amounts[:, 0]
        return Layer(path, self._codes(tracker, tier), tier.classes(tier.own or tier.views[0]), weights, below)

    def _tracker(
        self, key: Hashable, tiers: Callable[[], Tier], traced: bool = False
    ) -> AbstractContextManager[Tracker]:
        def start() -> Tracker:
            top = tiers()
            return Tracker(top, self.log, self.named, top.below if traced else ())

        kept: Trackers = self.history.work.setdefault("trackers", Trackers())
        return kept.borrowed(self.log, (key, self.named), start)


def tiers_for(pattern: Pattern, start: Path = ()) -> Tier:
    """A top tier, with one below it for each path. Given a path to `start` from, only it and those that extend it."""
    tiers = {start[:-1]: top_tier()}
    for path in paths_in(pattern):
        if path and path[: len(start)] == start:
            tiers[path] = tiers[path[:-1]].add(path[-1], weighted=(path, True) in pattern)
    return tiers[start[:-1]]


def one_tier(viewers: Sequence[Viewer], weighted: bool, connected: bool) -> Tier:
    top = top_tier()
    top.add_whole(viewers, weighted, connected)
    return top
