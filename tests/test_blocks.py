from collections import Counter
from pathlib import Path

import pytest
from hypothesis import strategies as st

import games
from games import gdl
from games.gdl import Blocks, GdlGame, evolution
from games.gdl.blocks.description import KINDS
from games.gdl.kif import sentences
from kripke import InputError
from tests.conftest import given
from tests.test_gdl import agree_with_clingo

BASE = {
    "players": ["ann", "bob"], "decks": {"stock": {"ranks": 4}}, "hands": {"size": 2},
    "counters": {"score": {"start": 2, "max": 9}}, "moves": {"wait": {}}, "end": {"rounds": 2},
    "scoring": {"most": "score"},
}  # fmt: skip


@st.composite
def descriptions(draw):
    players = [f"p{seat + 1}" for seat in range(draw(st.integers(2, 4)))]
    amounts = st.dictionaries(st.sampled_from(["score", "coins"]), st.integers(-3, 3))
    moves = {}
    for number, kind in enumerate(draw(st.lists(st.sampled_from(KINDS), min_size=1, max_size=5))):
        sources = {"draw": ["red", "blue"], "deal": ["red", "blue"], "take": [None, "discard"]}.get(kind, [None])
        move = {"kind": kind, "from": draw(st.sampled_from(sources)), "add": draw(amounts), "others": draw(amounts)}
        move["when"] = draw(st.lists(st.sampled_from(["score <= coins", "hand != 2", "coins > 0"]), max_size=1))
        move["add"] |= {"score": "rank"} if kind == "play" and draw(st.booleans()) else {}
        moves[f"m{number}"] = {key: value for key, value in move.items() if value}
    return {
        "players": len(players),
        "turns": draw(st.sampled_from(["alternating", "simultaneous", "simultaneous"])),
        "teams": draw(st.sampled_from([{}, {"us": players[:2]}])),
        "roles": draw(st.sampled_from([{}, {"boss": {"players": ["p1"], "abilities": ["m0"]}}])),
        "decks": {"red": {"ranks": 2, "copies": 2}, "blue": {"ranks": 4}},
        "hands": {"size": {"red": 1, "blue": draw(st.integers(0, 1))}, "limit": draw(st.integers(1, 4))},
        "counters": {"score": {"max": 4}, "coins": {"start": 2, "max": 3}},
        "tricks": "score",
        "moves": moves,
        "end": {"rounds": 5, "when": draw(st.sampled_from([[], ["score >= 4"]]))},
        "scoring": draw(st.sampled_from([{"most": "score"}, {"fewest": "hand"}])),
    }


@given(descriptions(), st.integers(0, 99))
def test_no_card_or_counter_is_ever_duplicated_or_lost(description, seed):
    game = Blocks(**description).game
    record = games.play(game, seed)

    def things(state):
        return Counter(f[:2] if f[0] == "at" else f[:3] for f in state if f[0] in ("at", "counter"))

    states = [record.at_turn(turn).state for turn in range(record.turn + 1)]
    assert len(things(game.start())) == 8 + 2 * len(game.players)
    assert all(things(state) == Counter(set(things(game.start()))) for state in states)
    assert max(record.payoffs.values()) >= 50
    agree_with_clingo(game, seed, moves=5) if seed < 5 else None


def test_simultaneous_changes_add_up_and_the_earliest_seat_gets_a_card():
    moves = {
        "discard": {"add": {"score": "rank"}, "others": {"score": -1}},
        "pick": {"kind": "take", "from": "discard"},
    }
    game = Blocks(**BASE | {"turns": "simultaneous", "moves": moves}).game
    deal = [["noop", "noop", f"(give stock{n} {player})"] for n, player in enumerate(["ann", "ann", "bob", "bob"], 1)]
    record = game.record(
        [*deal, ["(discard stock2)", "(discard stock3)", "noop"], ["(pick stock3)", "(pick stock3)", "noop"]]
    )
    assert record.holds("C (counter(ann, score, 3) & counter(bob, score, 4) & at(stock3, ann))")
    assert record.payoffs == {"ann": 0, "bob": 100}


def test_the_rules_grow_linearly_with_the_moves():
    def rules(moves):
        blocks = Blocks(**BASE | {"moves": {f"m{n}": {"kind": "give", "add": {"score": 1}} for n in range(moves)}})
        return Counter(rule[1][0] for rule, _ in sentences(blocks.gdl) if rule[0] == "<=")

    assert rules(1)["next"] == rules(20)["next"]
    assert rules(21).total() - rules(11).total() == rules(11).total() - rules(1).total()


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"moves": {"jump": {}}}, "unknown kind of move 'jump'"),
        ({"moves": {"draw": {"add": {"scor": 1}}}}, "nearest is 'score'"),
        ({"moves": {"draw": {"add": {"score": "rank"}}}}, "an amount is"),
        ({"moves": {"draw": {"when": "score is 2"}}}, "cannot read the condition"),
        ({"players": ["a) (role b"]}, "cannot be a name"),
        ({"players": ["stock", "bob"]}, "appears twice"),
        ({"hands": {"size": 3}}, "too few cards"),
    ],
)
def test_a_bad_description(change, says):
    with pytest.raises(InputError, match=says):
        Blocks(**BASE | change)


def test_evolved_games_pass_the_check_and_a_search_resumes(kripke, monkeypatch):
    words = ["gdl", "evolve", "--seed", 1, "--population", 4, "--generations", 2, "--resume", "search.json", "--json"]
    found = kripke(*words, "--keep", 2, "-o", "best.gdl").json["games"]
    assert found[0]["fitness"] >= found[1]["fitness"]
    for name in "best.gdl", "best-2.gdl":
        assert gdl.check(GdlGame.load(name)).well_formed
        assert Path(name).read_text().startswith("; Fitness")
    monkeypatch.setattr(evolution, "_scored", None)
    assert kripke(*words, "-o", "again.gdl").status == 0
    assert Path("again.gdl").read_text() == Path("best.gdl").read_text()
