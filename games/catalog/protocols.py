"""Two classic protocols over a channel that loses messages, as games. Chance decides what arrives."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from games.rules.agent import Agent
from games.rules.contract import CHANCE, Game
from kripke import reading
from kripke.formats import documents

ARRIVES, LOST = "arrives", "lost"


class _Campaign(NamedTuple):
    attack: bool | None = None  # what a has decided, once a has
    nights: int = 0
    delivered: int = 0


class CoordinatedAttack(Game):
    """General a decides whether to attack, and if so sends word to b. Each message that arrives is acknowledged.

    One messenger goes each night, for so many `nights`, and may be caught. The sender never sees which.

    >>> import games
    >>> games.load("coordinated-attack:4").holds("EF K_a K_b K_a K_b attack & AG ~C attack")
    True
    """

    name = "coordinated-attack"
    players = ("a", "b")

    def __init__(self, nights: int = 8) -> None:
        self.nights = reading.whole_number(nights, "the number of nights")

    def start(self) -> _Campaign:
        return _Campaign()

    def turn(self, state: _Campaign) -> Sequence[str]:
        if state.attack is None:
            return ["a"]
        return [CHANCE] if state.nights < self.nights else []

    def moves(self, state: _Campaign, mover: str) -> Sequence[str]:
        if mover == "a":
            return ["attack", "stay"]
        return [ARRIVES, LOST] if state.attack and state.delivered == state.nights else ["quiet"]

    def after(self, state: _Campaign, move: str) -> _Campaign:
        if state.attack is None:
            return _Campaign(move == "attack")
        return _Campaign(state.attack, state.nights + 1, state.delivered + (1 if move == ARRIVES else 0))

    def sees(self, state: _Campaign, move: str, player: str | None) -> Hashable:
        if state.attack is None:
            return move if player == "a" else None
        return "a messenger" if move == ARRIVES and player == self._receiver(state) else None

    def payoffs(self, state: _Campaign) -> Mapping[str, float]:
        return {}

    def facts(self, state: _Campaign) -> Mapping[str, bool | int]:
        return {"attack": bool(state.attack), "delivered": state.delivered}

    def describe(self, state: _Campaign, move: str) -> str:
        if state.attack is None:
            return f"a decides to {move}"
        fates = {ARRIVES: "a messenger reaches {}", LOST: "the messenger to {} is caught", "quiet": "nobody sets out"}
        return fates[move].format(self._receiver(state))

    def _receiver(self, state: _Campaign) -> str:
        return "a" if state.nights % 2 else "b"


class _Channel(NamedTuple):
    bit: bool | None = None
    received: bool = False
    acknowledged: bool = False
    due: str = "sender"  # whose chance it is to send
    under_way: bool | None = None  # whether they did, while the channel has yet to act


class _Protocol(Agent):
    """A knowledge-based program. The receiver acknowledges once they know the bit, and until then the sender sends."""

    goes_by_facts = True

    def facts(self) -> Iterable[str]:
        return [f"sending({self.player})"] if self._wants_to_send() else []

    def odds(self, moves: Sequence[str]) -> Sequence[str]:
        return ["send" if self._wants_to_send() else "wait"]

    def _wants_to_send(self) -> bool:
        if self.player == "receiver":
            return self.view.holds("Kw_receiver bit")
        return not self.view.holds("received")  # a view holds what its player knows


class BitTransmission(Game):
    """A sender has a bit, which a receiver is to learn. They take turns to send or wait, for ever.

    The receiver can only acknowledge what has arrived. The strategy "protocol" is the usual one.

    >>> import games
    >>> games.load("bit-transmission").assume("protocol").holds("AG (acknowledged -> K_sender Kw_receiver bit)")
    True
    """

    name = "bit-transmission"
    players = ("sender", "receiver")
    agents: ClassVar[Mapping[str, type[Agent]]] = {"protocol": _Protocol, "random": Agent}
    move_limit = 100

    def start(self) -> _Channel:
        return _Channel()

    def in_opening(self, state: _Channel) -> bool:
        return state.bit is None

    def continues_turn(self, state: _Channel) -> bool:
        return state.under_way is not None

    def turn(self, state: _Channel) -> Sequence[str]:
        return [CHANCE] if state.bit is None or state.under_way is not None else [state.due]

    def moves(self, state: _Channel, mover: str) -> Sequence[str]:
        if state.bit is None:
            return ["0", "1"]
        if mover == CHANCE:
            return [ARRIVES, LOST] if state.under_way else ["quiet"]
        return ["send", "wait"] if mover == "sender" or state.received else ["wait"]

    def after(self, state: _Channel, move: str) -> _Channel:
        if state.bit is None:
            return _Channel(move == "1")
        if state.under_way is None:
            return state._replace(under_way=move == "send")
        if state.due == "sender":
            return _Channel(state.bit, state.received or move == ARRIVES, state.acknowledged, "receiver")
        return _Channel(state.bit, state.received, state.acknowledged or move == ARRIVES, "sender")

    def sees(self, state: _Channel, move: str, player: str | None) -> Hashable:
        if state.bit is None:
            return move if player == "sender" else None
        if state.under_way is None:
            return move if player == state.due else None
        if move != ARRIVES or player in (None, state.due):
            return None
        return f"bit {int(state.bit)}" if player == "receiver" else "acknowledgement"

    def payoffs(self, state: _Channel) -> Mapping[str, float]:
        return {}

    def facts(self, state: _Channel) -> Mapping[str, bool]:
        return {"bit": bool(state.bit), "received": state.received, "acknowledged": state.acknowledged}

    def describe(self, state: _Channel, move: str) -> str:
        if state.bit is None:
            return f"the bit is {move}"
        if state.under_way is None:
            return f"the {state.due} {move}s"
        return {ARRIVES: "it arrives", LOST: "it is lost", "quiet": ""}[move]

    def move_name(self, move: str) -> str:
        return f"bit {move}" if move.isdigit() else move

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        return [str(documents.fields(document, "a record", ["bit"], ["game", "moves"])["bit"])]

    def write_opening(self, opening: Sequence[str], folder: Path | None) -> dict[str, Any]:
        return {"bit": int(opening[0])}
