"""Real deals: who holds which cards, and how that is written."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from games.cards.decks import Deck
from games.cards.visibility import STOCK
from kripke import reading
from kripke.errors import InputError, commas, plural, unknown

Hands = Mapping[str, tuple[str, ...]]  # by place


@dataclass(frozen=True)
class Layout:
    """What is common knowledge about a deal: the deck, and how many cards each place holds."""

    deck: Deck
    sizes: Mapping[str, int]  # the players in seat order, then the stock if it has cards
    pack: Sequence[str] | None = None  # the cards to be found there, if not one of each in the deck
    ordered: Collection[str] = ()  # the places whose cards keep their order

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(place for place in self.sizes if place != STOCK)

    def first_deal(self) -> Hands:
        cards = iter(self.pack or self.deck.cards)
        return {place: tuple(next(cards) for _ in range(size)) for place, size in self.sizes.items()}

    def write(self, hands: Hands) -> str:
        """Beside ordered hands the stock is left out, as it is long and follows from them."""
        places = self.players if self.ordered else self.sizes
        written = {place: self.deck.write(hands[place], keep_order=place in self.ordered) for place in places}
        return " | ".join(f"{place}: {hand}".rstrip() for place, hand in written.items())

    def read(self, written: object) -> Hands:
        """A deal from a list of hands or from text such as "1: AH KD | 2: QS AC". The stock may be left out."""
        listed = written.split("|") if isinstance(written, str) else reading.items(written, "a deal")
        if len(listed) not in (len(self.players), len(self.sizes)):
            example = self.write(self.first_deal())
            raise InputError(f"a deal has {plural(len(self.players), 'hand')} with | between them, as in '{example}'")
        hands: dict[str, tuple[str, ...]] = {}
        for place, hand in zip(self.sizes, listed, strict=False):
            if isinstance(hand, str) and ":" in hand:
                label, _, hand = hand.partition(":")
                if (place := reading.word(label).replace("kitty", STOCK)) not in self.sizes:
                    raise unknown("player", place, self.sizes)
            if place in hands:
                raise InputError(f"the deal gives the hand of {place} twice")
            cards = self.deck.hand(hand)
            hands[place] = tuple(cards) if place in self.ordered else self.deck.sort(cards)
        pack = Counter(self.deck.cards if self.pack is None else self.pack)
        dealt = Counter(card for hand in hands.values() for card in hand)
        if spare := list(dealt - pack):
            how = "dealt twice" if pack[spare[0]] == 1 else "dealt too often" if pack[spare[0]] else "on the table"
            raise InputError(f"{spare[0]} is {how}")
        hands.setdefault(STOCK, tuple((pack - dealt).elements()))
        for place, size in self.sizes.items():
            if len(hands.get(place, ())) != size:
                raise InputError(f"{place} holds {plural(size, 'card')}, not {len(hands.get(place, ()))}")
        return {place: hands[place] for place in self.sizes}


def require_distinct(cards: list[str]) -> set[str]:
    if repeated := [card for card, times in Counter(cards).items() if times > 1]:
        raise InputError(f"{commas(repeated)} {'is' if len(repeated) == 1 else 'are'} dealt twice")
    return set(cards)
