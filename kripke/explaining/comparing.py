"""Bisimilarity of two models, and a formula that tells them apart."""

from bisect import bisect_left
from fractions import Fraction
from functools import reduce
from itertools import groupby
from operator import and_

import numpy as np

from formulas import B, Formula, K, M, all_of, any_of
from formulas import syntax as s
from formulas.recursion import Recursive, unwind
from kripke.errors import InputError, commas
from kripke.explicit.arrays import Array
from kripke.explicit.bisimulation import agreement, orders_in, refinements
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Computed
from kripke.explicit.relations import Clusters, Relation, from_pairs
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored
from kripke.runtime.limits import require_total, rough


def distinguish(first: Structure, second: Structure) -> tuple[Formula, bool] | None:
    """A formula of least modal depth that holds in just one of them, and whether that is the first."""
    first, second = first.compact(), second.compact()
    sides = first.asked().indices(), second.asked().indices() + first.size
    comparison = _Comparison(_union(first, second))
    for in_first, (mine, theirs) in (True, sides), (False, sides[::-1]):
        for blocks in comparison.levels:
            if len(strangers := theirs[~np.isin(blocks.codes[theirs], blocks.codes[mine])]):
                return _negated(unwind(comparison.singling_out(int(strangers[0]), mine.tolist()))), in_first
    return None


def bisimilar_worlds(first: Structure, second: Structure) -> Labels:
    """Bisimilarity on the worlds of the first, followed by those of the second."""
    return _Comparison(_union(first.compact(), second.compact())).levels[-1]


def _negated(formula: Formula) -> Formula:
    """The negation, pushed inwards."""

    def negate(node: s.Node, negated: list[Formula]) -> Formula:
        match node:
            case s.Not(f):
                return f
            case s.Constant(value):
                return s.Constant(not value)
            case s.Junction():
                return (any_of if isinstance(node, s.And) else all_of)(negated)
            case s.Knows(agent) | s.Possible(agent) if not isinstance(node, s.Believes):
                return (M if isinstance(node, s.Knows) else K)(agent, negated[0])
        return ~node if isinstance(node, Formula) else s.TRUE

    return formula.fold(negate)


def has_value(symbol: s.Atom, value: Value) -> Formula:
    if isinstance(value, bool):
        return symbol if value else ~symbol
    if isinstance(value, str):
        return s.Atom(symbol.name, (*symbol.args, value))
    return s.Variable(symbol.name, symbol.args) == Fraction(value or 0)


class _Comparison:
    def __init__(self, union: Structure) -> None:
        self._union, self._evaluation = union, Evaluation(union)
        self._columns = {symbol: union.valuation.column(symbol) for symbol in union.valuation.symbols}
        self._found: dict[tuple[int, int], Formula] = {}
        self.levels: list[Labels] = []
        alike = agreement(self._columns.values(), union.size)
        for blocks in refinements(alike, union.relations.values(), orders_in(union)):
            self.levels.append(blocks)
            require_total(4 * union.size * len(self.levels), f"comparing {rough(union.size)} worlds so deeply")

    def singling_out(self, world: int, others: list[int]) -> Recursive[Formula]:
        """True at the world and false at all the others."""
        parts: list[Formula] = []
        left = Bits.of(others, self._union.size)
        while left:
            parts.append((yield self._between(world, left.first())))
            left &= self._evaluation.truth(parts[-1])
        return reduce(and_, parts) if parts else s.TRUE

    def _between(self, world: int, other: int) -> Recursive[Formula]:
        if (world, other) not in self._found:
            self._found[world, other] = yield from self._difference(world, other)
        return self._found[world, other]

    def _difference(self, world: int, other: int) -> Recursive[Formula]:
        depth = bisect_left(self.levels, True, key=lambda blocks: bool(blocks.codes[world] != blocks.codes[other]))
        if not depth:
            return next(has_value(key, c[world]) for key, c in self._columns.items() if c[world] != c[other])
        blocks = self.levels[depth - 1].codes
        for agent, relation in self._union.relations.items():
            mine, theirs = relation.successors(world), relation.successors(other)
            if len(extra := mine[~np.isin(blocks[mine], blocks[theirs])]):
                return M(agent, (yield self.singling_out(int(extra[0]), theirs.tolist())))
            if len(extra := theirs[~np.isin(blocks[theirs], blocks[mine])]):
                return K(agent, _negated((yield self.singling_out(int(extra[0]), mine.tolist()))))
        for agent in self._union.plausibility:
            ours, others = (self._by_level(agent, each, blocks) for each in (world, other))
            for level, (these, those) in enumerate(zip(ours, others, strict=False)):
                if these.keys() - those.keys():
                    return ~(yield from self._disbelief(agent, ours, level, those))
                if those.keys() - these.keys():
                    return (yield from self._disbelief(agent, others, level, these))
        raise AssertionError("worlds that differ at some depth differ in their successors, or in how they rank them")

    def _by_level(self, agent: str, world: int, blocks: Array) -> list[dict[int, int]]:
        """The blocks that the agent sees, from the most plausible down, each with one of its worlds."""
        seen, ranks = self._union.relation(agent).successors(world), self._union.plausibility[agent].codes
        best: dict[int, int] = {}
        for each in sorted(seen.tolist(), key=ranks.__getitem__):
            best.setdefault(int(blocks[each]), each)
        return [{int(blocks[each]): each for each in tied} for _, tied in groupby(best.values(), ranks.__getitem__)]

    def _disbelief(
        self, agent: str, order: list[dict[int, int]], level: int, rival: dict[int, int]
    ) -> Recursive[Formula]:
        """False with this order. True with one that agrees up to the level, where it has `rival` and lacks a block."""
        rest, excluded = [each for tied in order[level:] for each in tied.values()], list[Formula]()
        for better in (each for tied in order[:level] for each in tied.values()):
            excluded.append(_negated((yield self.singling_out(better, rest))))
        extra = next(each for block, each in order[level].items() if block not in rival)
        denied = _negated((yield self.singling_out(extra, list(rival.values()))))
        return B(agent, denied, given=all_of(dict.fromkeys(excluded)) if excluded else None)


def _union(first: Structure, second: Structure) -> Structure:
    if set(first.agents) != set(second.agents):
        raise InputError(
            f"the models have different agents: the first has {commas(first.agents)};"
            f" the second has {commas(second.agents)}"
        )
    size = first.size + second.size
    symbols = [dict.fromkeys(part.valuation.symbols) for part in (first, second)]
    columns = {}
    # Shared atoms come first, so that the formula can be asked of both models wherever that is possible.
    for symbol in sorted(symbols[0] | symbols[1], key=lambda symbol: not all(symbol in each for each in symbols)):
        left, right = (_column(part, symbol) for part in (first, second))
        if (left.is_boolean, left.is_text) != (right.is_boolean, right.is_text):
            raise InputError(f"{symbol} is not the same kind of variable in both models")
        columns[symbol] = Column(_joined(left.labels, right.labels), [*left.values, *right.values])
    relations = {agent: _beside(first.relation(agent), second.relation(agent)) for agent in first.agents}
    orders = {
        agent: _joined(*(part.plausibility.get(agent, Labels.same(part.size)) for part in (first, second)))
        for agent in first.agents
        if agent in first.plausibility or agent in second.plausibility
    }
    naming = Computed(str, size)
    return Structure(naming, Stored(columns), first.agents, relations, Bits.all(size), {}, plausibility=orders)


def _column(structure: Structure, symbol: s.Atom) -> Column:
    """An atom that a model lacks is false there."""
    try:
        return structure.valuation.column(symbol)
    except InputError:
        return Column.constant(False, structure.size)


def _joined(left: Labels, right: Labels) -> Labels:
    return Labels(np.concatenate([left.codes, right.codes.astype(np.int64) + left.count]), left.count + right.count)


def _beside(left: Relation, right: Relation) -> Relation:
    if isinstance(left, Clusters) and isinstance(right, Clusters):
        members = np.concatenate([left.members.flags(), right.members.flags()])
        return Clusters(_joined(left.labels, right.labels), Bits.where(members))
    shift = len(left.views)
    sources, targets = (np.concatenate([a, b + shift]) for a, b in zip(left.pairs(), right.pairs(), strict=True))
    return from_pairs(sources, targets, shift + len(right.views))
