"""The meaning of each operator, computed for all worlds at once."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce

import numpy as np

from formulas import syntax as s
from formulas.actions import action_of, event_model, inputs, is_program, plain
from formulas.errors import unknown_operator
from formulas.programs import has_program
from kripke.errors import InputError, Refusal
from kripke.explicit.bits import Bits, iterate
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.plausibility import most_plausible, promoted
from kripke.explicit.product import Product
from kripke.explicit.reach import reaching
from kripke.explicit.relations import Clusters, Relation
from kripke.explicit.structure import Structure
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough
from kripke.runtime.progress import report

OPERATIONS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


class Evaluation:
    """A structure under the updates in force, with the results found there so far."""

    def __init__(
        self,
        structure: Structure,
        worlds: Bits | None = None,
        told: Mapping[str, Labels] = {},
        plausibility: Mapping[str, Labels] | None = None,
    ) -> None:
        self.structure = structure
        self.worlds = structure.worlds if worlds is None else worlds
        self._told = told  # per agent, what announcements of "whether" let them tell apart
        self.plausibility = structure.plausibility if plausibility is None else plausibility
        self._truths: dict[s.Node, Bits] = {}
        self._values: dict[s.Node, Column] = {}
        self.updates: dict[s.Action, Evaluation] = {}
        self.found_among: dict[tuple[s.Formula, Bits], Bits] = {}
        self.product: Product | None = None  # set if the latest update made new worlds

    def truth(self, formula: s.Formula) -> Bits:
        """The worlds where the formula holds."""
        if formula not in self._truths:
            self._solve(formula)
        return self._truths[formula]

    def among(self, formula: s.Formula, worlds: Bits) -> Bits:
        """Those of these worlds where it holds. Programs are followed only from the worlds that matter for that."""
        if formula in self._truths or not has_program([formula]):
            return self.truth(formula) & worlds
        from kripke.explicit.locally import true_among

        return true_among(self, formula, worlds)

    def holds_at(self, formula: s.Formula, world: int) -> bool:
        if formula in self._truths:
            return world in self._truths[formula]
        return bool(self.among(formula, Bits.of([world], self.worlds.size)))

    def falsity(self, formula: s.Formula) -> Bits:
        return self.worlds - self.truth(formula)

    def value(self, term: s.Term) -> Column:
        if term not in self._values:
            self._solve(term)
        return self._values[term]

    def _truth(self, formula: s.Formula) -> Bits:
        truth, falsity, group = self.truth, self.falsity, self.structure.group
        match formula:
            case s.Constant(value):
                return self.worlds if value else Bits.none(self.worlds.size)
            case s.Atom():
                return self._proposition(formula).true
            case s.Not(f):
                return falsity(f)
            case s.And(operands):
                return reduce(operator.and_, map(truth, operands))
            case s.Or(operands):
                return reduce(operator.or_, map(truth, operands))
            case s.Implies(f, g):
                return falsity(f) | truth(g)
            case s.Iff(f, g):
                return truth(f) ^ falsity(g)
            case s.Believes(agent, f) if agent in self.plausibility:
                return self.box(self.belief(agent, self.worlds), truth(f))
            case s.ConditionalBelief(agent, f, given):
                return self.box(self.belief(agent, truth(given)), truth(f))
            case s.Knows(agent, f):
                return self.box(self.relation(agent), truth(f))
            case s.Possible(agent, f):
                return self.relation(agent).diamond(truth(f))
            case s.KnowsWhether(agent, f):
                return self._settled(self.relation(agent), truth(f))
            case s.KnowsValue(agent, term):
                return self._knows_value(self.relation(agent), self.value(term))
            case s.Everyone(agents, f, times):
                return self._everyone(self.relations(agents), truth(f), times)
            case s.Common(agents, f):
                return self.worlds - reaching(self.relations(agents), falsity(f), self.worlds)
            case s.CommonStar(agents, f):
                return truth(f) - reaching(self.relations(agents), falsity(f), self.worlds)
            case s.Distributed(agents, f):
                return self.box(self.relation(*group(agents)), truth(f))
            case s.AnnouncementBox(f, g):
                return falsity(f) | self.after(formula).truth(g)
            case s.AnnouncementDiamond(f, g):
                return truth(f) & self.after(formula).truth(g)
            case s.AnnouncementWhether(_, g):
                return self.after(formula).truth(g)
            case s.UpdateBox(action) | s.UpdateDiamond(action) if is_program(action):
                return self.among(formula, self.worlds)
            case s.UpdateBox(_, g):
                return self.worlds - self.after(formula).sources(self.after(formula).falsity(g))
            case s.UpdateDiamond(_, g):
                return self.after(formula).sources(self.after(formula).truth(g))
            case s.Compare(sign, left, right):
                return self._number(left).combine(OPERATIONS[sign], self._number(right)).where()
        raise unknown_operator(formula, "the evaluator")

    def _value(self, term: s.Node) -> Column:
        match term:
            case s.Number(value):
                return Column.constant(value.numerator if value.denominator == 1 else value, self.worlds.size)
            case s.Variable(name, args):
                return self.structure.valuation.column(s.Atom(name, args))
            case s.Negative(operand):
                return self._number(operand).map(operator.neg)
            case s.Arithmetic(sign, left, right):
                return self._number(left).combine(OPERATIONS[sign], self._number(right))
            case s.Probability(agent, f, given):
                among = self.worlds if given is None else self.truth(given)
                return self._probability(self.relation(agent), self.truth(f) & among, among)
        raise unknown_operator(term, "the evaluator")

    def box(self, relation: Relation, worlds: Bits) -> Bits:
        """The worlds whose successors are all among these."""
        return self.worlds - relation.diamond(self.worlds - worlds)

    def _settled(self, relation: Relation, worlds: Bits) -> Bits:
        return self.worlds - relation.both(self.worlds & worlds, self.worlds - worlds)

    def _knows_value(self, relation: Relation, column: Column) -> Bits:
        """To know a value is to know each binary digit of its label."""
        labels = column.merged().labels
        known = self.box(relation, column.where(lambda value: value is not None))
        for digit in range((labels.count - 1).bit_length()):
            known &= self._settled(relation, labels.select(np.arange(labels.count) >> digit & 1 == 1))
        return known

    def _everyone(self, relations: Sequence[Relation], worlds: Bits, times: int) -> Bits:
        return iterate(lambda known: reduce(operator.and_, [self.box(r, known) for r in relations]), worlds, times)

    def _probability(self, relation: Relation, event: Bits, among: Bits) -> Column:
        if self.structure.losses.probabilities:
            raise self.structure.losses.refusal("P")
        weights, views = self.structure.weights, relation.views

        def weigh(worlds: Bits) -> list[int]:
            amounts = worlds.flags() if weights is None else np.where(worlds.flags(), weights, 0)
            empty = np.zeros(views.count, np.int64 if weights is None else weights.dtype)
            totals: list[int] = relation.fold(np.add, amounts, empty).tolist()
            return totals

        shares = zip(weigh(event), weigh(among), strict=True)
        return Column(views, [Fraction(part, whole) if whole else None for part, whole in shares])

    def relation(self, *agents: str) -> Relation:
        """What the agents, pooling their knowledge, consider possible. It may still mention ruled-out worlds."""
        relation = self.structure.pool(agents)
        for labels in {self._told[agent] for agent in agents if agent in self._told}:
            relation = relation.refined(labels)
        return relation

    def belief(self, agent: str, among: Bits) -> Relation:
        """Leads to the most plausible of these worlds that the agent considers possible."""
        return most_plausible(self.relation(agent), self.plausibility.get(agent), among)

    def relations(self, group: s.Group) -> list[Relation]:
        return [self.relation(agent) for agent in self.structure.group(group)]

    def after(self, update: s.Announcement | s.Update) -> Evaluation:
        """Where the body of an announcement or update is evaluated."""
        return self.updated(action_of(update))

    def updated(self, action: s.Action) -> Evaluation:
        if action not in self.updates:
            match plain(action):
                case s.Telling("!", _, f):
                    self.updates[action] = Evaluation(self.structure, self.truth(f), self._told, self.plausibility)
                case s.Telling("?!" | "semiprivate", group, f):
                    self.updates[action] = self._split(self.truth(f), group or self.structure.agents)
                case s.Telling("radical" | "conservative") as upgrade:
                    self.updates[action] = self._upgraded(upgrade)
                case _:
                    product = Product.of(self.snapshot(), event_model(action, self.structure.agents), self.column)
                    self.updates[action] = Evaluation(product.structure)
                    self.updates[action].product = product
        return self.updates[action]

    def _split(self, worlds: Bits, group: Sequence[str]) -> Evaluation:
        """Announcing whether cuts every arrow that crosses the line, which treats both answers at once."""
        news = Labels.split(worlds)
        sharper = {labels: labels & news for labels in {self._told[agent] for agent in group if agent in self._told}}
        told = {agent: sharper[self._told[agent]] if agent in self._told else news for agent in group}
        return Evaluation(self.structure, self.worlds, {**self._told, **told}, self.plausibility)

    def _upgraded(self, upgrade: s.Telling) -> Evaluation:
        """An agent without an order starts with all worlds equally plausible."""
        news, orders = self.truth(upgrade.formula), dict(self.plausibility)
        for agent in self.structure.relations:
            if agent in (upgrade.group or self.structure.agents):
                if not self._is_s5(agent):
                    raise Refusal(f"an upgrade reorders the classes of an S5 relation, and that of {agent} is not S5")
                front = news if upgrade.manner == "radical" else self.belief(agent, news).image(self.worlds)
                orders[agent] = promoted(front, orders.get(agent))
        return Evaluation(self.structure, self.worlds, self._told, orders)

    def _is_s5(self, agent: str) -> bool:
        relation = self.relation(agent)
        if not self.worlds or (isinstance(relation, Clusters) and self.worlds <= relation.members):
            return True
        if self.structure.losses.frame:  # a game is S5, though its unfolding has no loops to show that
            if isinstance(self.structure.naming, Product):
                raise Refusal(
                    "an upgrade needs S5, and after an action this reduced model does not show that;"
                    " list every world with --no-reduce, or reduce=False in Python"
                )
            return True
        left = relation.at(self.worlds.indices())
        return isinstance(left, Clusters) and len(left.members) == len(self.worlds)

    def sources(self, worlds: Bits) -> Bits:
        """The worlds before the update from which what really happened leads to one of these."""
        return worlds if self.product is None else self.product.sources(worlds)

    def outcomes(self, worlds: Bits) -> Bits:
        """The worlds to which what really happened leads from these, which are worlds before the update."""
        if (product := self.product) is None:
            return worlds & self.worlds
        return Bits.where(worlds.flags()[product.origins] & np.isin(product.events, product.model.actual))

    def snapshot(self) -> Structure:
        """The structure with the updates in force built in."""
        structure = replace(self.structure.restricted(self.worlds), plausibility=self.plausibility)
        if not self._told:
            return structure
        return replace(
            structure,
            relations={agent: self.relation(agent) for agent in structure.relations},
            pooled=structure.pools_by(lambda group, _: self.relation(*group)),
        )

    def column(self, node: s.Node) -> Column:
        """The value of a formula or a term. A lone name may be either."""
        if isinstance(node, s.Atom):
            return self.structure.valuation.column(node)
        if isinstance(node, s.Formula):
            return Column.truth(self.truth(node))
        assert isinstance(node, s.Term)
        return self.value(node)

    def subformulas(self, roots: Sequence[s.Formula]) -> Iterator[tuple[str, Evaluation, s.Formula]]:
        """Each subformula about these worlds, innermost first: its text, with the updates in force, and its place."""
        stack: list[tuple[str, Evaluation, s.Node, bool]] = [("", self, root, False) for root in reversed(roots)]
        seen = set()
        while stack:
            context, place, node, ready = stack.pop()
            if ready and isinstance(node, s.Formula):
                yield f"{node}{context}", place, node
            elif not ready and (place, node) not in seen and place.structure is self.structure:
                seen.add((place, node))
                stack.append((context, place, node, True))
                for inner, child in reversed(list(place._needs(node))):
                    update = "" if inner is place else f"  after [{action_of(node)}]"
                    stack.append((update + context, inner, child, False))

    def _proposition(self, atom: s.Atom) -> Column:
        column = self.structure.valuation.column(atom)
        if column.is_text:
            example = s.Atom(atom.name, (*atom.args, str(column.values[0])))
            raise InputError(f"{atom} has text as its value; ask for one, as in {example}")
        if not column.is_boolean:
            raise InputError(f"{atom} is a number; compare it, as in {atom} = 1 (in brackets inside <! ... >)")
        return column

    def _number(self, term: s.Term) -> Column:
        column = self.value(term)
        if isinstance(term, s.Variable) and column.is_text:
            self._proposition(s.Atom(term.name, term.args))
        return column

    def _solve(self, root: s.Node) -> None:
        """Work upwards from the leaves, so that each clause finds its operands ready and nothing recurses."""
        size, total, done = self.worlds.size, _check_memory(root, self.worlds.size), 0
        stack = [(self, root, self._needs(root))]
        while stack:
            place, node, needs = stack[-1]
            needed = next(((e, n) for e, n in needs if n not in e._truths and n not in e._values), None)
            if needed is not None:
                stack.append((*needed, needed[0]._needs(needed[1])))
                continue
            if isinstance(node, s.Formula):
                place._truths[node] = place._truth(node) & place.worlds
            else:
                place._values[node] = place._value(node)
            stack.pop()
            done += 1
            if size > 100_000:
                report(f"checking {size:,} worlds", min(done, total), total)
            else:
                checkpoint()

    def _needs(self, node: s.Node) -> Iterator[tuple[Evaluation, s.Node]]:
        if isinstance(node, s.Update) and is_program(node.action):
            return  # its search evaluates the parts
        if isinstance(node, s.Announcement | s.Update):
            yield from ((self, part) for part in inputs(action_of(node)))
            yield self.after(node), node.body
        else:
            yield from ((self, child) for child in node.children)


def _check_memory(root: s.Node, size: int) -> int:
    """Refuse a formula whose kept results would not fit. Returns the number of its distinct parts."""
    nodes = list(root.walk())
    columns = sum(isinstance(node, s.Arithmetic | s.Probability | s.AnnouncementWhether | s.Update) for node in nodes)
    require_memory(
        size * len(nodes) // 8 + 2 * size * columns, f"a formula of {len(nodes):,} parts on {rough(size)} worlds"
    )
    return len(nodes)
