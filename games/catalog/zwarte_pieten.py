"""Zwarte Pieten and Old Maid: draw blind from your neighbour, discard pairs, and do not be left with the odd card."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from games.cards.decks import FRENCH, hands_in
from games.cards.game import CardGame, CardState, Rules
from games.cards.layout import require_distinct
from games.cards.steps import Discard, Draw, Reveal
from games.cards.visibility import TABLE
from games.catalog.zwarte_pieten_notation import ZwartePietenNotation
from games.rules.contract import IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import commas
from kripke.formats import documents


class ZwartePieten(CardGame):
    """The jack of spades never pairs. By default the cards are 7 to ace, without the jack of clubs.

    `cards` and `sizes` choose another deal, and `first` is the player who draws first.

    >>> import games
    >>> record = games.play(games.ZwartePieten(players=4), seed=1).at_turn(2)
    >>> record.story[-1], record.holds("K_1 has(2, QS)")
    ('2 draws QS from 1', True)
    """

    name = "zwarte-pieten"
    keeps_settings = False
    trusts_options = memoryless = symmetric = True
    notation = ZwartePietenNotation
    _LEFT_OUT = "JC"
    _LONERS = frozenset({"JS"})

    def __init__(
        self,
        players: int = 4,
        *,
        cards: Iterable[str] | str | None = None,
        sizes: Iterable[int] | None = None,
        first: int = 1,
    ) -> None:
        deck = FRENCH.only(require_distinct(FRENCH.hand(self.usual_cards() if cards is None else cards)))
        seats = range(reading.whole_number(players, "the number of players") if sizes is None else 0)
        sizes = [len(deck.cards[seat::players]) for seat in seats] if sizes is None else list(sizes)
        if not 2 <= len(sizes) <= 6:
            raise InputError(f"{self.name} is for 2 to 6 players, not {len(sizes)}")
        if sum(sizes) != len(deck.cards):
            raise InputError(f"all {len(deck.cards)} cards must be dealt, not {sum(sizes)}")
        ranks = dict.fromkeys(card[0] for card in deck.cards)
        super().__init__(deck, sizes, kinds=[deck.matching(rank) - self._LONERS for rank in ranks])
        if missing := self._LONERS - set(deck.cards):
            raise InputError(f"{self.name} needs {commas(missing)}, the card that never pairs")
        odd = [kind for kind in self.kinds if len(kind) % 2]
        if len(odd) != 1 or not set(odd[0]) >= self._LONERS:
            spare = commas(" ".join(kind) for kind in odd) or "none"
            raise InputError(f"all cards but {commas(self._LONERS) or 'one'} must pair off; the odd ones are {spare}")
        self.first = reading.name(first, "the first player")
        if self.first not in self.players:
            raise InputError(f"the first player must be one of {commas(self.players)}, not {self.first}")

    def usual_cards(self) -> list[str]:
        """The deck if no `cards` are given."""
        return [card for card in FRENCH.cards if card[0] in "789TJQKA" and card != self._LEFT_OUT]

    def rules(self, sizes: Mapping[str, int]) -> Rules:
        def with_cards(seat: int, direction: int) -> list[str]:
            around = (self.players[(seat + direction * step) % len(self.players)] for step in range(len(self.players)))
            return [player for player in around if sizes[player]]

        pairs = max(map(len, self.kinds)) > 1
        for player in self.players:
            while pairs and (yield Reveal(player, alike=2)):
                yield Discard(player, 2, opening=True)
        seat = self.players.index(self.first)
        while len(left := with_cards(seat, +1)) > 1:
            drawer, seat = left[0], self.players.index(left[0]) + 1
            yield Draw(drawer, source=with_cards(seat - 2, -1)[0])
            if (yield Reveal(drawer, alike=2)):
                yield Discard(drawer, 2)
        return {player: -1 if player in left else 1 for player in self.players}

    @classmethod
    def for_record(cls, document: Mapping[str, Any]) -> Self:
        hands = [FRENCH.hand(hand) for hand in hands_in(documents.required(document, "hands"))]
        cards = [card for hand in hands for card in hand]
        return cls(cards=cards, sizes=map(len, hands), first=documents.entry(document, "first", 1))

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        fields = documents.fields(document, "a record", ["hands"], ["game", "moves", "first", "discards"])
        hands = [self.deck.hand(hand) for hand in hands_in(fields["hands"])]
        chosen = None if fields.get("discards") is None else self._flattened(fields["discards"])
        require_distinct(chosen or [])
        opening: list[object] = [hands]
        for player, hand in zip(self.players, hands, strict=False):
            pairs: list[tuple[str, str]] = []
            for kind in self.kinds:
                held = [card for card in hand if card in kind]
                gone = held[: len(held) // 2 * 2] if chosen is None else [card for card in chosen if card in held]
                if len(gone) != len(held) // 2 * 2:
                    raise InputError(f"discards: {player} is dealt {commas(held)}, and must discard exactly its pairs")
                pairs += zip(gone[::2], gone[1::2], strict=True)
            opening += sorted(pairs, key=lambda pair: (chosen or hand).index(pair[0]))
        return opening

    def read_turn(self, state: CardState, written: object) -> list[object]:
        """A move may say what is discarded after it, as in a view."""
        if not isinstance(written, Mapping):
            return [written]
        fields = reading.fields(written, "a move", ["card"], ["discards"])
        laid = self.after(state, self.read_move(state, fields["card"])).hands[TABLE][len(state.hands[TABLE]) :]
        if self.deck.sort(self.deck.hand(fields.get("discards", laid))) != laid:
            raise IllegalMove(f"the discards are {' '.join(laid) or 'none'}")
        return [fields["card"]]

    def _flattened(self, written: object) -> list[str]:
        if isinstance(written, str):
            return self.deck.hand(written)
        return [card for part in reading.items(written, "discards") for card in self._flattened(part)]

    def write_opening(self, opening: Sequence[Move], folder: Path | None) -> dict[str, Any]:
        hands = super().write_opening(opening[:1], folder)
        return hands | {"first": int(self.first), "discards": [list(pair) for pair in opening[1:]]}


class OldMaid(ZwartePieten):
    """One queen is left out, and any two of the others pair.

    The arguments are those of ZwartePieten.

    >>> import games
    >>> sorted(games.play(games.OldMaid(players=3)).payoffs.values())
    [-1, 1, 1]
    """

    name = "old-maid"
    _LEFT_OUT = "QC"
    _LONERS = frozenset()
