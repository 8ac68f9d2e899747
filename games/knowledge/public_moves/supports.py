"""Where the cards may be, and where they must be, without the odds. Hall's condition makes that cheap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from games.cards.event_log import EventLog
from games.cards.events import Dealt
from games.knowledge.contract import Support
from games.knowledge.public_moves.blocks import Blocks
from games.knowledge.public_moves.evidence import Evidence
from games.knowledge.public_moves.position import Position
from games.knowledge.public_moves.tallying import hall_is_exact
from kripke.explicit.arrays import Array
from kripke.runtime.checkpoints import checkpoint


def support_in(blocks: Blocks) -> Support:
    """Only for a position in which Hall's condition is exact."""
    return _support(blocks.cards, blocks.places, *blocks.ranges())


def supports_by_turn(log: EventLog, seen: Sequence[str]) -> Iterator[Support] | None:
    """For someone who sees these places, at every turn. None if the cards do not fall into blocks that Hall serves.

    It follows the hands as they were dealt, of which each turn only strikes out some shares. To those it adds the cards
    that have moved, which everyone saw.
    """
    evidence, start, deal = Evidence(), Position.after(log.game, []), log.events[0]
    assert isinstance(deal, Dealt)
    bounds = evidence.read(log.events)
    blocks = Blocks.of(start, (bound.cards for bound in bounds)) if hall_is_exact(start, bounds) else None
    return None if blocks is None else _followed(log, blocks.given(dict(deal.hands), seen))


def _followed(log: EventLog, blocks: Blocks) -> Iterator[Support]:
    evidence, cards, places = Evidence(), blocks.cards, blocks.places
    (least, most), gained = blocks.ranges(), np.zeros((len(cards), len(places)), np.int64)
    for events in log.turns:
        checkpoint()
        before = blocks.parts
        for bound in evidence.read(events):
            blocks = blocks.within(bound)
        if blocks.parts != before:
            least, most = blocks.ranges()
        for card, _, _ in chain.from_iterable(event.moved() for event in events):
            gained[cards.index(card)] = [evidence.gained[place][card] for place in places]
        yield _support(cards, places, least + gained, most + gained)


def _support(cards: Sequence[str], places: Sequence[str], least: Array, most: Array) -> Support:
    spots = zip(*(each.tolist() for each in (*np.nonzero(most), least[most > 0] > 0)), strict=True)
    return {(cards[card], places[place]): certain for card, place, certain in spots}
