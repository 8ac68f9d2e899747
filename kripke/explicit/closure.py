"""The least relation that contains a given one and has chosen properties."""

from collections.abc import Collection

import numpy as np

from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.explicit.reach import connect
from kripke.explicit.relations import Clusters, Pairs, Relation, from_pairs
from kripke.runtime.limits import require_total, rough


def close(relation: Relation, properties: Collection[str]) -> Relation:
    """Seriality has no least closure; a world left without a successor gets a loop."""
    size = len(relation.views)
    sources, targets = relation.pairs()
    if "reflexive" in properties:
        sources, targets = _with_loops(sources, targets, np.arange(size))
    if "symmetric" in properties:
        sources, targets = np.concatenate([sources, targets]), np.concatenate([targets, sources])
    if "serial" in properties:
        sources, targets = _with_loops(sources, targets, (Bits.all(size) - Bits.of(sources, size)).indices())

    transitive, euclidean = "transitive" in properties, "euclidean" in properties
    two_way = "symmetric" in properties or (euclidean and "reflexive" in properties)
    if (transitive and euclidean) or (two_way and (transitive or euclidean)):
        # Everything that is connected then sees the same worlds: those that anything in it saw.
        return Clusters(Labels.rank(connect(np.arange(size), sources, targets), size), Bits.of(targets, size))
    if transitive:
        sources, targets = _transitive(sources, targets, size)
    if euclidean:
        sources, targets = _euclidean(sources, targets, size)
    return from_pairs(sources, targets, size)


def _with_loops(sources: Array, targets: Array, worlds: Array) -> Pairs:
    return np.concatenate([sources, worlds]), np.concatenate([targets, worlds])


def _transitive(sources: Array, targets: Array, size: int) -> Pairs:
    successors: list[list[int]] = [[] for _ in range(size)]
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        successors[source].append(target)
    closed: dict[int, Array] = {}
    arrows = 0
    for world in reversed(range(size)):
        reached, stack = set(), list(successors[world])
        while stack:
            if (other := stack.pop()) not in reached:
                reached.add(other)
                if other in closed:
                    reached.update(closed[other].tolist())
                else:
                    stack += successors[other]
        closed[world] = np.fromiter(reached, np.int64, len(reached))
        arrows += len(reached)
        require_total(64 * arrows, f"a transitive closure of more than {rough(arrows)} arrows")
    return np.repeat(list(closed), [len(row) for row in closed.values()]), np.concatenate(list(closed.values()))


def _euclidean(sources: Array, targets: Array, size: int) -> Pairs:
    """The connected worlds that are seen come to see each other. The rest keep their arrows."""
    seen = Bits.of(targets, size)
    clusters = Clusters(Labels.rank(connect(np.arange(size), sources, targets), size), seen)
    inner_sources, inner_targets = clusters.pairs()
    inner = seen.flags()[inner_sources]
    return np.concatenate([sources, inner_sources[inner]]), np.concatenate([targets, inner_targets[inner]])
