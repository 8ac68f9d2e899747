"""Where a relation breaks each frame property."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from formulas.syntax import Action
from kripke.errors import commas
from kripke.explicit.bits import Bits
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.relations import Clusters, Relation
from kripke.runtime.limits import require_memory, rough


def breaking(relation: Relation, name: str) -> Bits:
    """The worlds w that start a counterexample to the property, such as w R v without v R w."""
    size = len(relation.views)
    everywhere, serial = Bits.all(size), relation.diamond(Bits.all(size))
    if name == "serial":
        return everywhere - serial
    if isinstance(relation, Clusters):
        outside = everywhere - relation.members
        return {"reflexive": outside, "symmetric": outside & serial}.get(name, Bits.none(size))
    sources, targets = relation.pairs()
    if name == "reflexive":
        return everywhere - Bits.of(sources[sources == targets], size)
    if name == "symmetric":
        return Bits.of(sources[~relation.relates(targets, sources)], size)
    require_memory(200 * len(sources), f"comparing {rough(len(sources))} arrows")
    seen = cache(lambda world: frozenset(relation.successors(world).tolist()))
    inner, outer = (targets, sources) if name == "transitive" else (sources, targets)
    broken = [not seen(a) <= seen(b) for a, b in zip(inner.tolist(), outer.tolist(), strict=True)]
    return Bits.of(sources[np.array(broken, bool)], size)


def departures(start: Evaluation) -> Iterator[str]:
    """A sentence for each update evaluated so far that left S5 or KD45."""
    stack = [start]
    while stack:
        before = stack.pop()
        for action, after in before.updates.items():
            yield from departure(before, action, after)
            stack.append(after)


def departure(before: Evaluation, action: Action, after: Evaluation) -> Iterator[str]:
    if before.structure.losses.frame:
        return
    if after.structure is before.structure and all(
        isinstance(relation, Clusters) and before.worlds <= relation.members
        for relation in before.structure.relations.values()
    ):
        return  # no announcement takes a partition out of S5

    def is_k45(agent: str) -> bool:
        return isinstance(after.relation(agent).at(after.worlds.indices()), Clusters)

    yield from leaving(action, _standing(before), _standing(after), is_k45)


def leaving(action: Action, old: dict[str, int], new: dict[str, int], is_k45: Callable[[str], bool]) -> Iterator[str]:
    """The sentence, if there is one, from each agent's standing before and after."""
    if min(new.values(), default=2) < (top := min(old.values(), default=2)):
        left = " and ".join(["KD45", "S5"][min(new.values()) : top][::-1])
        worst = min(new, key=new.__getitem__)
        culprits = commas(agent for agent in new if new[agent] == new[worst])
        fault = "serial" if is_k45(worst) else "transitive and Euclidean"
        if new[worst]:
            fault = "reflexive"
        yield f"[{action}] leaves {left}: not {fault} for {culprits}"


def _standing(place: Evaluation) -> dict[str, int]:
    """Per agent: 2 for S5, 1 for KD45, and 0 for neither."""
    worlds, standing = place.worlds.indices(), {}
    if not len(worlds):
        return {}
    for agent in place.structure.relations:
        relation = place.relation(agent).at(worlds)
        clustered = isinstance(relation, Clusters)
        standing[agent] = sum(clustered and not breaking(relation, name) for name in ("serial", "reflexive"))
    return standing
