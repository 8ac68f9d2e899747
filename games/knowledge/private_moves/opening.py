"""Skipping the cards that are laid down before turn 0.

In Zwarte Pieten half the deck is discarded at once. Dealing only the rest is the same model, if all that the opening
tells about the hands can be said of the hands that remain.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from games.cards.events import Dealt, Event, Fact, Played
from games.cards.visibility import TABLE


@dataclass(frozen=True)
class Opening:
    hands: dict[str, list[str]]  # to be dealt
    facts: Sequence[Fact]  # about those
    rest: Sequence[Event]  # to be followed one by one

    @classmethod
    def of(cls, events: Sequence[Event], kinds: Sequence[Sequence[str]]) -> Opening:
        dealt, *rest = events
        assert isinstance(dealt, Dealt)
        whole = {place: list(hand) for place, hand in dealt.hands}
        laid_later: dict[str, list[str]] = {place: [] for place in whole}
        facts = []
        for event in reversed(rest):
            if isinstance(event, Played) and event.target == TABLE and not event.only_way:
                laid_later[event.source] += event.cards
            elif not isinstance(event, Fact) or event.place == TABLE:
                return cls(whole, (), rest)
            elif not laid_later[event.place]:
                facts.append(event)
            elif not event.holds_of(laid_later[event.place], kinds):  # if those cards make it true, it tells nothing
                return cls(whole, (), rest)
        left = {place: [card for card in whole[place] if card not in laid_later[place]] for place in whole}
        return cls(left, facts, ()) if any(left.values()) else cls(whole, (), rest)  # rows need at least one card
