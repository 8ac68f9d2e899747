"""Whatever a reader is given, it answers, or raises InputError or Refusal."""

import json
import re
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import games
from formulas import parse
from games.gdl import Blocks, GdlGame
from kripke import InputError, Refusal, SmcdelFile

FORMULAS = [
    "K_a (p & ~q) -> C{a,b} at(ann, cell(1, x)) | E^2 'two words'('a b', f(g(1), 'c, d'))",
    "<! (x + 1 > 2)> [?! p] P_a(q) <= 1/2 <-> Kv{'a b'} -x * 0.5",
    "[private{a} p] <(lie{b} q)/truth> [peek/yes] D Kw1 'AS'2 & C* true",
    r"$\hat{K}_a\mathsf{K}_{b}\varphi_{1} \to C^{*}_{\{a,b\}} \left(K₁q ⊃ □_aE²p\right) \lor x \leq \frac{1}{2}$",
]
SMCDEL = """VARS 1, 2, 3 -- three
LAW ONEOF(1, 2) | Forall 3 (3 -> 1)
OBS a: 1 b: 2, 3
WHERE? a knows whether (1, 2) VALID? [a ?! 2] <! 1> (a, b) comknow that XOR(1, 2) TRUE? {1} K b 1 iff Top
"""
GDL = """(role a) (role random) (init (at 0)) (succ 0 1) (succ 1 2) ; a walk
(<= (legal ?r (go ?y)) (role ?r) (true (at ?x)) (succ ?x ?y))
(<= (next (at ?y)) (does a (go ?y)) (or (distinct ?y 0) (not (true (at 1)))))
(<= (sees a ?m) (does random ?m)) (<= terminal (true (at 2))) (<= (goal a 100) terminal)
"""
ACTIONS = {
    "tell": "private{1} true",
    "flip": {
        "events": {"e": {"pre": "true", "post": {"p": "~p"}}, "f": True},
        "relations": {
            "1": {"classes": [["e", "f"]]},
            "2": {"edges": [["e", "f"]], "closure": ["serial"]},
            "c": {"edges": []},
        },
        "actual": "e",
    },
}
DOCUMENTS = {
    "model": {
        "format": 1, "agents": [1, 2, "c"], "actual": "u", "atoms": ["r"],
        "worlds": {"u": {"p": True, "x": 1, "m": "May"}, "v": {"x": 2, "m": "July", "at(a, f(1))": True}},
        "relations": {"1": {"classes": [["u", "v"]]}, "2": {"edges": [["u", "v"]], "closure": "KD45"},
                      "c": {"observes": ["x + 1", "p"]}},
        "weights": {"u": 2}, "counts": {"v": 3}, "regions": {"left": ["u"]}, "actions": ACTIONS,
        "reduced": {"agents": ["c"], "refuses": ["D"]},
    },
    "unnamed": {"worlds": [["p"], ["p", "q"]], "relations": {"a": {"observes": "q"}}, "actual": {"q": True}},
    "deal": {
        "game": "deal", "hands": [["AH", "KD"], "QS AC"], "stock": ["TH"], "deck": "french",
        "groups": {"top": "AH AC"}, "announced": ["has(1, AH)"], "actions": {"tell": "! has(1, KD)"},
    },
    "sizes": {"game": "deal", "cards": [0, 1, 2, "ace up"], "sizes": [2, 1], "deck": "plain"},
    "zwarte-pieten": {
        "game": "zwarte-pieten", "hands": ["AS KS QS QH", ["AH", "JS"], "KH"], "first": 1,
        "discards": [["QS", "QH"]], "moves": ["KH", "AS"],
    },
    "old-maid": {"game": "old-maid", "hands": ["KS QS QD", "KH QH"], "moves": ["KH"]},
    "ezelen": {"game": "ezelen", "hands": [["AS", "KS"], "AH KH"], "moves": [["AS", "KH"]]},
    "dou-dizhu": {"game": "dou-dizhu", "hands": [33, "4B", ["5", "5"]], "kitty": "R", "moves": ["bid 3", 33, "pass"]},
    "crew": {
        "game": "crew", "hands": [["P1", "R4"], "P2 B1", "P3 B2"],
        "tasks": [{"card": "P3", "player": 1, "token": 1}, {"card": "B1", "player": 2, "token": None}],
        "moves": [{"player": 2, "show": "P2", "as": "only"}, "P1", "P2", "P3"],
    },
    "gdl": {"game": "gdl", "rules": "monty-hall", "moves": [["(pick 1)", "(hide 2)"], ["noop", "(open 3)"]]},
}  # fmt: skip
BLOCKS = {
    "players": ["ann", "bob"], "teams": {"us": ["ann"]}, "turns": "simultaneous", "tricks": "score",
    "decks": {"stock": {"ranks": 3, "copies": 2}}, "hands": {"size": {"stock": 1}, "limit": 2},
    "counters": {"score": {"max": 4, "start": 1}}, "roles": {"thief": {"players": ["bob"], "abilities": ["steal"]}},
    "moves": {"draw": {"from": "stock"}, "play": {"add": {"score": "rank"}, "others": {"score": -1}},
              "steal": {"kind": "take", "when": "hand = 0"}},
    "end": {"rounds": 2, "when": ["score >= 2"]}, "scoring": {"most": "score"},
}  # fmt: skip
ODD_WORDS = [
    *"()[]{}<>'\"\\,|:/?-_0²٣İ“’\n\u00a0\u0301\ud800",
    "",
    "self",
    "stock",
    "or",
    "not",
    "<=",
    "?x",
    "9" * 5000,
]
ODD_VALUES = [None, True, False, 0, -1, 1, 7, 10**30, 1.5, float("nan"), [], {}, [[]], [None], {"": {}}, *ODD_WORDS]


def garbled(text, random):
    words = re.findall(r"\w+|\W", text)
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(words))
        words[start : start + random.randint(0, 2)] = [random.choice(random.choice([words or [""], ODD_WORDS]))]
    return "".join(words)


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def mutated(document, random):
    document = deepcopy(document)
    for _ in range(random.randint(1, 2)):
        spots = list(places(document))
        (holder, key), (other, its_key) = random.choice(spots), random.choice(spots)
        match random.randint(0, 6):
            case 0:
                del holder[key]
            case 1:
                holder[key] = deepcopy(other[its_key])
            case 2:
                holder[key] = [holder[key]] * random.randint(1, 2)
            case 3 if isinstance(holder, dict):
                holder[random.choice([str(its_key), garbled(key, random)])] = holder.pop(key)
            case 4 if isinstance(holder[key], str):
                holder[key] = garbled(holder[key], random)
            case _:
                holder[key] = deepcopy(random.choice(ODD_VALUES))
    return document


def read_formula(text):
    with suppress(InputError):
        formula = parse(text)
        printed = [str(formula), formula.unicode(), formula.latex()]
        try:
            assert all(parse(each) is formula for each in printed), printed
        except InputError as error:
            raise AssertionError(printed) from error


def read_document(document, path):
    path.write_text(json.dumps(document))
    with suppress(InputError, Refusal):
        situation = games.load(path)
        repr(situation)
        situation.save(path)


def read_smcdel(text):
    with suppress(InputError, Refusal):
        SmcdelFile(text).answers()


def read_gdl(text):
    with suppress(InputError, Refusal):
        game = GdlGame(text)
        game.facts(game.start())
        for mover in game.turn(game.start()):
            game.moves(game.start(), mover)


def read_blocks(document, path):
    path.write_text(json.dumps(document))
    try:
        blocks = Blocks.load(path)
    except (InputError, Refusal):
        return
    with suppress(Refusal):
        assert blocks.game.players  # a description that is accepted gives valid GDL


randoms = st.randoms(use_true_random=True)


@pytest.fixture(scope="module")
def path(tmp_path_factory) -> Path:
    return tmp_path_factory.mktemp("fuzzing") / "file.json"


def test_the_originals_are_valid(path):
    for document in DOCUMENTS.values():
        path.write_text(json.dumps(document))
        games.load(path)
    assert (len(list(map(parse, FORMULAS))), len(SmcdelFile(SMCDEL).answers())) == (4, 3)
    assert GdlGame(GDL).players == ("a",)
    assert Blocks(**BLOCKS).game.players == ("ann", "bob")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('{"game": "gdl", "rules": "monty-hall", "moves": [1]}', "a joint move must be a list"),
        ('{"game": "old-maid", "hands": "QS | ", "discards": ' + "[" * 600 + "]" * 600 + "}", "nested over"),
        ("game = 'ezelen'\nhands = 'AS KS | AH KH'\n[[moves]]\n" + "a." * 1100 + "b = 1", "nested over"),
        ("relations = {}\nworlds = [{x = 0x" + "f" * 4000 + "}]", "too many digits"),
    ],
    ids=range(4),
)
def test_documents_that_could_crash_a_message(text, says, tmp_path):
    (tmp_path / "file.txt").write_text(text)
    with pytest.raises(InputError, match=says):
        games.load(tmp_path / "file.txt")


def test_a_number_that_could_not_be_printed():
    with pytest.raises(InputError, match="too many digits"):
        parse(f"x = {'9' * 3000}.{'9' * 3000}")


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"self": 1}, "unknown key 'self'"),
        ({"players": ["ann", "bob", *"cdefghi"]}, "players is at most 8"),
        ({"hands": {"size": {"stock": 1, "Stock": 2}}}, "'stock' appears twice"),
        ({"hands": {"size": {"stokc": 0}}}, "unknown deck 'stokc'"),
    ],
)
def test_bad_blocks(keys, says):
    with pytest.raises(InputError, match=says):
        Blocks(**BLOCKS | keys)


@given(st.sampled_from(FORMULAS), randoms)
def test_formulas(text, random):
    for _ in range(5):
        read_formula(garbled(text, random))


@given(st.sampled_from(list(DOCUMENTS.values())), randoms)
def test_models_deals_and_records(path, document, random):
    for _ in range(5):
        read_document(mutated(document, random), path)


@given(randoms)
def test_smcdel(random):
    read_smcdel(garbled(SMCDEL, random))


@given(randoms)
def test_gdl(random):
    read_gdl(garbled(GDL, random))


@given(randoms)
def test_blocks(path, random):
    read_blocks(mutated(BLOCKS, random), path)
