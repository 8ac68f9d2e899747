"""The rules of Dou Dizhu."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from formulas.syntax import Atom
from games.cards.atoms import Holding, Meaning
from games.cards.events import Event, Hands, Played, Said
from games.cards.game import CardGame, Rules
from games.cards.steps import CardStep, Choice, Outcome, TurnUp, require_held
from games.cards.visibility import STOCK, TABLE
from games.catalog.dou_dizhu.agents import Sensible
from games.catalog.dou_dizhu.cards import DECK, PACK, cards_in, in_deck
from games.catalog.dou_dizhu.features import Beats, Holds
from games.catalog.dou_dizhu.notation import DouDizhuNotation
from games.catalog.dou_dizhu.playouts import playout
from games.catalog.dou_dizhu.plays import BOMB, RANKS, ROCKET, Play, beats, packed, play_of, plays_in, spelled
from games.catalog.dou_dizhu.scoring import scores
from games.catalog.dou_dizhu.start import KITTY, PLAYERS, Bidding, bidding_of, start_of
from games.rules.agent import Agent
from games.rules.contract import IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import unknown
from kripke.formats import documents

if TYPE_CHECKING:
    from games import Record

PASS = "pass"
_ATOMS = {"rocket": "rocket(1)", "bomb": "bomb(1)", "beats": "beats(1, 88999)", "landlord": "landlord(1)"}


class DouDizhu(CardGame):
    """Three players get 17 cards each and bid for the other three, the kitty. Cards have only a rank.

    B and R are the black and the red joker, which may also be written X and D.

    With a `landlord`, the game starts after the bidding, which that player won with `bid` (by default 1).
    Without `kitty_shown`, nobody sees which of the landlord's cards were the kitty.

    >>> import games
    >>> record = games.play(games.DouDizhu(landlord=2), seed=1).at_turn(0)
    >>> record.landlord, record.holds("Kw_2 rocket(2) & C landlord(2)")
    ('2', True)
    >>> games.DouDizhu.legal("3344", "33")
    ['44', 'pass']
    """

    name = "dou-dizhu"
    keeps_settings = False
    trusts_options = True
    notation = DouDizhuNotation
    record_type = "games.catalog.dou_dizhu.record:DouDizhuRecord"
    agents: ClassVar[Mapping[str, type[Agent]]] = {"sensible": Sensible, "random": Agent}

    def __init__(
        self,
        *,
        cards: Iterable[str] | str = PACK,
        kitty: int = KITTY,
        landlord: int | str | None = None,
        bid: int | None = None,
        kitty_shown: bool = True,
    ) -> None:
        pack = in_deck(cards)
        size, spare = divmod(len(pack) - reading.whole_number(kitty, "the size of the kitty"), 3)
        if spare or size < 1:
            raise InputError(f"the three hands must be of one size, and {len(pack) - kitty} cards are dealt")
        if not isinstance(kitty_shown, bool):
            raise InputError(f"kitty_shown is true or false, not {reading.shown(kitty_shown)}")
        self._bidding, sizes = bidding_of(landlord, bid, kitty_shown or not kitty), dict.fromkeys(PLAYERS, size)
        if self._bidding and not self._bidding.kitty_shown:
            sizes[self._bidding.landlord] += kitty
        super().__init__(replace(DECK, copies={rank: pack.count(rank) for rank in DECK.cards}), sizes.values())
        self._units = [packed(card) for card in self.deck.pack]

    @staticmethod
    def legal(hand: Iterable[str] | str, last: Iterable[str] | str | None = None) -> list[str]:
        """The plays that a hand can lead, or else its answers to the last play, "pass" included."""
        if reading.word(last) == PASS:
            raise InputError("give the last play that was not a pass; after two passes, give none")
        return sorted(_answers(in_deck(hand), None if last is None else play_of("".join(in_deck(last)))))

    def record(self, moves: Iterable[object] = (), **keys: Any) -> Record:
        """The record of these moves. `keys` are those of a record file, such as `hands`, `kitty` and `landlord`."""
        if self._bidding is None and (bidding := start_of(keys, self.deck.pack).bidding):
            kitty = self.sizes.get(STOCK, 0)
            return type(self)(cards=self.deck.pack, kitty=kitty, **bidding._asdict()).record(moves, **keys)
        return super().record(moves, **keys)

    def rules(self, sizes: Mapping[str, int]) -> Rules:
        landlord, bid = None, 0
        if self._bidding:
            landlord, bid, _ = self._bidding
            yield _Appointment(self._bidding)
        else:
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

    def atom_meaning(self, atom: Atom, public: Sequence[Event]) -> Meaning:
        """Besides has and count: rocket(p), bomb(p), beats(p, PLAY) and landlord(p)."""
        if atom.name not in _ATOMS:
            atom = Atom(atom.name, tuple(STOCK if word.lower() == "kitty" else word for word in atom.args))
            return Holding.of(atom, DECK, self.players, _ATOMS.values())
        if len(atom.args) != (2 if atom.name == "beats" else 1):
            raise InputError(f"{atom} should be written like {_ATOMS[atom.name]}")
        if (player := atom.args[0]) not in self.players:
            raise unknown("player", player, self.players, f"in {atom}")
        match atom.name:
            case "rocket":
                return Holds(player, frozenset("BR"), copies=1, times=2)
            case "bomb":
                played = {card for event in public for card, _, place in event.moved() if place == TABLE}
                return Holds(player, frozenset(RANKS[:-2]) - played, copies=4, times=1)
            case "beats":
                return Beats.of_play(player, play_of("".join(cards_in(atom.args[1]))))
        return player == landlord_after(self, public)

    def random_playout(self, random: Random) -> tuple[int, Mapping[str, float]] | None:
        if self._bidding:
            return None
        cards, size = sorted(self._units, key=lambda _: random.random()), self.sizes["1"]
        hands = [sum(cards[seat * size : (seat + 1) * size]) for seat in range(3)]
        moves, payoffs = playout(hands, sum(cards[3 * size :]), random)
        return len(moves), dict(zip(self.players, payoffs, strict=True))

    @classmethod
    def for_record(cls, document: Mapping[str, Any]) -> Self:
        return cls(**start_of(document).arguments)

    def view_keys(self, folder: Path | None) -> dict[str, Any]:
        keys = super().view_keys(folder)
        if self._bidding:
            keys |= {"landlord": int(self._bidding.landlord), "bid": self._bidding.bid}
            keys |= {} if self._bidding.kitty_shown else {"kitty_shown": False}
        return keys

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        documents.fields(document, "a record", ["hands"], ["game", "moves", "kitty", "landlord", "bid"])
        own = {"landlord": self._bidding.landlord, "bid": self._bidding.bid} if self._bidding else {}
        start = start_of({**own, **{reading.word(key): value for key, value in document.items()}}, self.deck.pack)
        if start.bidding != self._bidding:
            raise InputError(f"in the record {_told(start.bidding)}, but in the game given {_told(self._bidding)}")
        return [[*start.hands, start.kitty] if start.kitty else start.hands]

    def write_opening(self, opening: Sequence[Move], folder: Path | None) -> dict[str, Any]:
        hands = {place: "".join(hand) for place, hand in opening[0].hands}
        header: dict[str, Any] = {"hands": [hands[player] for player in self.players], "kitty": hands.get(STOCK, "")}
        if self._bidding:
            header |= {"landlord": int(self._bidding.landlord), "bid": self._bidding.bid}
        return header


def landlord_after(game: DouDizhu, events: Iterable[Event]) -> str | None:
    """Nobody, until the bidding is over."""
    if game._bidding:
        return game._bidding.landlord
    spoken = [event for event in events if isinstance(event, Said)][:3]
    bids = [event for event in spoken if event.choice != PASS]
    return bids[-1].player if bids and (len(spoken) == 3 or bids[-1].choice == "bid 3") else None


@dataclass(frozen=True)
class _Appointment(CardStep):
    """Takes the place of the bidding."""

    bidding: Bidding
    tells_all = True
    foregone = True

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        return [Said(_told(self.bidding))], None

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        return self.run(game, hands, None)


@dataclass(frozen=True)
class _Bid(Choice):
    """Answers with the bid, or 0."""

    standing: int
    tells_all = True

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[str]:
        return [PASS, *(f"bid {bid}" for bid in range(self.standing + 1, 4))]

    def read(self, game: CardGame, written: Any) -> str:
        return re.sub(r"bid\s*", "bid ", reading.word(written))

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        if move not in (options := self.options(game, hands, self.player)):
            rule = (
                f"a bid must be above the standing {self.standing}, and at most 3"
                if "bid" in move
                else 'the bidding is not over (to start after it, give the "landlord")'
            )
            raise IllegalMove(f"{rule}; {self.player} may say {', '.join(options)}")
        bid = 0 if move == PASS else int(move[-1])
        return [Said(f"{self.player} " + (f"bids {bid}" if bid else "passes"), self.player, move)], bid

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        return self.run(game, hands, self.read(game, note))


@dataclass(frozen=True)
class _Turn(Choice):
    """Answers with the play, or None."""

    last: Play | None
    tells_all = True

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[str]:
        return _answers(hands[mover], self.last)

    def read(self, game: CardGame, written: Any) -> str:
        if (word := reading.word(written)).startswith("bid"):
            if isinstance(game, DouDizhu) and game._bidding:
                raise IllegalMove("the bidding is over: a record with a landlord starts with the first play")
            raise IllegalMove("the bidding is over: each player speaks once, and a bid of 3 ends it")
        return PASS if word == PASS else "".join(cards_in(written)) or PASS  # DouZero passes with no cards

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        if move == PASS:
            if self.last is None:
                raise IllegalMove(f"{self.player} leads, and a leader must play")
            return [Said(f"{self.player} passes", self.player, move)], None
        require_held(hands, self.player, list(move), f"it is the turn of {self.player}, and ")
        play = play_of(move)
        if self.last is not None and not beats(play, self.last):
            raise IllegalMove(
                f"this {play[0].name} does not beat the {self.last[0].name} {spelled(self.last[2])}: "
                "that takes the same shape with a higher body, a bomb or the rocket"
            )
        return [Played(self.player, tuple(move))], play

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        move = self.read(game, note)
        return self.run(game, {self.player: tuple(move)}, move)


def _answers(hand: Iterable[str], last: Play | None) -> list[str]:
    plays = [spelled(play[2]) for play in plays_in(packed(hand)) if last is None or beats(play, last)]
    return plays if last is None else [*plays, PASS]


def _told(bidding: Bidding | None) -> str:
    if bidding is None:
        return "the players bid"
    told = f"{bidding.landlord} is landlord with a bid of {bidding.bid}"
    return told if bidding.kitty_shown else f"{told}, and the kitty is not shown"
