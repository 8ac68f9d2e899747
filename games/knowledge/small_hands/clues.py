"""What the public events say about ordered hands: for each slot, the cards that it may have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from games.cards.event_log import EventLog
from games.cards.events import Fact, Passed, Picked, Played
from games.cards.visibility import STOCK, TABLE


class Unfit(Exception):
    """The history is not just cards that come from the stock, get clues, and go to the table."""


@dataclass(frozen=True)
class Clues:
    slots: Mapping[str, Sequence[frozenset[str]]]  # by player
    left: Counter[str]  # the copies that are not on the table

    @classmethod
    def after(cls, log: EventLog) -> Clues:
        """Raises Unfit."""
        game = log.game
        if not game.ordered_hands or game.visibility.watchers(STOCK):
            raise Unfit("the hands have no order, or someone sees the stock")
        # A card's set is one object, which goes with it from slot to slot.
        hands = {player: [set(game.deck.cards) for _ in range(game.sizes[player])] for player in game.players}
        stock, about_hands = game.sizes.get(STOCK, 0), list[tuple[Fact, list[set[str]]]]()
        for event in log.events:
            match event:
                case Picked(source=source, receiver=player) if source == STOCK and event.into_slot:
                    if event.among is not None or event.witnesses != game.visibility.watchers(player):
                        raise Unfit("a draw tells more than the hand shows")
                    hands[player].insert(0, set(game.deck.cards))
                    stock -= 1
                case Played(player, (card,), target, slot=int(slot)) if target == TABLE and player in hands:
                    hands[player].pop(slot - 1).intersection_update([card])
                case Played(source, cards, target) if (source, len(cards), target) == (STOCK, stock, TABLE):
                    stock = 0
                case Picked() | Passed() | Played():
                    raise Unfit("a card has moved other than from the stock to a slot, or from there to the table")
                case Fact(player, frozenset(cards), 1, true, slot=slot) if player in hands and (slot or not true):
                    for allowed in hands[player] if slot is None else hands[player][slot - 1 : slot]:
                        allowed &= cards if true else allowed - cards
                case Fact(player, frozenset(), slot=None) if player in hands:
                    about_hands.append((event, list(hands[player])))
                case Fact(place) if place != TABLE:
                    raise Unfit("a move tells something about the stock, or about all kinds at once")
        if not all(_follows(fact, hand) for fact, hand in about_hands):
            raise Unfit("a move tells more about a hand than about its slots")
        slots = {player: list(map(frozenset, hand)) for player, hand in hands.items()}
        return cls(slots, Counter(game.deck.pack) - Counter(log.hands[TABLE]))


def _follows(fact: Fact, hand: Sequence[set[str]]) -> bool:
    """Whether all that has become known of each card in the hand says as much."""
    assert fact.cards is not None
    if fact.true:
        return sum(allowed <= fact.cards for allowed in hand) >= fact.at_least
    return sum(not allowed.isdisjoint(fact.cards) for allowed in hand) < fact.at_least
