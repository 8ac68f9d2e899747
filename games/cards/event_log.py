"""One real history of a card game, as its events."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce

from games.cards.events import Event, Hands, applied, picks_in, with_picks
from games.cards.game import CardGame, dealt_in
from games.cards.layout import Layout
from games.cards.visibility import TABLE
from kripke import InputError
from kripke.errors import plural


@dataclass(frozen=True)
class EventLog:
    """A history without its moves and states, which makes it cheap to rewrite into another that looks the same in
    public. Among those, it is fixed by its hands and the cards that were picked."""

    game: CardGame = field(compare=False)
    turns: tuple[tuple[Event, ...], ...]  # turn 0 starts with the deal

    @cached_property
    def events(self) -> list[Event]:
        return [event for turn in self.turns for event in turn]

    @cached_property
    def hands(self) -> Hands:
        return reduce(applied, self.events, dict[str, tuple[str, ...]]())

    @property
    def picks(self) -> list[str]:
        """The cards that were drawn, passed or shown in private."""
        return [pick.card for pick in picks_in(self.events)]

    @cached_property
    def views(self) -> dict[str, tuple[object, ...]]:
        """What each player saw that the public did not."""
        picks = list(picks_in(self.events))
        return {
            player: (self.events[0].seen_by(player), *(pick.card for pick in picks if player in pick.witnesses))
            for player in self.game.players
        }

    def rewritten(self, dealt: Mapping[str, Iterable[str]], picks: Iterable[str]) -> EventLog:
        cards = iter(picks)
        first, *later = [tuple(with_picks(event, cards) for event in turn) for turn in self.turns]
        return EventLog(
            self.game, ((dealt_in(self.game, [dealt[place] for place in self.game.sizes]), *first[1:]), *later)
        )

    @cached_property
    def name(self) -> str:
        """Such as "1: AH KD | 2: QS (after QS, AH)"."""
        hands = self._layout.write(self.hands)
        return f"{hands} (after {', '.join(self._naming_picks)})" if self._naming_picks else hands

    @property
    def _naming_picks(self) -> list[str]:
        """A card that went into a slot is still there, or has left in full view, so a name need not list it."""
        return [pick.card for pick in picks_in(self.events) if not pick.into_slot]

    def named(self, name: str) -> EventLog:
        """The history with these public events that has this name."""
        parts = re.fullmatch(r"(.*?)(?:\(\s*after (.*)\))?\s*", name, re.DOTALL)
        assert parts is not None
        picks = self.game.deck.hand(parts[2] or "")
        if len(picks) != (wanted := len(self._naming_picks)):
            raise InputError(f"a history at this turn has {plural(wanted, 'private card')}, as in '{self.name}'")
        try:
            return self.ending_in(self._layout.read(parts[1]), picks)
        except ValueError as error:
            problem = error if isinstance(error, InputError) else "the moves cannot lead there"
            raise InputError(f"{problem}; give the hands as they are at this turn, like '{self.name}'") from None

    def ending_in(self, hands: Hands, picks: Sequence[str] = ()) -> EventLog:
        """The history with these public events and private cards that leads to these hands.

        `picks` leaves out the cards that went into slots.
        """
        hands = {place: hands.get(place, ()) for place in self.hands} | {TABLE: self.hands[TABLE]}
        named, every = list(picks), list[str]()
        for event in reversed(self.events[1:]):
            cards = [hands[pick.target][0] if pick.into_slot else named.pop() for pick in list(picks_in([event]))[::-1]]
            hands = applied(hands, with_picks(event, reversed(cards)), backwards=True)
            every += cards
        return self.rewritten(hands, every[::-1])

    @property
    def _layout(self) -> Layout:
        places = [place for place in self.game.sizes if self.hands[place] or place in self.game.players]
        pack = self.game.deck.sort(card for place in places for card in self.hands[place])
        return Layout(
            self.game.deck, {place: len(self.hands[place]) for place in places}, pack, self.game.ordered_hands
        )


def portrait(name: str) -> str:
    """A history's name, with a line for each hand."""
    hands, _, picks = name.removesuffix(")").partition(" (after ")
    lines, cards = hands.split(" | "), picks.split(", ") if picks else []
    width = len(lines) * (2 if len(cards) > 16 else 1)  # where all pass at once, whole rounds
    for start in range(0, len(cards), width):
        lines.append(("" if start else "after ") + " ".join(cards[start : start + width]))
    return "\n".join(lines)
