"""How likely a player finds it that the next move of a card game looks a certain way.

Its events become facts about the hands before the move, by taking off the cards that have moved since. A card that is
picked from k is picked with odds of 1/k.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import reduce
from operator import add

from formulas import Formula, Term, all_of, any_of, atom, var
from games.cards.atoms import Holding
from games.cards.events import HIDDEN, Event, Fact, Played, picks_in
from games.cards.history import CardHistory
from games.cards.visibility import TABLE
from games.records.record import history_of
from games.views.memory import Memory
from kripke import InputError


class _Untranslatable(Exception):
    """An event says more than the hands before the move can."""


def weight_of(memory: Memory, sight: Sequence[Event]) -> Fraction | None:
    """In proportion to its probability. The events must tell all. None if they cannot be translated."""
    try:
        translation = _Translation(memory)
        for event in sight:
            translation.read(event)
    except _Untranslatable:
        return None
    record, facts = memory.stand_in, translation.facts
    return sum(
        (odds * record.probability(all_of([*facts, *more]), agent=memory.player) for odds, more in translation.cases),
        Fraction(0),
    )


class _Translation:
    def __init__(self, memory: Memory) -> None:
        history = history_of(memory.stand_in)
        assert isinstance(history, CardHistory)
        self._history, self._game = history, history.game
        self._watched = [*self._game.visibility.seen_by([memory.player], self._game.sizes), TABLE]
        self._gained = Counter[tuple[str, str]]()  # by place and card
        self.facts: list[Formula] = []
        self.cases: list[tuple[Fraction, list[Formula]]] = [(Fraction(1), [])]  # by how many cards could be picked

    def read(self, event: Event) -> None:
        if isinstance(event, Fact) and event.place not in self._watched:
            fact = self._at_least(event.place, event.cards, event.at_least, event.slot)
            self.facts.append(fact if event.true else ~fact)
        elif isinstance(event, Played) and event.source not in self._watched:
            copies = Counter(event.cards)
            self.facts += [self._at_least(event.source, [card], n, event.slot) for card, n in copies.items()]
        for pick in picks_in([event]):
            self._picked(pick.source, pick.card, pick.among)
        for card, source, target in event.moved():
            if source != target:
                self._gained[source, card] -= 1
                self._gained[target, card] += 1

    def _picked(self, source: str, card: str, among: Collection[str] | None) -> None:
        if card == HIDDEN:
            self.facts += [] if among is None else [self._at_least(source, among, 1, None)]
            return
        if self._game.deck.copies and set(self._game.deck.copies.values()) != {1}:
            raise _Untranslatable
        if source not in self._watched:
            self.facts.append(self._at_least(source, [card], 1, None))
        if among is not None and source not in self._watched:  # any other number is the same in every outcome
            choices, count = range(1, len(among) + 1), self._count(source, among)
            self.cases = [(odds / k, [*more, count == k]) for odds, more in self.cases for k in choices]

    def _at_least(self, place: str, cards: Collection[str] | None, least: int, slot: int | None) -> Formula:
        moved = {card: n for (at, card), n in self._gained.items() if at == place}
        if cards is None or HIDDEN in moved or (slot and (moved or least != 1)):
            raise _Untranslatable
        if (least := least - sum(moved.get(card, 0) for card in cards)) != 1:
            return self._count(place, cards) >= least
        if slot:
            return any_of(self._atom("card", place, card, slot) for card in sorted(cards))
        return any_of(self._atom("has", place, card) for card in sorted(cards))

    def _count(self, place: str, cards: Collection[str]) -> Term:
        if not cards:
            raise _Untranslatable
        for card in cards:
            self._atom("count", place, card)
        return reduce(add, (var("count", place, card) for card in sorted(cards)))

    def _atom(self, name: str, place: str, card: str, slot: int | None = None) -> Formula:
        """A game may have given it another meaning."""
        symbol = atom(name, place, slot, card) if slot else atom(name, place, card)
        try:
            if self._history.meaning(symbol) == Holding(place, card, frozenset([card]), name == "count", slot):
                return symbol
        except InputError:
            pass
        raise _Untranslatable
