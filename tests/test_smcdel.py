from math import inf
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formulas import atoms
from kripke import InputError, Model, Refusal, SmcdelFile, memory_limit
from kripke.building import laws
from tests import strategies
from tests.test_cli import cases

HEAD = "VARS 1, 2, 3 LAW 1 | 2 OBS a: 1 b: 2\n"


@pytest.mark.parametrize("case", cases("smcdel"))
def test_expected_answers(kripke, case):
    Path("case.smcdel.txt").write_text(case["text"], encoding="utf-8")
    results = kripke("check", "case.smcdel.txt", "--json").json["results"]
    assert [result["where"] if "where" in result else result["holds"] for result in results] == case["answers"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1 | 2 & 3", "(1 | 2) & 3"),
        ("1 -> 2 -> 3", "(1 -> 2) -> 3"),
        ("1 & K a 2 -> 3", "1 & (K a (2 -> 3))"),
        ("~ K a 1 & 2", "~ (K a (1 & 2))"),
        ("a knows that1 & 02", "(K a 1) & 2"),
        ("a knows whether (a,b) comknow that 1", "Kw a (a,b comknow that 1)"),
        ("Exists 1 1 -> 2", "Top"),
    ],
)
def test_precedence(written, meant):
    first, second = SmcdelFile(f"{HEAD} VALID? {written} VALID? {meant}").queries
    assert first.formula is second.formula


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("VARS 1, 01 LAW Top OBS a: 1", "1 appears twice in VARS"),
        ("VARS 1 LAW Top OBS a: 1 a: 1", "a appears twice in OBS"),
        ("VARS 1 LAW 1 & ~1 OBS a: 1", "no world satisfies"),
        ("VARS 1 LAW K a 1 OBS a: 1", "LAW may not"),
        (HEAD + "TRUE? {3} Top", "line 2: this state does not satisfy the LAW"),
        (HEAD + "VALID? Forall 4 1", "atom 4 is not in VARS"),
        (HEAD + "VALID? [c ! 1] 1", "unknown agent 'c'"),
        (HEAD + "VALID? 1 <-> 2", "iff"),
        (HEAD + "VALID 1", r"starts with VALID\?"),
        (HEAD + "VALID? 1 where? 1", r"starts with WHERE\?"),
        (HEAD + "VALID? p1 & 2", "write 1 for p1"),
        (HEAD + "VALID? true", "Top and Bot"),
        (HEAD + "TRUE? 1", "needs a state"),
        ("VARS p1, p2", "write 1 for p1"),
        ("VARS 1 OBS a: 1", "expected the LAW section"),
        ("VARS 1 LAW Top VALID? 1", "expected the OBS section"),
        (HEAD + "\nVALID? 1 &", "line 3: the file ends too soon"),
    ],
)
def test_nonsense_is_an_error(text, says):
    with pytest.raises(InputError, match=says):
        SmcdelFile(text)


def test_doubtful_input_is_not_passed_over():
    file = SmcdelFile(HEAD + "VALID? Forall 1 K a 1 VALID? 1 | 2")
    assert file.answers() == [None, True]
    with pytest.raises(Refusal, match="quantifier"):
        file.queries[0].answer()


def test_a_note_about_an_arrow_is_given_once():
    file = SmcdelFile("VARS 1 LAW Top --> 1\nOBS a: 1\nVALID? 1\nVALID? 1 -- or 1 --> 1\nTRUE? {} 1 --> 1\nVALID? 1")
    assert [[note[:6] for note in query.model.notes] for query in file.queries] == [["line 1"], [], ["line 5"], []]
    assert (len(file.notes), file.model.notes) == (2, file.notes[:1])


def test_model_load_reads_it(tmp_path):
    (tmp_path / "model.txt").write_text(HEAD, encoding="utf-8")
    assert len(Model.load(tmp_path / "model.txt")) == 6


def numbers(first, last, step=1):
    return ", ".join(map(str, range(first, last + 1, step)))


LETTERS = atoms("p q r s t")


@given(strategies.formulas("a", LETTERS, (), ("not", "and", "or", "implies", "iff"), 5), st.sampled_from([1, inf]))
def test_both_ways_to_solve_a_law(law, room):
    with mock.patch.object(laws, "BEFORE_SOLVING", room):
        rows = list(zip(*laws.solutions(law, LETTERS, lambda _: None), strict=True))
    assert rows == [tuple(row.values()) for row in Model.from_variables(LETTERS, {}).where(law).values()]


def test_a_wide_law_is_counted_before_it_is_listed():
    law = ", ".join(f"ONEOF({numbers(first, 60, 4)})" for first in range(1, 5))
    assert len(SmcdelFile(f"VARS {numbers(1, 60)} LAW AND({law}) OBS a: 1").model) == 15**4
    for law, worlds in (f"OR({numbers(1, 40)})", 2**41 - 2), ("1 | 2", 3 * 2**39):
        with pytest.raises(Refusal, match=f"listing {worlds:,} worlds"):
            SmcdelFile(f"VARS {numbers(1, 41)} LAW {law} OBS a: 1").model.contract()
    with memory_limit("5MB"), pytest.raises(Refusal, match="10,000,000 pairs"):
        Model.from_variables({"x": range(1000), "y": range(10_000)}, {}, law="x + y = 1")


def test_sixty_variables_that_only_the_last_constrain():
    copies = ", ".join(f"{n} iff {n + 30}" for n in range(1, 31))
    law = f"AND({copies}, ONEOF({numbers(31, 40)}), ONEOF({numbers(41, 50)}), ONEOF({numbers(51, 60)}))"
    file = SmcdelFile(f"VARS {numbers(1, 60)} LAW {law} OBS a: 1 VALID? a knows whether 31 WHERE? AND(1, 11, 21)")
    assert (len(file.model), file.answers()) == (1000, [True, [[1, 11, 21, 31, 41, 51]]])


def test_a_list_that_is_too_long_is_refused_and_has_no_verdict(kripke):
    Path("wide.smcdel.txt").write_text(f"VARS {', '.join(map(str, range(60)))} LAW Top OBS a: 1 WHERE? 1")
    (result,) = kripke("check", "wide.smcdel.txt", "--json").json["results"]
    assert result["holds"] is None and "over the limit" in result["refused"]
