"""The rules of Hanabi."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, ClassVar, Self

from formulas.syntax import Atom
from games.cards.atoms import Holding, Meaning
from games.cards.events import Event
from games.cards.game import CardGame, CardState, Rules
from games.cards.steps import Draw, Holds, PointOut, Remark, Say, TurnUp
from games.cards.visibility import STOCK
from games.catalog.hanabi import files
from games.catalog.hanabi.agents import Careful
from games.catalog.hanabi.board import CLUES, DECK, DISCARDS, PLAYS, STRIKES, Board
from games.catalog.hanabi.notation import HanabiNotation
from games.rules.agent import Agent
from games.rules.contract import Move
from kripke import InputError, reading
from kripke.errors import commas


class Hanabi(CardGame):
    """Build five fireworks together. Everyone sees all hands but their own, and slot 1 is the newest card.

    A move is ("play", slot), ("discard", slot) or ("clue", player, colour or rank). The draw after it is a move of
    chance in the same turn. With `deck_plays` the last card of the stock may be played, as ("play", "stock"), and with
    `empty_clues` a clue need touch no card. `first` is who starts, and `cards` a smaller deck, with each copy listed.

    >>> import games
    >>> record = games.Hanabi(2).record([("clue", "2", "1")], hands=["R1 R2 G3 B4 P5", "Y2 Y1 G4 B3 P2"])
    >>> record.holds("K_2 playable(2, 2) & ~Kw_2 card(2, 2, yellow)")
    True
    """

    name = "hanabi"
    keeps_settings = False
    record_type = "games.catalog.hanabi.record:HanabiRecord"
    trusts_options = True
    notation = HanabiNotation
    agents: ClassVar[Mapping[str, type[Agent]]] = {"careful": Careful, "random": Agent}

    def __init__(
        self,
        players: int = 3,
        *,
        hand_size: int | None = None,
        first: int = 1,
        deck_plays: bool = False,
        empty_clues: bool = False,
        cards: Iterable[str] | str = DECK.pack,
    ) -> None:
        if not 2 <= reading.whole_number(players, "the number of players") <= 5:
            raise InputError(f"hanabi is for 2 to 5 players, not {players}")
        size = files.usual_hand_size(players) if hand_size is None else reading.whole_number(hand_size, "hand_size", 1)
        seats, pack = range(1, players + 1), DECK.hand(cards)
        super().__init__(
            DECK.only(pack),
            [size] * players,
            copies={card: pack.count(card) for card in pack},
            watchers={seat: [other for other in seats if other != seat] for seat in seats},
            ordered=True,
        )
        if STOCK not in self.sizes:
            raise InputError("the deal must leave a card in the stock")
        if not isinstance(deck_plays, bool) or not isinstance(empty_clues, bool):
            raise InputError("deck_plays and empty_clues are true or false")
        self.first, self.deck_plays, self.empty_clues = reading.name(first, "the first player"), deck_plays, empty_clues
        if self.first not in self.players:
            raise InputError(f"the first player must be one of {commas(self.players)}, not {self.first}")
        self.winning_above = len(self.deck.cards) - 1  # only a perfect game is a win

    def rules(self, sizes: Mapping[str, int]) -> Rules:
        board, last_turns = Board(), len(self.players)
        for player in islice(cycle(self.players), self.players.index(self.first), None):
            if not sizes[STOCK]:
                last_turns -= 1
            if last_turns < 0 or board.strikes == STRIKES or len(board.fireworks) == len(self.deck.cards):
                break
            options = self._options(player, board, sizes)
            match (yield Say(player, options, needs=self._needs, words=partial(_words, player))):
                case "clue", other, value:
                    yield PointOut(other, value)
                    board = board.after_clue()
                    continue
                case "discard", slot:
                    board = board.after_discard((yield TurnUp(player, slot=slot, verb=DISCARDS)))
                case "play", slot:
                    if slot == STOCK:
                        (card,) = yield TurnUp(STOCK, verb=PLAYS)
                    else:
                        card = yield TurnUp(player, slot=slot, verb=PLAYS)
                    if not board.is_playable(card):
                        yield Remark(f"that is strike {board.strikes + 1}")
                    board = board.after_play(card)
            if sizes[STOCK]:
                yield Draw(player, STOCK, same_turn=True)
        return dict.fromkeys(self.players, 0 if board.strikes == STRIKES else len(board.fireworks))

    def _options(self, player: str, board: Board, sizes: Mapping[str, int]) -> list[Move]:
        slots = range(1, sizes[player] + 1)
        options: list[Move] = [("play", slot) for slot in slots]
        if self.deck_plays and sizes[STOCK] == 1:
            options.append(("play", STOCK))
        if board.clues < CLUES:
            options += [("discard", slot) for slot in slots]
        if board.clues:
            others = [other for other in self.players if other != player and sizes[other]]
            options += [("clue", other, value) for other in others for value in self.deck.groups]
        return options

    def _needs(self, move: Move) -> list[Holds]:
        return [Holds(move[1], move[2])] if move[0] == "clue" and not self.empty_clues else []

    def atom_meaning(self, atom: Atom, public: Sequence[Event]) -> Meaning:
        """Besides has, count and card(p, slot, X): playable(p, slot)."""
        if atom.name not in ("card", "playable"):
            return Holding.of(atom, self.deck, self.players, ["card(1, 1, R1)", "playable(1, 1)"])
        if atom.name == "card":
            holding = Holding.in_slot(atom, self.deck, self.players)
        elif len(atom.args) == 2 and atom.args[0] in self.players and atom.args[1].isdecimal():
            playable = frozenset(filter(Board().after(public).is_playable, self.deck.cards))
            holding = Holding(atom.args[0], atom.name, playable, counts=False, slot=int(atom.args[1]))
        else:
            raise InputError(f"{atom} needs a player from 1 to {len(self.players)} and a slot, as in playable(1, 1)")
        if holding.slot not in range(1, self.sizes[holding.place] + 1):
            raise InputError(f"{atom} names no slot: they go from 1, the newest, to {self.sizes[holding.place]}")
        return holding

    @classmethod
    def for_record(cls, document: Mapping[str, Any]) -> Self:
        return cls(**files.arguments(document))

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        return [files.fields(document)["hands"]]

    def write_opening(self, opening: Sequence[Move], folder: Path | None) -> dict[str, Any]:
        return {"hands": [" ".join(hand) for place, hand in opening[0].hands if place != STOCK]} | files.options(self)

    def read_turn(self, state: CardState, written: object) -> list[object]:
        return files.read_turn(self, state, written) if isinstance(written, Mapping) else [written]

    def write_turn(self, states: Sequence[CardState], moves: Sequence[Move]) -> list[object]:
        return [files.write_turn(states, moves)]


def _words(player: str, move: Move) -> str:
    """The card that is turned up says all about a play or a discard."""
    return f"{player} gives a clue" if move[0] == "clue" else ""
