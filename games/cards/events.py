"""What happens to cards in a move. A list of events is all that the knowledge engines know of a game."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from games.cards.visibility import OWN_HANDS, TABLE, Visibility

Hands = Mapping[str, tuple[str, ...]]  # by place
HIDDEN = "?"  # a card that the viewer does not see
_BOTH_ENDS = frozenset(["source", "receiver"])


class Event:
    """Something that happens in a move. An agent's `see` gets a tuple of these, with "?" for each unseen card."""

    def seen_by(self, player: str | None) -> Event:
        """The event without what this player, or with None the public, does not see."""
        return self

    def moved(self) -> Iterable[tuple[str, str, str]]:
        """Each card that moves, from where and to where."""
        return ()


@dataclass(frozen=True)
class Dealt(Event):
    """The cards are dealt: `hands` pairs each place with its cards. The watchers of a place witness those."""

    hands: tuple[tuple[str, tuple[str, ...]], ...]
    visibility: Visibility = field(default=OWN_HANDS, repr=False, compare=False)

    def seen_by(self, player: str | None) -> Dealt:
        seen = self.visibility.seen_by([player], dict(self.hands))
        hands = [(place, hand if place in seen else (HIDDEN,) * len(hand)) for place, hand in self.hands]
        return Dealt(tuple(hands), self.visibility)

    def __str__(self) -> str:
        return "dealt " + " | ".join(f"{place}: {' '.join(hand)}" for place, hand in self.hands)


@dataclass(frozen=True)
class Picked(Event):
    """One card is drawn, passed or shown. Only the `witnesses` see which: by default, both ends.

    With `into_slot`, it goes into slot 1 of an ordered hand, and the other cards move up.
    """

    verb: str
    source: str
    receiver: str
    card: str
    among: frozenset[str] | None = None  # the cards that it is publicly one of
    witnesses: frozenset[str] = field(default=_BOTH_ENDS, repr=False, compare=False)
    into_slot: bool = field(default=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.witnesses is _BOTH_ENDS:
            object.__setattr__(self, "witnesses", frozenset([self.source, self.receiver]))

    @property
    def target(self) -> str:
        """Where the card is afterwards."""
        return self.source if self.verb == "shows" else self.receiver

    def seen_by(self, player: str | None) -> Picked:
        return self if player in self.witnesses else replace(self, card=HIDDEN)

    def moved(self) -> Iterable[tuple[str, str, str]]:
        return [(self.card, self.source, self.target)]

    def __str__(self) -> str:
        card = "a card" if self.card == HIDDEN else self.card
        if self.verb == "draws":
            return f"{self.receiver} draws {card} from {self.source}"
        return f"{self.source} {self.verb} {card} to {self.receiver}"


@dataclass(frozen=True)
class Passed(Event):
    """Several players pass at once."""

    picks: tuple[Picked, ...]

    def seen_by(self, player: str | None) -> Passed:
        return Passed(tuple(pick.seen_by(player) for pick in self.picks))

    def moved(self) -> Iterable[tuple[str, str, str]]:
        return [each for pick in self.picks for each in pick.moved()]

    def __str__(self) -> str:
        return ", ".join(map(str, self.picks))


@dataclass(frozen=True)
class Played(Event):
    """Cards move in full view. With `only_way`, the source had no other way to lay so many of one kind.

    From an ordered hand one card goes at a time, from a `slot`. `into_slot` is as for Picked.
    """

    source: str
    cards: tuple[str, ...]
    target: str = TABLE
    verb: str = "plays"
    only_way: bool = field(default=False, repr=False, compare=False)
    slot: int | None = field(default=None, repr=False)
    into_slot: bool = field(default=False, repr=False, compare=False)

    def moved(self) -> Iterable[tuple[str, str, str]]:
        return [(card, self.source, self.target) for card in self.cards]

    def __str__(self) -> str:
        cards = " ".join(self.cards)
        if self.slot is not None:
            cards += f" from slot {self.slot}"
        if self.target == TABLE:
            return f"{self.source} {self.verb} {cards}"
        if self.verb == "gives" or self.slot is not None:
            return f"{self.source} gives {cards} to {self.target}"
        return f"{self.target} takes {cards} face up"


@dataclass(frozen=True)
class Fact(Event):
    """All learn whether a place holds at least so many of these cards or, if there are none, of any one kind.

    With a `slot`, it is about just that card of an ordered hand.
    """

    place: str
    cards: frozenset[str] | None
    at_least: int
    true: bool
    words: str = ""
    slot: int | None = field(default=None, repr=False)

    def holds_of(self, hand: Sequence[str], kinds: Sequence[Sequence[str]]) -> bool:
        """Whether this hand has so many of the cards."""
        sets: Iterable[Container[str]] = kinds if self.cards is None else [self.cards]
        held = in_slot(hand, self.slot)
        return any(sum(map(cards.__contains__, held)) >= self.at_least for cards in sets)

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Said(Event):
    """Words that everyone hears, and that tell nothing about the cards. They may be a `player`'s `choice`."""

    words: str
    player: str | None = field(default=None, repr=False, compare=False)
    choice: Hashable = field(default=None, repr=False, compare=False)
    _number: int | None = field(default=None, repr=False)  # of the choice, where the words may not tell it from others

    def __str__(self) -> str:
        return self.words


def in_slot(hand: Sequence[str], slot: int | None) -> Sequence[str]:
    """The card in a slot, if there is one, or with None the whole hand."""
    return hand if slot is None else hand[slot - 1 : slot]


def applied(hands: Hands, event: Event, backwards: bool = False) -> Hands:
    """The hands after the event, or before it. Raises ValueError if a card is not where the event takes it from."""
    if isinstance(event, Dealt):
        return {**dict(event.hands), TABLE: ()}
    changed = dict(hands)
    for part in event.picks if isinstance(event, Passed) else [event]:
        left, entered = _slots_of(part)
        for card, source, target in list(part.moved())[:: -1 if backwards else 1]:
            if backwards:
                changed[target] = _without(changed[target], card, entered)
                changed[source] = _with(changed[source], card, left)
            else:
                changed[source] = _without(changed[source], card, left)
                changed[target] = _with(changed[target], card, entered)
    return changed


def _slots_of(event: Event) -> tuple[int | None, int | None]:
    """The slot that a card leaves and the one that it enters. None is anywhere in a hand without an order."""
    left = event.slot if isinstance(event, Played) else None
    return left, 1 if isinstance(event, Picked | Played) and event.into_slot else None


def _without(hand: tuple[str, ...], card: str, slot: int | None) -> tuple[str, ...]:
    index = hand.index(card) if slot is None else hand.index(card, slot - 1, slot)
    return hand[:index] + hand[index + 1 :]


def _with(hand: tuple[str, ...], card: str, slot: int | None) -> tuple[str, ...]:
    if slot is None:
        return hand + (card,)  # noqa: RUF005 (unpacking would look at a hand that an engine has hidden)
    return (*hand[: slot - 1], card, *hand[slot - 1 :])


def told(events: Sequence[Event]) -> str:
    """The events in words. Discarding a pair says well enough that there was one."""

    def superfluous(event: Event, following: Event | None) -> bool:
        return isinstance(event, Fact) and event.true and event.cards is None and isinstance(following, Played)

    plain = [event for event, following in zip_longest(events, events[1:]) if not superfluous(event, following)]
    return "; ".join(filter(None, map(str, plain)))


def picks_in(events: Iterable[Event]) -> Iterator[Picked]:
    for event in events:
        yield from event.picks if isinstance(event, Passed) else [event] if isinstance(event, Picked) else []


def are_plain(events: Sequence[Event]) -> bool:
    """Whether the engines can follow these events of a step. A new deal, or a game's own kind, may hide anything."""
    return {Fact, Passed, Picked, Played, Said}.issuperset(map(type, [*events, *picks_in(events)]))


def with_picks(event: Event, cards: Iterator[str]) -> Event:
    """The event with the next of these cards in place of each that was picked."""
    if isinstance(event, Passed):
        return Passed(tuple(replace(pick, card=next(cards)) for pick in event.picks))
    return replace(event, card=next(cards)) if isinstance(event, Picked) else event
