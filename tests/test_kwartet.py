"""Kwartet, and the methods that go block by block: against the definition, and against the engine without them."""

from fractions import Fraction
from functools import cache
from itertools import groupby
from random import Random
from unittest import mock

import numpy as np
import pytest

import games
from games.knowledge import bounds, certainty
from games.knowledge.contract import Question
from games.knowledge.patterns import Viewer
from games.knowledge.public_moves import convolution
from games.knowledge.public_moves.blocks import Blocks
from games.knowledge.public_moves.engine import PublicMoves
from games.records.record import history_of
from kripke import Refusal, memory_limit
from tests import small_games


class Gossip(games.CardGame):
    """Bounds, face-up gifts and copies, with a stock that nobody sees and a hand that two players see."""

    def __init__(self):
        groups, watchers = {"x": "AS AH AD", "y": "KS KH"}, {3: [2, 3]}
        super().__init__("AS AH AD KS KH QS", [2, 2, 2], groups=groups, copies={"KS": 2}, watchers=watchers)

    def rules(self, sizes):
        for player, other in "12", "23", "31":
            topic = yield games.Say(player, ["x", "y"])
            yield games.Reveal(other, holds=topic, at_least=2 if player == "1" else 1)
            card = yield games.Say(player, ["AS", "KS", "QS"])
            if (yield games.Reveal(other, holds=card)):
                yield games.Give(other, card, to=player)


class Crossing(Gossip):
    """The sets that are counted at one place overlap, so Hall's condition does not serve."""

    def rules(self, sizes):
        for cards in "x", "spades":
            yield games.Reveal("1", holds=cards, must_be=True)
        yield from super().rules(sizes)


LISTED = {"kwartet": games.Kwartet(3, sets=2), "gossip": Gossip(), "crossing": Crossing()}
SHAPES = [
    "P_{i}({p} & ~{q}) > 1/3",
    "K_{i} K_{j} {p}",
    "M_{i} K_{j} {p}",
    "K_{i} ~Kw_{j} {p}",
    "K_{i} M_{j} ({p} & ~{q})",
    "P_{i}(K_{j} ~{p}) > 1/2",
    "M_{i} (P_{j}({p}) > 1/3 & P_{j}({q} | {p}) <= 2/3)",
    "K_{i} ({q} -> Kw_{j} {p} | M_{k} {q})",
    "M_{i} D{{{j},{k}}} {p}",
    "[! {p} | {q}] K_{i} Kw_{j} {q}",
]


def without_blocks():
    return mock.patch.object(Blocks, "of", return_value=None)


def by_blocks_alone():
    def unfolded(engine):
        structure = engine._unfolded_by_blocks()
        assert structure is not None
        return structure

    return mock.patch.object(PublicMoves, "unfolded", unfolded)


def question(record, shape, random):
    """About cards that are in doubt, if there are any."""
    (i, j, k), deck = random.sample(record.agents, 3), record.game.deck
    spots = [spot for spot, certain in certainty.support(history_of(record), None).items() if not certain]
    (card, place), (other, holder) = random.choices(spots or [(deck.cards[0], i)], k=2)
    group = next((name for name in (other[0], "x", "y") if other in deck.groups.get(name, ())), other)
    second = random.choice([f"has({holder}, {other})", f"(count({holder}, {group}) = {random.randint(1, 2)})"])
    return record.read(shape.format(i=i, j=j, k=k, p=f"has({place}, {card})", q=second))


@cache
def listed(name):
    with mock.patch.dict(small_games.SMALL, LISTED):
        return small_games.positions(name, 0)[1:]


@cache
def played(players, sets, seed):
    return games.play(games.Kwartet(players, sets=sets), seed, agents=["attentive", "random"][seed % 2])


@pytest.mark.parametrize("name", LISTED)
def test_blocks_give_the_verdicts_of_the_definition(name):
    random, answers = Random(0), set()
    for position in listed(name):
        for shape in SHAPES:
            here = position.at(random.choice(list(position.worlds)))
            formula = question(here.record, shape, random)
            structure = PublicMoves(Question(history_of(here.record), [formula]))._unfolded_by_blocks()
            answers.add(holds := structure and bounds.holds(structure, formula))
            assert holds in (None, here.holds(formula))
    assert answers == ({True, False, None} if name == "crossing" else {True, False})


@pytest.mark.parametrize("name", LISTED)
def test_odds_certainty_and_neighbours_are_those_of_the_definition(name):
    quick = set()
    for record, model, worlds in listed(name):
        engine = PublicMoves(Question(history_of(record)))
        for player in None, *record.agents:
            seen = model.worlds if player is None else model.successors[player][worlds[record.actual[0]]]
            true = {
                (card, place): {world for world in seen if model.value(world, "has", (place, card))}
                for card, place in history_of(record).spots()
            }
            odds = {spot: Fraction(model.mass(where), model.mass(seen)) for spot, where in true.items() if where}
            assert engine.chances(player) == odds
            for every_turn in False, True:
                supports = engine.supports(player, every_turn)
                quick.add(supports is not None)
                assert supports is None or list(supports)[-1] == certainty.support_of(odds)
            if player is not None:
                others = engine.neighbours(engine.log, Viewer.of(player), np.random.default_rng(0), 3)
                assert {worlds[log.name] for log in others} <= seen
    assert False in quick if name == "crossing" else quick == {True}


@pytest.mark.parametrize("name", ["kwartet", "gossip"])
def test_reasons_by_blocks_are_chains_of_real_deals(name):
    random, lengths = Random(1), set()
    for record, model, worlds in listed(name):
        for shape in SHAPES[1:7]:
            with by_blocks_alone():
                reasons = [record.explain(question(record, shape, random))]
            for reason in reasons:
                here = worlds[reason.world]
                assert reason.holds == (here in model.where(reason.formula))
                assert set(reason.examples) <= set(worlds)
                for step in reason.chain:
                    assert worlds[step.world] in model.pooled(step.agents, here)
                    here = worlds[step.world]
                lengths.add(len(reason.chain))
                reasons += reason.because
    assert 1 in lengths


@pytest.mark.parametrize(("players", "sets"), [(3, 6), (4, 5), (5, 4), (6, 4)])
def test_blocks_agree_with_kinds_of_deal(players, sets):
    random, uncertain = Random(players), 0
    for seed in range(3):
        record = played(players, sets, seed)
        record = record.at_turn(random.randint(record.turn // 8, record.turn // 3))
        for shape in *SHAPES[1:4], SHAPES[6]:
            term = f"P_{(formula := question(record, shape, random)).agent}({formula.operand})"
            with by_blocks_alone():
                found = record.value(term), record.holds(formula)
            with without_blocks():
                assert found == (record.value(term), record.holds(formula))
            uncertain += 0 < found[0] < 1
    assert uncertain


@pytest.mark.parametrize(
    "game",
    [
        games.Kwartet(4, sets=4),
        Gossip(),
        games.Crew(3, tasks=0, cards="P1 P2 P3 P4 B1 B2 B3 G1 G2 G3 Y1 R4"),
        games.ZwartePieten(3, cards="AS AH KS KH QS QH JS"),
    ],
    ids=lambda game: game.name,
)
def test_a_panel_is_what_the_odds_at_every_turn_say(game):
    record = games.play(game, 3, agents="random")
    turns = [record.at_turn(turn) for turn in range(min(record.turn, 12) + 1)]
    with without_blocks():
        past = [turn.then().chances(2) for turn in turns]
    for turn in turns[1], turns[-1], turns[-2]:
        panel, everyone = turn.knows(2), turn.then().knows()
        assert (panel.common, panel.cells["2"]) == (everyone.common, everyone.cells["2"])
        for spot, cell in panel.cells["2"].items():
            odds = [chances.get(spot, 0) for chances in past[turn.turn :: -1]]
            since = len(odds) - len(list(next(groupby(odds))[1])) if odds[0] in (0, 1) else None
            assert cell == (odds[0], since)


def test_weights_carry_over_into_more_limbs():
    record = played(4, 5, 0).at_turn(4)
    with mock.patch.object(convolution, "_BITS", 3):
        found = record.then().chances(1), record.value("P_1(count(2, a) = 1)")
    with without_blocks():
        assert found == (record.then().chances(1), record.value("P_1(count(2, a) = 1)"))


@pytest.mark.parametrize("players", [3, 6])
def test_the_full_deck_needs_little_memory_and_keeps_the_laws(players):
    record, random = played(players, 13, 1), Random(0)
    for turn in 10, 45:
        now = record.at_turn(turn)
        with memory_limit("100MB"):
            panel, odds = now.knows(1), now.chances(1)
            card, place = random.choice(
                [spot for spot, chance in odds.items() if chance < 1 and spot[0] not in now.hands[spot[1]]]
            )
            fact = f"has({place}, {card})"
            assert not panel.undecided
            assert now.value(f"P_1({fact})") == odds[card, place]
            assert sum(chance for (_, holder), chance in odds.items() if holder == place) == len(now.hands[place])
            assert now.value(f"P_1(K_2 {fact})") <= odds[card, place] <= now.value(f"P_1(M_2 {fact})")
            reason = now.explain(f"K_1 K_2 ~{fact}")
            assert not reason.holds and card in now.at(reason.chain[-1].world).hands[place]


def test_a_probability_within_another_is_exact_or_refused_before_the_work():
    assert played(3, 13, 1).at_turn(0).holds("K_1 (~has(2, a1) -> P_2(has(3, a1)) > 1/3)")
    with pytest.raises(Refusal, match=r"adding up .* kinds of deal needs"):
        played(6, 13, 1).at_turn(10).holds("P_1(P_2(has(3, a1)) > 1/4) > 1/2")
