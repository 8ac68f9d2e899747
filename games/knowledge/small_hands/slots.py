"""Dealing for games with ordered hands that are filled from the stock, as in Hanabi.

A card that nobody saw in the stock might as well have been dealt to its slot, and one that has left is public. So a
position is a deal of the cards that are left to the slots that there are now, each of which has a set that clues allow.
Cards that no such set and no atom tells apart form a *group*. Of a hand, only the groups in the slots that an atom
names matter, and how many it has of each group, since the others learn nothing from the order.

The slots that are not listed are summed out one by one. Call W the number of ways to give each some physical card from
its set. The last slot can take any of its set, except where another slot has taken that very card, so

    W(S1, ..., Sk) = |Sk| W(S1, ..., Sk-1) - the sum over i of W(S1, ..., Si & Sk, ..., Sk-1).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from games.cards.atoms import Holding, interchangeable
from games.cards.event_log import EventLog
from games.cards.history import CardHistory, slot_name, slot_named
from games.cards.visibility import STOCK
from games.knowledge.contract import Chances, Claims, Question
from games.knowledge.small_hands.clues import Clues, Unfit
from games.knowledge.small_hands.dealer import Dealer, Measure, Part, Parts, Rows, pairs
from games.knowledge.small_hands.engine import SmallHands
from games.knowledge.small_hands.narrowing import Narrowing
from games.rules.history import Spot
from kripke import Refusal
from kripke.explicit.arrays import Array, exact_type
from kripke.runtime.limits import require_memory, require_total, rough

if TYPE_CHECKING:
    from numpy.random import Generator

Groups = frozenset[int]  # by their numbers
_MOST_CARDS = 250  # an atom's value is kept in a byte


class Slots(SmallHands):
    name = "slots"

    @classmethod
    def objection(cls, question: Question) -> str | None:
        if objection := super().objection(question):
            return objection
        assert isinstance(question.history, CardHistory)
        if len(question.history.game.deck.pack) > _MOST_CARDS:
            return f"there are over {_MOST_CARDS} cards"
        try:
            clues_in(question.history)
        except Unfit as reason:
            return str(reason)
        return None

    def dealer(self, counting: bool = False) -> SlotDealer:
        return SlotDealer(self.log, clues_in(self.history), self.atoms, counting)

    def are_common(self, claims: Claims) -> Mapping[Spot, bool | None] | None:
        if (narrowing := self.narrowing()) is None:
            return None
        return {(card, at): narrowing.is_common(card, slot_named(at), true) for (card, at), true in claims.items()}

    def narrowing(self) -> Narrowing | None:
        """None unless everyone sees all hands but their own."""
        players = set(self.game.players)
        if len(players) < 2 or any(self.game.visibility.watchers(each) != players - {each} for each in players):
            return None
        fresh = Narrowing(clues_in(self.history), self.log.hands)
        found: Narrowing = self.history.work.setdefault(("narrowing", self.history.turn), fresh)
        return found


def clues_in(history: CardHistory) -> Clues:
    if (key := ("clues", history.turn)) not in history.work:
        history.work[key] = Clues.after(history.log)
    clues: Clues = history.work[key]
    return clues


class SlotDealer(Dealer):
    """A hand is a number with a digit for each slot: first the groups in the named slots, then the others, sorted."""

    def __init__(self, log: EventLog, clues: Clues, atoms: Sequence[Holding], counting: bool) -> None:
        """Copies of a card make one history, but the cards of a group make several. So `counting` lists them all."""
        game, self._clues, self._counting = log.game, clues, counting
        told_apart = [*(cards for hand in clues.slots.values() for cards in hand), *(atom.cards for atom in atoms)]
        told_apart += [frozenset([card]) for card in game.deck.cards if counting]
        groups = ([card for card in group if clues.left[card]] for group in interchangeable(game.deck, told_apart))
        self._groups = [group for group in groups if group]
        self._number = {card: number for number, group in enumerate(self._groups) for card in group}
        self._copies = np.array([sum(clues.left[card] for card in group) for group in self._groups], np.int16)
        self._base = max(len(self._groups), 1)
        self.parts = [Part(player, game.visibility.watchers(player)) for player in game.players]
        self._named: dict[str, list[int]] = {}  # by player, the slots that atoms name, counting from 0
        self._slots: dict[str, list[int]] = {}  # the slot of each digit; after the named ones, in any order
        for player, hand in clues.slots.items():
            named = {atom.slot - 1 for atom in atoms if atom.place == player and atom.slot}
            self._named[player] = [slot for slot in range(len(hand)) if slot in named]
            self._slots[player] = self._named[player] + [slot for slot in range(len(hand)) if slot not in named]
            if self._base ** len(hand) >= 1 << 63:
                raise Refusal(f"a hand of {len(hand)} slots is too large to follow")

    def parts_in(self, log: EventLog) -> dict[Part, int]:
        found = {}
        for part in self.parts:
            digits = [self._number[log.hands[part.place][slot]] for slot in self._slots[part.place]]
            found[part] = int(self._packed(part.place, np.array([digits], np.int64))[0])
        return found

    def extended(self, given: Parts, kept: Sequence[Part], atoms: Sequence[Holding], measure: Measure) -> Rows:
        rows = Rows.given(given)
        for part in self.parts if self._counting else kept:
            if part not in given:
                rows = self._with_hand(rows, part, measure)
        left, wanted = self._left(rows), [*given, *kept]
        summed = [(part.place, n) for part in self.parts if part not in rows.parts for n in self._slots[part.place]]
        listed = {atom: self._listed_value(atom, rows, left) for atom in atoms}
        cells = [self._cells(player, slot, atoms) for player, slot in summed]
        require_memory(rows.nbytes * prod(map(len, cells)), f"following {rough(prod(map(len, cells)))} kinds of hand")
        fillings, pieces = _Fillings(left, len(summed)), []
        for choice in product(*cells):
            ways, codes = fillings.ways([groups for groups, _ in choice]), {}
            possible = np.flatnonzero(ways)
            for number, atom in enumerate(atoms):
                held = listed[atom][possible] + sum(changes[number] for _, changes in choice)
                codes[atom] = (held if atom.counts else held > 0).astype(np.uint8)
            pieces.append(rows.at(possible).having(codes=codes, times=ways[possible]))
        return _merged(Rows.joined(pieces), wanted)

    def history(
        self, parts: Mapping[Part, int], base: EventLog, seen: Collection[Part], random: Generator | None
    ) -> EventLog:
        same = self.parts_in(base)
        stay = [part for part in self.parts if part in seen or (random is None and parts[part] == same[part])]
        hands = {part.place: base.hands[part.place] for part in stay}
        pile = list((self._clues.left - Counter(card for hand in hands.values() for card in hand)).elements())
        if random is not None:
            random.shuffle(pile)
        for player, number in ((part.place, parts[part]) for part in self.parts if part not in stay):
            digits = self._digits(player, np.array([number]))[0].tolist()
            groups = next(self._arrangements(player, digits, {}, random))
            hand = []
            for slot, before in enumerate(base.hands[player]):
                fitting = [card for card in pile if self._number[card] == groups[slot]]
                hand.append(before if random is None and before in fitting else fitting[0])
                pile.remove(hand[-1])
            hands[player] = tuple(hand)
        return base.ending_in({**hands, STOCK: tuple(pile)})

    def chances(self, log: EventLog, seen: Collection[Part]) -> Chances:
        known = {(part.place, slot): card for part in seen for slot, card in enumerate(log.hands[part.place])}
        found = {(card, slot_name(player, slot + 1)): Fraction(1) for (player, slot), card in known.items()}
        copies = self._clues.left - Counter(known.values())
        left = np.array([sum(copies[card] for card in group) for group in self._groups], np.int16)
        unseen = [(player, slot) for player in self._slots for slot in self._slots[player]]
        allowed = {each: self._allowed(*each) for each in unseen if each not in known}
        # One row for each group that the slot may take a card of.
        fillings = _Fillings(left - np.eye(len(left), dtype=left.dtype), len(allowed))
        for (player, slot), groups in allowed.items():
            ways = fillings.ways([others for each, others in allowed.items() if each != (player, slot)])
            weights = {card: copies[card] * int(ways[group]) for group in groups for card in self._groups[group]}
            whole = sum(weights.values())
            found |= {(card, slot_name(player, slot + 1)): Fraction(n, whole) for card, n in weights.items() if n}
        return found

    def _allowed(self, player: str, slot: int) -> Groups:
        return frozenset(self._number[card] for card in self._clues.slots[player][slot] if card in self._number)

    def _is_in(self, atom: Holding) -> Array:
        """By group, whether the atom counts its cards."""
        return np.array([group[0] in atom.cards for group in self._groups], np.int16)

    def _packed(self, player: str, digits: Array) -> Array:
        named = len(self._named[player])
        digits = np.hstack([digits[:, :named], np.sort(digits[:, named:], axis=1)])
        numbers: Array = digits @ self._base ** np.arange(digits.shape[1])
        return numbers

    def _digits(self, player: str, numbers: Array, size: int | None = None) -> Array:
        units = self._base ** np.arange(len(self._slots[player]) if size is None else size)
        digits: Array = numbers[:, None] // units % self._base
        return digits

    def _left(self, rows: Rows) -> Array:
        """By row and group, the physical cards that are in none of the listed hands."""
        require_memory(len(rows) * (2 * len(self._groups) + 100), f"following {rough(len(rows))} kinds of deal")
        left = np.tile(self._copies, (len(rows), 1))
        for part, numbers in rows.parts.items():
            for groups in self._digits(part.place, numbers).T:
                left[np.arange(len(rows)), groups] -= 1
        return left

    def _hands(self, player: str, most: Array) -> tuple[Array, Array]:
        """Each hand that has at most so many of each group, and in how many orders it fits the clues."""
        numbers, orders = np.zeros(1, np.int64), np.ones(1, np.int64)
        for done, slot in enumerate(self._slots[player]):
            groups = np.array(sorted(self._allowed(player, slot)), np.int64)
            require_memory(len(numbers) * len(groups) * (24 * done + 60), f"listing the hands of {player}")
            digits = self._digits(player, numbers, done)
            hand, group = np.nonzero((digits[:, :, None] == groups).sum(axis=1) < most[groups])
            longer = self._packed(player, np.column_stack([digits[hand], groups[group]]))
            numbers, which = np.unique(longer, return_inverse=True)
            before, orders = orders[hand], np.zeros(len(numbers), np.int64)
            np.add.at(orders, which, before)
        return numbers, orders

    def _with_hand(self, rows: Rows, part: Part, measure: Measure) -> Rows:
        left = self._left(rows)
        numbers, orders = self._hands(part.place, left.max(axis=0, initial=0))
        digits = self._digits(part.place, numbers).T
        taken = [(digits[:n] == groups).sum(axis=0) for n, groups in enumerate(digits)]  # by the digits before

        def fits(some: slice) -> Array:
            found = np.ones((len(left[some]), len(numbers)), bool)
            for groups, before in zip(digits, taken, strict=True):
                found &= left[some][:, groups] > before
            return found

        row, hand = pairs(len(rows), len(numbers), fits)
        rows = rows.at(row).having({part: numbers[hand]}, times=None if measure is Measure.POSSIBLE else orders[hand])
        if measure is Measure.WEIGHT:
            for groups, before in zip(digits, taken, strict=True):
                rows = rows.having(times=left[row, groups[hand]] - before[hand])
        return rows

    def _listed_value(self, atom: Holding, rows: Rows, left: Array) -> Array:
        """How many of the atom's cards the listed hands put at its place. The stock starts with all the others."""
        if atom.place == STOCK:
            return np.asarray(left @ self._is_in(atom))
        held = np.zeros(len(rows), np.int16)
        for part in (part for part in rows.parts if part.place == atom.place):
            for slot, groups in zip(self._slots[atom.place], self._digits(atom.place, rows.parts[part]).T, strict=True):
                if atom.slot in (None, slot + 1):
                    held += self._is_in(atom)[groups]
        return held

    def _cells(self, player: str, slot: int, atoms: Sequence[Holding]) -> list[tuple[Groups, tuple[int, ...]]]:
        """The slot's groups, divided by what a card of them in this slot adds to each atom's count."""

        def change(atom: Holding, group: int) -> int:
            if self._groups[group][0] not in atom.cards:
                return 0
            return -1 if atom.place == STOCK else int(atom.place == player and atom.slot in (None, slot + 1))

        cells: dict[tuple[int, ...], set[int]] = {}
        for group in sorted(self._allowed(player, slot)):
            cells.setdefault(tuple(change(atom, group) for atom in atoms), set()).add(group)
        return [(frozenset(groups), changes) for changes, groups in cells.items()]

    def _arrangements(
        self, player: str, digits: list[int], placed: dict[int, int], random: Generator | None
    ) -> Iterator[dict[int, int]]:
        """The ways to put the groups that these digits give into the slots that are not yet `placed`."""
        if not digits:
            yield placed
            return
        slot = self._slots[player][len(placed)]
        options = digits[:1] if slot in self._named[player] else list(dict.fromkeys(digits))
        for group in options if random is None else random.permutation(options).tolist():
            if group in self._allowed(player, slot):
                (rest := digits.copy()).remove(group)
                yield from self._arrangements(player, rest, placed | {slot: group}, random)


class _Fillings:
    """The number of ways to fill some slots, for each row of cards that are left."""

    def __init__(self, left: Array, slots: int) -> None:
        self._left, self._type = left, exact_type((int(left.sum(axis=1).max(initial=0)) + slots) ** slots)
        self._known: dict[tuple[Groups, ...], Array] = {(): np.ones(len(left), self._type)}

    def ways(self, slots: Sequence[Groups]) -> Array:
        # The largest set goes last: it often holds the others, which then stay as they are.
        key = tuple(sorted(slots, key=lambda groups: (len(groups), sorted(groups))))
        if key not in self._known:
            *rest, last = key
            found = self._left[:, sorted(last)].sum(axis=1).astype(self._type) * self.ways(rest)
            for number, groups in enumerate(rest):
                if both := groups & last:
                    found -= self.ways([*rest[:number], both, *rest[number + 1 :]])
            self._known[key] = found
            each = 1000 + len(found) * (50 if self._type.hasobject else 8)
            require_total(len(self._known) * each, f"summing over {len(key)} slots")
        return self._known[key]


def _merged(rows: Rows, parts: Sequence[Part]) -> Rows:
    """One row for all that agree on these parts, which include the given ones, and on the atoms."""
    labels = rows.labels(parts, rows.codes)
    amounts = np.zeros(labels.count, exact_type(int(rows.amounts.max()) * len(rows)))
    np.add.at(amounts, labels.codes, rows.amounts.astype(amounts.dtype))
    first = rows.at(labels.examples())
    return Rows(first.source, {part: first.parts[part] for part in parts}, first.codes, amounts)
