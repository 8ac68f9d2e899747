"""Decision diagrams and counted agents, forced on models small enough for the textbook evaluator."""

import itertools
import pickle
from contextlib import nullcontext
from fractions import Fraction
from random import Random
from unittest import mock

import hypothesis
import pytest
from hypothesis import settings
from hypothesis import strategies as st

from formulas import syntax as s
from formulas.actions import keeps_names
from kripke import InputError, Model, Refusal
from kripke.large import stages
from kripke.large.model import LargeModel
from kripke.symbolic.diagrams import engine
from tests import strategies
from tests.conftest import given
from tests.described_models import Family, any_model, unlisted

FORMULAS = strategies.formulas(operators=(*strategies.EVERYTHING, "given"))
MODELS = st.integers(0, 10**6).map(lambda seed: any_model(Random(seed)))
FAMILIES = range(settings().max_examples * 2 // 3)


def built(described):
    kripke = described.textbook()
    hypothesis.assume(kripke.worlds)
    model = described.model()
    assert isinstance(model, LargeModel)
    return model, kripke


def check_answers(model, kripke, formula):
    true = kripke.where(formula)
    verdict = model.at(None).check(formula)
    assert (verdict.holds, verdict.count, verdict.total) == (true == kripke.worlds, len(true), len(kripke.worlds))
    assert model.witness(formula) in (true or {None})
    for world in sorted(kripke.worlds)[:: len(kripke.worlds) // 4 + 1]:
        assert model.holds(formula, at=world) == (world in true)
    return verdict


def check_reason(found, kripke):
    """Every claim is true and every step is real, up to the first update."""
    assert found.holds == (found.world in kripke.where(found.formula))
    world = found.world
    for agents, following in found.chain:
        assert following in kripke.pooled(agents, world)
        world = following
    if found.chain and isinstance(found.formula, s.Common):
        assert not found.because or (found.because[0].world, found.because[0].holds) == (world, False)
    if found.ranged_over is not None and isinstance(found.formula, s.AgentOperator):
        assert set(found.ranged_over) == kripke.successors[found.formula.agent][world] >= set(found.examples)
    if found.ranged_over is not None and isinstance(found.formula, s.Common):
        assert set(found.ranged_over) == kripke.reachable(found.formula.group, world)
    if not isinstance(found.formula, s.Announcement | s.Update):
        for part in found.because:
            assert part.world == world
            check_reason(part, kripke)


def check_condition(model, kripke, formula):
    try:
        assert kripke.where(model.where(formula).condition()) == kripke.where(formula)
    except Refusal as refusal:
        assert "condition" in str(refusal)


@hypothesis.given(MODELS, FORMULAS)
def test_diagrams_against_the_textbook(described, formula):
    with unlisted():
        model, kripke = built(described)
        check_answers(model, kripke, formula)
        assert set(model.where(formula)) == kripke.where(formula)
        notes = model.check(formula).notes
    if not any(isinstance(node, s.EventModel) for node in formula.walk()):
        listed = described.model().check(formula).notes
        assert len(listed) > 2 or set(notes) == set(listed)


@given(MODELS, FORMULAS)
def test_reasons_and_conditions_from_diagrams(described, formula):
    with unlisted():
        model, kripke = built(described)
        check_reason(model.explain(formula), kripke)
        check_condition(model, kripke, formula)


def after(kripke, action):
    """With worlds named as the product names them."""
    if isinstance(action, s.Telling) and action.manner == "!":
        return kripke.restricted(kripke.where(action.formula))
    product, _ = kripke.updated(action)
    if keeps_names(action):
        events = ["", ""]
    elif isinstance(action, s.Telling):
        events = {"private": ["/told", "/nothing"], "lie": ["/lie", "/truth"]}[action.manner]
    else:
        events = [f"/{event.name}" for event in action.meaning.events]
    names = {pair: pair[0] + events[pair[1]] for pair in product.worlds}
    pairs = {name: pair for pair, name in names.items()}
    successors = {a: {names[w]: {names[v] for v in R[w]} for w in R} for a, R in product.successors.items()}
    return type(kripke)(set(pairs), successors, lambda world, *symbol: product.value(pairs[world], *symbol))


ACTIONS = strategies.formulas(operators=("tell",), depth=2).map(lambda update: update.action)


@given(MODELS, st.lists(ACTIONS, min_size=1, max_size=2), strategies.formulas(depth=3))
def test_updates_one_by_one_with_saving_and_listing(described, actions, formula):
    with unlisted():
        model, kripke = built(described)
        for action in actions:
            if not kripke.where(s.UpdateDiamond(action, s.TRUE)):
                with pytest.raises(InputError, match="false everywhere"):
                    model.update(action)
                return
            model, kripke = model.update(action), after(kripke, action)
        check_answers(model, kripke, formula)
        check_reason(model.explain(formula), kripke)
        check_condition(model, kripke, formula)
        world = max(kripke.worlds)
        assert model.values(world) == {key: kripke.value(world, key, ()) for key in described.variables}
        assert set(model.possible("a", world)) == kripke.successors["a"][world]
        for copy in Model.from_dict(model.at(world).to_dict()), pickle.loads(pickle.dumps(model.at(world))):
            assert (copy.actual, set(copy.where(formula))) == ((world,), kripke.where(formula))
    for fits in True, False:  # by the description, and from the diagram
        with mock.patch("kripke.large.model.fits", return_value=fits):
            assert set(model.at(world).model().where(formula)) == kripke.where(formula)


@given(MODELS, strategies.formulas(depth=2), strategies.formulas(depth=2))
def test_probabilities_at_one_world_and_at_all(described, event, condition):
    with unlisted():
        model, kripke = built(described)
        term = s.Probability("b", event, condition)
        for world, value in itertools.islice(sorted(kripke.values(term).items()), 5):
            assert model.value(term, at=world) == value
        for threshold in {value for value in kripke.values(term).values() if value is not None}:
            check_answers(model, kripke, s.UpdateBox(s.Telling("private", ("a",), condition), term >= threshold))
        assert model.probability(event) == Fraction(len(kripke.where(event)), len(kripke.worlds))


@given(MODELS, FORMULAS)
def test_starting_again_in_another_order_and_a_larger_store(described, formula):
    with unlisted(), mock.patch.object(engine, "CAPACITIES", (8, 16, 32, 64, 128, 256, 1 << 12)):
        model, kripke = built(described)
        worlds = model.where(formula)
        check_answers(model, kripke, formula)
        assert set(worlds) == kripke.where(formula)
        assert {row["x"] for row in worlds.values()} == {kripke.value(w, "x", ()) for w in kripke.where(formula)}


@pytest.mark.parametrize("part", range(4))
def test_counted_agents_against_the_textbook(part):
    counted = asked = 0
    for seed in FAMILIES[part::4]:
        family = Family(Random(seed))
        kripke = family.described.textbook()
        with unlisted():
            model = family.described.model()
            for turn in range(4):
                named = [family.random.choice(family.members)]
                formula = family.formula(3, named)
                asked, counted = asked + 1, counted + (check_answers(model, kripke, formula).method == stages.COUNTED)
                if turn == seed % 4:
                    # Every formula then goes from the count to a diagram.
                    with mock.patch.object(stages, "_is_about_many", return_value=True) if seed % 3 else nullcontext():
                        assert set(model.where(formula)) == kripke.where(formula)
                        check_reason(model.explain(formula), kripke)
                        check_condition(model, kripke, formula)
                news = family.formula(2, named)
                if turn and kripke.where(news):
                    action = s.Telling(
                        *family.random.choice([("!", None), ("!", None), ("semiprivate", tuple(named))]), news
                    )
                    model, kripke = model.update(action), after(kripke, action)
    assert counted > asked * 0.6
