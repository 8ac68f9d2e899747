"""The engine for a deal before any move: a world is a table of counts, and a view is the columns that one sees.

Cards that no atom tells apart form a *group*, and places that the question never mentions form one *lump*. Any two
deals with the same table, group by lump, differ by a swap of cards within groups and of places within the lump. Such
a swap keeps every atom and every view of a named player, so the quotient is exact: for D too, and with the number of
deals as weights, for P.

With the cards AS AH KS KH in two hands of two, `K_1 has(2, A)` needs the groups "aces" and "others". The six deals
make three tables, in which 1 holds two, one or no aces, and which stand for one, four and one deals.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from formulas.syntax import Atom
from games.cards.atoms import Holding
from games.cards.dealing import Splits, list_splits, multinomial
from games.cards.layout import Hands, Layout
from games.cards.visibility import OWN_HANDS
from kripke.errors import InputError
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Naming
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.valuation import Valuation

_LOSSES = Losses("ask the deal itself, or name the formula in model(...)")


@dataclass(frozen=True, eq=False)
class Reduction(Naming, Valuation):
    layout: Layout
    groups: Sequence[tuple[str, ...]]  # of interchangeable cards
    named: Collection[str]  # the places that the question mentions; the others count as one
    fixed: Collection[str]  # places that keep their hand in the base deal, because no other hand is ever considered
    base: Hands  # a deal that examples stay close to
    mentioned: Sequence[Atom]

    noun = "deal"

    def structure(self, actual: Hands | None) -> Structure:
        columns = dict(zip(self._lumps, self._tables.labels, strict=False))
        views = {player: tuple(OWN_HANDS.seen_by([player], self.layout.sizes)) for player in self.layout.players}
        everything = Bits.all(len(self._tables))
        return Structure(
            naming=self,
            valuation=self,
            agents=self.layout.players,
            relations={
                player: Clusters(columns[seen], everything) for player, seen in views.items() if seen in columns
            },
            worlds=everything,
            actual={self._world_of(actual): self.layout.write(actual)} if actual else {},
            counts=self._tables.deals,
            weights=self._tables.deals,
            losses=Losses(_LOSSES.advice, counts=bool(self.fixed)),
            method="deals, as tables of counts",
        )

    @cached_property
    def _lumps(self) -> list[tuple[str, ...]]:
        """The places as the tables have them, the fixed ones first."""
        rest = tuple(place for place in self.layout.sizes if place not in self.named)
        alone = [(place,) for place in self.layout.sizes if place in self.named]
        return sorted([*alone, rest] if rest else alone, key=lambda lump: lump[0] not in self.fixed)

    @cached_property
    def _tables(self) -> Splits:
        held = [self._column(self.base, lump) for lump in self._lumps if lump[0] in self.fixed]
        free = [[self.layout.sizes[place] for place in lump] for lump in self._lumps[len(held) :]]
        left = [len(cards) - sum(column[group] for column in held) for group, cards in enumerate(self.groups)]
        tables = list_splits(left, [sum(sizes) for sizes in free] or [0], prod(map(multinomial, free)))
        labels = [Labels.same(len(tables))] * len(held) + tables.labels
        return Splits(labels, [np.array([column]) for column in held] + tables.columns, tables.deals)

    @cached_property
    def _group_of(self) -> dict[str, int]:
        return {card: group for group, cards in enumerate(self.groups) for card in cards}

    def _column(self, hands: Hands, lump: Sequence[str]) -> list[int]:
        counts = Counter(self._group_of[card] for place in lump for card in hands[place])
        return [counts[group] for group in range(len(self.groups))]

    def _table(self, world: int) -> list[list[int]]:
        tables = self._tables
        return [tables.columns[lump][tables.labels[lump].codes[world]].tolist() for lump in range(len(self._lumps))]

    def _world_of(self, hands: Hands) -> int:
        found = Bits.all(len(self._tables))
        for lump, labels, columns in zip(self._lumps, self._tables.labels, self._tables.columns, strict=False):
            found &= labels.select((columns == self._column(hands, lump)).all(axis=1))
        if not found:
            raise InputError(f"the deal {self.layout.write(hands)} is not in this model")
        return found.first()

    def _rearranged(self, hands: Hands, world: int) -> Hands:
        """A deal with this world's table that moves few cards. Whoever keeps their column keeps their very hand."""
        wanted = self._table(world)
        kept: dict[str, list[str]] = {place: [] for place in hands}
        loose: list[str] = []
        for lump, column in zip(self._lumps, wanted, strict=True):
            for place in lump:
                for card in hands[place]:
                    (kept[place] if column[self._group_of[card]] else loose).append(card)
                    column[self._group_of[card]] = max(column[self._group_of[card]] - 1, 0)
        for card in loose:
            lump, column = next(pair for pair in zip(self._lumps, wanted, strict=True) if pair[1][self._group_of[card]])
            column[self._group_of[card]] -= 1
            kept[next(place for place in lump if len(kept[place]) < self.layout.sizes[place])].append(card)
        return {place: tuple(cards) for place, cards in kept.items()}

    def name(self, world: int) -> str:
        return self.layout.write(self._rearranged(self.base, world))

    def find(self, name: str) -> int:
        return self._world_of(self.layout.read(name))

    def follow(self, name: str, agents: Sequence[str], world: int) -> str:
        return self.layout.write(self._rearranged(self.layout.read(name), world))

    def portrait(self, name: str) -> str:
        return name.replace(" | ", "\n")

    def caption(self, world: int) -> str:
        if self._tables.deals is None:
            return self.portrait(self.name(world))
        lines = []
        for lump, column in sorted(zip(self._lumps, self._table(world), strict=True), key=lambda pair: len(pair[0])):
            held = [
                f"{name}×{n}" if n > 1 else name
                for name, n in zip(self._group_names, column, strict=True)
                if n and name
            ]
            lines.append(f"{','.join(lump)}: {' '.join(held) or '–'}")
        return "\n".join(lines)

    @cached_property
    def _group_names(self) -> list[str]:
        """A group goes by the smallest named set that holds it. The cards that no atom matches get no name."""
        holdings = sorted(map(self._holding, self.mentioned), key=lambda holding: len(holding.cards))
        names = []
        for cards in self.groups:
            around = {holding.name: holding.cards for holding in holdings if cards[0] in holding.cards}
            if not around or len(cards) == 1:
                names.append(cards[0] if around else "")
            else:
                some = len(frozenset.intersection(*around.values())) > len(cards)
                names.append(("other " if some else "") + "/".join(around))
        return names

    @property
    def symbols(self) -> Sequence[Atom]:
        return self.mentioned

    def _holding(self, symbol: Atom) -> Holding:
        return Holding.of(symbol, self.layout.deck, self.layout.players)

    def column(self, symbol: Atom) -> Column:
        holding = self._holding(symbol)
        if holding.place not in self.layout.sizes:
            return Column.constant(holding.value(0), len(self._tables))
        counted = sorted({self._group_of[card] for card in holding.cards})
        if (holding.place,) not in self._lumps or sum(len(self.groups[group]) for group in counted) != len(
            holding.cards
        ):
            raise _LOSSES.refusal(str(symbol))
        lump = self._lumps.index((holding.place,))
        held = self._tables.columns[lump][:, counted].sum(axis=1).tolist()
        return Column(self._tables.labels[lump], list(map(holding.value, held)))
