from itertools import product
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formulas import after, all_of, parse, private
from formulas import syntax as s
from kripke import InputError, Model, Refusal, axiom_table, satisfiable, valid
from kripke.explicit.systems import SYSTEMS
from kripke.logic.equivalences import unfolded
from kripke.runtime.limits import Deadline
from tests import strategies, textbook
from tests.test_cli import cases

AGENTS = ("a", "b")
DECIDED = (*strategies.BASIC, "K", "M", *strategies.ANNOUNCEMENTS, "tell", "act")
WITHOUT_C = tuple(operator for operator in DECIDED if not operator.startswith("C"))
logics = st.sampled_from(list(SYSTEMS))


def formulas(operators=DECIDED, depth=4):
    return strategies.formulas(AGENTS, variables=(), operators=operators, depth=depth)


def problems(operators=DECIDED):
    """Several formulas at once, since one alone can nearly always be satisfied."""
    signed = st.tuples(formulas(operators), st.booleans()).map(lambda pair: ~pair[0] if pair[1] else pair[0])
    return st.tuples(st.lists(signed, min_size=2, max_size=5).map(all_of), st.lists(formulas(operators, 2), max_size=1))


@pytest.mark.parametrize("case", cases("validity"))
def test_expected_answers(kripke, case):
    assert kripke("valid", case["formula"], "--logic", "all", "--json").json["results"][0]["valid"] == case["valid"]


@given(problems(), logics)
def test_models_are_confirmed_and_no_small_model_is_missed(problem, logic):
    formula, everywhere = problem
    found = satisfiable(formula, logic, global_premises=everywhere, agents=AGENTS, seconds=inf)
    sizes = range(1, min(len(found.model), 5) if found else 5)
    assert not any(found._problem._model_of_size(size, Deadline(inf)) for size in sizes)
    for model in [found._found, found.model] if found else []:
        slow = textbook.from_model(model)
        assert textbook.has_properties(slow, SYSTEMS[logic])
        assert "w0" in slow.where(formula)
        assert slow.where(all_of(everywhere)) == slow.worlds


@given(st.data(), st.lists(formulas(), min_size=1, max_size=4), logics)
def test_what_holds_in_a_model_is_satisfiable_in_as_few_worlds(data, parts, logic):
    slow = textbook.from_document(data.draw(strategies.documents(4, [logic], AGENTS)))
    true_here = all_of(f if "w0" in slow.where(f) else ~f for f in parts)
    everywhere = [f for f in parts if slow.where(f) == slow.worlds]
    assert len(satisfiable(true_here, logic, global_premises=everywhere, agents=AGENTS).model) <= len(slow.worlds)


@given(formulas(WITHOUT_C), strategies.documents(4, agents=AGENTS))
def test_unfolding_keeps_the_meaning(formula, document):
    slow = textbook.from_document(document)
    for part in (node for node in formula.walk() if isinstance(node, s.Formula)):
        step = unfolded(part, AGENTS)
        assert (step is not None) == isinstance(part, s.KnowsWhether | s.Everyone | s.Announcement | s.Update)
        if step is not None:
            assert step[0] is not part
            assert Model.from_dict(document).where(step[0]) == slow.where(part)


def negation(formula):
    return formula.operand if isinstance(formula, s.Not) else ~formula


def entails(premises, options):
    """By truth table, over the outermost operators' operands."""

    def leaves(f, depth):
        deeper = depth and isinstance(f, s.Not | s.Junction | s.Implies | s.Iff)
        return {leaf for g in f.children for leaf in leaves(g, depth - 1)} if deeper else {f}

    atoms = list({leaf for f in [*premises, *options] for leaf in leaves(f, 50)} - {s.TRUE, s.FALSE})
    rows = (
        [
            frozenset(a for a, bit in zip(atoms, bits, strict=True) if bit)
            for bits in product([0, 1], repeat=min(len(atoms), 10))
        ]
        if len(atoms) <= 10
        else []
    )

    def true(f, row):
        values = [true(g, row) for g in f.children] if f not in atoms else []
        rules = {s.Not: lambda: not values[0], s.And: lambda: all(values), s.Or: lambda: any(values),
                 s.Implies: lambda: values[0] <= values[1], s.Iff: lambda: values[0] == values[1]}  # fmt: skip
        return rules[type(f)]() if values else f in row or f is s.TRUE

    return all(any(true(f, row) for f in options) for row in rows if all(true(f, row) for f in premises))


def check_line(line, above, assumed, everywhere, properties):
    used = [above[number] for number in line.uses]
    arrows = [(each.arrow[0], each.world, each.arrow[1]) for each in [*used, line] if each.arrow]
    if line.arrow:
        assert len({agent for agent, _, _ in arrows}) == 1
        *given, (w, v) = [arrow[1:] for arrow in arrows]
        if line.rule.endswith("a new world"):
            assert all(v != each.world and v not in (each.arrow or ()) for each in above.values())
            assert used or "serial" in properties
        else:
            assert (w, v) in textbook.closure(given, [w], properties - {"serial"})
    elif not used:
        assert line.formula in everywhere or (line.world == "w0" and line.formula in assumed)
    elif arrows:
        (agent, w, v), modal = arrows[0], used[0].formula
        negated = isinstance(modal, s.Not)
        core = modal.operand if negated else modal
        assert (core.agent, used[0].world, line.world) == (agent, w, v)
        assert line.formula is (~core.operand if negated else core.operand)
        assert isinstance(core, s.Knows) != negated or used[1].uses == (used[0].number,)
    elif line.rule.startswith(("definition", "reduction")):
        before = used[0].formula
        expected = ~unfolded(before.operand, AGENTS)[0] if isinstance(before, s.Not) else unfolded(before, AGENTS)[0]
        assert (line.world, line.formula) == (used[0].world, expected)
    else:
        assert line.world == used[0].world
        return entails([used[0].formula], [line.formula])
    return True


def check_tableau(tableau, above, *context):
    """Returns the lines that are cases of a split, and so follow from nothing above."""
    above, guesses = dict(above), []
    for line in tableau.lines:
        guesses += [] if check_line(line, above, *context) else [line]
        above[line.number] = line
    options = [check_tableau(branch, above, *context) for branch in tableau.branches]
    if options and all(options):
        (split,) = {line.uses for option in options for line in option}
        assert entails([above[split[0]].formula], [all_of(line.formula for line in option) for option in options])
    elif not options:
        assert len({above[number].world for number in tableau.clash}) == 1
        assert entails([above[number].formula for number in tableau.clash], [])
    return guesses


@given(problems(WITHOUT_C), logics)
def test_every_tableau_is_a_proof(problem, logic):
    formula, everywhere = problem
    found = satisfiable(formula, logic, global_premises=everywhere, agents=AGENTS)
    if found:
        assert found.tableau is None
    elif found.tableau is None:
        assert "lines" in found.explain() or "no answer" in found.explain()
    else:
        assert check_tableau(found.tableau, {}, [formula], everywhere, SYSTEMS[logic]) == []


@pytest.mark.parametrize("case", [case for case in cases("validity") if "C{" not in case.values[0]["formula"]])
def test_valid_cases_have_tableaux(case):
    formula = parse(case["formula"])
    for logic in SYSTEMS:
        tableau = valid(formula, logic).tableau
        assert (tableau is not None) == case["valid"][logic]
        assert tableau is None or check_tableau(tableau, {}, [~formula], [], SYSTEMS[logic]) == []


@pytest.mark.parametrize(
    ("formula", "logics"),
    [
        ("[! p] C p", "K KD T KTB K4 S4 K45 KD45 S5"),
        ("[! p & ~K_a p] K_a p", "K KD T KTB K4 S4 K45 KD45 S5"),
        ("[! p & ~K_a p] (p & ~K_a p)", ""),
        ("[! p] C q <-> (p -> C [! p] q)", ""),
        ("[! p] ~K_a false", "T KTB S4 S5"),
        ("C (p -> E p) -> (E p -> C p)", "K KD T KTB K4 S4 K45 KD45 S5"),
        ("C p -> p", "T KTB S4 S5"),
        ("K_a p -> E p", ""),
        ("[private{a} p] K_a p & (~K_b p -> [private{a} p] ~K_b p)", "K KD T KTB K4 S4 K45 KD45 S5"),
        ("[lie{a} p] (B_a p & ~p)", "K KD T KTB K4 S4 K45 KD45 S5"),
    ],
)
def test_known_laws(formula, logics):
    assert [logic for logic in SYSTEMS if valid(formula, logic)] == logics.split()


def test_local_and_global_consequence():
    assert not valid("K_a p", "K", premises="p")
    assert valid("C p", "K", global_premises="p")
    assert valid("K_a p", "K", global_premises="p").tableau is not None


def test_the_axiom_table():
    table = axiom_table()
    systems = {row[0]: " ".join(s for s in SYSTEMS if table[row[0], s]) for row in table.rows}
    assert systems["D"] == "KD T KTB S4 KD45 S5"
    assert (systems["T"], systems["B"], systems["5"]) == ("T KTB S4 S5", "KTB S5", "K45 KD45 S5")
    assert systems["4"] == "K4 S4 K45 KD45 S5"
    assert {systems[name] for name in ("K", "A1", "A2", "A6", "A7", "A8", "A9", "A10")} == {" ".join(SYSTEMS)}


def test_what_is_not_decided_is_said(kripke):
    for formula, name in ("D p -> p", "D"), ("Kv_a x", "Kv"), ("P_a(p) >= 0", "P"), ("x = x", "numbers"):
        with pytest.raises(Refusal, match=f"K, B, M.*not for {name}"):
            valid(formula)
    done = kripke("valid", "D p", "p -> p", "--json")
    assert (done.status, [result["valid"] for result in done.json["results"]]) == (3, [{"S5": None}, {"S5": True}])
    with pytest.raises(InputError, match="nearest is 'KD45'"):
        valid("p", "KD54")


def test_out_of_time_is_unknown():
    decision = valid("K_a p -> p", seconds=0)
    assert (decision.holds, decision.countermodel, decision.tableau) == (None, None, None)
    with pytest.raises(Refusal, match="within 0 s"):
        bool(decision)


def test_deep_and_wide_formulas():
    assert valid("K_a " * 1000 + "(p & q) -> " + "K_a " * 1000 + "p", "K", seconds=inf)
    assert valid(all_of(f"K_a p{n}" for n in range(2000)).implies(parse("p7")), "T", seconds=inf)


def test_a_countermodel_is_drawn_and_saved(kripke):
    assert (
        kripke("valid", "K_a p -> p", "--logic", "KD45", "--draw", "m.dot", "--save", "m.json", "--expect").status == 1
    )
    assert kripke("check", "m.json", "K_a p & ~p", "--json", "--count").json["worlds"] == 2


@pytest.mark.parametrize(
    ("formula", "meant"),
    [
        *((f"{slip} -> p", "K_a p") for slip in ["Kp", "K(p)", "Ka(p)", "Kap", "K(a, p)"]),
        ("K1p", "K_1 p"),
        ("Cp", "C p"),
        ("KaMbq", "K_a M_b q"),
        ("Kcoin -> coin", "K_a coin"),
        ("Kannp -> K_ann p", "K_ann p"),
        ("Not(p)", "~p"),
        ("True", "true"),
        ("Top", "true"),
        ("Bot", "false"),
    ],
)
def test_an_atom_that_looks_like_an_operator_gets_a_note(formula, meant):
    (note,) = valid(formula).notes
    assert note.endswith(f"write {meant}")
    assert note in repr(satisfiable("q", premises=formula))


def test_notes_are_shown_only_for_slips(kripke):
    assert valid("King & Bob & Mary & Cheryl & Eve & Dan & notes & Knows(a, p) & K_a p & C(p)").notes == ()
    assert "note: Kp is read as one atom" in kripke("valid", "Kp -> p", "--logic", "all").out
    assert len(kripke("valid", "Kp -> p", "--logic", "all", "--json").json["results"][0]["notes"]) == 1


def test_other_ways_to_name_logics_and_agents():
    assert [valid("p", alias).logic for alias in ("KT", "kt45", "B", "D", "KT4")] == ["T", "S5", "KTB", "KD", "S4"]
    assert valid("E p <-> K_a p & K_b p", agents="a, b")
    assert valid("[private{a,b} p] K_b p").formula is after(private("a,b", "p"), "K_b p")
    assert axiom_table("A3", "S5").header[2:] == ["S5"]


def test_a_tableau_names_events_as_formulas_do():
    assert "w1: ¬[(private{a} p)/told] p " in str(valid("[private{a} p] K_a p", "K").tableau)
