import json
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import games
from games import DouDizhu
from games.catalog.dou_dizhu.features import Beats
from games.catalog.dou_dizhu.playouts import playout
from games.catalog.dou_dizhu.plays import RANKS, packed, plays_in, spelled

PACK = RANKS[:-2] * 4 + "BR"
EVERY_PLAY = plays_in(packed(PACK))
HANDS = ["3445778999TTQKKAA", "4456789TJJJQA222R", "333566678TJQQKK2B"]
DEAL = {"game": "dou-dizhu", "hands": HANDS, "kitty": "58A"}


def test_there_are_27471_plays_each_with_one_reading():
    assert len(EVERY_PLAY) == len({cards for *_, cards in EVERY_PLAY}) == 27_471
    shapes = Counter(shape.name for shape, *_ in EVERY_PLAY)
    assert [shapes[f"plane of {n} with singles"] for n in (2, 3, 4, 5)] == [968, 3282, 7184, 10388]


def test_legal_plays(kripke):
    for case in map(json.loads, (Path(__file__).parent / "cases/dou-dizhu-legal.jsonl").read_text().splitlines()):
        assert DouDizhu.legal(case["hand"], case["last"]) == case["legal"]
    assert kripke("dou-dizhu", "legal", "--hand", "3344br", "--last", "33", "--json").json == {
        "legal": ["44", "BR", "pass"]
    }
    assert "is no play" in kripke("dou-dizhu", "legal", "--hand", "33", "--last", "34").err


@given(st.sampled_from(list({play[0]: None for play in EVERY_PLAY})), st.randoms(use_true_random=False))
def test_the_automaton_for_beating_agrees_with_the_legal_plays(shape, random):
    last, near = (random.choice([play for play in EVERY_PLAY if play[0] is shape]) for _ in range(2))
    hand = Counter(spelled(near[2])) - Counter(random.sample(PACK, 3)) | Counter(random.sample(PACK, 4))
    cards = list(hand.elements())
    assert Beats.of_play("1", last).of(cards, RANKS) == (DouDizhu.legal(cards, spelled(last[2])) != ["pass"])


@pytest.mark.parametrize("seed", range(40))
def test_a_fast_playout_is_a_legal_game_with_the_same_score(seed):
    cards = "".join(Random(seed).sample(PACK, 54))
    hands = [cards[:17], cards[17:34], cards[34:51]]
    moves, scores = playout(list(map(packed, hands)), packed(cards[51:]), Random(seed))
    words = ["pass" if m is None else f"bid {m}" if isinstance(m, int) else spelled(m[2]) for m in moves]
    assert list(DouDizhu().record(words, hands=hands, kitty=cards[51:]).payoffs.values()) == scores


@pytest.mark.parametrize(
    ("moves", "payoffs"),
    [
        (["pass"] * 3, [0, 0, 0]),
        (["bid 3", "3333", "pass", "pass", "4"], [24, -12, -12]),  # a bomb and a spring
        (["bid 1", "pass", "pass", "4", "BR", "pass", "pass", "55"], [-8, 4, 4]),  # the rocket and an anti-spring
        (["bid 2", "pass", "pass", "4", "5", "pass", "3333"], [8, -4, -4]),
    ],
)
def test_scores(moves, payoffs):
    record = DouDizhu(cards="3333455BR6789", kitty=1).record(moves, hands=["3333", "55BR", "6789"], kitty="4")
    assert list(record.payoffs.values()) == payoffs


@pytest.mark.parametrize(
    ("moves", "says"),
    [
        (["bid 2", "bid 1"], "move 2 (bid 1) is illegal: a bid must be above the standing 2"),
        (["3"], "the bidding is not over"),
        (["bid 3", "bid 3"], "the bidding is over"),
        (["bid 3", "pass"], "a leader must play"),
        (["bid 3", "34"], "34 is no play"),
        (["bid 3", "R"], "1 does not hold R"),
        (["bid 3", "77", "8"], "does not beat the pair 77"),
    ],
)
def test_an_illegal_move(kripke, moves, says):
    assert says in kripke("check", DEAL | {"moves": moves}, "true").err


def test_the_atoms_with_the_full_deck():
    record = DouDizhu().record(["bid 1", "bid 2", "pass"], hands=HANDS, kitty="58A")
    assert record.timeline("C landlord(2)")["C landlord(2)"] == [False, False, False, True]
    assert record.holds("P_1(rocket(2)) = P_1(has(2, B) & has(2, R)) & ~bomb(1) & beats(2, TTT3) & ~beats(3, 777)")
    fours = " | ".join(f"count(2, {rank}) = 4" for rank in RANKS)
    assert record.at_turn(0).holds(f"P_1(bomb(2)) = P_1({fours})")
    assert record.at_turn(0).holds("M_1 M_2 bomb(3) & P_3(has(kitty, A)) > 0")


def test_the_sensible_agent_beats_random_ones():
    results = games.simulate("dou-dizhu", 12, agents="sensible,random,random").as_dict()["strategies"]
    assert results["sensible"]["mean_payoff"] > 0 > results["random"]["mean_payoff"]
