"""Checking a proof, line by line."""

import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress

from formulas import syntax as s
from formulas.operators import Agents, FormulaLike
from kripke.errors import InputError, commas
from kripke.explaining.explanation import brief
from kripke.formats.documents import read_text
from kripke.logic.decisions import SECONDS, Validity, valid
from kripke.logic.proofs.instances import SCHEMES
from kripke.logic.proofs.proof import Proof, ProofLine
from kripke.logic.proofs.questions import listed, proof_system, read_together
from kripke.logic.proofs.rules import Rules
from kripke.logic.proofs.steps import Reason, steps_of
from kripke.reading import shown, within
from kripke.runtime.limits import Deadline, if_it_fits

_COUNTERMODELS = 5  # for the first faults; later ones are often the same slip again
Claim = tuple[int, s.Formula, Reason]


def check_proof(
    proof: str | os.PathLike[str],
    logic: str = "S5",
    *,
    goal: FormulaLike | None = None,
    premises: Iterable[FormulaLike] | FormulaLike | None = None,
    agents: Agents = None,
    seconds: float = SECONDS,
) -> Proof:
    """Check a Hilbert proof, given as its text or as a Path. Each line has a number, a formula and a reason.

    With a `goal`, the proof must end in it. It may assume only the `premises`: by default none if there is a goal,
    and otherwise any. `agents` is who E and C are about. Raises Refusal if `seconds` run out.

    >>> check_proof('''
    ...     1. K_a ~p -> ~p    by A3
    ...     2. p -> M_a p      by PL 1
    ... ''', "T").holds
    True
    >>> check_proof("1. K_a p -> p    by A3", "KD45").lines[0].fault
    'KD45 lacks the axiom A3, which needs reflexive relations'
    """
    logic, deadline = proof_system(logic), Deadline(seconds)
    if not isinstance(proof, str | os.PathLike):
        raise InputError(f"expected the text of a proof, or a Path, but got {shown(proof)}")
    text = proof if isinstance(proof, str) else read_text(proof)
    with nullcontext() if isinstance(proof, str) else within(proof), deadline.enforced():
        steps = steps_of(text)
    assumed, goals = listed(() if premises is None else premises), [] if goal is None else [goal]
    formulas, everyone, notes = read_together([*(step.formula for step in steps), *assumed, *goals], agents)
    claims = [(step.number, formula, step.reason) for step, formula in zip(steps, formulas, strict=False)]
    allowed = None if premises is None and goal is None else formulas[len(steps) : len(steps) + len(assumed)]
    lines = checked(claims, logic, everyone, allowed, deadline)
    wanted, fault = formulas[-1] if goals else None, None
    same = Rules(logic, everyone, deadline).same
    if wanted is not None and not same(wanted, lines[-1].formula):
        fault = f"the last line is not the goal, {brief(wanted)}"
        if reached := [line.number for line in lines if same(wanted, line.formula)]:
            fault += f"; line {reached[0]} is, so stop there"
    decisions = _decisions(lines, logic, everyone, allowed, deadline.remaining())
    return Proof(lines, logic, everyone, tuple(notes), fault, decisions)


def checked(
    claims: Sequence[Claim], logic: str, agents: Sequence[str], allowed: Sequence[s.Formula] | None, deadline: Deadline
) -> tuple[ProofLine, ...]:
    """`allowed` are the premises, or None if anything may be assumed."""
    rules, numbers = Rules(logic, agents, deadline), {number for number, _, _ in claims}
    lines: dict[int, ProofLine] = {}
    for number, formula, (rule, uses) in claims:
        cited = [lines[use] for use in uses if use in lines]
        fault: str | None
        if (stray := next((use for use in uses if use not in lines), None)) is None:
            fault = rules.fault(formula, rule, cited)
        elif stray in numbers:
            fault = "a line cannot cite itself" if stray == number else f"line {stray} comes later; cite earlier lines"
        else:
            fault = f"there is no line {stray}"
        premises = sorted({premise for line in cited for premise in line.premises})
        if rule == "premise":
            premises = [number]
            if allowed is not None and not any(rules.same(formula, each) for each in allowed):
                fault = f"the only premises are {commas(map(brief, allowed))}" if allowed else "no premises are allowed"
        accepted = fault is None and all(line.accepted for line in cited)
        lines[number] = ProofLine(number, formula, rule, uses, tuple(premises), accepted, fault)
    return tuple(lines.values())


def _decisions(
    lines: Sequence[ProofLine], logic: str, agents: Sequence[str], allowed: Sequence[s.Formula] | None, seconds: float
) -> dict[int | None, Validity]:
    """For the first lines at fault, whether any proof could reach them. This is an extra, so it may be left out."""
    premises = [line.formula for line in lines if line.rule == "premise"] if allowed is None else allowed
    faulty = [line for line in lines if line.fault and line.rule != "premise"][:_COUNTERMODELS]
    found: dict[int | None, Validity] = {}
    for line in faulty:
        given, share = [] if line.rule in ("A1", *SCHEMES) else premises, seconds / len(faulty)
        with if_it_fits(), suppress(InputError):  # an action that is only a name is no error in a proof
            found[line.number] = valid(line.formula, logic, premises=given, agents=agents or None, seconds=share)
    return {number: decision for number, decision in found.items() if decision.holds is not None}
