"""Dealing for games in which no card moves, but cards are shown in private, as in Cluedo.

A set of cards is a bit mask. Each place has a list of the hands that fit all the public facts. Of the cards that one
player has shown to another only the set matters: the same people see all of them, and two orders with one set fit the
same hands with the same odds. A player who could show k cards picks each with odds of 1/k, so a hand weighs that much
to whoever saw the card, and 1 to the others. `covers.py` sums over the hands that are not listed.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, lcm, prod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from games.cards.atoms import Holding
from games.cards.dealing import multinomial
from games.cards.event_log import EventLog
from games.cards.events import Fact, Passed, Picked, Played, picks_in
from games.cards.history import CardHistory
from games.knowledge.contract import Chances, Claims, Question, Support
from games.knowledge.small_hands.covers import Covers, Options, narrowed, union
from games.knowledge.small_hands.dealer import Dealer, Measure, Part, Parts, Rows, pairs
from games.knowledge.small_hands.engine import SmallHands
from games.knowledge.small_hands.reaching import are_common
from games.rules.history import Spot
from kripke.explicit.arrays import Array, exact, exact_type, taken
from kripke.explicit.tuples import label_rows
from kripke.runtime.limits import require_effort, require_memory, require_total, rough
from kripke.runtime.progress import report

if TYPE_CHECKING:
    from numpy.random import Generator

_MOST_CARDS = 30
_FEW_CARDS = 21  # beyond these, a symmetry or a short list of deals may serve better than an entry for every set
_EFFORT_OF_A_BATCH = 100_000


class PrivateShows(SmallHands):
    name = "private shows"

    @classmethod
    def objection(cls, question: Question) -> str | None:
        if objection := super().objection(question):
            return objection
        history = question.history
        assert isinstance(history, CardHistory)
        game, cards = history.game, len(history.game.deck.cards)
        if game.ordered_hands or game.deck.pack != game.deck.cards:
            return "the hands are ordered, or the deck has copies of a card"
        for event in history.log.events:
            if isinstance(event, Played | Passed) or (isinstance(event, Picked) and event.verb != "shows"):
                return "a card has moved"
            if isinstance(event, Fact) and event.cards is None:
                return "a move tells something about all kinds at once"
        better_served = len(game.kinds) < cards or multinomial(list(game.sizes.values())) < 1 << cards
        if cards > (_FEW_CARDS if better_served else _MOST_CARDS):
            return "the cards have too many sets"
        return None

    def dealer(self, counting: bool = False) -> ShowDealer:
        if (key := ("shows", self.history.turn)) not in self.history.work:
            self.history.work[key] = ShowDealer(self.log)
        dealer: ShowDealer = self.history.work[key]
        return dealer

    def supports(self, player: str | None, every_turn: bool) -> Iterable[Support] | None:
        """No card moves, so certainty only grows. Between two turns with the same support, nothing changes."""

        @cache
        def at(turn: int) -> Support:
            chances = PrivateShows(Question(self.history.until(turn))).chances(player)
            return {spot: chance == 1 for spot, chance in chances.items()}

        def after(first: int, last: int) -> list[Support]:
            if last - first < 2 or at(first) == at(last):
                return [at(last)] * (last - first)
            return after(first, middle := (first + last) // 2) + after(middle, last)

        return [at(0), *after(0, self.history.turn)] if every_turn else None

    def are_common(self, claims: Claims) -> Mapping[Spot, bool | None] | None:
        if any(pick.witnesses.issuperset(self.game.players) for pick in picks_in(self.log.events)):
            return None
        return are_common(self.dealer(), self.log, claims)


class _Order(NamedTuple):
    """The orders in which a set of cards can have been shown."""

    number: int
    example: tuple[str, ...]


class ShowDealer(Dealer):
    def __init__(self, log: EventLog) -> None:
        self._log, game = log, log.game
        self._bits = {card: 1 << number for number, card in enumerate(game.deck.cards)}
        self.everything = union(self._bits.values())
        self._hand = {place: Part(place, game.visibility.watchers(place)) for place in game.sizes}
        self._among: dict[Part, list[int]] = {}  # for each card that was shown, those that it is publicly one of
        for pick in picks_in(log.events):
            among = self.everything if pick.among is None else self.mask(pick.among)
            self._among.setdefault(_part_of(pick), []).append(among)
        self.parts = [*self._hand.values(), *self._among]
        self._hands = {place: self._fitting_hands(place) for place in game.sizes}
        self._orders: dict[Part, dict[int, _Order]] = {}

    def mask(self, cards: Iterable[str]) -> int:
        return union(self._bits.get(card, 0) for card in cards)

    def cards_in(self, mask: int) -> list[str]:
        return [card for card, bit in self._bits.items() if mask & bit]

    def parts_in(self, log: EventLog) -> dict[Part, int]:
        parts = {part: self.mask(log.hands[place]) for place, part in self._hand.items()}
        for pick in picks_in(log.events):
            parts[_part_of(pick)] = parts.get(_part_of(pick), 0) | self._bits[pick.card]
        return parts

    def extended(self, given: Parts, kept: Sequence[Part], atoms: Sequence[Holding], measure: Measure) -> Rows:
        rows, known = Rows.given(given), [*given, *kept]
        for part in kept:
            rows = self._with_part(rows, part, known, measure)
        for atom in atoms:
            if self._hand[atom.place] in rows.parts:
                rows = rows.having(codes={atom: self._values(atom, rows.parts[self._hand[atom.place]])})
        summed = {
            place: self._options(place, known, measure) for place, part in self._hand.items() if part not in known
        }
        if not summed:
            return rows
        return self._summed(rows, summed, [atom for atom in atoms if atom.place in summed])

    def history(
        self, parts: Mapping[Part, int], base: EventLog, seen: Collection[Part], random: Generator | None
    ) -> EventLog:
        same = self.parts_in(base)
        new = {
            part: iter(self._orders_of(part)[parts[part]].example) for part in self._among if parts[part] != same[part]
        }
        picks = [next(new[_part_of(pick)]) if _part_of(pick) in new else pick.card for pick in picks_in(base.events)]
        return base.rewritten({place: self.cards_in(parts[part]) for place, part in self._hand.items()}, picks)

    def belief(self, log: EventLog, seen: Collection[Part]) -> dict[str, Options]:
        """The hands of each place for someone who sees these parts. A deal weighs the product of its hands."""
        parts, found = self.parts_in(log), {}
        for place in self._hand:
            known = union(parts[part] for part in seen if part.place == place)
            options = self._options(place, seen, Measure.WEIGHT)
            found[place] = options.where(options.hands & known == known)
        belief = narrowed(found, self.everything)
        assert belief is not None
        return {place: Options(hands, weights // np.gcd.reduce(weights)) for place, (hands, weights) in belief.items()}

    def chances(self, log: EventLog, seen: Collection[Part]) -> Chances:
        belief = self.belief(log, seen)
        found = {(card, place): Fraction(1) for place in belief for card in self.cards_in(belief[place].always)}
        unsure = {place: options for place, options in belief.items() if len(options.hands) > 1}
        covers = Covers(unsure.values())
        covers.require_room(len(unsure) + 2)
        within = {place: covers.within(options) for place, options in unsure.items()}
        for place, (hands, weights) in unsure.items():
            others = prod((within[other] for other in unsure if other != place), start=covers.ones())
            amounts = covers.exactly(others, ~hands) * weights
            for card in self.cards_in(covers.open):
                if part := int(amounts[hands & self._bits[card] != 0].sum()):
                    found[card, place] = Fraction(part, int(amounts.sum()))
        return found

    def _fitting_hands(self, place: str) -> Array:
        facts = [event for event in self._log.events if isinstance(event, Fact) and event.place == place]
        bounds = [(self.mask(fact.cards or ()), fact.at_least, fact.true) for fact in facts]
        bounds += [(among, 1, True) for part, shows in self._among.items() if part.place == place for among in shows]
        lacking = union(cards for cards, at_least, true in bounds if at_least == 1 and not true)
        hands = _subsets([bit for bit in self._bits.values() if not bit & lacking], self._log.game.sizes[place])
        for cards, at_least, true in dict.fromkeys(bounds):
            hands = hands[(np.bitwise_count(hands & cards) >= at_least) == true]
        return hands

    def _options(self, place: str, known: Collection[Part], measure: Measure) -> Options:
        """Each hand's weight is for the cards that were shown from it, of which those in the known parts are fixed."""
        hands = self._hands[place]
        shows = [(part in known, among) for part in self._among if part.place == place for among in self._among[part]]
        factors = []
        for fixed, among in shows:
            if measure is (Measure.WEIGHT if fixed else Measure.COUNT):
                choices = np.bitwise_count(hands & among).astype(np.int64)
                factors.append(lcm(*np.unique(choices).tolist()) // choices if fixed else choices)
        kind = exact_type(prod(int(factor.max()) for factor in factors))
        return Options(hands, prod((factor.astype(kind) for factor in factors), start=np.ones(len(hands), kind)))

    def _orders_of(self, part: Part) -> dict[int, _Order]:
        """Each set of cards that this part may be."""
        if part not in self._orders:
            sets, ever = {0: _Order(1, ())}, int(np.bitwise_or.reduce(self._hands[part.place]))
            for among in self._among[part]:
                before, sets = sets, {}
                for (shown, order), card in product(before.items(), self.cards_in(among & ever)):
                    if (more := shown | self._bits[card]).bit_count() <= self._log.game.sizes[part.place]:
                        sets[more] = _Order(order.number + sets.get(more, (0,))[0], (*order.example, card))
                require_total(300 * len(sets), f"following {rough(len(sets))} sets of cards that were shown")
            self._orders[part] = sets
        return self._orders[part]

    def _with_part(self, rows: Rows, part: Part, known: Collection[Part], measure: Measure) -> Rows:
        held = self._cards_of(rows, [each for each in rows.parts if each.place == part.place])
        barred = self._cards_of(rows, [each for each in rows.parts if each.place != part.place])
        if not part.shown:
            options, needed = self._options(part.place, known, measure), held
        else:
            orders = self._orders_of(part)
            numbers = [1 if measure is Measure.POSSIBLE else order.number for order in orders.values()]
            options, needed = Options(np.array(list(orders)), exact(numbers)), np.zeros_like(held)
            if self._hand[part.place] in rows.parts:
                barred = ~held
        options = options.where(options.hands & np.bitwise_and.reduce(barred) == 0)

        def fits(some: slice) -> Array:
            looked_at, wanted = (barred[some] | needed[some])[:, None], needed[some, None]
            found: Array = (options.hands & looked_at == wanted) & (barred[some, None] & wanted == 0)
            return found

        row, option = pairs(len(rows), len(options.hands), fits)
        return rows.at(row).having({part: taken(options.hands, option)}, times=taken(options.weights, option))

    def _summed(self, rows: Rows, summed: Mapping[str, Options], atoms: Sequence[Holding]) -> Rows:
        """Rows in which the same cards were shown from the summed hands share one sum."""
        left = self.everything & ~self._cards_of(rows, [part for part in rows.parts if not part.shown])
        shown = {place: self._cards_of(rows, [part for part in rows.parts if part.place == place]) for place in summed}
        batches = label_rows(list(shown.values()))
        order = np.argsort(batches.codes, kind="stable")
        pieces, effort = list[Rows](), 0
        for done, batch in enumerate(np.split(order, np.cumsum(np.bincount(batches.codes))[:-1])):
            report("summing over the hands", done, batches.count)
            known = {place: int(shown[place][batch[0]]) for place in summed}
            options = {place: each.where(each.hands & known[place] == known[place]) for place, each in summed.items()}
            # What the rows have listed joins as one more place, which narrows the others.
            listed = Options(self.everything & ~left[batch], batch)
            if (fitting := narrowed({**options, "": listed}, self.everything)) is not None:
                batch = fitting.pop("").weights
                covers = Covers(fitting.values())
                effort += covers.size * (len(summed) + 2 ** len(atoms)) + _EFFORT_OF_A_BATCH
                require_effort(effort * batches.count // (done + 1))
                pieces += self._shared_out(rows.at(batch), left[batch], covers, fitting, atoms)
        return Rows.joined(pieces)

    def _shared_out(
        self, rows: Rows, left: Array, covers: Covers, options: Mapping[str, Options], atoms: Sequence[Holding]
    ) -> Iterator[Rows]:
        """For each way that the atoms can be, the rows in which the cards that are left can be shared out like that."""
        kinds = [self._by_values(each, [a for a in atoms if a.place == place]) for place, each in options.items()]
        covers.require_room(3 + sum(len(each) for each in kinds if len(each) > 1))
        shared = covers.ones()
        for ((_, hands),) in (each for each in kinds if len(each) == 1):
            shared *= covers.within(hands)
        same = {atom: value for each in kinds if len(each) == 1 for atom, value in each[0][0].items()}
        varied = [[(values, covers.within(hands)) for values, hands in each] for each in kinds if len(each) > 1]
        for choice in product(*varied):
            ways = covers.exactly(prod((within for _, within in choice), start=shared.copy()), left)
            values = same | {atom: value for each, _ in choice for atom, value in each.items()}
            possible = np.flatnonzero(ways)
            codes = {atom: np.full(len(possible), values[atom], np.uint8) for atom in atoms}
            yield rows.at(possible).having(codes=codes, times=ways[possible])

    def _by_values(self, options: Options, atoms: Sequence[Holding]) -> list[tuple[dict[Holding, int], Options]]:
        if not atoms:
            return [({}, options)]
        columns = {atom: self._values(atom, options.hands) for atom in atoms}
        labels = label_rows(list(columns.values()))
        return [
            ({atom: int(column[first]) for atom, column in columns.items()}, options.where(labels.codes == label))
            for label, first in enumerate(labels.examples())
        ]

    def _values(self, atom: Holding, hands: Array) -> Array:
        held: Array = np.bitwise_count(hands & self.mask(atom.cards))
        return held if atom.counts else np.minimum(held, 1)

    def _cards_of(self, rows: Rows, parts: Iterable[Part]) -> Array:
        cards = np.zeros(len(rows), np.int64)
        for part in parts:
            cards |= rows.parts[part]
        return cards


def _part_of(pick: Picked) -> Part:
    return Part(pick.source, pick.witnesses, shown=True)


def _subsets(bits: Sequence[int], size: int) -> Array:
    require_memory(40 * comb(len(bits), size), f"listing {rough(comb(len(bits), size))} hands")
    by_size = [np.zeros(1 if count == 0 else 0, np.int64) for count in range(size + 1)]
    for done, bit in enumerate(bits, 1):
        for count in range(min(size, done), max(size - len(bits) + done - 1, 0), -1):
            by_size[count] = np.concatenate([by_size[count], by_size[count - 1] | bit])
    return by_size[size]
