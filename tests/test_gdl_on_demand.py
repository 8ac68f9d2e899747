"""Helpers that are derived on demand give the same facts as in full, within the limits, and in any thread."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import product
from unittest import mock

import pytest
from hypothesis import strategies as st

import kripke
from games import gdl
from games.gdl import GdlGame, evaluation, guards, memo, planning
from games.gdl.kif import written
from kripke import Refusal
from kripke.runtime.progress import on_progress
from tests.conftest import given
from tests.gdl_rules import QUIRKS, agree_with_clingo, programs


@contextmanager
def on_demand(chosen=lambda stratum: True):
    """Defers these helpers however small they are, and gives the calls that are made. Nothing falls back."""
    calls, answer, settle = [], memo.Memo.__missing__, planning.Planner.settle

    def noted(self, call):
        calls.append(call)
        return answer(self, call)

    def forced(self, stratum, *ways):
        with mock.patch.dict(planning.HOPELESS, dict.fromkeys(planning.HOPELESS, -1) if chosen(stratum) else {}):
            settle(self, stratum, *ways)

    with (
        mock.patch.object(memo.Memo, "__missing__", noted),
        mock.patch.object(planning.Planner, "settle", forced),
        mock.patch.object(evaluation._Fallback, "_instead", side_effect=AssertionError),
    ):
        yield calls


def legal(text):
    game = GdlGame(f"(role a) {text}")
    return [written(move) for move in game.moves(game.start(), "a")]


def chain(length):
    return " ".join(f"(succ {n} {n + 1})" for n in range(length))


EDGES = "(e a b) (e b c) (e c a) (e c d) (e d d) (init (at a)) (<= (next (at ?y)) (does w (go ?y)))"
GOING = "(<= (legal w (go ?y)) (true (at ?x)) (r ?x ?y))"
SMALL = {
    "left": f"{GOING} (<= (r ?x ?y) (e ?x ?y)) (<= (r ?x ?z) (r ?x ?y) (e ?y ?z) (not (true (at ?y))))",
    "twice": f"{GOING} (r a e) (<= (r ?x ?y) (e ?x ?y)) (<= (r ?x ?z) (r ?x ?y) (r ?y ?z))",
    "mutual": f"{GOING} (<= (r ?x ?y) (e ?x ?y)) (<= (r ?x ?z) (e ?x ?y) (s ?y ?z)) (<= (s ?x ?z) (e ?x ?y) (r ?y ?z))",
    "shrinking": f"{GOING} (p (s (s a))) (<= (p ?x) (p (s ?x))) (<= (r ?x ?y) (e ?x ?y) (e ?z ?x) (p ?z))",
    "through legal": f"{GOING} (<= (r ?x ?y) (e ?x ?y)) (<= (r ?x ?z) (e ?x ?v) (legal w (go ?y)) (s ?y ?z))"
    "(<= (s ?x ?y) (e ?x ?y))",
    "goal by goal": f"{GOING} (<= (r ?x b) (e ?x ?y) (true (at ?y))) (<= (r ?x c) (e ?x ?y) (not (r ?x b)))",
    "of a move": "(<= (legal w (go ?y)) (e ?x ?y)) (<= (m ?x) (does w (go ?x))) (<= (m ?y) (m ?x) (e ?x ?y))"
    "(<= (next (was ?x)) (e ?x ?y) (not (m ?x))) (<= (sees w (near ?x)) (m ?x))",
}


@pytest.mark.parametrize("name", ["kuhn-poker", "war", "quirks", *SMALL])
def test_clingo_agrees(name):
    own = {"quirks": QUIRKS} | {key: f"(role w) {EDGES} {rules}" for key, rules in SMALL.items()}
    text = own.get(name) or GdlGame.load(name).text
    with on_demand() as calls:
        agree_with_clingo(GdlGame(text), 0, moves=5)
    assert calls


@given(programs())
def test_clingo_agrees_on_random_rules(text):
    with on_demand() as calls:
        agree_with_clingo(GdlGame(text), 0, moves=2)
    assert calls or "(<= (r" not in text


@st.composite
def tangles(draw):
    """Two layers, each of two relations that may need each other. Heads build terms, and any values may be given."""
    random = draw(st.randoms(use_true_random=True))
    values = ["a", "b", "c", "(f a)", "(f b)"]
    rules = ["(role w) (legal w a) (legal w b) (init (p a)) (init (p (f b))) (<= (next (p ?m)) (does w ?m))"]
    rules += [f"(d {value})" for value in values]
    rules += [f"({name} {' '.join(random.choices(values, k=2))})" for name in random.choices("eeeeqrst", k=10)]

    def atom(names):
        terms = random.choices(["?x", "?y", "?z", "a", "(f ?x)"], [4, 4, 4, 1, 1], k=2)
        return f"({random.choice(names)} {' '.join(terms)})"

    for own, below in ("qr", "e"), ("st", "eqr"):
        for _ in range(random.randint(3, 6)):
            extras = [f"(not {atom(below)})", f"(or {atom(own)} {atom(below)})", "(distinct ?x ?y)", "(true (p ?z))"]
            extras += ["(does w ?y)"] if own == "st" else []
            body = [atom(own + below) for _ in range(random.randint(1, 2))]
            body += [*random.sample(extras, random.randint(0, 2)), "(d ?x)", "(d ?y)", "(d ?z)"]
            rules.append(f"(<= {atom(own)} {' '.join(random.sample(body, len(body)))})")
    for name in "qrst":
        head = "legal" if name in "qr" else "sees"
        for way, tests in enumerate(["(N ?x ?y)", "(true (p ?x)) (N ?x ?y)", "(true (p ?y)) (N (f ?x) ?y)"]):
            rules.append(f"(<= ({head} w ({name} {way} ?x ?y)) {tests.replace('N', name)})")
        rules.append(f"(<= ({head} w ({name} ?x ?y)) (d ?x) (d ?y) (not ({name} ?x ?y)))")
    return "\n".join(rules), random


@given(tangles(), st.sampled_from([1, 0.3]), st.booleans(), st.integers(0, 60))
def test_clingo_agrees_whichever_helpers_are_deferred(tangle, share, forgetful, budget):
    text, random = tangle
    with (
        on_demand(lambda stratum: random.random() < share) as calls,
        mock.patch.multiple(memo, MANY_FACTS=0, MOST_REMEMBERED=3 if forgetful else 10**6),
        mock.patch.multiple(planning, _DOUBTFUL=0, AFFORDABLE=dict.fromkeys(planning.AFFORDABLE, budget)),
    ):
        agree_with_clingo(GdlGame(text), 0, moves=2)
    assert calls or share < 1


DIGITS = " ".join(f"(digit {n})" for n in range(9))
SEVEN = "?a ?b ?c ?d ?e ?f ?g"
UNLIKE = f"{DIGITS} (<= (unlike {SEVEN}) {' '.join(f'(digit {v})' for v in SEVEN.split())} (distinct ?a ?g))"
LESS = "(<= (less ?x ?y) (succ ?x ?y)) (<= (less ?x ?z) (succ ?x ?y) (less ?y ?z))"


@pytest.mark.parametrize(
    "rules",
    [
        f"{UNLIKE} (init (code 1 2 3 4 5 6 7)) (<= (legal a go) (unlike {SEVEN}) (true (code {SEVEN})))",
        f"{UNLIKE} (<= (alike {SEVEN}) (unlike {SEVEN})) (<= (legal a go) (not (alike 1 2 3 4 5 6 1)))",
        f"{chain(1500)} {LESS} (<= (legal a go) (less 0 1500) (not (less 700 3)))",
    ],
    ids=["asked first", "negated", "deep"],
)
def test_a_large_helper_is_deferred_by_itself(rules, monkeypatch):
    monkeypatch.setattr(guards, "MOST_FACTS", 20_000)
    assert legal(rules) == ["go"]


@pytest.mark.parametrize("budget", [0, 8, 30])
@pytest.mark.parametrize("name", SMALL)
def test_a_helper_that_fails_its_trial_leaves_no_trace(name, budget, monkeypatch):
    monkeypatch.setattr(planning, "AFFORDABLE", dict.fromkeys(planning.AFFORDABLE, budget))
    monkeypatch.setattr(planning, "_DOUBTFUL", 0)
    agree_with_clingo(GdlGame(f"(role w) {EDGES} {SMALL[name]}"), 0, moves=3)


def test_small_helpers_are_derived_in_full():
    with on_demand(lambda stratum: False) as calls:
        assert gdl.count(GdlGame.load("kuhn-poker"), 2)[2]["histories"] == 12
    assert not calls


def test_rules_are_applied_in_full_if_on_demand_goes_past_a_limit(monkeypatch):
    monkeypatch.setattr(planning, "HOPELESS", dict.fromkeys(planning.HOPELESS, -1))
    tower = " ".join(f"(<= (p{n + 1} ?x) (p{n} ?x))" for n in range(400))
    assert legal(f"(p0 go) {tower} (<= (legal a ?x) (p400 ?x))") == ["go"]
    monkeypatch.setattr(guards, "MOST_TRIES", 300)
    rules = f"(role a) {chain(30)} (<= (up ?x) (succ ?x ?y)) (<= (HEAD ?x) (succ ?y ?x) (not (up ?x)))"
    assert legal(rules.replace("HEAD", "legal a")) == ["30"]
    assert GdlGame(rules.replace("HEAD", "next") + "(legal a go)").record(["go"]).state == {"30"}


PAIRS = f"(role a) {chain(150)} (init p) (<= (legal a (m ?x ?y)) (true p) (succ ?x ?v) (succ ?y ?w))"
FRUITLESS = "(succ ?x ?u) (succ ?y ?v) (succ ?z ?w) (not (distinct (f ?x ?y ?z ?u ?v ?w) a))"


@pytest.mark.parametrize("guard", ["", "(not (true p))"])
def test_a_long_join_reports_progress(guard):
    reports = []
    with on_progress(lambda task, share: reports.append(share)):
        assert legal(f"{chain(60)} (<= (legal a go) {FRUITLESS} {guard})") == []
    assert len(reports) >= 2


def test_many_facts_count_against_the_memory_limit():
    game = GdlGame(PAIRS)
    with kripke.memory_limit("2MB"), pytest.raises(Refusal, match="facts from the rules needs"):
        game.turn(game.start())
    assert len(game.moves(game.start(), "a")) == 150**2


def test_an_interrupted_query_leaves_no_partial_answers(monkeypatch):
    def stop(task, share):
        raise KeyboardInterrupt

    monkeypatch.setattr(guards, "_TRIES_PER_REPORT", 1000)
    with on_demand():
        game = GdlGame(f"(role a) {chain(50)} {LESS} (init (at 0)) (<= (legal a ?y) (true (at ?x)) (less ?x ?y))")
        with on_progress(stop), pytest.raises(KeyboardInterrupt):
            game.turn(game.start())
        assert len(game.moves(game.start(), "a")) == 50


def test_threads_share_a_game(monkeypatch):
    """Each stays within the limit on tries, which together they would pass. The memo keeps forgetting."""
    monkeypatch.setattr(guards, "MOST_TRIES", 6000)
    monkeypatch.setattr(memo, "MANY_FACTS", 0)
    monkeypatch.setattr(memo, "MOST_REMEMBERED", 100)
    rules = f"(role a) {chain(30)} {LESS} (<= (legal a ?y) (true (at ?x)) (less ?x ?y))"
    rules += "(<= (next (at ?y)) (does a ?x) (less ?y ?x))"

    def explored(start):
        here = reasoner.at(frozenset([("at", str(start))]))
        return len(here.legal[0]), len(reasoner.after(here, (str(start + 1),))[0])

    starts, interval = [start for _, start in product(range(8), range(30))], sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with on_demand() as calls, ThreadPoolExecutor(6) as pool:
            reasoner = GdlGame(rules)._reasoner
            assert list(pool.map(explored, starts)) == [(30 - start, start + 1) for start in starts]
    finally:
        sys.setswitchinterval(interval)
    assert calls
