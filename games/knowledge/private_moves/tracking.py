"""Carrying tiers through a game's events, one turn at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import combinations, takewhile
from math import lcm

import numpy as np

from games.cards.event_log import EventLog
from games.cards.events import Event, Fact, Passed, Picked, Played, Said
from games.cards.visibility import TABLE
from games.knowledge.patterns import PUBLIC
from games.knowledge.private_moves.opening import Opening
from games.knowledge.private_moves.rows import GONE, UNDEALT, Rows, Trail, across, kind_keys, orbits
from games.knowledge.private_moves.tiers import Tier, View
from kripke import Refusal
from kripke.explicit.arrays import Array
from kripke.explicit.labels import Labels
from kripke.explicit.tuples import packed
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough

_BYTES_PER_SLOT = 40  # while a tier is worked on
_EVERYONE = None  # as witnesses


def top_tier() -> Tier:
    top = Tier([])
    top.follow(View(PUBLIC))
    return top


class Tracker:
    """The tiers under `top`, from turn 0 of a history on. No symmetry mixes a `named` set's cards with others."""

    def __init__(
        self,
        top: Tier,
        log: EventLog,
        named: Collection[frozenset[str]],
        traced: Collection[Tier] = (),
        random: np.random.Generator | None = None,
    ) -> None:
        """`random` picks the trail that survives when rows merge."""
        self.named, self._random, self._game = named, random, log.game
        opening, kinds = log.turns[0], log.game.kinds
        self._table = [card for e in opening if isinstance(e, Played) and e.target == TABLE for card in e.cards]
        self.top, self.tiers, self.turn = top, list(top.downwards()), 0
        self.opening = start = Opening.of(opening, kinds)
        self.places = [TABLE, "undealt", *start.hands]
        self.copies = 1  # how many public histories the rows cover, all images of the real one
        self.picks: list[tuple[Event, str]] = []  # what each column of a trail is, with the card in the real history
        where = {card: self.places.index(place) for place, hand in start.hands.items() for card in hand}
        self.kinds = [live for kind in kinds if (live := [card for card in kind if card in where])]
        self.cards = [card for kind in self.kinds for card in kind]
        width = max(map(len, self.kinds), default=1)
        self._type = np.uint8 if len(self.cards) < 80 else np.uint16

        def grid(value: Callable[[str], int]) -> Array:
            rows = [[*map(value, kind), *[0] * (width - len(kind))] for kind in self.kinds]
            return np.array(rows, self._type).reshape(1, -1, width)

        marks = sorted({tuple(card in cards for cards in named) for card in self.cards})
        self._marks = grid(lambda card: 1 + marks.index(tuple(card in cards for cards in named)))
        trail = Trail(
            grid(self.cards.index), np.array([[where[c] for c in self.cards]], np.uint8), np.zeros((1, 0), self._type)
        )
        top.rows = Rows(grid(where.__getitem__), [], [], None, trail)
        top.rows.colours, top.rows.classes = [self._marks], [np.zeros(1, np.int64)]
        for tier in self.tiers[1:]:
            self._deal(tier, tier in traced)
        for view in self._views():
            self._first_sight(view)
        self._apply(start.rest)

    def advance(self, events: Sequence[Event]) -> None:
        """By one turn."""
        self._apply(events)
        self._table += [card for e in events if isinstance(e, Played) and e.target == TABLE for card in e.cards]
        self.turn += 1

    def count(self, rows: Rows, place: str, cards: Collection[str]) -> Array:
        """How many of these cards any place holds in each row."""
        if place in self.opening.hands:
            return self.held(rows, place, cards)
        return np.full(len(rows), sum(card in cards for card in self._table) if place == TABLE else 0, np.uint16)

    def among(self, cards: Collection[str]) -> Array:
        """For each public colour, whether it is that of these cards, which must be a union of named sets."""
        assert self.top.rows.trail is not None
        colours, flags = self.top.rows.colours[0], np.zeros(int(self.top.rows.colours[0].max(initial=0)) + 1, bool)
        flags[colours] = np.array([card in cards for card in self.cards] or [False])[self.top.rows.trail.cards]
        flags[0] = False
        return flags

    def held(self, rows: Rows, place: str, cards: Collection[str] | None) -> Array:
        """How many of these cards the place holds in each row; with None, the most of one kind."""
        there = rows.places == self.places.index(place)
        if cards is None:
            return across(np.maximum, across(np.add, there))
        return across(np.add, across(np.add, there & self.among(cards).take(rows.colours[0])).astype(self._type))

    def _distinct(self, rows: Rows) -> Rows:
        return (rows if self._random is None else rows.at(self._random.permutation(len(rows)))).distinct()

    def _views(self) -> list[View]:
        return list(dict.fromkeys(view for tier in self.tiers for view in tier.views))

    def _seen_places(self, view: View) -> Array:
        """Each place as the viewer sees it after the deal."""
        seen = [TABLE, *view.viewer.places(self._game)]
        return np.array([n if place in seen else UNDEALT for n, place in enumerate(self.places)], self._type)

    def _deal(self, tier: Tier, traced: bool) -> None:
        """Start from each hand that the owner has in the tier above, and deal the other cards one by one."""
        assert tier.above is not None and tier.own is not None
        above = tier.above.rows
        rows = Rows(self._seen_places(tier.own)[above.places], above.colours[:1], above.classes[:1]).distinct()
        rows.amounts = np.ones((len(rows), 2), np.int64) if tier.weighted else None
        rows.trail = above.trail if traced else None
        sizes = [0, 0, *map(len, self.opening.hands.values())]
        while (undealt := rows.places == UNDEALT).any():
            # Finishing a kind before starting the next keeps the half-dealt rows few.
            waiting, untouched = across(np.add, undealt), across(np.maximum, rows.places) == UNDEALT
            kind = np.where(waiting > 0, waiting + np.uint8(128) * untouched, np.uint8(255)).argmin(axis=1)
            slot = undealt[np.arange(len(rows)), kind].argmax(axis=1)
            held = (across(np.add, across(np.add, rows.places == p).astype(self._type)) for p in range(len(sizes)))
            room = np.stack([number < size for number, size in zip(held, sizes, strict=True)], axis=1)
            row, place = np.nonzero(room)
            self._require_room(len(row))
            rows.scale(1, len(sizes))
            rows = rows.at(row)
            rows.places[np.arange(len(row)), kind[row], slot[row]] = place
            if rows.trail is not None:
                rows.trail.dealt[np.arange(len(row)), rows.trail.cards[np.arange(len(row)), kind[row], slot[row]]] = (
                    place
                )
            rows = self._distinct(self._given(rows, [fact for fact in self.opening.facts if not fact.true])[0])
        tier.rows = self._given(rows, self.opening.facts)[0]

    def _first_sight(self, view: View) -> None:
        """Give the viewer their classes and colours after the deal: by each card's public colour and seen place."""
        places = np.concatenate([self._seen_places(view)[tier.rows.places] for tier in view.tiers])
        seen = packed([np.concatenate([tier.rows.colours[0] for tier in view.tiers]), places])
        classes = orbits([seen])
        keys = kind_keys(seen).ravel()
        kinds = Labels.rank(keys, int(keys.max()) + 1).codes.reshape(len(seen), -1, 1)
        keys = packed([np.broadcast_to(kinds, seen.shape), seen]).ravel()
        colours = Labels.rank(keys, int(keys.max()) + 1).codes.reshape(seen.shape) + np.uint32(1)
        colours *= seen > 0
        ends = np.cumsum([len(tier.rows) for tier in view.tiers])[:-1]
        for tier, own_colours, own_classes in zip(
            view.tiers, np.split(colours, ends), np.split(classes.codes, ends), strict=True
        ):
            number = tier.views.index(view)
            padding = [own_classes] * (number + 1 - len(tier.rows.classes))
            tier.rows.colours, tier.rows.classes = [*tier.rows.colours, *padding], [*tier.rows.classes, *padding]
            tier.rows.colours[number], tier.rows.classes[number] = own_colours, own_classes
        view.compact()
        for tier in view.tiers:
            tier.rows.colours[tier.views.index(view)] = tier.colours(view).astype(self._type)

    def _apply(self, events: Sequence[Event]) -> None:
        for place, event in enumerate(events):
            checkpoint()
            # The facts that follow a move are applied with it, before any work is spent on rows that they rule out.
            facts = [
                fact for fact in takewhile(lambda e: isinstance(e, Fact), events[place + 1 :]) if isinstance(fact, Fact)
            ]
            if isinstance(event, Picked):
                self._pick(event, event.source, [event.card], self.places.index(event.target), facts)
            elif isinstance(event, Passed):
                self._pass(event.picks, facts)
            elif isinstance(event, Played):
                if event.only_way:
                    self._keep_one_way(event.source, len(event.cards))
                for kind in self.kinds:
                    if cards := [card for card in event.cards if card in kind]:
                        self._pick(event, event.source, cards, self.places.index(event.target), [])
                self._filter(facts)
            elif isinstance(event, Fact) and (place == 0 or isinstance(events[place - 1], Said)):
                self._filter([event, *facts])
        for tier in self.tiers[1:]:
            tier.prune()
        for tier in reversed(self.tiers[1:]):
            tier.rows = self._distinct(tier.rows)
            tier.merge_classes()

    def _pass(self, picks: Sequence[Picked], facts: Sequence[Fact]) -> None:
        """One card at a time, against the flow, so that few wait in the air for their receiver to have passed."""
        air = len(self.places)  # added to the place for which a card is waiting
        first = self.top.views[:2][-1].viewer.players  # a pass that the first viewer saw leaves the fewest rows
        left, done = sorted(picks, key=lambda pick: pick.source not in first), set[str]()
        while left:
            pick = next((pick for pick in left if pick.target in done), left[0])
            left.remove(pick)
            in_the_air = any(other.source == pick.target for other in left)
            target = self.places.index(pick.target)
            self._pick(pick, pick.source, [pick.card], target + air if in_the_air else target, [])
            done.add(pick.source)
            source = self.places.index(pick.source)
            for tier in self.tiers:
                tier.rows.places[tier.rows.places == source + air] = source
                tier.rows = self._distinct(tier.rows) if left else tier.rows
        self._filter(facts)

    def _keep_one_way(self, place: str, size: int) -> None:
        """Keep the rows in which the place has just `size` cards of one kind, and fewer of every other."""
        for tier in self.tiers[1:]:
            held = across(np.add, tier.rows.places == self.places.index(place))
            fits = (across(np.add, held >= size) == 1) & (across(np.maximum, held) == size)
            if not fits.all():
                tier.rows = tier.rows.at(np.flatnonzero(fits))

    def _filter(self, facts: Sequence[Fact]) -> None:
        for tier in self.tiers[1:]:
            tier.rows = self._given(tier.rows, facts)[0]

    def _given(self, rows: Rows, facts: Iterable[Fact]) -> tuple[Rows, Array]:
        """The rows that fit the facts, and which those were."""
        fits = np.ones(len(rows), bool)
        for fact in facts:
            if fact.place != TABLE:
                fits &= (self.held(rows, fact.place, fact.cards) >= fact.at_least) == fact.true
        return rows if fits.all() else rows.at(np.flatnonzero(fits)), fits

    def _pick(
        self, event: Picked | Played, source: str, cards: Sequence[str], target: int, facts: Sequence[Fact]
    ) -> None:
        """Move cards of one kind: the real ones in the top tier, and below it any that would look the same."""
        witnesses = event.witnesses if isinstance(event, Picked) else _EVERYONE
        watching = [v for v in self._views() if witnesses is _EVERYONE or v.viewer.sees(witnesses)]
        spans = {view: max(int(colours.max()) for colours, _ in view.arrays()) + 1 for view in watching}
        seen: dict[tuple[Tier | None, View], Array] = {}
        marks: dict[Tier, tuple[Array, Array]] = {}
        self.picks += [(event, card) for card in cards]
        for tier in self.tiers:
            row, kind, slots = self._candidates(tier, event, source, cards)
            keys = {view: _sight(tier, view, row, kind, slots, spans[view]) for view in tier.views if view in watching}
            fits = np.ones(len(row), bool)
            if tier.above:  # the public and the owner must have seen what they did in some row above
                for view in keys.keys() & {tier.views[0], tier.own}:
                    fits &= np.isin(keys[view], seen[tier.above, view])
            self._require_room(int(fits.sum()))
            row, kind, slots = row[fits], kind[fits], slots[fits]
            rows, index = tier.rows.at(row), (np.arange(len(row))[:, None], kind[:, None], slots)
            rows.places[index] = target
            if rows.trail is not None:
                rows.trail = replace(rows.trail, picks=np.hstack([rows.trail.picks, rows.trail.cards[index]]))
            tier.rows, true = self._given(rows, facts)
            seen |= {(tier, view): key[fits][true] for view, key in keys.items()}
            marks[tier] = kind[true], slots[true]
        for view in watching:
            view.split([seen[tier, view] for tier in view.tiers])
            for tier in view.tiers:
                # The kind is now set apart from the other kinds, and the moved cards from the rest of their kind.
                (kind, slots), colours = marks[tier], tier.colours(view)
                each = np.arange(len(kind))
                colours[each, kind] += (colours[each, kind] > 0) * self._type(spans[view])
                index = each[:, None], kind[:, None], slots
                colours[index] = 0 if target == GONE else colours[index] + self._type(spans[view])
            view.compact()
        if target == GONE:
            self._drop_finished_kinds()

    def _drop_finished_kinds(self) -> None:
        """Every row has as many kinds that lie wholly on the table. One kind stays, so that no array is empty."""
        if len(self.top.rows.places[0]) > 1 and not self.top.rows.places[0].any(axis=1).all():
            for tier in self.tiers:
                places = tier.rows.places
                kept = np.arange(places.size).reshape(places.shape)[places.any(axis=2)]
                tier.rows = tier.rows.rearranged(kept.reshape(len(places), -1, places.shape[2]))

    def _candidates(self, tier: Tier, event: Event, source: str, cards: Sequence[str]) -> tuple[Array, Array, Array]:
        """Each way to take as many cards of one kind from the source: a row, a kind, and slots."""
        rows, width = tier.rows, tier.rows.places.shape[2]
        usable = rows.places == self.places.index(source)
        subsets = np.array(list(combinations(range(width), len(cards))))
        if tier is self.top:
            assert rows.trail is not None
            usable &= np.isin(rows.trail.cards, [self.cards.index(card) for card in cards])
            if isinstance(event, Played):
                public = np.sort(rows.colours[0][0][:, subsets], axis=2)
                self.copies *= int((public == np.sort(rows.colours[0][usable])).all(axis=2).sum())
        elif isinstance(event, Picked) and event.among is not None:
            usable &= self.among(event.among).take(rows.colours[0])
            choices = np.maximum(usable.sum(axis=(1, 2)), 1)
            share = lcm(*np.unique(choices).tolist())
            rows.scale(1, share)
            rows.scale(share // choices, 1)
        rows.scale(1, usable[0].size * len(subsets))
        row, kind, subset = np.nonzero(usable if len(cards) == 1 else usable[:, :, subsets].all(axis=3))
        return row, kind, subsets[subset]

    def _require_room(self, rows: int) -> None:
        slots = max(self._marks.size, 24)
        resting = sum(len(tier.rows) * (len(tier.views) + 2) for tier in self.tiers if hasattr(tier, "rows"))
        work = f"following {rough(rows)} kinds of history at turn {self.turn}"
        require_memory(slots * (rows * _BYTES_PER_SLOT + 3 * resting), work)


def _sight(tier: Tier, view: View, row: Array, kind: Array, slots: Array, span: int) -> Array:
    """The view after seeing these cards picked: the class before, and the cards' colours."""
    keys = tier.classes(view)[row]
    if (int(keys.max(initial=0)) + 1) * span ** slots.shape[1] >= 1 << 63:
        raise Refusal(f"{slots.shape[1]} cards of one kind move at once, which is too many to follow")
    for colours in np.sort(tier.colours(view)[row[:, None], kind[:, None], slots], axis=1).T:
        keys = keys * span + colours
    return keys
