"""kripke check"""

import sys
from pathlib import Path

import click

import kripke
from formulas import Formula, FormulaError
from kripke import InputError, Situation
from kripke.cli import options, terminal
from kripke.cli.answers import Answer
from kripke.files.documents import read_text
from kripke.smcdel.detection import is_smcdel


@click.command("check")
@options.situation
@click.argument("formulas", metavar="FORMULA...", nargs=-1)
@options.flag("--timeline", help="Answer at every turn of a record.")
@options.flag("--count", help="Count the worlds where each formula holds.")
@options.flag("--where", help="Say where each formula holds, with a short condition.")
@options.flag("--explain", help="Say why.")
@options.flag("--table", help="Show each subformula at each world of a small model.")
@click.option("--draw", "picture", type=options.PATH, metavar="FILE", help="Draw the reason for the last formula.")
@options.flag("--no-reduce", help="List every world, not just those that the formula tells apart.")
@options.expect
@click.option("--formulas", "file", type=options.PATH, metavar="FILE", help="Read more formulas, one per line.")
@options.as_json
def command(
    situation: Situation, formulas: tuple[str, ...], count: bool, where: bool, explain: bool, table: bool,
    picture: Path | None, no_reduce: bool, expect: bool, file: Path | None, timeline: bool, as_json: bool,
) -> None:  # fmt: skip
    """Say whether formulas hold at the actual world, or in all worlds if there is none.

    SOURCE is a file, or a built-in name (see kripke list). With no formula, an SMCDEL file's own queries are answered.
    """
    lines = [line for line in read_text(file).split("\n") if line.strip()[:1] not in ("", "#")] if file else []
    answers = [Answer(text, _read(situation, text, formulas), situation) for text in [*formulas, *lines]]
    answers = answers or _queries_in_source(situation)
    if timeline:
        if count or where or explain or table or picture or no_reduce:
            raise InputError("--timeline gives only verdicts; choose a --turn for counts, reasons and pictures")
        _timeline(situation, [answer.formula for answer in answers], expect, as_json)
        return
    for answer in answers:
        with terminal.progress_bar():
            answer.find(count=count, where=where, reduce=not no_reduce, explain=explain, table=table)
        if not as_json:
            print(answer.as_text(), flush=True)
        if answer.refused:
            terminal.say(f"refused: {answer.refused}")
    if as_json:
        totals = [answer.verdict.total for answer in answers if answer.verdict is not None]
        worlds = {"worlds": next(iter(totals), None)} if count else {}
        terminal.print_json(worlds | {"results": [answer.as_json(count) for answer in answers]})
    if picture and answers and not answers[-1].refused:
        terminal.draw(answers[-1].situation.explain(answers[-1].formula), picture)
    if any(answer.refused for answer in answers):
        sys.exit(terminal.OVER_LIMIT)
    if expect and not all(answer.verdict for answer in answers if answer.states is None):
        sys.exit(terminal.FALSE)


def _timeline(situation: Situation, formulas: list[Formula], expect: bool, as_json: bool) -> None:
    from games.turns import Turns

    if not isinstance(situation, Turns):
        raise InputError("--timeline needs a game record, without --after; kripke play makes one")
    with terminal.progress_bar():
        timeline = situation.timeline(*formulas)
    terminal.print_json(timeline.as_dict()) if as_json else print(timeline)
    for reason in timeline.refusals.values():
        terminal.say(f"refused: {reason}")
    if timeline.refusals:
        sys.exit(terminal.OVER_LIMIT)
    if expect and not all(map(all, timeline.answers.values())):
        sys.exit(terminal.FALSE)


def _read(situation: Situation, text: str, words: tuple[str, ...]) -> Formula:
    try:
        return situation.read(text)
    except FormulaError as error:
        if len(words) > 1 and error.position == len(text) and " " not in text:
            raise FormulaError(f"{error.problem} (put each formula in quotes)", text, error.position) from None
        raise


def _queries_in_source(situation: Situation) -> list[Answer]:
    given = click.get_current_context().params
    if not is_smcdel(given["source"]):
        raise InputError(f"give at least one formula, such as 'K_{next(iter(situation.agents), 1)} p'")
    if given["at"] or given["after"]:
        raise InputError("--at and --after need a formula: an SMCDEL file's own queries start from its own model")
    file = kripke.SmcdelFile.load(given["source"])
    if not file.queries:
        raise InputError("the file has no queries; give a formula, or add a VALID?, TRUE? or WHERE? to it")
    return [Answer(query.text, query.formula, query.model, query) for query in file.queries]
