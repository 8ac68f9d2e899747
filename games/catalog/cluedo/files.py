"""How a record of Cluedo is written. An entry of its "moves" is a whole turn: a suggestion with its answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from games.cards.decks import Deck, hands_in
from games.cards.events import Fact
from games.cards.game import CardGame, CardState
from games.catalog.cluedo.cards import ALIASES, CARDS, GROUPS
from games.catalog.cluedo.claims import ACCUSE, SUGGEST, Claim
from games.rules.contract import IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import unknown
from kripke.formats import documents

DECK = Deck.plain(CARDS, GROUPS).aliased(ALIASES)
_NOBODY = ("none", "nobody", "no one", "-", "", "0", "false")


def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the game that a record is about."""
    sizes = [len(DECK.hand(hand)) for hand in hands_in(documents.required(document, "hands"))]
    if numbers(documents.entry(document, "sizes", sizes)) != sizes:
        raise InputError(f"the hands have {sizes} cards, which is not what sizes says")
    return {"sizes": sizes, "cards": documents.entry(document, "cards", CARDS)}


def numbers(sizes: object) -> list[Any]:
    """Like players, they may be written in quotes."""
    return [int(size) if isinstance(size, str) and size.isdecimal() else size for size in reading.items(sizes, "sizes")]


def opening(document: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that any card game has."""
    fields = documents.fields(document, "a record", ["hands"], ["game", "moves", "stock", "envelope", "sizes", "cards"])
    if "stock" in fields and "envelope" in fields:
        raise InputError("the envelope is the stock; give it once")
    return {"hands": fields["hands"], "stock": fields.get("stock", fields.get("envelope"))}


def claim_in(game: CardGame, entry: object) -> tuple[Claim, dict[str, Any]]:
    """An entry's suggestion or accusation, and all its keys."""
    if documents.entry(reading.table(entry, "a move"), ACCUSE) is None:
        verb, fields = SUGGEST, reading.fields(entry, "a suggestion", ["by", SUGGEST], ["shown_by", "card", "waiting"])
    else:
        verb, fields = ACCUSE, reading.fields(entry, "an accusation", ["by", ACCUSE], ["right"])
    return Claim.read(game, fields["by"], verb, fields[verb]), fields


def shower_in(game: CardGame, fields: Mapping[str, Any]) -> str | None:
    """Who is said to have shown a card."""
    if (written := fields.get("shown_by")) is None or reading.word(written) in _NOBODY:
        return None
    if (player := reading.name(written, "a player")) not in game.players:
        raise unknown("player", player, game.players, "in shown_by")
    return player


def read_turn(game: CardGame, state: CardState, entry: object) -> list[object]:
    """The hands say who shows, and whether an accusation is right. If the entry says so too, the two must agree."""
    if game.continues_turn(state):
        raise IllegalMove("the suggestion before it is still waiting for its card")
    claim, fields = claim_in(game, entry)
    answer = _answer(game.after(state, claim))
    if claim.verb == ACCUSE:
        if fields.get("right", bool(answer)) is not bool(answer):
            raise IllegalMove(f"the accusation is {'right' if answer else 'wrong'}")
        return [claim]
    if "shown_by" in fields and shower_in(game, fields) != answer:
        raise IllegalMove(f"{answer} is the first who can show a card" if answer else "nobody can show a card")
    if answer is None and fields.get("card") is not None:
        raise IllegalMove("nobody can show a card")
    if answer is None or fields.get("waiting") is True:
        return [claim]
    held = [card for card in claim.cards if card in state.hands[answer]]
    if fields.get("card") is None and len(held) > 1:
        raise IllegalMove(f'{answer} could show {" or ".join(held)}; say which with "card"')
    return [claim, fields.get("card") or held[0]]


def write_turn(game: CardGame, states: Sequence[CardState], moves: Sequence[Move]) -> dict[str, Any]:
    claim, answer = moves[0], _answer(states[1])
    entry: dict[str, Any] = {"by": int(claim.by), claim.verb: " ".join(claim.cards)}
    if claim.verb == ACCUSE:
        return entry | {"right": bool(answer)}
    if answer is None:
        return entry | {"shown_by": None}
    return entry | {"shown_by": int(answer)} | ({"card": moves[1]} if moves[1:] else {"waiting": True})


def _answer(state: CardState) -> str | None:
    """The place that has just turned out to hold what was claimed, if any has."""
    return next((event.place for event in state.events if isinstance(event, Fact) and event.true), None)
