"""Decks: which cards exist, how they may be spelled, and the ranks and suits that group them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

from formulas.names import normal
from kripke import reading
from kripke.errors import InputError, unknown

_LONGEST_NAME = 4  # words


@dataclass(frozen=True, eq=False)
class Deck:
    """The cards of a game: their order, the groups that name sets of them, and their other spellings."""

    cards: tuple[str, ...]
    groups: Mapping[str, frozenset[str]] = field(default_factory=dict)  # ranks, suits and the like
    aliases: Mapping[str, str] = field(default_factory=dict)  # other spellings, in lower case
    copies: Mapping[str, int] = field(default_factory=dict)  # of the cards that do not come just once

    @classmethod
    def plain(cls, cards: Iterable[object], groups: object = None) -> Deck:
        """Cards with any names, and optionally named groups of them."""
        deck = cls(tuple(reading.names(cards, "card", "the deal")))
        for card in deck.cards:
            if re.search(r"[|,:]", card):
                raise InputError(f"the name of card '{card}' may not contain | or , or :")
        return deck.grouped({} if groups is None else groups)

    def grouped(self, groups: object) -> Deck:
        """The deck with more groups, from a table of the cards in each."""
        named = reading.by_name(groups, "group", "groups")
        for name in named:
            if name in self.cards or name in self.groups:
                raise InputError(f"the group '{name}' has the name of a card, rank or suit")
        return replace(self, groups={**self.groups, **{k: frozenset(self.hand(v)) for k, v in named.items()}})

    def copied(self, copies: object) -> Deck:
        """The deck with more of some cards, from a table of how many there are of each card, or of each in a group."""
        numbers = {
            card: reading.whole_number(number, f"the number of copies of {name}", least=1)
            for name, number in reading.by_name(copies, "card", "copies").items()
            for card in self.sort(self.matching(name))
        }
        return replace(self, copies={**self.copies, **numbers})

    def aliased(self, aliases: object) -> Deck:
        """The deck with more spellings, from a table of the card or group that each stands for."""
        named = reading.by_name(aliases, "spelling", "aliases")
        for name in named.values():
            self.matching(name)
        return replace(self, aliases={**self.aliases, **{_folded(k): self.spelling(v) for k, v in named.items()}})

    def only(self, cards: Iterable[str]) -> Deck:
        """The deck with just these cards."""
        kept = frozenset(cards)
        groups = {name: members & kept for name, members in self.groups.items() if members & kept}
        copies = {card: number for card, number in self.copies.items() if card in kept}
        return replace(self, cards=tuple(card for card in self.cards if card in kept), groups=groups, copies=copies)

    def spelling(self, written: object) -> str:
        """The usual name of a card or group. Unknown text comes back as it was."""
        text = reading.name(written, "a card")
        if text in self._places or text in self.groups:
            return text
        for folded in _folded(text), _folded(re.sub("[-_]", " ", text)):
            if found := self.aliases.get(folded) or self._by_folded.get(folded):
                return found
        return text

    def knows(self, written: object) -> bool:
        """Whether this is a card, in any of its spellings."""
        return self.spelling(written) in self._places

    def card(self, written: object) -> str:
        """The usual name of a card. Raises InputError if there is no such card."""
        if not self.knows(written):
            long_names = [alias for alias, card in self.aliases.items() if " " in alias and card in self._places]
            raise unknown("card", written, [*self.cards, *long_names])
        return self.spelling(written)

    def hand(self, written: object) -> list[str]:
        """Cards from a list, or from text such as "AH KD", "AH, KD" or "AHKD"."""
        listed = self._split(written) if isinstance(written, str) else reading.items(written, "a hand")
        return [self.card(each) for each in listed]

    def _split(self, text: str) -> list[str]:
        text = text if any(";" in card for card in self.cards) else text.replace(";", ",")
        words = split_cards(text)
        if words and self.knows(text):
            return [text]
        found = []
        for part in words if "," in text else [" ".join(words)]:
            cards = [card for phrase in self._phrases(part) for card in self._pieces(phrase)]
            found += cards if "," not in text or all(map(self.knows, cards)) else [part]  # an error names it whole
        return found

    def _phrases(self, text: str) -> list[str]:
        """The names in a text without commas. A name may have several words, and the longest that fits is taken."""
        words, found = text.split(), []
        while words:
            size = next((n for n in range(min(len(words), _LONGEST_NAME), 1, -1) if self.knows(" ".join(words[:n]))), 1)
            found.append(" ".join(words[:size]))
            del words[:size]
        return found

    def _pieces(self, word: str) -> list[str]:
        """Cards may run together if all have names of one length: among 1 to 12, "13" is a slip and not 1 and 3."""
        if self.knows(word) or len(widths := set(map(len, self.cards))) != 1:
            return [word]
        text = re.sub(r"[\s;]", "", word)
        pieces = re.findall("(?:10|.)" + "." * (widths.pop() - 1), text)
        return pieces if "".join(pieces) == text and all(map(self.knows, pieces)) else [word]

    def matching(self, written: object) -> frozenset[str]:
        """The cards that a card, rank or suit names."""
        name = self.spelling(written)
        if name not in self._places and name not in self.groups:
            if spelled_out := [group for group in self.groups if len(name) == 1 and group[0] == name.lower()]:
                raise InputError(f"unknown card, rank or suit '{name}'; write it out, as in '{spelled_out[0]}'")
            raise unknown("card, rank or suit", written, [*self.groups, *self.cards], "in this game")
        return self.groups.get(name) or frozenset([name])

    def named(self, names: Collection[str]) -> frozenset[str]:
        """The cards in a group, or in a collection of cards and groups."""
        if isinstance(names, str):
            if names in self.groups or names in self._places:
                return self.groups.get(names) or frozenset([names])
            names = [names] if self.knows(names) or self.spelling(names) in self.groups else split_cards(names)
        return frozenset().union(*map(self.matching, names))

    @cached_property
    def pack(self) -> tuple[str, ...]:
        """Every physical card, with its copies."""
        return tuple(card for card in self.cards for _ in range(self.copies.get(card, 1)))

    @cached_property
    def card_set(self) -> frozenset[str]:
        """The cards, for quick tests."""
        return frozenset(self.cards)

    def sort(self, cards: Iterable[str]) -> tuple[str, ...]:
        """The cards in the order of the deck."""
        return tuple(sorted(cards, key=self._places.__getitem__))

    def write(self, cards: Iterable[str], keep_order: bool = False) -> str:
        """A hand as text, by default in the order of the deck."""
        return (", " if any(" " in card for card in self.cards) else " ").join(
            cards if keep_order else self.sort(cards)
        )

    @cached_property
    def _places(self) -> dict[str, int]:
        return {card: place for place, card in enumerate(self.cards)}

    @cached_property
    def _by_folded(self) -> dict[str, str | None]:
        """Letter case does not matter, unless two names differ in nothing else."""
        found: dict[str, str | None] = {}
        for name in [*self.cards, *self.groups]:
            found[name.casefold()] = None if name.casefold() in found else name
        return found


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def split_cards(text: str) -> list[str]:
    text = normal(text)
    return [word.strip() for word in text.split("," if "," in text else None) if word.strip()]


def hands_in(written: object) -> list[Any]:
    """A list of hands, or text such as "AH KD | QS AC" or "1: AH KD | 2: QS AC"."""
    if not isinstance(written, str) or "|" not in written:
        return reading.items(written, "hands")
    return [re.sub(rf"^\s*{seat}\s*:", "", hand) for seat, hand in enumerate(written.split("|"), 1)]


def _french() -> Deck:
    words = "ace king queen jack ten nine eight seven six five four three two"
    ranks = dict(zip("AKQJT98765432", words.split(), strict=True))
    suits = {"spades": "s♠♤", "hearts": "h♥♡", "diamonds": "d♦♢", "clubs": "c♣♧"}
    groups: dict[str, frozenset[str]] = {rank: frozenset(rank + letter for letter in "SHDC") for rank in ranks}
    groups |= {suit: frozenset(rank + suit[0].upper() for rank in ranks) for suit in suits}
    aliases = {"10": "T", "sixes": "6"}
    for (rank, word), (suit, signs) in product(ranks.items(), suits.items()):
        card, shorts = rank + suit[0].upper(), ["t", "10"] if rank == "T" else [rank.lower()]
        aliases |= {word: rank, word + "s": rank, suit[:-1]: suit} | dict.fromkeys(signs[1:], suit)
        aliases |= {f"{each} of {suit}": card for each in [word, *shorts]}
        aliases |= {short + sign: card for short in shorts for sign in signs}
        aliases |= {sign + short: card for short in shorts for sign in signs[1:]}
    return Deck(tuple(rank + letter for rank in ranks for letter in "SHDC"), groups, aliases)


def _crew() -> Deck:
    suits = {"pink": 9, "blue": 9, "green": 9, "yellow": 9, "rocket": 4}
    cards = {suit: [f"{suit[0].upper()}{value}" for value in range(1, top + 1)] for suit, top in suits.items()}
    groups = {suit: frozenset(members) for suit, members in cards.items()}
    return Deck(tuple(card for members in cards.values() for card in members), groups, {"rockets": "rocket"})


FRENCH, CREW = _french(), _crew()
DECKS = {"french": FRENCH, "crew": CREW}


def deck_for(hands: Sequence[object], name: object = None) -> Deck:
    """The named deck, or else the one that these lists of cards come from."""
    listed = [split_cards(hand) if isinstance(hand, str) else reading.items(hand, "a hand") for hand in hands]
    cards = [reading.name(card, "a card") for hand in listed for card in hand]
    if name is None:
        # One familiar card settles it, so that a typing error is not taken for a home-made card.
        for guess, deck in DECKS.items():
            texts = [*cards, *(hand for hand in hands if isinstance(hand, str))]
            if any(deck.knows(piece) for text in texts for piece in deck._split(text)):
                try:
                    list(map(deck.hand, hands))
                except InputError as error:
                    raise InputError(
                        f'{error}\n  the deck was taken to be {guess}; for names of your own, set deck to "plain"'
                    ) from None
                return deck
        return Deck.plain(list(dict.fromkeys(cards)))
    word = reading.word(name)
    if word not in (*DECKS, "plain"):
        raise unknown("deck", name, [*DECKS, "plain"])
    return DECKS.get(word) or Deck.plain(list(dict.fromkeys(cards)))
