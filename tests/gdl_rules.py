"""Odd and random rules of GDL, and the check that the reasoner agrees with clingo on them."""

from random import Random

from hypothesis import strategies as st

from games.gdl import GdlGame
from games.gdl.kif import written
from kripke import InputError
from tests.clingo_gdl import consequences

QUIRKS = """
(ROLE Ann)\r\n(role ++) ; a comment (with a bracket\r
(succ -1 0) (succ 0 1) (succ 1 2) (succ 2)
(<= (less ?a ?c) (less ?a ?b) (succ ?b ?c)) (<= (less ?a ?b) (succ ?a ?b))
(<= (init (at ?r (cell -1 (x)))) (role ?r)) (<= (open))
(<= (legal ?r (go ?m)) (not (true (at ?r (cell ?m x)))) (distinct ?m 2) (role ?r) (less ?n ?m)
  (true (at ?r (cell ?n ?x))))
(<= (legal ?r wait) (role ?r) (or (missing ?r) (and) (open)) (not (or)))
(<= (next (at ?r (cell ?m x))) (or (does ?r (go ?m)) (and (does ?r wait) (true (at ?r (cell ?m x))))))
(<= (sees ?r ?move) (does ?q ?move) (not (distinct ?r ann)) (role ?r))
(<= terminal (true (at ?r (cell 1 x))) (succ 2))
(<= (goal ?r 100) (true (at ?r (cell 1 x)))) (<= (goal ?r 0) (role ?r) (not (goal ?r 100)))
"""


def agree_with_clingo(game, seed, moves=12):
    reasoner, state, random = game._reasoner, game.start(), Random(seed)
    assert state == {fact[1] for fact in consequences(game.text) if fact[0] == "init"}
    for _ in range(moves):
        here, given = reasoner.at(state), [("true", fluent) for fluent in state]
        true = consequences(game.text, given)
        legal = {("legal", role, move) for role, own in zip(reasoner.roles, here.legal, strict=True) for move in own}
        assert legal | here.goals == {fact for fact in true if fact[0] in ("legal", "goal")}
        assert here.terminal == ("terminal" in true)
        if here.terminal or not all(here.legal):
            break
        joint = tuple(map(random.choice, here.legal))
        true = consequences(game.text, given + [("does", *each) for each in zip(reasoner.roles, joint, strict=True)])
        state, sees = reasoner.after(here, joint)
        assert (state, sees) == ({f[1] for f in true if f[0] == "next"}, {f for f in true if f[0] == "sees"})


@st.composite
def programs(draw):
    """Relations r0 to r3, each of which may recur, and negates only earlier ones."""
    term = st.sampled_from(["?x", "?y", "?z", "?x", "?y", "a", "b", ("f", "?x"), ("f", "a")])
    ground = st.sampled_from(["a", "b", "c", ("f", "a"), ("f", "b")])

    def atom(top):
        derived = st.tuples(st.sampled_from([f"r{n}" for n in range(top + 1)] or ["e"]), term, term)
        return st.one_of(derived, derived, st.tuples(st.just("e"), term, term), term.map(lambda t: ("true", ("p", t))))

    rules = [("role", "w"), ("legal", "w", "go"), ("<=", ("next", ("p", "?y")), ("r3", "?x", "?y"))]
    rules += [("init", ("p", each)) for each in draw(st.lists(ground, max_size=3))]
    rules += [("e", *pair) for pair in draw(st.lists(st.tuples(ground, ground), min_size=2, max_size=8))]
    for level in draw(st.lists(st.integers(0, 3), min_size=2, max_size=8)):
        test = st.one_of(atom(level - 1), st.tuples(st.just("distinct"), term, term))
        literal = st.one_of(atom(level), atom(level), test.map(lambda t: ("not", t)), test)
        junction = st.tuples(st.sampled_from(["or", "and"]), literal, literal)
        body = draw(st.lists(st.one_of(literal, literal, junction), min_size=1, max_size=4))
        flat = st.sampled_from(["?x", "?y", "a"])
        for extra in [], [("e", "?x", "?y")], [("e", "?x", "?y"), ("e", "?z", "?w")]:
            rule = ("<=", (f"r{level}", draw(flat), draw(flat)), *body, *extra)
            try:
                GdlGame("(role w)" + written(rule))
            except InputError:
                continue
            rules += [rule, ("<=", ("legal", "w", (f"m{level}", "?x", "?y")), (f"r{level}", "?x", "?y"))]
            break
    return "\n".join(map(written, rules))
