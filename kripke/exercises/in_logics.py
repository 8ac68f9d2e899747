"""Exercises about all the models of a logic."""

import re
from collections.abc import Iterable, Sequence

from formulas import syntax as s
from formulas.actions import is_upgrade
from formulas.context import named_agents
from formulas.operators import Agents, FormulaLike
from formulas.slips import one_box
from kripke import reading
from kripke.errors import InputError, commas, plural, unknown
from kripke.exercises.answers import FORMULA, VERDICT, Form, as_verdict, with_notes
from kripke.exercises.exercise import Exercise, Feedback
from kripke.explaining.explanation import brief
from kripke.explicit.systems import PROPERTIES
from kripke.logic.decisions import Formulas, valid
from kripke.logic.logics import COMBINED, Logic, LogicLike, logic_named
from kripke.logic.proofs.checking import check_proof
from kripke.logic.proofs.questions import about_everyone, listed, proof_system, read_together
from kripke.model import Model, structure_of

_UNDECIDED = (
    "An answer with 'given' or an upgrade cannot be checked here, so yours may be right or wrong. Say it without them."
)


def equivalent(
    wanted: FormulaLike,
    logic: LogicLike = "S5",
    *,
    operators: str | None = None,
    depth: int | None = None,
    agents: Agents = None,
) -> Exercise:
    """Ask for a formula that is equivalent to the wanted one. A wrong one gets a model in which they differ.

    `operators`, such as "K M", are all that it may use beside the connectives. `depth` limits how they nest.

    >>> simplify = equivalent("K_a K_a p", depth=1)
    >>> simplify.check("K_a p").correct, simplify.check("K_a K_a p").correct, simplify.check("p").correct
    (True, False, False)
    """
    form, name = Form(operators, depth), logic_named(logic)
    (target,), everyone, _ = read_together([wanted], agents)
    fixed = everyone if about_everyone([target]) and not name.own else agents  # an answer cannot change who that is

    def judge(answer: FormulaLike) -> Feedback:
        (formula, goal), _, notes = read_together([answer, target], fixed)
        if fault := form.fault(formula):
            return Feedback(False, fault)
        if any(isinstance(node, s.ConditionalBelief) or is_upgrade(node) for node in formula.walk()):
            return Feedback(None, _UNDECIDED)
        if decision := valid(formula.iff(goal), logic, agents=fixed):
            return Feedback(True, f"In {name}, your formula says just what was asked.")
        model = decision.countermodel
        assert model is not None
        yours, asked = ("true", "false") if model.holds(formula) else ("false", "true")
        message = f"At w0 in this model of {name}, your formula is {yours}, but what was asked is {asked}."
        # Whether B and K are one box depends on the logic, which only the decision knows.
        notes = [*(note for note in notes if note not in one_box([formula, goal])), *decision.notes]
        notes += _strangers([formula], [goal], everyone)
        return Feedback(False, with_notes(message, notes), model, decision.explain())

    return Exercise(FORMULA, judge)


def validity(
    formula: FormulaLike, logic: LogicLike = "S5", *, premises: Formulas = (), agents: Agents = None
) -> Exercise:
    """Ask whether the formula is valid, or follows from the premises. Either answer gets the countermodel or tableau.

    >>> validity("B_a p -> p", "KD45").check(True).evidence.countermodel
    <Model: 2 worlds; agents a; actual w0>
    """
    decision = valid(formula, logic, premises=premises, agents=agents)

    def judge(answer: object) -> Feedback:
        correct = as_verdict(answer) == bool(decision)
        message = "The tableau closes." if decision else "There is a countermodel."
        return Feedback(correct, message, decision, f"{decision!r}\n{decision.explain()}")

    return Exercise(VERDICT, judge)


def model_of(
    true: Formulas = (),
    logic: LogicLike = "S5",
    *,
    false: Formulas = (),
    max_worlds: int | None = None,
    agents: Agents = None,
) -> Exercise:
    """Ask for a model of the logic, at whose actual world some formulas are true and others false.

    >>> mistaken = Model.from_edges({"u": [], "v": ["p"]}, {"a": [("u", "v"), ("v", "v")]}, actual="u")
    >>> model_of("B_a p", "KD45", false="p").check(mistaken).correct
    True
    >>> model_of("B_a p", "S5", false="p").check(mistaken).message
    'In S5 the relation of a must be reflexive, and yours is not at u: the arrow u → u is missing.'
    """
    system, holding = logic_named(logic), listed(true)
    limit = None if max_worlds is None else reading.whole_number(max_worlds, "max_worlds", least=1)
    formulas, everyone, _ = read_together([*holding, *listed(false)], agents)

    def judge(answer: object) -> Feedback:
        if not isinstance(answer, Model):
            raise InputError(f"expected a Model, but got {reading.shown(answer)}")
        if len(answer.actual) != 1:
            raise InputError(f"choose one actual world, as in actual={next(iter(answer.worlds))!r}")
        if set(everyone) - set(answer.agents) or (about_everyone(formulas) and set(answer.agents) - set(everyone)):
            return Feedback(False, f"The agents must be {commas(everyone)}, and yours are {commas(answer.agents)}.")
        if fault := _outside(system, answer):
            return Feedback(False, fault, answer)
        model = _with_atoms(answer, _atoms(formulas))
        for place, formula in enumerate(formulas):
            if model.holds(formula) != (wanted := place < len(holding)):
                notes = _unknown("atom", answer.atoms, [atom.key for atom in _atoms(formulas)])
                if notes and (unlisted := [atom for atom in model.atoms if atom not in answer.atoms]):
                    notes.append(f"no world of yours lists {commas(unlisted)}, so that is false everywhere")
                message = with_notes(f"{brief(formula)} should be {str(wanted).lower()}.", notes)
                return Feedback(False, message, model.explain(formula))
        if limit is not None and len(model) > limit:
            return Feedback(
                False, f"Your model works, but has {len(model)} worlds. Use at most {plural(limit, 'world')}."
            )
        return Feedback(True, f"This is a model of {system}, and does what was asked.", answer)

    return Exercise("a Model", judge)


def proof_of(goal: FormulaLike, logic: str = "S5", *, premises: Formulas = (), agents: Agents = None) -> Exercise:
    """Ask for a Hilbert proof of the goal, which may assume only the premises. The evidence is the checked Proof.

    >>> proof_of("p -> M_a p", "T").check('''
    ...     1. K_a ~p -> ~p    by A3
    ...     2. p -> M_a p      by PL 1
    ... ''').correct
    True
    """
    system, assumed = proof_system(logic), listed(premises)
    stated, everyone, _ = read_together([goal, *assumed], agents)  # a slip in these is not the student's

    def judge(answer: str) -> Feedback:
        if isinstance(answer, str):  # an unfinished proof may still have the dots
            answer = re.sub(r"(?m)^[ \t]*(?:[0-9]+[.)] +)?(?:\.{3,}|…)[ \t]*$", "", answer)
        proof = check_proof(answer, system, goal=goal, premises=assumed, agents=agents)
        if proof:
            return Feedback(True, "Every line is justified.", proof)
        message = "This is not a proof of the goal."
        if proof.first_bad_line is None:
            message = "Every line so far is right, but the proof is unfinished until it ends in the goal."
        notes = _strangers([line.formula for line in proof.lines], stated, everyone)
        return Feedback(False, with_notes(message, notes), proof)

    return Exercise("the lines of a proof", judge)


def _atoms(formulas: Iterable[s.Formula]) -> list[s.Atom]:
    return list(dict.fromkeys(node for formula in formulas for node in formula.walk() if isinstance(node, s.Atom)))


def _strangers(answer: Sequence[s.Formula], asked: Sequence[s.Formula], agents: Sequence[str]) -> list[str]:
    """Notes on the answer's agents and atoms that the exercise lacks. Any name is legal, so a slip raises no error."""
    used, known = ([atom.key for atom in _atoms(formulas)] for formulas in (answer, asked))
    return [*_unknown("agent", named_agents(answer), agents), *_unknown("atom", used, known)]


def _unknown(kind: str, used: Iterable[str], known: Sequence[str]) -> list[str]:
    return [str(unknown(kind, name, known, "in this exercise")) for name in used if name not in known][:3]


def _with_atoms(model: Model, atoms: Sequence[s.Atom]) -> Model:
    """An atom that no world lists is false everywhere."""
    missing = []
    for atom in atoms:
        try:
            model.read(atom)
        except InputError:
            missing.append(atom.key)
    if not missing:
        return model
    document = model.to_dict()
    return Model.from_dict(document | {"atoms": [*document.get("atoms", ()), *missing]})


def _outside(logic: Logic, model: Model) -> str | None:
    """Why the model does not belong to the logic."""
    frame = model.frame
    for agent in model.agents:
        system = logic.system(agent)
        if agent in structure_of(model).plausibility and system != COMBINED:
            return f"In {system} there is no plausibility order, and {agent} has one."
        for name in PROPERTIES:
            if name in logic.properties(agent) and (worlds := frame.breaks(agent, name)):
                problem = f"In {system} the relation of {agent} must be {name}, and yours is not at {commas(worlds, 3)}"
                return f"{problem}: {_missing_arrow(model, agent, name, next(iter(worlds)))}."
    return None


def _missing_arrow(model: Model, agent: str, lacked: str, u: str) -> str:
    """What the agent's relation needs at a world u where it lacks the property."""
    if lacked == "serial":
        return f"no arrow leaves {u}"
    if lacked == "reflexive":
        return f"the arrow {u} → {u} is missing"
    near = model.possible(agent, u)
    for v in near:
        far = model.possible(agent, v)
        if lacked == "symmetric" and u not in far:
            return f"it has {u} → {v}, but the arrow {v} → {u} is missing"
        if lacked == "transitive" and (w := next((w for w in far if w not in near), None)) is not None:
            return f"it has {u} → {v} and {v} → {w}, but the arrow {u} → {w} is missing"
        if lacked == "euclidean" and (w := next((w for w in near if w not in far), None)) is not None:
            has = f"{u} → {v}" if v == w else f"{u} → {v} and {u} → {w}"
            return f"it has {has}, but the arrow {v} → {w} is missing"
    raise AssertionError(f"the relation is {lacked} at {u}")
