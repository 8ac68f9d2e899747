"""kripke check"""

import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import Any

import click

import games
from formulas import Formula
from kripke import Explanation, InputError, Refusal, Situation, Table, Verdict
from kripke.cli import options, terminal
from kripke.explanation import brief
from kripke.files.documents import read_text


@click.command()
@click.argument("source")
@click.argument("formulas", metavar="FORMULA...", nargs=-1)
@options.at
@options.flag("--count", help="Count the worlds where each formula holds.")
@options.flag("--explain", help="Say why.")
@options.flag("--table", help="Show each subformula at each world of a small model.")
@click.option("--draw", "picture", type=options.PATH, metavar="FILE", help="Draw the reason for the last formula.")
@options.flag("--no-reduce", help="List every world, not just those that the formula tells apart.")
@options.flag("--expect", help="Exit with status 1 if a formula is false.")
@click.option("--formulas", "file", type=options.PATH, metavar="FILE", help="Read more formulas, one per line.")
@options.max_memory
@options.as_json
def check(
    source: str,
    formulas: tuple[str, ...],
    at: str | None,
    count: bool,
    explain: bool,
    table: bool,
    picture: Path | None,
    no_reduce: bool,
    expect: bool,
    file: Path | None,
    as_json: bool,
) -> None:
    """Say whether formulas hold at the actual world, or in all worlds if there is none.

    SOURCE is a file, or a built-in name such as ezelen-deals.
    """
    lines = [line for line in read_text(file).split("\n") if line.strip()[:1] not in ("", "#")] if file else []
    situation = games.load(source)
    situation = situation if at is None else situation.at(at)
    questions = [(text, situation.read(text)) for text in [*formulas, *lines]]
    if not questions:
        raise InputError("give at least one formula, such as 'K_1 has(2, AS)'")
    answers = []
    for text, formula in questions:
        answers.append(_Answer(text, formula))
        with terminal.progress_bar():
            answers[-1].find(situation, count=count, reduce=not no_reduce, explain=explain, table=table)
        if not as_json:
            print(answers[-1].as_text(), flush=True)
        if answers[-1].refused:
            terminal.say(f"refused: {answers[-1].refused}")
    if as_json:
        totals = [answer.verdict.total for answer in answers if answer.verdict is not None]
        worlds = {"worlds": next(iter(totals), None)} if count else {}
        terminal.print_json(worlds | {"results": [answer.as_json(count) for answer in answers]})
    if picture and not answers[-1].refused:
        import viz

        viz.draw(situation.explain(answers[-1].formula)).save(picture)
        terminal.say(f"wrote {picture}")
    if any(answer.refused for answer in answers):
        sys.exit(terminal.OVER_LIMIT)
    if expect and not all(answer.verdict for answer in answers):
        sys.exit(terminal.FALSE)


@dataclass
class _Answer:
    text: str
    formula: Formula
    verdict: Verdict | None = None
    explanation: Explanation | None = None
    table: Table | None = None
    refused: str | None = None

    def find(self, situation: Situation, *, count: bool, reduce: bool, explain: bool, table: bool) -> None:
        try:
            self.verdict = situation.check(self.formula, count=count, reduce=reduce)
            self.explanation = situation.explain(self.formula) if explain else None
            self.table = situation.table(self.formula) if table else None
        except Refusal as refusal:
            self.refused = str(refusal)
        except MemoryError:
            self.refused = terminal.OUT_OF_MEMORY

    def as_text(self) -> str:
        if self.verdict is None:
            return f"refused  {brief(self.text)}"
        more = [str(part) for part in (self.verdict.details or None, self.explanation, self.table) if part is not None]
        return "\n".join(
            [f"{str(self.verdict.holds).lower():5}  {brief(self.text)}", *(indent(m, " " * 7) for m in more)]
        )

    def as_json(self, count: bool) -> dict[str, Any]:
        result: dict[str, Any] = {"formula": self.text, "holds": None, **({"count": None} if count else {})}
        if self.verdict is not None:
            result |= {"holds": self.verdict.holds, "listed": self.verdict.listed, "stood_for": self.verdict.stood_for}
            result |= {"count": self.verdict.count} if count else {}
        if self.explanation is not None:
            result["explanation"] = self.explanation.as_dict()
        if self.table is not None:
            result["table"] = [list(self.table.header), *self.table.rows]
        return result | ({"refused": self.refused} if self.refused else {})
