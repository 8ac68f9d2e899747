"""kripke crew"""

import sys
from pathlib import Path

import click

from games.crew.record import SECONDS, CrewRecord
from kripke import InputError, Refusal, Situation
from kripke.cli import options, terminal
from kripke.errors import listing


@click.group("crew")
def command() -> None:
    """Solve a mission of The Crew, or rank a player's signals."""


@command.command()
@options.record
@options.flag("--quick-draft", help="Draft by matching, which is a guess, and then solve that draft.")
@click.option("-o", "--output", type=options.PATH, metavar="RECORD", help="Save the winning line as a record.")
@options.seconds(SECONDS)
@options.as_json
def solve(situation: Situation, quick_draft: bool, output: Path | None, seconds: float, as_json: bool) -> None:
    """Find a winning line with all hands open, or prove that there is none. Tasks without a player are drafted."""
    record = _mission(situation)
    if quick_draft:
        if (drafted := record.quick_draft()) is None:
            raise Refusal("the matching finds no draft; without --quick-draft the search is exact")
        record = drafted
        terminal.say(f"drafted by matching: {listing(record.tasks, 36)}")
    solution = record.solve(seconds=seconds)
    terminal.print_json(solution.as_dict()) if as_json else print(solution)
    if output and solution.record:
        solution.record.save(output)
        terminal.say(f"wrote {output}")
    if solution.solvable is None:
        sys.exit(terminal.OVER_LIMIT)


@command.command()
@options.record
@click.option("--player", required=True, help="Who is about to communicate.")
@options.as_json
def signals(situation: Situation, player: str, as_json: bool) -> None:
    """Rank a player's legal signals by how much each tells the others about the task cards."""
    table = _mission(situation).signals(player)
    terminal.print_json({"signals": table.as_dicts()}) if as_json else print(table)


def _mission(situation: Situation) -> CrewRecord:
    if not isinstance(situation, CrewRecord):
        raise InputError("this needs a record of crew; kripke play crew makes one")
    return situation
