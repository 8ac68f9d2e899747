"""Proofs of formulas with C."""

from dataclasses import replace
from unittest import mock

import hypothesis
import pytest
from hypothesis import settings
from hypothesis import strategies as st

from formulas import all_of, atom, parse
from formulas import syntax as s
from formulas.actions import event_model
from kripke import satisfiable, valid
from kripke.explicit.systems import SYSTEMS
from kripke.logic.claims import Claims
from kripke.logic.logics import logic_named
from tests import strategies, test_validity, textbook
from tests.conftest import given
from tests.test_validity import AGENTS, check_line, formulas, logics

CLAIMS = Claims(AGENTS)
LAWS = [
    "C (f & g) -> C f",
    "C (f -> E f) & E f -> C f",
    "C* (f -> E f) -> (f -> C* f)",
    "E (f & C f) <-> C f",
    "C f -> C C{a} f",
    "C (f -> E g) & C (g -> E f) & E f -> C (f | g)",
    "C [! g] f -> [! g] C f",
    "C f -> [private{a} g] C true & C{b} f",
]


def check_proof(tableau, formula, everywhere, logic):
    """Every line follows by its rule, and no induction rests on itself or on a later one."""
    lemmas = {lemma.name: lemma for lemma in tableau.lemmas}
    proved = set()

    def check(line, above, *context):
        source = above[line.uses[0]] if line.uses else None
        before = None if source is None else source.formula
        core = before.operand if isinstance(before, s.Not) else before
        if line.rule.startswith("lemma"):
            lemma = lemmas[line.rule.split()[1]]
            assert lemma.name in proved and (before, line.formula) == (~lemma.claim, ~lemma.invariant)
        elif line.rule == "C":
            assert line.formula in CLAIMS.unrolled(before)
        elif line.rule.startswith(("definition", "reduction")):
            after = CLAIMS.rewritten(core)[0]
            assert line.formula is (after if core is before else ~after)
        else:
            return check_line(line, above, *context)
        assert line.world == source.world
        return True

    with mock.patch.object(test_validity, "check_line", check):
        for lemma in tableau.lemmas:
            group = [lemma.name, *lemma.together]
            assert lemma.step is CLAIMS.step(lemma.claim, {lemmas[n].claim: lemmas[n].invariant for n in group})
            assert test_validity.check_tableau(lemma.proof, {}, [~lemma.step], everywhere, logic_named(logic)) == []
            if lemma.name == [name for name in lemmas if name in group][-1]:
                proved.update(group)
        assert test_validity.check_tableau(tableau, {}, [formula], everywhere, logic_named(logic)) == []


def where(slow, formula):
    """The textbook knows the events of a ready-made announcement only from its event model."""

    def spelled_out(node, below):
        node = node.with_children(*below)
        is_event = isinstance(node, s.Named) and isinstance(node.meaning, s.Telling)
        return s.Named("told", node.event, event_model(node.meaning, AGENTS)) if is_event else node

    return slow.where(formula.fold(spelled_out))


@st.composite
def common_formulas(draw):
    """C or C*, after up to two updates."""
    group = draw(st.sampled_from([None, ("a",), AGENTS]))
    formula = draw(st.sampled_from([s.Common, s.CommonStar]))(group, draw(formulas(depth=1)))
    for update in draw(st.lists(formulas((*strategies.ANNOUNCEMENTS, "tell", "act"), 1), max_size=2)):
        formula = replace(update, body=formula)
    return formula


@given(common_formulas(), strategies.documents(4, agents=AGENTS))
def test_the_rules_for_common_knowledge_are_exact(formula, document):
    """Rewriting and unrolling keep the meaning, and the claims are the largest invariants that pass their steps."""
    slow, parts, claims = textbook.from_document(document), [formula], {}
    for part in parts:
        if CLAIMS.is_claim(part):
            claims[part] = atom(f"i{len(claims)}")
            assert where(slow, all_of(CLAIMS.unrolled(part))) == where(slow, part)
            more = [move.claim for move in CLAIMS.meaning(part).moves]
        elif simpler := CLAIMS.rewritten(part):
            assert where(slow, simpler[0]) == where(slow, part)
            more = [simpler[0]]
        else:
            more = part.children
        parts += [each for each in dict.fromkeys(more) if each not in parts]
    largest = {letter.name: set(slow.worlds) for letter in claims.values()}
    marked = replace(
        slow, value=lambda w, name, args: w in largest[name] if name in largest else slow.value(w, name, args)
    )
    while failing := {
        i.name: bad for c, i in claims.items() if (bad := slow.worlds - where(marked, CLAIMS.step(c, claims)))
    }:
        for name, worlds in failing.items():
            largest[name] -= worlds
    assert all(largest[letter.name] == where(slow, claim) for claim, letter in claims.items())


@settings(max_examples=settings().max_examples // 8)
@hypothesis.given(st.sampled_from(LAWS), formulas(("not", "or", "K", "M", "C"), 1), formulas(("and", "K"), 1), logics)
def test_instances_of_laws_have_proofs(law, f, g, logic):
    swaps = {atom("f"): f, atom("g"): g}
    formula = parse(law).fold(lambda node, below: swaps[node] if node in swaps else node.with_children(*below))
    check_proof(valid(formula, logic, agents=AGENTS).tableau, ~formula, [], logic)


@given(common_formulas(), st.lists(formulas(depth=2), max_size=3), st.lists(formulas(depth=1), max_size=1), logics)
def test_whatever_has_no_model_has_a_proof(common, others, everywhere, logic):
    formula = all_of([~common, *others])
    found = satisfiable(formula, logic, global_premises=everywhere, agents=AGENTS)
    if found.tableau is not None:
        check_proof(found.tableau, formula, everywhere, logic)
    elif not found:
        assert "lines" in found.explain() or "no answer" in found.explain()


@pytest.mark.parametrize("logic", [*SYSTEMS, "S5+KD45", "a=KTB,b=K45"])
def test_induction_in_every_logic(logic):
    formula = parse("C (p -> E p) & E p -> C p")
    tableau = valid(formula, logic).tableau
    check_proof(tableau, ~formula, [], logic)
    assert [str(lemma.invariant) for lemma in tableau.lemmas] == ["E p & C (p -> E p)"]


def test_a_proof_has_only_the_lemmas_and_cases_that_it_needs():
    assert valid("C p -> K_a K_b p", "K").tableau.lemmas == ()
    assert [str(lemma.invariant) for lemma in valid("~C p -> C ~C p").tableau.lemmas] == ["~C p"]
    (lemma,) = valid("C (p -> E q) & C (q -> E p) & E p -> C (p | q)", "K").tableau.lemmas
    assert str(lemma.invariant) == "(E p | E q) & C (p -> E q) & C (q -> E p)"


def test_the_events_of_an_action_are_proved_together():
    formula = parse("C c0 -> [semiprivate{a} p] C c0")
    tableau = valid(formula, "K", agents=AGENTS).tableau
    check_proof(tableau, ~formula, [], "K")
    assert [(lemma.name, lemma.together) for lemma in tableau.lemmas] == [("1a", ("1b",)), ("1b", ("1a",))]
