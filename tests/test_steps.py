"""Copies, slots, hand-dependent choices, turns of several moves, and what agents are offered."""

from unittest import mock

import pytest

import games
from games import CardGame, Draw, Give, Holds, Lacks, Pass, Play, PointOut, Reveal, Say, TurnUp
from games.cards.events import Fact, Picked, Played
from games.knowledge import planner
from kripke import InputError


def game_with(rules, cards="AS AH KS KH", sizes=(2, 1), **more):
    return type("Own", (CardGame,), {"rules": lambda self, sizes: rules()})(cards, sizes, **more)


def test_a_choice_that_depends_on_the_hand_tells_the_others():
    def rules():
        yield Say("1", ["AS", "AH", "KS"], needs=lambda card: [Holds("1", card[0]), Lacks("1", card)])

    record = game_with(rules).record(hands="AS KH | KS")
    assert record.legal == {"1": ["AH", "KS"]} and record.then("AH").holds("C has(1, AS)")
    with pytest.raises(games.IllegalMove, match="'1 says AS' is allowed only if 1 does not hold AS"):
        record.then("AS")


def test_a_named_card_changes_hands_face_up():
    def rules():
        yield Say("2", ["please"])
        yield Give("1", "AS", to="2")

    record = game_with(rules).record(["please"], hands="AS KH | KS")
    assert record.story[-1] == "2 says please; 1 gives AS to 2" and record.holds("C has(2, AS) & ~Kw_2 has(1, KH)")


def test_copies_are_one_card_with_more_weight():
    def rules():
        yield Say("1", ["go"])

    game = game_with(rules, "guard prince", [1, 1], copies={"guard": 4}, aliases={"the guard": "guard"})
    record = game.record(hands=["The Guard", "prince"])
    assert record.holds("P_1(has(2, guard)) = 3/4") and record.count() == 3


def test_a_drawn_card_goes_to_slot_1_and_names_keep_the_order():
    def rules():
        yield Say("1", ["go"])
        yield TurnUp("1", slot=2)
        yield Draw("1", "stock", same_turn=True)

    record = game_with(rules, ordered=True, watchers={1: [2]}).record(["go", "AH"], hands="KS AS | KH")
    assert (record.turn, record.actual, record.hands["1"]) == (1, ("1: AH KS | 2: KH",), ("AH", "KS"))
    assert record.at("1: KS AH | 2: KH").opening[0].hands[0] == ("1", ("AH", "AS"))
    assert record.holds("K_2 card(1, 1, A) & ~card(1, 3, A) & P_1(card(1, 2, K)) = 2/3")


@pytest.mark.parametrize(
    ("step", "more", "message"),
    [
        (Play("1"), {"ordered": True}, "take from it with TurnUp"),
        (Draw("2", "1"), {"ordered": True}, "take from it with TurnUp"),
        (TurnUp("1", slot=3), {"ordered": True}, "holds only 2 cards"),
        (TurnUp("1", slot=1), {}, "has no slots"),
        (PointOut("1", "A"), {}, "has no slots"),
        (Say("1", ["A"], needs=lambda rank: [Holds("2", rank)]), {}, "which 1 does not see"),
        (Say("1", ["A"], needs=lambda rank: True), {}, "must be a list"),
        (Say("1", ["A"], needs=lambda rank: ["A"]), {}, "list of Holds and Lacks"),
        (Give("1", "QS"), {}, "unknown card"),
    ],
)
def test_a_step_that_makes_no_sense_is_named(step, more, message):
    def rules():
        yield step

    with pytest.raises(InputError, match=f"in the rules.*{message}"):
        games.play(game_with(rules, **more))


def asking_for_a_rank():
    rank = yield Say("1", ["A", "K"])
    yield Reveal("1", holds=rank, must_be=True)


def giving_any_card():
    yield Give("1", (yield Say("1", ["AS", "AH", "KS", "KH"])), to="2")


@pytest.mark.parametrize("rules", [asking_for_a_rank, giving_any_card])
def test_an_agent_is_not_offered_what_a_later_step_rejects(rules):
    offers = []

    class Listing(games.Agent):
        def choose(self, moves):
            offers.append(moves)
            return moves[0]

    for seed in range(12):
        start = games.play(game_with(rules), seed, agents=Listing).at_turn(0)
        assert len(offers) == seed + 1 and start.legal == {"1": offers[-1]}
        assert offers[-1] == [move for move in start.game.moves(start.state, "1") if start.holds(f"has(1, {move})")]
    assert len(set(map(tuple, offers))) > 1


def test_chance_and_joint_moves_are_made_again_if_the_rules_reject_them():
    def rules():
        yield Draw("1", "stock")
        yield Reveal("stock", holds="spades", must_be=True)
        yield Pass({"1": "2", "2": "1"})
        yield Reveal("2", holds="hearts", must_be=True)

    def dealt_so():
        for place, suit in ("1", "hearts"), ("stock", "spades"):
            yield Reveal(place, holds=suit, must_be=True)
        yield from rules()

    assert all(games.play(game_with(dealt_so, "AS AH KS KH QH", [1, 1]), seed).turn == 2 for seed in range(20))


def test_choices_are_public_whatever_their_words():
    def rules():
        yield Say("1", ["left", "right"], words=lambda _: "1 points")

    start = game_with(rules).record(hands="AS KH | KS")
    assert start.then("left").seen_by(2) != start.then("right").seen_by(2)


def test_a_game_may_go_on_when_every_card_is_on_the_table():
    def rules():
        yield Draw("1", "2")
        yield TurnUp("1")
        yield TurnUp("2")
        yield Say("1", ["done"])

    record = games.play(game_with(rules, sizes=(2, 2)))
    with mock.patch.object(planner, "QUICK", 0):  # as with a full deck, where the players are made to forget
        verdict = record.check("C (~has(1, A) & count(table, A) = 2)")
        reason = record.explain(verdict.formula).reason
    assert verdict.holds and verdict.method.endswith("solver")
    assert "found no exception" in reason


@pytest.mark.parametrize("through", ["a lambda", "a list"])
def test_a_step_sees_the_variables_of_the_rules_as_they_were(through):
    def rules():
        yield Draw("2", "stock")
        wanted = []
        for rank in "AK":
            wanted[:] = [rank]
            yield Play("1", allowed=lambda card: card[0] == rank) if through == "a lambda" else Play("1", follow=wanted)  # noqa: B023

    record = game_with(rules, copies={"KH": 3}).record(["KH", "AH"], hands="AH KS | KH")
    assert not record.holds("K_2 ~has(1, AS)") and record.at_turn(1).legal == {"1": ["AH"]}


@pytest.mark.parametrize(
    ("event", "message"),
    [
        (Fact("1", frozenset(["AS"]), 1, True, slot=2), "has no slots"),
        (Fact("1", frozenset(["QS"]), 1, False), "the deck's cards"),
        (Fact("9", frozenset(["AS"]), 1, False), "unknown place"),
        (Picked("shows", "table", "1", "AS"), "stay there"),
        (Played("1", ("AS", "AH", "KS")), "the card is not where"),
    ],
)
def test_an_event_that_makes_no_sense_is_named(event, message):
    class Odd(games.CardStep):
        tells_all = True

        def run(self, game, hands, move):
            return [event], None

    def rules():
        yield Odd()

    with pytest.raises(InputError, match=f"in the rules.*{message}"):
        games.play(game_with(rules))


def test_the_panel_of_slots_that_their_holder_sees():
    def rules():
        yield Say("1", ["go"])

    panel = game_with(rules, ordered=True).record(hands="KS AS | KH").knows()
    assert panel[1, "AS", "1.2"].status == "known" and str(panel[2, "AS", "1.2"]) == "1/3" and "in 2.1" in repr(panel)


def test_a_give_that_a_reveal_guards_rejects_nothing():
    game, held = game_with(giving_any_card), Fact("1", frozenset(["AS", "AH"]), 2, True)
    assert not Give("1", "A").may_reject(game, [held]) and Give("1", "A").may_reject(game, [])
    assert Give("1", "A").may_reject(game, [Fact("1", held.cards, 1, True)]) and Give("2", "A").may_reject(game, [held])
