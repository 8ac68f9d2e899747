"""The knowledge panel for ordered hands that all see but their holder, as in Hanabi."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from games.cards.history import CardHistory, slot_name
from games.knowledge.contract import Question
from games.knowledge.small_hands.narrowing import Sets
from games.knowledge.small_hands.slots import Slots
from games.records.panel import Cell, Panel, PanelLayout, panel_of
from kripke import Table

Cards = tuple[str, ...]


class SlotLayout(PanelLayout):
    """A row for each slot, which lists the cards that it may have."""

    def __init__(self, panel: SlotPanel) -> None:
        super().__init__(panel)
        self._slots, self._left = panel, list(dict.fromkeys(card for card, _ in self._anyone))

    def shared_lines(self) -> Iterator[str]:
        yield f"Turn {self._slots.turn}: {self._slots.move}"
        yield from self._slots.notes
        for player, slots in _by_holder(self._slots.commonly).items():
            yield f"Common knowledge about the slots of {player}: " + " | ".join(map(self.commonly, slots))

    def commonly(self, slot: str) -> str:
        doubts = self._slots.perhaps_commonly.get(slot)
        return self.short(self._slots.commonly[slot]) + (f" (undecided: {self.short(doubts)})" if doubts else "")

    def section(self, player: str) -> tuple[str, Table | None]:
        panel, rows = self._slots, list[list[object]]()
        for slot in panel.commonly:
            odds = panel.odds(player, slot)
            marks = [_short_odds(panel.chance(player, slot, cards)) for cards in panel.marks.values()]
            known = panel.known_to_know[player].get(slot)
            rows.append([slot, *marks, known and self.short(known), self._with_odds(odds)])
        rows.sort(key=lambda row: row[-2] is not None)  # the player's own slots first
        return f"Player {player}", Table(["slot", *panel.marks, "holder knows", "card"], rows)

    def short(self, cards: Collection[str]) -> str:
        """Such as "RY12 G5". Names of two characters share their first and their second where they can."""
        if len(cards) == len(self._left) > 1:
            return "any"
        if any(len(card) != 2 for card in self._left):
            return " ".join(card for card in self._left if card in cards)
        seconds, firsts = dict[str, str](), dict[str, str]()
        for card in filter(cards.__contains__, self._left):
            seconds[card[0]] = seconds.get(card[0], "") + card[1]
        for first, second in seconds.items():
            firsts[second] = firsts.get(second, "") + first
        return " ".join(first + second for second, first in firsts.items())

    def _with_odds(self, odds: Mapping[str, Fraction]) -> str:
        if len(odds) == 1:
            return next(iter(odds))
        levels = sorted(set(odds.values()), reverse=True)
        return "; ".join(f"{self.short([c for c in odds if odds[c] == level])} at {level}" for level in levels)

    @property
    def key(self) -> str:
        return (
            "2.1 is the newest card of 2. RY12 is R1, R2, Y1 or Y2, with odds for each; any is all not used up.\n"
            "Holder knows: the player knows that the slot's holder knows it to be one of these."
        )


@dataclass(frozen=True, repr=False, kw_only=True)
class SlotPanel(Panel):
    """A Panel whose places are slots, named like "2.1" for the newest card of player 2.

    - `known_to_know[player][slot]`: the fewest cards of which the player knows that the slot's holder knows it is one.
    - `commonly[slot]`: the fewest of which that is common knowledge. If a search had to stop early, any of
      `perhaps_commonly[slot]` may have to be added.
    - `marks`: named sets of cards, such as the playable ones, whose odds are shown too.

    >>> import games
    >>> panel = games.Hanabi(2).record([("clue", "2", "5")], hands=["R5 R2 G3 B4 P5", "Y2 Y5 G4 B3 P2"]).knows()
    >>> list(panel.odds("2", "2.2")), panel.known_to_know["2"]["1.1"][:3], panel.commonly["2.2"]
    (['Y5', 'G5', 'B5'], ('R1', 'R2', 'R3'), ('R5', 'Y5', 'G5', 'B5', 'P5'))
    """

    known_to_know: Mapping[str, Mapping[str, Cards]]
    commonly: Mapping[str, Cards]
    perhaps_commonly: Mapping[str, Cards]
    marks: Mapping[str, Cards] = field(default_factory=dict)

    _layout = SlotLayout

    def odds(self, player: str, slot: str) -> dict[str, Fraction]:
        """The cards that the player considers possible in the slot."""
        cells = self.cells[str(player)].items()
        return {card: cell.probability for (card, place), cell in cells if place == slot and cell.probability}

    def chance(self, player: str, slot: str, cards: Collection[str]) -> Fraction:
        """The player's probability that the slot has one of these cards."""
        return sum((odds for card, odds in self.odds(player, slot).items() if card in cards), Fraction(0))

    def as_dict(self) -> dict[str, Any]:
        more = ["known_to_know", "commonly", "perhaps_commonly", "marks"]
        return super().as_dict() | {name: getattr(self, name) for name in more}


def slot_panel_of(history: CardHistory, players: Sequence[str]) -> Panel:
    """Other games with slots get the usual panel."""
    if Slots.objection(question := Question(history)) or (narrowing := Slots(question).narrowing()) is None:
        return panel_of(history, players)
    game = history.game

    def named(sets: Sets) -> dict[str, Cards]:
        return {slot_name(*slot): game.deck.sort(cards) for slot, cards in sets.items()}

    known = {player: dict[str, Cards]() for player in players}
    for player in players:
        for other in (other for other in game.players if other != player):
            known[player] |= named(narrowing.known_to_know(player, other))
    commonly, perhaps = map(named, narrowing.common)
    return SlotPanel(
        **vars(panel_of(history, players)), known_to_know=known, commonly=commonly, perhaps_commonly=perhaps
    )


def _by_holder(slots: Collection[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for slot in slots:
        found.setdefault(slot.partition(".")[0], []).append(slot)
    return found


def _short_odds(odds: Fraction) -> str:
    return str(Cell(odds, 0 if odds in (0, 1) else None))
