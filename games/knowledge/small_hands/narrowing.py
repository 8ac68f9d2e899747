"""To which cards knowledge narrows each slot, where everyone sees all the ordered hands but their own.

Here each copy of a card is a bit of its own, so a deal is a matching of slots to bits. A slot can take another card
just when that card is free, or its holder can take another in turn, and so on until a free card or the one given up.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from random import Random

from games.cards.events import Hands
from games.knowledge.small_hands.clues import Clues
from games.knowledge.small_hands.covers import union
from kripke.runtime.checkpoints import checkpoint

Slot = tuple[str, int]  # a player, and a number from 1 up
Deal = Mapping[Slot, int]  # a bit for each slot
Sets = Mapping[Slot, frozenset[str]]
_MOST_DEALS = 300  # that a search for common knowledge looks at


class Narrowing:
    def __init__(self, clues: Clues, hands: Hands) -> None:
        self._players = list(clues.slots)
        self._cards = {1 << number: card for number, card in enumerate(clues.left.elements())}
        copies = defaultdict[str, list[int]](list)
        for bit, card in self._cards.items():
            copies[card].append(bit)
        self._copies = {card: union(bits) for card, bits in copies.items()}
        slots = {(player, n): cards for player in self._players for n, cards in enumerate(clues.slots[player], 1)}
        self._allowed = {slot: self._bits(cards) for slot, cards in slots.items()}
        self._actual = {(player, n): copies[hands[player][n - 1]].pop() for player, n in slots}

    def known_to_know(self, player: str, other: str) -> Sets:
        """For each slot of `other`, the cards that `other` may consider possible there, for all that `player` knows.

        Both hands are dealt again at once. That of `player` must fit beside the real one of `other` too.
        """
        real = union(self._actual[slot] for slot in self._slots(other))
        allowed = {slot: self._allowed[slot] & ~real for slot in self._slots(player)}
        allowed |= {slot: self._allowed[slot] for slot in self._slots(other)}
        return {slot: self._names(self._options(self._actual, allowed, slot)) for slot in self._slots(other)}

    @cached_property
    def common(self) -> tuple[Sets, Sets]:
        """For each slot, the cards that some chain of doubts puts there, and those for which that is undecided.

        No chain leads beyond what the public allows. So the search ends when it has found all that, or every deal.
        """
        wanted = {slot: self._names(self._options(self._actual, self._allowed, slot)) for slot in self._allowed}
        found = {slot: frozenset[str]() for slot in wanted}
        random, waiting, seen = Random(0), list[Deal]([self._actual]), set[tuple[str, ...]]()
        hands = [{slot: self._allowed[slot] for slot in self._slots(player)} for player in self._players]
        while waiting and len(seen) < _MOST_DEALS:
            checkpoint()
            if (kind := self._kind(deal := waiting.pop())) in seen:
                continue
            seen.add(kind)
            for allowed in hands:
                for slot in (slot for slot in allowed if found[slot] != wanted[slot]):
                    found[slot] |= self._names(self._options(deal, allowed, slot))
            if not (missing := [card for slot in wanted for card in sorted(wanted[slot] - found[slot])]):
                break
            # Deals that free a card which is still missing somewhere are tried first.
            further = [other for allowed in hands for other in self._swaps(deal, allowed)]
            random.shuffle(further)
            copies = self._copies[random.choice(missing)]
            waiting += sorted(further, key=lambda other: (copies & ~union(other.values())).bit_count())
        return found, {slot: wanted[slot] - found[slot] for slot in wanted if waiting and wanted[slot] != found[slot]}

    def is_common(self, card: str, slot: Slot, true: bool) -> bool | None:
        """Whether it is common knowledge that the slot has this card, or that it has not. None if undecided."""
        found, perhaps = self.common[0][slot], self.common[1].get(slot, frozenset())
        against = (found | perhaps) - {card} if true else frozenset([card])
        if against & found:
            return False
        return None if against & perhaps else True

    def _options(self, deal: Deal, allowed: Mapping[Slot, int], slot: Slot) -> int:
        """The cards that the slot can have, if only the `allowed` slots may change."""
        free, before = ~union(deal.values()) | deal[slot], 0
        while free != before:
            before = free
            free |= union(deal[other] for other in allowed if other != slot and allowed[other] & free)
        return free & allowed[slot]

    def _swaps(self, deal: Deal, allowed: Mapping[Slot, int]) -> list[Deal]:
        """Each hand that takes one free card for one of its own. Such swaps lead to every hand that fits."""
        found, free = list[Deal](), ~union(deal.values())
        for copies in (copies & free for copies in self._copies.values() if copies & free):
            moves: list[Deal] = [{slot: copies & -copies} for slot in allowed if allowed[slot] & copies]
            moved = {slot for move in moves for slot in move}
            for move in moves:  # the card that a slot gives up may go to another slot, which then gives up its own
                given_up = deal[next(reversed(list(move)))]
                further = [slot for slot in allowed if slot not in moved and allowed[slot] & given_up]
                moves += [{**move, slot: given_up} for slot in further]
                moved.update(further)
            found += [{**deal, **move} for move in moves]
        return found

    def _kind(self, deal: Deal) -> tuple[str, ...]:
        """All that matters of a deal: which cards each hand has."""
        return tuple(card for _, card in sorted((slot[0], self._cards[bit]) for slot, bit in deal.items()))

    def _slots(self, player: str) -> Sequence[Slot]:
        return [slot for slot in self._allowed if slot[0] == player]

    def _bits(self, cards: Iterable[str]) -> int:
        return union(self._copies.get(card, 0) for card in cards)

    def _names(self, bits: int) -> frozenset[str]:
        return frozenset(card for card, copies in self._copies.items() if copies & bits)
