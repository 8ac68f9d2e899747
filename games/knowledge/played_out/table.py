"""Many histories of one length, with a row for each.

A *party* is a player, or else nobody, who stands for the places that no player watches. A row holds only the number of
each party's *outlook*: all that the party has seen. So whatever follows from one outlook, such as a hand, a choice or
an atom, is worked out once for all the rows that share it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np

from games.rules.minds import BYTES_PER_MIND, Mind
from kripke.explicit.arrays import Array, exact_type, index_type, ranges, taken
from kripke.explicit.labels import Labels
from kripke.runtime.limits import require_memory, rough

Hand = tuple[str, ...]
Trace = tuple[Any, ...]  # the hands that a party saw dealt, and then each picked card that it saw


class Outlook(NamedTuple):
    trace: Trace
    hands: tuple[Hand, ...]  # at the party's places
    mind: Mind | None
    picked: tuple[str, ...] = ()  # the cards of the move that is being made, with "?" where not seen, or not yet


@dataclass(frozen=True, eq=False)
class Party:
    """Every outlook occurs in some row."""

    player: str | None
    places: Sequence[str]
    codes: Array
    outlooks: Sequence[Outlook]

    @property
    def labels(self) -> Labels:
        return Labels(self.codes, len(self.outlooks))

    def at(self, rows: Array) -> Party:
        codes, used = taken(self.codes, rows), np.zeros(len(self.outlooks), bool)
        used[codes] = True
        if used.all():
            return replace(self, codes=codes)
        numbers = (np.cumsum(used) - 1).astype(codes.dtype)
        return replace(self, codes=taken(numbers, codes), outlooks=list(compress(self.outlooks, used.tolist())))

    def split(self, news: Labels, learning: Callable[[Outlook, int], Outlook]) -> Party:
        """Each outlook falls apart by the label that its rows have."""
        keys = self.codes.astype(index_type(span := len(self.outlooks) * news.count))
        keys *= news.count
        np.add(keys, news.codes, out=keys, casting="unsafe")
        labels = Labels.rank(keys, span)
        found = np.zeros(labels.count, keys.dtype)
        found[labels.codes] = keys
        require_room(labels.count)
        outlooks = [learning(self.outlooks[key // news.count], key % news.count) for key in found.tolist()]
        return replace(self, codes=labels.codes, outlooks=outlooks)

    def where(self, flags: Sequence[bool]) -> Array:
        """By row, the flag of its outlook."""
        return taken(np.array(flags, bool), self.codes)


@dataclass(frozen=True, eq=False)
class Table:
    moves: int
    parties: tuple[Party, ...]  # the players by seat, and then nobody if there is a place for them
    weights: Array | None = None  # None if all are equal

    def __len__(self) -> int:
        return len(self.parties[0].codes)

    def keeper(self, place: str) -> int:
        """The number of a party that watches the place."""
        return next(number for number, party in enumerate(self.parties) if place in party.places)

    def with_party(self, number: int, outlooks: Sequence[Any], codes: Array | None = None) -> Table:
        parties, old = list(self.parties), self.parties[number]
        parties[number] = Party(old.player, old.places, old.codes if codes is None else codes, outlooks)
        return Table(self.moves, tuple(parties), self.weights)

    def at(self, rows: Array) -> Table:
        weights = None if self.weights is None else taken(self.weights, rows)
        return replace(self, parties=tuple(party.at(rows) for party in self.parties), weights=weights)

    def only(self, flags: Array) -> Table:
        return self if flags.all() else self.at(np.flatnonzero(flags))

    def weighed(self, codes: Array, factors: Sequence[int | Fraction]) -> Table:
        """Each row's weight is multiplied by the factor for its code. Those that have none left go."""
        table, distinct = self, set(factors)
        if len(distinct - {0}) > 1:
            unit = Fraction(gcd(*(each.numerator for each in distinct)), lcm(*(each.denominator for each in distinct)))
            whole = {each: int(each / unit) for each in distinct}
            kind = exact_type(max(whole.values()) * self._total)
            require_memory(len(self) * (60 if kind.hasobject else 24), f"weighing {rough(len(self))} histories")
            weights = taken(np.array([whole[each] for each in factors], kind), codes)
            table = replace(self, weights=weights if self.weights is None else weights * self.weights.astype(kind))
        return table.only(taken(np.array(list(map(bool, factors))), codes)) if 0 in distinct else table

    def branched(self, chooser: int, odds: Sequence[Mapping[str, Fraction]]) -> tuple[Table, Array]:
        """A row for each choice that a party's outlook allows. Also gives each row's choice, as numbered in `odds`."""
        table, choices = self, self.parties[chooser].codes
        if set(map(len, odds)) != {1}:
            lengths = np.array(list(map(len, odds)))
            each = lengths[choices]
            require_rows(int(each.sum()), len(self.parties))
            choices = ranges((np.cumsum(lengths) - lengths)[choices], each)
            if self.weights is not None:  # each copy of a row adds its weight to the total
                table = replace(self, weights=self.weights.astype(exact_type(self._total * int(lengths.max()))))
            table = table.at(np.arange(len(self)).repeat(each))
        return table.weighed(choices, [chance for each in odds for chance in each.values()]), choices

    @property
    def _total(self) -> int:
        return len(self) if self.weights is None else int(self.weights.sum())


def require_rows(size: int, parties: int) -> None:
    require_memory(size * (40 + 10 * parties), f"playing out {rough(size)} histories")


def require_room(outlooks: int) -> None:
    require_memory(2 * BYTES_PER_MIND * outlooks, f"following {rough(outlooks)} views of one player")
