from pathlib import Path

import pytest

from kripke import InputError, Refusal, SmcdelFile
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
        (HEAD + "\nVALID? 1 &", "line 3: the file ends too soon"),
    ],
)
def test_nonsense_is_an_error(text, says):
    with pytest.raises(InputError, match=says):
        SmcdelFile(text)


def test_doubtful_input_is_not_passed_over():
    with pytest.raises(Refusal, match="quantifier"):
        SmcdelFile(HEAD + "VALID? Forall 1 K a 1").answers()
    assert "starts a comment" in SmcdelFile(HEAD + "VALID? 1 --> 2").model.notes[0]


def test_sixty_variables_that_only_the_last_constrain():
    def numbers(first, last):
        return ", ".join(map(str, range(first, last + 1)))

    copies = ", ".join(f"{n} iff {n + 30}" for n in range(1, 31))
    law = f"AND({copies}, ONEOF({numbers(31, 40)}), ONEOF({numbers(41, 50)}), ONEOF({numbers(51, 60)}))"
    file = SmcdelFile(f"VARS {numbers(1, 60)} LAW {law} OBS a: 1 VALID? a knows whether 31 WHERE? AND(1, 11, 21)")
    assert (len(file.model), file.answers()) == (1000, [True, [[1, 11, 21, 31, 41, 51]]])
