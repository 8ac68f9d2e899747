"""What a player saw, in words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from games.cards.events import HIDDEN, Dealt, Event, told
from games.cards.game import CardGame, overrides
from games.rules.contract import Game
from games.rules.history import History


def story_seen(history: History, player: str) -> list[str]:
    """For each turn."""
    sights = history.seen_by(player)
    seen = [_turn_in_words(history.game, player, sights[start:end]) for start, end in history.spans]
    return history.with_announcements(seen)


def _turn_in_words(game: Game, player: str, sights: Sequence[Any]) -> str:
    if sights and all(_is_events(game, sight) for sight in sights):
        sights = [tuple(chain(*sights))]
    return "; ".join(sight_in_words(game, player, sight) for sight in sights) or "the start"


def _is_events(game: Game, sight: object) -> bool:
    plain = isinstance(game, CardGame) and not overrides(game, "sight_in_words")
    return plain and isinstance(sight, tuple) and all(isinstance(part, Event) for part in sight)


def sight_in_words(game: Game, player: str, sight: Any) -> str:
    if _is_events(game, sight):
        return events_in_words(sight) or f"{player} sees nothing"
    return game.sight_in_words(player, sight)


def events_in_words(events: Sequence[Event]) -> str:
    """Of the deal, only the hands that were seen."""
    return told([_seen_part(event) if isinstance(event, Dealt) else event for event in events])


def _seen_part(dealt: Dealt) -> Dealt:
    seen = tuple((place, hand) for place, hand in dealt.hands if set(hand) != {HIDDEN})
    return replace(dealt, hands=seen or dealt.hands)
