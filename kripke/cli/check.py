"""kripke check"""

import sys
from pathlib import Path

import click

import kripke
from formulas import Formula, FormulaError
from games.sources import is_smcdel
from kripke import InputError, Situation
from kripke.cli import options, terminal
from kripke.cli.answers import Answer
from kripke.files.documents import read_text


@click.command("check")
@options.situation
@click.argument("formulas", metavar="FORMULA...", nargs=-1)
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
    picture: Path | None, no_reduce: bool, expect: bool, file: Path | None, as_json: bool,
) -> None:  # fmt: skip
    """Say whether formulas hold at the actual world, or in all worlds if there is none.

    SOURCE is a file, or a built-in name (see kripke list). With no formula, an SMCDEL file's own queries are answered.
    """
    lines = [line for line in read_text(file).split("\n") if line.strip()[:1] not in ("", "#")] if file else []
    answers = [Answer(text, _read(situation, text, formulas), situation) for text in [*formulas, *lines]]
    answers = answers or _queries_in_source(situation)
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
    return [Answer(query.text, query.formula, query.model, query) for query in file.queries]
