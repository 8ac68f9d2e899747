"""How a card is shown, in diagrams and on pages."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

# Each suit has a sign of its own, so that colour is never needed to tell them apart.
_SUITS = {"S": ("♠", "black"), "H": ("♥", "red"), "D": ("♦", "red"), "C": ("♣", "black")}
_CREW = {"P": ("■", "pink"), "B": ("●", "blue"), "G": ("▲", "green"), "Y": ("✚", "yellow"), "R": ("✦", "black")}
_MORE_COLOURS = {"red": "◆", "purple": "★"}
_SET_INKS = ["black", "red", "blue", "green", "purple", "yellow"]  # neighbouring sets differ
INKS = {
    "black": "#1A1A1A",
    "red": "#C1121F",
    "pink": "#B5338A",
    "blue": "#0062A8",
    "green": "#1B7A3D",
    "yellow": "#8F6B00",
    "purple": "#6B2FA8",
}


class Face(NamedTuple):
    rank: str
    sign: str = ""
    ink: str = "black"


def face_of(card: str, groups: Mapping[str, Collection[str]] = {}) -> Face | None:
    """None for a card of no known deck. The deck's `groups` tell a red R1 from a rocket, and purple from pink."""
    for colour, sign in _MORE_COLOURS.items():
        if card in groups.get(colour, ()) and re.fullmatch("[RP][1-9]", card):
            return Face(card[1], sign, colour)
    if re.fullmatch("[a-z][1-9]", card):
        return Face(card[0], card[1], _SET_INKS[ord(card[0]) % len(_SET_INKS)])
    if re.fullmatch("[2-9TJQKA][SHDC]?", card):
        return Face(card[0].replace("T", "10"), *_SUITS.get(card[1:], ()))
    if re.fullmatch("[PBGYR][1-9]", card):
        return Face(card[1], *_CREW[card[0]])
    return {"B": Face("B", "☆"), "R": Face("R", "★", "red")}.get(card)


def hand_in(line: str) -> tuple[str, list[str]] | None:
    """The place and the cards in a line such as "1: AH KD"."""
    place, colon, cards = line.partition(":")
    listed = [card.strip() for card in cards.split("," if "," in cards else None)]
    return (place, listed) if colon and re.fullmatch("[0-9]+|stock", place) else None
