"""One real history of a card game, as its events."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import TYPE_CHECKING

from games.cards.atoms import TABLE
from games.cards.events import Dealt, Event, Hands, Played, applied, picks_in, with_picks
from games.deals.layout import Layout
from kripke import InputError
from kripke.errors import plural

if TYPE_CHECKING:
    from games.cards.game import CardGame


@dataclass(frozen=True)
class History:
    """Among those that look the same in public, a history is fixed by its hands and the cards that were picked."""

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
        assert isinstance(self.events[0], Dealt)
        dealt, picks = dict(self.events[0].hands), list(picks_in(self.events))
        return {
            player: (dealt[player], *(pick.card for pick in picks if player in (pick.source, pick.receiver)))
            for player in self.game.players
        }

    def rewritten(self, dealt: Mapping[str, Iterable[str]], picks: Iterable[str]) -> History:
        cards = iter(picks)
        first, *later = [tuple(with_picks(event, cards) for event in turn) for turn in self.turns]
        return History(self.game, ((self.game._dealt([dealt[place] for place in self.game.sizes]), *first[1:]), *later))

    def since_last_turn(self) -> History:
        """As if the cards had been dealt as they lay before the last move."""
        hands, first = dict(History(self.game, self.turns[:-1]).hands), self.game.players[0]
        laid = Played(first, hands.pop(TABLE))
        return History(
            self.game, ((Dealt(tuple((hands | {first: hands[first] + laid.cards}).items())), laid), self.turns[-1])
        )

    @cached_property
    def name(self) -> str:
        """Such as "1: AH KD | 2: QS (after QS, AH)"."""
        return self._layout.write(self.hands) + f" (after {', '.join(self.picks)})" * bool(self.picks)

    def named(self, name: str) -> History:
        """The history with these public events that has this name."""
        parts = re.fullmatch(r"(.*?)(?:\(\s*after (.*)\))?\s*", name, re.DOTALL)
        assert parts is not None
        picks = self.game.deck.hand(parts[2] or "")
        if len(picks) != len(self.picks):
            raise InputError(
                f"a history at this turn has {plural(len(self.picks), 'private card')}, as in '{self.name}'"
            )
        try:
            return self.ending_in(self._layout.read(parts[1]), picks)
        except ValueError as error:
            problem = error if isinstance(error, InputError) else "the moves cannot lead there"
            raise InputError(f"{problem}; give the hands as they are at this turn, like '{self.name}'") from None

    def ending_in(self, hands: Hands, picks: Sequence[str] = ()) -> History:
        """The history with these public events and private cards that leads to these hands."""
        assert isinstance(self.events[0], Dealt)
        hands = dict.fromkeys(self.hands, ()) | {**hands, TABLE: self.hands[TABLE]}
        for event in reversed(self.rewritten(dict(self.events[0].hands), picks).events[1:]):
            hands = applied(hands, event, backwards=True)
        return self.rewritten(hands, picks)

    @property
    def _layout(self) -> Layout:
        places = [place for place in self.game.sizes if self.hands[place] or place in self.game.players]
        pack = self.game.deck.sort(card for place in places for card in self.hands[place])
        return Layout(self.game.deck, {place: len(self.hands[place]) for place in places}, pack)


def portrait(name: str) -> str:
    """A history's name, with a line for each hand."""
    hands, _, picks = name.removesuffix(")").partition(" (after ")
    cards = picks.split(", ")
    width = len(hands.split(" | ")) * (2 if len(cards) > 16 else 1)  # in Ezelen, whole rounds
    lines = [" ".join(cards[start : start + width]) for start in range(0, len(cards), width)] * bool(picks)
    return "\n".join([*hands.split(" | "), *("after " * (not place) + line for place, line in enumerate(lines))])
