"""Small random models by variables, kept unlisted by force, beside their textbook form."""

from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import add
from unittest import mock

from formulas import all_of, any_of, atom, parse, var
from formulas import syntax as s
from formulas.parser import parse_either
from kripke import Model
from kripke.building import descriptions
from kripke.large import model as large
from tests import textbook

LAWS = ["true", "p | q", "x < y | p", "x + y != 2 & (q -> x = 0)", "p <-> (q <-> x * y = 0)", "tint(red) -> ~p"]
OBSERVABLE = ["p", "q", "x", "y", "tint", "tint(red)", "x + y", "p & q", "x < y"]


@contextmanager
def unlisted():
    """No model is small enough to list, not even as a last resort."""

    def never(_):
        raise AssertionError("the worlds were listed")

    with (
        mock.patch.object(descriptions, "CHEAP_WORLDS", -1),
        mock.patch.object(large, "fits", lambda _: False),
        mock.patch.object(large.LargeModel, "_own", property(never)),
    ):
        yield


@dataclass
class Described:
    variables: dict
    observes: dict
    law: s.Formula

    def model(self):
        return Model.from_variables(self.variables, self.observes, law=self.law)

    def textbook(self):
        rows = [dict(zip(self.variables, values, strict=True)) for values in product(*self.variables.values())]
        values = {name_of(row): row for row in rows}

        def value(world, name, args):
            return values[world][name] == args[0] if args else values[world][name]

        bare = textbook.Kripke(set(values), {}, value)
        bare.worlds = bare.where(self.law)

        def sight(observation):
            node = var(observation) if observation in self.variables else parse_either(observation)
            return bare.values(node) if isinstance(node, s.Term) else dict.fromkeys(bare.where(node), True)

        for agent, observed in self.observes.items():
            sights, classes = list(map(sight, observed)), {}
            for world in bare.worlds:
                classes.setdefault(tuple(each.get(world) for each in sights), set()).add(world)
            bare.successors = {**bare.successors, agent: {w: members for members in classes.values() for w in members}}
        return bare


def name_of(row):
    return (
        ", ".join(key if value is True else f"{key}={value}" for key, value in row.items() if value is not False)
        or "none"
    )


def any_model(random):
    variables = {"p": [False, True], "q": random.choice([[False, True], [True, False], [True]])}
    variables |= {"x": random.choice([[0, 1], [2, 0, 1]]), "y": random.choice([[-2, 1, 2**62], [1]])}
    variables["tint"] = random.choice([["red"], ["blue", "red"]])
    variables = dict(random.sample(sorted(variables.items()), len(variables)))
    observes = {agent: random.sample(OBSERVABLE, random.randint(0, 3)) for agent in "abc"}
    return Described(variables, observes, parse(random.choice(LAWS)))


class Family:
    """Members who each own the traits u and perhaps v, beside a shared g and perhaps an outsider."""

    def __init__(self, random):
        self.random = random
        shapes = [(5, "u"), (6, "u"), (4, "uv"), (4, "u"), (3, "uv"), (4, "n"), (3, "un"), (4, "t")]
        size, self.traits = random.choice(shapes)
        self.members, self.outsiders = [f"m{number}" for number in range(size)], ["o"][: random.randint(0, 1)]
        domains = {"u": [False, True], "v": [False, True], "n": [0, 1, 3], "t": ["x", "y"]}
        owned = [(trait, member) for trait in self.traits for member in self.members]
        if random.random() < 0.5:
            owned.sort(key=lambda each: each[1])
        variables = {"g": [False, True]} | {trait + member: domains[trait] for trait, member in owned}
        private = {trait: random.random() < 0.4 for trait in self.traits}
        common = random.choice([[], ["g"]])
        observes = {
            member: common + [trait + owner for trait, owner in owned if (owner == member) == private[trait]]
            for member in self.members
        }
        for outsider in self.outsiders:
            seen = random.sample(self.traits, random.randint(0, len(self.traits)))
            observes[outsider] = random.choice([[], ["g"]]) + [trait + owner for trait, owner in owned if trait in seen]
        law = random.choice([s.TRUE, self.each(any_of, self.fact, []), atom("g") | self.each(all_of, self.fact, [])])
        self.described = Described(variables, observes, law)

    def fact(self, member):
        trait = self.random.choice(self.traits)
        if trait == "n":
            return var(trait + member) > self.random.randint(0, 1)
        return atom(trait + member, "x") if trait == "t" else atom(trait + member)

    def each(self, join, body, but):
        """The same random body for every member, but for some."""
        seed, outer, parts = self.random.random(), self.random.getstate(), []
        for member in self.members:
            self.random.seed(seed)
            if member not in but:
                parts.append(body(member))
        self.random.setstate(outer)
        return join(parts)

    def formula(self, depth, scope):
        """`scope` has the members whom it may name."""
        random, pick = self.random, self.random.choice

        def f():
            return self.formula(depth - random.randint(1, 2), scope)

        def agent():
            return pick([*scope[-2:], *self.outsiders])

        def group():
            outsiders = self.outsiders[: random.randint(0, 1)]
            but = pick([[], scope[-1:]])
            return pick(
                [None, (*dict.fromkeys([agent(), agent()]),), (*outsiders, *(m for m in self.members if m not in but))]
            )

        def each(join):
            return self.each(join, lambda m: self.formula(depth - 1, [*scope, m]), pick([[], [], scope[-1:]]))

        def total():
            if (trait := self.traits[0]) == "t":
                return s.Probability(agent(), f())
            return self.each(lambda parts: reduce(add, parts), lambda m: var(trait + m), pick([[], scope[-1:]]))

        if depth <= 0:
            return pick([self.fact(pick(scope[-2:])), self.fact(scope[-1]), atom("g")])
        return pick([
            lambda: ~f(), lambda: s.Or((f(), f())), lambda: s.And((f(), f())), lambda: f().iff(f()),
            lambda: each(all_of), lambda: each(all_of), lambda: each(any_of), lambda: each(any_of),
            lambda: s.Knows(agent(), f()), lambda: s.KnowsWhether(agent(), f()), lambda: s.Possible(agent(), f()),
            lambda: s.KnowsValue(agent(), total()), lambda: total() >= random.randint(1, 3),
            lambda: s.Probability(agent(), f(), pick([None, f()])) * 2 > 1,
            lambda: s.Everyone(group(), f(), random.randint(1, 2)), lambda: s.Common(group(), f()),
            lambda: s.CommonStar(group(), f()), lambda: s.Distributed(group(), f()),
            lambda: s.AnnouncementBox(f(), f()), lambda: s.AnnouncementDiamond(each(any_of), f()),
            lambda: s.AnnouncementWhether(f(), f()), lambda: s.UpdateBox(s.Telling("semiprivate", group(), f()), f()),
        ])()  # fmt: skip
