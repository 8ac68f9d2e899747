"""The semantics as a textbook gives them: sets of worlds, sets of successors, and no tricks."""

import operator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from formulas import syntax as s

OPERATIONS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


@dataclass
class Kripke:
    worlds: set
    successors: dict  # agent -> world -> set of worlds
    value: object  # (world, name, args) -> value
    weight: object = lambda world: 1
    rank: object = lambda agent, world: 0  # lower is more plausible

    def _repr_pretty_(self, printer, cycle):
        printer.text(f"<{len(self.worlds)} worlds>")

    def restricted(self, worlds):
        return replace(
            self, worlds=worlds, successors={a: {w: r[w] & worlds for w in worlds} for a, r in self.successors.items()}
        )

    def step(self, group, worlds):
        return {v for w in worlds for agent in group or self.successors for v in self.successors[agent][w]}

    def reachable(self, group, world):
        found = self.step(group, {world})
        while not (more := self.step(group, found)) <= found:
            found |= more
        return found

    def pooled(self, group, world):
        return set.intersection(*(self.successors[agent][world] for agent in group or self.successors))

    def best(self, agent, worlds):
        lowest = min((self.rank(agent, w) for w in worlds), default=0)
        return {w for w in worlds if self.rank(agent, w) == lowest}

    def upgraded(self, upgrade):
        true, ranks = self.where(upgrade.formula), {}
        for a, R in self.successors.items():
            for w in self.worlds:
                front = true if upgrade.manner == "radical" else self.best(a, R[w] & true)
                ranks[a, w] = (a in (upgrade.group or self.successors) and w not in front, self.rank(a, w))
        return replace(self, rank=lambda agent, world: ranks[agent, world])

    def where(self, formula):
        W, R, where = self.worlds, self.successors, self.where
        match formula:
            case s.Constant(value):
                return set(W) if value else set()
            case s.Atom(name, args):
                return {w for w in W if self.value(w, name, args)}
            case s.Not(f):
                return W - where(f)
            case s.And(operands):
                return set.intersection(*map(where, operands))
            case s.Or(operands):
                return set.union(*map(where, operands))
            case s.Implies(f, g):
                return (W - where(f)) | where(g)
            case s.Iff(f, g):
                return W - (where(f) ^ where(g))
            case s.Believes(a, f):
                return where(s.ConditionalBelief(a, f, s.TRUE))
            case s.ConditionalBelief(a, f, g):
                true, given = where(f), where(g)
                return {w for w in W if self.best(a, R[a][w] & given) <= true}
            case s.Knows(a, f):
                true = where(f)
                return {w for w in W if R[a][w] <= true}
            case s.Possible(a, f):
                return where(~s.Knows(a, ~f))
            case s.KnowsWhether(a, f):
                true = where(f)
                return {w for w in W if R[a][w] <= true or not R[a][w] & true}
            case s.KnowsValue(a, t):
                value = self.values(t)
                return {w for w in W if len(seen := {value[v] for v in R[a][w]}) <= 1 and None not in seen}
            case s.Everyone(group, f, times):
                true = where(f)
                for _ in range(times):
                    true = {w for w in W if self.step(group, {w}) <= true}
                return true
            case s.Common(group, f):
                true, common = where(f), set(W)  # the greatest set with common = E (f & common)
                while True:
                    both = true & common
                    if (known := {w for w in W if all(R[a][w] <= both for a in group or R)}) == common:
                        return common
                    common = known
            case s.CommonStar(group, f):
                return where(f) & where(s.Common(group, f))
            case s.Distributed(group, f):
                true = where(f)
                return {w for w in W if self.pooled(group, w) <= true}
            case s.AnnouncementBox(f, g):
                true = where(f)
                return (W - true) | self.restricted(true).where(g)
            case s.AnnouncementDiamond(f, g):
                return self.restricted(where(f)).where(g)
            case s.AnnouncementWhether(f, g):
                true = where(f)
                return self.restricted(true).where(g) | self.restricted(W - true).where(g)
            case s.UpdateBox(action, g):
                return W - where(s.UpdateDiamond(action, ~g))
            case s.UpdateDiamond(s.Named(_, None, s.Telling() | s.Program() as meaning), g):
                return where(s.UpdateDiamond(meaning, g))
            case s.UpdateDiamond(s.Telling("!", _, f), g):
                return where(s.AnnouncementDiamond(f, g))
            case s.UpdateDiamond(s.Telling("?!", _, f), g):
                return where(s.AnnouncementWhether(f, g))
            case s.UpdateDiamond(s.Sequence(parts), g):
                for part in reversed(parts):
                    g = s.UpdateDiamond(part, g)
                return where(g)
            case s.UpdateDiamond(s.Choice(parts), g):
                return set().union(*(where(s.UpdateDiamond(part, g)) for part in parts))
            case s.UpdateDiamond(s.Power(part, times), g):
                return where(s.UpdateDiamond(s.Sequence((part,) * times), g))
            case s.UpdateDiamond(s.Star(part), g):
                # At most three rounds. That is exact for public announcements about four worlds, or about plain facts.
                return set().union(*(where(s.UpdateDiamond(s.Power(part, n), g)) for n in range(4)))
            case s.UpdateDiamond(s.Telling("radical" | "conservative") as upgrade, g):
                return self.upgraded(upgrade).where(g)
            case s.UpdateDiamond(action, g):
                product, actual = self.updated(action)
                return {w for w, event in product.where(g) if event in actual}
            case s.Compare(sign, left, right):
                return {w for w, true in self.apply(sign, left, right).items() if true}
        raise TypeError(formula)

    def updated(self, action):
        """The product update, and the events that really happen."""
        pre, sees, post, actual = spelled_out(action, self.successors)
        worlds = {(w, e) for e in pre for w in self.where(pre[e])}
        successors = {
            a: {(w, e): {(v, d) for v in R[w] for d in sees[a][e]} & worlds for w, e in worlds}
            for a, R in self.successors.items()
        }
        changed = {
            key: self.values(new)
            if isinstance(new, s.Term)
            else {w: w in true for true in [self.where(new)] for w in self.worlds}
            for key, new in post.items()
        }

        def value(world, name, args):
            w, e = world
            return changed[e, name][w] if (e, name) in changed else self.value(w, name, args)

        return Kripke(worlds, successors, value, lambda w: self.weight(w[0]), lambda a, w: self.rank(a, w[0])), actual

    def values(self, term):
        match term:
            case s.Number(value):
                return dict.fromkeys(self.worlds, value)
            case s.Variable(name, args):
                return {w: self.value(w, name, args) for w in self.worlds}
            case s.Negative(t):
                return self.apply("-", s.Number(Fraction(0)), t)
            case s.Arithmetic(sign, left, right):
                return self.apply(sign, left, right)
            case s.Probability(a, f, g):
                true, given = self.where(f), self.where(s.TRUE if g is None else g)
                R = {w: self.successors[a][w] & given for w in self.worlds}
                return {w: Fraction(self.mass(R[w] & true), self.mass(R[w])) if R[w] else None for w in self.worlds}
        raise TypeError(term)

    def mass(self, worlds):
        return sum(map(self.weight, worlds))

    def apply(self, sign, left, right):
        a, b = self.values(left), self.values(right)
        return {w: None if a[w] is None or b[w] is None else OPERATIONS[sign](a[w], b[w]) for w in self.worlds}


def spelled_out(action, agents):
    """An action's preconditions, who sees which events from which, its changes, and its actual events."""
    if isinstance(action, s.Named):
        events, arrows = action.meaning.events, dict(action.meaning.arrows)
        sees = {a: {e: {d for c, d in arrows[a] if c == e} for e in range(len(events))} for a in agents}
        post = {(e, c.symbol.name): c.value for e, event in enumerate(events) for c in event.changes}
        actual = action.meaning.actual if action.event is None else [[e.name for e in events].index(action.event)]
        return {e: event.precondition for e, event in enumerate(events)}, sees, post, actual
    f, alert, fooled, unsure = action.formula, {0: {0}, 1: {1}}, {0: {1}, 1: {1}}, {0: {0, 1}, 1: {0, 1}}
    first, second, insiders, outsiders, actual = {
        "private": (f, s.TRUE, alert, fooled, [0]),
        "semiprivate": (f, ~f, alert, unsure, [0, 1]),
        "lie": (~f, f, fooled, alert, [0]),
    }[action.manner]
    return (
        {0: first, 1: second},
        {a: insiders if a in (action.group or agents) else outsiders for a in agents},
        {},
        actual,
    )


def from_document(document):
    """A model file whose worlds are tables and whose relations are edges."""
    worlds, weights = document["worlds"], document.get("weights", {})
    successors = {
        agent: {w: {v for u, v in relation["edges"] if u == w} for w in worlds}
        for agent, relation in document["relations"].items()
    }

    def rank(agent, world):
        return document["relations"][agent].get("plausibility", {}).get(world, 0)

    return Kripke(set(worlds), successors, lambda w, name, _: worlds[w][name], lambda w: weights.get(w, 1), rank)


def all_deals(cards, sizes):
    """Each deal is a tuple of hands, and the last is the stock."""
    if not sizes:
        return [(frozenset(cards),)]
    return [
        (frozenset(hand), *rest)
        for hand in combinations(cards, sizes[0])
        for rest in all_deals([card for card in cards if card not in hand], sizes[1:])
    ]


def matches(card, name):
    return name in (card, card[0], {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}[card[1]])


def from_deal(cards, sizes):
    deals = all_deals(cards, sizes)

    def value(deal, name, args):
        hand = () if args[0] == "table" else deal[-1 if args[0] == "stock" else int(args[0]) - 1]
        held = sum(matches(card, args[1]) for card in hand)
        return held if name == "count" else held > 0

    successors = {str(p + 1): {d: {e for e in deals if e[p] == d[p]} for d in deals} for p in range(len(sizes))}
    return Kripke(set(deals), successors, value)


def read_deal(name):
    hands = dict(part.split(":") for part in name.split(" | "))
    return tuple(frozenset(hand.split()) for hand in (hands | {"stock": hands.get("stock", "")}).values())


def write_deal(deal):
    return [sorted(hand) for hand in deal[:-1]]


def closure(edges, worlds, properties):
    edges = set(edges)
    while True:
        more = set()
        if "reflexive" in properties:
            more |= {(w, w) for w in worlds}
        if "symmetric" in properties:
            more |= {(v, w) for w, v in edges}
        if "transitive" in properties:
            more |= {(w, u) for w, v in edges for x, u in edges if v == x}
        if "euclidean" in properties:
            more |= {(v, u) for w, v in edges for x, u in edges if w == x}
        if "serial" in properties and more <= edges:
            more |= {(w, w) for w in worlds if all(u != w for u, _ in edges)}
        if more <= edges:
            return edges
        edges |= more


def from_model(model):
    successors = {a: {w: set(model.possible(a, w)) for w in model.worlds} for a in model.agents}
    return Kripke(set(model.worlds), successors, lambda w, name, _: model.values(w)[name])


def has_properties(kripke, properties):
    edges = [{(w, v) for w in R for v in R[w]} for R in kripke.successors.values()]
    return all(closure(each, kripke.worlds, properties) == each for each in edges)
