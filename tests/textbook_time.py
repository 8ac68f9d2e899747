"""Time as a textbook gives it: the tree of all histories, cut off at some turn."""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf

import games
from formulas import syntax as s
from games.rules.choices import weighted_moves
from tests import textbook


@dataclass
class Tree(textbook.Kripke):
    """The worlds are the histories at every turn. Where the tree is cut, only what looks less far ahead is right."""

    children: dict = field(default_factory=dict)
    parent: dict = field(default_factory=dict)
    moves: dict = field(default_factory=dict)
    turn: dict = field(default_factory=dict)

    def plays(self, world, bound):
        if not bound or not self.children[world]:
            return [[world]]
        return [[world, *rest] for child in self.children[world] for rest in self.plays(child, bound - 1)]

    def past(self, world):
        return [world] if world not in self.parent else [*self.past(self.parent[world]), world]

    def where(self, formula):
        W, paths = self.worlds, all if getattr(formula, "every", False) else any
        if not isinstance(formula, s.Past | s.Future):
            return super().where(formula)
        true, bound = self.where(formula.children[-1]), getattr(formula, "bound", None)
        bound = inf if bound is None else bound
        match formula:
            case s.Next():
                return {w for w in W if paths(v in true for v in self.children[w])}
            case s.Eventually():
                return {w for w in W if paths(any(v in true for v in play) for play in self.plays(w, bound))}
            case s.Always():
                return {w for w in W if paths(all(v in true for v in play) for play in self.plays(w, bound))}
            case s.Until(_, f):
                meanwhile = self.where(f)

                def until(play):
                    return any(v in true and meanwhile.issuperset(play[:n]) for n, v in enumerate(play))

                return {w for w in W if paths(map(until, self.plays(w, inf)))}
            case s.Yesterday():
                return {w for w in W if self.parent.get(w) in true}
            case s.Once():
                return {w for w in W if any(v in true for v in self.past(w))}
        return {w for w in W if all(v in true for v in self.past(w))}


def tree_of(game, depth, value, choices=weighted_moves):
    """`value` takes a state, a name and arguments."""
    tree, states, weights = Tree(set(), {}, None), {}, {}
    classes = {player: defaultdict(set) for player in game.players}

    def grow(moves, state, views, weight, parent):
        in_opening = parent is None and game.in_opening(state)
        if not in_opening and (parent is None or not (game.continues_turn(state) and game.turn(state))):
            tree.worlds.add(world := len(states))
            states[world], weights[world], tree.moves[world], tree.children[world] = state, weight, moves, []
            tree.turn[world] = 0 if parent is None else tree.turn[parent] + 1
            if parent is not None:
                tree.parent[world] = parent
                tree.children[parent].append(world)
            for player, view in views.items():
                classes[player][view].add(world)
            if tree.turn[parent := world] == depth:
                return
        for move, share in choices(game, state):
            try:
                later = game.after(state, move)
            except games.IllegalMove:
                continue
            seen = {player: (*view, game.sees(state, move, player)) for player, view in views.items()}
            grow((*moves, move), later, seen, weight * share, parent)

    grow((), game.start(), dict.fromkeys(game.players, ()), Fraction(1), None)
    tree.successors = {a: {w: each for each in by_view.values() for w in each} for a, by_view in classes.items()}
    tree.value, tree.weight = lambda world, *symbol: value(states[world], *symbol), weights.get
    return tree


def record_at(game, tree, world):
    opening = len(tree.moves[tree.past(world)[0]])
    record = games.play(game, 0)
    return type(record)(game, tree.moves[world][:opening], tree.moves[world][opening:])


def random_formula(random, agents, facts, depth, ahead, knowing=True, back=True):
    """It looks at most so many moves `ahead`, which may be infinite."""
    pick = random.choice

    def f(used=0, **how):
        options = {"knowing": knowing, "back": back} | how
        return random_formula(random, agents, facts, depth - random.randint(1, 2), ahead - used, **options)

    def bounded(kind):
        bound = pick([None, None, 1, 2] if ahead == inf else range(1, ahead + 1))
        return kind(pick([True, False]), f(bound or 0), bound)

    def timeless():
        return pick([s.Knows, s.KnowsWhether, s.Possible])(pick(agents), pick(facts))

    if depth <= 0:
        return pick(facts)
    options = [lambda: ~f(), lambda: s.And((f(), f())), lambda: s.Or((f(), f())), lambda: s.Iff(f(), f())]
    if back:
        options += [lambda: s.Yesterday(f()), lambda: s.Once(f()), lambda: s.Historically(f())] * 2
    if ahead:
        options += [
            lambda: s.Next(pick([True, False]), f(1)),
            lambda: bounded(s.Eventually),
            lambda: bounded(s.Always),
        ] * 2
    if ahead == inf:
        options += [lambda: s.Until(pick([True, False]), f(), f())] * 2
    if knowing:
        options += [
            *[lambda: s.Knows(pick(agents), f())] * 2, lambda: s.Possible(pick(agents), f()),
            lambda: s.KnowsWhether(pick(agents), f()), lambda: s.Common(tuple(random.sample(agents, 2)), f()),
            lambda: s.Everyone(None, f(), pick([1, 2])), lambda: s.Distributed(tuple(random.sample(agents, 2)), f()),
            lambda: s.Probability(pick(agents), f(), pick([None, f()])) * pick([2, 3]) > 1,
            lambda: s.KnowsValue(pick(agents), s.Probability(pick(agents), f())),
            lambda: s.UpdateBox(s.Telling(pick(["private", "semiprivate"]), (pick(agents),), f()), timeless()),
            lambda: s.AnnouncementDiamond(f(), s.Probability(pick(agents), timeless()) * 2 >= 1),
        ]  # fmt: skip
    return pick(options)()
