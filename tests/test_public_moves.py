"""Each way to answer a question about Dou Dizhu or The Crew agrees with listing every deal."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache, partial
from unittest import mock

from hypothesis import strategies as st

import games
from formulas import C, atom, var
from games.cards import bounds
from games.cards.game import _deals
from games.contract import Agent
from games.dou_dizhu.game import DouDizhu
from games.public import views
from kripke import InputError
from tests import strategies, textbook
from tests.conftest import given
from tests.exact_methods import assert_all_agree


class Talkative(Agent):
    def interject(self, moves):
        return self.random.choice(moves) if self.random.random() < 0.4 else None


SMALL = {
    "three": games.Crew(3, tasks=1, cards="P1 P2 P3 P4 B1 B2 B3 G1 R4"),
    "long hand": games.Crew(3, tasks=0, cards="P1 P2 P3 P4 P5 B1 B2 R4"),
    "four": games.Crew(4, tasks=0, cards="P1 P2 P3 B1 B2 B3 G1 R4"),
    "ranks": DouDizhu(cards="33334445BR", kitty=1),
    "kitty": DouDizhu(cards="33344455566", kitty=2),
}


@cache
def position(name, seed, turn):
    """The deals in which the same moves are legal and look the same, found by playing each."""
    game = SMALL[name]
    record = games.play(game, seed, agents=Talkative)
    record = record.at_turn(turn % (record.turn + 1))
    physical, records = Counter(_deals(game._pack(), list(game.sizes.items()))), {}
    for deal in physical:
        try:
            other = type(record)(game, [[hand for _, hand in deal], *record._plies[1 : record._start]], record.moves)
        except InputError:
            continue
        if other.seen_by(None) == record.seen_by(None):
            records[other.actual[0]] = other.hands, physical[deal]
    successors = {}
    for player in game.players:
        classes = defaultdict(set)
        for world, (hands, _) in records.items():
            classes[hands[player]].add(world)
        successors[player] = {world: members for members in classes.values() for world in members}

    def value(world, name, args):
        hand = records[world][0].get(args[0], ())
        if name in ("has", "count"):
            held = sum(card in game.deck.matching(args[1]) for card in hand)
            return held if name == "count" else held > 0
        if name == "beats":
            return DouDizhu.legal(hand, args[1]) != ["pass"]
        return {"B", "R"} <= set(hand) if name == "rocket" else 4 in Counter(hand).values()

    return record, textbook.Kripke(set(records), successors, value, lambda world: records[world][1])


positions = st.tuples(st.sampled_from(list(SMALL)), st.integers(0, 2), st.sampled_from([0, 1, 2, 4, 6]))


@st.composite
def asked(draw, operators=strategies.EVERYTHING, depth=4):
    record, model = position(*draw(positions))
    names = [*sorted(set(record.game._pack())), *record.game.deck.groups]
    place = st.sampled_from([*record.agents * 3, "stock", "table"])
    holdings = draw(st.lists(st.tuples(place, st.sampled_from(names)), min_size=1, max_size=2))
    atoms, variables = [atom("has", *each) for each in holdings], [var("count", *each) for each in holdings]
    if isinstance(record.game, DouDizhu):
        name, *rest = draw(st.sampled_from([["has", "3"], ["bomb"], ["rocket"], ["beats", "33"], ["beats", "3334"]]))
        atoms.append(atom(name, draw(st.sampled_from(record.agents)), *rest))
    agents = draw(st.lists(st.sampled_from(record.agents), min_size=1, unique=True))
    formula = draw(strategies.formulas(agents, [*atoms, *(~a for a in atoms)], variables, operators, depth))
    return record.at(draw(st.sampled_from(sorted(model.worlds)))), model, formula


@given(asked())
def test_every_exact_method(case):
    record, model, formula = case
    expected = record.actual[0] in model.where(formula)
    assert record.holds(C(formula)) == (record.actual[0] in model.where(C(formula)))
    assert_all_agree(record, model, formula, expected, more_ways=[record._question([formula]).local])


@given(asked(("not", "and", "K", "M", "Kw", "D", "P", "P", "box", "whether")))
def test_nested_probabilities_and_announcements(case):
    record, model, formula = case
    assert record.holds(formula) == (record.actual[0] in model.where(formula))
    with mock.patch.object(views, "_merge_slack"):
        assert record.holds(formula) == (record.actual[0] in model.where(formula))


@given(asked(("and", "or", "K", "E", "C", "D", "not", "M", "Kw", "box"), depth=3))
def test_a_bound_is_silent_or_right(case):
    record, model, formula = case
    question = record._question([formula])
    for way in [question.coarse, partial(question.sample, 5)] * bool(question.followed):
        if (structure := way()) is not None:
            assert bounds.holds(structure, formula) == (record.actual[0] in model.where(formula))


@given(asked(("not", "and", "K", "K", "M", "M", "Kw", "D", "E", "C"), depth=3))
def test_reasons_are_chains_of_real_deals(case):
    record, model, formula = case
    reasons = [record.explain(formula)]
    for reason in reasons:
        here = reason.world
        assert reason.holds == (here in model.where(reason.formula))
        assert set(reason.examples) <= model.worlds
        for step in reason.chain:
            assert step.world in model.pooled(step.agents, here)
            here = step.world
        reasons += reason.because


@given(positions)
def test_the_panel(where):
    record, model = position(*where)
    panel = record.knows()
    for player, cells in panel.cells.items():
        seen = model.successors[player][record.actual[0]]
        for (card, place), cell in cells.items():
            true = {world for world in seen if model.value(world, "has", (place, card))}
            assert cell.probability == Fraction(model.mass(true), model.mass(seen))


@given(st.integers(0, 10**6), st.integers(3, 5), st.data())
def test_merging_cards_keeps_every_answer_with_more_cards(seed, players, data):
    """Slack arises only in decks that are too large to list, so this compares with the same method without it."""
    cards = ["P1", "P2", "P3", "P4", "P5", "B1", "B2", "B3", "B4", "G1", "G2", "G3", "G4", "Y1", "Y2", "R4"]
    record = games.play(games.Crew(players, tasks=0, cards=cards), seed, agents=Talkative)
    record = record.at_turn(data.draw(st.integers(0, 6)))
    names = data.draw(st.lists(st.sampled_from([*cards, "blue", "green"]), min_size=1, max_size=2))
    terms = [var("count", data.draw(st.sampled_from(record.agents)), name) for name in names]
    atoms = [term >= data.draw(st.integers(1, 2)) for term in terms]
    formula = data.draw(
        strategies.formulas(record.agents[:3], atoms, terms, ("not", "and", "K", "M", "Kw", "D", "box"), 3)
    )
    merged = record.check(formula, count=True)
    with mock.patch.multiple(views, _merge_slack=mock.DEFAULT, _merge_bounds=mock.DEFAULT):
        plain = record.check(formula, count=True)
    assert (record.holds(formula), merged.holds, merged.count) == (plain.holds, plain.holds, plain.count)


@given(asked())
def test_a_drawing_after_an_update_is_shaded_right_at_every_deal(case):
    record, model, formula = case
    structure, shaded = record.announce("true")._drawn(record.read(formula), 40)
    true = model.where(formula)
    assert all((structure.naming.name(w) in true) == (w in shaded) for w in structure.worlds)
