"""Shortest plans, against a plain breadth-first search and on the classics."""

from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import pytest

import games
import viz
from games import puzzles
from kripke import InputError, Model, Refusal, time_limit
from tests import small_games
from tests.random_plans import KINDS, fewest_steps, problem, reaches
from tests.test_cli import cases
from tests.test_programs import COUNTER

MOST = 3


def only(method):
    other = {"merging": "Asking", "asking": "Merging"}[method]
    return mock.patch(f"kripke.planning.search.{other}", side_effect=Refusal("left out"))


def check_plan(situation, kripke, actual, goal):
    actions = situation.actions
    fewest = fewest_steps(kripke, actual, actions.values(), goal, MOST)
    try:
        steps = situation.plan(goal, max_steps=MOST).steps
    except Refusal as refusal:
        assert fewest is None and "no more steps" in str(refusal)
        return
    assert (None if steps is None else len(steps)) == fewest
    assert steps is None or reaches(kripke, actual, [actions[step] for step in steps], goal)


@pytest.mark.parametrize("method", ["merging", "asking"])
@pytest.mark.parametrize("kind", KINDS)
def test_against_a_plain_search(kind, method):
    with only(method):
        for seed in range(12):
            model, kripke, goal = problem(kind, seed)
            check_plan(model, kripke, model.actual, goal)


@pytest.mark.parametrize("method", ["merging", "asking"])
def test_a_record(method):
    position = small_games.positions("medley", 1)[2]
    record = position.record.with_actions({"one": "semiprivate{1} has(2, A)", "two": "?! K_1 has(2, A)"})
    for goal in "Kw_3 has(2, A)", "P_3(has(2, A)) = 1/7 | D{2,3} has(1, K) & C Kw_1 has(2, A)":
        with only(method):
            check_plan(record, position.model, [position.worlds[record.actual[0]]], record.read(goal))


@pytest.mark.parametrize(
    ("goal", "relations", "action"),
    [
        ("P_a(p) = 1/2", {"a": {"observes": []}}, "! ~q"),
        ("D p", {"a": {"classes": [["u", "w"], ["v"]]}, "b": {"observes": []}}, "semiprivate{b} ~p"),
        ("B_a(p given ~q)", {"a": {"observes": [], "plausibility": {"u": 2, "w": 1}}}, "radical p"),
    ],
)
def test_what_plain_bisimulation_would_miss(goal, relations, action):
    model = Model({"u": ["p"], "v": ["p", "q"], "w": []}, relations, actual="u")
    same = {agent: {"classes": [["e"]]} for agent in model.agents}
    model = model.with_actions({"wait": {"events": {"e": "true"}, "relations": same}, "act": action})
    assert model.plan(goal).steps == ("act",)


def test_situations_that_differ_only_in_their_odds():
    """Each toss leaves the model bisimilar to what it was."""
    toss = {"events": {"e": "true", "d": "p"}, "relations": {"a": {"classes": [["e", "d"]]}}, "actual": "e"}
    model = Model.from_variables(["p"], {"a": []}, actual="p").with_actions({"toss": toss})
    assert model.plan("P_a(p) = 8/9").steps == ("toss",) * 3
    assert model.plan("K_a p").steps is None


def test_each_actual_world_may_take_its_own_event():
    events = {
        "events": {"on": {"post": {"q": "p"}}, "off": {"post": {"q": "~p"}}},
        "relations": {"a": {"observes": []}},
    }
    model = Model({"u": ["p"], "v": []}, {"a": {"observes": []}}, atoms=["q"]).with_actions(
        {"set": events, "say": "! p"}
    )
    assert model.plan("q").steps == ("set",)
    assert model.plan("K_a p").steps is None and model.at("u").plan("K_a p").steps == ("say",)


def test_a_step_may_have_a_star():
    children = puzzles.muddy_children(4).with_actions({"rounds": "nobody_knows*"})
    assert children.plan("K_a muddy_a").steps == ("father", "rounds")
    assert children.plan("K_a ~muddy_a").steps is None


def test_a_refusal_on_one_branch_does_not_cost_the_plan():
    model = Model.from_variables(["p", "q"], {"a": [], "b": []}, actual="p, q")
    model = model.with_actions({"whisper": "private{a} p", "up_p": "radical p", "up_q": "radical q"})
    assert len(model.plan("B_b (p & q)").steps) == 2
    with pytest.raises(Refusal, match=r"unknown: .* not S5"):
        model.plan("K_b q & K_a q")


@pytest.mark.parametrize(("agents", "calls"), [(2, 1), (3, 3), (4, 4), (5, 6)])
def test_gossip(agents, calls):
    gossip = puzzles.gossip(agents)
    plan = gossip.plan(f"E ({' & '.join(gossip.atoms)})")
    assert len(plan.steps) == calls and plan.explain().holds


def test_gossip_reaches_each_spread_of_secrets_once():
    plan = puzzles.gossip(4).plan("E (secret_a & secret_b & secret_c & secret_d) & false")
    assert (plan.steps, plan.searched, bool(plan)) == (None, 189, False)


def test_russian_cards():
    safe = puzzles.safe_announcements()
    assert len(safe) == 102 and ("012", "034", "056", "135", "246") in safe
    anne, bill = puzzles.russian_protocols().plan("C{1,2} has(3, 6)").steps
    assert tuple(anne.split("_")[1:]) in safe and bill == "bill"


def test_large_models():
    assert repr(puzzles.muddy_children(60, 40).plan("K_a muddy_a")) == "40 steps: father; nobody_knows^39"
    assert puzzles.muddy_children(60, 3).plan("K_a ~muddy_a").steps is None
    assert len(puzzles.dining_cryptographers(6).plan("Kw_a paid_agency").steps) == 5


@pytest.mark.parametrize("limit", [nullcontext, lambda: time_limit(0.1)])
def test_a_search_without_end_is_unknown(limit):
    with mock.patch("kripke.explicit.runs.SECONDS", 0.1), limit(), pytest.raises(Refusal, match="unknown"):
        COUNTER.plan("x < 0")


def test_bad_input():
    with pytest.raises(InputError, match="unknown action 'dec'"):
        COUNTER.plan("x = 1", using=["dec"])
    with pytest.raises(InputError, match="max_steps"):
        COUNTER.plan("x = 1", max_steps=-1)
    with pytest.raises(InputError, match="a view"):
        games.load(Path(__file__).parent / "saved/kwartet-view.json").plan("true")
    assert COUNTER.plan("x = 0", using=[]).steps == () and COUNTER.plan("x = 1", using=[]).steps is None


@pytest.mark.parametrize("case", cases("plans"))
def test_expected_lengths(kripke, case):
    steps = kripke("plan", case.get("source") or case["file"], case["goal"], "--json").json["plan"]
    assert (steps and len(steps)) == case["steps"]


def test_the_command(kripke):
    done = kripke("plan", "muddy-children", "K_a muddy_a", "--max-steps", 2, "--json")
    assert done.status == 3 and list(done.json) == ["refused"] and "no plan has 2 steps or fewer" in done.err
    done = kripke("plan", "muddy-children", "K_a muddy_a", "--using", "nobody_knows", "--json", "--expect")
    assert (done.status, done.json["plan"]) == (1, None)
    done = kripke("plan", "muddy-children", "K_a muddy_a", "--explain", "--json", "--draw", "plan.tex")
    assert done.json["explanation"]["holds"] and "3. after" in Path("plan.tex").read_text("utf-8")


def test_names_stay_text_in_pictures():
    model = Model.from_variables(["p"], {"a": []}, actual="p").with_actions({'<b>"x': "! p"})
    plan = model.plan("K_a p")
    assert "<b>" not in viz.draw(plan).dot + "".join(plan._repr_mimebundle_().values())
