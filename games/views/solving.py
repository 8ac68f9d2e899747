"""Finding a deal, and the cards that were picked unseen, that fit what one player saw. A SAT solver does it.

How many copies of a card a place holds is a *count*: literals for "at least 1", "at least 2" and so on. A card that is
not known, in a slot or on its way, is a *choice*: a literal for each card, of which at most one is true. Every event
has a *selector*. Where that is not assumed, the event's facts are not required and its cards need not move, so the
selectors that the solver needs in order to fail are a conflict.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise
from math import comb
from typing import NamedTuple

from games.cards.events import HIDDEN, Dealt, Event, Fact, Picked, Played, picks_in
from games.cards.game import CardGame, dealt_in
from games.cards.visibility import TABLE
from kripke.runtime.checkpoints import checkpoint
from kripke.symbolic.gates import Gates

Count = list[int]
Choice = Mapping[str, int]
_FEW_CLAUSES = 12


class Solution(NamedTuple):
    dealt: Dealt
    picks: list[str]  # all of them, seen or not


class Puzzle:
    """Events are known by their place in the list, which starts with the deal."""

    def __init__(self, game: CardGame, events: Sequence[Event]) -> None:
        self._game, self._solver = game, Gates()
        self._add, self._fresh, self._true = self._solver.add, self._solver.fresh, self._solver.true
        self._copies = {card: game.deck.pack.count(card) for card in game.deck.cards}  # a small deck may have none
        self._slots = {
            place: [self._choice(self._copies) for _ in range(game.sizes[place])] for place in game.ordered_hands
        }
        self._counts = {place: self._any_counts() for place in game.sizes if place not in self._slots}
        self._require_whole_deck()
        self._deal = {place: list(slots) for place, slots in self._slots.items()}
        self._dealt_counts = {place: dict(counts) for place, counts in self._counts.items()}
        self._counts[TABLE] = {card: [] for card in self._copies}
        self._picks: list[Choice] = []
        self._selectors = [self._event(event) for event in events]

    def solution(self) -> Solution | None:
        """This settles every selector for good, which is faster. A conflict then takes a new puzzle."""
        for selector in self._selectors:
            self._add([selector])
        if not self._solver.solve():
            return None
        true = self._solver.assignment()

        def chosen(choices: Iterable[Choice]) -> list[str]:
            return [card for choice in choices for card, literal in choice.items() if literal in true]

        hands = {place: chosen(slots) for place, slots in self._deal.items()}
        for place, counts in self._dealt_counts.items():
            hands[place] = [card for card, count in counts.items() for literal in count if literal in true]
        return Solution(dealt_in(self._game, [hands[place] for place in self._game.sizes]), chosen(self._picks))

    def first_impossible(self) -> int:
        """The first event that cannot follow those before it."""
        return bisect_left(range(len(self._selectors)), True, key=lambda last: not self._allows(range(last + 1)))

    def conflict(self, given: Sequence[int], groups: Sequence[Sequence[int]]) -> list[int]:
        """A minimal set of these groups of events that cannot be true together with the given ones."""
        kept = list(range(len(groups)))
        for doubted in reversed(range(len(groups))):
            others = [number for number in kept if number != doubted]
            if doubted in kept and not self._allows([*given, *(event for n in others for event in groups[n])]):
                core = self._solver.core()
                kept = [n for n in others if any(self._selectors[event] in core for event in groups[n])]
        return kept

    def _allows(self, events: Iterable[int]) -> bool:
        return self._solver.solve([self._selectors[event] for event in events])

    # The deal

    def _any_counts(self) -> dict[str, Count]:
        counts = {card: [self._fresh() for _ in range(copies)] for card, copies in self._copies.items()}
        for count in counts.values():
            for fewer, more in pairwise(count):
                self._add([fewer, -more])
        return counts

    def _require_whole_deck(self) -> None:
        for slots in self._slots.values():
            for slot in slots:
                self._add(list(slot.values()))
        totals = [(self._held(place, self._copies), self._game.sizes[place]) for place in self._counts]
        for card, copies in self._copies.items():
            totals.append(([each for place in self._game.sizes for each in self._held(place, [card])], copies))
        for literals, total in totals:
            self._require(self._true, literals, total, True)
            self._require(self._true, literals, total + 1, False)

    # Events

    def _event(self, event: Event) -> int:
        checkpoint()
        selector = self._fresh()
        if isinstance(event, Dealt):
            self._seen_hands(selector, event)
        elif isinstance(event, Fact):
            self._fact(selector, event)
        elif isinstance(event, Played):
            self._played(selector, event)
        else:
            self._picked(selector, list(picks_in([event])))
        return selector

    def _seen_hands(self, selector: int, event: Dealt) -> None:
        for place, hand in event.hands:
            if HIDDEN in hand:
                continue
            if place in self._slots:
                for slot, card in zip(self._slots[place], hand, strict=True):
                    self._add([-selector, slot[card]])
            else:
                for card, number in Counter(hand).items():
                    self._require(selector, self._counts[place][card], number, True)

    def _fact(self, selector: int, fact: Fact) -> None:
        if fact.cards is not None:
            self._require(selector, self._held(fact.place, sorted(fact.cards), fact.slot), fact.at_least, fact.true)
            return
        reasons = [self._fresh() if fact.true else selector for _ in self._game.kinds]
        if fact.true:
            self._add([-selector, *reasons])
        for reason, kind in zip(reasons, self._game.kinds, strict=True):
            self._require(reason, self._held(fact.place, kind), fact.at_least, fact.true)

    def _played(self, selector: int, event: Played) -> None:
        if event.only_way:
            self._no_other_way(selector, event)
        moving = []
        for card in event.cards:
            if event.slot is None:
                choice = self._choice(self._copies if event.target in self._slots else [card])
                self._take(event.source, choice)
            else:
                choice = self._slots[event.source].pop(event.slot - 1)
            self._add([-selector, moves := choice.get(card, -self._true)])  # a slot may be publicly one of some cards
            moving.append(choice if event.target in self._slots else {card: moves})
        for choice in moving:
            self._put(event.target, choice)

    def _no_other_way(self, selector: int, event: Played) -> None:
        size, first = len(event.cards), event.cards[0]
        for kind in self._game.kinds:
            if first not in kind:
                self._require(selector, self._held(event.source, kind), size, False)
            elif set(event.cards) == {first}:  # further copies of it give no other way
                self._require(selector, self._held(event.source, [card for card in kind if card != first]), 1, False)
            else:
                self._require(selector, self._held(event.source, kind), size + 1, False)

    def _picked(self, selector: int, picks: Sequence[Picked]) -> None:
        choices = [self._choice(sorted(self._copies if pick.among is None else pick.among)) for pick in picks]
        for pick, choice in zip(picks, choices, strict=True):
            self._add([-selector, *(each for card, each in choice.items() if pick.card in (card, HIDDEN))])
            if pick.target != pick.source:
                self._take(pick.source, choice)
            else:
                for card, literal in choice.items():
                    self._add([-literal, *self._held(pick.source, [card])])
        for pick, choice in zip(picks, choices, strict=True):
            if pick.target != pick.source:
                self._put(pick.target, choice)
        self._picks += choices
        if not self._slots and any(pick.target != pick.source for pick in picks):
            self._each_card_somewhere()

    def _each_card_somewhere(self) -> None:
        """This follows from the deal, but the solver would have to learn it again for every turn."""
        for card in (card for card, copies in self._copies.items() if copies == 1):
            literals = [literal for counts in self._counts.values() for literal in counts[card]]
            self._add(literals)
            for one, other in combinations(literals, 2):
                self._add([-one, -other])

    # Places

    def _held(self, place: str, cards: Iterable[str], slot: int | None = None) -> list[int]:
        """Literals of which as many are true as the place has of these cards."""
        if place not in self._slots:
            return [literal for card in cards for literal in self._counts[place][card]]
        slots = self._slots[place] if slot is None else self._slots[place][slot - 1 : slot]
        return [choice[card] for card in cards for choice in slots if card in choice]

    def _take(self, place: str, choice: Choice) -> None:
        counts = self._counts[place]
        for card, moves in choice.items():
            old = counts[card]
            self._add([-moves, *old[:1]])
            counts[card] = [self._either(moves, more, same) for same, more in pairwise([*old, -self._true])]

    def _put(self, place: str, choice: Choice) -> None:
        if place in self._slots:
            self._slots[place].insert(0, choice)
            return
        counts = self._counts[place]
        for card, moves in choice.items():
            padded = [self._true, *counts[card], -self._true][: self._copies[card] + 1]
            counts[card] = [self._either(moves, fewer, same) for fewer, same in pairwise(padded)]

    # Clauses

    def _either(self, condition: int, then: int, otherwise: int) -> int:
        result = self._fresh()
        self._add([-condition, -then, result])
        self._add([-condition, then, -result])
        self._add([condition, -otherwise, result])
        self._add([condition, otherwise, -result])
        return result

    def _choice(self, cards: Iterable[str]) -> Choice:
        choice = {card: self._fresh() for card in cards}
        earlier, *others = choice.values() or [-self._true]
        for literal in others:
            self._add([-earlier, -literal])
            self._add([-earlier, so_far := self._fresh()])
            self._add([-literal, so_far])
            earlier = so_far
        return choice

    def _require(self, selector: int, literals: Sequence[int], least: int, true: bool) -> None:
        """If the selector holds, then it is true, or false, that at least so many of the literals do."""
        if not true:
            literals, least = [-each for each in literals], len(literals) - least + 1
        if least <= 0:
            return
        if least > len(literals):
            self._add([-selector])
        elif least == len(literals) or comb(len(literals), least - 1) <= _FEW_CLAUSES:
            for some in combinations(literals, len(literals) - least + 1):
                self._add([-selector, *some])
        elif 2 * least <= len(literals):
            self._add([-selector, self._solver.total(literals, least)[-1]])
        else:
            self._add([-selector, -self._solver.total([-each for each in literals], len(literals) - least + 1)[-1]])
