from fractions import Fraction
from pathlib import Path

import pytest

import games
import viz
from kripke import InputError
from tests.small_games import Monty

# After the opening discards, 2 holds the ace of hearts and 3 holds no ace.
HANDS = ["AS KS QS JS TS 9S 8S 7S", "AH KH QH JH TH 9H 8H 7H", "KD QD JD TD 9D 8D 7D", "AD AC KC QC TC 9C 8C 7C"]
SMALL = {"game": "zwarte-pieten", "hands": ["AS KS", "AH JS", "KH"]}
ROUND = {"game": "ezelen", "hands": ["AS AH KS QS", "KH KD QH JS", "QD QC AD JH", "JD JC AC KC"]}


def test_the_first_example_of_the_write_up():
    record = games.ZwartePieten(sizes=[8, 8, 7, 8], first=3).record(["AH"], hands=HANDS)
    for prefix in "K3", "K3 K2", "K2", "K2 K3 K2":
        assert record.holds(f"{prefix} 'ace of hearts' 3")
    assert not any(record.holds(f"M{i} 'ace of hearts' {j}") for i in (2, 3) for j in (1, 2, 4))

    later = games.ZwartePieten(sizes=[8, 8, 7, 8], first=3).record(["AH", "JD"], hands=HANDS)
    for prefix in "K3", "K3 M2", "M2", "K2 K3 M2":
        assert later.holds(f"{prefix} 'ace of hearts' 3")
    assert later.holds("M2 'ace of hearts' 4 & ~M2 'ace of hearts' 1")


def test_the_second_example_of_the_write_up():
    played = games.play("zwarte-pieten", 1)
    left = [[p for p in played.agents if played.at_turn(turn).hands[p]] for turn in range(played.turn + 1)]
    record = played.at_turn(turn := next(turn for turn, players in enumerate(left) if len(players) == 2))
    facts = [f"'{card}' {player}" for player in left[turn] for card in record.hands[player]]
    assert record.holds(f"C{{{','.join(left[turn])}}} ({' & '.join(facts)})")


@pytest.mark.parametrize("name", ["zwarte-pieten", "old-maid"])
@pytest.mark.parametrize("players", range(2, 7))
def test_one_player_loses_and_the_record_reads_back(kripke, name, players):
    done = kripke("play", name, "--players", players, "--seed", players, "-o", "game.toml", "--json")
    assert sorted(done.json["payoffs"].values()) == [-1] + [1] * (players - 1)
    record = games.load("game.toml")
    assert record.to_dict() == done.json["record"]
    assert [card for player in record.agents for card in record.hands[player]] in (["JS"], ["QS"], ["QH"], ["QD"])


@pytest.mark.parametrize(
    ("record", "says"),
    [
        (SMALL | {"moves": ["AH"]}, "move 1 (AH) is illegal: 1 must draw from 3"),
        (SMALL | {"moves": ["KH", "AS", "JS"]}, "move 3 (JS) is illegal: the game is over"),
        (SMALL | {"moves": ["XX"]}, "unknown card 'XX'"),
        (SMALL | {"hands": ["AS KS", "AS JS", "KH"]}, "AS is dealt twice"),
        (SMALL | {"hands": ["AS KS", "JS", "KH"]}, "must pair off"),
        (SMALL | {"discards": [["AS", "AH"]]}, "must discard exactly its pairs"),
        (SMALL | {"first": 4}, "first player"),
        (SMALL | {"movs": []}, "nearest is 'moves'"),
        (ROUND | {"moves": [["AS", "AH", "QD", "JD"]]}, "2 does not hold AH"),
        (ROUND | {"moves": [["AS"]]}, "pass one card each"),
    ],
)
def test_an_illegal_record_names_the_move_and_the_rule(kripke, record, says):
    done = kripke("check", record, "true")
    assert (done.status, says in done.err) == (2, True), done.err


def test_a_game_without_cards():
    record = Monty().record([2, 1, 3])
    assert record.probability("car(2)", agent="guest") == Fraction(2, 3)
    assert record.count() == 2
    assert record.timeline("K_guest ~car(3)")["K_guest ~car(3)"] == [True, False, False, True]
    assert record.knows()["host", "car(2)"] == (1, 1)
    assert record.explain("K_guest car(2)").chain[0].world == "1 / 1 / 3"
    with pytest.raises(games.IllegalMove, match="legal moves of chance are 3"):
        Monty().record([2, 1, 2])
    with pytest.raises(InputError, match="nearest is 'car"):
        record.holds("cat(1)")


def test_collectors_play_like_the_original():
    lengths = games.simulate("ezelen", 600).as_dict()
    assert 4.4 < lengths["length"]["mean"] < 5.3
    assert 0.16 < lengths["several_winners"] / 600 < 0.26


def test_a_collector_keeps_three_and_passes_on_what_came_in():
    played = games.play("ezelen", 1)
    for turn in range(1, played.turn + 1):
        before, beliefs = played.at_turn(turn - 1), played.at_turn(turn).beliefs
        for player, card in zip(played.agents, played.moves[turn - 1], strict=True):
            ranks = [each[0] for each in before.hands[player]]
            assert card[0] != beliefs.targets[player]
            assert ranks.count(card[0]) < 3


def test_beliefs_are_kd45_and_can_be_false():
    beliefs = games.Ezelen().record([["QS", "JS", "AD", "KC"]], hands=ROUND["hands"]).beliefs
    assert beliefs.states == {"1": "TFTT", "2": "TTFT", "3": "TTTF", "4": "FTTT"}
    assert "KD45" in beliefs.model("B_1 B_2 mistaken(1)").frame.systems("1")
    assert beliefs.holds("collects(2, K) & B_1 ~collects(2, K) & mistaken(1) & B_1 ~mistaken(1)")
    assert beliefs.holds("B_1 B_2 ~collects(3, Q) & ~B_1 B_3 ~collects(4, J)")


def test_the_commands_on_a_record(kripke):
    record = SMALL | {"moves": ["KH", "AS"]}
    assert kripke("check", record, "C has(2, JS)", "--timeline", "--json").json["results"][0]["timeline"][-1]
    cells = kripke("knows", record, "--turn", 0, "--json").json["players"]["1"]
    assert {"card": "JS", "holder": "2", "status": "possible", "probability": "2/3", "since": None} in cells
    assert kripke("draw", record, "--turn", 0, "-f", "has(2, JS)", "-o", "game.dot").status == 0
    assert "✓" in Path("game.dot").read_text("utf-8")
    assert "2 moves" in kripke("check", record, "true", "--turn", 3).err


def test_a_seed_fixes_a_simulation_and_its_plot():
    first, again = (games.simulate("ezelen", 20, seed=3, agents="collector,random,random,random") for _ in range(2))
    assert first == again
    assert first.as_dict()["strategies"]["collector"]["seats"] == 20
    assert b"collector" in viz.plot(first).render()


@pytest.mark.parametrize(
    ("steps", "says"),
    [
        ([games.Show("1", to="9")], "unknown place '9'"),
        ([games.Pass({"1": "table"})], "stay there"),
        ([games.Play(1), games.TurnUp("table", to=2)], "stay there"),
        ([games.Reveal("1", alike=2)], "kinds="),
        ([games.Play("1", allowed="A")], "must be a function"),
        ([games.Draw(1, 2)] * 3, "no card to take"),
        ([games.Draw], "must yield steps"),
        ([None], "must yield steps"),
        ([games.Reveal("1", holds="AS KH")] * 20_000, "take no decision"),
        ([], "the payoffs name 9"),
    ],
)
def test_slips_in_a_card_game(steps, says):
    class Own(games.CardGame):
        def rules(self, sizes):
            for step in steps:  # noqa: UP028 (a list takes no answers)
                yield step
            return {9: 1}

    with pytest.raises(InputError, match=says):
        games.play(Own("AS AH KS KH QS QH", [2, 2]))


def test_players_may_be_numbers_in_steps():
    class Own(games.CardGame):
        def rules(self, sizes):
            yield games.Show(1, to=2)
            return {1: 1}

    record = Own("AS AH KS KH QS QH", [2, 2]).record(["AS"], hands=["AS KS", "AH QH"])
    assert record.holds("K_2 has(1, AS)")
    assert record.payoffs == {"1": 1, "2": 0}


@pytest.mark.parametrize(
    ("slip", "says"),
    [
        ({"turn": lambda *_: "guest"}, "turn must give a list"),
        ({"players": (1, 2)}, "tuple of names"),
        ({"payoffs": lambda *_: {"gest": 1}}, "name gest"),
        ({"odds": lambda *_: 1 / 3}, "whole numbers"),
        ({"sees": lambda *_: []}, "hashable"),
        ({"moves": lambda *_: []}, "one or more"),
    ],
)
def test_slips_in_a_plain_game(slip, says):
    with pytest.raises(InputError, match=says):
        games.play(type("Own", (Monty,), slip))


def test_giver_and_taker_know_late_in_ezelen():
    record = games.play("ezelen", 1, agents="random").at_turn(8)
    assert record.holds(f"K_1 K_2 K_1 has(2, {record.moves[-1][0]})")
