"""Plausibility orders, conditional belief and upgrades, against the textbook."""

import json
from contextlib import suppress
from unittest import mock

import hypothesis
import pytest
from hypothesis import settings
from hypothesis import strategies as st

import viz
from formulas import B, after, conservative, parse, parse_action, radical
from formulas import syntax as s
from games import Deal
from games.knowledge import bounds, planner
from games.knowledge.contract import CardEngine
from kripke import InputError, Model, Refusal, action_model, valid
from kripke.truth import Listed
from tests import small_games, strategies, textbook
from tests.conftest import given
from tests.test_conformance import ENGINES, asked, asking
from viz.web.explore.editing import edited
from viz.web.explore.sketches import editable

AGENTS = ("a", "b")
PLAIN = ("not", "and", "or", "K", "M", "C", "box", "whether")
REVISING = (*PLAIN, *strategies.REVISION)
ACTING = (*PLAIN, "B", "B", "given", "given", "tell", "act")


@st.composite
def ordered(draw, systems=("S5",), alike=False):
    """With `alike`, the worlds differ in p only, so that many are bisimilar."""
    document = draw(strategies.documents(systems=systems, agents=AGENTS))
    for relation in list(document["relations"].values())[: draw(st.sampled_from([2, 2, 1, 0]))]:
        relation["plausibility"] = {world: draw(st.integers(-1, 2)) for world in document["worlds"]}
    for values in document["worlds"].values() if alike else ():
        values.update(q=False, x=0, y=0)
    return document


def formulas(operators, depth=4):
    return strategies.formulas(AGENTS, operators=operators, depth=depth)


def questions(alike=False):
    in_s5 = st.tuples(ordered(alike=alike), formulas(REVISING))
    return in_s5 | st.tuples(ordered(("S5", "KD45", "K"), alike), formulas(ACTING))


@pytest.fixture
def bird():
    worlds = {"u": ["bird"], "v": ["bird", "flies"], "w": []}
    relations = {"a": {"classes": [["u", "v", "w"]], "plausibility": {"u": 2, "v": 1}}, "b": {"observes": ["bird"]}}
    return Model(worlds, relations, actual="u")


@given(questions())
def test_truth_also_after_saving(question):
    document, formula = question
    model, true = Model.from_dict(document), textbook.from_document(document).where(formula)
    for same in (
        model,
        Model.from_dict(json.loads(json.dumps(model.to_dict()))),
        Model.from_networkx(model.to_networkx()),
    ):
        assert set(same.where(formula)) == true


@given(
    ordered(), formulas(REVISING, 2), formulas(("B", "given")), st.sampled_from(["radical", "conservative", "private"])
)
def test_an_update_that_is_saved_is_the_one_in_a_formula(document, news, body, manner):
    model, action = Model.from_dict(document).at("w0"), s.Telling(manner, ("a",), news)
    if model.holds(after(action, "true", diamond=True)):
        saved = Model.from_dict(model.update(action).to_dict())
        assert saved.holds(body) == ("w0" in textbook.from_document(document).where(after(action, body)))


@given(questions())
def test_reasons(question):
    document, formula = question
    oracle = textbook.from_document(document)
    reasons = [Model.from_dict(document).explain(B("a", formula, given="p") | B("b", formula))]
    for reason in reasons:
        part = reason.formula
        assert reason.holds == (reason.world in oracle.where(part))
        if isinstance(part, s.ConditionalBelief | s.Believes) and "plausible" in reason.reason:
            among = oracle.where(getattr(part, "given", s.TRUE))
            best = oracle.best(part.agent, oracle.successors[part.agent][reason.world] & among)
            assert set(reason.ranged_over) == best if reason.holds else reason.because[0].world in best
        if not isinstance(part, s.Announcement | s.Update):
            reasons += reason.because


@given(questions(alike=True))
def test_a_contraction_keeps_belief_or_refuses(question):
    document, formula = question
    model = Model.from_dict(document)
    try:
        small = model.contract()
    except Refusal:
        assert "K45" not in model.frame.systems()
        return
    true = small.where(formula)
    assert {world for world in document["worlds"] if world in true} == textbook.from_document(document).where(formula)
    assert small.bisimilar(model)


@given(ordered(("S5", "S5", "KD45", "K"), alike=True), st.randoms(), formulas(("not", "and", "K", "B", "given")))
def test_models_that_differ_in_their_orders_are_told_apart(document, rng, formula):
    other = json.loads(json.dumps(document))
    other["relations"]["a"]["plausibility"] = {world: rng.randrange(3) for world in document["worlds"]}
    first, second = (textbook.from_document(each) for each in (document, other))
    for world in document["worlds"]:
        found = Model.from_dict(document).at(world).distinguish(Model.from_dict(other).at(world))
        if found is None:
            assert (world in first.where(formula)) == (world in second.where(formula))
        else:
            assert world in first.where(found) - second.where(found)


def test_only_conditional_belief_sees_below_the_top(bird):
    other = bird.with_plausibility({"a": {"u": 1, "v": 2}})
    assert isinstance(found := bird.distinguish(other), s.Formula) and "given" in str(found)
    copies = Model.from_classes({"u": ["p"], "v": [], "w": ["p"]}, {"a": [["u", "v", "w"]]})
    assert copies.with_plausibility({"a": {"v": 1, "w": 2}}).contract().plausibility("a") == {"u": 0, "v": 1}


@pytest.mark.parametrize("engine", ENGINES, ids=lambda engine: engine.name)
def test_every_engine(engine):
    @settings(max_examples=settings().max_examples // 15)
    @hypothesis.given(asked(engine, ("not", "K", *strategies.REVISION), 3), st.sampled_from([radical, conservative]))
    def agrees(case, upgrade):
        position, news = case
        first, last = position.record.agents[0], position.record.agents[-1]
        formula = after(upgrade(news), B(first, B(last, news.children[-1] if news.children else news)))
        for each in formula, news:
            chosen = asking(engine, position, each)
            assert Listed(chosen.whole(), each).count() == len(position.model.where(each))
            if isinstance(chosen, CardEngine) and chosen.question.pattern:
                assert bounds.holds(chosen.unfolded(), each) == position.holds(each)
                with suppress(Refusal):
                    assert (bound := bounds.by_sampling(chosen, 2)) is None or bounds.holds(
                        bound, each
                    ) == position.holds(each)

    agrees()


def test_an_upgrade_is_left_to_a_model_and_not_to_a_search():
    position = small_games.positions("forehead", 1)[-1]
    formula = position.record.read("[radical has(2, spades)] B_1 B_3 has(2, spades)")
    with mock.patch.object(planner, "QUICK", 1):
        assert position.record.holds(formula) == position.holds(formula)
        assert position.record.explain(formula).holds == position.holds(formula)


@given(strategies.deals(REVISING), st.randoms())
def test_deals(question, rng):
    cards, sizes, formula = question
    hands, true = rng.choice(textbook.all_deals(cards, sizes)), textbook.from_deal(cards, sizes).where(formula)
    deal = Deal(textbook.write_deal(hands), hands[-1])
    assert (deal.holds(formula), deal.count(formula)) == (hands in true, len(true))


@pytest.mark.parametrize(
    "text", ["B_a(p given q) & r", "~B_a(p | q given K_b r)", "[radical p & q] B_a p", "<conservative{a} p> B_a p"]
)
def test_spellings(text):
    formula = parse(text)
    assert str(formula) == text and parse(formula.unicode()) is parse(formula.latex()) is formula


def test_arrows_and_names():
    assert parse(r"[\Uparrow p][↑q] r") is after(radical("p"), after(conservative("q"), "r"))
    assert (
        parse_action("radical") is s.Named("radical") and parse("radical & conservative").children[0].name == "radical"
    )


def test_words(bird):
    assert "the one world that a finds most plausible among those where bird holds" in str(
        bird.explain("B_a(flies given bird)")
    )
    assert bird.check("B_a ~bird & ~K_a ~bird").notes == () and "same box" in bird.check("B_b bird & K_b bird").notes[0]
    assert "most plausible" in bird.update("radical bird").explain("B_a bird").since.reason
    assert bird.announce("bird").explain("B_a ~flies").since.cause == ""


def test_schemes_on_a_frame_with_an_order(bird):
    assert bird.frame.validates("K_a p -> B_a p") and bird.frame.validates("B_b p -> p")
    assert not bird.frame.refute("B_a p -> p").holds("B_a p -> p")
    assert not bird.frame.validates("B_a p -> K_a p")


@pytest.mark.parametrize(
    "question",
    [
        lambda bird: bird.holds("[private{a} bird] [radical flies] B_b flies"),
        lambda bird: bird.frame.validates("[! p] B_a p"),
        lambda bird: bird.frame.validates("B_a(p given p)"),
        lambda bird: valid("[radical p] B_a p"),
        lambda bird: valid("B_a(p given p)"),
    ],
)
def test_refusals(bird, question):
    with pytest.raises(Refusal):
        question(bird)


@pytest.mark.parametrize(
    ("orders", "words"),
    [
        ({"a": {"u": 0.5}}, "lower is more plausible"),
        ({"a": {"x": 1}}, "unknown world 'x'"),
        ({"a": ["u", "v"]}, "a rank by world"),
        ({"c": {}}, "unknown agent 'c'"),
    ],
)
def test_bad_orders(bird, orders, words):
    with pytest.raises(InputError, match=words):
        bird.with_plausibility(orders)


def test_events_have_no_order():
    with pytest.raises(InputError, match="no plausibility"):
        action_model({"e": "p"}, {"a": {"classes": [["e"]], "plausibility": {"e": 1}}})


def test_pictures_and_edits_keep_the_order(bird):
    assert "a:2" in viz.draw(bird).dot and "a:2" not in viz.draw(bird.announce("bird")).dot
    renamed, _ = edited(edited(editable(bird), ["rename_world", "u", "x"])[0], ["rename_agent", "a", "c"])
    assert renamed.plausibility("c") == {"x": 2, "v": 1, "w": 0}


def test_merged_worlds_are_not_ranked_by_the_name_of_one():
    deal, belief = Deal(["AS", "KS"], stock="KH QS"), "B_1 ~has(2, K)"
    ranks = {"1": {deal.actual[0]: 1}}
    assert not deal.model(belief, reduce=False).with_plausibility(ranks).holds(belief)
    twins = Model.from_classes({"u": ["p"], "v": [], "w": ["p"]}, {"a": [["u", "v", "w"]]}).contract()
    for merged, orders in (deal.model(belief), ranks), (twins, {"a": {"w": 1}}):
        with pytest.raises(Refusal, match="plausibility order"):
            merged.with_plausibility(orders)
