"""Formulas as people type and paste them, and the notes that say how they were read."""

import io
import re
import sys
from pathlib import Path

import pytest

import games
from formulas import E, InputError, atom, parse, parse_action, parse_term
from formulas.letters import GROUP_MODALS, MODALS
from formulas.parser import parse_either
from kripke import Model, satisfiable, valid

# As written, then " = ", then in plain text.
SPELLINGS = r"""
K_aK_a p = K_a K_a p
K_aK_bK_cp = K_a K_b K_c p
K_1K_2p & K_12q = K_1 K_2 p & K_12 q
K_ap -> K_am_b | K_ip1 <-> K_iφ = K_a p -> K_a m_b | K_i p1 <-> K_i φ
K_AK_B p & K_aliceK_bob p = K_A K_B p & K_alice K_bob p
K_aM_bKw_cB_a(p) = K_a M_b Kw_c B_a p
K_a~K_b p & ~K_a~p & K_a¬K_ap = K_a (~K_b p) & ~K_a (~p) & K_a ~K_a p
K_aC p & K_1E_{1,2}p & K_aK{b} p = K_a C p & K_1 E{1,2} p & K_a K_b p
CK_a p & EE p & EK_ap & K1K2 p = C K_a p & E E p & E K_a p & K_1 K_2 p
K_1has(2, K_aK_b) & K_1K_2has(3, K₁q) = K_1 has(2, K_aK_b) & K_1 K_2 has(3, K₁q)
K_aP_b(p) > 0 & Kv_ax & K_aKv_b x = K_a P_b(p) > 0 & Kv_a x & K_a Kv_b x
[!K_ap]K_bp & <!K_ap>K_bp & [lie{a} (K₁p)]q = [! K_a p] K_b p & <! K_a p> K_b p & [lie{a} K_1 p] q
K₁q → K₁K₂(q) ∧ not (Kₐ¬Kᵢp) = K_1 q -> K_1 K_2 q & ~K_a ~K_i p
C₁,₂p ∧ E²p ∧ E²_{a,b}p ∧ E_{a,b}³p ∧ P₁(p) ≥ ½ = C{1,2} p & E^2 p & E{a,b}^2 p & E{a,b}^3 p & P_1(p) >= 1/2
K̂_a p ∧ K̂₁p ∧ K_aK̂_bp = M_a p & M_1 p & K_a M_b p
□²p ∧ ◇³p ∧ []^2p ∧ □⁰p ∧ K̂²p ∧ □²◇²p = □□p & ◇◇◇p & □□p & p & ◇◇p & □□◇◇p
K_a²p & K_a^2 p & K²_a p & K₁²q & K1²p = K_a K_a p & K_a K_a p & K_a K_a p & K_1 K_1 q & K_1 K_1 p
K_ann² p & K_a²K_bp & K_aM²_b p & □_a²p = K_ann K_ann p & K_a K_a K_b p & K_a M_b M_b p & K_a K_a p
E_G²p & E_{a,b}²p & C²p & D_G^2 p = E{G}^2 p & E{a,b}^2 p & C C p & D{G} D{G} p
\Box^{2} p \land K^2_{a}p \land \hat{B}_a^2 p = □□p & K_a K_a p & ~B_a B_a ~p
$K_a p \to p$ % T, Ann's \foo = K_a p -> p
K_a p &\to p \\ % T = K_a p -> p
\begin{align*} & p \land{}& q &\to& r, \\ \end{align*} = p & q -> r
$p \to q$ \\ = p -> q
p & \neg q && \mathit{5\%} = p & ~q & '5%'
𝐾_𝑎 𝑝 → 𝐾₁𝜑 = K_a p -> K_1 φ
□_a p ⊃ ◇_{b}q ≡ □₁◊ₐp ∨ []_a<>_bp = K_a p -> M_b q <-> K_1 M_a p | K_a M_b p
[]p -> <>p & □◇K₁p = □p -> ◇p & □ ◇ K_1 p
p => q <=> p --> ∼q /\ r \/ p = p -> q <-> p -> ~q & r | p
p/\q\/r = p & q | r
C_G p & E_GE_Gp & C_G(p) & D_ab (p & q) = C{G} p & E{G} E{G} p & C{G} p & D{ab} (p & q)
C^* p & C*_G p & C^+ p & C_{{a,b}} p = C* p & C*{G} p & C p & C{a,b} p
K_{1}K_{2}\neg p = K_1 K_2 ~p
\lnot p \wedge q \vee r \lor \top \land \bot = ~p & q | r | true & false
p \rightarrow q \Rightarrow r \implies p \supset q \iff p \equiv q = p -> q -> r -> p -> q <-> p <-> q
\Box p \to \Diamond\lozenge\square_a p = □p -> ◇◇K_a p
K_a\left(p \to q\right) \land \big(p\,\lor\;q\ \bigr)\quad\to\! r = K_a (p -> q) & (p | q) -> r
$K_ap$ = K_a p
$$p \to q.$$ = p -> q
\(p \to q\) = p -> q
\[ p \to q \] = p -> q
\begin{equation} p \to q \label{eq:t} \end{equation} = p -> q
{\displaystyle {\mathcal {K}}_{i}\varphi \implies {\hat {K}}_{i}\phi } = K_i φ -> M_i φ
\mathsf{K}_a\mathbf{K}_b\operatorname{Kw}_c{\cal K}_d\mathrm K_e p = K_a K_b Kw_c K_d K_e p
K_\mathrm{ann}K_{\text{Bob}}K_\alpha p \land K_{a_{1}} p = K_ann K_Bob K_α p & K_a_1 p
\hat K_a\widehat{K}_b\hat{K_c}\widehat{\mathsf{K}}_{d}\hat{B}_a p = M_a M_b M_c M_d ~B_a ~p
p_{1} \land p_1 \land \psi_{1,2} \land K_ap_{2} \land \mathit{muddy}_a = p_1 & p_1 & ψ_1_2 & K_a p_2 & muddy_a
E^{2}p \land E^2_G p \land C^{*}_{\{a,b\}} p \land C_{a,b}^\ast p = E^2 p & E{G}^2 p & C*{a,b} p & C*{a,b} p
E^12_{a,b}p \land E^{12}_{a}p = E{a,b}^12 p & E{a}^12 p
C_\mathcal{G}(p) \to C\mathsf{K}_a{p} \land E\,{\sim}p = C{G} p -> C K_a p & E ~p
\langle ! p \rangle [!\varphi]\neg{q} \land \left\langle !p\right\rangle q = <! p> [! φ] ~q & <! p> q
\Pr_a(p) \leq \frac{1}{3} \land \mathbb{P}_{b}(q) \not= \tfrac12 = P_a(p) <= 1/3 & P_b(q) != 1/2
\text{it rains} \text{ and } \text{not p} \lor \mathit{true} = 'it rains' & ~p | true
\mathit{has}(1, A\heartsuit) \land is\_red \land '\\to $' = has(1, A♥) & is_red & '\\to $'
"""


@pytest.mark.parametrize("line", SPELLINGS.strip().split("\n"))
def test_text_is_read_as_it_looks(line):
    written, plain = line.split(" = ")
    assert parse(written) is parse_either(plain)


@pytest.mark.parametrize(
    "text",
    [
        "K_alice p & K_TEAM_1 p & K_ALICE p & K_playerC p & K_ap q & K_2nd(p) & K_McDonald p & K{aK_a} p",
        "DB_id & DB_1 & C_1 & D_up & E_max & CEO & EE & K1K2p & Kp & B₁ & P₂ & p₁ & x² = 4 & C_1*2 = 4",
        "C_G(p) & Box(p) & L_a(p) & CK_a(p) & 'K₁q' & at(K_aK_b, f(K₁q), 2♢)",
        "[K_ap] <K₁q/K_ap> p",
        "Kv_ax -y & K_ax - 1 = 0",
        "P₁(a) & q",
        "P₁(a)",
    ],
)
def test_names_stay_names(text):
    assert parse(text) is parse_either(text)


def test_terms_and_actions_are_read_the_same_way():
    assert parse_term(r"2 \cdot P_{a}(K_bp)") is parse_term("2 * P_a(K_b p)")
    assert parse_action(r"! \neg K₁p") is parse_action("! ~K_1 p")


@pytest.mark.parametrize(
    ("formula", "holds", "note"),
    [
        ("C_{ab} p -> K_a p", True, "ab is read as the group {a,b}"),
        ("C₁₂p → K₂K₁p", True, "12 is read as the group {1,2}"),
        ("E_{G} p -> C_{G} p", False, "G is read as all the agents"),
        ("C_G p -> K_a K_b p", True, "G is read as all the agents"),
        ("C_G p -> C_H p", False, "H is read as the group {H_1,H_2}"),
        ("E{G} p -> C{G} p", True, "G is read as one agent"),
        ("C_G(p) -> p", False, "write C p"),
        ("L_a(p) -> p", False, "K_a p (necessary) or M_a p (possible)"),
        ("Box(p) -> p", False, "write □ p"),
        ("Box(Box(p)) -> q", False, "write □ □ p"),
        ("K_aKb p -> K_a p", False, "aKb is read as one agent"),
        ("K_annK_bob p -> K_ann p", True, "read as the agent ann and an operator"),
        ("p₁ -> p_{1}", True, "p_1 is read as p₁"),
        ("p1 -> p_1", False, "p1 and p_1 are read as different atoms"),
        ("Kᵦp -> K_b p", False, "β and b are read as different agents"),
        (r"K_a~p \to p", False, "~ is read as 'not'"),
        ("B_a p -> K_a p", True, "B and K are the same box"),
        ("B_a p -> p", True, "in KD45"),
        ("E_{abcde} p -> C_{abcde} p", False, "the group {a,b,c,d,e}; to say so, write E{a,b,c,d,e} p"),
        ("E_{team} p -> C_{team} p", True, "team is read as one agent"),
        ("E_{aceg} p -> C_{aceg} p", True, "aceg is read as one agent"),
        ("E{abcde} p -> C{abcde} p", True, "as in E{a,b,c,d,e} p"),
        ("E_G²p → E_Gp", True, "write E^2 p"),
        ("K²p → p", False, "write K_a^2 p"),
        ("[!p]²q → [!p]q", False, "²q is read as one atom"),
        ("MLp ⊃ p", False, "write M_a K_a p"),
        ("LMp ⊃ LLMp", False, "write K_a K_a M_a p"),
        ("KLp -> p", False, "write K_a M_a p"),
        ("LLp -> Lp", False, "K_a K_a p (necessary) or M_a M_a p (possible)"),
        ("Kp -> KKp", False, "write K_a K_a p"),
        ("Ep -> EEp", False, "write E E p"),
        ("KW_ann(p) -> p", False, "write Kw_ann p"),
        ("B_a(q | p) <-> B_a (p or q)", True, "B_a(f given g)"),
        ("p -> T", False, "write true"),
        ("F -> p", False, "write false"),
        (r"K_a p \to p & (q) \\", False, "& is read as 'and'"),
        ("□p -> C p", False, "K and M of the agent a"),
    ],
)
def test_a_doubtful_reading_gets_a_note(formula, holds, note):
    answer = valid(formula)
    assert answer.holds is holds
    assert note in "\n".join(answer.notes)
    assert note in repr(answer)


@pytest.mark.parametrize(
    "formula",
    [
        "K_a p -> K_aK_a p", "K₁q → q", "□p ⊃ ◇p", "□p -> K_b p", "B_a p -> B_a B_a p", "B_a K_b p -> B_a p",
        r"C_{\{a,b\}} p_1 \to \hat K_a p_{1}", "C_{ab} p -> K_ab p", "C_{A} p -> K_A p", "C{alice} p -> p",
        "C_{a} p -> p", "Likes(p) & Lot & Boxer & B₁ & K_ann q -> q",
    ],
)  # fmt: skip
def test_an_ordinary_formula_gets_none(formula):
    answer = valid(formula)
    assert (answer.holds, answer.notes) == (True, ())


@pytest.mark.parametrize(
    "formula",
    [
        "Kp & KKp & Ep & EEp", "E_G p -> C_G p", "E_G p -> C_H p", "E_{ab} p", "E{G} p", "E{ab} p",
        "E_{team} p", "C_G(p) & E_ab(p) & E_abp & CE_G(p)", "Box(Box(p)) & L(L(p)) & K(Kp) & Not(True)",
        "K²p & LMp & LLp", "K_aKb p", "K_anot p", "T & F", "~²p",
    ],
)  # fmt: skip
def test_advice_needs_no_further_note(formula):
    notes = valid(formula).notes
    assert notes
    for note in notes:
        for advice in re.split(r" \(necessary\) or ", re.split("write |as in ", note)[-1]):
            assert valid(advice.removesuffix(" (possible)")).notes == (), note


def test_a_declared_agent_is_no_group():
    assert valid("E{G} p -> C_{G} p & E_{team} true", agents="G,team").notes == ()


@pytest.mark.parametrize(
    ("formula", "says"),
    [
        *((text, "whole number") for text in ["□ⁿp → p", "Eⁿp", "Kⁿp", "K_aᵏp", "K_a^n p", "□⁻¹p", r"\Box^{n+1} p"]),
        ("K_a^1001 p", "at most 1000"),
        *((text, "E{a,b} p") for text in ["K_{a,b} p", "K{a,b} p", "K₁,₂p", "K_a,b p", r"\Box_{\{a,b\}} p"]),
        *((text, "q -> p") for text in ["p <- p & q", "p<-q", "p <- K_a p", "p <- (p & q)", "p ← q", r"p \gets q"]),
        (r"p &\to q \\ &\to r", "one row"),
        (r"K_a p &\to p && \text{(T)}", "one row"),
        (r"\neg x % 2 = 0", "unexpected '%'"),
        ("LM p", "write K_a M_a p"),
        *((text, "B_a(q given p)") for text in ["B_a^p q", "B^p_a q", r"B_{a}^{\psi} q", "B_a^(p & r) q", "Bₐᵖq"]),
        *((text, "write Kw_ann p") for text in ["KW_ann p", "kw_ann ~p", "K_b KW_{ann} (p & q)"]),
        ("KW p", "write Kw_a p"),
        ("KV_1 x", "write Kv_1 x"),
        ("m_b p", "write M_b p"),
        *((text, "for 'or', write p | q") for text in ["p v q", "K_a(p V ~q)", "(p)v(q)", "K_a p v K_a q"]),
        ("p ^ q", "for 'and', write p & q"),
    ],
)
def test_an_error_says_what_to_write(formula, says):
    with pytest.raises(InputError, match=re.escape(says)):
        valid(formula)


def test_a_backward_arrow_in_a_model(three):
    assert "less than minus" in three.check("p <- p").notes[0]
    assert three.check("p <-1 | p < -p").notes == ()


@pytest.mark.parametrize("letter", [*MODALS, *GROUP_MODALS])
def test_every_operator_in_the_table_parses_back(letter):
    formula = parse(f"{letter}{{a}} {letter}{{Ann}} p")
    assert parse(formula.latex()) is parse(formula.unicode()) is formula
    assert parse(f"{letter}₁²p") is parse(f"{letter}{{1}}^2 p")


@pytest.mark.parametrize("name", ["g.txt", "axioms"])
def test_a_file_given_as_a_formula(kripke, three, name):
    Path(name).write_text("p\n")
    for command in ["valid"], ["check", three.to_dict()]:
        assert f"--formulas {name}" in kripke(*command, name).err


def test_a_question_is_read_as_a_whole():
    assert valid("□p", premises="K_b p").formula is parse("K_b p")
    assert valid(parse("◇p"), agents="x").formula is parse("M_x p")
    assert valid("K_a p", premises="C_{ab} p")
    assert not valid("K_a p", premises="C_{ab} p", agents="a,ab")
    assert satisfiable("p₁", global_premises="~p_1").holds is False
    with pytest.raises(InputError, match="only agent, but there are 2"):
        valid("□p -> K_a K_b p")


@pytest.mark.parametrize("agent", ["G", "ab", "12"])
def test_a_printed_group_of_one_stays_one(agent):
    formula = E("p", group=[agent])
    assert valid(formula.latex()).formula is valid(str(formula)).formula is valid(formula).formula is formula


def model_with(atoms, agents):
    return Model.from_classes({"u": atoms, "v": []}, {agent: [["u"], ["v"]] for agent in agents}, actual="u")


def test_the_names_of_a_model_come_first():
    model = model_with(
        ["p", "p₁", "p_1", "K₁q", "Box(p)", "K₁(p)", "𝑥", "Eⁿp"], ["a²", "a", "b", "ab", "aK_a", "G", "1"]
    )
    for text in "K_aK_a p", "C_{ab} p", "C_{G} p", "p₁ & p_1", "K₁q", "Box(p)", "K₁(p)", "𝑥", "Eⁿp", "K_a² p":
        verdict = model.check(text)
        assert (verdict.formula, verdict.holds, verdict.notes) == (parse_either(text), True, ())
    assert model.read(r"\neg K_aK_a p") is parse("~K{aK_a} p")
    assert model.announce("p₁").holds("p₁")


def test_a_model_settles_what_the_text_leaves_open():
    model = model_with(["p", "q_1", "r2", "s₃", "muddy"], ["ann"])
    assert model.read(r"K_annmuddy \land □q₁ \land ◇r_{2} \land s_3") is parse(
        "K_ann muddy & K_ann q_1 & M_ann r2 & s₃"
    )
    assert model.announce("□p").holds(parse("□p"))
    assert model.frame.validates("□p ⊃ p")
    assert atom("s₃") is model.read("s₃")


def test_notes_and_errors_of_a_model(three):
    assert three.check("C_{ab} p").formula is parse("C{a,b} p")
    assert "the group {a,b}" in repr(three.check("C_{ab} p"))
    assert "same box" in three.check(parse("B_a p -> K_a p")).notes[0]
    for text, says in ("□p", "only agent, but there are 2"), ("C_G p", "list a group's members"), ("K_c p", "'c'"):
        with pytest.raises(InputError, match=says):
            three.check(text)


@pytest.mark.parametrize(
    ("inside", "noted"),
    [("p | q", True), (r"p \mid q", True), ("K_b p & (p) | q", True), ("p or q", False), ("(p | q)", False),
     ("p ∨ q", False), ("[! p | q] p", False)],
)  # fmt: skip
def test_the_bar_in_a_probability(three, inside, noted):
    verdict = three.check(f"P_a({inside}) = 1 | q")
    assert ["the bar is 'or'" in note for note in verdict.notes] == ([True] if noted else [])


@pytest.mark.parametrize(
    ("text", "noted"),
    [("B_a(q | p)", True), ("B{a}(q|p)", True), ("Bₐ(q | K_b (p))", True), (r"B_{a} (q \mid p)", True),
     ("B_a (q | p)", False), ("B_a(q or p)", False), ("B_a(q | p | q)", False), ("B_a(q | p given p)", False),
     ("B_a((q | p))", False), ("B_a(q) | p", False), ("K_a(q | p)", False)],
)  # fmt: skip
def test_the_bar_in_a_belief(three, text, noted):
    assert ["given g" in note for note in three.check(text).notes] == ([True] if noted else [])


def test_names_that_get_hints_stay_names():
    assert parse("v | KW_ann & V") is atom("v") | (atom("KW_ann") & atom("V"))
    assert valid("b_1(x) & m_a(p) -> v").notes == ()


CREW = {"game": "crew", "hands": ["P1 R4", "P2 B1", "P3 B2"], "tasks": [], "moves": []}


@pytest.mark.parametrize("formula", ["C_{123} true", "P_1(has(2, P2) | has(2, B1)) > 0"])
def test_notes_reach_every_output_of_check(kripke, formula):
    (note,) = kripke("check", CREW, formula, "--json").json["results"][0]["notes"]
    assert kripke("check", CREW, formula, "--timeline", "--json").json["notes"] == [note]
    assert note in kripke("check", CREW, formula).out
    assert note in kripke("check", CREW, formula, "--timeline").out
    assert games.load("source.json").check(formula).notes == (note,)


def test_notes_reach_frames_and_notebooks(kripke, three):
    assert "same box" in kripke("frame", three.to_dict(), "B_a p -> K_a p").out
    for formula in "C_{ab} p -> p", "p -> C_{ab} p":
        assert "is read as the group" in str(valid(formula)._repr_mimebundle_())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("words", [["-"], ["--formulas", "-"], ["--formulas", "formulas.txt"]])
def test_formulas_from_a_file_or_standard_input(kripke, three, monkeypatch, words, encoding):
    saved = "# mine\r\n\r\nKₐp → p\r\n% from the slides\r\n$\\neg p$".encode(encoding)
    Path("formulas.txt").write_bytes(saved)
    for command, key, false in (["valid"], "valid", {"S5": False}), (["check", three.to_dict()], "holds", False):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved), "ascii"))
        results = kripke(*command, "true", *words, "--json").json["results"]
        assert [result["formula"] for result in results] == ["true", "Kₐp → p", r"$\neg p$"]
        assert [result[key] == false for result in results] == [False, False, True]


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["--formulas", "bad.txt"], "bad.txt, line 3: the formula ends too soon"),
        (["--formulas", "none.txt"], "cannot read none.txt"),
        (["-", "--formulas", "-"], "only once"),
        ([], "at least one formula"),
    ],
)
def test_bad_formula_files(kripke, three, words, says):
    Path("bad.txt").write_text("p\n\np &\n")
    for command in ["valid"], ["check", three.to_dict()]:
        outcome = kripke(*command, *words)
        assert (outcome.status, outcome.out) == (2, "")
        assert says in outcome.err
