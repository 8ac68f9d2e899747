"""What the method of `engine.py` needs from a kind of game: to deal some parts of a history, and sum out the others."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from games.cards.atoms import Holding
from games.cards.event_log import EventLog
from games.knowledge.contract import Chances
from kripke.explicit.arrays import Array, exact_type, taken
from kripke.explicit.labels import Labels
from kripke.explicit.tuples import label_rows
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough

if TYPE_CHECKING:
    from numpy.random import Generator

_AT_ONCE = 1 << 20  # pairs
_PER_PAIR = 76  # bytes, for its two numbers and the least row that it becomes


class Part(NamedTuple):
    """A piece of a history that each player sees whole or not at all: a hand, or the cards `shown` from it to some."""

    place: str
    watchers: frozenset[str]
    shown: bool = False


Parts = Mapping[Part, Array]  # by row, a number that stands for the part's cards


class Measure(Enum):
    """What the amount of a row is."""

    POSSIBLE = auto()  # any number above 0
    WEIGHT = auto()  # in proportion to its probability, among the rows that have the same source
    COUNT = auto()  # its number of histories


@dataclass(frozen=True)
class Rows:
    """Each row stands for all the histories that have these parts, and these values of the atoms."""

    source: Array  # the number of the given row that it extends
    parts: Parts
    codes: Mapping[Holding, Array]
    amounts: Array  # of a type that holds their sum

    @classmethod
    def given(cls, parts: Parts) -> Rows:
        """With no parts there is one row, which stands for every history."""
        size = len(next(iter(parts.values()))) if parts else 1
        return cls(np.arange(size), parts, {}, np.ones(size, np.int64))

    @classmethod
    def joined(cls, pieces: Sequence[Rows]) -> Rows:
        require_memory(sum(each.nbytes for each in pieces), f"following {rough(sum(map(len, pieces)))} kinds of deal")
        total = sum(int(each.amounts.max(initial=0)) * len(each) for each in pieces)
        return cls(
            np.concatenate([each.source for each in pieces]),
            {part: np.concatenate([each.parts[part] for each in pieces]) for part in pieces[0].parts},
            {atom: np.concatenate([each.codes[atom] for each in pieces]) for atom in pieces[0].codes},
            np.concatenate([each.amounts.astype(exact_type(total)) for each in pieces]),
        )

    def __len__(self) -> int:
        return len(self.source)

    @property
    def nbytes(self) -> int:
        """With room for telling the rows apart."""
        return len(self) * (8 * len(self.parts) + len(self.codes) + (120 if self.amounts.dtype == object else 60))

    def at(self, rows: Array) -> Rows:
        require_memory(self.nbytes // max(len(self), 1) * len(rows), f"following {rough(len(rows))} kinds of deal")
        parts = {part: taken(column, rows) for part, column in self.parts.items()}
        codes = {atom: taken(column, rows) for atom, column in self.codes.items()}
        return Rows(taken(self.source, rows), parts, codes, taken(self.amounts, rows))

    def having(
        self, parts: Parts | None = None, codes: Mapping[Holding, Array] | None = None, times: Array | None = None
    ) -> Rows:
        """The same rows with more columns, and with their amounts multiplied."""
        amounts = self.amounts
        if times is not None:
            kind = exact_type(int(amounts.max(initial=0)) * int(times.max(initial=0)) * len(self))
            amounts = amounts.astype(kind, copy=False) * times.astype(kind, copy=False)
        return Rows(self.source, {**self.parts, **(parts or {})}, {**self.codes, **(codes or {})}, amounts)

    def labels(self, parts: Collection[Part], atoms: Collection[Holding] = ()) -> Labels:
        """Equal for rows that agree on these."""
        columns = [*(self.parts[part] for part in parts), *(self.codes[atom] for atom in atoms)]
        return label_rows([np.zeros(len(self), np.uint8), *columns])

    def agreeing(self, parts: Mapping[Part, int], codes: Mapping[Holding, int] = {}) -> Array:
        """By row, whether it has these values."""
        fits = np.ones(len(self), bool)
        for part, value in parts.items():
            fits &= self.parts[part] == value
        for atom, value in codes.items():
            fits &= self.codes[atom] == value
        return fits


class Dealer(ABC):
    """Knows what the public events say about each part."""

    parts: Sequence[Part]  # the hands first

    @abstractmethod
    def parts_in(self, log: EventLog) -> dict[Part, int]: ...

    @abstractmethod
    def extended(self, given: Parts, kept: Sequence[Part], atoms: Sequence[Holding], measure: Measure) -> Rows:
        """Every way to add the `kept` parts and the atoms' values to each given row, that some history has."""

    @abstractmethod
    def history(
        self, parts: Mapping[Part, int], base: EventLog, seen: Collection[Part], random: Generator | None
    ) -> EventLog:
        """A real history with all these parts. In those that are `seen` it is just like `base`."""

    @abstractmethod
    def chances(self, log: EventLog, seen: Collection[Part]) -> Chances:
        """For someone who sees these parts of the history."""


def pairs(rows: int, options: int, fits: Callable[[slice], Array]) -> tuple[Array, Array]:
    """The rows and options that go together. `fits` says so for a slice of the rows, against all the options."""
    require_memory(rows * options, f"trying {rough(options)} hands in {rough(rows)} kinds of deal")
    table, step = np.empty((rows, options), bool), max(_AT_ONCE // max(options, 1), 1)
    starts, found = range(0, rows, step), 0
    for start in starts:
        table[start : start + step] = fits(slice(start, start + step))
        found += int(np.count_nonzero(table[start : start + step]))
        require_memory(_PER_PAIR * found, f"following {rough(found)} kinds of deal")
    row, option, done = np.empty(found, np.int64), np.empty(found, np.int64), 0
    for start in starts:
        checkpoint()
        cells = np.flatnonzero(table[start : start + step]) + start * options  # far quicker than np.nonzero
        row[done : done + len(cells)], option[done : done + len(cells)] = np.divmod(cells, max(options, 1))
        done += len(cells)
    return row, option
