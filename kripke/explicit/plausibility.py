"""Plausibility orders. Each world has a *rank*, and of the worlds in one view, those with the lowest are believed."""

import numpy as np

from kripke.explicit.arrays import Array, distinct, index_type, offsets
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.explicit.relations import Clusters, Edges, Relation
from kripke.runtime.limits import require_memory, rough


def most_plausible(relation: Relation, ranks: Labels | None, among: Bits) -> Relation:
    """Only the arrows to the best of these worlds in each view. Without ranks, all are as good."""
    if ranks is None:
        ranks = Labels.same(among.size)
    require_memory(16 * among.size, f"ranking {rough(among.size)} worlds")
    views, kind, flags = relation.views, index_type(ranks.count), among.flags()
    counted = np.where(flags, ranks.codes.astype(kind), ranks.count)
    lowest = relation.fold(np.minimum, counted, np.full(views.count, ranks.count, kind))[views.codes]
    if isinstance(relation, Clusters):
        return Clusters(views, relation.members & among & Bits.where(counted == lowest))
    sources, targets = relation.pairs()
    best = flags[targets] & (counted[targets] == lowest[sources])
    return Edges(sources[best], targets[best], among.size)


def promoted(worlds: Bits, ranks: Labels | None) -> Labels:
    """With these worlds before all others, and the order on each side as it was."""
    behind = Labels.split(Bits.all(worlds.size) - worlds)
    if ranks is None:
        return behind
    return Labels.rank(behind.codes.astype(index_type(2 * ranks.count)) * ranks.count + ranks.codes, 2 * ranks.count)


def levels(views: Array, ranks: Array) -> Array:
    """For worlds with these views and ranks, how many better ranks occur in the same view."""
    span = int(ranks.max(initial=0)) + 1
    keys = views.astype(np.int64) * span + ranks
    occurring = distinct(keys)
    found: Array = occurring.searchsorted(keys) - offsets(occurring // span, int(views.max(initial=0)) + 1)[views]
    return found


def ranks_from_zero(relation: Relation, ranks: Labels, worlds: Bits, wanted: Bits) -> dict[int, int]:
    """For the wanted worlds that are considered possible. Each class or cluster counts 0, 1, 2, ... by itself."""
    require_memory(64 * len(worlds) + 200 * len(wanted), f"ranking {rough(len(worlds))} worlds")
    seen = (relation.image(worlds) & worlds).indices()
    views = relation.views.codes[seen] if isinstance(relation, Clusters) else np.zeros_like(seen)
    kept = wanted.flags()[seen]
    return dict(zip(seen[kept].tolist(), levels(views, ranks.codes[seen])[kept].tolist(), strict=True))


def ranked_blocks(relation: Relation, ranks: Labels, blocks: Labels) -> tuple[Array, Array, Array]:
    """Each view, a block that it meets, and that block's level there.

    A block is as plausible as its best world. No formula can tell that it has worse ones too.
    """
    views, members = relation.contents()
    order = np.argsort(ranks.codes[members], kind="stable")
    keys, first = np.unique((views.astype(np.int64) * blocks.count + blocks.codes[members])[order], return_index=True)
    views, met = np.divmod(keys, blocks.count)
    return views, met, levels(views, ranks.codes[members[order[first]]])
