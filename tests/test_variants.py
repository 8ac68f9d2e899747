"""Files and formulas as people save, type and paste them give the clean result, or an error that names the cause."""

import json
import re
import shutil
from pathlib import Path
from unicodedata import normalize

import pytest

import games
from formulas import parse
from games.gdl import Blocks, GdlGame
from kripke import InputError, Model, SmcdelFile
from kripke.formats import documents

SAVED = Path(__file__).with_name("saved")
TRUTHS = json.loads((SAVED / "truths.json").read_text(encoding="utf-8"))
SMCDEL = "-- two\nVARS 1, 2\nLAW 1 | 2\nOBS ann: 1\n  bo: 2\nWHERE? ann knows that 2\nTRUE? {1, 2} K bo 1 | 2\n"
SAVINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "stray spaces": lambda text: ("\n" + text.replace(" ", "  ").replace("\n", " \t\n")).encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0").encode(),
}


@pytest.fixture
def load(tmp_path):
    def loaded(document, name="file.json"):
        (tmp_path / name).write_text(document if isinstance(document, str) else json.dumps(document), encoding="utf-8")
        return games.load(tmp_path / name)

    return loaded


def model(worlds, **keys):
    return {"worlds": worlds, "relations": {"a": {"classes": [list(worlds)]}}, "actual": next(iter(worlds)), **keys}


@pytest.mark.parametrize("saving", SAVINGS.values(), ids=SAVINGS)
def test_ways_to_save(saving, tmp_path):
    for name in [*TRUTHS, "blocks.toml"]:
        (tmp_path / name).write_bytes(saving((SAVED / name).read_text(encoding="utf-8")))
    for name, truth in TRUTHS.items():
        assert games.load(tmp_path / name).holds(truth), name
    assert Blocks.load(tmp_path / "blocks.toml").gdl == Blocks.load(SAVED / "blocks.toml").gdl
    (tmp_path / "two.txt").write_bytes(saving(SMCDEL))
    assert SmcdelFile.load(tmp_path / "two.txt").answers() == [[[2]], True]
    assert len(games.load(tmp_path / "two.txt")) == 3


@pytest.mark.parametrize("name", ["zwarte-pieten", "old-maid", "ezelen", "dou-dizhu", "crew"])
def test_ways_to_type_a_record(name, load):
    clean = documents.read(SAVED / f"{name}.json")
    hands = [" ".join(hand) for hand in clean["hands"]]
    symbols = str.maketrans({"T": "10", "S": "♠", "H": "♥\ufe0f", "D": "♢", "C": "♣\ufe0e"})
    for typed in (
        json.dumps(clean).lower(),
        json.dumps(clean).translate({letter: letter + 0xFEE0 for letter in b"aeiAP"}),  # full width
        {f" {key.upper()} ": value for key, value in clean.items()},
        clean | {"game": name.title().replace("-", ""), "format": "1"},
        clean | {"game": "The " + name.upper().replace("-", "\u00a0")},
        clean | {"hands": [hand.translate(symbols) for hand in hands]},
        clean | {"hands": [hand.replace(" ", "") for hand in hands]},
        clean | {"hands": [hand.replace(" ", "; ", 1).replace(" ", ", ", 3) for hand in hands]},
        clean | {"hands": " | ".join(hands)},
        clean | {"hands": " | ".join(f"{seat}: {hand}" for seat, hand in enumerate(hands, 1))},
    ):
        assert load(typed).to_dict() == clean


@pytest.mark.parametrize(
    "hands",
    [
        "ah 10d | Q♠",
        ["A♥\ufe0e,10♦\ufe0e", "queen of spades"],
        ["AH;TD", "♠Q"],
        ["\uff21\uff28\uff0c\uff34\uff24", "\uff31\uff33"],
        [["\u200eAH ", "td\u200b"], [" Qs"]],
    ],
)
def test_ways_to_type_a_deal(hands, load):
    assert load({"Game": " Deal", "hands": hands}).actual == ("1: AH TD | 2: QS",)


def test_cards_in_words(load):
    assert load({"game": "deal", "hands": ["ace of hearts", "King of Spades"]}).actual == ("1: AH | 2: KS",)


def test_the_rules_of_a_record(load, tmp_path):
    assert load({"game": "GDL", "rules": "Monty Hall", "moves": [["(PICK 1)", " (hide  2)"]]}).holds("car(2)")
    (tmp_path / "e\u0301").mkdir()
    shutil.copy(SAVED / "rules.gdl", tmp_path / "e\u0301")
    assert load({"game": "gdl", "rules": "e\u0301\\rules.gdl"}).agents == ("ann",)


def test_built_in_names():
    assert (len(games.load("Muddy Children:3")), games.load("Monty_Hall").agents) == (8, ("guest",))


def test_numbers_as_names(load):
    text = "agents = [1]\nactual = 2\nworlds = {1 = ['p'], 2 = []}\nrelations.1.edges = [[2, 1], ['1', 1]]"
    assert load(text, "file.toml").holds("~p & B1 p")


@pytest.mark.parametrize("name", ["José", "Émile", "Чаров", "राम", "မြန်", "がく", "ខ្មែរ", "می\u200cخواهم"])
def test_names_in_any_script(name, load):
    for saved, typed in ("NFC", "NFD"), ("NFD", "NFC"):
        own = normalize(saved, name)
        document = {"worlds": {own: [own], "v": []}, "relations": {own: {"observes": own}}, "actual": name}
        assert load(document).holds(normalize(typed, f"K_{name} {name} & C{{{name}}} '{name}'"))


def test_smcdel_agents_with_accents():
    assert SmcdelFile("VARS 1 LAW Top OBS José: 1 VALID? Jose\u0301 knows\nwhether 1").answers() == [True]


@pytest.mark.parametrize(
    ("pasted", "clean"),
    [
        ("K{‘Mary\u00a0Ann’}\u00a0“it rains”", "K{'Mary Ann'} 'it rains'"),
        ("“p -> p”", "p -> p"),
        (" ‘has(1, AH)’ ", "has(1, AH)"),
        ("“it rains”", "'it rains'"),
        ("\ufeff\u202aK_a rai\u00adning\u2060\u202c", "K_a raining"),
        ("p –> x – 1 = 2 ⇔ q ⇒ r", "p -> x - 1 = 2 <-> q -> r"),
        ("K_a\uff08has\uff081\uff0cAH\uff09\uff09", "K_a has(1, AH)"),
    ],
)
def test_pasted_formulas(pasted, clean):
    assert parse(pasted) is parse(clean)


def test_a_whole_formula_in_straight_quotes_gets_a_note(kripke):
    assert "is read as one atom" in kripke("valid", "'p -> p'", "--logic", "K").out


def test_invisible_characters_make_no_new_atom(load):
    assert load(model({"u": ["p\u200b", "it\u00a0rains"], "v": ["p", "it rains"]})).holds("K_a (p & 'it rains')")


@pytest.mark.parametrize(
    "worlds", [{"u": ["P"], "v": ["p"]}, {"u": ["'p'"], "v": ["p"]}, {"u": {"m": "July"}, "v": {"m": "july"}}]
)
def test_names_that_nearly_agree_get_a_note(worlds, kripke):
    assert "are read as different names" in kripke("check", model(worlds), "true").out


def test_declared_atoms_are_meant():
    declared = Model.from_dict(model({"u": ["P", "p, q"], "v": ["p"]}, atoms=["p", "P", "p, q"]))
    assert (declared.holds("P & ~p & 'p, q'"), declared.notes) == (True, ())


@pytest.mark.parametrize(
    ("document", "says"),
    [
        (model({"u": ["p, q"], "v": ["p"]}), "'p, q' one atom or several"),
        (model({"u": ["p q"], "v": ["p", "q"]}), "'p q' one atom or several"),
        (model({"u": ["p=true"], "v": ["p"]}), "'p=true' one atom or several"),
        (model({"u": ["\u200b"]}), "name of an atom"),
        (model({"u": [], "u\u00a0": []}), "world 'u' appears twice"),
        (model({"u": []}, Actual="u"), "key 'actual' appears twice"),
        (model({"u": []}, acutal="u"), "unknown key 'acutal'"),
        ({"worlds": [{"x": 1}, {"x": 2}], "relations": {}, "actual": "x=1, x=2"}, "unknown world 'x=1, x=2'"),
        ({"game": "deal", "hands": [[1], [2]], "stock": 0}, "must be a list, not 0"),
        ({"game": "deal", "hands": "2: AH | 1: KD"}, "unknown card '2:'"),
        ({"game": "deal", "cards": [*range(13)], "sizes": [6, 6], "groups": {"g": "13"}}, "unknown card '13'"),
        ({"game": "ezelen", "hands": "AS KS | AH KH", "mvoes": []}, "unknown key 'mvoes'"),
        ({"game": "ezelen", "Game": "crew", "hands": "AS KS | AH KH"}, "key 'game' appears twice"),
        ('{"game": "deal", "game": "deal"}', "key 'game' appears twice"),
        ("{“game”: “deal”}", "straight quotes"),
        ('game = "deal"\nstock = "AH"\nstock = "KD"\n', 'stock = "KD"'),
        ('game = "deal"\nstock = "AH"\nstock = "KD"', 'stock = "KD"'),
        ("vars 1 law Top", "expected VARS"),
    ],
)
def test_what_is_doubtful_is_named(document, says, kripke):
    Path("file.txt").write_text(document if isinstance(document, str) else json.dumps(document), encoding="utf-8")
    outcome = kripke("check", "file.txt", "true")
    assert (outcome.status, says in outcome.err) == (2, True), outcome.err


@pytest.mark.parametrize(
    ("sentence", "says"),
    [
        ("(init cell 1 1)", "takes 1 argument, not 3"),
        ("(<= terminal (true at 2))", "takes 1 argument, not 2"),
        ("(<= terminal (ture over))", "no rule defines ture, so it is false; was true meant?"),
        ("(<= (nxt over) (does a go))", "nothing reads nxt; was next meant?"),
    ],
)
def test_slips_in_gdl_keywords(sentence, says):
    with pytest.warns(UserWarning, match=f"line 2.*\n.*{re.escape(says)}"):
        GdlGame(f"(role a)\n{sentence}")


@pytest.mark.parametrize("sentence", ["(<=terminal (true over))", "(=> (true over) terminal)"])
def test_slips_in_gdl_arrows(sentence):
    with pytest.raises(InputError, match="a rule is written"):
        GdlGame(f"(role a)\n{sentence}")


def test_gdl_relations_may_resemble_keywords():
    assert GdlGame("(role a) (int 1) (next 1 2) (goal2 a 1) (<= (legal a ?y) (int ?x) (next ?x ?y))").players == ("a",)
