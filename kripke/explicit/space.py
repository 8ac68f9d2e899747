"""All the situations that a search has met, as one structure in which bisimilar worlds are one.

What holds at a world, now and after any action, depends only on the worlds that it leads to. So many situations can
lie side by side in one structure, and one update or one evaluation serves them all. For the same reason a world that is
bisimilar to an earlier one needs no second look, provided that the bisimulation keeps what the search asks: it counts
each group under D as an agent, heeds the plausibility orders for B, and compares the weights in each view for P.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from formulas import syntax as s
from formulas.vocabulary import Vocabulary
from kripke.explicit.arrays import Array
from kripke.explicit.bisimulation import agreement, bisimilarity, contract, orders_in
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Computed, Merged
from kripke.explicit.reach import reached
from kripke.explicit.relations import Clusters, Relation, from_pairs
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough

Pointed = tuple[Structure, Array]  # a structure, and those of its worlds that matter


@dataclass(frozen=True)
class _Fixed(Stored):
    changeable = False


class Space:
    """It serves the formulas and actions in `root`. A world keeps its number as the space grows."""

    def __init__(self, root: s.Node, start: Structure) -> None:
        if start.losses.frame:
            raise start.losses.refusal("what holds after any number of actions")
        self._vocabulary = Vocabulary.of([root], start.agents)
        self._ranked = any(isinstance(node, s.Believes | s.ConditionalBelief) for node in root.walk())
        self._start = start
        self._known: list[Structure] = []  # at most one

    def around(self, worlds: Array) -> Pointed:
        """The part that these worlds lead to, and their numbers there."""
        return self._generated(self._known[0], worlds)

    def add(self, found: Sequence[Pointed]) -> list[Array]:
        """Take these worlds in. Returns their numbers, which are old ones for worlds that are nothing new."""
        parts = {place: self._generated(*each) for place, each in enumerate(found) if len(each[1])}
        numbers = [worlds for _, worlds in found]
        if parts:
            whole = self._joined([*self._known, *(part for part, _ in parts.values())])
            first = old = sum(known.size for known in self._known)
            for place, (part, worlds) in parts.items():
                numbers[place], first = worlds + first, first + part.size
            merged, renumbered = self._merged(whole, old, np.concatenate(numbers))
            self._known = [self._joined([merged])]  # a copy lets go of the unmerged worlds
            numbers = [renumbered[worlds] for worlds in numbers]
        return numbers

    def _relations(self, structure: Structure) -> list[Relation]:
        pools = (structure.pool(sorted(group)) for group in self._vocabulary.pools)
        return [*map(structure.relation, self._vocabulary.agents), *pools]

    def _reach(self, structure: Structure, worlds: Array) -> Bits:
        origins, relations = Bits.of(worlds, structure.size), self._relations(structure)
        return origins | reached(relations, origins, structure.worlds) if relations else origins

    def _generated(self, structure: Structure, worlds: Array) -> Pointed:
        kept = self._reach(structure, worlds).indices()
        return structure if len(kept) == structure.size else structure.at(kept), kept.searchsorted(worlds)

    def _joined(self, parts: Sequence[Structure]) -> Structure:
        """Side by side, with only what the search reads."""
        words, size = self._vocabulary, sum(part.size for part in parts)
        require_memory(size * (200 + 40 * len(words.agents) + 8 * len(words.atoms)), f"searching {rough(size)} worlds")
        columns = {atom: _column([part.valuation.column(atom) for part in parts]) for atom in words.atoms}
        ordered = [agent for agent in words.agents if self._ranked and any(agent in p.plausibility for p in parts)]
        return Structure(
            naming=Computed(str, size),
            valuation=(Stored if self._start.valuation.changeable else _Fixed)(columns),
            agents=self._start.agents,
            relations={agent: _relation([part.relation(agent) for part in parts]) for agent in words.agents},
            worlds=Bits.all(size),
            actual={},
            weights=np.concatenate(list(map(_weights, parts))) if words.probabilities else None,
            pooled={group: _relation([part.pool(sorted(group)) for part in parts]) for group in words.pools},
            losses=self._start.losses,
            plausibility={
                agent: _labels([part.plausibility.get(agent, Labels.same(part.size)) for part in parts])
                for agent in ordered
            },
        )

    def _merged(self, whole: Structure, old: int, pointed: Array) -> tuple[Structure, Array]:
        """What is worth keeping, and for each of the pointed worlds its number there. The first `old` stay."""
        any_shape = not all(isinstance(whole.relation(agent), Clusters) for agent in whole.plausibility)
        if not (self._vocabulary.probabilities or any_shape):
            merged = contract(whole, self._vocabulary)
            assert isinstance(merged.naming, Merged)
            if np.array_equal(merged.naming.blocks[:old], np.arange(old)):
                return merged, merged.naming.blocks.astype(np.int64)
        # One weight or rank for a block may not suit every view that meets it. So its first world stands for it.
        blocks = self._blocks(whole)
        first = blocks.examples()[blocks.codes]
        kept = self._reach(whole, first[pointed]).flags()
        kept[:old] = True
        return whole.at(np.flatnonzero(kept)), (np.cumsum(kept) - 1)[first]

    def _blocks(self, whole: Structure) -> Labels:
        blocks = agreement(map(whole.valuation.column, self._vocabulary.atoms), whole.size)
        while True:
            finer = blocks = bisimilarity(blocks, self._relations(whole), orders_in(whole))
            for relation in whole.relations.values() if self._vocabulary.probabilities else ():
                finer &= _odds(relation, blocks, _weights(whole))
            if finer.count == blocks.count:
                return blocks
            blocks = finer


def _odds(relation: Relation, blocks: Labels, weights: Array) -> Labels:
    """Worlds get the same label when they give each block the same probability."""
    views, members = relation.contents()
    require_memory(400 * len(members), f"comparing the odds of {rough(len(blocks))} worlds")
    masses = defaultdict[int, Counter[int]](Counter)
    for view, block, weight in zip(views.tolist(), blocks.codes[members].tolist(), weights[members], strict=True):
        masses[view][block] += weight

    def shares(mass: Counter[int]) -> frozenset[tuple[int, Fraction]]:
        checkpoint()
        total = mass.total() or 1
        return frozenset((block, Fraction(weight, total)) for block, weight in mass.items())

    return Labels.of(shares(masses[view]) for view in range(relation.views.count)).at(relation.views.codes)


def _weights(structure: Structure) -> Array:
    return np.ones(structure.size, object) if structure.weights is None else structure.weights.astype(object)


def _labels(parts: Sequence[Labels]) -> Labels:
    """No two parts share a label, and each keeps its order."""
    starts = np.cumsum([0, *(part.count for part in parts)])
    codes = [part.codes.astype(np.int64) + start for part, start in zip(parts, starts, strict=False)]
    return Labels(np.concatenate(codes), int(starts[-1]))


def _column(parts: Sequence[Column]) -> Column:
    return Column(_labels([part.labels for part in parts]), [value for part in parts for value in part.values]).merged()


def _relation(parts: Sequence[Relation]) -> Relation:
    if len(clusters := [part for part in parts if isinstance(part, Clusters)]) == len(parts):
        members = np.concatenate([part.members.flags() for part in clusters])
        return Clusters(_labels([part.labels for part in clusters]), Bits.where(members))
    starts = np.cumsum([0, *(len(part.views) for part in parts)])
    arrows = [np.stack(part.pairs()).astype(np.int64) + start for part, start in zip(parts, starts, strict=False)]
    sources, targets = np.concatenate(arrows, axis=1)
    return from_pairs(sources, targets, int(starts[-1]))
