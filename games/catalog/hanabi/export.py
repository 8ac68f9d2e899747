"""Games as hanab.live exports them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from games.cards.visibility import STOCK
from games.catalog.hanabi.board import COLOURS, COPIES, DECK
from games.catalog.hanabi.files import usual_hand_size
from kripke import InputError, reading
from kripke.errors import commas
from kripke.formats import documents

_PLAY, _DISCARD, _COLOUR_CLUE, _RANK_CLUE, _END = range(5)
_HONOURED = ("deckplays", "emptyclues", "oneextracard", "onelesscard", "startingplayer")
_NO_RULE = ("timed", "timebase", "timeperturn", "speedrun", "tablename", "numplayers", "maxplayers")


def as_record(export: Mapping[str, Any]) -> dict[str, Any]:
    """The contents of a record file for the same game."""
    players = len(reading.items(documents.required(export, "players"), "players"))
    if not 2 <= players <= 5:
        raise InputError(f"hanabi is for 2 to 5 players, not {players}")
    options = _options(export)
    size = usual_hand_size(players) + bool(options.get("oneextracard")) - bool(options.get("onelesscard"))
    first = reading.whole_number(options.get("startingplayer", 0), "startingPlayer")
    deck = _deck(documents.required(export, "deck"))
    hands = [list(range(seat * size, (seat + 1) * size))[::-1] for seat in range(players)]  # as positions in the deck
    return {
        "game": "hanabi",
        "hands": [[deck[position] for position in hand] for hand in hands],
        "first": first + 1,
        "deck_plays": bool(options.get("deckplays")),
        "empty_clues": bool(options.get("emptyclues")),
        "moves": list(_moves(reading.items(documents.required(export, "actions"), "actions"), deck, hands, first)),
    }


def _options(export: Mapping[str, Any]) -> dict[str, Any]:
    """Any that would change a rule, and is not honoured, is refused."""
    if documents.entry(export, "characters"):
        raise InputError("characters change the rules, and are not supported")
    written = reading.table(documents.entry(export, "options") or {}, "options")
    for name, value in written.items():
        if reading.word(name) in ("variant", "variantname", "variantid"):
            if value and reading.word(value) != "no variant":
                raise InputError(f"the variant {reading.shown(value)} is not supported; only 'No Variant' is")
        elif value and reading.word(name) not in (*_HONOURED, *_NO_RULE):
            raise InputError(f"the option {name} may change the rules, and is not supported")
    return {reading.word(name): value for name, value in written.items()}


def _deck(written: object) -> list[str]:
    cards = []
    for position, card in enumerate(reading.items(written, "deck")):
        with reading.within(f"card {position} of the deck"):
            suit, rank = (_number(card, key) for key in ("suitindex", "rank"))
            if suit >= len(COLOURS) or str(rank) not in COPIES:
                raise InputError(f"suit {suit} with rank {rank} is a card of a variant, and those are not supported")
            cards.append(f"{COLOURS[suit][0].upper()}{rank}")
    if odd := (Counter(cards) - Counter(DECK.pack)) + (Counter(DECK.pack) - Counter(cards)):
        raise InputError(f"the deck must have the usual {len(DECK.pack)} cards, and differs in {commas(odd)}")
    return cards


def _moves(actions: Sequence[object], deck: Sequence[str], hands: list[list[int]], first: int) -> Iterator[object]:
    top = sum(map(len, hands))
    for number, seat, action in zip(count(1), count(first), actions):
        hand = hands[seat % len(hands)]
        with reading.within(f"action {number}"):
            if (kind := _number(action, "type")) == _END:
                if number < len(actions):
                    raise InputError("it ends the game, but more actions follow")
                return
            target, verb = _number(action, "target"), "play" if kind == _PLAY else "discard"
            if kind in (_COLOUR_CLUE, _RANK_CLUE):
                value = _number(action, "value")
                if kind == _COLOUR_CLUE and value >= len(COLOURS):
                    raise InputError(f"there is no colour {value}; they count from 0")
                yield {"clue": target + 1, "value": COLOURS[value] if kind == _COLOUR_CLUE else value}
            elif kind not in (_PLAY, _DISCARD):
                raise InputError(f"there is no type {kind}; they go from {_PLAY} to {_END}")
            elif kind == _PLAY and target == top == len(deck) - 1:
                yield {"play": STOCK}
                top += 1
            elif target not in hand:
                raise InputError(f"card {target} of the deck is not in the hand of player {seat % len(hands) + 1}")
            else:
                yield {verb: hand.index(target) + 1, "draws": deck[top] if top < len(deck) else None}
                hand.remove(target)
                if top < len(deck):
                    hand.insert(0, top)
                    top += 1


def _number(table: object, key: str) -> int:
    return reading.whole_number(documents.required(reading.table(table, "it"), key), key)
