"""Each way to answer a question about a game with private moves agrees with listing every history."""

from fractions import Fraction
from functools import partial
from unittest import mock

import pytest
from hypothesis import strategies as st

import games
from formulas import atom, var
from formulas import syntax as s
from games.cards import bounds, questions
from games.hidden.layers import Layer
from games.histories import Listing
from kripke import Refusal, memory_limit
from kripke.engine.evaluation import Evaluation
from tests import strategies, textbook
from tests.conftest import given
from tests.exact_methods import assert_all_agree
from tests.small_games import SMALL, position

positions = st.tuples(st.sampled_from(list(SMALL)), st.integers(0, 1), st.integers(0, 7))
BOXES = ("and", "or", "K", "E", "C", "C*", "D")


@st.composite
def asked(draw, operators=strategies.EVERYTHING, depth=4):
    record, model, worlds = position(*draw(positions))
    cards = record.game.deck.cards
    names = [n for n in [*cards, "A", "K", "spades", "hearts"] if any(textbook.matches(card, n) for card in cards)]
    place = st.sampled_from([*record.agents * 3, "stock", "table"])
    holdings = draw(st.lists(st.tuples(place, st.sampled_from(names)), min_size=1, max_size=2))
    agents = draw(st.lists(st.sampled_from(record.agents), min_size=1, unique=True))
    atoms, variables = [atom("has", *each) for each in holdings], [var("count", *each) for each in holdings]
    formula = draw(strategies.formulas(agents, [*atoms, *(~a for a in atoms)], variables, operators, depth))
    name = draw(st.sampled_from(list(worlds)))
    return record.at(name), model, worlds, formula


@given(asked())
def test_every_exact_method(case):
    record, model, worlds, formula = case
    expected = worlds[record.actual[0]] in model.where(formula)
    assert record.holds(formula) == expected
    assert_all_agree(record, model, formula, expected)


@given(asked(("not", "and", "K", "M", "Kw", "D", "P", "P", "box", "whether")))
def test_unfolding_with_and_without_merging(case):
    record, model, worlds, formula = case
    expected = worlds[record.actual[0]] in model.where(formula)
    if record._question([formula])._pattern:
        assert bounds.holds(record._question([formula]).unfolded(), formula) == expected
        with mock.patch.object(Layer, "merge_classes"):
            assert bounds.holds(record.at(record.actual[0])._question([formula]).unfolded(), formula) == expected


@given(asked((*BOXES, "not", "M", "Kw", "box", "diamond", "whether", "implies", "Kv"), depth=3))
def test_a_bound_is_silent_or_right(case):
    record, model, worlds, formula = case
    question = record._question([formula])
    for way in [question.coarse, partial(question.sample, 5)] * bool(question.followed):
        if (structure := way()) is not None:
            assert bounds.holds(structure, formula) == (worlds[record.actual[0]] in model.where(formula))


@given(asked(depth=3), st.integers(3, 7))
def test_under_any_memory_limit_an_answer_is_right(case, digits):
    record, model, worlds, formula = case
    with memory_limit(10**digits), mock.patch.object(questions, "STEPS", 8):
        try:
            assert record.holds(formula) == (worlds[record.actual[0]] in model.where(formula))
        except Refusal as refusal:
            assert "--max-memory" in str(refusal)


@given(asked(depth=3), st.data())
def test_after_an_update(case, data):
    record, model, worlds, formula = case
    first, last = record.agents[0], record.agents[-1]
    news = s.Possible(last, atom("has", first, data.draw(st.sampled_from(record.game.deck.cards))))
    action = s.Telling("semiprivate", (first,), news)
    assert record.update(action).holds(formula) == (
        worlds[record.actual[0]] in model.where(s.UpdateBox(action, formula))
    )


@given(asked(("not", "and", "K", "K", "M", "M", "Kw", "D", "E", "C"), depth=3))
def test_reasons_are_chains_of_real_histories(case):
    record, model, worlds, formula = case
    reasons = [record.explain(formula)]
    for reason in reasons:
        here = worlds[reason.world]
        assert reason.holds == (here in model.where(reason.formula))
        if isinstance(reason.formula, s.AgentOperator):
            assert {worlds[name] for name in reason.examples} <= model.successors[reason.formula.agent][here]
        for step in reason.chain:
            assert worlds[step.world] in model.pooled(step.agents, here)
            here = worlds[step.world]
        assert all(worlds[part.world] == here for part in reason.because)
        reasons += reason.because


@given(positions)
def test_the_panel(where):
    record, model, worlds = position(*where)
    panel, here = record.knows(), worlds[record.actual[0]]
    assert not panel.undecided
    for player, cells in panel.cells.items():
        for (card, place), cell in cells.items():
            claim = atom("has", place, card)
            seen = model.successors[player][here]
            assert cell.probability == Fraction(model.mass(seen & model.where(claim)), model.mass(seen))
            if cell.since:
                earlier = [record.at_turn(t).probability(claim, agent=player) for t in (cell.since - 1, cell.since)]
                assert earlier[0] != earlier[1] == cell.probability
    reach = model.reachable(None, here)
    for card, place in panel.cells["1"]:
        values = {model.value(world, "has", (place, card)) for world in reach}
        assert panel.common.get((card, place)) == (values.pop() if len(values) == 1 else None)


@given(asked(depth=2))
def test_a_timeline_is_each_turn_asked_alone(case):
    record, _, _, formula = case
    alone = [record.at_turn(turn).then().holds(formula) for turn in range(record.turn + 1)]
    assert record.timeline(formula)[formula] == alone


@pytest.mark.parametrize("name", SMALL)
def test_listing_from_the_contract_alone(name):
    record, model, worlds = position(name, 1, 5)
    listing = Listing(record.game, ["1", "2"])
    for public in record._seen(None):
        listing.advance({None: public})
    structure = listing.structure((), games.Record._spelling.fget(record), None, True)
    formula = record.read(f"P_1(M_2 has(1, {record.game.deck.cards[-1]})) > 1/2")
    true = Evaluation(structure).truth(formula)
    assert structure.count(true) == len(model.where(formula))
    assert Fraction(structure.weight(true), structure.weight(structure.worlds)) == Fraction(
        model.mass(model.where(formula)), model.mass(worlds.values())
    )


def test_three_players_passing_at_once():
    record = games.play(games.Ezelen(3), 2, agents="random").at_turn(2)
    terms = [
        "P_1(K_2 has(3, AS) | count(2, K) = 1)",
        "P_3(D{1,2} M_3 has(1, Q))",
        "P_2([! M_1 has(3, A)] K_1 has(2, K))",
    ]
    assert record.check(" & ".join(f"{term} = {record.value(term)}" for term in terms), reduce=False).holds


@given(asked())
def test_a_drawing_after_an_update_is_shaded_right_at_every_history(case):
    record, model, worlds, formula = case
    structure, shaded = record.announce("true")._drawn(record.read(formula), 40)
    true = model.where(formula)
    assert all((worlds[structure.naming.name(w)] in true) == (w in shaded) for w in structure.worlds)
