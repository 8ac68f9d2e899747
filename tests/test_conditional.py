"""P_a(f given g). The random formulas of the other tests hold the evaluator and every engine to its definition."""

import json
import pickle
from fractions import Fraction

import pytest

import games
from formulas import FormulaError, P, atom, atoms, parse, var
from formulas import syntax as s
from kripke import InputError, Model, Refusal, valid

p, q, given = atoms("p q given")
DEAL = games.Deal([["AS"], ["KS"], ["QS"]], stock=["JS"])
MODEL = Model.from_observations({"u": ["p", "q"], "v": ["q"], "w": []}, {"a": [], "b": ["q"]})


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("P_a(given)", P("a", given)),
        ("P_a(p & given)", P("a", p & given)),
        ("P_a(given(q))", P("a", atom("given", "q"))),
        ("P_a(K_b given)", P("a", "K_b given")),
        ("P_a(K_bp given or q)", P("a", "K{bp} given | q")),
        ("P_a(p | q)", P("a", p | q)),
        ("P_a(given given given)", P("a", given, given=given)),
        ("P_a(p given(q))", P("a", p, given=q)),
        ("P_a(p -> q given q <-> p)", P("a", p.implies(q), given=q.iff(p))),
        ("P_a(1 < given given given > 1)", P("a", "1 < given", given="given > 1")),
        ("P_a(K_bp given q)", P("a", "K_b p", given=q)),
        ("Pₐ(K₁p given ¬q)", P("a", "K_1 p", given=~q)),
        (r"\Pr_a(p \text{ given } \neg q)", P("a", p, given=~q)),
        ("P_a(('C_G') given -x = 1)", P("a", atom("C_G"), given=-var("x") == 1)),
        ("P_a(p & 'EK1' given q)", P("a", p & atom("EK1"), given=q)),
    ],
)
def test_reading_and_printing(text, term):
    formula = term > 0
    assert parse(f"{text} > 0") is formula is pickle.loads(pickle.dumps(formula))
    assert parse(str(formula)) is parse(formula.unicode()) is parse(formula.latex()) is formula


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("K_a(p given q)", r"only P and B take a condition.* write K_a \(g -> f\)"),
        ("M_a(p given q)", r"only P and B take a condition, as in P_a\(f given g\)\n"),
        ("p given q", "directly inside the brackets of P"),
        ("P_a(p given q given p) = 1", "One condition"),
        ("P_a(p given 1) = 1", "1 is a number"),
        ("P_a(p given) = 1", "expected a formula"),
    ],
)
def test_a_misplaced_condition(text, problem):
    with pytest.raises(FormulaError, match=problem):
        parse(text)


def test_the_node_still_takes_two_arguments():
    match s.Probability("a", p):
        case s.Probability(agent, operand) as node:
            assert (agent, operand, node.given) == ("a", p, None) and node is P("a", p)


def test_a_condition_is_no_announcement():
    assert MODEL.holds("P_a(K_a q given q) = 0 & [! q] P_a(K_a q) = 1")


def test_no_value_where_the_condition_is_ruled_out():
    for formula in ["P_b(p given q) >= 0", "P_b(p given q) != 2", "0 * P_b(p given q) = 0", "Kv_b P_b(p given q)"]:
        assert MODEL.where(formula) == {"u", "v"}
    reason = str(MODEL.explain("P_b(p given q) + 1 > 0", at="w"))
    assert "is undefined" in reason and "M_b q" in reason
    assert "P_b(p given q) is 1/2" in str(MODEL.explain("P_b(p given q) = 1", at="u"))


def test_the_method():
    assert MODEL.probability("p", given="q") == MODEL.probability("p", given="q", agent="a") == Fraction(1, 2)
    for asked in {"given": "false"}, {"given": "q", "agent": "b", "at": "w"}:
        with pytest.raises(InputError, match="given it"):
            MODEL.probability("p", **asked)
    with pytest.raises(InputError, match="unknown atom"):
        MODEL.holds("P_a(p given r) > 0")
    with pytest.raises((InputError, Refusal), match="P"):
        valid("P_a(p given p) = 1")


@pytest.mark.parametrize("name", ["zwarte-pieten", "cluedo"])
def test_it_is_a_ratio_in_full_games_and_their_views(name):
    record = games.play(name, seed=1).at_turn(2)
    (f, *_, g) = [atom("has", place, card) for (card, place), odds in record.chances(1).items() if 0 < odds < 1]
    ratio = record.probability(f & ~g, agent=1) / record.probability(~g, agent=1)
    assert record.probability(f, given=~g, agent=1) == record.view(1).probability(f, given=~g) == ratio


def test_the_command_gives_the_value(kripke):
    DEAL.save("deal.json")
    asked = "P_1(has(2, KS) given ~has(3, KS))", "P_1(has(2, KS) given has(3, AS))"
    results = json.loads(kripke("check", "deal.json", *asked, "--json").out)["results"]
    assert [result["value"] for result in results] == ["1/2", None]


def test_counts_and_reasons_for_a_probability_are_about_its_value(kripke):
    DEAL.save("deal.json")
    found = kripke("check", "deal.json", "P_1(has(2, KS))", "--count", "--explain").out
    assert "for P_1(has(2, KS)) = 1/3:" in found and "holds in 18 of 24" in found
    assert "P_1(has(2, KS)) = 1/3 is true" in found and ">= 0" not in found


def test_a_timeline_of_a_bare_probability_says_what_to_ask(kripke):
    games.play("zwarte-pieten", seed=1).at_turn(1).save("game.json")
    found = kripke("check", "game.json", "P_1(has(2, QS))", "--timeline")
    assert found.status == 2 and "P_1(has(2, QS)) > 1/2" in found.err and "--turn" in found.err
