"""A walk through real histories that costs next to nothing, to refute common knowledge.

Take two cards that lie in one hand at some moment, and from then on let each be picked whenever the other was. Every
pick is still from a hand that has the card, so if all that was said in public stays true, this is a real history. A
player who witnessed none of the changed picks cannot tell it from the one before. In the deal, any two may swap.

Say that 2 holds AS and KS, and passes AS to 3. With the two swapped 2 passes KS, which looks the same to 1. So a chain
of doubts leads there, and it is not common knowledge that 2 has kept KS.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from games.cards.event_log import EventLog
from games.cards.events import Dealt, Event, Fact, Hands, Played, applied, picks_in, with_picks
from games.cards.game import CardGame, dealt_in
from games.cards.visibility import TABLE
from kripke.runtime.checkpoints import checkpoint


class Moment(NamedTuple):
    event: Event
    hands: Hands  # after it


def walk(log: EventLog, cards: Collection[str], tries: int) -> Iterator[Sequence[Moment]]:
    """Histories that each look the same to some player as the one before. Half the swaps move one of these cards.

    The caller may take cards away meanwhile.
    """
    game, random = log.game, Random(0)
    history = _followed(game, {}, log.events)
    assert history is not None
    starts = [n for n, event in enumerate(log.events) if n == 0 or any(picks_in([event]))]
    for _ in range(tries):
        checkpoint()
        # Late swaps are cheap and seldom seen by all, and they clear the way for earlier ones.
        start = starts[-int(random.uniform(1, (len(starts) + 1) ** 0.5 + 0.2) ** 2) :][0]
        hands = [hand for place, hand in history[max(start - 1, 0)].hands.items() if place != TABLE]
        loose = [card for hand in hands for card in hand]
        if not loose:
            continue
        first = random.choice([card for card in loose if card in cards and random.random() < 0.5] or loose)
        second = random.choice(next(hand for hand in hands if first in hand) if start else loose)
        if first != second and (other := _swapped(game, history, start, {first: second, second: first})):
            yield (history := other)


def _swapped(game: CardGame, history: list[Moment], start: int, swap: Mapping[str, str]) -> list[Moment] | None:
    """None if every player would notice, or if the result is no real history."""
    events, noticing = [event for event, _ in history[start:]], set[str]()
    for number, event in enumerate(events):
        if isinstance(event, Dealt):
            places = [place for place, hand in event.hands if not swap.keys().isdisjoint(hand)]
            noticing.update(*map(game.visibility.watchers, places))
            events[number] = dealt_in(game, [[swap.get(card, card) for card in hand] for _, hand in event.hands])
        elif isinstance(event, Played) and not swap.keys().isdisjoint(event.cards):
            return None
        elif changed := [pick for pick in picks_in([event]) if pick.card in swap]:
            noticing.update(*(pick.witnesses for pick in changed))
            events[number] = with_picks(event, (swap.get(pick.card, pick.card) for pick in picks_in([event])))
        if noticing.issuperset(game.players):
            return None
    later = _followed(game, history[start - 1].hands if start else {}, events)
    return later and history[:start] + later


def _followed(game: CardGame, hands: Hands, events: Sequence[Event]) -> list[Moment] | None:
    """None if an event says something of the hands that is not so."""
    moments = []
    for event in events:
        if not _fits(game, hands, event):
            return None
        moments.append(Moment(event, hands := hands if isinstance(event, Fact) else applied(hands, event)))
    return moments


def _fits(game: CardGame, hands: Hands, event: Event) -> bool:
    if isinstance(event, Fact):
        return event.holds_of(hands[event.place], game.kinds) == event.true
    if isinstance(event, Played) and event.only_way:
        held = [sum(card in kind for card in hands[event.source]) for kind in game.kinds]
        return [number for number in held if number >= len(event.cards)] == [len(event.cards)]
    return all(pick.among is None or pick.card in pick.among for pick in picks_in([event]))
