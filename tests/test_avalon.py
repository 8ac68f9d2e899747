"""Avalon: its rules, its files and strategies, and its knowledge against a listing that knows nothing of the game's."""

from fractions import Fraction
from functools import cache
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import games
import viz
from formulas import atom, var
from games import Avalon, IllegalMove
from kripke import InputError
from tests import strategies, textbook

FIVE = ["servant", "assassin", "merlin", "servant", "minion"]
TEN = "merlin percival assassin morgana mordred oberon servant servant servant servant"
SEVEN = "assassin minion minion merlin servant servant servant"
SIZES = {5: "23233", 6: "23434", 7: "23344", 8: "34455", 9: "34455", 10: "34455"}


def quest(team, *failing):
    return {"team": team, "reject": [], "failed_by": failing}


def record_of(*moves, roles=FIVE):
    return Avalon.for_record({"roles": roles}).record(moves, roles=roles)


WON = [quest([1, 3]), quest([1, 3, 4]), quest([3, 4])]
MIXED = [quest([1, 3]), {"team": [1, 2, 3], "approve": [1]}, quest([2, 4, 5], 5), quest([1, 2])]


@pytest.mark.parametrize(("players", "evil"), [(5, 2), (6, 2), (7, 3), (8, 3), (9, 3), (10, 4)])
def test_the_numbers_of_the_rules(players, evil):
    roles = ["assassin", *["minion"] * (evil - 1), "merlin", *["servant"] * (players - evil - 1)]
    failing = [[1], [], [1], [], []]
    moves = [quest(range(1, int(size) + 1), *who) for size, who in zip(SIZES[players], failing, strict=True)]
    assert record_of(*moves, roles=roles).legal.keys() == {"1"}
    assert sum(role in ("assassin", "minion") for role in games.play(Avalon(players)).roles.values()) == evil


def test_the_fourth_quest_takes_two_fails_from_seven_players_up():
    start = [quest([1, 2], 1), quest([1, 2, 3], 1), quest([1, 2, 3])]
    assert record_of(*start, quest([1, 2, 3, 4], 1), roles=SEVEN).result.startswith("no result")
    assert record_of(*start, quest([1, 2, 3, 4], 1, 2), roles=SEVEN).result == "evil wins: three quests failed"
    assert record_of(quest([1, 2], 2), quest([1, 2, 3], 2), quest([1, 2]), quest([1, 2, 3], 2)).holds("wins(evil)")


def test_a_tie_rejects_and_five_rejections_in_a_row_lose():
    tie, six = {"team": [1, 2], "approve": [1, 2, 3]}, [*FIVE, "servant"]
    assert record_of(*[tie] * 4, roles=six).holds("rejections = 4 & leader(5)")
    assert record_of(*[tie] * 4, quest([1, 2]), roles=six).holds("rejections = 0 & leader(6)")
    assert record_of(*[tie] * 5, roles=six).payoffs == {"1": -1, "2": 1, "3": -1, "4": -1, "5": 1, "6": -1}


def test_the_assassination():
    assert record_of(*WON).holds("~K_1 assassin(2)")
    assert record_of(*WON, {"assassinate": 3}).holds("C (wins(evil) & assassin(2) & role(3, merlin))")
    assert record_of(*WON, {"assassinate": 4}).holds("C (wins(good) & ~merlin(4)) & ~K_1 merlin(3)")


def test_the_night():
    shown = [" ".join(record_of(roles=TEN).seen_by(player)[0].shown) for player in range(1, 8)]
    assert shown == ["3 4 6", "1 4", "4 5", "3 5", "3 4", "", ""]
    assert record_of(roles=SEVEN).holds("K_2 evil(1) & ~K_2 assassin(1) & K_1 minion(2)")


@pytest.mark.parametrize(
    ("moves", "problem"),
    [
        ([{"team": [1, 2, 3]}], "quest 1 takes a team of 2, not 3"),
        ([{"team": [1, 1]}], "appears twice"),
        ([{"team": [1, 6]}], "unknown player '6'"),
        ([{"team": [1, 2], "leader": 2}], "the leader is 1"),
        ([{"team": [1, 2]}, {"fails": 0}], "all must vote"),
        ([{"team": [1, 2], "approve": [1, 2], "reject": [3, 4]}], "5 is on neither side"),
        ([{"team": [1, 2], "approve": [1, 2], "fails": 0}], "had no majority, so 2 must propose"),
        ([{"team": [1, 2], "reject": []}, {"team": [1, 2]}], "quest 1 comes next"),
        ([quest([1, 2], 1)], "1 is a servant, and good players must play success"),
        ([quest([1, 2], 5)], "5 is not on it"),
        ([{"team": [1, 2], "reject": [], "fails": 2}], "the team has 1 evil player"),
        ([{"team": [2, 5], "reject": [], "fails": 1}], "say who did"),
        ([quest([2, 5], 2) | {"fails": 2}], "names 1 player"),
        ([{"assassinate": 3}], "1 must propose"),
        ([*WON, {"assassinate": 2}], "must name another player"),
        ([*WON, {"assassinate": 3}, {"team": [1, 2]}], "the game is over"),
        ([{"teem": [1, 2]}], "nearest is 'team'"),
    ],
)
def test_an_illegal_move_names_the_rule(moves, problem):
    with pytest.raises(IllegalMove, match=problem):
        record_of(*moves)


@pytest.mark.parametrize(
    ("roles", "problem"),
    [
        (FIVE[:4], "for 5 to 10 players, not 4"),
        ([*FIVE[:4], "servant"], "'servant' is given 3 times"),
        ("merlin assassin morgana mordred servant", "only 2 are evil"),
        ([*FIVE[:4], "merlyn"], "nearest is 'merlin'"),
    ],
)
def test_bad_roles(roles, problem):
    with pytest.raises(InputError, match=problem):
        record_of(roles=roles)


@cache
def listed():
    """The record of MIXED, and its model straight from the rules. A world is the roles, and who failed quest 2."""
    evil = {"assassin", "minion"}
    worlds = [
        (roles, seat) for roles in set(permutations(FIVE)) for seat in (2, 4, 5) if roles[seat - 1] in evil
    ]  # fmt: skip

    def view(player, world):
        roles, seat = world
        side = [role in evil for role in roles] if roles[player - 1] != "servant" else None
        return roles[player - 1], side, seat == player

    def value(world, name, args):
        (roles, seat), player = world, int(args[0])
        role = roles[player - 1]
        return {"evil": role in evil, "failed": seat == player, "fails": int(player == 2)}.get(name, role == name)

    successors = {str(p): {w: {v for v in worlds if view(p, v) == view(p, w)} for w in worlds} for p in range(1, 6)}
    return record_of(*MIXED), textbook.Kripke(set(worlds), successors, value, lambda world: 1)


ATOMS = [atom("evil", 2), atom("evil", 4), atom("merlin", 3), atom("assassin", 5), atom("failed", 5, 2)]


@settings(max_examples=12)
@given(strategies.formulas(("1", "2", "3", "4", "5"), ATOMS, [var("fails", 2)], depth=3), st.booleans())
def test_knowledge_is_that_of_the_definition(formula, counting):
    record, model = listed()
    true = model.where(formula)
    assert record.count(formula) == len(true) if counting else record.holds(formula) == ((tuple(FIVE), 5) in true)


def test_names_lead_back_to_their_histories():
    record = record_of(*MIXED)
    assert record.actual == ("merlin 3, assassin 2, minion 5; failed by 5",)
    assert record.at(record.explain("K_4 evil(5)").chain[0].world).holds("~evil(5) & failed(2, 2)")
    for name in "merlin 3, assassin 2, minion 5", "merlin 3, assassin 2, minion 5; failed by 4", "merlin 3":
        with pytest.raises(InputError, match="in the history"):
            record.at(name)


@pytest.mark.parametrize(("players", "roles"), [(5, ""), (7, "percival,oberon"), (10, "mordred")])
def test_records_and_views_are_saved_and_read(players, roles, tmp_path):
    record = games.play(Avalon(players, roles, leader=2), seed=4)
    record.save(tmp_path / "record.toml")
    assert games.load(tmp_path / "record.toml").story == record.story
    for player in record.agents[:5]:
        (view := record.view(player)).save(tmp_path / "view.json")
        assert games.load(tmp_path / "view.json").to_dict() == view.to_dict()
        assert view.at_turn(1).then(*view.to_dict()["moves"][1:]).story == view.story


def test_a_view_gives_the_players_odds_and_nothing_else():
    record = record_of(*MIXED)
    for player in record.agents:
        assert record.view(player).chances() == record.chances(player)
    assert record.at("merlin 1, assassin 3, minion 2; failed by 2").view(4).to_dict() == record.view(4).to_dict()
    assert viz.replay(record.view(4), "evil(2)") and viz.draw(record, "K_4 evil(2)")


def test_a_view_that_nothing_fits():
    moves = [{"team": [1, 2], "reject": [], "fails": 0}, {"team": [1, 2, 3], "reject": [], "fails": 1}]
    with pytest.raises(IllegalMove, match=r"move 2 \(quest 2 fails.*\n.*conflicts with\n *the night [^\n]*$"):
        Avalon().view(1, moves, role="merlin", shown=[4, 5])
    with pytest.raises(IllegalMove, match="say which card"):
        Avalon().view(1, moves, role="minion", shown=[4])
    with pytest.raises(InputError, match="differ from the game given"):
        Avalon().view(1, role="servant", players=6)


class SecretBallot(Avalon):
    def sees(self, state, move, player):
        sight = super().sees(state, move, player)
        if hasattr(sight, "approving"):
            return len(sight.approving), player in sight.approving
        return sight


def test_a_variant_makes_no_promise_about_what_is_public():
    record = SecretBallot().record([{"team": [1, 2], "approve": [1]}], roles=FIVE)
    assert record.count() == 5 * record_of({"team": [1, 2], "approve": [1]}).count()
    assert "sights" in record.view(1).to_dict()


@pytest.mark.parametrize(("name", "odds"), [("candid", Fraction(1, 10)), ("discreet", Fraction(3, 4))])
def test_only_a_candid_merlin_votes_on_what_he_sees(name, odds):
    record = record_of({"team": [1, 2]})
    agent = Avalon.agents[name](record.game, "3", None)
    for sight in record.seen_by(3):
        agent.see(sight)
    weights = agent.odds(record.legal["3"])
    assert Fraction(weights["approve"], sum(weights.values())) == odds


def test_the_assassin_finds_a_candid_merlin():
    def missed(name):
        return sum(games.play("avalon", seed, agents=name).result.startswith("good wins") for seed in range(60))

    assert missed("discreet") > 2 * missed("candid")
