from functools import partial
from itertools import product
from math import inf
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formulas import after, all_of, parse, private
from formulas import syntax as s
from kripke import InputError, Model, Refusal, axiom_table, satisfiable, valid
from kripke.explicit.systems import SYSTEMS
from kripke.logic import search
from kripke.logic.equivalences import unfolded
from kripke.logic.logics import COMBINED, Logic, logic_named
from kripke.logic.problems import Problem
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


def test_sharing_worlds_and_restarting_change_no_verdict():
    shared, find = [], search._Index.find

    def finding(*arguments):
        shared.append(found := find(*arguments))
        return found

    @given(problems(), logics)
    def agrees(problem, logic):
        formula, everywhere = problem
        ask = partial(satisfiable, formula, logic, global_premises=everywhere, agents=AGENTS, seconds=inf)
        with mock.patch.object(search, "_FIRST_PATIENCE", 0), mock.patch.object(search._Index, "find", finding):
            found = ask()
        with mock.patch.object(search._Index, "find", return_value=None):
            assert found.holds == ask().holds

    agrees()
    assert any(shared)


def test_families_that_need_the_shortcuts():
    """The first has a tree of 2^24 worlds, most of which fit. In the second, a few worlds can meet all demands."""
    level = "(l{0} -> M_a (l{1} & p{1}) & M_a (l{1} & ~p{1})) & (p{0} -> K_a p{0}) & (~p{0} -> K_a ~p{0})".format
    laws = [
        " & ".join([level(n, n + 1), *(f"(p{m} -> K_a p{m}) & (~p{m} -> K_a ~p{m})" for m in range(n))])
        for n in range(24)
    ]
    tree = all_of(parse("K_a " * n + f"({law})") for n, law in enumerate(laws))
    assert valid((tree & "l0").implies("M_a " * 24 + "(p1 & ~p2 & p3)"), "K", seconds=inf).holds
    assert satisfiable(all_of(f"K_a M_a p{n} & K_a M_a ~p{n}" for n in range(24)), "S4", seconds=inf).holds


@given(st.data(), st.lists(formulas(), min_size=1, max_size=4), logics)
def test_what_holds_in_a_model_is_satisfiable_in_as_few_worlds(data, parts, logic):
    slow = textbook.from_document(data.draw(strategies.documents(4, [logic], AGENTS)))
    true_here = all_of(f if "w0" in slow.where(f) else ~f for f in parts)
    everywhere = [f for f in parts if slow.where(f) == slow.worlds]
    assert len(satisfiable(true_here, logic, global_premises=everywhere, agents=AGENTS).model) <= len(slow.worlds)


@given(formulas((*WITHOUT_C, "D", "D")), strategies.documents(4, agents=AGENTS))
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


def relations_of(modal, logic):
    if isinstance(modal, s.Distributed):
        return modal.group or AGENTS
    apart = isinstance(modal, s.Believes) and isinstance(logic, Logic) and logic.system(modal.agent) == COMBINED
    return [f"B({modal.agent})" if apart else modal.agent]


def check_arrow(line, above, arrows, logic):
    """`logic` is a Logic, or the properties that all agents have."""
    *given, (relation, w, v) = arrows
    if relation.startswith("B("):
        properties = {"serial"}
    else:
        properties = logic.properties(relation) if isinstance(logic, Logic) else logic
    if line.rule.endswith("world") and line.uses:
        assert relation in relations_of(negation(above[line.uses[0]].formula) if "¬" in line.rule else
                                        above[line.uses[0]].formula, logic)  # fmt: skip
        assert above[line.uses[0]].world == w
    if line.rule.endswith("a new world"):
        assert all(v != each.world and v not in (each.arrow or ()) for each in above.values())
        assert line.uses or "serial" in properties
    elif line.rule == "¬D: the same world":
        assert given[0][1:] == (w, v) and above[line.uses[1]].uses == line.uses[:1]
    elif line.rule == "what is plausible is possible":
        assert given == [(f"B({relation})", w, v)]
    elif line.rule == "beliefs are known":
        assert given == [(relation[2:-1], w, given[0][2]), (relation, given[0][2], v)]
    else:
        assert all(each[0] == relation for each in given)
        assert (w, v) in textbook.closure([each[1:] for each in given], [w], properties - {"serial"})


def check_line(line, above, assumed, everywhere, properties):
    used = [above[number] for number in line.uses]
    arrows = [(each.arrow[0], each.world, each.arrow[1]) for each in [*used, line] if each.arrow]
    if line.arrow:
        check_arrow(line, above, arrows, properties)
    elif not used:
        assert line.formula in everywhere or (line.world == "w0" and line.formula in assumed)
    elif arrows:
        (_, w, v), modal = arrows[0], used[0].formula
        negated = isinstance(modal, s.Not)
        core = modal.operand if negated else modal
        assert (used[0].world, line.world) == (w, v) and line.formula is (~core.operand if negated else core.operand)
        needed = {(relation, w, v) for relation in relations_of(core, properties)}
        if isinstance(core, s.Possible) == negated:
            assert set(arrows) == needed
        else:
            assert set(arrows) <= needed and used[1].uses == (used[0].number,)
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
        ("K_a p & K_b (p -> q) -> D q", "K KD T KTB K4 S4 K45 KD45 S5"),
        ("~D false", "T KTB S4 S5"),
        ("~D{a,b} p -> D{a,b,c} ~D{a,b} p", "K45 KD45 S5"),
        ("D{a} p -> M_a p", "KD T KTB S4 KD45 S5"),
        ("K_a (D p -> p)", "T KTB S4 S5"),
        ("D (D p -> p)", "T KTB S4 K45 KD45 S5"),
        ("[private{a} p] D{a,b} false", "K KD T KTB K4 S4 K45 KD45 S5"),
        ("[private{a} p] K_a p & (~K_b p -> [private{a} p] ~K_b p)", "K KD T KTB K4 S4 K45 KD45 S5"),
        ("[lie{a} p] (B_a p & ~p)", "K KD T KTB K4 S4 K45 KD45 S5"),
    ],
)
def test_known_laws(formula, logics):
    assert [logic for logic in SYSTEMS if valid(formula, logic)] == logics.split()


POOLED = ("not", "not", "and", "implies", "K", "M", "B", "B", "D", "D", "D")
systems = st.sampled_from([*SYSTEMS, COMBINED, COMBINED, COMBINED])
by_agent = systems.map(lambda system: {"others": system}) | st.fixed_dictionaries({"a": systems, "others": systems})
fewer = settings(max_examples=settings().max_examples // 2)


def decided(formula, logic, **given):
    """None only for the two refusals that the manual names."""
    try:
        return satisfiable(formula, logic, seconds=inf, **given)
    except Refusal as refusal:
        assert "B after an update" in str(refusal) or (len(set(logic.values())) > 1 and "about D" in str(refusal))
        return None


def confirm(model, formula, logic, everywhere=()):
    slow, logic = textbook.from_model(model), logic_named(logic)
    relations = model.to_dict()["relations"]
    slow.rank = lambda agent, world: relations[agent].get("plausibility", {}).get(world, 0)
    for agent, R in slow.successors.items():
        assert textbook.has_properties(textbook.Kripke(slow.worlds, {agent: R}, None), logic.properties(agent))
        assert logic.system(agent) == COMBINED or "plausibility" not in relations[agent]
    assert "w0" in slow.where(formula) and slow.where(all_of(everywhere)) == slow.worlds


@fewer
@given(problems((*POOLED, "C", "box", "tell", "act")), by_agent)
def test_models_with_d_and_belief_are_confirmed_and_none_is_missed(problem, logic):
    formula, everywhere = problem
    if (found := decided(formula, logic, global_premises=everywhere, agents=AGENTS)) is not None:
        assert found or found._problem._model_of_size(3, Deadline(inf)) is None
        for model in [found._found, found.model] if found else []:
            confirm(model, formula, logic, everywhere)


@fewer
@given(st.data(), st.lists(formulas((*POOLED, "C")), min_size=2, max_size=5), by_agent)
def test_what_holds_with_d_and_belief_is_satisfiable_in_as_few_worlds(data, parts, written):
    worlds, logic, relations = st.sampled_from("uvw"), logic_named(written), {}
    for agent in AGENTS:
        edges = data.draw(st.lists(st.tuples(worlds, worlds), max_size=3))
        ranks = data.draw(st.dictionaries(worlds, st.integers(0, 2))) if logic.system(agent) == COMBINED else {}
        relations[agent] = {"edges": textbook.closure(edges, "uvw", logic.properties(agent)), "plausibility": ranks}
    values = {world: {atom: data.draw(st.booleans()) for atom in "pq"} for world in "uvw"}
    slow = textbook.from_document({"worlds": values, "relations": relations})
    true_here = all_of(f if "u" in slow.where(f) else ~f for f in parts)
    everywhere = [f for f in parts if slow.where(f) == slow.worlds]
    assert len(satisfiable(true_here, written, global_premises=everywhere, agents=AGENTS).model) <= 3


@fewer
@given(problems((*POOLED, "box", "tell")), by_agent)
def test_every_tableau_with_d_and_belief_is_a_proof(problem, logic):
    formula, everywhere = problem
    found = decided(formula, logic, global_premises=everywhere, agents=AGENTS)
    if found is not None and not found:
        found._seconds = 1
        if found.tableau is None:
            assert "lines" in found.explain() or "no answer" in found.explain()
        else:
            assert check_tableau(found.tableau, {}, [formula], everywhere, logic_named(logic)) == []


@pytest.mark.parametrize("logic", [*SYSTEMS, COMBINED, "a=S5,others=KD45"])
def test_copies_keep_relations_apart(logic):
    """Each agent sees a world with the other value of p, and no two see the same one."""
    text = "(p -> M_a ~p & M_b ~p & D{a,b} p) & (~p -> M_a p & M_b p & D{a,b} ~p) & ~D{b,c} false"
    formula, checks = parse(f"C* ({text}) & B_a q"), []
    solved_by = Problem._solved_by

    def check(problem, model):
        checks.append(model)
        return len(checks) > 1 and solved_by(problem, model)

    with mock.patch.object(Problem, "_smallest", return_value=None), mock.patch.object(Problem, "_solved_by", check):
        confirm(satisfiable(formula, logic)._found, formula, logic)


@pytest.mark.parametrize(
    ("formula", "logic", "holds"),
    [
        ("K_b K_a p -> K_b p", "a=S5,b=KD45", True),
        ("K_a K_b p -> K_a p", "a=S5,b=KD45", False),
        ("K_c p -> p", "a=K", True),
        ("K_c p -> p", "a = S5, others = K", False),
        ("C p -> p", {"ann": "KD45", "bob": "KD45"}, False),
        ("K_1 p -> p", {1: "KD45"}, False),
        ("K_b (D p -> p)", "a=S5,b=KD45", True),
        ("K_a (D p -> p)", "a=S5,b=KD45", False),
        ("K_a p -> B_a p", COMBINED, True),
        ("B_a p -> K_a B_a p", "s5 + kd45", True),
        ("~B_a p -> B_a ~B_a p", COMBINED, True),
        ("~B_a false", COMBINED, True),
        ("B_a K_a p -> p", COMBINED, True),
        ("B_a p -> D B_a p", COMBINED, True),
        ("B_a p -> B_a K_a p", COMBINED, False),
        ("[! B_a p] K_b p", COMBINED, False),
        ("(B_a p -> K_a p) & (B_b p -> K_b p)", "a=S5+KD45,b=K", False),
    ],
)
def test_known_laws_of_agents_with_their_own_logics(formula, logic, holds):
    found = valid(formula, logic)
    assert found.holds == holds
    if holds:
        assert check_tableau(found.tableau, {}, [~found.formula], [], logic_named(logic)) == []
    else:
        confirm(found.countermodel, ~found.formula, logic)


def test_what_is_refused_with_d_and_belief(kripke):
    with pytest.raises(Refusal, match="B after an update"):
        valid("[! p] B_a p", COMBINED)
    for formula, name in ("B_a(p given p)", "conditional belief"), ("[radical p] B_a p", "upgrades"):
        with pytest.raises(Refusal, match=f"not for {name}"):
            valid(formula, COMBINED)
    with (
        mock.patch("kripke.logic.unravelling._MOST_COPIES", 0),
        mock.patch("kripke.logic.problems._TRIED_BRIEFLY", 4),
        pytest.raises(Refusal, match="about D"),
    ):
        satisfiable("C* (M_b true & D false)", "a=T,b=K4")  # it has only infinite models
    done = kripke("valid", "[! p] B_a p", "--logic", "S5,S5+KD45", "--json")
    assert (done.status, done.json["results"][0]["valid"]) == (3, {"S5": True, COMBINED: None})


@pytest.mark.parametrize(
    ("logic", "problem"),
    [
        ("a=S5,KD45", "'KD45' must say whose"),
        ("a=", "must say whose"),
        ("*=K", "others=K"),
        ("a=S5,a=K", "two logics"),
        ("a=all", "unknown logic 'all'"),
        ("S4+KD45", "nearest is 'S5\\+KD45'"),
        ("c=K", "unknown agent 'c'"),
    ],
)
def test_slips_in_a_logic(logic, problem):
    with pytest.raises(InputError, match=problem):
        valid("K_a p", logic, agents="a,b")


def test_logics_by_agent_on_the_command_line(kripke):
    done = kripke(
        "valid", "K_a p & K_b q -> p", "--logic", "a=kt,others=K", "--logic", "a=K", "--logic", "K,S5", "--json"
    )
    assert done.json["results"][0]["valid"] == {"a=T,others=K": True, "a=K": False, "K": False, "S5": True}
    assert "no logic is given for b" in done.json["results"][0]["notes"][0]
    table = axiom_table("T", [{"a": "KD45"}, COMBINED])
    assert (table["T", "a=KD45"], table["T", COMBINED]) == (False, True)


def test_notes_point_to_the_logic_with_both_boxes():
    assert all(COMBINED in valid(formula).notes[0] for formula in ("B_a p -> K_a p", "B_a p -> p"))
    assert valid("B_a p -> K_a p", COMBINED).notes == valid("K_b (B_a p -> K_a p)", "a=S5+KD45,b=K").notes == ()


def test_a_scheme_with_d_on_a_frame():
    frame = Model.from_edges({"u": [], "v": []}, {"a": [("u", "u"), ("u", "v")], "b": [("u", "u")]}).frame
    assert frame.validates("D p <-> K_b p") and not frame.validates("D p -> K_a p")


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
    for formula, name in ("Kv_a x", "Kv"), ("P_a(p) >= 0", "P"), ("x = x", "numbers"):
        with pytest.raises(Refusal, match=f"K, B, M.*not for {name}"):
            valid(formula)
    done = kripke("valid", "Kv_a x", "p -> p", "--json")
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
