import warnings
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given

import games
import viz
from formulas import parse
from games import gdl
from games.catalog.names import GDL_EXAMPLES
from games.gdl import GdlGame, guards
from kripke import InputError, Refusal
from tests.gdl_rules import QUIRKS, agree_with_clingo, programs


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["monty-hall", "kuhn-poker", "war", "quirks"])
def test_clingo_agrees(name, seed):
    agree_with_clingo(GdlGame(QUIRKS) if name == "quirks" else GdlGame.load(name), seed)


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
    monkeypatch.setattr(guards, "MOST_FACTS", 50)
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


@pytest.mark.parametrize("name", GDL_EXAMPLES)
def test_a_replay_shows_the_moves_and_fluents_of_its_own_game(name):
    record = games.play(name)
    page, at_start = viz.replay(record).html, viz.replay(record.at_turn(0)).html
    gained = set(record.game.facts(record.at_turn(1).state)) - set(record.game.facts(record.game.start()))
    assert gained
    for words in [*gained, record.story[1]]:
        assert (words in page, words in at_start) == (True, False)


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


@pytest.mark.parametrize("text", [FLAWED, QUIRKS, *(GdlGame.load(name).text for name in GDL_EXAMPLES)], ids=range(6))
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
        worlds = [box for box in shaded.boxes if not box.is_joint]
        assert (len(worlds), sum(box.marked for box in shaded.boxes), shaded.links) == (6, 2, plain.links)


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
    monkeypatch.setattr(guards, "MOST_TRIES", 100_000)
    facts, joined = " ".join(f"(n {n})" for n in range(100)), " ".join(f"(n ?{v})" for v in "abcdef")
    with pytest.raises(Refusal, match="combinations of facts"):
        GdlGame(f"(role a) {facts} (<= terminal {joined} (not (distinct (f ?a ?b ?c ?d ?e ?f) g)))")


def test_a_game_may_have_a_knows_of_its_own():
    game = GdlGame("""(role a) (init (knows a x)) (<= (knows ?r ?x) (true (knows ?r ?x)))
        (<= (legal a (tell ?x)) (knows a ?x)) (<= (next (knows b ?x)) (does a (tell ?x)))""")
    assert game.record(["(tell x)"]).holds("knows(b, x) & ~knows(a, x)")


@pytest.mark.parametrize(
    ("sentence", "says"),
    [
        ("(<= terminal (true (at ?x)) (> ?x 3))", "no rule defines >"),
        ("(<= terminal (true (at ?x)) (not (= ?x 3)))", "no rule defines ="),
        ("(<= terminal (true (at ?x)) (exists ?y (true (at ?y))))", "no rule defines exists"),
        ("(<= terminal % soon\n (true over))", "no rule defines %"),
        ("% (init over)", "a comment starts with ;"),
        ("#| (init over) |#", "a comment starts with ;"),
    ],
)
def test_other_dialects_are_not_misread(sentence, says):
    with pytest.raises(InputError, match=says):
        GdlGame(f"(role a)\n{sentence}")


def test_a_carriage_return_ends_a_comment():
    assert GdlGame("(role a) ; the first\r(role b)").players == ("a", "b")


@pytest.mark.parametrize(
    ("sentence", "says"),
    [
        ("(int 0) (int 1)", None),
        ("(int zero)", None),
        ("(<= (int ?x) (< ?x 1)) (< 0 1)", None),
        ("(net left)", None),
        ("(next 1 2)", None),
        ("(goals 3 3)", None),
        ("(dose a 1)", None),
        ("(int ready)", "was init meant?"),
        ("(int 0) (int (cell 1))", "was init meant?"),
        ("(goals a 100)", "was goal meant?"),
        ("(goal 100)", "takes 2 arguments"),
        ("(rol b)", "was role meant?"),
        ("(edge 1 2) (<= terminal (edge 1))", "it is defined with 2 arguments"),
        ("// the end", "a comment starts with ;"),
    ],
)
def test_only_likely_slips_get_a_warning(sentence, says):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        GdlGame(f"(role a) (<= (legal a go) (true ready))\n{sentence}")
    assert [says in str(each.message) for each in caught] == ([True] if says else [])
