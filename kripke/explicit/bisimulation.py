"""The coarsest bisimulation, and the quotient by it."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from formulas.syntax import Atom
from formulas.vocabulary import Vocabulary
from kripke.errors import Refusal
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Merged
from kripke.explicit.plausibility import ranked_blocks
from kripke.explicit.relations import Clusters, Relation, from_pairs
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.valuation import Valuation
from kripke.runtime.limits import require_memory, rough
from kripke.runtime.progress import report

WHOLE_PASSES = 30

Orders = Collection[tuple[Relation, Labels]]


def orders_in(structure: Structure) -> Orders:
    """Each plausibility order, with the relation whose views it ranks."""
    return [(structure.relation(agent), ranks) for agent, ranks in structure.plausibility.items()]


def refinements(blocks: Labels, relations: Collection[Relation], orders: Orders = ()) -> Iterator[Labels]:
    """The worlds that agree up to modal depth 0, 1, 2, ... The last is bisimilarity.

    With orders, they must also rank the blocks that they see alike. That is just what conditional belief can tell.
    """
    require_memory(120 * len(blocks), f"finding bisimilar worlds among {rough(len(blocks))}")
    blocks = Labels.rank(blocks.codes, blocks.count)
    while True:
        yield blocks
        report("merging bisimilar worlds", blocks.count, len(blocks))
        finer = blocks
        for relation in relations:
            finer &= _outlooks(relation, blocks)
        for relation, ranks in orders:
            views, met, levels = ranked_blocks(relation, ranks, blocks)
            items = Labels.rank(levels * blocks.count + met, blocks.count**2)
            finer &= Labels.of_sets(views, items.codes, relation.views.count).at(relation.views.codes)
        if finer.count == blocks.count:
            return
        blocks = finer


def bisimilarity(blocks: Labels, relations: Collection[Relation], orders: Orders = ()) -> Labels:
    for depth, finest in enumerate(refinements(blocks, relations, orders)):
        if depth == WHOLE_PASSES and not orders:
            return _following_changes(finest, relations)
    return finest


def _following_changes(start: Labels, relations: Collection[Relation]) -> Labels:
    """In a deep model each pass splits off few worlds, so look again only at those that see one that has moved."""
    require_memory(700 * len(start) * len(relations), f"finding bisimilar worlds among {rough(len(start))}")
    blocks, sizes = start.codes.tolist(), np.bincount(start.codes).tolist()
    views, tables = [relation.views.codes.tolist() for relation in relations], list(map(_lists, relations))
    outlooks = [dict[int, frozenset[int]]() for _ in relations]
    moved = list(range(len(blocks)))
    while moved:
        report("merging bisimilar worlds", len(sizes), len(blocks))
        affected = set[int]()
        for (members, within, holders), known in zip(tables, outlooks, strict=True):
            for view in {view for world in moved for view in within[world]}:
                if known.get(view) != (outlook := frozenset(blocks[world] for world in members[view])):
                    known[view] = outlook
                    affected.update(holders[view])
        parts = defaultdict[tuple[int, Hashable], list[int]](list)
        for world in affected:
            seen = tuple(known.get(own[world]) for own, known in zip(views, outlooks, strict=True))
            parts[blocks[world], seen].append(world)
        moved = []
        for (block, _), worlds in sorted(parts.items(), key=lambda part: len(part[1])):
            if len(worlds) < sizes[block]:  # otherwise it is all that is left, and keeps the number
                sizes[block] -= len(worlds)
                for world in worlds:
                    blocks[world] = len(sizes)
                sizes.append(len(worlds))
                moved += worlds
    return Labels(np.array(blocks), len(sizes))


def _lists(relation: Relation) -> list[dict[int, list[int]]]:
    """The worlds in each view, the views that each world is in, and the worlds that have each view."""
    views, members = relation.contents()
    tables: list[dict[int, list[int]]] = [defaultdict(list) for _ in range(3)]
    pairs = [(views, members), (members, views), (relation.views.codes, np.arange(len(relation.views)))]
    for table, (keys, values) in zip(tables, pairs, strict=True):
        for key, value in zip(keys.tolist(), values.tolist(), strict=True):
            table[key].append(value)
    return tables


def _outlooks(relation: Relation, blocks: Labels) -> Labels:
    """Worlds get the same label when they see the same set of blocks."""
    views, members = relation.contents()
    return Labels.of_sets(views, blocks.codes[members], relation.views.count).at(relation.views.codes)


def agreement(columns: Iterable[Column], size: int) -> Labels:
    """Worlds get the same label when they agree on every column."""
    return Labels.meet((column.merged().labels for column in columns), size)


def contract(structure: Structure, vocabulary: Vocabulary | None = None) -> Structure:
    """Merge the worlds that no formula without D or P tells apart, or none in the given vocabulary."""
    whole = structure.compact()
    if vocabulary is None:
        vocabulary = Vocabulary(tuple(whole.valuation.symbols), tuple(whole.relations), (), probabilities=False)
    losses = replace(whole.losses, advice="ask the original, or name the formula when contracting", probabilities=True)
    if vocabulary.probabilities:
        raise Losses().refusal("P")
    symbols = [Atom(symbol.name, symbol.args) for symbol in vocabulary.symbols]
    relations = {agent: whole.relation(agent) for agent in vocabulary.agents}
    # Bisimulation does not preserve an intersection of relations unless it counts as one more agent.
    pooled = {group: whole.pool(sorted(group)) for group in vocabulary.pools}
    alike = agreement(map(whole.valuation.column, symbols), whole.size)
    whole = replace(whole, plausibility={a: ranks for a, ranks in whole.plausibility.items() if a in relations})
    blocks = bisimilarity(alike, [*relations.values(), *pooled.values()], orders_in(whole))
    blocks = Labels.rank(blocks.examples()[blocks.codes], whole.size)  # keep the order of the worlds
    return replace(
        whole,
        naming=Merged(whole.naming, blocks.codes, blocks.examples()),
        valuation=_Constant(whole.valuation, symbols, blocks, losses),
        relations={agent: quotient(relation, blocks) for agent, relation in relations.items()},
        pooled={group: quotient(relation, blocks) for group, relation in pooled.items()},
        worlds=Bits.all(blocks.count),
        actual={int(blocks.codes[world]): name for world, name in reversed(list(whole.actual.items()))},
        counts=sums(whole.counts, blocks),
        weights=sums(whole.weights, blocks),
        losses=losses,
        plausibility={agent: _merged_ranks(whole, agent, blocks) for agent in whole.plausibility},
    )


def _merged_ranks(whole: Structure, agent: str, blocks: Labels) -> Labels:
    """A block of a bisimulation has the same level in every class or cluster that meets it."""
    _, met, levels = ranked_blocks(whole.relation(agent), whole.plausibility[agent], blocks)
    ranks = np.zeros(blocks.count, np.int64)
    ranks[met] = levels
    if not np.array_equal(ranks[met], levels):
        raise Refusal(f"merging worlds may change what {agent} finds plausible, as that relation is not even K45")
    return Labels.rank(ranks, blocks.count)


def quotient(relation: Relation, blocks: Labels) -> Relation:
    """The relation between the blocks of a bisimulation."""
    if isinstance(relation, Clusters):
        members = Bits.where(blocks.present(relation.members))
        return Clusters(_outlooks(relation, blocks).at(blocks.examples()), members)
    sources, targets = relation.pairs()
    return from_pairs(blocks.codes[sources], blocks.codes[targets], blocks.count)


def sums(amounts: Array | None, blocks: Labels) -> Array:
    totals = np.zeros(blocks.count, np.int64 if amounts is None else amounts.dtype)
    np.add.at(totals, blocks.codes, 1 if amounts is None else amounts)
    return totals


@dataclass(frozen=True)
class _Constant(Valuation):
    """The part of a valuation that is the same throughout each block, and so survives any announcement too."""

    source: Valuation
    kept: Sequence[Atom]
    blocks: Labels
    losses: Losses

    @property
    def changeable(self) -> bool:  # type: ignore[override]
        return self.source.changeable

    @property
    def symbols(self) -> Sequence[Atom]:
        return self.kept

    def column(self, symbol: Atom) -> Column:
        column = self.source.column(symbol).merged()
        merged = column.at(self.blocks.examples())
        if not np.array_equal(merged.labels.codes[self.blocks.codes], column.labels.codes):
            raise self.losses.refusal(str(symbol))
        return merged
