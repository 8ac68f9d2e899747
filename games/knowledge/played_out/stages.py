"""One move of the real history, as it goes in every history that looks the same in public."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from games.cards.events import HIDDEN, Dealt, Fact, Picked, Played, picks_in, with_picks
from games.cards.game import with_hands
from games.cards.history import CardHistory
from games.cards.steps import Discard
from games.cards.visibility import TABLE
from games.knowledge.played_out.deals import parties_of
from games.knowledge.played_out.table import Hand, Outlook
from games.rules.agent import Seen
from games.rules.choices import parts_of, surely_offered
from games.rules.contract import CHANCE, Move, joint
from games.rules.minds import Call, Offer
from kripke import Refusal

_LOOKS_AT_OTHERS = (
    "the legal moves are worked out from hands that the player does not see, "
    "or are tried on them because the game does not promise trusts_options"
)


class _Unseen(Sequence[str]):
    """A hand that may get cards, and of which only the size may be asked."""

    def __init__(self, size: int) -> None:
        self._size = size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        raise TypeError("this hand is not seen")

    def __add__(self, cards: tuple[str, ...]) -> _Unseen:
        return _Unseen(self._size + len(cards))


class Stage:
    """`choices` pairs each mover with their part of the real move. If there are `picks`, that is one of them each."""

    def __init__(self, history: CardHistory, number: int) -> None:
        self._game, self._profile, self._places = history.game, history.premises.profile, parties_of(history.game)
        self._state, self._move = history.states[number], history.moves[number]
        self._events, self._is_deal = history.states[number + 1].events, number == 0
        self.picks, movers = list(picks_in(self._events)), self._game.turn(self._state)
        self._out_of_turn = [who for who, moves in self._game.interjections(self._state).items() if self._move in moves]
        movers = self._out_of_turn[:1] or movers
        self.choices: list[tuple[str, Move]] = list(zip(movers, parts_of(movers, self._move) or (), strict=True))
        self.offer, self._outcome, self._sight = cache(self._offer), cache(self._hands_after), cache(self._call)
        self._witnessed = {
            who: [n for n, pick in enumerate(self.picks) if self._sees(who, pick)] for who in self._places
        }

    @cached_property
    def objection(self) -> str | None:
        if self.picks and self._profile is None:
            return "a card has moved, or been shown, in private"
        if self.picks != list(picks_in(self._events[:1])) or (
            self.picks and self._move != joint([pick.card for pick in self.picks])
        ):
            return "a step picks cards that are not its move"
        for (mover, _), pick in zip(self.choices, self.picks, strict=False):
            ends = [] if pick.source == pick.target else [pick.source, pick.target]
            watchers = {who for place in ends for who in self._game.visibility.watchers(place)} | {mover} - {CHANCE}
            if not watchers <= pick.witnesses or not any(self._sees(who, pick) for who in self._places):
                return "a card moves unseen by someone who watches or chooses it"
        return None if self._profile is None else self._objection_to_offers()

    def _objection_to_offers(self) -> str | None:
        hands = self._state.hands
        try:
            if self._game.invites_interjections and self._game.interjections(self._masked({})):
                return "there are moves out of turn"
            for mover in (mover for mover, _ in self.choices if mover != CHANCE):
                self._legal(mover, tuple(hands[place] for place in self._places[mover]))
        except TypeError:
            return _LOOKS_AT_OTHERS
        return None

    def witnessed(self, party: str | None) -> Sequence[int]:
        """The numbers of the picks that a party sees."""
        return self._witnessed[party]

    def drawn(self, pick: Picked, hand: Hand) -> Mapping[str, Fraction]:
        """The odds of a pick by chance."""
        cards = [card for card in hand if pick.among is None or card in pick.among]
        return {card: Fraction(copies, len(cards)) for card, copies in Counter(cards).items()}

    def after(self, party: str | None, outlook: Outlook) -> Outlook | None:
        """Once the cards are picked. None if the party's hands do not fit the events."""
        trace, hands, mind, picked = outlook
        if (later := self._outcome(party, hands, picked)) is None:
            return None
        if mind is not None:
            mind = mind.after(self._sight(party, picked, hands if self._is_deal else ()))
        return Outlook((*trace, *[picked[number] for number in self._witnessed[party]]), later, mind)

    def _sees(self, party: str | None, pick: Picked) -> bool:
        if party is None:
            return pick.source in self._places[None] or pick.target in self._places[None]
        return party in pick.witnesses

    def _offer(self, player: str, hands: tuple[Hand, ...]) -> Call:
        assert self._profile is not None
        try:
            return self._profile.call(Offer(tuple(self._legal(player, hands))))
        except TypeError:
            raise Refusal(_LOOKS_AT_OTHERS) from None

    def _legal(self, player: str, hands: tuple[Hand, ...]) -> Sequence[Move]:
        state = self._masked(dict(zip(self._places[player], hands, strict=True)))
        if self._out_of_turn:
            return self._game.interjections(state).get(player, ())
        return surely_offered(self._game, state, player)

    def _masked(self, seen: Mapping[str, Hand]) -> Any:
        return with_hands(self._state, {**self._public_hands, **seen})

    @cached_property
    def _public_hands(self) -> Mapping[str, Any]:
        hands = self._state.hands.items()
        return {place: hand if place == TABLE or not hand else _Unseen(len(hand)) for place, hand in hands}

    def _call(self, player: str, picked: tuple[str, ...], dealt: tuple[Hand, ...]) -> Call:
        assert self._profile is not None
        if self._is_deal:
            seen = dict(zip(self._places[player], dealt, strict=True))
            hands = [(place, seen.get(place, (HIDDEN,) * size)) for place, size in self._game.sizes.items()]
            return self._profile.call(Seen((Dealt(tuple(hands), self._game.visibility), *self._events[1:])))
        first = with_picks(self._events[0], iter(picked))
        return self._profile.call(Seen((first, *self._events[1:]), None if self.picks else self._move))

    def _hands_after(
        self, party: str | None, before: tuple[Hand, ...], picked: Sequence[str]
    ) -> tuple[Hand, ...] | None:
        hands = dict(zip(self._places[party], map(list, before), strict=True))
        for pick, card in zip(self.picks, picked, strict=False):
            if card != HIDDEN:
                _move(hands, card, pick.source, pick.target)
        for event in self._events:
            if isinstance(event, Fact) and event.place in hands:
                if event.holds_of(hands[event.place], self._game.kinds) != event.true:
                    return None
            elif isinstance(event, Played):
                if event.source in hands and not self._can_lay(event, hands[event.source]):
                    return None
                for card in event.cards:
                    _move(hands, card, event.source, event.target)
        return tuple(map(tuple, hands.values()))

    def _can_lay(self, event: Played, hand: Sequence[str]) -> bool:
        if event.only_way:
            ways = Discard(event.source, len(event.cards)).options(
                self._game, {event.source: tuple(hand)}, event.source
            )
            return list(ways) == [self._game.deck.sort(event.cards)]
        return all(hand.count(card) >= event.cards.count(card) for card in event.cards)


def _move(hands: Mapping[str, list[str]], card: str, source: str, target: str) -> None:
    if source in hands:
        hands[source].remove(card)
    if target in hands:
        hands[target].append(card)
