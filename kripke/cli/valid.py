"""kripke valid"""

import sys
from pathlib import Path
from textwrap import indent
from typing import Any

import click

import games
import kripke
from formulas.parser import read
from kripke import InputError, Refusal
from kripke.cli import options, questions, terminal
from kripke.explaining.explanation import brief
from kripke.logic.decisions import SECONDS, TRUE_BELIEFS, Decision, depends_on_everyone, model_behind, model_noun
from kripke.logic.logics import COMBINED, logics_named


@click.command("valid")
@click.argument("formulas", metavar="FORMULA...", nargs=-1)
@click.option(
    "--logic",
    "logics",
    multiple=True,
    metavar="NAME",
    help="A logic, a list like S5,KD45, all, or one for each agent like a=S5,others=KD45. [default: S5]",
)
@click.option("--premise", "premises", multiple=True, metavar="FORMULA", help="Assume this at the same world.")
@click.option("--global", "global_premises", multiple=True, metavar="FORMULA", help="Assume this at every world.")
@options.flag("--satisfiable", help="Ask whether the formula can be true, not whether it must be.")
@click.option("--agents", metavar="A,B", help="Who E, C and D are about. [default: those named, at least two]")
@click.option("--actions", "source", metavar="SOURCE", help="Take named actions from this source.")
@options.flag("--explain", help="Show the countermodel or the tableau.")
@click.option(
    "--draw", "picture", type=options.PATH, metavar="FILE", help="Draw the last countermodel, or else tableau."
)
@click.option("--save", type=options.PATH, metavar="FILE", help="Save the last countermodel as a model file.")
@questions.files
@options.seconds(SECONDS)
@options.expect
@options.max_memory
@options.as_json
def command(
    formulas: tuple[str, ...], logics: tuple[str, ...], satisfiable: bool, agents: str | None, source: str | None,
    explain: bool, picture: Path | None, save: Path | None, files: tuple[str, ...], expect: bool, as_json: bool,
    **given: Any,
) -> None:  # fmt: skip
    """Decide validity, consequence or satisfiability in K, KD, T, KTB, K4, S4, K45, KD45, S5 or S5+KD45.

    A FORMULA of - stands for the lines of standard input.
    """
    if not (asked := questions.gathered(formulas, files)):
        raise InputError("give at least one formula, such as 'K_a p -> p'")
    systems = [str(logic) for logic in logics_named(logics or "S5")]
    given["agents"] = options.listed(agents) if agents else None
    given["actions"] = games.load(source).actions if source else {}
    for question in asked:  # a slip in the last formula should show before any long work
        with question.located():
            read(question.text, given["agents"] or ())
        if hint := question.file_hint():
            terminal.say(f"note: {hint}")
    decide, key = (kripke.satisfiable, "satisfiable") if satisfiable else (kripke.valid, "valid")
    results, decisions = [], list[Decision]()
    held: list[str] = []  # until the files are written, since a closed pipe ends the command
    try:
        for question in asked:
            text = question.text
            result: dict[str, Any] = {"formula": text, key: dict.fromkeys(systems)}
            found = list[Decision]()
            for system in systems:
                try:
                    with question.located():
                        found.append(decide(text, system, **given))
                except Refusal as refusal:
                    result["refused"] = str(refusal)
            for decision in found:
                result[key][decision.logic], result["agents"] = decision.holds, decision.agents
                if decision.holds is None:
                    result["refused"] = f"{decision.explain()}; allow more with --seconds"
                elif as_json and explain:
                    result.setdefault("evidence", {})[decision.logic] = _evidence(decision)
            if notes := _notes(found):
                result["notes"] = notes
            if not as_json and (picture or save):
                held.append(_as_text(text, systems, found, explain))
            elif not as_json:
                print(_as_text(text, systems, found, explain), flush=True)
            if "refused" in result:
                terminal.say(f"refused: {result['refused']}")
            results.append(result)
            decisions += found
        if picture or save:
            _keep_last_model(decisions, picture, save)
    finally:  # a file that cannot be written must not cost the answers
        if held:
            print("\n".join(held), flush=True)
        if as_json and len(results) == len(asked):
            terminal.print_json({"results": results})
    if any("refused" in result for result in results):
        sys.exit(terminal.OVER_LIMIT)
    if expect and not all(decisions):
        sys.exit(terminal.FALSE)


def _notes(decisions: list[Decision]) -> list[str]:
    notes = dict.fromkeys(note for decision in decisions for note in decision.notes)
    if any(decision.logic in ("KD45", COMBINED) for decision in decisions):
        notes.pop(TRUE_BELIEFS, None)  # the verdicts show that already
    return list(notes)


def _as_text(text: str, systems: list[str], decisions: list[Decision], explain: bool) -> str:
    lines = [brief(text)]
    if decisions and depends_on_everyone(decisions[0]):
        lines[0] += f"    (agents {'; '.join(dict.fromkeys(', '.join(each.agents) for each in decisions))})"
    if explain:
        lines += [f"  {each.verdict} in {each.logic}\n{indent(each.explain(), '    ')}" for each in decisions]
    else:
        for verdict in dict.fromkeys(each.verdict for each in decisions):
            lines.append(f"  {verdict} in {_listed([each.logic for each in decisions if each.verdict == verdict])}")
    if refused := [system for system in systems if all(each.logic != system for each in decisions)]:
        lines.append(f"  refused in {_listed(refused)}" if decisions else "  refused")
    return "\n".join(lines + [f"  note: {note}" for note in _notes(decisions)])


def _listed(logics: list[str]) -> str:
    return ("; " if any("," in logic for logic in logics) else ", ").join(logics)


def _evidence(decision: Decision) -> dict[str, Any]:
    if (model := model_behind(decision)) is not None:
        return {model_noun(decision): model.to_dict(), "smallest": decision.smallest}
    return {"tableau": None if decision.tableau is None else str(decision.tableau)}


def _keep_last_model(decisions: list[Decision], picture: Path | None, file: Path | None) -> None:
    last = next((decision for decision in reversed(decisions) if model_behind(decision) is not None), None)
    if last is None or (model := model_behind(last)) is None:
        proved = [decision for decision in decisions if decision.holds is not None]
        if file or not proved:
            terminal.say("there is no model to write")
        if picture and proved:
            terminal.draw(proved[-1], picture)
        return
    if file:
        model.save(file)
        terminal.say(f"wrote {file}")
    if picture:
        terminal.draw(last, picture)
