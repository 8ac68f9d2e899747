"""The model that a formula of bounded depth sees from the actual history: a tree of layers, with repeats merged.

To judge `K_1 M_2 f`, one *layer* holds what 1 considers possible, and a layer below it holds what 2 considers possible
in any of those. Nothing deeper is built. An engine supplies the layers, as rows that are divided into its viewer's
classes. Two rows are alike if they have the same *profile*: the same atoms, and alike classes for each next viewer. Two
classes are alike if they hold the same profiles, in the same proportions if `P` asks. Alike things are bisimilar as far
as the formula looks, so one of each is enough.

Say that 1, 2 and 3 hold one card each of A, K and Q, 1 has the K, and f is `has(3, A)`. The layer of 1 has two rows, in
which 2 holds the A or the Q. Below it, 2's class for the A holds only the profile "f is false", and that for the Q
holds both profiles. So the model has six worlds: the actual one, two for 1, and three for 2.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from games.cards.atoms import Meaning
from games.cards.event_log import EventLog
from games.knowledge.contract import CardEngine, Codes
from games.knowledge.naming import Lifted
from games.knowledge.patterns import PUBLIC, Path, Viewer
from games.knowledge.valuation import ADVICE
from kripke.explicit.arrays import Array, exact
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.tuples import label_rows
from kripke.runtime.checkpoints import checkpoint

UNFOLDED = "unfolded to the formula's depth"


@dataclass(eq=False)
class Layer:
    """What the last viewer of a path considers possible. The top layer has no path, and just the actual history."""

    path: Path
    codes: Codes  # of the atoms that are asked here
    classes: Array  # the viewer's, by row
    weights: Array | None  # by row, if P is asked
    below: list[tuple[Layer, Array]]  # each with the class in it that each row here sees
    profiles: Array | None = None  # by row, once they are numbered


# A real history at the end of a path, which its last viewer cannot tell from the given one. The function says which
# rows of a layer for that path would do.
Witness = Callable[[Path, EventLog, Callable[[Layer], Array]], EventLog]


class _Profile(NamedTuple):
    codes: tuple[tuple[Meaning, int], ...]
    classes: tuple[tuple[Viewer, int], ...]


class _Class(NamedTuple):
    path: Path
    members: tuple[tuple[int, int], ...]  # each profile in it, with its weight


class _World(NamedTuple):
    """One profile within one class."""

    profile: _Profile
    number: int  # the profile's
    weight: int = 1
    within: int = -1  # the class's number
    path: Path = ()
    seen_from: int = 0  # a world that sees the class


def unfolded(engine: CardEngine, top: Layer, witness: Witness) -> Structure:
    numbering = _Numbering()
    worlds = numbering.worlds_below(int(numbering.profiles(top)[0]))

    def lift(world: int, base: EventLog, viewer: Viewer) -> EventLog:
        here = worlds[world]
        if not here.path:
            return engine.log
        if viewer == PUBLIC:
            base = lift(here.seen_from, base, PUBLIC)
        return witness(here.path, base, lambda layer: numbering.profiles(layer) == here.number)

    values = [dict(world.profile.codes) for world in worlds]
    codes = {meaning: np.array([own.get(meaning, 0) for own in values], np.uint8) for meaning in top.codes}
    question = engine.question
    pools = [*question.vocabulary.pools, *([PUBLIC.players] if question.anywhere else [])]
    return Structure(
        naming=Lifted(engine.noun, engine.log, 0, lift),
        valuation=engine.valuation(codes, len(worlds)),
        agents=engine.game.players,
        relations={player: _relation(worlds, Viewer.of(player)) for player in question.followed},
        pooled={pool: _relation(worlds, Viewer(pool)) for pool in pools},
        worlds=Bits.all(len(worlds)),
        actual={0: engine.log.name},
        weights=exact([world.weight for world in worlds]),
        losses=Losses(ADVICE, counts=True, frame=True),
        method=f"{engine.name}, {UNFOLDED}",
    )


def _relation(worlds: Sequence[_World], viewer: Viewer) -> Clusters:
    """A world sees its own class if that is the viewer's, and otherwise the one below it, if the formula asks."""
    members = [world.path[-1:] == (viewer,) for world in worlds]
    seen = [w.within if own else dict(w.profile.classes).get(viewer) for w, own in zip(worlds, members, strict=True)]
    return Clusters(Labels.of(seen), Bits.where(np.array(members)))


class _Numbering:
    """Gives alike profiles, and alike classes, the same number, whichever layers they are found in."""

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = {}

    def profiles(self, layer: Layer) -> Array:
        if layer.profiles is None:
            seen = {lower.path[-1]: self._classes(lower)[classes] for lower, classes in layer.below}
            alike = label_rows([np.zeros(len(layer.classes), np.uint8), *layer.codes.values(), *seen.values()])
            found = [_Profile(_at(layer.codes, row), _at(seen, row)) for row in alike.examples().tolist()]
            layer.profiles = np.array(list(map(self._number, found)))[alike.codes]
        return layer.profiles

    def worlds_below(self, top: int) -> list[_World]:
        """The actual world, and then the members of each class that can be reached from it."""
        things, reached = list(self._numbers), set[int]()
        worlds = [_World(things[top], top)]
        for place, world in enumerate(worlds):
            for within in (within for _, within in world.profile.classes if within not in reached):
                reached.add(within)
                path, members = things[within]
                worlds += [_World(things[n], n, weight, within, path, place) for n, weight in members]
        return worlds

    def _classes(self, layer: Layer) -> Array:
        """The number of each of the viewer's classes."""
        profiles, count = self.profiles(layer), int(layer.classes.max()) + 1
        pairs = label_rows([layer.classes, profiles])
        first = pairs.examples()
        owners, members, weights = layer.classes[first], profiles[first], np.ones(pairs.count, np.int64)
        if layer.weights is not None:
            weights, units = np.zeros(pairs.count, layer.weights.dtype), np.zeros(count, layer.weights.dtype)
            np.add.at(weights, pairs.codes, layer.weights)
            np.gcd.at(units, owners, weights)
            weights //= units[owners]
        # Most classes repeat, which NumPy finds faster than a loop would.
        alike = Labels.of_sets(owners, label_rows([members, np.unique(weights, return_inverse=True)[1]]).codes, count)
        kept = alike.examples()[alike.codes[owners]] == owners
        contents = defaultdict[int, list[tuple[int, int]]](list)
        columns = (each[kept].tolist() for each in (alike.codes[owners], members, weights))
        for label, member, weight in zip(*columns, strict=True):
            contents[label].append((member, weight))
        numbers = [self._number(_Class(layer.path, tuple(sorted(contents[label])))) for label in range(alike.count)]
        found: Array = np.array(numbers)[alike.codes]
        return found

    def _number(self, thing: _Profile | _Class) -> int:
        checkpoint()
        return self._numbers.setdefault(thing, len(self._numbers))


def _at(columns: Mapping[Any, Array], row: int) -> tuple[tuple[Any, int], ...]:
    return tuple((key, int(column[row])) for key, column in columns.items())
