"""What all histories that look the same in public have in common, and one of them as a solver's literals."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from games.cards.event_log import EventLog
from games.cards.events import Dealt, Event, Fact, Played, picks_in
from games.cards.visibility import TABLE
from games.knowledge.patterns import Viewer
from kripke.runtime.checkpoints import checkpoint
from kripke.symbolic.gates import FALSE, TRUE, Gates

Row = Mapping[str, int]  # a literal for each card


class Transfer(NamedTuple):
    """One card is picked or played. If it is only shown, the target is the source."""

    moment: int  # just before it; the deal is moment 0, and transfers that happen at once share theirs
    source: str
    target: str
    among: Collection[str]
    witnesses: Collection[str] | None  # None if it is played in full view


class Condition(NamedTuple):
    """All know whether the place then holds so many cards of one of these sets."""

    moment: int
    place: str
    sets: Sequence[Collection[str]]
    at_least: int
    true: bool


class Line(NamedTuple):
    """A real history: where each card is dealt, and the card of each transfer."""

    dealt: Mapping[str, str]
    cards: Sequence[str]


@dataclass(frozen=True, eq=False)
class Course:
    """A history that is still to be found."""

    hands: Sequence[Mapping[str, Row]]  # by moment and place, whether the card is there
    cards: Sequence[Row]  # by transfer, whether it is this card

    def view(self, script: Script, viewer: Viewer) -> list[int]:
        """Two histories look the same to the viewer if these literals do."""
        rows = [*map(self.hands[0].__getitem__, viewer.places(script.game))]
        rows += map(self.cards.__getitem__, script.witnessed(viewer))
        return [row[card] for row in rows for card in script.cards]

    def looking_like(self, script: Script, line: Line, viewer: Viewer) -> list[int]:
        """The literals that make it look like the line."""
        places = viewer.places(script.game)
        dealt = [self.hands[0][place][card] for card, place in line.dealt.items() if place in places]
        return dealt + [self.cards[number][line.cards[number]] for number in script.witnessed(viewer)]

    def line(self, true: Collection[int]) -> Line:
        """The history in a solver's assignment."""
        dealt = {card: place for place, row in self.hands[0].items() for card, there in row.items() if there in true}
        return Line(dealt, [next(card for card, it in row.items() if it in true) for row in self.cards])


class Script:
    """The hands must have no order, and the deck no copies."""

    def __init__(self, log: EventLog) -> None:
        self.game, self.cards, self._log = log.game, log.game.deck.pack, log
        self._kinds = [[card for card in kind if card in self.cards] for kind in self.game.kinds]
        self.sizes = [{**self.game.sizes, TABLE: 0}]  # by moment
        self.transfers: list[Transfer] = []
        self.conditions: list[Condition] = []
        for event in log.events[1:]:
            self.conditions += self._conditions_in(event)
            if transfers := list(self._transfers_in(event)):
                self.transfers += transfers
                self.sizes.append(sizes := dict(self.sizes[-1]))
                for transfer in transfers:
                    sizes[transfer.source] -= 1
                    sizes[transfer.target] += 1
        self.by_moment = [list[int]() for _ in self.sizes[1:]]  # the numbers of the transfers
        for number, transfer in enumerate(self.transfers):
            self.by_moment[transfer.moment].append(number)
        self.actual = self._line_of(log)
        self._witnessed: dict[Viewer, list[int]] = {}

    def witnessed(self, viewer: Viewer) -> list[int]:
        """The numbers of the transfers whose card the viewer sees."""
        if viewer not in self._witnessed:
            self._witnessed[viewer] = [
                n for n, each in enumerate(self.transfers) if each.witnesses is None or viewer.sees(each.witnesses)
            ]
        return self._witnessed[viewer]

    def looks_same(self, one: Line, other: Line, viewer: Viewer) -> bool:
        places = viewer.places(self.game)
        if any(other.dealt[card] != place for card, place in one.dealt.items() if place in places):
            return False
        return all(one.cards[number] == other.cards[number] for number in self.witnessed(viewer))

    def log_of(self, line: Line) -> EventLog:
        hands = {place: [card for card in self.cards if line.dealt[card] == place] for place in self.game.sizes}
        picks = [card for card, each in zip(line.cards, self.transfers, strict=True) if each.witnesses is not None]
        return self._log.rewritten(hands, picks)

    def unknown(self, gates: Gates) -> Course:
        """Any history that looks the same in public."""
        hands, cards = [self._any_deal(gates)], list[Row]()
        for moment, numbers in enumerate(self.by_moment):
            checkpoint()
            before, after = hands[-1], dict(hands[-1])
            transfers = [self.transfers[number] for number in numbers]
            rows = [self._any_card(gates, transfer, before[transfer.source]) for transfer in transfers]
            moving = [(each, row) for each, row in zip(transfers, rows, strict=True) if each.source != each.target]
            for transfer, row in moving:
                held = after[transfer.source]
                after[transfer.source] = {card: gates.all([held[card], -row[card]]) for card in self.cards}
            for transfer, row in moving:
                held = after[transfer.target]
                after[transfer.target] = {card: gates.any([held[card], row[card]]) for card in self.cards}
            # This follows from the deal, but the solver would have to learn it again for every moment.
            if any(transfer.witnesses is not None for transfer, _ in moving):
                self._require_arrangement(gates, after, moment + 1, [p for p in after if after[p] is not before[p]])
            hands.append(after)
            cards += rows
        for condition in self.conditions:
            gates.add([holds(gates, condition, hands)])
        return Course(hands, cards)

    def _any_deal(self, gates: Gates) -> dict[str, Row]:
        """A card that is played before any has moved unseen is known to have been dealt there."""
        known: dict[str, str] = {}
        for transfer, card in zip(self.transfers, self.actual.cards, strict=True):
            if transfer.witnesses is not None:
                break
            known.setdefault(card, transfer.source)

        def dealt(card: str, place: str) -> int:
            if card in known or not self.sizes[0][place]:
                return TRUE if known.get(card) == place else FALSE
            return gates.fresh()

        hands: dict[str, Row] = {place: {card: dealt(card, place) for card in self.cards} for place in self.sizes[0]}
        self._require_arrangement(gates, hands, 0, hands)
        return hands

    def _any_card(self, gates: Gates, transfer: Transfer, held: Row) -> Row:
        row = dict.fromkeys(self.cards, FALSE)
        for card in (card for card in self.cards if card in transfer.among and held[card] != FALSE):
            row[card] = TRUE if len(transfer.among) == 1 else gates.fresh()
            gates.add([-row[card], held[card]])
        gates.require_exactly(list(row.values()), 1)
        return row

    def _require_arrangement(self, gates: Gates, hands: Mapping[str, Row], moment: int, new: Collection[str]) -> None:
        for card in self.cards:
            gates.require_exactly([row[card] for row in hands.values()], 1)
        for place in new:
            gates.require_exactly(list(hands[place].values()), self.sizes[moment][place])

    def _transfers_in(self, event: Event) -> Iterator[Transfer]:
        now = len(self.sizes) - 1
        for card in event.cards if isinstance(event, Played) else ():
            assert isinstance(event, Played)
            yield Transfer(now, event.source, event.target, [card], None)
        for pick in picks_in([event]):
            among = self.game.deck.card_set if pick.among is None else pick.among
            yield Transfer(now, pick.source, pick.target, among, pick.witnesses)

    def _conditions_in(self, event: Event) -> Iterator[Condition]:
        now, kinds = len(self.sizes) - 1, self._kinds
        if isinstance(event, Played) and event.only_way:
            for kind in kinds:
                yield Condition(now, event.source, [kind], len(event.cards) + (event.cards[0] in kind), False)
        elif isinstance(event, Fact):
            sets = kinds if event.cards is None else [[card for card in self.cards if card in event.cards]]
            for some in [sets] if event.true else [[each] for each in sets]:
                yield Condition(now, event.place, some, event.at_least, event.true)

    @staticmethod
    def _line_of(log: EventLog) -> Line:
        deal, *events = log.events
        assert isinstance(deal, Dealt)
        dealt = {card: place for place, hand in deal.hands for card in hand}
        return Line(dealt, [card for event in events for card, *_ in event.moved()])


def holds(gates: Gates, condition: Condition, hands: Sequence[Mapping[str, Row]]) -> int:
    row = hands[condition.moment][condition.place]
    some = gates.any(gates.at_least([row[card] for card in each], condition.at_least) for each in condition.sets)
    return some if condition.true else -some
