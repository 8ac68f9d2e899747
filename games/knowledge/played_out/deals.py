"""The first table: the deals in which some player has one of the given hands, or all deals."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import factorial, prod
from operator import mul

import numpy as np

from games.cards.dealing import Splits, estimate, list_splits
from games.cards.events import Event, Played, picks_in
from games.cards.game import CardGame
from games.knowledge.played_out.table import Hand, Outlook, Party, Table, require_room, require_rows
from kripke.explicit.arrays import Array, exact_type, index_type, taken
from kripke.explicit.labels import Labels
from kripke.runtime.progress import report

Seen = Mapping[str, Hand]  # some hands, by place


def parties_of(game: CardGame) -> dict[str | None, list[str]]:
    """The places that each party watches."""
    found: dict[str | None, list[str]] = {each: game.visibility.seen_by([each], game.sizes) for each in game.players}
    unwatched = [place for place in game.sizes if not game.visibility.watchers(place)]
    return found | ({None: unwatched} if unwatched else {})


def surely_dealt(events: Iterable[Event]) -> Seen:
    """The cards that a place has given up in full view, and cannot have come by since the deal."""
    dealt, gained, unsure = defaultdict[str, Hand](tuple), Counter[tuple[str, str]](), set[str]()
    for event in events:
        unsure.update(pick.target for pick in picks_in([event]) if pick.target != pick.source)
        if isinstance(event, Played):
            for card in event.cards:
                if gained[event.source, card]:
                    gained[event.source, card] -= 1
                elif event.source not in unsure:
                    dealt[event.source] += (card,)
            gained.update((event.target, card) for card in event.cards)
    return dict(dealt)


def dealt(game: CardGame, sure: Seen, wanted: Mapping[str, Collection[tuple[Hand, ...]]] | None) -> Table:
    """Only the deals that have the `sure` cards. Nobody has a mind yet, and nothing is revealed."""
    watched, dealer = parties_of(game), _Dealer(game, sure)
    seen: list[tuple[str | None, Seen]] = [(None, {})] if wanted is None else []
    for player, options in (wanted or {}).items():
        seen += [(player, dict(zip(watched[player], hands, strict=True))) for hands in sorted(options)]
    require_rows(sum(dealer.about(hands) for _, hands in seen), len(watched))
    sizes, labels, hands = dealer.deal([hands for _, hands in seen])
    table = Table(0, tuple(_party(player, places, labels, hands, sum(sizes)) for player, places in watched.items()))
    if game.deck.pack != game.deck.cards:  # a deal counts once for each way to give out the physical cards
        for place in game.sizes:
            ways = [Fraction(1, prod(map(factorial, Counter(hand).values()))) for hand in hands[place]]
            table = table.weighed(labels[place].codes, ways)
    repeats, end = np.zeros(len(table), bool), 0
    for player, options in list((wanted or {}).items())[:-1]:  # a later player's deals may include this one's
        end += sum(size for size, (who, _) in zip(sizes, seen, strict=True) if who == player)
        party = table.parties[game.players.index(player)]
        repeats[end:] |= party.where([outlook.hands in options for outlook in party.outlooks])[end:]
    return table.only(~repeats)


def _party(
    player: str | None,
    places: Sequence[str],
    labels: Mapping[str, Labels],
    hands: Mapping[str, Sequence[Hand]],
    size: int,
) -> Party:
    seen: list[tuple[Hand, ...]]
    if len(places) == 1:
        codes, seen = labels[places[0]].codes, list(zip(hands[places[0]]))
    else:
        together = Labels.meet([labels[place] for place in places], size)
        require_room(together.count)
        rows = together.examples()
        columns = [[hands[place][code] for code in labels[place].codes[rows].tolist()] for place in places]
        codes, seen = together.codes, list(zip(*columns, strict=True)) or [()]
    return Party(player, places, codes, [Outlook((each,), each, None) for each in seen])


class _Dealer:
    """A hand is one number here, with a digit for each card of the deck."""

    def __init__(self, game: CardGame, sure: Seen) -> None:
        self._game, self._sure, self._pack = game, sure, Counter(game.deck.pack)
        *units, span = accumulate((copies + 1 for copies in self._pack.values()), mul, initial=1)
        self._units, self._type = dict(zip(self._pack, units, strict=True)), exact_type(span)
        self._splits = cache(list_splits)

    def about(self, seen: Seen) -> int:
        """How many deals have these hands."""
        _, left, room = self._remainder(seen)
        return estimate(list(left.values()), list(room.values())) if len(room) > 1 else 1

    def deal(self, starts: Sequence[Seen]) -> tuple[list[int], dict[str, Labels], dict[str, list[Hand]]]:
        """How many deals each start has, and for all of them, one after another, the hands."""
        parts = [self._completed(seen) for seen in starts]
        labels, hands = {}, {}
        for done, place in enumerate(self._game.sizes):
            report("dealing", done, len(self._game.sizes))
            numbers = np.unique(np.concatenate([part[place][0] for part in parts]))
            require_room(len(numbers))
            kind = index_type(len(numbers))
            codes = [taken(numbers.searchsorted(own).astype(kind), rows) for own, rows in (p[place] for p in parts)]
            labels[place] = Labels(np.concatenate(codes), len(numbers))
            hands[place] = list(map(self._hand, numbers.tolist()))
        return [len(next(iter(part.values()))[1]) for part in parts], labels, hands

    def _remainder(self, seen: Seen) -> tuple[Seen, Counter[str], dict[str, int]]:
        """The cards that are given, those that are left, and the places that still have room."""
        given = {place: seen.get(place, self._sure.get(place, ())) for place in self._game.sizes}
        left = self._pack - Counter(card for hand in given.values() for card in hand)
        room = {place: size - len(given[place]) for place, size in self._game.sizes.items()}
        return given, left, {place: size for place, size in room.items() if size}

    def _completed(self, seen: Seen) -> dict[str, tuple[Array, Array]]:
        """By place, the hands that it may have, and by deal which of them it has."""
        given, left, room = self._remainder(seen)
        splits = self._splits(tuple(left.values()), tuple(room.values())) if room else Splits([], [], None)
        units, size = np.array([self._units[card] for card in left], self._type), len(splits) if room else 1
        found = {place: (np.zeros(1, self._type), np.zeros(size, np.uint8)) for place in given if place not in room}
        for place, labels, columns in zip(room, splits.labels, splits.columns, strict=True):
            found[place] = columns.astype(self._type) @ units, labels.codes
        return {
            place: (own + sum(map(self._units.__getitem__, given[place])), rows) for place, (own, rows) in found.items()
        }

    def _hand(self, number: int) -> Hand:
        counts = ((card, number // self._units[card] % (copies + 1)) for card, copies in self._pack.items())
        return self._game.deck.sort(card for card, count in counts for _ in range(count))
