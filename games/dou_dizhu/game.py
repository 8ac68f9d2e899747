"""The rules of Dou Dizhu."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from games.cards.atoms import STOCK
from games.cards.decks import Deck, hands_in
from games.cards.events import Hands, Played, Said
from games.cards.game import CardGame, Rules
from games.cards.steps import Choice, Outcome, TurnUp, require_held
from games.contract import Agent, IllegalMove, Move
from games.dou_dizhu.agents import Sensible
from games.dou_dizhu.playouts import playout
from games.dou_dizhu.plays import BOMB, RANKS, ROCKET, Play, beats, packed, play_of, plays_in, spelled
from games.dou_dizhu.scoring import scores
from kripke import InputError, reading
from kripke.files import documents

if TYPE_CHECKING:
    from games.records import Record

PASS = "pass"
_ALIASES = {"10": "T", "black joker": "B", "red joker": "R", "jack": "J", "queen": "Q", "king": "K", "ace": "A"}
DECK = Deck(tuple(RANKS), {}, _ALIASES)
_PACK = DECK.sort(RANKS[:-2] * 4 + RANKS[-2:])


class DouDizhu(CardGame):
    """Three players get 17 cards each and bid for the other three. Cards have only a rank; B and R are the jokers."""

    name = "dou-dizhu"
    _in_its_records = True
    agents: ClassVar[Mapping[str, type[Agent]]] = {"sensible": Sensible, "random": Agent}

    def __init__(self, *, cards: Iterable[str] | str = _PACK, kitty: int = 3) -> None:
        self._physical = _in_deck(cards)
        size, spare = divmod(len(self._physical) - reading.whole_number(kitty, "the size of the kitty"), 3)
        if spare or size < 1:
            raise InputError(f"the three hands must be of one size, and {len(self._physical) - kitty} cards are dealt")
        super().__init__(DECK, [size] * 3)
        self._units = [packed(card) for card in self._physical]

    @staticmethod
    def legal(hand: Iterable[str] | str, last: Iterable[str] | str | None = None) -> list[str]:
        """The plays that a hand can lead, or else its answers to the last play, "pass" included."""
        if reading.word(last) == PASS:
            raise InputError("give the last play that was not a pass; after two passes, give none")
        return sorted(_answers(_in_deck(hand), None if last is None else play_of("".join(_in_deck(last)))))

    def rules(self, sizes: Mapping[str, int]) -> Rules:
        landlord, bid = None, 0
        for player in self.players:
            if bid < 3 and (said := (yield _Bid(player, bid))):
                landlord, bid = player, said
        if landlord is None:
            return {}
        if STOCK in sizes:
            yield TurnUp(STOCK, to=landlord)
        seat, made, bombs = self.players.index(landlord), Counter[str](), 0
        leader, last = landlord, None
        for player in cycle([*self.players[seat:], *self.players[:seat]]):
            if play := (yield _Turn(player, None if player == leader else last)):
                leader, last, bombs = player, play, bombs + (play[0] in (BOMB, ROCKET))
                made[player] += 1
            if not sizes[player]:
                break
        payoffs = scores(seat, bid, self.players.index(leader), bombs, [made[player] for player in self.players])
        return dict(zip(self.players, payoffs, strict=True))

    def _at_random(self, random: Random) -> tuple[int, Mapping[str, float]]:
        cards, size = sorted(self._units, key=lambda _: random.random()), self.sizes["1"]
        hands = [sum(cards[seat * size : (seat + 1) * size]) for seat in range(3)]
        moves, payoffs = playout(hands, sum(cards[3 * size :]), random)
        return len(moves), dict(zip(self.players, payoffs, strict=True))

    @classmethod
    def _for_record(cls, document: Mapping[str, Any]) -> Self:
        hands = [DECK.hand(_text(hand)) for hand in hands_in(documents.required(document, "hands"))]
        kitty = DECK.hand(_text(documents.required(document, "kitty")))
        if len(hands) != 3 or len(set(map(len, hands))) > 1:
            raise InputError(f"a deal has three hands of one size, without the kitty, not {list(map(len, hands))}")
        return cls(cards=[card for hand in [*hands, kitty] for card in hand], kitty=len(kitty))

    def _opening(self, document: Mapping[str, Any]) -> list[object]:
        fields = documents.fields(document, "a record", ["hands"], ["game", "moves", "kitty"])
        kitty = [fields["kitty"]] if fields.get("kitty") else []
        return [[_text(hand) for hand in [*hands_in(fields["hands"]), *kitty]]]

    def _header(self, opening: Sequence[Move]) -> dict[str, Any]:
        hands = {place: "".join(hand) for place, hand in opening[0].hands}
        return {"hands": [hands[player] for player in self.players], "kitty": hands.get(STOCK, "")}

    def _pack(self) -> Sequence[str]:
        return self._physical

    def _record_type(self) -> type[Record]:
        from games.dou_dizhu.record import DouDizhuRecord

        return DouDizhuRecord


@dataclass(frozen=True)
class _Bid(Choice):
    """Answers with the bid, or 0."""

    standing: int

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[str]:
        return [PASS, *(f"bid {bid}" for bid in range(self.standing + 1, 4))]

    def read(self, game: CardGame, written: Any) -> str:
        return re.sub(r"bid\s*", "bid ", reading.word(written))

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        if move not in (options := self.options(game, hands, self.player)):
            rule = (
                f"a bid must be above the standing {self.standing}, and at most 3"
                if "bid" in move
                else "the bidding is not over"
            )
            raise IllegalMove(f"{rule}; {self.player} may say {', '.join(options)}")
        bid = 0 if move == PASS else int(move[-1])
        return [Said(f"{self.player} " + (f"bids {bid}" if bid else "passes"))], bid


@dataclass(frozen=True)
class _Turn(Choice):
    """Answers with the play, or None."""

    last: Play | None

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[str]:
        return _answers(hands[mover], self.last)

    def read(self, game: CardGame, written: Any) -> str:
        if (word := reading.word(written)).startswith("bid"):
            raise IllegalMove("the bidding is over: each player speaks once, and a bid of 3 ends it")
        return PASS if word == PASS else "".join(DECK.sort(DECK.hand(_text(written))))

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        if move == PASS:
            if self.last is None:
                raise IllegalMove(f"{self.player} leads, and a leader must play")
            return [Said(f"{self.player} passes")], None
        require_held(hands, self.player, list(move), f"it is the turn of {self.player}, and ")
        play = play_of(move)
        if self.last is not None and not beats(play, self.last):
            raise IllegalMove(
                f"this {play[0].name} does not beat the {self.last[0].name} {spelled(self.last[2])}: "
                "that takes the same shape with a higher body, a bomb or the rocket"
            )
        return [Played(self.player, tuple(move))], play


def _answers(hand: Iterable[str], last: Play | None) -> list[str]:
    plays = [spelled(play[2]) for play in plays_in(packed(hand)) if last is None or beats(play, last)]
    return plays if last is None else [*plays, PASS]


def _text(cards: object) -> object:
    """A file may give cards such as 33 as a number."""
    return str(cards) if isinstance(cards, int) else cards


def _in_deck(written: object) -> tuple[str, ...]:
    cards = DECK.sort(DECK.hand(_text(written)))
    for card in Counter(cards) - Counter(_PACK):
        raise InputError(f"{card} comes {cards.count(card)} times, and the deck has {_PACK.count(card)}")
    return cards
