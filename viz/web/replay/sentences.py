"""The last move in words, in which the page can draw the cards."""

from __future__ import annotations

from dataclasses import replace

from games.cards.events import HIDDEN, Event, Played, picks_in, told, with_picks
from games.cards.game import overrides
from games.records.card_record import CardRecord
from games.records.record import Record, history_of
from games.views.words import sight_in_words


def move_in_words(record: Record, viewer: str) -> str:
    words, heard = _seen(record, viewer), history_of(record).announced(record.turn)
    return words if not heard or words == record.story[-1] else "; ".join([words, *heard])


def _seen(record: Record, viewer: str) -> str:
    """A game's `describe` tells all, so it serves only the full view, which has no viewer."""
    telling = ["sees", "sight_in_words"] if viewer else ["describe"]
    if isinstance(record, CardRecord) and not overrides(record.game, *telling):
        events = list(map(_with_marked_cards, latest_events(record, viewer)))
        return told(events) if record.turn else "; ".join(filter(None, ["the deal", told(events[1:])]))
    if not viewer:
        return record.story[-1]
    sights = record.seen_by(viewer)[-1:] if record.turn else record.seen_by(viewer)
    return "; ".join(sight_in_words(record.game, viewer, sight) for sight in sights) or "the start"


def latest_events(record: CardRecord, viewer: str) -> list[Event]:
    return [event.seen_by(viewer) if viewer else event for event in record.events[-1]]


def _with_marked_cards(event: Event) -> Event:
    """Each between two null characters, since the words alone do not tell the player from the card in "3 plays 3"."""
    if type(event) is Played:
        return replace(event, cards=tuple(map(_marked, event.cards)))
    return with_picks(event, (_marked(pick.card) for pick in picks_in([event])))


def _marked(card: str) -> str:
    return card if card == HIDDEN else f"\0{card}\0"
