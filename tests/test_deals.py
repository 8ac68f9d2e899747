from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import games
from games import Deal
from games.cards.dealing import estimate, list_splits, multinomial
from kripke import InputError, Model, Refusal
from tests import strategies, textbook

FULL_DECK = [rank + suit for rank in "AKQJT98765432" for suit in "SHDC"]


@given(strategies.deals())
def test_reduced_and_listed_deals_agree_with_the_textbook(question):
    cards, sizes, formula = question
    deal, expected = Deal(cards=cards, sizes=sizes), textbook.from_deal(cards, sizes).where(formula)
    assert deal.count(formula) == len(expected)
    assert set(map(textbook.read_deal, deal.model(reduce=False).where(formula))) == expected
    assert set(map(textbook.read_deal, deal.where(formula))) <= expected


@given(strategies.deals(), st.randoms())
def test_truth_at_an_actual_deal(question, rng):
    cards, sizes, formula = question
    oracle = textbook.from_deal(cards, sizes)
    expected = oracle.where(formula)
    for hands in rng.sample(textbook.all_deals(cards, sizes), 4):
        assert Deal(textbook.write_deal(hands), hands[-1]).holds(formula) == (hands in expected)


@given(strategies.deals(), st.data())
def test_a_reduced_model_is_right_or_refuses(question, data):
    cards, sizes, kept = question
    deal = Deal(cards=cards, sizes=sizes)
    holdings = [f"has({p}, {x})" for p in deal.agents for x in (cards[0], cards[0][0])]
    other = data.draw(strategies.formulas(deal.agents, list(map(deal.read, holdings)), (), (*strategies.BASIC, "D"), 2))
    small = deal.model(kept)
    assert small.count(kept) == deal.count(kept)
    try:
        assert small.count(other) == len(textbook.from_deal(cards, sizes).where(other))
    except Refusal as refusal:
        assert "does not preserve" in str(refusal)


@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.lists(st.integers(0, 20), max_size=3))
def test_tables_are_distinct_and_their_weights_add_up(classes, cuts):
    bounds = [0, *sorted(min(cut, sum(classes)) for cut in cuts), sum(classes)]
    places = [end - start for start, end in pairwise(bounds)]
    tables = list_splits(classes, places)
    cells = [columns[labels.codes] for columns, labels in zip(tables.columns, tables.labels, strict=True)]
    assert (sum(cells) == classes).all()
    assert len({tuple(labels.codes[n] for labels in tables.labels) for n in range(len(tables))}) == len(tables)
    assert (len(tables) if tables.deals is None else tables.deals.sum()) == multinomial(places)
    assert len(tables) / 2 <= estimate(classes, places) <= len(tables) * 2


def test_how_many_worlds_stand_for_the_deals():
    ezelen = games.load("ezelen-deals").check("C (has(1, A) | has(1, K) | has(1, Q) | has(1, J))")
    assert (ezelen.holds, ezelen.listed, ezelen.stood_for) == (True, 10_147, 63_063_000)
    bridge = Deal(cards=FULL_DECK, sizes=[13] * 4).check("K_1 ~Kw_2 count(3, A) = 4")
    assert (bridge.listed, bridge.total) == (35, multinomial([13] * 4))


def test_announcements_on_a_deal():
    deal = Deal(["AH", "KH", "QH"])
    told = deal.announce("~has(3, KH)")
    assert (deal.holds("K_1 has(2, KH)"), told.holds("K_1 has(2, KH)"), told.count()) == (False, True, 4)
    assert Deal.from_dict(told.to_dict()).count() == 4
    with pytest.raises(InputError, match="ruled out"):
        told.at("AH | QH | KH")
    with pytest.raises(InputError, match="false at the actual deal"):
        deal.announce("has(1, KH)")


def test_probabilities_are_exact():
    bridge = Deal([FULL_DECK[seat::4] for seat in range(4)])
    assert bridge.probability("count(2, A) = 3", agent=1) == Fraction(13 * 12 * 11, 39 * 38 * 37)
    assert bridge.probability("count(2, A) = 4") == Fraction(11, 4165)


def test_too_big_is_refused_with_its_size():
    with pytest.raises(Refusal, match=r"5\.4e28 worlds.*--max-memory"):
        Deal(cards=FULL_DECK, sizes=[13] * 4).check("true", reduce=False)


def test_more_classes_than_a_machine_word_holds():
    deal = Deal(cards=range(70), sizes=[1, 1])
    assert deal.model(reduce=False).count("K_1 ~has(2, 69)") == deal.count("K_1 ~has(2, 69)") == 69


@pytest.mark.parametrize("hand", [["AH", "TD"], "ah 10d", "AHTD", "A♥, 10♦", ["ace of hearts", "Ten of Diamonds"]])
def test_spellings_of_cards(hand):
    assert Deal([hand, "KS"]).actual == ("1: AH TD | 2: KS",)


def test_other_decks():
    assert Deal(["P9 R4", "B1"], "G2").holds("has(1, rocket) & ~Kw_1 has(2, blue)")
    cluedo = Deal([["Miss Scarlett"], ["rope"]], ["knife"], groups={"weapon": ["rope", "knife"]})
    assert cluedo.holds("K_1 has(stock, weapon) & has(1, 'miss scarlett')", at=cluedo.actual[0])
    assert Deal.from_dict(cluedo.to_dict()).count("has(stock, weapon)") == 4


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"hands": ["AH", "ah"]}, "AH is dealt twice"),
        ({"hands": ["AH", "KX"]}, "unknown card 'KX'"),
        ({"cards": ["AH"], "sizes": [1, 1]}, "add up to 2"),
        ({"cards": ["AH"], "sizes": [-1]}, "hand size"),
        ({"cards": ["AH"]}, '"sizes"'),
        ({"hands": []}, "at least one player"),
        ({"hands": "AH KH"}, "must be a list"),
        ({"hands": ["AH"], "deck": "tarot"}, "tarot"),
    ],
)
def test_bad_deals(arguments, says):
    with pytest.raises(InputError, match=says):
        Deal(**arguments)


@pytest.mark.parametrize(
    ("formula", "says"),
    [("has(5, A)", "player '5'"), ("has(1, 2C)", "'2C' in this game"), ("has(1, heats)", "nearest is 'hearts'"),
     ("count(1, A)", "is a number"), ("hass(1, A)", "nearest is 'has"), ("has(1)", "needs a player and a card")],
)  # fmt: skip
def test_bad_atoms(formula, says):
    with pytest.raises(InputError, match=says):
        games.load("ezelen-deals").holds(formula)


def test_a_saved_quotient_keeps_its_weights():
    formula = "P_1(has(2, A)) > 1/2"
    deal = games.load("ezelen-deals")
    assert Model.from_dict(deal.model(formula).to_dict()).count(formula) == deal.count(formula)


def test_the_belief_model_has_74_arrows():
    graph = games.load("ezelen-beliefs").to_networkx()
    kinds = [("loop" if u == v else "two-way" if graph.has_edge(v, u) else "one-way") for u, v in graph.edges()]
    assert [kinds.count(kind) for kind in ("one-way", "two-way", "loop")] == [4, 56, 14]
    assert [len(states) for states in graph.graph["regions"].values()] == [5, 6, 4, 1]
