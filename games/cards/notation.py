"""How a player's view of a card game is written.

A view has a *note* for each step whose outcome is not foregone: the move, with "?" for a card that was picked unseen,
or the answer of a step that takes no decision. A notation says where in the file each note stands.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from games.cards.decks import hands_in
from games.cards.events import HIDDEN
from games.cards.steps import CardStep
from kripke import InputError, reading
from kripke.formats import documents

if TYPE_CHECKING:
    from games.cards.game import CardGame


class Note(NamedTuple):
    step: Any  # a notation knows which steps its game has
    value: Any


class Entry:
    """The keys that a view has for one move, or for the deal. It tracks which of them the rules had a use for."""

    def __init__(self, fields: Mapping[str, Any], lists: Collection[str] = ()) -> None:
        """The keys in `lists` have one item for each step that asks."""
        self._fields, self._asked = dict(fields), set[str]()
        self._lists = {key: reading.items(self._fields.pop(key, []), key) for key in lists}
        self.last_key = ""

    def get(self, key: str, default: Any = None) -> Any:
        self._asked.add(key)
        self.last_key = key
        return default if self._fields.get(key) is None else self._fields[key]

    def has_next(self, key: str) -> bool:
        return bool(self._lists.get(key))

    def next(self, key: str) -> Any:
        self.last_key = key
        return self._lists[key].pop(0) if self._lists[key] else None

    def require_all_used(self) -> None:
        unasked = {key: value for key, value in self._fields.items() if key not in self._asked}
        for key, value in (unasked | self._lists).items():
            if value not in (None, False, "", [], HIDDEN):
                raise InputError(f'nothing happens here that "{key}": {reading.shown(value)} could be about')


class Notation:
    """This one suits any game. A move is as in a record, or a table of the "move" and the "answers" that follow it.

    A game with words of its own names a subclass as its `notation`.
    """

    keys: ClassVar[Sequence[str]] = ("answers", "opening")  # of the file, besides those of every view
    reminder: ClassVar[str] = ""  # of a key for several cards held at once, if leaving it out says that there are none

    def __init__(self, game: CardGame, player: str) -> None:
        self.game, self.player = game, player

    @staticmethod
    def arguments(document: Mapping[str, Any]) -> dict[str, Any] | None:
        """Those of the game that a view is about. None if they are found as for a record."""
        return None

    @staticmethod
    def setup(game: Any) -> dict[str, Any]:
        """The keys that `arguments` reads, besides the number of hands."""
        return {}

    def read_hand(self, written: object) -> Sequence[str]:
        return self.game.deck.hand(written)

    def write_hand(self, cards: Sequence[str]) -> object:
        return self.game.deck.write(cards, keep_order=True)

    def read_opening(self, fields: Mapping[str, Any]) -> list[Entry]:
        """An entry for what follows the deal, and then any for further moves before turn 0."""
        moves = reading.items(fields.get("opening", []), "opening")
        return [Entry({"answers": fields.get("answers", [])}, ["answers"]), *map(self.read_move, moves)]

    def read_move(self, written: object) -> Entry:
        fields = written if isinstance(written, Mapping) else {"move": written}
        return Entry(reading.fields(fields, "a move", ["move"], ["answers"]), ["answers"])

    def covers(self, step: CardStep, entry: Entry) -> bool:
        """Whether the entry goes on to this further move."""
        return False

    def note(self, step: Any, entry: Entry) -> Any:
        """None if the entry lacks it."""
        return entry.get("move") if step.movers else entry.next("answers")

    def finish(self) -> None:
        """Called after the last entry. Raises InputError if the view has a key that no move had a use for."""

    def write_opening(self, moves: Sequence[Sequence[Note]], later: Sequence[Sequence[Note]]) -> dict[str, Any]:
        """The keys besides "hands" and "moves", from the notes of the deal and the opening, and of the later moves."""
        entries = [entry for notes in moves[1:] for entry in self.write_turn([notes])]
        keys = {"answers": [note.value for note in moves[0]], "opening": entries}
        return {key: value for key, value in keys.items() if value}

    def write_turn(self, moves: Sequence[Sequence[Note]]) -> list[object]:
        """The entries for the notes of each move of one turn."""
        entries = []
        for (step, value), *answers in moves:
            move = step.written(value)
            entry = {"move": move} | ({"answers": [note.value for note in answers]} if answers else {})
            entries.append(entry if answers or isinstance(move, Mapping) else move)
        return entries

    def unfinished(self, entry: Any) -> object:
        """The last entry, if the view stops before a move that the entry would cover."""
        return entry


def players_in(document: Mapping[str, Any]) -> int:
    """How many a view is about."""
    if documents.entry(document, "players") is not None:
        return reading.whole_number(documents.entry(document, "players"), "players")
    return len(hands_in(documents.required(document, "hands")))


def given_in(document: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    """Those of these keys that a view has."""
    return {key: value for key in keys if (value := documents.entry(document, key)) is not None}


def unusual_sizes(game: CardGame) -> dict[str, Any]:
    """The key "sizes", unless the cards were dealt one by one from seat 1."""
    sizes = [game.sizes[player] for player in game.players]
    usual = [len(range(seat, sum(sizes), len(sizes))) for seat in range(len(sizes))]
    return {} if sizes == usual else {"sizes": sizes}


def is_hidden(hand: object) -> bool:
    """Whether a hand is written as "?", or as one for each card."""
    marks = hand.replace(",", "").replace(" ", "") if isinstance(hand, str) else hand
    return isinstance(marks, str | list | tuple) and bool(marks) and all(mark == HIDDEN for mark in marks)
