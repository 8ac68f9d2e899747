import json
from collections import Counter
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import games
from games import DouDizhu
from games.cards.atoms import value_in
from games.catalog.dou_dizhu.cards import DECK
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
    assert value_in({"1": cards}, Beats.of_play("1", last), DECK) == (
        DouDizhu.legal(cards, spelled(last[2])) != ["pass"]
    )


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


def test_the_jokers_as_douzero_writes_them(kripke):
    assert kripke("dou-dizhu", "legal", "--hand", "459xD", "--last", "D", "--json").json == {"legal": ["BR", "pass"]}
    record = DouDizhu(cards="3344XD5", kitty=1).record(["bid 3", "X", []], hands=["3X", "34", "45"], kitty="D")
    assert record.moves == ("bid 3", "B", "pass")
    assert record.holds("has(1, D) & ~has(1, X) & count(table, X) = 1 & beats(1, X) & ~beats(1, XD) & ~beats(1, D)")
    assert record.holds("has(2, 5)", at="1: 3 D | 2: 45 | 3: 34")


LONG = ["3445778999TTQKKAA", "44556789TJJJQA222D8A", "333566678TJQQKK2X"]


@pytest.mark.parametrize(
    "keys",
    [
        {"hands": HANDS, "kitty": "58A", "landlord": 2},
        {"hands": HANDS, "landlord": "2"},
        {"hands": LONG, "kitty": "58A", "Landlord": 2},
        {"hands": LONG, "kitty": "A85"},
    ],
)
def test_a_record_after_the_bidding_is_the_same_game(keys, tmp_path):
    bid = DouDizhu().record(["pass", "bid 1", "pass", "44", "QQ"], hands=HANDS, kitty="58A")
    DouDizhu().record(["44", "QQ"], **keys).save(tmp_path / "record.toml")
    record = games.load(tmp_path / "record.toml")
    assert (record.hands, record.legal, record.landlord, record.turn) == (bid.hands, bid.legal, "2", 2)
    assert record.at_turn(0).holds("C (landlord(2) & has(2, 5) & has(2, 8) & has(2, A)) & ~landlord(1)")
    for formula in "bomb(2)", "count(3, A) = 1", "K_3 has(2, A)":
        assert record.probability(formula, agent=1) == bid.probability(formula, agent=1)


def test_a_kitty_that_is_not_given_is_not_shown(kripke):
    document = {"game": "dou-dizhu", "hands": LONG, "moves": ["44"]}
    for words in ["knows"], ["replay", "-o", "page.html"]:
        assert kripke(*words, document).status == 0
    games.load("source.json").save("again.json")
    record = games.load("again.json").at_turn(0)
    assert record.holds("C landlord(2) & ~K_1 has(2, A) & C ~has(kitty, A)")
    assert record.probability("rocket(2)", agent=1) == Fraction(20 * 19, 37 * 36)
    assert "2 is landlord with a bid of 1, and the kitty is not shown" in record.story[0]


@pytest.mark.parametrize("kitty_shown", [True, False])
def test_knowledge_after_the_bidding_agrees_with_every_deal(kitty_shown):
    """The deals are shuffles: two cards for each player, and the last two for the landlord, 3."""
    game = DouDizhu(cards="333445BR", kitty=2, landlord=3, kitty_shown=kitty_shown)
    record = game.record(["3"], hands=["34", "4B", "335R"], kitty="35" if kitty_shown else "")
    deals = [
        deal
        for deal in permutations("333445BR")
        if sorted(deal[:2]) == ["3", "4"] and "3" in deal[4:] and (sorted(deal[6:]) == ["3", "5"] or not kitty_shown)
    ]
    for card in "345BR":
        expected = Fraction(sum(card in deal[2:4] for deal in deals), len(deals))
        assert record.probability(f"has(2, {card})", agent=1) == expected
    assert record.holds("K_1 K_2 has(3, 5)") == kitty_shown


@pytest.mark.parametrize(("keys", "payoffs"), [({}, [-4, 8, -4]), ({"bid": 3}, [-12, 24, -12])])
def test_scores_after_the_bidding(keys, payoffs):
    game = DouDizhu(cards="3333455BR6789", kitty=1)
    record = game.record(["3333", "pass", "pass", "4"], hands=["55BR", "33334", "6789"], kitty="4", **keys)
    assert list(record.payoffs.values()) == payoffs


@pytest.mark.parametrize("agents", ["sensible", "random"])
def test_playing_from_after_the_bidding(agents):
    game = DouDizhu(landlord=3, bid=2, kitty_shown=False)
    record = games.play(game, 1, agents=agents)
    assert record.story[1].startswith("3 plays")
    assert record.payoffs["3"] == -2 * record.payoffs["1"] != 0
    assert game.random_playout(Random(0)) is None


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"landlord": 0}, "player 1, 2 or 3"),
        ({"bid": 2}, "needs a landlord"),
        ({"landlord": 1, "bid": 4}, "at most 3"),
        ({"landlord": 1, "moves": ["bid 3"]}, "starts with the first play"),
        ({"moves": ["3"]}, 'give the "landlord"'),
        ({"hands": LONG, "landlord": 1}, "but 2 holds 20 cards"),
        ({"hands": LONG, "kitty": "335"}, "but lacks 3"),
        ({"hands": LONG, "kitty": "58"}, "kitty of 2, not [17, 20, 17]"),
        ({"hands": [LONG[0], LONG[1][1:], LONG[2]], "kitty": None, "landlord": 2}, "kitty of 3, not [17, 19, 17]"),
    ],
)
def test_a_start_that_makes_no_sense(kripke, keys, says):
    outcome = kripke("check", DEAL | keys, "true")
    assert (outcome.status, says in outcome.err) == (2, True), outcome.err
