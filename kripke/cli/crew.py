"""kripke crew"""

import sys
from functools import partial
from pathlib import Path

import click

from games.catalog.crew.record import SECONDS, CrewRecord
from games.loading.sources import load, narrowed
from kripke import InputError, Refusal
from kripke.cli import many, options, terminal
from kripke.errors import commas


@click.group("crew")
def command() -> None:
    """Solve a mission of The Crew, or rank a player's signals."""


@command.command()
@click.argument("records", metavar="RECORD...", nargs=-1, required=True)
@options.turn
@options.flag("--quick-draft", help="Draft by matching, which is a guess, and then solve that draft.")
@click.option("-o", "--output", type=options.PATH, metavar="RECORD", help="Save the winning line as a record.")
@options.seconds(SECONDS)
@options.workers
@options.as_json
def solve(
    records: tuple[str, ...], turn: int | None, quick_draft: bool, output: Path | None, seconds: float, as_json: bool
) -> None:
    """Find a winning line with all hands open, or prove that there is none. Tasks without a player are drafted."""

    def solved(record: CrewRecord) -> many.Outcome:
        if (drafted := record.quick_draft() if quick_draft else record) is None:
            raise Refusal("the matching finds no draft; without --quick-draft the search is exact")
        solution = drafted.solve(seconds=seconds)
        if output and solution.record:
            solution.record.save(output)
            terminal.say(f"wrote {output}")
        note = f"drafted by matching: {commas(drafted.tasks, 36)}\n" if drafted is not record else ""
        status = terminal.OVER_LIMIT if solution.solvable is None else 0
        return many.Outcome(f"{note}{solution}", solution.as_dict(), status)

    sources = [source for each in records for source in many.sources_in(each) or [each]]
    if sources != [records[0]]:
        if output:
            raise InputError("--output takes one record")
        many.run(sources, partial(_mission, turn=turn), solved, as_json)
    outcome = solved(_mission(sources[0], turn))
    terminal.print_json(outcome.data) if as_json else print(outcome.text)
    sys.exit(outcome.status)


@command.command()
@click.argument("record")
@options.turn
@click.option("--player", required=True, help="Who is about to communicate.")
@options.as_json
def signals(record: str, turn: int | None, player: str, as_json: bool) -> None:
    """Rank a player's legal signals by how much each tells the others about the task cards."""
    table = _mission(record, turn).signals(player)
    terminal.print_json({"signals": table.as_dicts()}) if as_json else print(table)


def _mission(source: str, turn: int | None) -> CrewRecord:
    if not isinstance(situation := narrowed(load(source), turn, None), CrewRecord):
        raise InputError("this needs a record of crew; kripke play crew makes one")
    return situation
