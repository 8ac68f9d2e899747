"""How a view of Hanabi is written: as a record, with "?" for the player's own hand and the cards that they draw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from games.cards.decks import hands_in
from games.cards.events import HIDDEN
from games.cards.notation import Entry, Notation, Note, given_in, is_hidden, players_in
from games.cards.steps import CardStep, Draw, PointOut, TurnUp
from games.catalog.hanabi import files
from games.catalog.hanabi.board import DECK
from games.rules.contract import IllegalMove
from kripke import reading
from kripke.formats import documents


class HanabiNotation(Notation):
    keys = ("hand_size", *files.OPTIONS)

    @staticmethod
    def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
        seen = [hand for hand in hands_in(documents.entry(document, "hands", [])) if not is_hidden(hand)]
        size = {"hand_size": len(DECK.hand(seen[0]))} if seen else {}
        return {"players": players_in(document)} | size | given_in(document, *HanabiNotation.keys)

    @staticmethod
    def setup(game: Any) -> dict[str, Any]:
        size = game.sizes[game.players[0]]
        return ({} if size == files.usual_hand_size(len(game.players)) else {"hand_size": size}) | files.options(game)

    def read_opening(self, fields: Mapping[str, Any]) -> list[Entry]:
        return [Entry({})]

    def read_move(self, written: object) -> Entry:
        keys = {reading.word(key): value for key, value in reading.table(written, "a move").items()}
        waiting = keys.pop("waiting", None)
        move, fields = files.move_in(self.game, keys)
        return Entry({"move": move, "waiting": waiting} | given_in(fields, "slots", "card", "draws"))

    def covers(self, step: CardStep, entry: Entry) -> bool:
        return step.same_turn and entry.get("waiting") is not True

    def note(self, step: Any, entry: Entry) -> Any:
        if isinstance(step, PointOut):
            return entry.get("slots")
        if isinstance(step, TurnUp):
            return entry.get("card")
        if isinstance(step, Draw):
            if not entry.last_key:
                raise IllegalMove("the move before it is still waiting for the card that is drawn")
            return entry.get("draws", HIDDEN if step.player == self.player else None)
        if (move := entry.get("move")) not in step.choices:
            raise IllegalMove(files.why_not(step.choices, step.player, move))
        return move

    def write_turn(self, moves: Sequence[Sequence[Note]]) -> list[object]:
        ((_, (verb, what, *value)), (_, answer)), *draws = moves
        if verb == "clue":
            return [{"clue": int(what), "value": int(*value) if value[0].isdecimal() else value[0], "slots": answer}]
        entry = {verb: what, "card": answer if isinstance(answer, str) else answer[0]}
        return [entry | {"draws": draws[0][0].value} if draws else entry]

    def unfinished(self, entry: Any) -> object:
        return entry | {"waiting": True}
