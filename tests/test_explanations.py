"""Each explanation is checked against the textbook, step by step."""

from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

import games
from formulas import C, K, parse
from formulas import syntax as s
from games import Deal
from kripke import Model
from tests import strategies, textbook


def confirm(explanation, oracle, world_of=str):
    formula, world = explanation.formula, world_of(explanation.world)
    assert explanation.holds == (world in oracle.where(formula))
    if explanation.ranged_over is not None:
        seen = oracle.reachable(None, world) | {world}
        assert set(map(world_of, explanation.examples)) <= seen
        if isinstance(formula, s.AgentOperator | s.KnowsValue):
            assert set(map(world_of, explanation.examples)) <= oracle.successors[formula.agent][world]
    for step in explanation.chain:
        assert world_of(step.world) in oracle.pooled(step.agents, world)
        world = world_of(step.world)
    for part in explanation.because:
        if isinstance(formula, s.Update) and " gives " in explanation.reason:
            return confirm_after_update(formula.action, part, oracle, world, world_of)
        assert world_of(part.world) == world
        if isinstance(formula, s.Announcement) and "announcing" in explanation.reason:
            true = oracle.where(formula.announced)
            oracle = oracle.restricted(true if world in true else oracle.worlds - true)
        confirm(part, oracle, world_of)
    return None


def confirm_after_update(action, part, oracle, world, world_of):
    def pair(name):
        if action.manner == "semiprivate":  # it makes no new worlds
            return world_of(name), int(world_of(name) not in told)
        old, _, event = name.rpartition("/")
        return world_of(old), int(event in ("nothing", "truth"))

    (product, actual), told = oracle.updated(action), oracle.where(action.formula)
    assert pair(part.world) in [(world, event) for event in actual]
    confirm(part, product, pair)


@given(strategies.documents(), strategies.formulas())
def test_explanations_of_models(document, formula):
    model = Model.from_dict(document)
    for at in [None, *islice(model.worlds, 3)]:
        explanation = model.explain(formula, at=at)
        assert explanation.holds == model.holds(formula, at=at)
        assert explanation.world in str(explanation)
        confirm(explanation, textbook.from_document(document))


@given(strategies.deals(), st.randoms())
def test_explanations_of_deals_are_real_deals(question, rng):
    cards, sizes, formula = question
    hands = rng.choice(textbook.all_deals(cards, sizes))
    for deal in Deal(textbook.write_deal(hands), hands[-1]), Deal(cards=cards, sizes=sizes):
        confirm(deal.explain(formula), textbook.from_deal(cards, sizes), textbook.read_deal)


@given(strategies.documents(most=9), st.lists(st.sampled_from(strategies.AGENTS), min_size=1, max_size=4))
def test_a_failed_run_of_boxes_has_a_shortest_chain(document, agents):
    oracle, formula = textbook.from_document(document), parse("p")
    for agent in reversed(agents):
        formula = K(agent, formula)
    for world in oracle.worlds - oracle.where(formula):
        paths = {(world, 0)}
        for agent in agents:
            paths = {(v, moves + (v != w)) for w, moves in paths for v in oracle.successors[agent][w]}
        fewest = min(moves for end, moves in paths if not document["worlds"][end]["p"])
        explanation = Model.from_dict(document).explain(formula, at=world)
        assert (len(explanation.chain), explanation.because[0].holds) == (fewest, False)


@given(strategies.documents(most=9))
def test_failed_common_knowledge_has_a_shortest_chain(document):
    oracle = textbook.from_document(document)
    false = oracle.where(parse("~p"))
    for world in oracle.worlds - oracle.where(C("p")):
        level, steps = oracle.step(None, {world}), 1
        stays = world in level & false
        while not level & false:
            level, steps = oracle.step(None, level), steps + 1
        assert len(Model.from_dict(document).explain(C("p"), at=world).chain) == (0 if stays else steps)


def test_witnesses_and_ranges(three):
    assert three.explain("M_a q").chain == ((("a",), "v"),)
    assert three.explain("K_a p").ranged_over == {"u", "v"}
    assert three.explain("C (p | ~q)").ranged_over == {"u", "v", "w"}
    assert str(three.explain("K_a K_b p")).splitlines() == [
        "At u",
        "K_a K_b p is false",
        "  a considers possible  v",
        "  from there, b considers possible  w",
        "  there, p is false",
    ]


def test_a_chain_through_the_full_deck():
    hands = "AS AH AD KS | KH KD QS JS | AC QH QD JH | KC QC JD JC"
    chain = games.load("ezelen-deals").explain("K_1 K_2 K_3 count(1, A) > 0", at=hands).chain
    assert len(chain) == 1
    assert not any(card[0] == "A" for card in textbook.read_deal(chain[0].world)[0])


def test_table_of_subformulas(three):
    table = three.table("[! p] K_b p")
    assert [row[0] for row in table.rows] == ["p", "p  after [! p]", "K_b p  after [! p]", "[! p] K_b p"]
    assert (table["p", "w"], table["K_b p  after [! p]", "v"], table["K_b p  after [! p]", "w"]) == (False, True, None)
