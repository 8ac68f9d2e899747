"""Shortest chains of worlds, which refute a box or witness a diamond."""

from collections.abc import Mapping, Sequence

import numpy as np

from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.reach import FAR, steps_to
from kripke.explicit.relations import Relation
from kripke.runtime.limits import require_memory, rough

Moves = Mapping[tuple[str, ...], Relation]  # who may take a step, and along which relation
Chain = list[tuple[tuple[str, ...], int]]


def through(hops: Sequence[Moves], start: int, targets: Bits, within: Bits) -> Chain:
    """Take one step of each hop, in order, and end on a target. Steps that stay put are free and left out."""
    size = within.size
    require_memory(4 * size * (len(hops) + 8), f"a chain of {len(hops):,} steps through {rough(size)} worlds")
    everywhere, ruled_out = np.arange(size), ~within.flags()
    costs = [np.where(targets.flags(), 0, FAR).astype(np.int32)]
    for moves in reversed(hops):
        best = np.full(size, FAR, np.int32)
        for relation in moves.values():
            nearest = relation.fold(np.minimum, costs[-1], np.full(relation.views.count, FAR, np.int32))
            staying = np.where(relation.relates(everywhere, everywhere), costs[-1], FAR)
            best = np.minimum(best, np.minimum(staying, nearest[relation.views.codes] + 1))
        best[ruled_out] = FAR
        costs.append(best)

    chain, world = [], start
    for moves, cost in zip(hops, reversed(costs[:-1]), strict=True):
        agents, following = _cheapest_step(moves, world, np.where(everywhere == world, cost, cost + 1))
        if following != world:
            chain.append((agents, following))
        world = following
    return chain


def shortest(moves: Moves, start: int, targets: Bits, within: Bits) -> Chain:
    """Take one or more steps to a target. A step that stays put is left out."""
    cost = np.where(targets.flags(), 0, steps_to(list(moves.values()), targets, within))
    if start in targets:
        cost[start] -= 1  # a loop is shorter than any other step
    chain = [_cheapest_step(moves, start, cost)]
    while cost[chain[-1][1]] > 0:
        chain.append(_cheapest_step(moves, chain[-1][1], cost))
    return [] if chain == [(chain[0][0], start)] else chain


def _cheapest_step(moves: Moves, world: int, cost: Array) -> tuple[tuple[str, ...], int]:
    options = []
    for agents, relation in moves.items():
        if len(successors := relation.successors(world)):
            options.append((agents, int(successors[cost[successors].argmin()])))
    return min(options, key=lambda option: cost[option[1]])
