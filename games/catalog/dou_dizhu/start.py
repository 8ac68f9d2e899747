"""How a record starts: at the deal, or after the bidding."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from games.cards.decks import hands_in
from games.catalog.dou_dizhu.cards import DECK, PACK, cards_in, in_deck
from kripke import InputError, reading
from kripke.errors import commas
from kripke.formats import documents

PLAYERS = ("1", "2", "3")
KITTY = 3  # cards
_HAND = 17
Cards = tuple[str, ...]


class Bidding(NamedTuple):
    """The outcome of a bidding that a record leaves out."""

    landlord: str
    bid: int
    kitty_shown: bool


class Start(NamedTuple):
    hands: list[Cards]  # without the kitty, unless it is not shown
    kitty: Cards  # empty if it is not shown
    bidding: Bidding | None

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of the game that starts like this."""
        cards = [card for hand in [*self.hands, self.kitty] for card in hand]
        outcome = self.bidding._asdict() if self.bidding else {}
        return {"cards": cards, "kitty": len(cards) - 3 * min(map(len, self.hands)), **outcome}


def bidding_of(landlord: object, bid: object, kitty_shown: bool) -> Bidding | None:
    if landlord is None:
        if bid is not None or not kitty_shown:
            raise InputError("a game that starts after the bidding needs a landlord; otherwise the bids are moves")
        return None
    if (name := reading.name(landlord, "the landlord")) not in PLAYERS:
        raise InputError(f"the landlord is player 1, 2 or 3, in the order of the hands, not {name}")
    if (stake := 1 if bid is None else reading.whole_number(bid, "the bid", least=1)) > 3:
        raise InputError(f"the bid is at most 3, not {stake}")
    return Bidding(name, stake, kitty_shown)


def start_of(document: Mapping[str, Any], pack: Cards = PACK) -> Start:
    """A landlord's hand may include the kitty. If no hand does, the kitty is by default the rest of the pack."""
    hands = [cards_in(hand) for hand in hands_in(documents.required(document, "hands"))]
    landlord, bid, written = (documents.entry(document, key) for key in ("landlord", "bid", "kitty"))
    if len(hands) == len(PLAYERS) + 1 and not written:  # the kitty, as one more hand
        written = hands.pop()
    sizes, kitty = list(map(len, hands)), cards_in("" if written is None else written)
    if len(hands) != 3 or sorted(sizes)[0] != sorted(sizes)[1]:
        raise InputError(f"a deal has three hands of one size, but for the landlord's kitty, not {sizes}")
    if not (extra := max(sizes) - min(sizes)):
        if written is None and sizes[0] != _HAND and pack == PACK:
            raise InputError(f'the key "kitty" is missing; only with hands of {_HAND} is it the rest of the pack')
        if written is None:
            kitty = _without(pack, in_deck([card for hand in hands for card in hand]))
        return Start(hands, kitty, bidding_of(landlord, bid, kitty_shown=True))
    seat = sizes.index(max(sizes))
    # A miscounted hand must not pass for a kitty of another size.
    any_size = not kitty and landlord is not None and (written is not None or min(sizes) != _HAND)
    if extra != (len(kitty) or KITTY) and not any_size:
        raise InputError(
            f"a deal has three hands of one size, but for the landlord's kitty of {len(kitty) or KITTY}, not {sizes}"
        )
    bidding = bidding_of(PLAYERS[seat] if landlord is None else landlord, bid, kitty_shown=bool(kitty))
    if bidding is None or bidding.landlord != PLAYERS[seat]:
        raise InputError(f"the landlord is said to be {landlord}, but {PLAYERS[seat]} holds {max(sizes)} cards")
    if missing := _without(kitty, hands[seat]):
        raise InputError(f"the landlord's hand of {max(sizes)} includes the kitty, but lacks {commas(missing)}")
    hands[seat] = _without(hands[seat], kitty)
    return Start(hands, kitty, bidding)


def _without(cards: Iterable[str], taken: Iterable[str]) -> Cards:
    return DECK.sort((Counter(cards) - Counter(taken)).elements())
