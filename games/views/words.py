"""What a player saw, in words."""

from collections.abc import Sequence
from dataclasses import replace

from games.cards.events import HIDDEN, Dealt, Event, told
from games.cards.game import CardGame, overrides
from games.rules.contract import Game
from games.rules.history import History


def story_seen(history: History, player: str) -> list[str]:
    """For each turn."""
    sights = history.seen_by(player)
    turns = [[sight_in_words(history.game, player, sight) for sight in sights[a:b]] for a, b in history.spans]
    return ["; ".join(words) or "the start" for words in turns]


def sight_in_words(game: Game, player: str, sight: object) -> str:
    plain = isinstance(game, CardGame) and not overrides(game, "sight_in_words")
    if plain and isinstance(sight, tuple) and all(isinstance(part, Event) for part in sight):
        return events_in_words(sight) or f"{player} sees nothing"
    return game.sight_in_words(player, sight)


def events_in_words(events: Sequence[Event]) -> str:
    """Of the deal, only the hands that were seen."""
    return told([_seen_part(event) if isinstance(event, Dealt) else event for event in events])


def _seen_part(dealt: Dealt) -> Dealt:
    seen = tuple((place, hand) for place, hand in dealt.hands if set(hand) != {HIDDEN})
    return replace(dealt, hands=seen or dealt.hands)
