from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import games
import viz
from formulas import parse
from games import gdl
from games.catalog.names import GDL_EXAMPLES
from games.gdl import GdlGame, compiler
from games.gdl.kif import written
from kripke import InputError, Refusal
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


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", [*GDL_EXAMPLES, "quirks"])
def test_clingo_agrees(name, seed):
    agree_with_clingo(GdlGame(QUIRKS) if name == "quirks" else GdlGame.load(name), seed)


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


@given(programs())
def test_clingo_agrees_on_random_rules(text):
    agree_with_clingo(GdlGame(text), 0, moves=2)


def test_a_long_body_and_symbols_that_look_like_code():
    body = " ".join(f"(e ?v{n} ?v{n + 1})" for n in range(40))
    game = GdlGame(f"""(role __import__) (e "#{{ '\\) (e '\\ "#{{) (<= (legal __import__ (m ?v0 ?v40)) {body})""")
    assert len(game.moves(game.start(), "__import__")) == 2


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("(role a)\n(<= (p ?x) (not (q ?x)))", r"line 2: \(<= \(p \?x\).*\n.*\?x is unsafe"),
        ("(role a)\n(<= (p ?x) (or (q ?x) r))", "line 2.*\n.*unsafe"),
        ("(role a)\n\n(<= p (not q)) (<= q p)", "line 3.*\n.*negates q"),
        ("(role a) (<= (legal a b) (does a b))", "legal may not depend on does"),
        ("(role a) (<= (true p) q)", "cannot conclude true"),
        ("(role a)\n(init (p)", "line 2: this . is never closed"),
        ("(role a))", "closes nothing"),
        ("(role a) (<= p (not q r))", "no literal"),
        ("(init p)", "no role"),
    ],
)
def test_bad_rules_name_the_line(text, says):
    with pytest.raises(InputError, match=says):
        GdlGame(text)


@pytest.mark.parametrize("grow", ["(s ?x)", "(pair ?x ?x)"])
def test_rules_that_never_stop_growing(grow):
    with pytest.raises(Refusal, match="builds terms over"):
        GdlGame(f"(role a) (n 0) (<= (n {grow}) (n ?x)) (<= (legal a ?x) (n ?x))")
    report = gdl.check(GdlGame(f"(role a) (init (n 0)) (legal a go) (<= (next (n {grow})) (true (n ?x)))"))
    assert (report["terminates"], "builds terms over" in repr(report)) == (None, True)


def test_too_many_facts(monkeypatch):
    monkeypatch.setattr(compiler, "MOST_FACTS", 50)
    with pytest.raises(Refusal, match="derives over 50 facts"):
        GdlGame("(role a) (d 0) (d 1) (d 2) (<= (legal a (m ?a ?b ?c ?d)) (d ?a) (d ?b) (d ?c) (d ?d))")


def test_switching_wins_two_times_in_three(kripke):
    record = {"game": "gdl", "rules": "monty-hall", "moves": [["(PICK 1)", "(hide 2)"], ["noop", "(open 3)"]]}
    assert kripke("check", record, "P_Guest(Car(2)) = 2/3 & K_guest ~car(3)", "--expect").status == 0
    assert kripke("check", "monty-hall", "--turn", 2, "K_guest ~car(3)", "--count", "--json").json["worlds"] == 12
    assert games.load("monty-hall").at_turn(3).probability("car(1) & picked(1)") == Fraction(1, 6)
    assert (
        "legal moves of random are (open 3)"
        in kripke("check", record | {"moves": [record["moves"][0], ["noop", "(open 2)"]]}, "true").err
    )
    assert "nearest is 'car(" in kripke("check", record, "cat(1)").err


def test_nested_knowledge_agrees_with_all_histories():
    formula = "P_ann(P_bob(holds(ann, king)) > 0) = 1/2 | K_bob ~C{ann,bob} betting(showdown(1))"
    for turn in range(1, 4):
        whole = games.load("kuhn-poker").at_turn(turn)
        true = whole.model(formula, reduce=False).where(formula)
        assert all(whole.holds(formula, at=name) == (name in true) for name in whole.model(reduce=False).worlds)
    assert str(parse("at(ann, cell(-1, x))")) == "at(ann, cell(-1, x))"


def test_a_record_finds_its_rules_from_anywhere(kripke, monkeypatch):
    Path("rules").mkdir()
    Path("rules/quirks.kif").write_text(QUIRKS)
    Path("records").mkdir()
    assert kripke("play", "rules/quirks.kif", "-o", "records/game.json").status == 0
    assert '"../rules/quirks.kif"' in Path("records/game.json").read_text()
    monkeypatch.chdir("rules")
    assert games.load("../records/game.json").holds("K_ann (at(ann, cell(1, x)) | at('++', cell(1, x)))")
    for words in ["knows"], ["draw", "-o", "x.dot"], ["replay", "-o", "x.html"]:
        assert [kripke(*words, source).status for source in ("../records/game.json", "quirks.kif")] == [0, 0]


def test_counting():
    levels = gdl.count(GdlGame.load("kuhn-poker"), 5)
    assert [level["histories"] for level in levels] == [1, 6, 12, 24, 12, 0]
    assert levels[2]["information_sets"] == {"ann": 6, "bob": 6}


@pytest.mark.parametrize("name", GDL_EXAMPLES)
def test_the_examples_are_well_formed(name):
    report = gdl.check(GdlGame.load(name))
    assert (report.well_formed, report["knows_legal_moves"], report["knows_the_end"]) == (True, True, True)
    assert "holds" in viz.replay(games.play(name)).html or name == "monty-hall"


FLAWED = """(role a) (role random) (init start) (legal random heads) (legal random tails)
(<= (next heads) (or (true heads) (and (true start) (does random heads))))
(<= (next stuck) (does a leave)) (<= (next over) (does a stay) (does random tails) (true heads))
(<= (legal a stay) (not (true stuck))) (<= (legal a leave) (true heads) (not (true stuck)))
(<= terminal (true over)) (<= (goal a 50) (true start)) (<= (goal a 0) (not (true start)))"""


def test_each_failure_has_a_line_that_shows_it():
    game = GdlGame(FLAWED)
    failures = gdl.check(game).as_dict()["failures"]
    ends = {name: [game.record(line) for line in failure["lines"]] for name, failure in failures.items()}
    assert len(ends) == 7
    (looping,), (stuck,), (lowered,) = ends["terminates"], ends["playable"], ends["monotonic"]
    assert looping.state in [looping.at_turn(turn).state for turn in range(looping.turn)]
    assert (stuck.legal["a"], lowered.turn, ends["weakly_winnable"][0].payoffs) == ([], 1, {"a": 0})
    for name, differing in ("knows_legal_moves", lambda r: r.legal["a"]), ("knows_the_end", lambda r: r.payoffs):
        one, other = ends[name]
        assert one.seen_by("a") == other.seen_by("a")
        assert differing(one) != differing(other)


@pytest.mark.parametrize("text", [FLAWED, QUIRKS, *(GdlGame.load(name).text for name in GDL_EXAMPLES)], ids=range(5))
def test_a_partial_check_never_contradicts_the_whole(text):
    whole = gdl.check(GdlGame(text))
    for most in range(1, whole.reachable_states, max(whole.reachable_states // 12, 1)):
        part = gdl.check(GdlGame(text), max_states=most)
        assert part.reachable_states is None
        assert all(part[name] in (None, whole[name]) for name in whole._findings)


def kuhn(deal, *moves):
    return GdlGame.load("kuhn-poker").record([["noop", "noop", f"(deal {deal})"], *moves])


def test_a_formula_only_shades_a_drawing():
    for situation in games.load("kuhn-poker").at_turn(1), kuhn("queen king"):
        plain, shaded = (viz.draw(situation, formula)._picture for formula in (None, "holds(bob, king)"))
        assert (len(shaded.boxes), sum(box.marked for box in shaded.boxes), shaded.links) == (6, 2, plain.links)


def test_a_panel_shows_a_player_nothing_that_they_cannot_see():
    one, other = (repr(kuhn(deal).knows("ann")).split("\n")[1:] for deal in ("queen king", "queen jack"))
    assert one == other


def test_the_end_and_goals_are_atoms():
    hidden = GdlGame("""(role a) (role random) (init wait) (legal a go) (legal random heads) (legal random tails)
        (<= (next ?side) (does random ?side)) (<= terminal (not (true wait)))
        (<= (goal a 100) (true heads)) (<= (goal a 0) (not (true heads)))""").record([["go", "heads"]])
    assert hidden.holds("K_a terminal & goal(a, 100) & P_a(goal(a, 100)) = 1/2")
    assert hidden.at_turn(0).holds("~terminal & goal(a, 0)")
    named = GdlGame("(role a) (init (goal a 1)) (init (goal b 2)) (goal a 2) (legal a go)").record([])
    assert named.holds("goal(a, 1) & ~terminal")


def test_a_report_takes_names_as_it_prints_them():
    report = gdl.check(GdlGame.load("monty-hall"))
    assert report["weakly winnable"] is report["weakly_winnable"] is True
    with pytest.raises(InputError, match="terminates"):
        report["terminate"]


def test_a_join_that_derives_nothing_is_still_limited(monkeypatch):
    monkeypatch.setattr(compiler, "MOST_TRIES", 100_000)
    facts, joined = " ".join(f"(n {n})" for n in range(100)), " ".join(f"(n ?{v})" for v in "abcdef")
    with pytest.raises(Refusal, match="combinations of facts"):
        GdlGame(f"(role a) {facts} (<= terminal {joined} (not (distinct (f ?a ?b ?c ?d ?e ?f) g)))")
