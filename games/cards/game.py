"""The game contract for card games, from rules that are written as a generator of steps."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from random import Random
from typing import TYPE_CHECKING, Any, Self

from games.cards.atoms import STOCK, TABLE
from games.cards.decks import Deck, deck_for, hands_in, split_cards
from games.cards.events import Dealt, Event, Hands, applied, told
from games.cards.progress import Progress
from games.cards.progress import Rules as Rules
from games.cards.steps import Step
from games.contract import CHANCE, BadRules, Game, IllegalMove, Move
from games.deals.layout import require_distinct
from games.deals.tables import multinomial
from kripke import InputError, reading
from kripke.errors import listing, plural
from kripke.files import documents
from kripke.limits import require_memory, rough

if TYPE_CHECKING:
    from games.records import Record

_DEALING_TRIES = 100_000
_MOST_EVENTS = 10_000  # in one move


@dataclass(frozen=True, eq=False)
class CardState:
    hands: Hands  # with the face-up cards as "table"
    events: tuple[Event, ...]  # of the move that led here
    _progress: Progress | None  # None before the deal


class CardGame(Game):
    """Give the cards and the hand sizes, and write `rules`. Cards left over are the stock.

    `kinds` declares the symmetry: the sets of cards, such as ranks, that count as alike. By default no two cards do.
    `groups` names sets of cards for steps and formulas. `deck` is as for a Deal.
    """

    def __init__(
        self,
        cards: Iterable[str] | str | Deck,
        sizes: Iterable[int],
        *,
        deck: str | None = None,
        kinds: Iterable[Collection[str]] = (),
        groups: Mapping[str, Iterable[str] | str] | None = None,
    ) -> None:
        if not isinstance(cards, Deck):
            listed = cards if isinstance(cards, str) else list(cards)
            whole = deck_for([listed], deck)
            cards = whole.only(require_distinct(whole.hand(listed)))
        self.deck = cards.grouped(groups or {})
        self.sizes = {str(seat): reading.whole_number(size, "a hand size") for seat, size in enumerate(sizes, 1)}
        self.players = tuple(self.sizes)
        if (spare := len(self._pack()) - sum(self.sizes.values())) < 0:
            raise InputError(f"the hands add up to {sum(self.sizes.values())}, but there are {len(self._pack())} cards")
        self.sizes |= {STOCK: spare} if spare else {}
        alike = [cards for kind in kinds if (cards := self.deck.sort(self._cards(kind)))]
        grouped = require_distinct([card for kind in alike for card in kind])
        self.kinds = (*alike, *((card,) for card in self.deck.cards if card not in grouped))

    @abstractmethod
    def rules(self, sizes: Mapping[str, int]) -> Rules:
        """Yield the steps that follow the deal, and return the payoffs. `sizes` always has the current hand sizes."""

    def start(self) -> CardState:
        return CardState({}, (), None)

    def turn(self, state: CardState) -> Sequence[str]:
        if state._progress is None:
            return [CHANCE]
        return () if state._progress.step is None else state._progress.step.movers

    def moves(self, state: CardState, mover: str) -> Sequence[Move]:
        if state._progress is None:
            deals = multinomial(list(self.sizes.values()))
            require_memory(2000 * deals, f"listing {rough(deals)} deals")
            distinct = dict.fromkeys(_deals(self._pack(), list(self.sizes.items())))
            return [deal for deal in map(Dealt, distinct) if self._allows(deal)]
        return self._step(state).options(self, state.hands, mover) if mover in self.turn(state) else ()

    def odds(self, state: CardState, move: Move) -> int:
        """A deal counts once for each way to give out the physical cards."""
        hands = [hand for _, hand in move.hands] if state._progress is None else []
        return prod(multinomial([hand.count(card) for hand in hands]) for card in self.deck.cards)

    def interjections(self, state: CardState) -> Mapping[str, Sequence[Move]]:
        step = state._progress and state._progress.step
        return step.interjections(self, state.hands) if step else {}

    def after(self, state: CardState, move: Move) -> CardState:
        hands, progress, events = state.hands, state._progress, []
        if progress is None:
            hands, events = applied(hands, move), [move]
            progress = Progress(self, None, None, {**self.sizes, TABLE: 0})
        while not events or (progress.step is not None and not progress.step.movers):
            if progress.step is None:
                raise IllegalMove("the game is over")
            happened, answer = progress.step.run(self, hands, move)
            for event in happened:
                hands = applied(hands, event)
            progress, move = progress.then(answer, hands), None
            events += happened
            if len(events) > _MOST_EVENTS:
                raise BadRules(f"{_MOST_EVENTS:,} steps in a row take no decision; the last is {progress.step}")
        return CardState(hands, tuple(events), progress)

    def sees(self, state: CardState, move: Move, player: str | None) -> tuple[Event, ...]:
        return self._sights(state, move, self.after(state, move), player)

    def payoffs(self, state: CardState) -> Mapping[str, float]:
        return {} if state._progress is None else state._progress.payoffs

    def facts(self, state: CardState) -> Iterable[str]:
        return [f"has({place}, {card})" for place, hand in state.hands.items() for card in hand]

    def describe(self, state: CardState, move: Move) -> str:
        return told(self.after(state, move).events)

    @property
    def _inspected(self) -> Self:
        """Each step is checked when it comes."""
        return self

    def _sights(self, state: CardState, move: Move, following: CardState, player: str | None) -> tuple[Event, ...]:
        return tuple(event.seen_by(player) for event in following.events)

    def _looks(self, state: CardState, move: Move) -> Hashable:
        return tuple(event.seen_by(None) for event in self._step(state).run(self, state.hands, move)[0])

    def _preparing(self, state: CardState) -> bool:
        return state._progress is None or (state._progress.step is not None and state._progress.step.opening)

    def _chance(self, state: CardState, random: Random) -> Move:
        if state._progress is not None:
            return self._step(state).by_chance(self, state.hands, random)
        for _ in range(_DEALING_TRIES):
            cards = iter(random.sample(self._pack(), len(self._pack())))
            if self._allows(deal := self._dealt([[next(cards) for _ in range(n)] for n in self.sizes.values()])):
                return deal
        raise InputError(f"the rules refused {_DEALING_TRIES:,} deals in a row")

    def _read(self, state: CardState, written: Any) -> Move:
        if state._progress is not None:
            return self._step(state).read(self, written)
        listed = [hand for _, hand in written.hands] if isinstance(written, Dealt) else hands_in(written)
        hands = [self.deck.hand(hand) for hand in listed]
        left = list(self._pack())
        for card in (card for hand in hands for card in hand):
            if card not in left:
                raise IllegalMove(f"{card} is dealt too often")
            left.remove(card)
        hands += [left] * (len(hands) == len(self.sizes) - 1 == len(self.players))
        if [len(hand) for hand in hands] != list(self.sizes.values()):
            sizes = listing(f"{plural(size, 'card')} for {place}" for place, size in self.sizes.items())
            raise IllegalMove(f"a deal has {sizes}")
        return self._dealt(hands)

    def _written(self, state: CardState, move: Move) -> object:
        return self._step(state).written(move)

    def _opening(self, document: Mapping[str, Any]) -> list[object]:
        fields = documents.fields(document, "a record", ["hands"], ["game", "moves", "stock", "opening", "settings"])
        hands = [*hands_in(fields["hands"]), *([fields["stock"]] if fields.get("stock") else [])]
        return [hands, *reading.items(fields.get("opening", []), "opening")]

    def _header(self, opening: Sequence[Move]) -> dict[str, Any]:
        hands = {place: list(hand) for place, hand in opening[0].hands}
        header: dict[str, Any] = {"hands": [hands[player] for player in self.players]}
        extras = {"stock": hands.get(STOCK), "opening": [list(move) for move in opening[1:]]}
        return header | {key: value for key, value in extras.items() if value}

    def _record_type(self) -> type[Record]:
        from games.hidden.record import HiddenRecord

        return HiddenRecord

    def _pack(self) -> Sequence[str]:
        """Every physical card."""
        return self.deck.cards

    def _cards(self, named: Collection[str]) -> frozenset[str]:
        """The cards in a group, or in a collection of cards and groups."""
        if isinstance(named, str):
            whole = self.deck.knows(named) or self.deck.spelling(named) in self.deck.groups
            named = [named] if whole else split_cards(named)
        return frozenset().union(*map(self.deck.matching, named))

    def _dealt(self, hands: Sequence[Iterable[str]]) -> Dealt:
        return Dealt(tuple(zip(self.sizes, map(self.deck.sort, hands), strict=True)))

    def _allows(self, deal: Dealt) -> bool:
        try:
            self.after(self.start(), deal)
        except IllegalMove:
            return False
        return True

    def _step(self, state: CardState) -> Step:
        if state._progress is None or state._progress.step is None:
            raise IllegalMove("the game is over")
        return state._progress.step


def _deals(cards: Sequence[str], sizes: Sequence[tuple[str, int]]) -> Iterator[tuple[tuple[str, tuple[str, ...]], ...]]:
    if not sizes:
        yield ()
        return
    (place, size), *others = sizes
    for chosen in combinations(range(len(cards)), size):
        rest = [card for position, card in enumerate(cards) if position not in chosen]
        yield from (((place, tuple(cards[position] for position in chosen)), *more) for more in _deals(rest, others))
