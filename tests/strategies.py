"""Random formulas, models and deals."""

from fractions import Fraction

from hypothesis import strategies as st

from formulas import atom, var
from formulas import syntax as s
from kripke import action_model
from kripke.explicit.systems import SYSTEMS
from tests import textbook

AGENTS = ("a", "b", "c")
ATOMS = (atom("p"), atom("q"))
VARIABLES = (var("x"), var("y"))
BASIC = ("not", "and", "or", "implies", "iff", "K", "B", "M", "Kw", "E", "C", "C*")
ANNOUNCEMENTS = ("box", "diamond", "whether")
EVERYTHING = (*BASIC, *ANNOUNCEMENTS, "tell", "D", "Kv", "compare", "P")
REVISION = ("B", "B", "given", "given", "upgrade", "upgrade")  # apart, since an upgrade is refused outside S5


@st.composite
def formulas(draw, agents=AGENTS, atoms=ATOMS, variables=VARIABLES, operators=EVERYTHING, depth=4):
    def pick(options):
        return draw(st.sampled_from(options))

    def group():
        return draw(st.none() | st.lists(st.sampled_from(agents), min_size=1, unique=True).map(tuple))

    def number():
        return s.Number(Fraction(pick([0, 1, 1, 2, 3, 2**70]), pick([1, 1, 1, 2, 3])))

    def term(depth):
        kind = pick(["variable", "variable", "number"] + ["+", "-", "*", "negative"] * (depth > 0))
        if kind in "+-*":
            return s.Arithmetic(kind, term(depth - 1), term(depth - 1))
        return s.Negative(term(depth - 1)) if kind == "negative" else number() if kind == "number" else pick(variables)

    def comparison(left, right):
        return s.Compare(pick(["=", "!=", "<", "<=", ">", ">="]), left, right)

    def formula(depth):
        def f():
            return formula(depth - draw(st.integers(1, 2)))

        def probability():
            return s.Probability(pick(agents), f(), f() if pick([0, 1]) else None)

        def update(action):
            return pick([s.UpdateBox, s.UpdateDiamond])(action, f())

        def action():
            names = ["e", "d", "c"][: pick([1, 2, 2, 3])]
            changes = [{}, {}, {atoms[0]: formula(1)}, *({str(v): v + variables[-1]} for v in variables[:1])]
            arrows = st.lists(st.tuples(st.sampled_from(names), st.sampled_from(names)), max_size=4)
            return action_model(
                {name: {"pre": formula(pick([0, 1])), "post": pick(changes)} for name in names},
                {agent: {"edges": draw(arrows), "closure": pick([None, "S5", "KD45"])} for agent in agents},
                actual=pick([None, "e"]),
            )

        if depth <= 0:
            return pick([*atoms, *atoms, *atoms, s.TRUE, s.FALSE])
        return {
            "not": lambda: s.Not(f()),
            "and": lambda: s.And((f(), f())),
            "or": lambda: s.Or((f(), f(), formula(0))),
            "implies": lambda: s.Implies(f(), f()),
            "iff": lambda: s.Iff(f(), f()),
            "K": lambda: s.Knows(pick(agents), f()),
            "B": lambda: s.Believes(pick(agents), f()),
            "given": lambda: s.ConditionalBelief(pick(agents), f(), f()),
            "upgrade": lambda: update(s.Telling(pick(["radical", "conservative"]), group(), f())),
            "M": lambda: s.Possible(pick(agents), f()),
            "Kw": lambda: s.KnowsWhether(pick(agents), f()),
            "Kv": lambda: s.KnowsValue(
                pick(agents), probability() if "P" in operators and pick([0, 0, 1]) else term(1)
            ),
            "E": lambda: s.Everyone(group(), f(), pick([1, 1, 2, 0, 3])),
            "C": lambda: s.Common(group(), f()),
            "C*": lambda: s.CommonStar(group(), f()),
            "D": lambda: s.Distributed(group(), f()),
            "box": lambda: s.AnnouncementBox(f(), f()),
            "diamond": lambda: s.AnnouncementDiamond(f(), f()),
            "whether": lambda: s.AnnouncementWhether(f(), f()),
            "tell": lambda: update(s.Telling(pick(["private", "semiprivate", "lie"]), group(), f())),
            "act": lambda: update(action()),
            "compare": lambda: comparison(term(2), term(1)),
            "P": lambda: comparison(probability(), number() if pick([1, 1, 0]) else probability() + term(0)),
        }[pick(operators)]()

    return formula(depth)


@st.composite
def documents(draw, most=7, systems=("K", "K", "S5", "S5", "KD45", "K45", "S4"), agents=AGENTS):
    """Model files whose worlds are tables and whose relations are edges."""
    names = [f"w{n}" for n in range(draw(st.integers(1, most)))]
    world, flag = st.sampled_from(names), st.booleans()
    values = st.fixed_dictionaries({"p": flag, "q": flag, "x": st.integers(0, 1), "y": st.sampled_from([-2, 2**62])})
    one_system = draw(flag) and draw(st.sampled_from(systems))

    def relation():
        system = one_system or draw(st.sampled_from(systems))
        edges = draw(st.lists(st.tuples(world, world), max_size=len(names) * (2 if system == "K" else 1)))
        return {"edges": sorted(textbook.closure(edges, names, SYSTEMS[system]))}

    return {"worlds": {name: draw(values) for name in names}, "relations": {agent: relation() for agent in agents}}


@st.composite
def deals(draw, operators=EVERYTHING):
    """Cards, hand sizes, and a formula about a few of them."""
    sizes, total = draw(
        st.sampled_from([([1, 1, 1], 4), ([2, 2], 5), ([2, 1, 1], 5), ([2, 2, 2], 6), ([1, 0, 2, 1], 5), ([3], 5)])
    )
    cards = draw(st.permutations(["AS", "AH", "AD", "KS", "KH", "QS", "QD"]))[:total]
    players = [str(seat + 1) for seat in range(len(sizes))]
    names = [n for n in [*cards, "A", "K", "Q", "spades", "hearts"] if any(textbook.matches(c, n) for c in cards)]
    place = st.sampled_from([*players, *players, "stock", "table"])
    holdings = draw(st.lists(st.tuples(place, st.sampled_from(names)), min_size=1, max_size=3))
    agents = draw(st.lists(st.sampled_from(players), min_size=1, unique=True))
    atoms, variables = [atom("has", *each) for each in holdings], [var("count", *each) for each in holdings]
    return cards, sizes, draw(formulas(agents, atoms, variables, operators))
