"""Which cards are commonly known to be where, if cards are only shown in private.

A claim that everyone knows is common knowledge unless some chain of doubts leads to a deal in which it fails. Whoever
did not see a show can imagine any other card in it, with the same deal. So where each show escapes someone, chains can
be followed from deal to deal: a step goes through any view that the player may have in the first deal.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import cycle, islice
from typing import TYPE_CHECKING

import numpy as np

from games.cards.event_log import EventLog
from games.knowledge.contract import Claims
from games.knowledge.patterns import Viewer
from games.knowledge.small_hands.dealer import Measure, Part, Rows
from games.knowledge.small_hands.engine import lifted, seen_by
from games.rules.history import Spot
from kripke.explicit.arrays import Array
from kripke.runtime.limits import if_it_fits

if TYPE_CHECKING:
    from games.knowledge.small_hands.shows import ShowDealer

_WALK = 24  # steps
_MEMORY = 150_000_000  # bytes, for listing all that chains lead to


def are_common(dealer: ShowDealer, log: EventLog, claims: Claims) -> dict[Spot, bool | None]:
    """The cheapest argument comes first. None where none of them settles a claim."""
    found: dict[Spot, bool | None] = dict.fromkeys(claims)
    public = dealer.belief(log, [])
    for card, place in claims:
        cards = public[place].always if claims[card, place] else ~public[place].ever
        if cards & dealer.mask([card]):
            found[card, place] = True

    def still_open() -> Claims:
        return {spot: true for spot, true in claims.items() if found[spot] is None}

    with if_it_fits():
        for here, view in islice(_walk(dealer, log), _WALK):
            if not still_open():
                break
            chances = dealer.chances(here, view)
            found |= {spot: False for spot, true in still_open().items() if chances.get(spot, 0) != true}
    if still_open():
        with if_it_fits(_MEMORY):
            for hands in _reached(dealer, log):
                for (card, place), true in still_open().items():
                    if ((hands[place] & dealer.mask([card]) != 0) != true).any():
                        found[card, place] = False
                if not still_open():
                    break
            found |= dict.fromkeys(still_open(), True)
    if still_open():
        with if_it_fits():
            chances = dealer.chances(log, [])
            found |= {spot: True for spot, true in still_open().items() if chances.get(spot, 0) == true}
    return found


def _walk(dealer: ShowDealer, log: EventLog) -> Iterator[tuple[EventLog, list[Part]]]:
    """A random chain of histories, each with the view of the player who takes the next step."""
    random, players = np.random.default_rng(0), log.game.players
    for player, following in zip(cycle(players), cycle([*players[1:], players[0]])):
        log = lifted(dealer, Rows.given({}), 0, log, Viewer.of(player), random)
        yield log, seen_by(Viewer.of(following), dealer)


def _reached(dealer: ShowDealer, log: EventLog) -> Iterator[Mapping[str, Array]]:
    """Ever more deals, until no chain leads to another."""
    hands, actual = [part for part in dealer.parts if not part.shown], dealer.parts_in(log)
    deals, done = Rows.given({part: np.array([actual[part]]) for part in hands}), dict.fromkeys(log.game.players, 0)
    while done[player := min(done, key=done.__getitem__)] < len(deals):
        new, done[player] = deals.at(np.arange(done[player], len(deals))), len(deals)
        own = Viewer.of(player).places(log.game)
        view = [part for part in seen_by(Viewer.of(player), dealer) if not (part.shown and part.place in own)]
        views = dealer.extended(new.parts, [part for part in view if part.shown], [], Measure.POSSIBLE)
        first = views.labels(view).examples()
        given = {part: views.parts[part][first] for part in view}
        more = dealer.extended(given, [part for part in hands if part not in view], [], Measure.POSSIBLE)
        deals = Rows.joined([deals, more])
        deals = deals.at(np.sort(deals.labels(hands).examples()))
        yield {part.place: deals.parts[part] for part in hands}
