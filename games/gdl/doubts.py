"""What some players cannot tell apart, in a form that is the same for all histories that leave the same knowledge."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from games.gdl.kif import Term, written
from games.gdl.reasoner import State
from kripke.runtime.checkpoints import checkpoint


@dataclass(frozen=True)
class Model:
    """It is connected, no two worlds are bisimilar, and their order depends on nothing else."""

    seats: tuple[int, ...]  # of the players that it follows
    worlds: tuple[State, ...]  # the fluents of each
    classes: tuple[tuple[int, ...], ...]  # by player and world

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.seats, self.worlds, self.classes)  # another process has other hashes

    @cached_property
    def _hash(self) -> int:
        return hash((self.seats, self.worlds, self.classes))

    @cached_property
    def members(self) -> list[dict[int, list[int]]]:
        """By player and class, its worlds."""
        return [_grouped(labels, range(len(labels))) for labels in self.classes]


Place = tuple[Model, int]  # with the actual world


@dataclass(frozen=True, slots=True)
class Informed:
    """A state of a GDL-III game. As a collection it is its fluents, like any other state."""

    fluents: State
    places: tuple[Place, ...]

    def __iter__(self) -> Iterator[Term]:
        return iter(self.fluents)

    def __len__(self) -> int:
        return len(self.fluents)

    def __contains__(self, fluent: object) -> bool:
        return fluent in self.fluents


def contracted(
    seats: tuple[int, ...], worlds: Sequence[State], views: Sequence[Sequence[Hashable]]
) -> tuple[Model, list[int]]:
    """The smallest model for these worlds, and where each is in it. `views` are by player and world.

    Worlds are split by their fluents, and then by the kinds of world in their classes. Kinds are numbered in sorted
    order, so the numbers do not depend on the order of the worlds.
    """
    kinds = _ranks(list(map(_in_order, worlds)))
    while True:
        checkpoint()
        classes = [_classes(own, kinds) for own in views]
        finer = _ranks(list(zip(kinds, *classes, strict=True)))
        if finer == kinds:
            break
        kinds = finer
    examples = [world for _, world in sorted({kind: world for world, kind in enumerate(kinds)}.items())]
    labels = tuple(tuple(own[world] for world in examples) for own in classes)
    return Model(seats, tuple(worlds[world] for world in examples), labels), kinds


@lru_cache(1 << 12)
def _in_order(fluents: State) -> tuple[str, ...]:
    return tuple(sorted(map(written, fluents)))


def _classes(views: Sequence[Hashable], kinds: Sequence[int]) -> list[int]:
    """By world. Views that allow the same kinds of world are one class."""
    allowed = _grouped(views, kinds)
    numbers = dict(zip(allowed, _ranks([tuple(sorted(set(own))) for own in allowed.values()]), strict=True))
    return [numbers[view] for view in views]


def _grouped(keys: Iterable[Any], values: Iterable[int]) -> dict[Any, list[int]]:
    groups = defaultdict(list)
    for key, value in zip(keys, values, strict=True):
        groups[key].append(value)
    return groups


def _ranks(keys: Sequence[tuple[Any, ...]]) -> list[int]:
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return [ranks[key] for key in keys]
