"""Small random models with actions and a goal, and a search that merges nothing."""

from functools import cache
from itertools import product
from random import Random

from formulas import syntax as s
from formulas.programs import after_each
from kripke import Model
from kripke.explicit.systems import SYSTEMS
from tests import textbook

KINDS = ["announcements", "private", "events", "upgrades", "programs"]
AGENTS = "ab"


def any_formula(random, depth):
    if not depth:
        return random.choice(["p", "q", "~p", "~q", "(x = 1)"])
    f, g, a = any_formula(random, depth - 1), any_formula(random, 0), random.choice(AGENTS)
    return random.choice([
        f"K_{a} {f}", f"Kw_{a} {f}", f"~Kw_{a} {f}", f"({f} & M_{a} {g})", f"C {f}", f"(D {f} & ~K_{a} {f})",
        f"Kv_{a} x", f"(P_{a}({f}) > 1/2)", f"(P_{a}({f}) = 1/2)", f"B_{a} {f}", f"B_{a}({f} given {g})",
    ])  # fmt: skip


def any_edges(random, names, system):
    edges = [(random.choice(names), random.choice(names)) for _ in names]
    return sorted(textbook.closure(edges, names, SYSTEMS[system]))


def any_action(random, kind):
    f, a = any_formula(random, random.choice([0, 0, 1])), random.choice(AGENTS)
    announcements = [f"! {f}", f"?! {f}", f"semiprivate{{{a}}} {f}"]
    if kind == "events":
        posts = [{}, {"p": "~p"}, {"q": f}, {"x": "1 - x"}]
        return {
            "events": {name: {"pre": random.choice(["true", f]), "post": random.choice(posts)} for name in "ed"},
            "relations": {b: {"edges": any_edges(random, "ed", random.choice(["S5", "KD45"]))} for b in AGENTS},
            "actual": random.choice(["e", ["e", "d"]]),
        }
    private = [f"private{{{a}}} {f}", f"lie{{{a}}} {f}"]
    upgrades = [f"radical {f}", f"conservative{{{a}}} {f}"]
    return random.choice(announcements + {"private": private * 2, "upgrades": upgrades * 2}.get(kind, []))


def any_program(random, actions):
    def leaf():
        return random.choice(actions)

    either = s.Choice((leaf(), s.Sequence((leaf(), s.Power(leaf(), random.randrange(2))))))
    return random.choice([s.Power(either, 2), s.Sequence((either, leaf())), either])


@cache
def problem(kind, seed):
    """A model, the same for the textbook, and a goal that does not hold at once if one is soon found."""
    random = Random(f"{kind} {seed}")
    names = [f"w{number}" for number in range(random.randint(3, 6))]
    system = "S5" if kind == "upgrades" else random.choice(["S5", "S5", "KD45", "K"])
    document = {
        "worlds": {
            w: {"p": random.random() < 0.6, "q": random.random() < 0.6, "x": random.randrange(2)} for w in names
        },
        "relations": {agent: {"edges": any_edges(random, names, system)} for agent in AGENTS},
        "weights": {world: random.choice([1, 1, 2]) for world in names},
    }
    if random.random() < 0.5:
        document["relations"]["a"]["plausibility"] = {world: random.randrange(3) for world in names}
    actions = {name: any_action(random, random.choice(KINDS[:3]) if kind == "programs" else kind) for name in "efg"}
    if kind == "programs":
        actions["g"] = random.choice(["e | f", "e; f", "(e | f); f"])
    model = Model.from_dict(document | {"actions": actions, "actual": names[: random.choice([0, 1, 1, 1, 2])]})
    goals = [model.read(any_formula(random, random.choice([1, 1, 2]))) for _ in range(9)]
    return model, textbook.from_document(document), next((goal for goal in goals if not model.holds(goal)), goals[0])


def reaches(kripke, actual, actions, goal):
    return set(actual or kripke.worlds) <= kripke.where(after_each(actions, goal, diamond=True))


def fewest_steps(kripke, actual, actions, goal, most):
    """None if it takes more than the most."""
    plans = (plan for length in range(most + 1) for plan in product(actions, repeat=length))
    return next((len(plan) for plan in plans if reaches(kripke, actual, plan, goal)), None)
