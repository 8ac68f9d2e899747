"""How little of their own hand the players need to see, for a question to keep its answer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from games.knowledge.public_moves.position import Position, Spread
from games.knowledge.public_moves.tallies import ANY

Watched = Collection[str]  # a viewer, as the places that they see


class _Kind(NamedTuple):
    named: tuple[bool, ...]
    bounds: frozenset[int]  # those that count the card
    places: frozenset[int]  # where its copies may be
    odds: Hashable


def card_groups(
    position: Position, named: Collection[frozenset[str]], viewers: Sequence[Watched], weighted: bool
) -> list[frozenset[str]]:
    """A viewer need only see how many a hand holds of each group. If `weighted`, that holds for probabilities too."""
    seats = range(len(position.places))
    rooms = list(map(position.room, seats))
    kinds: dict[_Kind, list[Spread]] = defaultdict(list)
    for spread in (spread for spread in position.spreads if len(spread.ways) > 1):
        places = frozenset(seat for seat in seats if spread.least(seat) < spread.most(seat))
        bounds = frozenset(
            number
            for number, bound in enumerate(position.bounds)
            if spread.card in bound.cards and position.places.index(bound.place) in places
        )
        marks = tuple(spread.card in cards for cards in named)
        odds = _odds(spread, places) if weighted else None
        # A limit on the copies of one card at a place, such as "at most one", sets that card apart from all others.
        if any(spread.most(seat) - spread.least(seat) < min(_spare(spread), rooms[seat]) for seat in places):
            odds = spread.card
        kinds[_Kind(marks, bounds, places, odds)].append(spread)
    if not weighted:
        _merge_slack(position, kinds, _merge_bounds(position, kinds), viewers)
    return [frozenset(spread.card for spread in spreads) for spreads in kinds.values()]


def _odds(spread: Spread, places: Collection[int]) -> Hashable:
    """Equal for cards whose unknown copies fall independently, and with the same odds."""
    dealt = tuple(spread.least(seat) - spread.gained[seat] for seat in sorted(places))
    return dealt if _spare(spread) == 1 or not any(dealt) else spread.card


def _spare(spread: Spread) -> int:
    return sum(spread.ways[0]) - sum(map(spread.least, range(len(spread.gained))))


def _merge_bounds(position: Position, kinds: dict[_Kind, list[Spread]]) -> list[int]:
    """To hold at least n of some like cards is to be known to hold n, with the rest free. Returns each place's room."""
    room = [position.room(seat) for seat in range(len(position.places))]
    for number, bound in enumerate(position.bounds):
        counted = [kind for kind in kinds if number in kind.bounds]
        if len(counted) == 1 and counted[0].bounds == {number} and bound.most == ANY:
            seat = position.places.index(bound.place)
            room[seat] -= bound.least - sum(each.least(seat) for each in position.spreads if each.card in bound.cards)
            kinds[counted[0]._replace(bounds=frozenset())] += kinds.pop(counted[0])
    return room


def _merge_slack(
    position: Position, kinds: dict[_Kind, list[Spread]], room: Sequence[int], viewers: Sequence[Watched]
) -> None:
    """Unnamed cards that some place cannot hold are as good as free, if they fit elsewhere whatever anyone sees."""
    anywhere = frozenset(seat for kind in kinds for seat in kind.places)

    def fits(kind: _Kind, free: _Kind, viewer: Watched) -> bool:
        seats = {seat for seat in kind.places if position.places[seat] not in viewer}
        rivals = [
            spread for other, spreads in kinds.items() if other != free and other.places & seats for spread in spreads
        ]
        return bool(seats) and sum(room[seat] for seat in seats) >= sum(map(_spare, rivals))

    before = None
    while before != len(kinds):
        before = len(kinds)
        for kind in [kind for kind in kinds if not (any(kind.named) or kind.bounds or kind.places == anywhere)]:
            if all(fits(kind, free := kind._replace(places=anywhere), viewer) for viewer in viewers) and viewers:
                kinds[free] += kinds.pop(kind)
