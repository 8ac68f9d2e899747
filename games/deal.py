"""Dealt cards, before any move."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from formulas import TRUE, E, Formula, after
from formulas.operators import FormulaLike
from formulas.syntax import Action, Atom, Node, Telling, Variable
from formulas.vocabulary import Vocabulary
from games.cards.atoms import Holding, interchangeable
from games.cards.dealing import multinomial
from games.cards.decks import deck_for, hands_in
from games.cards.layout import Hands, Layout, require_distinct
from games.cards.visibility import STOCK
from games.knowledge.deals import Reduction
from kripke import InputError, Situation, reading
from kripke.building import guides
from kripke.building.actions import to_document
from kripke.errors import commas, plural
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.structure import Structure
from kripke.formats import documents
from kripke.runtime.limits import if_it_fits
from kripke.situation import with_guide

Cards = Iterable[str | int] | str

_FEW_DEALS = 5000  # a diagram lists these, and then chooses among them
_FOR_EVERY_PLAYER = 16  # worlds
_WORTH_DRAWING = 20_000_000  # bytes


class Deal(Situation):
    """Each player sees their own hand and nobody sees the stock. The deck and the hand sizes are common knowledge.

    Give the actual `hands` (and `stock`), or only the `cards` and hand `sizes`; cards left over are then the stock.
    `deck` is "french", "crew" or "plain" (any names), and is usually plain to see. `groups` names sets of cards.

    >>> import games
    >>> deal = games.Deal(["AS AH", "KS KH", "QS QH"])
    >>> deal.holds("K_1 ~has(2, A)"), deal.probability("has(2, KS)", agent=1), deal.count()
    (True, Fraction(1, 2), 90)
    """

    def __init__(
        self,
        hands: Iterable[Cards] | None = None,
        stock: Cards | None = None,
        *,
        cards: Cards | None = None,
        sizes: Iterable[int] | None = None,
        deck: str | None = None,
        groups: Mapping[str, Cards] | None = None,
    ) -> None:
        if hands is not None and cards is None and sizes is None:
            piles = [*hands_in(hands), [] if stock is None else stock]
        elif hands is None and stock is None and cards is not None and sizes is not None:
            piles = [cards]
        else:
            raise InputError('a deal has either "hands" (and perhaps "stock"), or "cards" and "sizes"')
        piles = [pile if isinstance(pile, str) else reading.items(pile, "a list of cards") for pile in piles]
        whole_deck = deck_for(piles, deck)
        dealt = [whole_deck.hand(pile) for pile in piles]
        in_play = require_distinct([card for pile in dealt for card in pile])
        counts = [len(pile) for pile in dealt[:-1]] if sizes is None else reading.items(sizes, "sizes")
        by_place = {str(seat): reading.whole_number(size, "a hand size") for seat, size in enumerate(counts, 1)}
        if not by_place or not in_play:
            raise InputError("a deal needs at least one player and one card")
        if (spare := len(in_play) - sum(by_place.values())) < 0:
            raise InputError(f"the sizes add up to {sum(by_place.values())}, but there are only {len(in_play)} cards")
        self._layout = Layout(
            whole_deck.only(in_play).grouped({} if groups is None else groups),
            by_place | ({STOCK: spare} if spare else {}),
        )
        self._hands: Hands | None = None if hands is None else self._layout.read(dealt[:-1])
        self._announced: tuple[Formula, ...] = ()
        self._written = {
            "deck": deck,
            "groups": groups and {k: list(self._layout.deck.hand(v)) for k, v in groups.items()},
        }
        self._whole: list[Reduction] = []  # the unreduced model, once built, shared with copies

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> Self:
        """A deal from the contents of a deal file."""
        keys = ["hands", "stock", "cards", "sizes", "deck", "groups"]
        fields = documents.fields(document, "a deal", [], ["game", "announced", "actions", *keys, *guides.KEYS])
        deal = cls(**{key: fields[key] for key in keys if key in fields}).with_actions(fields.get("actions", {}))
        for formula in reading.items(fields.get("announced", []), "announced"):
            deal = deal.announce(formula)
        return with_guide(deal, guides.guide_in(fields, deal.actions))

    def to_dict(self) -> dict[str, Any]:
        """The contents of a deal file."""
        document: dict[str, Any] = {"format": documents.FORMAT, "game": "deal"}
        if self._hands is None:
            document |= {"cards": list(self.cards), "sizes": [self._layout.sizes[player] for player in self.agents]}
        else:
            document["hands"] = [list(self._hands[player]) for player in self.agents]
            document["stock"] = list(self._hands.get(STOCK, ()))
        extras = {**self._written, "announced": list(map(str, self._announced))}
        return (
            document
            | {key: value for key, value in extras.items() if value}
            | to_document(self._actions, self._announced)
            | self._guide.to_document()
        )

    def save(self, path: documents.FilePath) -> None:
        """Write a deal file: JSON or TOML, by the extension."""
        documents.write(path, self.to_dict())

    @property
    def agents(self) -> tuple[str, ...]:
        """The players: "1", "2" and so on."""
        return self._layout.players

    @property
    def cards(self) -> tuple[str, ...]:
        """All that are in play, in the order of the deck."""
        return self._layout.deck.cards

    @property
    def actual(self) -> tuple[str, ...]:
        return (self._layout.write(self._hands),) if self._hands else ()

    def at(self, world: Iterable[Cards] | str | None) -> Self:
        """The same cards, dealt as in "AH KD | QS AC" or a list of hands."""
        other = copy.copy(self)
        other._hands, other._announced = None if world is None else self._layout.read(world), ()
        survives: Formula = TRUE
        for announced in reversed(self._announced):
            survives = after(announced, survives, diamond=True)
        if other._hands and self._announced and not other.holds(survives):
            raise InputError(f"an announcement has ruled out the deal {other.actual[0]}")
        other._announced = self._announced
        return other

    def announce(self, formula: FormulaLike) -> Self:
        parsed = self.read(formula)
        if not (self.holds(parsed) if self._hands else self.count(parsed)):
            where = "at the actual deal" if self._hands else "everywhere"
            raise InputError(f"{parsed} cannot be truthfully announced: it is false {where}")
        other = copy.copy(self)
        other._announced = (*self._announced, parsed)
        return other

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        reduction = self._reduced(roots, local) if reduce and roots else self._unreduced()
        structure = reduction.structure(self._hands)
        for announced in self._announced:
            structure = structure.restricted(Evaluation(structure).truth(announced))
        return structure

    def _last_update(self) -> tuple[Situation, Action] | None:
        if not self._announced:
            return None
        before = copy.copy(self)
        before._announced = self._announced[:-1]
        return before, Telling("!", None, self._announced[-1])

    def _reduced(self, roots: Sequence[Node], local: bool) -> Reduction:
        vocabulary = Vocabulary.of([*self._announced, *roots], self.agents)
        holdings = [self._holding(symbol) for symbol in vocabulary.symbols]
        named = {*vocabulary.agents, *(holding.place for holding in holdings)}
        # From the actual deal, one agent only ever considers deals that leave their own hand as it is.
        fixed = (vocabulary.agents or named) if local and len(vocabulary.agents) <= 1 else ()
        return Reduction(
            self._layout,
            interchangeable(self._layout.deck, (holding.cards for holding in holdings)),
            named,
            fixed,
            self._hands or self._layout.first_deal(),
            vocabulary.atoms,
        )

    def _unreduced(self) -> Reduction:
        if not self._whole:
            places, singly = self._layout.sizes, [(card,) for card in self.cards]
            atoms = [Atom("has", (place, card)) for place in places for card in self.cards]
            self._whole.append(Reduction(self._layout, singly, places, (), self._layout.first_deal(), atoms))
        return self._whole[0]

    def _every_world(self) -> Structure | None:
        few = multinomial(list(self._layout.sizes.values())) <= _FEW_DEALS
        return self._structure([], reduce=False) if few else None

    def _overview(self, roots: Sequence[Node], limit: int) -> Structure:
        if multinomial(list(self._layout.sizes.values())) <= limit:
            return self._structure(roots, reduce=False)
        if not roots:
            structure = self._structure([Atom("has", (place, self.cards[0])) for place in self._layout.sizes])
            return replace(structure, notes=(f"With no formula given, this follows one card, {self.cards[0]}.",))
        with if_it_fits(_WORTH_DRAWING):  # every player's doubts, whoever the formula names
            if len((everyone := self._structure([*roots, E(TRUE)])).worlds) <= min(limit, _FOR_EVERY_PLAYER):
                return everyone
        return self._structure(roots)

    def _holding(self, symbol: Atom | Variable) -> Holding:
        return Holding.of(symbol, self._layout.deck, self.agents)

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        self._holding(symbol)

    def __repr__(self) -> str:
        sizes = commas(self._layout.sizes[player] for player in self.agents)
        shown = self.actual[0] if self._hands else f"{plural(len(self.cards), 'card')} in hands of {sizes}"
        if self._announced:
            shown += f"; after {plural(len(self._announced), 'announcement')}"
        return f"<Deal: {shown}>"
