"""Sets of worlds, one bit each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from kripke.explicit.arrays import Array, worth_compiling
from kripke.runtime.checkpoints import checkpoint

_WORD = np.dtype("<u8")
AnySet = TypeVar("AnySet")


@dataclass(frozen=True, slots=True, eq=False)
class Bits:
    """An immutable subset of range(size)."""

    words: Array
    size: int

    @classmethod
    def none(cls, size: int) -> Bits:
        return cls(np.zeros(-(-size // 64), _WORD), size)

    @classmethod
    def all(cls, size: int) -> Bits:
        words = ~cls.none(size).words
        if size % 64:
            words[-1] = (1 << size % 64) - 1
        return cls(words, size)

    @classmethod
    def where(cls, flags: Array) -> Bits:
        bits, packed = cls.none(len(flags)), np.packbits(flags, bitorder="little")
        bits.words.view(np.uint8)[: len(packed)] = packed
        return bits

    @classmethod
    def of(cls, worlds: Iterable[int] | Array, size: int) -> Bits:
        flags = np.zeros(size, bool)
        flags[worlds if isinstance(worlds, np.ndarray) else list(worlds)] = True
        return cls.where(flags)

    @classmethod
    def look_up(cls, flags: Array, codes: Array) -> Bits:
        """The worlds whose code is flagged."""
        checkpoint()
        if worth_compiling(len(codes)):
            from kripke.explicit import compiled

            return cls(compiled.look_up(flags, codes), len(codes))
        return cls.where(flags[codes])

    def flags(self) -> Array:
        return np.unpackbits(self.words.view(np.uint8), count=self.size, bitorder="little").view(bool)

    def indices(self) -> Array:
        return np.flatnonzero(self.flags())

    def __iter__(self) -> Iterator[int]:
        for place in map(int, np.flatnonzero(self.words)):
            word = int(self.words[place])
            yield from (64 * place + bit for bit in range(word.bit_length()) if word >> bit & 1)

    def first(self) -> int:
        return next(iter(self))

    def __and__(self, other: Bits) -> Bits:
        return Bits(self.words & other.words, self.size)

    def __or__(self, other: Bits) -> Bits:
        return Bits(self.words | other.words, self.size)

    def __xor__(self, other: Bits) -> Bits:
        return Bits(self.words ^ other.words, self.size)

    def __sub__(self, other: Bits) -> Bits:
        return Bits(self.words & ~other.words, self.size)

    def __le__(self, other: Bits) -> bool:
        return not self - other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bits) and np.array_equal(self.words, other.words)

    def __hash__(self) -> int:
        return hash(self.words.tobytes())

    def __contains__(self, world: int) -> bool:
        return bool(int(self.words[world >> 6]) >> int(world & 63) & 1)

    def __len__(self) -> int:
        return int(np.bitwise_count(self.words).sum())

    def __bool__(self) -> bool:
        return bool(self.words.any())


def iterate(step: Callable[[AnySet], AnySet], worlds: AnySet, times: int) -> AnySet:
    """Apply the step so many times. Once a set comes round again, whole laps are skipped (Brent's method)."""
    landmark, landmark_at, done = worlds, 0, 0
    while done < times:
        checkpoint()
        worlds = step(worlds)
        done += 1
        if worlds == landmark:
            times = done + (times - done) % (done - landmark_at)
        if done >= 2 * landmark_at:
            landmark, landmark_at = worlds, done
    return worlds
