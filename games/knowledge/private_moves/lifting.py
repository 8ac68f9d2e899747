"""From a row back to a real history."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from games.cards.event_log import EventLog
from games.cards.events import Dealt, Event, Picked, picks_in
from games.knowledge.patterns import Viewer
from games.knowledge.private_moves.opening import Opening
from games.knowledge.private_moves.rows import Trail
from games.knowledge.private_moves.tiers import Tier
from games.knowledge.private_moves.tracking import Tracker

Track = tuple[tuple[bool, ...], str, tuple[int, ...]]  # of a card: its named sets, its place in the deal, its moves


@dataclass(frozen=True)
class Lifter:
    """A trail is a real history up to renaming. Cards that a viewer saw do the same things get the same name."""

    root: EventLog
    trail: Trail
    columns: Sequence[tuple[Event, str]]
    kinds: Sequence[Sequence[str]]
    places: Sequence[str]
    named: Sequence[frozenset[str]]

    @classmethod
    def of(cls, tracker: Tracker, tier: Tier, root: EventLog) -> Lifter:
        assert tier.rows.trail is not None
        return cls(root, tier.rows.trail, list(tracker.picks), tracker.kinds, tracker.places, list(tracker.named))

    def lift(self, row: int, base: EventLog, viewer: Viewer) -> EventLog:
        """The row's history that the viewer cannot tell from `base`."""
        cards = [card for kind in self.kinds for card in kind]
        numbers = {id(pick): number for number, pick in enumerate(picks_in(self.root.events))}
        dealt = {card: self.places[place] for card, place in zip(cards, self.trail.dealt[row].tolist(), strict=True)}
        moved = [cards[card] for card in self.trail.picks[row].tolist()]
        real_dealt = {
            card: place for place, hand in Opening.of(base.turns[0], base.game.kinds).hands.items() for card in hand
        }
        picks = base.picks
        real_moved = [picks[numbers[id(event)]] if isinstance(event, Picked) else card for event, card in self.columns]
        ours, real = self._ordered(dealt, moved, viewer), self._ordered(real_dealt, real_moved, viewer)
        assert [track for track, _ in ours] == [track for track, _ in real]
        renamed = {old: new for (_, old), (_, new) in zip(ours, real, strict=True)}

        assert isinstance(base.events[0], Dealt)
        hands = {place: [card for card in hand if card not in dealt] for place, hand in base.events[0].hands}
        for card, place in dealt.items():
            hands[place].append(renamed[card])
        for (event, _), card in zip(self.columns, moved, strict=True):
            if isinstance(event, Picked):
                picks[numbers[id(event)]] = renamed[card]
        return base.rewritten(hands, picks)

    def _ordered(self, dealt: Mapping[str, str], moved: Iterable[str], viewer: Viewer) -> list[tuple[Track, str]]:
        """The cards in an order that depends only on what the viewer saw."""
        seen: dict[str, list[int]] = defaultdict(list)
        for (event, _), card in zip(self.columns, moved, strict=True):
            if not isinstance(event, Picked) or viewer.sees(event.witnesses):
                seen[card].append(id(event))

        watched = viewer.places(self.root.game)

        def track(card: str) -> Track:
            place = dealt[card] if dealt[card] in watched else ""
            return tuple(card in cards for cards in self.named), place, tuple(seen[card])

        kinds = [sorted((track(card), card) for card in kind) for kind in self.kinds]
        return [each for kind in sorted(kinds, key=lambda kind: [track for track, _ in kind]) for each in kind]
