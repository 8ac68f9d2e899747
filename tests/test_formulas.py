import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formulas import C, D, E, FormulaError, K, Kv, P, after, all_of, any_of, atom, atoms, parse, var
from formulas import syntax as s
from formulas.names import ONLY_AGENT, normal
from tests import strategies
from tests.conftest import given as few

p, q, r = atoms("p q r")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("p | q & r", "p | (q & r)"),
        ("p -> q -> r", "p -> (q -> r)"),
        ("p <-> q -> r | p", "p <-> (q -> (r | p))"),
        ("not p and q or r", "(~p & q) | r"),
        ("!p && q || r", "¬p ∧ q ∨ r"),
        ("K_a p & q", "(K{a} p) & q"),
        ("K3 Kw_1 p", "K_3 Kw1 p"),
        ("K_{a} E_{a,b} p", "K_a E{a, b} p"),
        ("K_1 count(2, A) >= 2", "K_1 (count(2,A) ≥ 2)"),
        ("~x = 1", "~(x == 1)"),
        ("Kv_a x + y * 2 & p", "(Kv_a (x + (y * 2))) & p"),
        ("x - y - 1 < -2", "(x - y) - 1 < (-2)"),
        ("[! p] q & r", "([!p] q) & r"),
        ("<! x >= 1> y > 2", "<! (x >= 1)> (y > 2)"),
        ("<! p -> q> r", "⟨! p → q⟩ r"),
        ("<?! p> q & ⟨? ! (x > 1)⟩ r", "[?! p] q & [?! x > 1] r"),
        ("P_a(p) >= 0.25", "P{a}(p) >= 1/4"),
        ("K3 K2 'ace of hearts' 3", "K_3 K_2 has(3, ‘ace\x20of hearts’)"),
        ("p\u00a0&\tq", "p & q"),
        ("K_Zoe\u0308 p".replace("e\u0308", "ë"), "K{Zoe\u0308} p"),
    ],
)
def test_spellings_and_precedence(text, same):
    assert parse(text) is parse(same)


@pytest.mark.parametrize(
    "name", ["notes", "King", "Cheryl", "order", "android", "K", "Eve", "K3x", "truely", "C_1", "कमल"]
)
def test_a_keyword_never_splits_a_name(name):
    assert parse(f"~{name} & {name}") is ~atom(name) & atom(name)


def test_operators_are_names_inside_arguments():
    assert parse("has(K_a, P9, E, not, -1)") is atom("has", "K_a", "P9", "E", "not", -1)


def test_python_builds_the_same_trees():
    x = var("x")
    assert K("a", p) & ~q is parse("K_a p & ~q")
    assert p.implies(q | r).iff(p) is parse("p -> q | r <-> p")
    assert (x * 2 - 1 == -3) is parse("x * 2 - 1 = -3")
    assert (P(1, "p") >= Fraction(1, 3)) is parse("P_1(p) >= 1/3")
    assert after(p, E(C(D(q), star=True), group=["a", "b"], times=3)) is parse("[! p] E{a,b}^3 C* D q")
    assert Kv("a", "x + 1") is parse("Kv_a x + 1")
    assert (all_of([]), any_of([]), all_of([p])) == (parse("true"), parse("false"), p)


@pytest.mark.parametrize(
    "misuse", [lambda: p and q, lambda: not p, lambda: var("x") > 0.1, lambda: p & True, lambda: 1 < var("x") < 3]
)
def test_python_that_would_mean_something_else_is_an_error(misuse):
    with pytest.raises(TypeError):
        misuse()


def test_formulas_are_immutable():
    with pytest.raises(AttributeError):
        p.name = "q"


def assert_parses_back(formula):
    for text in str(formula), formula.unicode(), formula.latex(), formula._repr_latex_():
        assert parse(text) is formula, text


@given(strategies.formulas())
def test_printed_formulas_parse_back(formula):
    assert_parses_back(formula)
    assert pickle.loads(pickle.dumps(formula)) is formula


PIECES = [
    *"KBMPECDGabp1_ ₁ₐ²□◇♢♠𝑝½φ'\"“’\\{}()[]<>~^$%-,./|\n\u0302", "Kw", "Kv", "K_", "C_", "not", "true", "lie", r"\to",
]  # fmt: skip
NAMES = (st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=4)).map(normal)


def one_of_each_kind(agent, argument, name):
    f, x, group = atom(name), var(name), (agent,)
    g = atom(name, argument, f"f({argument})")
    told = s.Telling("lie", group, g)
    step = s.Named(name or "x")
    return [
        s.UpdateDiamond(s.Choice((s.Sequence((step, s.Power(step, 2), told)), s.Star(step), step)), f),
        *(kind(agent, f) for kind in (s.Knows, s.Believes, s.Possible, s.KnowsWhether)),
        *(kind(who, f) for kind in (s.Common, s.CommonStar, s.Distributed) for who in (None, group)),
        s.ConditionalBelief(agent, f, g),
        *(kind(f, g) for kind in (s.AnnouncementBox, s.AnnouncementDiamond, s.AnnouncementWhether, s.Implies, s.Iff)),
        s.Everyone((agent, agent + "x"), f, 2), s.Everyone(None, f), ~f & s.TRUE | f, s.KnowsValue(agent, -x),
        s.UpdateBox(s.Named(name, argument), f), s.UpdateDiamond(s.Named(name or "x"), f), s.UpdateDiamond(told, f),
        s.UpdateBox(s.Named("", argument, told), f), P(agent, f) * x - Fraction(1, 2) < x, atom(name, argument),
        s.Knows(ONLY_AGENT, s.Possible(ONLY_AGENT, f)),
        s.Next(True, s.Eventually(False, s.Always(True, g), 2)),
        s.Until(False, s.Yesterday(g), s.Once(s.Historically(g))),
    ]  # fmt: skip


def test_the_round_trip_covers_every_kind_of_node():
    kinds = {kind for kind in vars(s).values() if isinstance(kind, type) and issubclass(kind, s.Node)}
    concrete = {kind for kind in kinds if not kinds & set(kind.__subclasses__())} | {s.Knows}
    used = {type(node) for formula in one_of_each_kind("a", "b", "p") for node in formula.walk()}
    assert concrete - used == {s.Change, s.Event, s.EventModel}  # these print as their action's name


@few(NAMES, NAMES, NAMES, st.randoms())
def test_any_name_parses_back(agent, argument, name, random):
    formulas = one_of_each_kind(agent, argument, name)
    for formula in all_of(formulas), random.choice(formulas):
        assert_parses_back(formula)


def test_latex():
    assert parse("K_a ~p -> C*{a,b} (x <= 1/3)").latex() == r"K_{a}\,\neg p \to C^{*}_{a,b}\,(x \leq \tfrac{1}{3})"
    assert atom(r"\input{x}$_").latex() == r"\mathit{\backslash input\{x\}\$\_}"


@pytest.mark.parametrize(
    ("text", "position", "says"),
    [
        ("p &", 3, "expected a formula"),
        ("K_a (p", 6, "')'"),
        ("p q", 2, "a connective"),
        ("[! p q", 5, "']'"),
        ("p $ q", 2, "'$'"),
        ("has(1,)", 6, "a name"),
        ("p & x + 1", 2, "x + 1 is a number"),
        ("(p & q) = 1", 8, "p & q is a formula"),
        ("x = 1/0", 4, "0 below"),
        ("K_a 'x", 4, "never closed"),
        ("K_annp -> p", 7, "'->'; expected a formula. The agent here is 'annp'"),
        ("Ka p", 3, "as in K_a p"),
        ("K(p & q)", 4, "as in K_a (p & q)"),
        ("A & B & C", 9, "C is an operator (common knowledge); for an atom of that name, write 'C'"),
        ("P1 & P2", 3, "P1 is an operator (probability)"),
        ("(E | F)", 3, "E is an operator"),
        ("B_1 -> q", 4, "B_1 is an operator"),
        (r"A \land D \to A", 10, "D is an operator"),
        ("L_a p", 4, "K_a p (necessary) or M_a p (possible)"),
        ("Box (p & q)", 7, "write □ p"),
        (r"\neg K_{a} \land p", 11, r"'\\land'; expected a formula"),
        (r"\neg p \oplus q", 7, "no meaning here"),
        (r"\neg{p \land q}", 4, "Brackets are ( and )"),
        (r"\(p \lor q\) \land r", 0, "expected a formula"),
        (r"p \models q", 2, "--premise"),
        ("K₁K₂q ∧ ∧", 8, "expected a formula"),
        ("K_a₁ -> p", 5, "expected a formula"),
        ("E^k p", 2, "a number"),
        ("<?! p q", 6, "'>'"),
        ("", 0, "expected a formula"),
    ],
)
def test_syntax_errors_point_at_the_place(text, position, says):
    with pytest.raises(FormulaError) as caught:
        parse(text)
    problem, line, caret = str(caught.value).split("\n")
    assert says in problem
    assert (line, caret) == ("  " + text, " " * (2 + position) + "^")


TOKENS = (
    "K_a K{ } E ^ C* p x 1 / ( ) [! [?! ] <! > & -> = + - , ' Kv_a P_a ~ \\" r" □ K₁ _ ² { $ \hat \mathit{ \neg \frac"
)


@given(st.lists(st.sampled_from(TOKENS.split())), st.sampled_from(["", " "]))
def test_any_text_is_a_formula_or_a_formula_error(tokens, gap):
    try:
        formula = parse(gap.join(tokens))
    except FormulaError as error:
        assert 0 <= error.position <= len(error.text)
    else:
        assert parse(str(formula)) is formula
