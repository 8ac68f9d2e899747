"""The rules of Kwartet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from functools import partial
from string import ascii_lowercase
from typing import Any, ClassVar, Self

from games.cards.decks import Deck, hands_in
from games.cards.game import CardGame, CardState, Rules
from games.cards.steps import CardStep, Give, Holds, Lacks, Reveal, Say, truth_in
from games.catalog.kwartet.agents import Attentive, FirstOrder, SecondOrder
from games.catalog.kwartet.notation import USUAL_SETS, KwartetNotation
from games.rules.agent import Agent
from games.rules.contract import IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import commas, unknown
from kripke.formats import documents

SIZE = 4  # of a set
SETS = {name: [f"{name}{number}" for number in range(1, SIZE + 1)] for name in ascii_lowercase}
DECK = Deck.plain([card for cards in SETS.values() for card in cards], SETS)


class Kwartet(CardGame):
    """Ask others for the cards that your sets lack, and lay down the most sets. Set b has the cards b1 to b4.

    A move is a pair: who is asked, and for which card. `sets` is their number, or their letters as in "a c d".

    >>> import games
    >>> record = games.Kwartet(3, sets=2).record([("2", "a3")], hands="a1 a2 b1 | a3 b2 b3 | a4 b4")
    >>> record.story[-1], record.holds("C count(1, a) >= 2")
    ('1 asks 2 for a3; 2 gives a3 to 1', True)
    """

    name = "kwartet"
    keeps_settings = False
    record_type = "games.catalog.kwartet.record:KwartetRecord"
    trusts_options = True
    notation = KwartetNotation
    move_limit = 5000
    agents: ClassVar[Mapping[str, type[Agent]]] = {
        "attentive": Attentive,
        "random": Agent,
        "first-order": FirstOrder,
        "second-order": SecondOrder,
    }

    def __init__(self, players: int = 4, *, sets: int | str = USUAL_SETS, sizes: Iterable[int] | None = None) -> None:
        if not isinstance(sets, str) and reading.whole_number(sets, "the number of sets", least=1) > len(SETS):
            raise InputError(f"there are at most {len(SETS)} sets, not {sets}")
        deck = DECK.only(DECK.named(sets if isinstance(sets, str) else list(SETS)[:sets]))
        if broken := [name for name, cards in deck.groups.items() if len(cards) < SIZE]:
            raise InputError(f"all sets are whole, but {commas(set(SETS[broken[0]]) - set(deck.cards))} is missing")
        seats = range(reading.whole_number(players, "the number of players") if sizes is None else 0)
        sizes = [len(deck.cards[seat::players]) for seat in seats] if sizes is None else reading.items(sizes, "sizes")
        if not 3 <= len(sizes) <= 6:
            raise InputError(f"kwartet is for 3 to 6 players, not {len(sizes)}")
        super().__init__(deck, sizes)
        if sum(sizes) != len(deck.cards):
            raise InputError(f"all {len(deck.cards)} cards must be dealt, not {sum(sizes)}")

    def rules(self, sizes: Mapping[str, int]) -> Rules:
        owners: dict[str, str] = {}  # of the sets on the table

        def lay_down_if_whole(player: str, name: str) -> Generator[CardStep, Any, None]:
            if (yield Reveal(player, holds=name, at_least=SIZE, words=("", ""))):
                yield Give(player, name, to="table")
                owners[name] = player

        for player in self.players:
            for name in [name for name in self.deck.groups if name not in owners]:
                yield from lay_down_if_whole(player, name)
        seat = 0
        while left := [player for player in self.players[seat:] + self.players[:seat] if sizes[player]]:
            asker, *others = left
            asks = [(other, card) for card in self.deck.cards if card[0] not in owners for other in others]
            other, card = yield Say(asker, asks, needs=partial(_needs, asker), words=partial(_words, asker))
            if (yield Reveal(other, holds=card, words=(f"{other} does not have it", ""))):
                yield Give(other, card, to=asker)
                yield from lay_down_if_whole(asker, card[0])
                seat = self.players.index(asker)
            else:
                seat = self.players.index(other)
        sets = Counter(owners.values())
        return {player: 1 for player in sets if sets[player] == max(sets.values())}

    @classmethod
    def for_record(cls, document: Mapping[str, Any]) -> Self:
        hands = [DECK.hand(hand) for hand in hands_in(documents.required(document, "hands"))]
        return cls(sets=" ".join(card for hand in hands for card in hand), sizes=list(map(len, hands)))

    def read_turn(self, state: CardState, written: object) -> list[object]:
        if not isinstance(written, Mapping):
            return [written]
        fields = reading.fields(written, "a move", ["ask", "for"], ["by", "got", "lays"])
        other, card = reading.name(fields["ask"], "a player"), self.deck.card(fields["for"])
        if other not in self.players:
            raise unknown("player", other, self.players)
        if other in self.turn(state):
            raise IllegalMove(f"it is the turn of {other}, who must ask another player")
        if not state.hands[other]:
            raise IllegalMove(f"{other} has no cards left")
        if card in state.hands["table"]:
            raise IllegalMove(f"the set {card[0]} is on the table")
        (asker,), got = self.turn(state), card in state.hands[other]
        if reading.name(fields.get("by", asker), "a player") != asker:
            raise IllegalMove(f"it is the turn of {asker}")
        if truth_in(fields.get("got", got)) != got:
            raise IllegalMove(f"{other} {'holds' if got else 'does not hold'} {card}")
        whole = got and set(SETS[card[0]]) <= {card, *state.hands[asker]}
        if truth_in(fields.get("lays", whole)) != whole:
            raise IllegalMove(f"the set {card[0]} is {'now' if whole else 'not'} whole")
        return [(other, card)]

    def write_move(self, state: CardState, move: Move) -> object:
        return {"ask": int(move[0]), "for": move[1]}


def _needs(asker: str, ask: Sequence[str]) -> list[Holds | Lacks]:
    _, card = ask
    return [Holds(asker, card[0]), Lacks(asker, card)]


def _words(asker: str, ask: Sequence[str]) -> str:
    other, card = ask
    return f"{asker} asks {other} for {card}"
