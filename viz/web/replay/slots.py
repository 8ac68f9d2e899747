"""What is known of ordered hands as plain data, with what is new at this turn."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from games.cards.events import Picked, Played
from games.cards.history import CardHistory, slot_name
from games.records.slot_panel import SlotPanel
from games.rules.history import History
from viz.web.document import Data


def slots_data(panel: SlotPanel, before: SlotPanel, history: History) -> Data:
    """At turn 0, `before` is the panel itself."""
    assert isinstance(history, CardHistory)
    origins = {slot: slot for slot in panel.commonly} if before is panel else _origins(history)

    def narrowed(slot: str, cards: Collection[str], earlier: Mapping[str, Collection[str]]) -> Data:
        was = earlier.get(origins[slot], ()) if slot in origins else ()
        gone = [card for card in was if card not in cards]
        return {"cards": list(cards), "gone": gone, "new": len(cards) == 1 and len(was) != 1}

    def own(player: str, slot: str) -> Data:
        odds, marks, origin = panel.odds(player, slot), [], origins.get(slot)
        for name, cards in panel.marks.items():
            chance = panel.chance(player, slot, cards)
            earlier = origin and before.chance(player, origin, before.marks[name])
            marks.append([name, str(chance), chance in (0, 1) and chance != earlier])
        more = {"odds": {card: str(chance) for card, chance in odds.items()}, "marks": marks}
        return narrowed(slot, odds, {origin: before.odds(player, origin)} if origin else {}) | more

    def common(slot: str) -> Data:
        perhaps = panel.perhaps_commonly.get(slot, ())
        found = narrowed(slot, [*panel.commonly[slot], *perhaps], before.commonly)
        return found | {"perhaps": perhaps}

    players = {
        player: {
            "own": {slot: own(player, slot) for slot in panel.commonly if slot not in others},
            "others": {slot: narrowed(slot, cards, before.known_to_know[player]) for slot, cards in others.items()},
        }
        for player, others in panel.known_to_know.items()
        if player in panel.cells
    }
    return {"players": players, "commonly": {slot: common(slot) for slot in panel.commonly}}


def _origins(history: CardHistory) -> dict[str, str]:
    """For each slot, where its card was a turn ago. A card that has just come in has none."""
    hands = history.until(history.turn - 1).states[-1].hands
    slots = {who: [slot_name(who, n) for n, _ in enumerate(hands[who], 1)] for who in history.game.players}
    for event in history.log.turns[-1]:
        if isinstance(event, Played) and event.slot:
            del slots[event.source][event.slot - 1]
        if isinstance(event, Played | Picked) and event.into_slot:
            slots[event.target].insert(0, "")
    return {slot_name(who, n): origin for who in slots for n, origin in enumerate(slots[who], 1) if origin}
