"""The shortcuts of the SMCDEL reader change no formula and no error."""

import pickle
import subprocess
import sys
from dataclasses import FrozenInstanceError, fields, replace

import pytest

from formulas import FormulaError, parse
from formulas import syntax as s
from kripke import Refusal, SmcdelFile
from kripke.formats.smcdel import reader
from kripke.formats.smcdel.reader import UNDEFINED, read
from kripke.runtime.checkpoints import watched_by
from kripke.symbolic.quantifiers import Exists

HEAD = "VARS 1,2,3 LAW Top OBS a: 1 b: 2 VALID? "
LONG = "1 & 2 & 3 & 1 & 2 & 3 & 1 & 2 & 3 & ~1"  # enough to be remembered
P1, P2, P3 = (s.Atom(f"p{number}") for number in (1, 2, 3))


def formula(text):
    return read(HEAD + text).questions[0].formula


def test_repeated_text_is_read_once(monkeypatch):
    rows, joined = [], reader._joined
    monkeypatch.setattr(reader, "_joined", lambda *row: rows.append(row) or joined(*row))
    many = formula(f"OR(({LONG}), ({LONG}), ({LONG}))")
    assert len(rows) == 1
    assert many.operands == (formula(LONG),) * 3


def test_text_that_only_starts_alike_is_read_again():
    texts = [f"({LONG} & {last})" for last in ("1", "2", "2 -- )\n & 3", "2 -- )\n & 1", "1")]
    assert formula(f"OR({','.join(texts)})").operands == tuple(map(formula, texts))


def test_a_list_after_knows_whether_is_no_formula_elsewhere():
    assert formula(f"a knows whether ({LONG}, 2) | b knows whether ({LONG}, 2)").operands[1] is formula(
        f"b knows whether ({LONG}) & b knows whether 2"
    )
    with pytest.raises(FormulaError, match="unexpected ','"):
        formula(f"a knows whether ({LONG}, 2) | ({LONG}, 2)")


def test_repeated_text_is_still_modal():
    modal = f"({LONG} & a knows that 1)"
    assert formula(f"{modal} | Exists 1 {modal}").operands[1] is UNDEFINED
    assert formula(f"({LONG}) | a knows that 1 | Exists 1 ({LONG})").operands[2] is not UNDEFINED


def test_quantifiers_stay_only_in_the_law():
    text = f"(Exists 1, 2 {LONG})"
    contents = read(f"VARS 1,2,3 LAW {text} & Forall 3 3 OBS a: 1 VALID? {text}")
    assert contents.law is Exists((P1, P2), formula(LONG)) & ~Exists((P3,), ~P3)
    assert not any(isinstance(node, Exists) for node in contents.questions[0].formula.walk())


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("AND(1, 02 -- 9, 9)\n, 3)", "p1 & p2 & p3"),
        ("OR(1, 2 & 3)", "p1 | p2 & p3"),
        ("( 1|02 | 3 )", "p1 | p2 | p3"),
        ("(1|2&3)", "(p1 | p2) & p3"),
        ("a knows whether (1&2)", "Kw_a (p1 & p2)"),
        ("(a, b) comknow that 1 & (a, b comknow that 2)", "C{a,b} p1 & C{a,b} p2"),
        ("XOR(XOR(1, 2), XOR(2, XOR(3, 1)))", "p3"),
        ("XOR(1, 1)", "false"),
        ("XOR(1, 1, 1)", "p1"),
        ("XOR(1, ~XOR(1, 2))", "~(p1 <-> ~~(p1 <-> p2))"),
        ("XOR(1, XOR(1, 2) & 3)", "~(p1 <-> ~(p1 <-> p2) & p3)"),
        ("XOR(1, 3 -> XOR(1, 2))", "~(p1 <-> (p3 -> ~(p1 <-> p2)))"),
    ],
)
def test_lists_and_rows(text, meant):
    assert formula(text) is parse(meant)


@pytest.mark.parametrize("text", ["AND(1, 2, 9)", "(1 & 2 & 9)", "AND(1, -- 8\n 9)", "Exists 1, 9 1", "XOR(9, 9)"])
def test_the_caret_finds_a_stray_atom_in_a_list(text):
    with pytest.raises(FormulaError, match="atom 9 is not in VARS") as caught:
        formula(text)
    assert caught.value.position == caught.value.text.index("9")


def test_cancelling_hides_nothing():
    with pytest.raises(FormulaError, match="the LAW may not"):
        read("VARS 1 LAW XOR(a knows that 1, a knows that 1) OBS a: 1")
    with pytest.raises(Refusal, match="no agreed meaning"):
        SmcdelFile(HEAD + "XOR(Exists 1 K a 1, Exists 1 K a 1)").queries[0].answer()


@pytest.mark.parametrize(
    ("opening", "closing"), [("~(", ")"), ("K a ", ""), ("[! ", "] 1"), ("[! 1] ", ""), ("AND(2,", ")")]
)
def test_depth_needs_no_recursion(opening, closing):
    assert len(list(formula(opening * 5000 + "1" + closing * 5000).walk())) > 5000


def test_a_long_file_passes_checkpoints():
    passed = []
    with watched_by(lambda: passed.append(True)):
        formula("1 & " * 20_000 + "1")
    assert len(passed) > 5


def test_only_an_arrow_that_starts_a_comment_gets_a_note():
    file = SmcdelFile(HEAD + "1 --> 2\n-- 1 --> 2\n--> 2\n& (1)\t--> 2 --> 3\n& --> 3\n 2")
    assert [note.partition(":")[0] for note in file.notes] == ["line 1", "line 4"]
    assert file.queries[0].text == "VALID? 1 & (1) & 2"


def test_a_check_loads_no_other_parser(tmp_path):
    (path := tmp_path / "small.smcdel.txt").write_text(HEAD + "a knows whether 1")
    command = [sys.executable, "-X", "importtime", "-m", "kripke", "check", path, "--json"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    assert not {line.rpartition("|")[2].strip() for line in lines} & {"lark", "difflib", "tomllib"}


def test_nodes_behave_as_frozen_dataclasses():
    node = s.Everyone(None, operand=P1)
    assert vars(node) == {"group": None, "operand": P1, "times": 1}
    assert [field.name for field in fields(node)] == list(vars(node))
    assert node.children == (P1,)
    assert replace(node, operand=P2) is node.with_children(P2) is s.Everyone(None, P2, 1)
    assert pickle.loads(pickle.dumps(node)) is node
    with pytest.raises(FrozenInstanceError):
        node.times = 2
    with pytest.raises(FrozenInstanceError):
        del node.times
    for values, named in [((), {}), ((P1, P2), {}), ((P1,), {"operand": P2}), ((P1,), {"other": P2})]:
        with pytest.raises(TypeError):
            s.Not(*values, **named)
