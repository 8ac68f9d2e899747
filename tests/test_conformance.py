"""Every method of every engine agrees with the textbook evaluator, on games small enough to list by the definition.

A new engine joins by being among `planner.engines`. A method that may stay silent must also answer, both ways.
"""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import chain, cycle, islice, product, repeat
from random import Random
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st

import games
from formulas import C, E, K, Kw, M, atom, var
from formulas import syntax as s
from games.cards.event_log import EventLog
from games.knowledge import bounds, certainty, planner
from games.knowledge.contract import CardEngine, Inconclusive, Question
from games.knowledge.enumeration.engine import Enumeration
from games.knowledge.patterns import paths_in
from games.knowledge.played_out.engine import PlayedOut
from games.knowledge.private_moves import swapping
from games.knowledge.private_moves.engine import PrivateMoves
from games.knowledge.private_moves.tiers import Tier
from games.knowledge.public_moves import common_knowledge, groups, tallying
from games.knowledge.public_moves.engine import PublicMoves
from games.knowledge.public_moves.position import Position
from games.knowledge.public_moves.tallies import Count
from games.knowledge.reasons import reason_for
from games.knowledge.search import claims
from games.knowledge.search.searching import Search
from games.knowledge.small_hands.engine import SmallHands
from games.knowledge.small_hands.shows import PrivateShows
from games.knowledge.small_hands.slots import Slots
from games.records.record import history_of
from kripke import Refusal, memory_limit
from kripke.explaining.explainer import explain
from kripke.truth import Listed
from tests import assumed_games, small_games, strategies
from tests.conftest import given
from tests.small_games import SMALL, Talkative, Tricks, atom_at

ENGINES = list(planner.engines(history_of(games.play(games.Ezelen(2)))))
CARD_ENGINES = [engine for engine in ENGINES if issubclass(engine, CardEngine)]
each_engine = pytest.mark.parametrize("engine", ENGINES, ids=lambda engine: engine.name)
each_card_engine = pytest.mark.parametrize("engine", CARD_ENGINES, ids=lambda engine: engine.name)
BOXES = ("and", "or", "K", "K", "E", "C", "C*", "D", "Kw", "Kv", "box", "whether")
MAID = "AS AH AD AC KS KH QS QH QD"
DIAMONDS = ("and", "or", "M", "M", "diamond")


@cache
def positions_for(engine):
    every = [position for name in SMALL for position in small_games.positions(name, 1)]
    if engine is PlayedOut:
        every = assumed_games.every_position()
    if engine is Enumeration:  # it is slow
        return [position for position in every if len(position.record.game.deck.cards) <= 6]
    return [each for each in every if engine is None or engine.objection(Question(history_of(each.record))) is None]


def positions(engine=None):
    return st.deferred(lambda: st.sampled_from(positions_for(engine)))


@st.composite
def asked(draw, engine=None, operators=strategies.EVERYTHING, depth=4):
    position = draw(positions(engine))
    game = position.record.game
    place = st.sampled_from([*game.players * 3, "stock", "table"])
    names = st.sampled_from([*dict.fromkeys(game.deck.pack), *list(game.deck.groups) * 2])
    holdings = draw(st.lists(st.tuples(place, names), min_size=1, max_size=3))
    variables = [var("count", *each) for each in holdings]
    atoms = [*(atom("has", *each) for each in holdings), *(each > draw(st.integers(0, 1)) for each in variables)]
    if isinstance(game, games.DouDizhu):
        name, *rest = draw(st.sampled_from([["bomb"], ["rocket"], ["beats", "33"], ["beats", "3334"]]))
        atoms.append(atom(name, draw(st.sampled_from(game.players)), *rest))
    for player in draw(st.lists(st.sampled_from(game.ordered_hands), max_size=3)) if game.ordered_hands else ():
        slot = draw(st.integers(1, game.sizes[player] + (not isinstance(game, games.Hanabi))))
        atoms += [atom("card", player, slot, draw(names))] * 2
    agents = draw(st.lists(st.sampled_from(game.players), min_size=1, unique=True))
    formula = draw(strategies.formulas(agents, [*atoms, *(~a for a in atoms)], variables, operators, depth))
    return position.at(draw(st.sampled_from(list(position.worlds)))), formula


def asking(engine, position, formula):
    return engine(Question(history_of(position.record), [formula]))


def both_ways(*methods):
    return {(method, verdict) for method in methods for verdict in (True, False)}


@each_engine
def test_every_exact_method(engine):
    @given(asked(engine))
    def agrees(case):
        position, formula = case
        model, chosen = position.model, asking(engine, position, formula)
        true = model.where(formula)
        for method in [chosen.whole] if isinstance(chosen, SmallHands) else [chosen.whole, chosen.unreduced]:
            found = Listed(method(), formula)
            assert (found.holds, found.count(), found.total()) == (
                position.holds(formula),
                len(true),
                len(model.worlds),
            )
            assert found.probability() == Fraction(model.mass(true), model.mass(model.worlds))
            assert position.worlds[found.witness()] in true if true else found.witness() is None
        assert bounds.holds(chosen.connected(), formula) == position.holds(formula)

    agrees()


@each_card_engine
def test_unfolding(engine):
    verdicts = set()

    @given(asked(engine) | asked(engine, ("not", "and", "K", "M", "Kw", "D", "C*", "P", "P", "box", "whether")))
    def agrees(case):
        position, formula = case
        for part in [node for node in formula.walk() if isinstance(node, s.Formula)][-3:]:
            if (chosen := asking(engine, position, part)).question.pattern:
                verdicts.add(holds := bounds.holds(chosen.unfolded(), part))
                assert holds == position.holds(part)

    agrees()
    assert verdicts == {True, False}


@each_card_engine
def test_a_bound_is_right_when_it_answers_and_does_answer(engine):
    answers = set()

    @given(asked(engine, BOXES, 3) | asked(engine, DIAMONDS, 3) | asked(engine, (*BOXES, "M", "not", "implies"), 3))
    def agrees(case):
        position, drawn = case
        for formula in drawn, ~drawn:
            if not (chosen := asking(engine, position, formula)).question.followed:
                continue
            found = {"forgetful": bounds.by_forgetting(chosen)}
            with suppress(Inconclusive):
                found["sample"] = bounds.by_sampling(chosen, 5)
            for method, structure in found.items():
                if structure is not None:
                    assert bounds.holds(structure, formula) == position.holds(formula)
                    answers.add((method, position.holds(formula)))

    agrees()
    assert answers >= both_ways("sample", *["forgetful"] * (engine not in (PrivateMoves, PlayedOut)))


def require_real(reason, position):
    """Every verdict in a reason is right, and every step is one that its agents cannot tell."""
    _, model, worlds = position
    reasons = [reason]
    for reason in reasons:
        here = worlds[reason.world]
        assert reason.holds == (here in model.where(reason.formula))
        if isinstance(reason.formula, s.Announcement | s.Update) and reason.reason and not reason.chain:
            continue  # what follows is about another model
        assert set(reason.examples) <= set(worlds)
        if isinstance(reason.formula, s.AgentOperator):
            assert {worlds[name] for name in reason.examples} <= model.successors[reason.formula.agent][here]
        for step in reason.chain:
            assert worlds[step.world] in model.pooled(step.agents, here)
            here = worlds[step.world]
        assert all(worlds[part.world] == here for part in reason.because)
        reasons += reason.because


def argued(position, formula, argument):
    """With the reason that the argument gives, though a small model would come first."""
    assert argument.holds == position.holds(formula)
    with mock.patch.object(
        planner, "settled", side_effect=chain([argument], repeat(mock.DEFAULT)), wraps=planner.settled
    ):
        require_real(reason := reason_for(history_of(position.record), formula), position)
    assert (reason.formula, reason.holds) == (formula, argument.holds)
    return reason


NESTING = ("not", "and", "or", "K", "K", "M", "M", "Kw", "D", "E", "C", "box")


@pytest.mark.parametrize("engine", [PrivateMoves, PrivateShows], ids=lambda engine: engine.name)
def test_the_search_with_a_solver(engine):
    seen = Counter()

    @given(asked(engine, NESTING, 2) | asked(engine, depth=2), st.data())
    def agrees(case, data):
        position, formula = case
        players = cycle(data.draw(st.permutations(position.record.agents)))
        for operator in data.draw(st.sampled_from([(M, K), (Kw, M), (M, K, M), ()])):
            formula = operator(next(players), formula)
        search = Search(asking(engine, position, formula))
        with suppress(Inconclusive), memory_limit("300MB"):
            seen["asked"] += 1
            if (argument := search.decide()) is not None:
                reason = argued(position, formula, argument)
                seen.update(
                    ["answered", argument.holds, "lemma" * (search.ruled_out > 0), "chain" * bool(reason.chain)]
                )

    agrees()
    assert seen.keys() >= {True, False, "lemma", "chain"} and seen["answered"] > 0.8 * seen["asked"]


def test_the_search_agrees_with_unfolding_where_lemmas_need_several_swaps():
    lengths, between = Counter(), claims.swaps_between

    def counting(*arguments):
        lengths[len(swaps := between(*arguments))] += 1
        return swaps

    shapes = "K_{0} M_{1} {3}", "M_{0} Kw_{1} {3}", "K_{0} M_{1} K_{2} ~{3}", "C{{{0},{1}}} M_{2} {3}", "E^4 M_{1} {3}"
    small = games.Ezelen(3), games.ZwartePieten(3, cards="AS AH KS KH QS QH TS TH JS"), games.OldMaid(3, cards=MAID)
    random = Random(0)
    for game, shape, _ in product(small, shapes, range(settings().max_examples // 50 + 1)):
        record = games.play(game, random.randrange(10**6), agents="random")
        record = record.at_turn(min(record.turn, random.randint(1, 3)))
        fact = f"has({random.choice('123')}, {random.choice(['A', 'Q', 'KS', 'QH'])})"
        formula = record.read(shape.format(*random.sample("123", 3), fact))
        engine = PrivateMoves(Question(history_of(record), [formula]))
        with mock.patch.object(claims, "swaps_between", counting), suppress(Inconclusive):
            assert Search(engine).decide().holds == bounds.holds(engine.exact(), formula)
    assert max(lengths) > 2


def test_a_lemma_asks_nothing_of_a_history_in_which_its_swaps_cannot_be_made():
    position = small_games.positions("detective", 1)[1]
    formula = position.record.read("K_3 M_2 (K_2 has(1, KS) <-> ~has(1, KS))")
    for there in map(position.at, position.worlds):
        assert Search(asking(PrivateShows, there, formula)).decide().holds == there.holds(formula)


def test_the_reasons_of_a_search_after_an_announcement():
    record = games.play("ezelen", 20).at_turn(3)
    fact = f"has(1, {record.hands['1'][0]})"

    def reason(text):
        return reason_for(history_of(record), record.read(text))

    (part,) = reason(f"[! M_1 M_2 M_3 {fact}] {fact}").because
    assert (str(part.formula), part.holds) == (fact, True)
    nowhere = record.read(f"<! {fact}> M_3 K_4 ~{fact}")
    assert reason(f"[! {fact}] M_2 M_3 K_4 ~{fact}").reason.startswith(f"{nowhere} fails in every history")
    assert f"going only where {fact} holds" in reason(f"[! {fact}] E^5 {fact}").reason


def test_horizons():
    verdicts, operators = Counter(), ("not", "and", "K", "K", "M", "M", "Kw", "P", "box", "whether")

    @given(asked(PublicMoves, operators, 2), st.permutations("123"), st.sampled_from([K, M]))
    def agrees(case, players, outer):
        position, inner = case
        first, second = [player for player in players if player in position.record.agents][:2]
        engine = asking(PublicMoves, position, formula := outer(first, ~outer(second, inner)))
        if engine.question.pattern and (found := engine._unfolded_by_horizons()):
            require_real(reason := explain(found, formula), position)
            verdicts[reason.holds, max(map(len, paths_in(engine.question.pattern)))] += 1

    agrees()
    assert verdicts.keys() >= {(True, 2), (False, 2)} and max(depth for _, depth in verdicts) > 2


def test_common_knowledge_by_a_walk():
    methods = set()

    @given(asked(PublicMoves, ("not", "or", "or", "K", "M", "Kw", "P"), 2), st.integers(2, 3))
    def agrees(case, size):
        position, operand = case
        formula = C(operand, group=position.record.agents[:size])
        with suppress(Inconclusive):
            if (argument := asking(PublicMoves, position, formula).argued()) is not None:
                argued(position, formula, argument)
                methods.add(argument.method.partition(", ")[2])

    agrees()
    assert methods == {common_knowledge.EVERYWHERE, common_knowledge.WALKING}


@each_engine
def test_chances(engine):
    @given(positions(engine))
    def agrees(position):
        record, model, worlds = position
        for player in None, *record.agents[:2]:
            seen = model.worlds if player is None else model.successors[player][worlds[record.actual[0]]]
            chances = engine(Question(history_of(record))).chances(player)
            for card, place in history_of(record).spots():
                true = {world for world in seen if model.value(world, *atom_at(card, place))}
                assert chances.get((card, place), 0) == Fraction(model.mass(true), model.mass(seen))

    agrees()


def test_each_engine_objects_to_what_it_cannot_follow():
    def chosen(name, turn, *formulas):
        record = games.play(SMALL[name], 1, agents="random").at_turn(turn)
        return type(planner.engine_for(Question(history_of(record), list(map(record.read, formulas)))))

    assert [chosen("forehead", 1), chosen("forehead", 2)] == [PublicMoves, PrivateMoves]
    assert [chosen("tricks", 4), chosen("ranks", 3, "bomb(1)")] == [PublicMoves, PublicMoves]
    assert [chosen("two pass", 0), chosen("one way", 0), chosen("stubborn", 0)] == [PrivateMoves] * 2 + [Enumeration]
    assert [chosen("gossip", 0), chosen("gossip", 3), chosen("kwartet", 3)] == [PublicMoves, PrivateShows, PublicMoves]
    assert [chosen("hanabi", 4), chosen("rack", 4), chosen("rack", 5)] == [Slots, Slots, Enumeration]


# The planner's own shortcuts


def test_the_planner_with_little_memory():
    """The methods that a full deck needs run on a small one only if the first attempts are starved."""
    methods = Counter()

    @given(asked(None, BOXES, 3) | asked(depth=3))
    def agrees(case):
        position, formula = case
        for each, quick in (formula, 0), (C(formula), 10**5), (~C(formula), 0), (E(formula, times=2), 0):
            with mock.patch.object(planner, "QUICK", quick):
                verdict = position.record.check(each)
            assert verdict.holds == position.holds(each)
            methods[verdict.method.rpartition(", ")[2]] += 1

    agrees()
    wanted = [bounds.FORGETFUL, "a search for real histories"]
    assert methods.keys() >= {*wanted, common_knowledge.EVERYWHERE}


@given(asked(depth=3), st.integers(3, 7))
def test_under_any_memory_limit_an_answer_is_right(case, digits):
    position, formula = case
    with memory_limit(10**digits):
        try:
            assert position.record.holds(formula) == position.holds(formula)
        except Refusal as refusal:
            assert "--max-memory" in str(refusal)


@given(asked(None, ("and", "or", "implies", "iff", "not", "K", "M"), 3))
def test_deciding_part_by_part(case):
    position, formula = case
    whole = planner._as_a_whole

    def only_single_parts(question):
        if isinstance(question.formula, s.Junction | s.Implies | s.Iff):
            raise Refusal("too large")
        return whole(question)

    with mock.patch.object(planner, "_as_a_whole", only_single_parts):
        verdict = position.record.check(both := formula.iff(formula | ~formula))
        require_real(reason := reason_for(history_of(position.record), both), position)
    assert reason.because
    assert (verdict.holds, verdict.notes) == (position.holds(formula), ("decided part by part",))


@pytest.mark.parametrize("name", ["medley", "tricks"])
def test_enumeration_is_the_last_resort(name):
    position = small_games.positions(name, 1)[2]
    formula = position.record.read("P_1(M_2 has(3, A)) > 1/2")
    refusing = mock.Mock(side_effect=Refusal("too large"))
    with mock.patch.multiple(
        type(planner.engine_for(Question(history_of(position.record)))), unfolded=refusing, connected=refusing
    ):
        verdict = position.record.check(formula)
    assert (verdict.holds, verdict.method) == (position.holds(formula), "enumeration")


# Shortcuts within one engine, on decks too large to list. Each is compared with the same engine without it.


def spy(owner, name, did_something):
    """Counts the calls after which `did_something(arguments)` has changed."""
    original, changes = getattr(owner, name), []

    def counting(*arguments):
        before, result = did_something(*arguments), original(*arguments)
        changes.extend([name] if did_something(*arguments) != before else [])
        return result

    return mock.patch.object(owner, name, counting), changes


@st.composite
def on_a_larger_deck(draw, game, turns, names):
    record = games.play(game, draw(st.integers(0, 10**6)), agents=Talkative)
    record = record.at_turn(min(draw(st.integers(0, turns)), record.turn))
    terms = [var("count", draw(st.sampled_from(record.agents)), draw(st.sampled_from(names))) for _ in range(2)]
    atoms = [term >= draw(st.integers(1, 2)) for term in terms]
    operators = "not", "and", "K", "M", "Kw", "D", "box"
    return record, draw(strategies.formulas(record.agents[:3], atoms, terms, operators, 3))


def answer(engine, record, formula):
    chosen = engine(Question(history_of(record.then()), [formula]))
    return bounds.holds(chosen.unfolded(), formula)


def test_merging_groups_of_cards():
    cards = "P1 P2 P3 P4 P5 B1 B2 B3 B4 G1 G2 G3 G4 Y1 Y2 R4"
    larger = [
        on_a_larger_deck(games.Crew(n, tasks=0, cards=cards), 7, ["P2", "B1", "blue", "green"]) for n in (3, 4, 5)
    ]
    slack, slackened = spy(groups, "_merge_slack", lambda position, kinds, *_: len(kinds))
    bound, bounded = spy(groups, "_merge_bounds", lambda position, kinds: list(kinds))

    @given(st.one_of(larger))
    def agrees(case):
        record, formula = case
        with slack, bound:
            merged = answer(PublicMoves, record, formula), record.count(formula)
        with mock.patch.multiple(groups, _merge_slack=mock.DEFAULT, _merge_bounds=mock.DEFAULT):
            plain = record.check(formula, count=True)
        assert merged == (plain.holds, plain.count)

    agrees()
    assert slackened and bounded


def test_halls_condition_is_used_only_where_no_sets_cross():
    """With weights, hand sizes are kept apart and Hall's condition is not needed."""
    game, random, wrong_if_used = (
        Tricks([rank + suit for rank in "AKQ" for suit in "SHD"], [3] * 3),
        Random(0),
        Counter(),
    )

    def rows(*arguments, **how):
        return set(zip(*tallying.Dealing(*arguments, **how).columns, strict=True))

    for _ in range(150):
        position = Position.after(game, [])
        tallies = [Count(random.choice("112"), frozenset(random.sample(game.deck.cards, 4))) for _ in range(4)]
        exact = rows(position, tallies, weighted=True)
        assert rows(position, tallies) == exact
        crossing = tallying._cross(position, tallies)
        with mock.patch.object(tallying, "_cross", return_value=False):
            wrong_if_used[crossing, rows(position, tallies) != exact] += 1
    assert wrong_if_used[True, True] and not wrong_if_used[False, True]


def test_the_engines_agree_on_a_game_that_both_can_follow():
    game = Tricks([rank + suit for rank in "AKQ" for suit in "SHDC"], [3] * 4)

    @given(on_a_larger_deck(game, 5, ["A", "K", "spades", "hearts", "QD"]))
    def agrees(case):
        assert answer(PublicMoves, *case) == answer(PrivateMoves, *case)

    agrees()


def test_merging_classes_of_rows():
    game = games.ZwartePieten(3, cards="AS AH KS KH QS QH TS TH 9S 9H JS")
    merging, merged = spy(Tier, "merge_classes", lambda tier: len(tier.rows))

    @given(on_a_larger_deck(game, 4, ["A", "JS", "KS"]))
    def agrees(case):
        with merging:
            found = answer(PrivateMoves, *case)
        with mock.patch.object(Tier, "merge_classes"):
            assert found == answer(PrivateMoves, *case)

    agrees()
    assert merged


def test_a_model_refuses_distributed_knowledge_that_it_was_not_made_for():
    record = games.play(SMALL["crew"], 0, agents="random").at_turn(3)
    with pytest.raises(Refusal, match="distributed"):
        record.model("K_1 K_2 has(3, P1)").holds("D{1,2} has(3, P1)")


def test_three_players_passing_at_once():
    record = games.play(games.Ezelen(3), 2, agents="random").at_turn(2)
    terms = [
        "P_1(K_2 has(3, AS) | count(2, K) = 1)",
        "P_3(D{1,2} M_3 has(1, Q))",
        "P_2([! M_1 has(3, A)] K_1 has(2, K))",
    ]
    assert record.check(" & ".join(f"{term} = {record.value(term)}" for term in terms), reduce=False).holds


# What is built on the engines


@each_engine
def test_reasons_are_chains_of_real_histories(engine):
    @given(asked(engine, ("not", "and", "K", "K", "M", "M", "Kw", "D", "E", "C"), depth=3))
    def agrees(case):
        position, formula = case
        with mock.patch.object(planner, "engines", return_value=[engine, Enumeration]):  # for idle strategies
            require_real(position.record.explain(formula), position)

    agrees()


@given(asked(depth=3), st.data())
def test_after_an_update(case, data):
    position, formula = case
    first, *_, last = position.record.agents
    news = s.Possible(last, atom("has", first, data.draw(st.sampled_from(position.record.game.deck.pack))))
    action = s.Telling("semiprivate", (first,), news)
    assert position.record.update(action).holds(formula) == position.holds(s.UpdateBox(action, formula))


@given(asked())
def test_a_drawing_after_an_update_is_shaded_right_at_every_history(case):
    (record, model, worlds), formula = case
    structure, shaded = record.announce("true")._drawn(record.read(formula), 40)
    true = model.where(formula)
    assert all((worlds[structure.naming.name(w)] in true) == (w in shaded) for w in islice(structure.worlds, 12))


@given(positions())
def test_the_panel(position):
    record, model, worlds = position
    panel, reach = record.knows(), model.reachable(None, worlds[record.actual[0]])
    assert not panel.undecided
    for (card, place), cell in panel.cells["1"].items():
        values = {model.value(world, *atom_at(card, place)) for world in reach}
        assert panel.common.get((card, place)) == (values.pop() if len(values) == 1 else None)
        if cell.since:
            earlier = [record.at_turn(turn).chances(1).get((card, place), 0) for turn in (cell.since - 1, cell.since)]
            assert earlier[0] != earlier[1] == cell.probability


def test_swapping_cards_leads_along_a_chain_of_real_histories():
    refuted = Counter()
    for record, model, worlds in positions_for(PrivateMoves):
        history, here = history_of(record), worlds[record.actual[0]]
        reach = set(model.reachable(None, here))
        for moments in swapping.walk(history.log, (), 60):
            name = EventLog(record.game, (tuple(event for event, _ in moments),)).name
            assert worlds[name] in reach
            refuted["steps"] += worlds[name] != here
        claims = {spot: spot in history.spots_in(record.state) for spot in history.spots()}
        for spot in PrivateMoves(Question(history)).refuted_quickly(claims):
            assert any(model.value(world, *atom_at(*spot)) != claims[spot] for world in reach)
            refuted[claims[spot]] += 1
    assert min(refuted["steps"], refuted[True], refuted[False]) > 20


def test_swapping_cards_spares_the_panel_of_ezelen_its_search():
    record = games.play("ezelen", 20).at_turn(3)
    with mock.patch.object(PrivateMoves, "neighbours", side_effect=AssertionError):
        panel = record.knows()
    assert any(all(cells[spot].probability == 0 for cells in panel.cells.values()) for spot in panel.cells["1"])
    assert not panel.common and not panel.undecided


def test_how_many_copies_are_known():
    with mock.patch.dict(SMALL, pair=games.DouDizhu(cards="33344455", kitty=2, landlord=1)):
        every = [*small_games.positions("copies", 1), *small_games.positions("pair", 2)]  # with a pair as the kitty
    found = Counter()
    for record, model, worlds in every:
        for player in None, *record.agents:
            here = worlds[record.actual[0]]
            reach = model.reachable(player and [player], here)
            for card, place in history_of(record).spots():
                if least := min(model.value(world, "count", (place, card)) for world in reach):
                    assert certainty.copies(history_of(record), player, (card, place)) == least
                    found[player is None, least > 1] += 1
    assert len(found) == 4


def test_a_count_of_the_games_own_is_not_taken_for_copies():
    class ByRank(games.CardGame):
        def __init__(self):
            super().__init__("AS AH KS", [2, 1, 1], copies={"AS": 2})

        def rules(self, sizes):
            yield games.Reveal("1", holds="A", at_least=2)

        def atom_meaning(self, atom, public):
            if atom.name == "count":
                atom = s.Atom("count", (atom.args[0], atom.args[1][0]))
            return super().atom_meaning(atom, public)

    record = ByRank().record([], hands=["AS AS", "KS", "AH"])
    assert record.holds("K_2 has(1, AS) & M_2 has(1, AH) & C (count(1, AS) = 2)")
    assert [certainty.copies(history_of(record), player, ("AS", "1")) for player in ("2", None)] == [1, 1]


@given(asked(depth=2))
def test_a_timeline_is_each_turn_asked_alone(case):
    (record, _, _), formula = case
    alone = [record.at_turn(turn).then().holds(formula) for turn in range(record.turn + 1)]
    assert record.timeline(formula)[formula] == alone


@given(strategies.deals())
def test_a_deal_is_a_game_without_moves(case):
    cards, sizes, formula = case

    class Still(games.CardGame):
        def rules(self, sizes):
            yield games.Say("1", ["done"])

    record = games.play(Still(cards, sizes)).at_turn(0)
    deal = games.Deal(cards=cards, sizes=sizes).at([record.hands[player] for player in record.agents])
    assert (record.holds(formula), record.count(formula)) == (deal.holds(formula), deal.count(formula))
