"""Exercises about one given model."""

import re
from collections.abc import Iterable
from typing import Any

from formulas import Formula, K
from formulas.operators import FormulaLike, Name
from kripke import reading
from kripke.errors import InputError
from kripke.exercises.answers import FORMULA, VERDICT, Form, as_verdict, with_notes
from kripke.exercises.exercise import Exercise, Feedback
from kripke.explaining.explanation import brief
from kripke.model import Model


def truth(model: Model, formula: FormulaLike) -> Exercise:
    """Ask whether the formula holds in the model. Either answer gets the reason.

    >>> coin = Model.from_observations({"H": ["h"], "T": []}, {"a": []}, actual="H")
    >>> truth(coin, "K_a h").check(False).correct
    True
    """
    asked = _listed(model).read(formula)

    def judge(answer: object) -> Feedback:
        return Feedback(as_verdict(answer) == model.holds(asked), "Here is why.", model.explain(asked))

    return Exercise(VERDICT, judge)


def worlds_where(model: Model, formula: FormulaLike) -> Exercise:
    """Ask for the worlds at which the formula holds. A wrong list gets the reason at one world.

    >>> coin = Model.from_observations({"H": ["h"], "T": []}, {"a": ["h"]})
    >>> worlds_where(coin, "Kw_a h").check(["H"]).message
    'You left out T.'
    """
    asked = _listed(model).read(formula)

    def judge(answer: Any) -> Feedback:
        chosen = _worlds(model, answer)
        if (world := _difference(model, asked, chosen)) is None:
            return Feedback(True, "It holds at just those worlds.")
        message = f"{world} does not belong in the list." if world in chosen else f"You left out {world}."
        return Feedback(False, message, model.explain(asked, at=world))

    return Exercise("a list of the worlds' names, each in quotes", judge)


def true_at(
    model: Model, worlds: Iterable[Name] | Name, *, operators: str | None = None, depth: int | None = None
) -> Exercise:
    """Ask for a formula that holds at just these worlds. `operators` and `depth` are as in `equivalent`.

    >>> coin = Model.from_observations({"H": ["h"], "T": []}, {"a": []})
    >>> true_at(coin, ["H"]).check("M_a h").message
    'Your formula is true at T, where it should be false.'
    """
    wanted, form = _worlds(_listed(model), worlds), Form(operators, depth)

    def judge(answer: FormulaLike) -> Feedback:
        formula = model.read(answer)
        if fault := form.fault(formula):
            return Feedback(False, fault)
        if (world := _difference(model, formula, wanted)) is None:
            return Feedback(True, "Your formula holds at just those worlds.")
        actually, ideally = ("false", "true") if world in wanted else ("true", "false")
        message = f"Your formula is {actually} at {world}, where it should be {ideally}."
        return Feedback(False, message, model.explain(formula, at=world))

    return Exercise(FORMULA, judge)


def announcement(model: Model, goal: FormulaLike, *, by: Name | None = None) -> Exercise:
    """Ask for a true formula after whose announcement the goal holds. If it is said `by` an agent, they must know it.

    What is announced is then that the agent knows it. An answer may also be written as the action, `! f` or `[! f]`.

    >>> coin = Model.from_observations({"H": ["h"], "T": []}, {"a": ["h"], "b": []}, actual="H")
    >>> announcement(coin, "K_b h", by="a").check("h").correct, announcement(coin, "K_b h", by="b").check("h").correct
    (True, False)
    """
    wanted = _listed(model).read(goal)
    if len(model.actual) != 1:
        raise InputError("an exercise on announcements needs a model with one actual world")
    if by is not None:
        model.read(K(by, "true"))

    def judge(answer: FormulaLike) -> Feedback:
        formula, notes = _announced(answer)
        said = model.read(formula) if by is None else K(by, model.read(formula))
        if not model.holds(said):
            message = "Only what is true can be announced." if by is None else f"{by} can announce only what they know."
            return Feedback(False, with_notes(message, notes), model.explain(said))
        after = model.announce(said)
        if after.holds(wanted):
            return Feedback(True, with_notes(f"This is the model after announcing {brief(said)}.", notes), after)
        message = f"After announcing {brief(said)}, {brief(wanted)} is false."
        return Feedback(False, with_notes(message, notes), after.explain(wanted))

    return Exercise(FORMULA, judge)


def _announced(answer: FormulaLike) -> tuple[FormulaLike, list[str]]:
    """The formula, and a note on a leading !. That is the sign of an announcement, but in a formula it is 'not'."""
    if not isinstance(answer, str):
        return answer, []
    text = answer.strip()
    if boxed := re.fullmatch(r"\[\s*!([^][]*)\]", text):
        return boxed[1], []
    if re.match(r"![\s~¬]", text):
        return text[1:].strip(), ["the first ! is read as 'announce'; for 'not', write ~"]
    return answer, ["the first ! is read as 'not'; to announce f, write just f"] if text.startswith("!") else []


def _listed(model: Model) -> Model:
    if not isinstance(model, Model):
        raise InputError(f"expected a Model, but got {reading.shown(model)}; a deal or a game gives one with .model()")
    return model


def _worlds(model: Model, names: Any) -> set[str]:
    listed = [names] if isinstance(names, str | int) else reading.items(names, "the worlds")
    return {model.at(reading.name(name, "a world")).actual[0] for name in listed}


def _difference(model: Model, formula: Formula, worlds: set[str]) -> str | None:
    """The first world at which the formula and the set disagree."""
    holding = model.where(formula)
    return next((world for world in model.worlds if (world in holding) != (world in worlds)), None)
