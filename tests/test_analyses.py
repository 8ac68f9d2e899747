"""Every analysis of formulas handles each class of node, and refuses one that it does not know."""

import inspect
from math import inf
from unittest import mock

import pytest

import games
from formulas import parse
from formulas import syntax as s
from formulas.vocabulary import Vocabulary
from games.knowledge.bounds import shape_of
from games.knowledge.goals import Goal, opened
from games.knowledge.patterns import pattern_of
from kripke import Model, Refusal, action_model, valid
from kripke.explaining.explainer import explain
from kripke.explicit.evaluation import Evaluation
from kripke.model import structure_of
from kripke.runtime.limits import Deadline
from kripke.symbolic.circuit import Circuit
from tests import small_games

AGENTS = ("1", "2", "3")
CLASSES = {kind for _, kind in inspect.getmembers(s, inspect.isclass) if issubclass(kind, s.Node)}
F, G = "M_2 has(3, A)", "K_3 count(1, K) > 0"
EXAMPLES = [
    "true", f"~{F} & {G}", f"{F} | {G}", f"{F} -> {G}", f"{F} <-> {G}", f"B_1 {F}", f"Kw_1 {F}", f"Kv_1 P_2({G})",
    f"E^2 {F}", f"E^0 {F}", f"C {F}", f"C* {F}", f"C{{1}} {F}", f"C*{{1}} {F}", f"D{{1,3}} {F}", f"[! {F}] {G}",
    f"<! {F}> {G}", f"[?! {F}] {G}", f"[private{{3}} {F}] {G}", f"<lie{{3}} {F}> {G}",
    "-count(1, A) + 1 < P_3(has(1, A))", f"[peek] {G}", f"P_1(has(2, K) given {G}) < 1",
    f"B_1(has(2, K) given {G})", f"[radical {F}] B_1 {F}", f"[conservative {G}] K_1 B_2 has(3, K)",
    f"<(! has(1, A))*; ((! ~has(2, K))^2 | (! {F}))> {G}",
]  # fmt: skip
PEEK = action_model(
    {"yes": F, "no": f"~{F}"},
    {"1": {"edges": []}, "2": {"classes": [["yes", "no"]]}, "3": {"classes": [["yes"], ["no"]]}},
)
CHANGING = action_model({"flip": {"post": {"p": "~p"}}}, {agent: {"classes": [["flip"]]} for agent in AGENTS})
IN_TIME = parse("AX EF AG A(Y p U O H p)")  # test_time.py holds these to the textbook
ANALYSES = {
    "agents": lambda formula: Vocabulary.of([formula], AGENTS),
    "polarity": shape_of,
    "depth": lambda formula: pattern_of([formula], AGENTS),
    "circuit": lambda formula: Circuit(AGENTS, Deadline(inf)).add(formula),
    "validity": valid,
    "a model": Model({"u": ["p"]}, {agent: {"classes": [["u"]]} for agent in AGENTS}).holds,
}


def examples(record):
    return list(map(record.with_actions({"peek": PEEK}).read, EXAMPLES))


def test_the_examples_have_every_class_of_node():
    """A new operator fails here until it has an example, which the next test then holds to the textbook."""
    roots = [*examples(small_games.positions("medley", 1)[0].record), CHANGING, IN_TIME]
    assert {kind for root in roots for node in root.walk() for kind in type(node).__mro__} >= CLASSES
    assert shape_of(CHANGING) == (False, False) and pattern_of([CHANGING], AGENTS)


@pytest.mark.parametrize("name", ["medley", "tricks"])
def test_every_class_of_node_on_card_records(name):
    position = small_games.positions(name, 1)[2]
    for formula in examples(position.record):
        true = position.model.where(formula)
        assert position.record.explain(formula).holds == position.holds(formula)
        names = {world in true: name for name, world in position.worlds.items()}
        assert {holds: position.record.holds(formula, at=name) for holds, name in names.items()} == {
            h: h for h in names
        }


class Bare(s.Formula):
    operand: s.Formula


class Modal(s.AgentOperator):
    pass


class Grouped(s.GroupOperator):
    pass


class Joined(s.Junction):
    pass


class Announced(s.Announcement):
    pass


class Updated(s.Update):
    pass


class Counted(s.Term):
    operand: s.Formula


P = parse("p")
STRANGERS = [
    Bare(P), Modal("1", P), Grouped(None, P), Joined((P, ~P)), Announced(P, P), Updated(s.Telling("!", None, P), P),
    Counted(P) > 0,
]  # fmt: skip


class Shuffled(s.Program):
    part: s.Action


@pytest.mark.parametrize("analysis", ANALYSES)
def test_an_unknown_program_is_refused(analysis):
    with pytest.raises(Refusal, match=r"does not know the operator|is a program"):
        ANALYSES[analysis](s.UpdateBox(Shuffled(s.Telling("!", None, P)), P))


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize("stranger", STRANGERS, ids=lambda node: type(node).__name__)
def test_an_unknown_operator_is_refused(analysis, stranger):
    with pytest.raises(Refusal, match=r"does not know the operator|not for numbers"):
        ANALYSES[analysis](s.Knows("1", stranger))


@pytest.mark.parametrize("stranger", STRANGERS[:-1], ids=lambda node: type(node).__name__)
def test_an_unknown_operator_is_not_taken_apart(stranger):
    with pytest.raises(Refusal, match="does not know the operator"):
        opened(Goal(stranger), AGENTS)


@pytest.mark.parametrize("analysis", ["polarity", "depth", "circuit", "validity"])
def test_what_is_about_one_turn_refuses_time(analysis):
    for node in (node for node in IN_TIME.walk() if node.children):
        with pytest.raises(Refusal, match="operators of time"):
            ANALYSES[analysis](node.with_children(*[P] * len(node.children)))


def test_a_group_of_one_asks_here_too():
    assert (
        games.ZwartePieten(cards="AS KS AH JS KH", sizes=[2, 2, 1])
        .record(hands="AS KS | AH JS | KH")
        .holds("C*{1} M_2 true")
    )


@pytest.mark.parametrize("stranger", STRANGERS[:-1], ids=lambda node: type(node).__name__)
def test_an_operator_that_only_the_evaluator_knows_gets_no_reason(stranger):
    structure = structure_of(Model({"u": ["p"]}, {agent: {"classes": [["u"]]} for agent in AGENTS}))
    with (
        mock.patch.object(Evaluation, "truth", return_value=structure.worlds),
        pytest.raises(Refusal, match="a reason"),
    ):
        explain(structure, stranger)
