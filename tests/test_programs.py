"""Programs: their spelling, and their meaning against the textbook."""

import pickle
from random import Random
from unittest import mock

import pytest
from hypothesis import strategies as st

import games
import viz
from formulas import FormulaError, parse, parse_action
from formulas import syntax as s
from formulas.programs import after_each, has_program
from games import puzzles
from kripke import InputError, Model, Refusal, Situation, valid
from kripke.explicit.bits import Bits
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.runs import runs_to
from kripke.large.model import LargeModel
from kripke.large.stages import COUNTED
from kripke.model import structure_of
from tests import small_games, strategies, textbook
from tests.conftest import given
from tests.described_models import unlisted
from tests.random_plans import KINDS, any_program, problem
from viz.web.explore.stages import actions_data

NAMES = ["a", "go_on", "lie", "private", "C", "E", "K_ab", "K1", "Y", "AX", "or", "1", "two words", "é", "a;b", "x*"]
PROGRAMS = st.recursive(
    st.builds(s.Named, st.sampled_from(NAMES), st.sampled_from([None, None, "e"]))
    | st.sampled_from(["! p | q", "?! x > 1", "private{a} p", "radical K_a p", "(lie{a} p)/truth"]).map(parse_action),
    lambda inner: (
        st.builds(s.Sequence, st.tuples(inner, inner))
        | st.builds(s.Choice, st.tuples(inner, inner, inner))
        | st.builds(s.Power, inner, st.integers(0, 12))
        | st.builds(s.Star, inner)
    ),
    max_leaves=6,
).filter(lambda action: isinstance(action, s.Program))
COUNTER = Model.from_observations([{"x": 0}, {"x": 9}], {"a": ["x"]}, actual={"x": 0}).with_actions(
    {"inc": {"events": {"e": {"post": {"x": "x + 1"}}}, "relations": {"a": {"classes": [["e"]]}}}}
)


@given(PROGRAMS, st.sampled_from([s.UpdateBox, s.UpdateDiamond]))
def test_every_printer_reads_back(program, modality):
    formula = s.Knows("a", modality(program, parse("~p")))
    assert [parse(text) for text in (str(formula), formula.unicode(), formula.latex())] == [formula] * 3
    assert parse_action(str(program)) is program and pickle.loads(pickle.dumps(formula)) is formula


def test_spellings():
    assert parse("[a; b | c; d^2*] p") is parse(r"[(a; b) \cup (c; (d^{2})^{*})] p")
    assert parse("<(! p)> q") is parse("<! p> q") and parse("[(a)] q") is parse("[a] q")
    assert parse("[lie{a} p | q] r").action.formula is parse("p | q")
    for text in ["[a;] p", "[a^b] p", "[a^-1] p", "[*] p", "[(a | b] p", "[! p; a] q"]:
        with pytest.raises(FormulaError):
            parse(text)


@pytest.mark.parametrize("most_runs", [0, 32], ids=["searched", "spelled out"])
@pytest.mark.parametrize("kind", KINDS)
def test_bounded_programs_against_the_textbook(kind, most_runs):
    for seed in range(12):
        model, kripke, goal = problem(kind, seed)
        program = any_program(Random(seed), list(model.actions.values()))
        for formula in s.UpdateDiamond(program, goal), s.Knows("a", s.UpdateBox(program, goal)):
            true = kripke.where(formula)
            with mock.patch.object(Situation, "_most_runs", most_runs):
                assert set(model.where(formula)) == true
                assert (
                    model.explain(formula).holds == model.holds(formula) == ({*(model.actual or kripke.worlds)} <= true)
                )


@pytest.mark.parametrize("kind", KINDS)
def test_a_star_has_a_real_run_or_no_short_one(kind):
    answered = 0
    for seed in range(12):
        model, kripke, goal = problem(kind, seed)
        step, structure = s.Choice(tuple(model.actions.values())[:2]), structure_of(model)
        try:
            with mock.patch("kripke.explicit.space.require_memory", side_effect=[*[None] * 12, Refusal("enough")]):
                runs = runs_to(Evaluation(structure), s.Star(step), goal, Bits.all(structure.size))
        except Refusal:
            continue
        answered += 1
        runs = {structure.naming.name(world): run for world, run in runs.items()}
        for length in range(4):
            shortest = {world for world, run in runs.items() if len(run) <= length}
            assert kripke.where(s.UpdateDiamond(s.Power(step, length), goal)) <= shortest
        for world, run in runs.items():
            assert world in kripke.where(after_each(run, goal, diamond=True))
    assert answered


@given(strategies.documents(most=4), *[strategies.formulas(depth=2)] * 3)
def test_stars_of_announcements_inside_other_operators(document, f, g, goal):
    model, kripke = Model.from_dict(document), textbook.from_document(document)
    one, other = s.Telling("!", None, f), s.Telling("!", None, g)
    for program in s.Star(one), s.Star(s.Choice((one, other))), s.Sequence((other, s.Star(one))):
        box, diamond = s.UpdateBox(program, goal), s.UpdateDiamond(program, goal)
        for formula in s.Common(None, box), (~diamond).implies(s.Possible("b", box) | s.AnnouncementBox(g, diamond)):
            true = kripke.where(formula)
            assert set(model.where(formula)) == true
            assert model.explain(formula, at="w0").holds == ("w0" in true)


@pytest.mark.parametrize("name", ["medley", "tricks"])
def test_records(name):
    position = small_games.positions(name, 1)[2]
    for text in ["<((! ~K_1 has(2, A)) | (! M_3 has(1, K)))^3> K_2 has(1, K)", "[(?! K_1 has(2, A))^3] K_3 has(2, A)"]:
        with mock.patch.object(Situation, "_most_runs", 0):
            assert position.record.holds(text) == position.holds(parse(text))


@pytest.mark.parametrize("program", ["father; nobody_knows*", "(father | nobody_knows)*", "(father | nobody_knows)^3"])
def test_counted_agents_follow_programs(program):
    listed = puzzles.muddy_children(5, 3)
    with unlisted():
        large = puzzles.muddy_children(5, 3)
    everyone = " & ".join(f"<{program}> Kw_{child} muddy_{child}" for child in "abcde")
    with mock.patch.object(LargeModel, "_most_runs", 0):
        for formula in f"<{program}> K_a muddy_a", f"K_e [{program}] P_b(muddy_b) < 1", everyone:
            verdict = large.check(formula, count=True)
            assert (verdict.method, verdict.count) == (COUNTED, listed.count(formula))


def test_many_rounds_of_a_large_model():
    children = puzzles.muddy_children(200)
    assert children.holds("<father; nobody_knows^199> K_a muddy_a & ~<father; nobody_knows^198> K_a muddy_a")
    assert "nobody_knows^199" in str(children.explain("<father; nobody_knows*> K_a muddy_a"))
    with pytest.raises(Refusal, match="too many runs"):
        puzzles.dining_cryptographers(12).holds("[(a_speaks | b_speaks)*] paid_a")


def test_many_runs_stay_small():
    gossip = puzzles.gossip(3)
    formula = gossip.read("[(call_ab | call_bc)^40] (K_a secret_b | K_c secret_b)")
    assert has_program([formula]) and len(str(formula)) < 99 and gossip.holds(formula)


def test_a_search_goes_only_where_it_matters_and_may_have_no_end():
    assert COUNTER.holds("K_a <inc*> x = 5") and "after the run inc^5" in str(COUNTER.explain("[inc*] x < 5"))
    with mock.patch("kripke.explicit.runs.SECONDS", 0.1), pytest.raises(Refusal, match="has not ended"):
        COUNTER.holds("[inc*] x >= 0")


def test_validity():
    actions = {"a": "! p", "b": "private{x} q", "both": "a; b"}
    assert valid("[both | b^2] K_x r <-> [a] [b] K_x r & [b] [b] K_x r", actions=actions).holds
    assert not valid("[a | b] p", actions=actions).holds
    with pytest.raises(Refusal, match="too many runs"):
        valid("[a*] p", actions=actions)


@pytest.mark.parametrize("source", ["muddy-children", "muddy-children:40", "russian-cards"])
def test_updates(source):
    situation = games.load(source)
    first, second = situation.actions
    situation = situation.with_actions({"both": f"{first}; {second}", "either": f"{first} | {second}"})
    assert situation.update("both").count() == situation.update(first).update(second).count()
    assert situation.update("both^0").count() == situation.count()
    assert "after [both]" in viz.draw(situation, then="both").dot
    assert [each["impossible"] for each in actions_data(situation)[2:]] == [False, False]
    with pytest.raises(Refusal, match="more than one way"):
        situation.update("either")
    with pytest.raises(InputError, match="is a program and has no events"):
        situation.holds("[both/told] true")


@pytest.mark.parametrize("source", ["muddy-children", "muddy-children:40", "russian-cards"])
def test_definitions_are_saved(source, tmp_path):
    situation = games.load(source)
    first, second = situation.actions
    situation = situation.with_actions({"all": f"{first}; {second}*", "news": f"! <all | {first}^2> true"})
    situation.save(tmp_path / "saved.toml")
    assert games.load(tmp_path / "saved.toml").actions == situation.actions
