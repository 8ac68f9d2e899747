"""A history of a card game: its events, its name, and what atoms about cards mean in it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product
from typing import Self

from formulas.syntax import Atom
from games.cards.atoms import Feature, Holding, Meaning, value_in
from games.cards.event_log import EventLog, portrait
from games.cards.events import Event, Fact, Hands, picks_in, told
from games.cards.facts import facts_in
from games.cards.game import CONTRACT, CardGame, CardState, opaque_step, overrides
from games.cards.steps import tells_all
from games.cards.visibility import STOCK, TABLE
from games.rules.contract import IllegalMove, Move, State, joint
from games.rules.history import History, Spot
from games.rules.premises import Clue
from kripke import Refusal
from kripke.building.valuations import values_of
from kripke.errors import commas, unknown
from kripke.explicit.columns import Value

_ABOUT_CARDS = ("has", "count")


@dataclass(frozen=True, eq=False)
class CardHistory(History):
    game: CardGame

    forbidding = (IllegalMove,)  # from a step after the move, such as a Reveal with must_be

    @cached_property
    def events(self) -> tuple[tuple[Event, ...], ...]:
        """By turn."""
        turns = [self.states[start + 1 : end + 1] for start, end in self.spans]
        return tuple(tuple(event for state in turn for event in state.events) for turn in turns)

    @cached_property
    def log(self) -> EventLog:
        """With the clues that are no more than facts about hands, so that every engine heeds those."""
        if not self.clues:
            return EventLog(self.game, self.events)
        moves = self.with_facts([state.events for state in self.states[1:]])
        return EventLog(self.game, tuple(tuple(chain(*moves[start:end])) for start, end in self.spans))

    def with_facts(self, moves: Sequence[Sequence[Event]]) -> list[list[Event]]:
        """The events of each move, with those clues in their places."""
        found = list(map(list, moves))
        for clue in self.clues:
            if clue.convention:
                found[clue.moves][:0] = self._as_facts(clue) or ()
            else:
                found[clue.moves - 1] += self._as_facts(clue) or ()
        return found

    @cached_property
    def loose_clues(self) -> list[Clue]:
        """Those that the log does not have."""
        return [clue for clue in self.clues if self._as_facts(clue) is None]

    def _as_facts(self, clue: Clue) -> Sequence[Fact] | None:
        if clue not in self.work:
            meaning = self.after_moves(clue.moves).meaning
            self.work[clue] = facts_in(clue.formula, meaning) if clue.is_certain else None
        found: Sequence[Fact] | None = self.work[clue]
        return found and [fact for fact in found if fact.place in self.game.sizes]  # the table is public anyway

    @cached_property
    def beyond_events(self) -> str | None:
        """Why the log may not say who knows what. None if it does."""
        if changed := overrides(self.game, *CONTRACT):
            return f"the game overrides {commas(changed)}"
        if step := opaque_step(self.states[-1]):
            fault = "deals anew or has its own kind of event" if tells_all(step) else "does not set tells_all"
            return f"the step {type(step).__name__} is the game's own, and {fault}"
        return None

    @property
    def story(self) -> list[str]:
        if overrides(self.game, "describe"):
            return super().story
        return self.with_announcements(list(map(told, self.events)))

    # Names

    @cached_property
    def _named_by_cards(self) -> bool:
        """Whether the hands and the picked cards tell this history from all that look like it in public."""
        return not opaque_step(self.states[-1]) and not overrides(self.game, "sees", "after", "start")

    def name_of(self, moves: Sequence[Move]) -> str:
        if not self._named_by_cards:
            return super().name_of(moves)
        return (self if moves is self.moves else self.instead(moves)).log.name

    def moves_named(self, name: str) -> Sequence[Move]:
        if not self._named_by_cards:
            return super().moves_named(name)
        other = self.log.named(name)
        cards, moves = iter(other.picks), list[Move]([other.events[0]])
        for move, state in zip(self.moves[1:], self.states[2:], strict=True):
            picked = [next(cards) for _ in picks_in(state.events)]
            moves.append(joint(picked) if picked else move)
        return moves

    def like(self, log: EventLog) -> Self:
        """The history of a log that looks the same in public, under the same premises."""
        return self if log == self.log else self.instead(self.moves_named(log.name)).given(self.premises)

    def portrait(self, name: str) -> str | None:
        return portrait(name) if self._named_by_cards else None

    # Atoms

    def meaning(self, symbol: Atom) -> Meaning | None:
        """None for an atom that only `facts` knows, the game's or an agent's. Raises InputError if there is none."""
        if symbol not in self._meanings:
            self._meanings[symbol] = self._meaning(symbol)
        return self._meanings[symbol]

    @cached_property
    def _meanings(self) -> dict[Atom, Meaning | None]:
        return {}

    def _meaning(self, symbol: Atom) -> Meaning | None:
        if self.owner(symbol):
            return None
        if overrides(self.game, "facts") and self._comes_from_facts(symbol):
            super().require_atom(symbol)
            return None
        public: list[Event] = []
        if overrides(self.game, "atom_meaning"):
            public = [event.seen_by(None) for events in self.events for event in events]
        meaning = self.game.atom_meaning(symbol, public)
        if isinstance(meaning, Feature) and meaning.place not in (places := [*self.game.players, STOCK, TABLE]):
            raise unknown("place", meaning.place, places, f"in {symbol}")
        if overrides(self.game, "sees") and not isinstance(meaning, Holding):
            raise Refusal(f"{symbol} rests on the public events, and the game's own `sees` changes what is public")
        return meaning

    def _comes_from_facts(self, symbol: Atom) -> bool:
        if symbol.name not in _ABOUT_CARDS:
            return symbol in self._usual_atoms or not overrides(self.game, "atom_meaning")
        if "_facts_change_cards" not in (kept := vars(self.game)):
            kept["_facts_change_cards"] = any(map(self._changes_cards, self._sample_states()))
        return kept["_facts_change_cards"] or any(map(self._changes_cards, self._own_states))

    def _changes_cards(self, state: CardState) -> bool:
        """Whether the game's own `facts` says something else about has and count than the hands do."""
        given = {atom: value for atom, value in self.facts_in(state).items() if atom.name in _ABOUT_CARDS}
        return bool(given) and given != values_of(list(CardGame.facts(self.game, state)))

    def value(self, state: CardState, symbol: Atom) -> Value:
        meaning = self.meaning(symbol)
        return super().value(state, symbol) if meaning is None else value_in(state.hands, meaning, self.game.deck)

    def require_atom(self, symbol: Atom) -> None:
        self.meaning(symbol)

    @property
    def _own_states(self) -> Sequence[State]:
        return self.states[1:]  # before the deal there are no hands

    # The knowledge panel

    def spots_in(self, state: CardState) -> Collection[Spot]:
        return {(card, cell) for cell, cards in cells_in(self.game, state.hands).items() for card in cards}

    def spots(self, possible: Iterable[Spot] = ()) -> Sequence[Spot]:
        """Each card that is not on the table, at each place that has cards, or in each of its slots."""
        if overrides(self.game, "sees"):  # then the table may be secret, and what is left out would give it away
            return list(product(dict.fromkeys(self.game.deck.pack), [*self.game.sizes, TABLE]))
        hands = self.states[-1].hands
        places = [place for place, hand in cells_in(self.game, hands).items() if hand and place != TABLE]
        cards = {card for place in self.game.sizes for card in hands[place]}
        return list(product(self.game.deck.sort(cards), places))


def slot_name(player: str, slot: int) -> str:
    """Such as "2.1" for the newest card of player 2."""
    return f"{player}.{slot}"


def slot_named(name: str) -> tuple[str, int]:
    player, _, slot = name.partition(".")
    return player, int(slot)


def atom_at(spot: Spot) -> Atom:
    """The atom that says that the card is at the place, or in the slot."""
    card, place = spot
    return Atom("card", (*place.split("."), card)) if "." in place else Atom("has", (place, card))


def cells_in(game: CardGame, hands: Hands) -> Hands:
    """The hands that the panel is about. Where they are ordered, that is each slot by itself."""
    if not game.ordered_hands:
        return hands
    return {slot_name(player, n): (card,) for player in game.players for n, card in enumerate(hands[player], 1)}
