import io
import random
import shutil
import subprocess
from contextlib import redirect_stdout
from dataclasses import replace
from math import inf
from pathlib import Path

import pytest
from hypothesis import strategies as st

from formulas import E, K, Kw, M, all_of, any_of, atoms, parse
from formulas import syntax as s
from kripke import InputError, Refusal, axiom_table, axioms, check_proof, derive, time_limit, valid
from kripke.explicit.systems import SYSTEMS
from kripke.logic.proofs.abbreviations import Abbreviations
from kripke.logic.proofs.lemmas import Search
from kripke.runtime.limits import Deadline
from tests import strategies, textbook
from tests.conftest import given

AGENTS = ("a", "b")
logics, seeds = st.sampled_from(list(SYSTEMS)), st.integers(0, 2**32)
WEAKENING = """\
1. p & q -> q    by A1
2. K_a (p & q -> q)    by R2 1
3. K_a (p & q -> q) -> (K_a (p & q) -> K_a q)    by K
4. K_a (p & q) -> K_a q    by R1 2, 3
"""
INDUCTION = """\
1. C* q -> E C* q    by A8
2. C* (C* q -> E C* q)    by R3 1
3. C* (C* q -> E C* q) -> (C* q -> C* C* q)    by A10
4. C* q -> C* C* q    by R1 2, 3
5. C* q    by premise
6. C* C* q    by R1 4, 5
7. C* q -> q    by A7
8. q & C q    by PL 1, 5, 7
"""


def modal_formula(chance, depth):
    """Mostly modal and about little, so that a few of them contradict each other for a modal reason."""
    if depth == 0:
        f = chance.choice(atoms("p p q"))
    elif chance.random() < 0.25:
        join = chance.choice([s.Implies, s.Iff, s.Formula.__and__, s.Formula.__or__])
        f = join(modal_formula(chance, depth - 1), modal_formula(chance, chance.randrange(depth)))
    else:
        box = chance.choice([K, K, K, M, M, Kw, s.Believes, lambda _, f: E(f)])
        f = box(chance.choice("aaab"), modal_formula(chance, depth - 1))
    return ~f if chance.random() < 0.3 else f


def growing_disjunctions(chance, logic):
    """Formulas that are not valid, and then the first that is."""
    parts = []
    while True:
        parts.append(modal_formula(chance, chance.choice([0, 1, 2, 2, 3, 3])))
        yield (formula := any_of(parts)), (holds := valid(formula, logic, agents=AGENTS, seconds=inf).holds)
        if holds:
            return


@pytest.mark.parametrize("logic", SYSTEMS)
def test_exactly_the_valid_formulas_are_derived(logic):
    chance = random.Random(logic)
    for _ in range(3):
        for formula, holds in growing_disjunctions(chance, logic):
            assert Search(Abbreviations(AGENTS).expanded(formula), logic, Deadline(inf)).succeeds() == holds
        proof = derive(formula, logic, agents=AGENTS, seconds=inf)
        assert proof.lines[-1].formula is formula
        assert check_proof(proof.text, logic, goal=formula, agents=AGENTS)


@pytest.mark.parametrize(
    ("formula", "logic", "most_lines"),
    [
        ("K_a (p & q) <-> K_a p & K_a q", "S5", 14),
        ("M_a true", "KD", 4),
        ("M_a (p -> K_a p)", "T", 8),
        ("M_a K_a p -> p", "KTB", 8),
        ("M_a M_b K_b K_a p -> p", "KTB", 20),
        ("K_a p -> K_a K_a (p | q)", "K4", 10),
        ("K_a M_a K_a M_a p <-> K_a M_a p", "S4", 20),
        ("B_a (B_a p -> p)", "K45", 10),
        ("~B_a (p & ~B_a p)", "KD45", 10),
        ("M_a K_a p -> K_a p", "S5", 2),
        ("M_a K_b K_a p -> K_a p", "S5", 10),
        ("E^2 p -> K_a K_c p", "K", 8),
        ("p -> K_a M_a p", "S5", 1),
    ],
)
def test_derivations_are_short_and_read_back_as_printed(formula, logic, most_lines):
    proof = derive(formula, logic)
    assert len(proof.lines) <= most_lines
    assert check_proof(repr(proof), logic, goal=formula).lines == proof.lines


def mutated(chance, lines):
    def changed(formula):
        target = chance.choice(list(formula.walk()))
        inner = chance.choice(target.children or [target])
        new = chance.choice([~target, inner, K("b", inner), M("a", inner), s.Common(None, inner), E(inner, group="a")])
        return formula.fold(lambda node, parts: new if node is target else node.with_children(*parts))

    line = lines[place := chance.randrange(len(lines))]
    rule = chance.choice([*axioms(), "R1", "R2", "R3", "PL", "premise"])
    uses = tuple(chance.randint(1, len(lines)) for _ in line.uses)
    change = chance.choice([{"formula": changed(line.formula)}] * 2 + [{"rule": rule}, {"uses": uses}])
    assumed = replace(line, rule="premise", uses=())
    return [*lines[:place], assumed if chance.random() < 0.2 else replace(line, **change), *lines[place + 1 :]]


@given(st.data(), seeds, logics)
def test_accepted_lines_of_mutated_proofs_are_valid_and_countermodels_are_right(data, seed, logic):
    chance = random.Random(seed)
    theorem = chance.choice(["M_a K_a p -> p | K_a K_a p", "Kw_b Kw_b p", "E p -> M_a p", "K_a K_b p -> p", None, None])
    lines = (derive(theorem) if theorem else check_proof(INDUCTION)).lines
    model = textbook.from_document(data.draw(strategies.documents(3, [logic], AGENTS)))
    text = "\n".join(f"{line.number}. {line.formula} by {line.reason}" for line in mutated(chance, lines))
    proof = check_proof(text, logic, agents=AGENTS)
    for line in proof.lines:
        claim = all_of(proof.lines[number - 1].formula for number in line.premises).implies(line.formula)
        assert not line.accepted or (valid(claim, logic, agents=AGENTS) and model.where(claim) == model.worlds)
    if proof.countermodel is not None:
        refuting = textbook.from_model(proof.countermodel)
        assert textbook.has_properties(refuting, SYSTEMS[logic])
        assert "w0" not in refuting.where(proof.lines[proof.first_bad_line - 1].formula)


def test_a_logic_has_the_axioms_that_the_table_says():
    table, meanings = axiom_table(), dict(zip(atoms("f g"), map(parse, ["g & M_b f", "~E f"]), strict=True))
    for name, scheme in axioms("b").items():
        instance = scheme.fold(lambda node, parts: meanings.get(node, node.with_children(*parts)))
        for logic in SYSTEMS:
            assert check_proof(f"1. {instance} by {name}", logic).holds == table[name, logic]


@pytest.mark.parametrize(
    ("text", "logic"),
    [
        ("M_a p <-> ~K_a ~p by A1", "K"),
        ("K_a p -> Kw_a p by A1", "K"),
        ("M_a p -> B_a M_a p by 5", "K45"),
        ("□p -> ¬□¬p by D", "T"),
        ("K_a (p & q & r) -> (p & q) & r by T", "T"),
        ("E p <-> K_c p & (K_a p & K_b p) by A6", "K"),
        ("E{a} p <-> K_a p by A6", "K"),
        ("E^2 p <-> K_a E p & K_b E{b,a} p by A6", "K"),
        ("C*{a,b} p -> E{b,a} C*{a,b} p by A8", "K"),
        ("C* p -> C p by A8", "K"),
        ("C* p -> C p by A8", "S5"),
        ("C p -> p by A7", "S5"),
        ("K_a [! p] D q -> [! p] D q by T", "T"),
        ("p by premise\nq -> q by A1\nK_a (q -> q) by R2 2", "K"),
        ("p -> q by premise\np by premise\nq by MP 1, 2", "K"),
        (INDUCTION, "K"),
    ],
)
def test_right_steps(text, logic):
    assert check_proof(text, logic)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("K_a p -> p by A3", "K4 lacks the axiom A3, which needs reflexive relations"),
        ("K_a p -> K_a K_a q by 4", "f would have to be both p and q"),
        ("K_a p -> K_b K_a p by 4", "the agent would have to be both a and b"),
        ("M_a p -> K_a K_a p by 4", "where the axiom has K_a f, the line has M_a p"),
        ("K_a p -> K_a K_a p by K", "it is an instance of 4"),
        ("C*{a} p -> E{a,b} C*{a} p by A8", "the group would have to be both {a} and {a,b}"),
        ("E p <-> K_a p by A6", "for the agents a, b, the right side must be K_a p & K_b p"),
        ("E p -> K_a p & K_b p by A6", "the line is no equivalence"),
        ("C p -> p by A7", "A7 is about C*, and in K4, C f stands for E C* f"),
        ("K_a p -> p by A1", "it fails if K_a p is true, p is false"),
        ("K_a p <-> ~M_a ~p by A1", "not a propositional tautology"),
        ("[go] p -> x = 1 by A1", "not a propositional tautology"),
        ("p by premise\nq by PL 1", "not a propositional consequence of 1"),
        ("p by premise\np | q by PL 1\nK_a (p | q) by R2 2", "line 2 rests on the premise in line 1"),
        ("p by premise\nC* p by R3 1", "line 1 is a premise"),
        ("p -> p by A1\nK_a p -> p by R2 1", "R2 puts one K before the whole of line 1"),
        ("p -> p by A1\nE (p -> p) by R2 1", "R2 puts one K"),
        ("p by premise\np -> q by premise\nr by MP 1, 2", "R1 gives q from these lines"),
        ("q by premise\np -> q by premise\np by MP 1, 2", "to use line 2, R1 needs p, but line 1 is q"),
        ("p by premise\nq by premise\np & q by MP 1, 2", "neither line is an implication; it does follow by PL"),
        ("p by premise\np by MP 1", "R1 cites two lines, not 1"),
        ("p by premise\nK_a p -> K_a q by K 1", "K is an axiom, so it cites no lines: give its instance a line"),
        ("p by premise\nK_a p by A2 1", "use modus ponens (R1) on the next line"),
        ("p by premise\np | q by A1 1", "of other lines, write PL"),
        ("p by premise\nq by premise 1", "a premise is assumed, so it cites no lines"),
        ("K_a p by premise\np by T 1", "K4 lacks the axiom T"),
        ("p by PL 1", "a line cannot cite itself"),
        ("p by PL 2\np by PL 1", "line 2 comes later"),
        ("1. p by premise\n3. p by PL 2", "there is no line 2"),
        ("p -> p by A11", "there is no reason 'A11'"),
        ("1. p -> T", "the line gives no reason"),
    ],
)
def test_faults_are_named(text, fault):
    proof = check_proof(text, "K4")
    assert fault in next(line.fault for line in proof.lines if line.number == proof.first_bad_line)
    assert not proof and not proof.lines[-1].accepted and fault in repr(proof)


@pytest.mark.parametrize(
    "changes",
    [
        {". ": ") ", "by": "BY", "R1": "mp", "R2 1": "Nec(1)", "by K": "by axiom K."},
        {"by K": "by K, with f = p & q", "R2": "Nec_a", "by A1": "-- A1"},
        {"by ": "(", "\n": ")\n\n"},
        {"    by ": "\t", ". ": "\t", "R1 2, 3": "2,3 MP"},
        {". ": ". ⊢ ", "->": "→", " ": "\u00a0", "A1": "A₁"},
        {"1. ": "Exercise 4\nProof:\n1. ", "2, 3\n": "2-3  # done\nQED\n"},
        {"1. ": "", "2. ": "", "3. ": "", "4. ": "", "R1 2, 3": "modus ponens from lines 2 and 3"},
        {" -> (K": "\n   -> (K", "by A1": "by A1 (weakening)", "    by R1": "\n    by R1"},
    ],
)
def test_proofs_as_people_type_them(changes):
    text = WEAKENING
    for old, new in changes.items():
        text = text.replace(old, new)
    assert check_proof(text).lines == check_proof(WEAKENING).lines


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "the proof is empty"),
        ("1. p by premise\n\n1. q by premise", "line 3 of the text: there is already a step 1"),
        ("1. p by premise\n2. K_a (p by R2 1", "line 2 of the text: the formula ends too soon"),
        (["1. p by premise"], "expected the text of a proof"),
    ],
)
def test_text_that_is_no_proof(text, message):
    with pytest.raises(InputError, match=message):
        check_proof(text)


def test_a_mismatch_inside_an_abbreviation_is_written_out():
    assert check_proof("1. B_a ~B_a p -> ~B_a B_a p by D", "KD45").lines[0].fault == (
        "not an instance of D, K_a f -> M_a f, which is short for K_a f -> ~K_a ~f:"
        " f is ~B_a p here, so ~f is ~~B_a p, but in that place the line has B_a p"
    )
    assert check_proof("1. B_a ~B_a p -> ~B_a ~~B_a p by D", "KD45")
    assert "short for f -> K_a ~K_a ~f" in check_proof("p -> K_a ~K_a p by B").lines[0].fault


def test_a_goal_must_be_reached_from_its_premises_alone():
    assert check_proof(WEAKENING, goal="B_a (p & q) -> B_a q")
    missed = check_proof(WEAKENING, goal="K_a q")
    assert not missed and missed.first_bad_line is None and "not the goal" in missed.verdict
    assert check_proof(WEAKENING, goal="K_a (p & q -> q)").verdict.endswith("line 2 is, so stop there")
    assert check_proof("K_a q by premise", goal="K_a q").first_bad_line == 1
    assert check_proof(derive("q", premises=["K_a p", "p -> q", "r"]).text, goal="q", premises=["p -> q", "K_a p"])


def test_what_is_not_derived():
    assert not derive("C p -> p", "K").countermodel.holds("C p -> p")
    with pytest.raises(Refusal, match="is valid, but no proof is made"):
        derive("[! p] p")
    for work, text in [(derive, "K_a p -> p"), (check_proof, WEAKENING)]:
        with pytest.raises(Refusal, match="within 0 s"):
            work(text, seconds=0)
        with pytest.raises(Refusal, match="within 0 s"), time_limit(0):
            work(text)


def test_the_command(kripke):
    Path("p.txt").write_text(WEAKENING.replace("K_a q    ", "K_b q    "), encoding="utf-16", newline="\r\n")
    checked = kripke("proof", "p.txt", "--logic", "k", "--json")
    assert (checked.status, checked.json["first_bad_line"]) == (0, 4) and checked.json["countermodel"]
    assert kripke("proof", "p.txt", "--expect", "--draw", "why.dot").status == 1 and Path("why.dot").exists()
    assert kripke("proof", "--derive", "K_a p -> M_a p", "--save", "p.txt", "--expect").status == 0
    assert kripke("proof", "p.txt", "--json").json["first_bad_line"] is None
    assert "countermodel has" in kripke("proof", "--derive", "p -> K_a p").out
    assert kripke("proof").status == kripke("proof", "p.txt", "--derive", "p").status == 2


def test_names_stay_text_in_a_notebook_and_in_latex(tmp_path):
    proof = check_proof("K_a '<b>$%' -> φ₁ | 'é雪' by <i>\\x{\n" + "p | ~p by A1")
    html = proof._repr_mimebundle_()["text/html"]
    assert "&lt;b&gt;" in html and "<i>" not in html and "not even valid" in html
    proof.save(tmp_path / "proof.tex")
    if shutil.which("pdflatex"):
        subprocess.run(["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, check=True, capture_output=True)


@pytest.mark.parametrize("work", [check_proof, derive])
def test_only_logics_in_which_belief_and_knowledge_are_one_box(work):
    for logic in "S5+KD45", "kd45 + s5", "a=S5,b=K":
        with pytest.raises(InputError, match=r"no proof system for .* only for K, KD, T, KTB, K4, S4, K45, KD45, S5$"):
            work("B_a p -> K_a p", logic)
    with pytest.raises(InputError, match=r"unknown logic 'S6'.* S5\)"):
        work("p", "S6")


class ClosedPipe(io.StringIO):
    def write(self, text):
        raise BrokenPipeError


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize(
    "words", [["valid", "p | ~p", "p", "--explain", "--save", "f.json"], ["proof", "p.txt", "--save", "f.tex"]]
)
def test_files_are_written_although_nobody_reads_the_answer(kripke, words, form):
    Path("p.txt").write_text("1. p by A1")
    with redirect_stdout(ClosedPipe()):
        assert kripke(*words, *form, "--draw", "f.dot").status == 141
    assert Path(words[-1]).exists() and Path("f.dot").exists()
    unwritten = kripke(*words, *form, "--draw", "f.dot/g.dot")
    assert unwritten.status == 2 and "S5" in unwritten.out
