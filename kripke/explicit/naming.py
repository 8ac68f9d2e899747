"""The names by which users know worlds."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from formulas.syntax import Atom
from kripke.errors import unknown
from kripke.explicit.arrays import Array
from kripke.explicit.columns import Value


class Naming(ABC):
    """A world of a reduced model stands for many real ones. It goes by the name of one, and answers to them all."""

    noun = "world"
    by_values = False  # whether a world goes by its true atoms

    @abstractmethod
    def name(self, world: int) -> str: ...

    @abstractmethod
    def find(self, name: str) -> int:
        """Raises InputError if no world has this name."""

    def caption(self, world: int) -> str | None:
        """Lines that describe the world in a diagram better than its name and values would."""
        return None

    def portrait(self, name: str) -> str | None:
        """The same for one real world."""
        return None

    def short(self, name: str) -> str:
        """The name of a real world, or as much of it as a line of a reason has room for."""
        return name

    def contrast(self, name: str, other: str) -> str:
        """What sets one real world apart from another, in words, if that is hard to see from their names."""
        return ""

    @property
    def card_groups(self) -> Mapping[str, Collection[str]]:
        """The suits and such of the cards in the portraits, if they have any."""
        return {}

    def follow(self, name: str, agents: Sequence[str], world: int) -> str:
        """The real world, among those that `world` stands for, that the agents together see from the named one."""
        return self.name(world)


@dataclass(frozen=True)
class Computed(Naming):
    """Names that are made when they are wanted."""

    namer: Callable[[int], str]
    size: int

    @classmethod
    def listed(cls, names: Sequence[str]) -> Self:
        return cls(names.__getitem__, len(names))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {self.namer(world): world for world in range(self.size)}

    def name(self, world: int) -> str:
        return self.namer(world)

    def find(self, name: str) -> int:
        if name not in self._numbers:
            raise unknown("world", name, self._numbers)
        return self._numbers[name]


@dataclass(frozen=True)
class Merged(Naming):
    """The names in a quotient: old world w became blocks[w], and block b goes by the name of old world examples[b]."""

    source: Naming
    blocks: Array  # -1 for a world that was ruled out
    examples: Array

    @property
    def noun(self) -> str:  # type: ignore[override]
        return self.source.noun

    def name(self, world: int) -> str:
        return self.source.name(int(self.examples[world]))

    def find(self, name: str) -> int:
        block = int(self.blocks[self.source.find(name)])
        if block < 0:
            raise unknown("world", name, map(self.name, range(len(self.examples))))
        return block

    @property
    def card_groups(self) -> Mapping[str, Collection[str]]:
        return self.source.card_groups

    def caption(self, world: int) -> str | None:
        return self.source.caption(int(self.examples[world]))

    def portrait(self, name: str) -> str | None:
        return self.source.portrait(name)

    def contrast(self, name: str, other: str) -> str:
        return self.source.contrast(name, other)


def words_for(values: Iterable[tuple[Atom, Value]]) -> list[str]:
    """The true atoms and the other variables' values."""
    return [key.key if value is True else f"{key.key}={value}" for key, value in values if value is not False]


def stated_values(name: str) -> dict[str, str] | None:
    """What a name such as "x=4, p" says, as text: here that x is "4" and p is "True". None if it repeats itself."""
    parts = [part.partition("=") for part in re.findall(r"(?:[^,(]|\([^)]*\))+", name)]
    stated = {key.strip(): value.strip() or "True" for key, _, value in parts}
    return stated if len(stated) == len(parts) else None
