"""Where one or more steps lead, in near-linear time: the heart of common knowledge."""

from collections.abc import Sequence

import numpy as np

from kripke.explicit import arrays
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.explicit.relations import Clusters, Pairs, Relation
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough

FAR = np.iinfo(np.int32).max // 2  # the distance to what cannot be reached


def reaching(relations: Sequence[Relation], targets: Bits, within: Bits) -> Bits:
    """The worlds with a path of one or more steps to a target, staying within the given worlds."""
    if _all_partitions(relations, within):
        return _components_around(relations, targets, within)
    return Bits.where(steps_to(relations, targets, within) < FAR) & within


def reached(relations: Sequence[Relation], origins: Bits, within: Bits) -> Bits:
    """The worlds at the end of such a path from an origin."""
    if _all_partitions(relations, within):
        return _components_around(relations, origins, within)
    return Bits.where(_steps(*_arcs(relations, within), origins) < FAR) & within


def _all_partitions(relations: Sequence[Relation], within: Bits) -> bool:
    return all(isinstance(relation, Clusters) and within <= relation.members for relation in relations)


def _components_around(relations: Sequence[Relation], worlds: Bits, within: Bits) -> Bits:
    classes = relations[0].views
    component = _component_of_class([relation.views for relation in relations], within)
    hit = np.zeros(classes.count, bool)
    hit[component[classes.present(worlds)]] = True
    return classes.select(hit[component]) & within


def _component_of_class(partitions: Sequence[Labels], within: Bits) -> Array:
    """For each class of the first partition, the lowest such class in its connected component."""
    first, *others = partitions
    roots = np.arange(first.count)
    for other in others:
        roots = np.concatenate([roots, first.count + np.arange(other.count)])
        for left, right in _links(first, other, within):
            roots = connect(roots, left, right)
        roots = roots[: first.count]
    return roots


def _links(first: Labels, other: Labels, within: Bits) -> list[Pairs]:
    """Pairs that join each class of one partition to the classes of the other that share a world with it."""
    if arrays.worth_compiling(len(first)):
        from kripke.explicit import compiled

        forests = compiled.forests(first.codes, other.codes, first.count, first.count + other.count, within.words)
        return [(np.arange(len(parents)), parents) for parents in forests]
    flags = within.flags()
    return [(first.codes[flags], other.codes[flags].astype(np.int64) + first.count)]


def connect(roots: Array, left: Array, right: Array) -> Array:
    """Join each left node to its right node. `roots` gives each node the lowest node of its component."""
    while (apart := (left := roots[left]) != (right := roots[right])).any():
        checkpoint()
        left, right = left[apart], right[apart]
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
    return roots


def steps_to(relations: Sequence[Relation], targets: Bits, within: Bits) -> Array:
    """For each world, the fewest steps (one or more) to a target, or FAR. Paths stay within the given worlds."""
    tails, heads, nodes = _arcs(relations, within)
    return _steps(heads, tails, nodes, targets)


def _arcs(relations: Sequence[Relation], within: Bits) -> tuple[Array, Array, int]:
    """Each step as two arcs, from a world to its view and on to a world in it. A cluster's arrows are never listed."""
    require_memory(100 * within.size * len(relations), f"searching paths through {rough(within.size)} worlds")
    inside, flags = within.indices(), within.flags()
    tails, heads, nodes = [], [], within.size
    for relation in relations:
        views, members = relation.contents()
        tails += [inside, nodes + views[flags[members]]]
        heads += [nodes + relation.views.codes[inside].astype(np.int64), members[flags[members]]]
        nodes += relation.views.count
    return np.concatenate(tails), np.concatenate(heads), nodes


def _steps(tails: Array, heads: Array, nodes: int, origins: Bits) -> Array:
    search = _breadth_first
    if len(tails) >= arrays.INTERPRET_BELOW:
        from kripke.explicit import compiled

        search = compiled.jit(search)
    arcs = search(arrays.offsets(tails, nodes), heads[np.argsort(tails, kind="stable")], origins.indices())
    return np.where(arcs > 0, arcs // 2, FAR)[: origins.size]


def _breadth_first(starts: Array, heads: Array, origins: Array) -> Array:
    """Each node's distance from the origins by one or more arcs, or 0 if there is no such path."""
    distance = np.zeros(len(starts) - 1, np.int64)
    queue, end = np.empty(len(origins) + len(distance), np.int64), len(origins)
    queue[:end] = origins
    place = 0
    while place < end:
        node = queue[place]
        further = 1 if place < len(origins) else distance[node] + 1
        for head in heads[starts[node] : starts[node + 1]]:
            if not distance[head]:
                distance[head], queue[end] = further, head
                end += 1
        place += 1
    return distance
