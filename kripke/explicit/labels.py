"""A number per world: the form that classes, clusters and the values of variables share."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from kripke.explicit.arrays import Array, chunks, distinct, index_type, offsets, worth_compiling
from kripke.explicit.bits import Bits
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough

_TO_SORT = 36  # bytes for each key


@dataclass(frozen=True, slots=True, eq=False)
class Labels:
    """World w has the label codes[w], which is below `count`. Not every label need occur."""

    codes: Array
    count: int

    @classmethod
    def same(cls, size: int) -> Labels:
        return cls(np.zeros(size, np.uint8), 1)

    @classmethod
    def split(cls, worlds: Bits) -> Labels:
        return cls(worlds.flags().view(np.uint8), 2)

    @classmethod
    def of(cls, keys: Iterable[Hashable]) -> Labels:
        """Equal keys get equal labels, in order of first sight."""
        numbers: dict[Hashable, int] = {}
        codes = [numbers.setdefault(key, len(numbers)) for key in keys]
        return cls(np.array(codes, index_type(len(numbers))), len(numbers))

    @classmethod
    def rank(cls, keys: Array, span: int) -> Labels:
        """Number integer keys below `span` without gaps, in rising order."""
        checkpoint()
        if span > 2 * len(keys) + 4096:
            require_memory(_TO_SORT * len(keys), f"sorting {rough(len(keys))} worlds")
            values, codes = np.unique(keys, return_inverse=True)
            checkpoint()
            return cls(codes.astype(index_type(len(values))), len(values))
        used = np.zeros(span, bool)
        used[keys] = True
        if (count := int(np.count_nonzero(used))) == span:
            return cls(keys.astype(index_type(count)), count)
        numbers = np.cumsum(used, dtype=index_type(count))
        numbers -= used
        return cls(numbers[keys], count)

    @classmethod
    def of_sets(cls, owners: Array, items: Array, count: int) -> Labels:
        """Label `count` owners so that two agree exactly when they own the same set of items."""
        span = int(items.max(initial=0)) + 1
        owners, items = np.divmod(distinct(owners.astype(np.int64) * span + items), span)
        # Each round replaces neighbouring items by one name for the pair, until every owner has at most one.
        while (has_next := np.append(owners[1:] == owners[:-1], False)).any():
            even = (np.arange(len(owners)) - offsets(owners, count)[owners]) % 2 == 0
            following = np.where(has_next, np.roll(items, -1), span)
            names = cls.rank((items * (span + 1) + following)[even], (span + 1) ** 2)
            owners, items, span = owners[even], names.codes.astype(np.int64), names.count
        keys = np.zeros(count, np.int64)
        keys[owners] = items + 1
        return cls.rank(keys, span + 1)

    @classmethod
    def meet(cls, labellings: Iterable[Labels], size: int) -> Labels:
        """The `&` of many. They are packed as the digits of one key, which is renumbered only when it grows large."""
        keys: Array = np.zeros(size, np.uint32 if size < 1 << 30 else np.int64)
        span = 1
        for labels in labellings:
            checkpoint()
            if span * labels.count > 2 * size + 4096:
                packed = cls.rank(keys, span) & labels
                keys[:], span = packed.codes, packed.count
            else:
                keys *= labels.count
                np.add(keys, labels.codes, out=keys, casting="unsafe")
                span *= labels.count
        return cls.rank(keys, span)

    def __len__(self) -> int:
        return len(self.codes)

    def __and__(self, other: Labels) -> Labels:
        """The coarsest labelling that tells apart whatever either does."""
        if other.count == 1 or other.codes is self.codes:
            return self
        if self.count == 1:
            return other
        span = self.count * other.count
        require_memory(12 * len(self), f"telling {rough(len(self))} worlds apart")
        if span > len(self) and worth_compiling(len(self)):
            from kripke.explicit import compiled

            return Labels(*compiled.number_pairs(self.codes, self.count, other.codes, other.count))
        keys = self.codes.astype(index_type(span))
        keys *= other.count
        np.add(keys, other.codes, out=keys, casting="unsafe")
        return Labels.rank(keys, span)

    def at(self, worlds: Array) -> Labels:
        """The labels of just these worlds."""
        return Labels.rank(self.codes[worlds], self.count)

    def present(self, worlds: Bits) -> Array:
        """For each label, whether one of these worlds has it."""
        if worth_compiling(len(self)):
            from kripke.explicit import compiled

            return compiled.present(self.codes, self.count, worlds.words)
        flags = np.zeros(self.count, bool)
        flags[self.codes[worlds.flags()]] = True
        return flags

    def select(self, flags: Array) -> Bits:
        """The worlds whose label is flagged."""
        return Bits.look_up(flags, self.codes)

    def examples(self) -> Array:
        """For each label, the first world that has it."""
        first = np.full(self.count, len(self) - 1)
        for chunk in chunks(len(self)):
            np.minimum.at(first, self.codes[chunk], np.arange(chunk.start, chunk.stop))
        return first
