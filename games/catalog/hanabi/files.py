"""How a record of Hanabi is written. An entry of its "moves" is a whole turn, with the card that is drawn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from games.cards.decks import hands_in
from games.cards.events import Fact, Played
from games.cards.game import CardGame, CardState
from games.cards.visibility import STOCK
from games.catalog.hanabi.board import CLUES, DECK
from games.rules.contract import IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import commas, unknown
from kripke.formats import documents

OPTIONS = ["first", "deck_plays", "empty_clues", "cards"]


def usual_hand_size(players: int) -> int:
    return 5 if players <= 3 else 4


def fields(document: Mapping[str, Any]) -> dict[str, Any]:
    return documents.fields(document, "a record", ["hands"], ["game", "moves", "hand_size", *OPTIONS])


def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the game that a record is about."""
    given = fields(document)
    hands = hands_in(given["hands"])
    size = given.get("hand_size", len(DECK.hand(hands[0])) if hands else None)
    return {"players": len(hands), "hand_size": size} | {key: given[key] for key in OPTIONS if key in given}


def options(game: Any) -> dict[str, Any]:
    """The keys for what is unusual about a game."""
    keys: dict[str, Any] = {} if game.first == game.players[0] else {"first": int(game.first)}
    if game.deck.pack != DECK.pack:
        keys["cards"] = " ".join(game.deck.pack)
    return keys | {option: True for option in ("deck_plays", "empty_clues") if getattr(game, option)}


def move_in(game: CardGame, entry: Mapping[str, Any]) -> tuple[Move, dict[str, Any]]:
    """An entry's play, discard or clue, and all its keys."""
    if len(verbs := [verb for verb in ("play", "discard", "clue") if documents.entry(entry, verb) is not None]) != 1:
        raise InputError('a move has one of the keys "play", "discard" and "clue"')
    if verbs == ["clue"]:
        keys = reading.fields(entry, "a clue", ["clue", "value"], ["slots"])
        other, value = reading.name(keys["clue"], "a player"), game.deck.spelling(keys["value"])
        if other not in game.players:
            raise unknown("player", other, game.players)
        if value not in game.deck.groups:
            raise unknown("colour or rank", value, game.deck.groups)
        if isinstance(slots := keys.get("slots"), int | str):  # one slot, or text such as "1, 2"
            keys["slots"] = [int(n) if n.isdecimal() else n for n in str(slots).replace(",", " ").split()]
        return ("clue", other, value), keys
    keys = reading.fields(entry, f"a {verbs[0]}", verbs, ["card", "draws"])
    slot = keys[verbs[0]]
    return (verbs[0], STOCK if reading.word(slot) == STOCK else reading.whole_number(slot, "the slot", least=1)), keys


def read_turn(game: CardGame, state: CardState, entry: Mapping[str, Any]) -> list[object]:
    """The hands say which card is played, and what a clue touches. If the entry says so too, the two must agree."""
    if game.continues_turn(state):
        raise IllegalMove('the move before it needs the card that is drawn, as "draws"')
    move, keys = move_in(game, entry)
    if move not in (legal := game.moves(state, player := game.turn(state)[0])):
        raise IllegalMove(why_not(legal, player, move))
    outcome = write_turn([state, game.after(state, move)], [move])
    if "card" in keys and game.deck.card(keys["card"]) != outcome["card"]:
        raise IllegalMove(f"that card is {outcome['card']}")
    if "slots" in keys and sorted(map(str, reading.items(keys["slots"], "slots"))) != list(map(str, outcome["slots"])):
        raise IllegalMove(f"the clue touches the slots {commas(outcome['slots'])}")
    if keys.get("draws") is None:
        return [move]
    if not game.continues_turn(game.after(state, move)):
        raise IllegalMove("the stock is empty, so no card is drawn")
    return [move, keys["draws"]]


def why_not(legal: Sequence[Move], player: str, move: Move) -> str:
    if move[0] not in {each[0] for each in legal}:
        return "there is no clue token left" if move[0] == "clue" else f"nobody may discard with {CLUES} clue tokens"
    if move[0] == "clue" and move[1] == player:
        return f"it is the turn of {player}, and a clue goes to another player"
    if move[0] == "clue":
        return f"a clue must touch a card, and {move[1]} has no {move[2]}"
    if move[1] == STOCK:
        return "only the last card of the stock may be played, and only with deck_plays"
    return f"{player} has no slot {move[1]}"


def write_turn(states: Sequence[CardState], moves: Sequence[Move]) -> dict[str, Any]:
    (verb, what, *value), events = moves[0], states[1].events
    if verb == "clue":
        slots = [event.slot for event in events if isinstance(event, Fact) and event.slot and event.true]
        return {"clue": int(what), "value": int(*value) if value[0].isdecimal() else value[0], "slots": slots}
    (card,) = (event.cards[0] for event in events if isinstance(event, Played))
    return {verb: what, "card": card} | ({"draws": moves[1]} if moves[1:] else {})
