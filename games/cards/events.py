"""What happens to cards in a move. A list of events is all that the knowledge engines know of a game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    """One card is drawn, passed or shown. Only the `witnesses` see which: by default, both ends."""

    verb: str
    source: str
    receiver: str
    card: str
    among: frozenset[str] | None = None  # the cards that it is publicly one of
    witnesses: frozenset[str] = field(default=_BOTH_ENDS, repr=False, compare=False)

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
    """Cards move in full view. With `only_way`, the source had no other way to lay so many of one kind."""

    source: str
    cards: tuple[str, ...]
    target: str = TABLE
    verb: str = "plays"
    only_way: bool = field(default=False, repr=False, compare=False)

    def moved(self) -> Iterable[tuple[str, str, str]]:
        return [(card, self.source, self.target) for card in self.cards]

    def __str__(self) -> str:
        cards = " ".join(self.cards)
        return f"{self.source} {self.verb} {cards}" if self.target == TABLE else f"{self.target} takes {cards} face up"


@dataclass(frozen=True)
class Fact(Event):
    """All learn whether a place holds at least so many of these cards or, if there are none, of any one kind."""

    place: str
    cards: frozenset[str] | None
    at_least: int
    true: bool
    words: str = ""

    def holds_of(self, hand: Sequence[str], kinds: Sequence[Sequence[str]]) -> bool:
        """Whether this hand has so many of the cards."""
        held = Counter(hand)
        sets: Iterable[Iterable[str]] = kinds if self.cards is None else [self.cards]
        return any(sum(held[card] for card in cards) >= self.at_least for cards in sets)

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Said(Event):
    """Words that everyone hears, and that tell nothing about the cards."""

    words: str

    def __str__(self) -> str:
        return self.words


def applied(hands: Hands, event: Event, backwards: bool = False) -> Hands:
    if isinstance(event, Dealt):
        return {**dict(event.hands), TABLE: ()}
    changed = dict(hands)
    for card, *ends in event.moved():
        source, target = reversed(ends) if backwards else ends
        place = changed[source].index(card)
        changed[source] = changed[source][:place] + changed[source][place + 1 :]
        changed[target] += (card,)
    return changed


def told(events: Sequence[Event]) -> str:
    """The events in words. Discarding a pair says well enough that there was one."""

    def superfluous(event: Event, following: Event | None) -> bool:
        return isinstance(event, Fact) and event.true and event.cards is None and isinstance(following, Played)

    plain = [event for event, following in zip_longest(events, events[1:]) if not superfluous(event, following)]
    return "; ".join(filter(None, map(str, plain)))


def picks_in(events: Iterable[Event]) -> Iterator[Picked]:
    for event in events:
        yield from event.picks if isinstance(event, Passed) else [event] if isinstance(event, Picked) else []


def with_picks(event: Event, cards: Iterator[str]) -> Event:
    """The event with the next of these cards in place of each that was picked."""
    if isinstance(event, Passed):
        return Passed(tuple(replace(pick, card=next(cards)) for pick in event.picks))
    return replace(event, card=next(cards)) if isinstance(event, Picked) else event
