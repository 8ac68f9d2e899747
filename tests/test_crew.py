import json
from functools import cache
from itertools import permutations, product
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import games
from games import Crew
from games.catalog.crew.encoding import Encoding
from games.catalog.crew.game import standing_after
from kripke.runtime.limits import Deadline, OutOfTime

CASES = list(map(json.loads, (Path(__file__).parent / "cases/crew-solver.jsonl").read_text().splitlines()))
DECK = ["P1", "P2", "P3", "P4", "P5", "B1", "B2", "B3", "B4", "G1", "G2", "R3", "R4"]
SMALL = {"game": "crew", "hands": ["P1 P3 R4", "P2 B1 B3", "P4 B2 G1"], "tasks": [{"card": "P2", "player": 3}]}


def in_order(tokens):
    """The rule sheet, for one order of all the tasks."""
    arrows = [token for token in tokens if token and ">" in token]
    numbered = all(int(token) == place for place, token in enumerate(tokens, 1) if token and token.isdigit())
    return numbered and arrows == sorted(arrows) and "last" not in tokens[:-1]


def winnable(hands, tasks, leader, trick=(), before=()):
    """Exhaustive search. `before` has the tasks of each earlier trick."""

    @cache
    def search(hands, leader, trick, done):
        if len(trick) == len(hands):
            best = max(trick, key=lambda card: (card[0] == "R", card[0] == trick[0][0], card))
            winner, taken = (leader + trick.index(best)) % len(hands), tuple(t for t in tasks if t[0] in trick)
            return all(t[1] == winner + 1 for t in taken) and search(hands, winner, (), done + (taken,) * bool(taken))
        if not trick and sum(map(len, done)) == len(tasks):
            return any(in_order([t[2] for part in order for t in part]) for order in product(*map(permutations, done)))
        seat = (leader + len(trick)) % len(hands)
        cards = [card for card in hands[seat] if trick and card[0] == trick[0][0]] or hands[seat]
        rest = [(*hands[:seat], hands[seat] - {card}, *hands[seat + 1 :]) for card in cards]
        return bool(trick or all(hands)) and any(
            search(r, leader, (*trick, c), done) for r, c in zip(rest, cards, strict=True)
        )

    return search(tuple(map(frozenset, hands)), leader, tuple(trick), tuple(before))


@st.composite
def missions(draw):
    players = draw(st.integers(3, 4))
    cards = draw(st.permutations(DECK[-players * 3 - draw(st.integers(0, 1)) :]))
    hands = [cards[seat::players] for seat in range(players)]
    wanted = draw(st.lists(st.sampled_from([c for c in cards if c[0] != "R"]), min_size=1, max_size=4, unique=True))
    tokens = draw(st.permutations([None, None, None, ">", ">>", ">>>", "last", *"1234"[: len(wanted)]]))
    tasks = [(card, draw(st.integers(1, players)), token) for card, token in zip(wanted, tokens, strict=False)]
    return hands, tasks, next(seat for seat in range(players) if "R4" in hands[seat])


def record_of(hands, tasks):
    written = [dict(zip(["card", "player", "token"], task, strict=True)) for task in tasks]
    return Crew(cards=[card for hand in hands for card in hand], sizes=map(len, hands)).record(
        hands=hands, tasks=written
    )


def solved(record):
    """Small missions are decided before the solver adds its implied clauses, so solve with those as well."""

    def counting(*arguments):
        encoding = Encoding(*arguments)
        encoding._count_suits()
        return encoding

    with mock.patch("games.catalog.crew.solving.Encoding", counting):
        solution = record.solve()
    assert solution.solvable == record.solve().solvable
    return solution


@given(missions())
def test_the_solver_agrees_with_exhaustive_search(mission):
    hands, tasks, leader = mission
    solution = solved(record_of(hands, tasks))
    assert solution.solvable == winnable(hands, tasks, leader)
    if solution:
        assert solution.record.result == "the mission is won"
        assert len(solution.moves) % len(hands) == 0
    elif not any(token and token.isdigit() for *_, token in tasks):
        conflict = [(card, int(player), token) for card, player, token in solution.conflict]
        assert not winnable(hands, conflict, leader)
        assert all(winnable(hands, [t for t in conflict if t != spared], leader) for spared in conflict)


@given(missions(), st.data())
def test_from_the_middle_of_a_record(mission, data):
    record = record_of(*mission[:2])
    for _ in range(data.draw(st.integers(1, 5))):
        record = record.then(
            data.draw(
                st.sampled_from(
                    record.legal[standing_after(record.game, [*record.opening, *record.moves]).to_play]
                ).filter(lambda m: isinstance(m, str))
            )
        )
    now, tasks = standing_after(record.game, [*record.opening, *record.moves]), mission[1]
    whole = [trick.values() for trick in record.tricks if len(trick) == len(record.agents)]
    before = [taken for trick in whole if (taken := tuple(task for task in tasks if task[0] in trick))]
    hands = [record.hands[player] for player in record.agents]
    possible = "had to" not in now.mission.failure and winnable(hands, tasks, int(now.leader) - 1, now.trick, before)
    assert solved(record).solvable == possible


@given(missions())
def test_a_draft_is_found_if_there_is_one(mission):
    hands, tasks, leader = mission
    picks = [(leader + pick) % len(hands) + 1 for pick in range(len(tasks))]
    record = record_of(hands, [(card, None, token) for card, _, token in tasks])
    drafts = [
        [(card, p, token) for (card, _, token), p in zip(tasks, order, strict=True)]
        for order in set(permutations(picks))
    ]
    solution = solved(record)
    assert solution.solvable == any(winnable(hands, draft, leader) for draft in drafts)
    for drafted in filter(None, [solution.record, record.quick_draft()]):
        assert sorted(int(task.player) for task in drafted.tasks) == sorted(picks)


@pytest.mark.parametrize("case", CASES)
def test_full_size_missions(case):
    game = Crew(sizes=map(len, case["hands"]))
    assert game.record(hands=case["hands"], tasks=case["tasks"]).solve(seconds=600).solvable == case["solvable"]


def test_the_line_is_not_needlessly_long():
    hands = CASES[0]["hands"]
    record = Crew(sizes=map(len, hands)).record(hands=hands, tasks=[{"card": "P9", "player": 1}])
    assert len(record.solve().record.tricks) == 1


def test_the_conflict_has_a_time_budget_of_its_own():
    record = record_of([hand.split() for hand in SMALL["hands"]], [("P4", 2, None), ("B3", 2, None)])
    patient, hurried = record.solve(seconds=60), record.solve(seconds=60)
    with mock.patch("kripke.runtime.limits.time.monotonic", return_value=1e12):
        assert patient.summary == "not solvable: P4 for 2 cannot be completed"
    with mock.patch.object(Deadline, "check", side_effect=OutOfTime("late")):
        assert "not proved minimal" in hurried.summary
    assert (hurried.solvable, "P4" in [task.card for task in hurried.conflict]) == (False, True)


def test_the_command(kripke):
    done = kripke("crew", "solve", SMALL, "-o", "won.toml")
    assert ("[P2]" in done.out, "P4*" in done.out, games.load("won.toml").result) == (True, True, "the mission is won")
    late = kripke("crew", "solve", SMALL, "--seconds", 0, "--json")
    assert (late.status, late.json["solvable"]) == (3, None)
    assert "P4 for 2 cannot" in kripke("crew", "solve", SMALL | {"tasks": [{"card": "P4", "player": 2}]}).out


def test_the_objective_network():
    tokens = {"P1": "2", "P2": ">", "P3": ">>", "P4": "last", "B1": None}
    record = record_of([hand.split() for hand in SMALL["hands"]], [(card, 1, token) for card, token in tokens.items()])
    assert [task.card for task in record.next_tasks] == ["P2", "B1"]


@pytest.mark.parametrize(
    ("moves", "says"),
    [
        (["P2"], "it is the turn of 1"),
        (["P1", "B1"], "move 2 (B1) is illegal: 2 must follow suit"),
        (["P1", {"player": 2, "show": "B1", "as": "lowest"}], "only between tricks"),
        ([{"player": 2, "show": "B1", "as": "lowest"}] * 2, "communicates once"),
        ([{"player": 1, "show": "R4", "as": "only"}], "a rocket may not be shown"),
        ([{"player": 2, "show": "P2", "as": "highest"}], "a lone card is 'only'"),
    ],
)
def test_an_illegal_move(kripke, moves, says):
    assert says in kripke("check", SMALL | {"moves": moves}, "true").err


def test_showing_the_task_card_tells_most(kripke):
    ranked = kripke("crew", "signals", SMALL, "--player", 2, "--json").json["signals"]
    assert ranked[0]["signal"] == "P2 only"
    assert ranked[0]["to 1"] == 1  # one of two hands


@pytest.mark.parametrize("players", [3, 4, 5])
def test_a_played_mission_reads_back(kripke, players):
    kripke("play", "crew", "--players", players, "--set", "tasks=1,-,>,>>,last", "-o", "game.toml")
    record = games.load("game.toml")
    assert (len(record.tricks), record.tasks[0].token) == (40 // players, "1")
    assert record.at_turn(0).holds(f"C has({record.commander}, R4)")
