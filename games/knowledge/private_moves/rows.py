"""Many arrangements of the cards at once, each standing for all its images under the symmetry.

Cards of a kind may swap, and so may whole kinds. An arrangement is an array of kinds by slots, and sorting it both ways
gives its canonical form. Each viewer paints the cards: two get the same colour exactly when nothing that the viewer
has seen tells them apart. Together with a class number, which stands for the past, that is the viewer's whole view.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from kripke.explicit.arrays import Array, taken
from kripke.explicit.labels import Labels
from kripke.explicit.tuples import label_rows, packed
from kripke.runtime.checkpoints import checkpoint

GONE, UNDEALT = 0, 1  # places; a slot is GONE once its card lies on the table, or if it never had one

_WORTH_A_CHECKPOINT = 1_000_000  # values


@dataclass(frozen=True)
class Trail:
    """One real history behind each row, up to renaming the cards."""

    cards: Array  # the number of the card in each slot
    dealt: Array  # the place to which each numbered card was dealt
    picks: Array  # the cards that were picked or played so far


@dataclass
class Rows:
    places: Array  # row, kind, slot
    colours: list[Array]  # the same for each viewer, from 1 up. The first viewer is the public
    classes: list[Array]  # by viewer and row
    amounts: Array | None = None  # by row: a weight, and a number of histories
    trail: Trail | None = None
    notes: Array | None = None  # by row: what a question about time keeps of the past

    def __len__(self) -> int:
        return len(self.places)

    @property
    def noted(self) -> list[Array]:
        """The notes as one more label that sets rows apart, if there are any."""
        return [] if self.notes is None else [np.unique(self.notes, return_inverse=True)[1]]

    def at(self, rows: Array) -> Rows:
        """By their numbers."""
        trail = self.trail and Trail(*(taken(each, rows) for each in vars(self.trail).values()))
        return Rows(
            taken(self.places, rows),
            [taken(colours, rows) for colours in self.colours],
            [taken(classes, rows) for classes in self.classes],
            None if self.amounts is None else taken(self.amounts, rows),
            trail,
            None if self.notes is None else taken(self.notes, rows),
        )

    def rearranged(self, slots: Array) -> Rows:
        """`slots` gives each new slot's position in the flattened old arrays."""
        return replace(
            self,
            places=self.places.take(slots),
            colours=[colours.take(slots) for colours in self.colours],
            trail=self.trail and replace(self.trail, cards=self.trail.cards.take(slots)),
        )

    def distinct(self) -> Rows:
        """One row for each orbit, with the amounts added up."""
        if len(self) < 2:
            return self
        labels = orbits([self.places, *self.colours], [*self.classes, *self.noted])
        rows = self.at(labels.examples())
        if self.amounts is not None:
            rows.amounts = np.zeros((labels.count, 2), self.amounts.dtype)
            np.add.at(rows.amounts, labels.codes, self.amounts)
        return rows

    def scale(self, weights: Array | int, growth: int) -> None:
        """Multiply the weights, leaving room for all amounts to grow so many times over."""
        if self.amounts is not None:
            if self.amounts.dtype != object and int(self.amounts.sum(axis=0).max()) * growth >= 1 << 62:
                self.amounts = self.amounts.astype(object)
            self.amounts[:, 0] *= weights


def across(operation: np.ufunc, values: Array) -> Array:
    """Fold the last axis, column by column: NumPy's own reductions are slow on short rows."""
    values = values.view(np.uint8) if values.dtype == bool else values
    result: Array = values[..., 0].copy()
    if values.size > _WORTH_A_CHECKPOINT:
        checkpoint()
    for column in range(1, values.shape[-1]):
        operation(result, values[..., column], out=result)
    return result


def kind_keys(cards: Array) -> Array:
    """Equal for kinds whose cards have the same keys in any order."""
    slots = [cards[..., slot] for slot in range(cards.shape[-1])]
    for end in range(1, len(slots)):  # an insertion sort on whole columns beats np.sort on short rows
        for slot in range(end, 0, -1):
            slots[slot - 1], slots[slot] = (
                np.minimum(*slots[slot - 1 : slot + 1]),
                np.maximum(*slots[slot - 1 : slot + 1]),
            )
    return packed(slots)


def orbits(fields: Iterable[Array], classes: Iterable[Array] = ()) -> Labels:
    """Rows get the same label when they have the same classes, and a symmetry maps the fields of one to the other's."""
    kinds = np.sort(kind_keys(packed(fields)), axis=1)
    return label_rows([*kinds.T, *classes])
