"""kripke cluedo"""

from dataclasses import replace

import click

from games.catalog.cluedo.record import CluedoRecord
from games.catalog.cluedo.view import CluedoView
from games.loading.sources import load, narrowed
from kripke import InputError
from kripke.cli import options, terminal


@click.group("cluedo")
def command() -> None:
    """Rank the suggestions that a player of Cluedo could make."""


@command.command()
@click.argument("source", metavar="VIEW|RECORD")
@options.turn
@click.option("--player", help="Who is about to suggest.  [default: the view's player]")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, metavar="N", help="Show so many.")
@options.max_memory
@options.in_time
@options.as_json
def suggest(source: str, turn: int | None, player: str | None, top: int, as_json: bool) -> None:
    """Rank a player's suggestions by how much the answer would tell them about the envelope."""
    with terminal.progress_bar():
        situation = narrowed(load(source), turn, None)
        if isinstance(situation, CluedoView) and player in (None, situation.player):
            table = situation.suggestions()
        elif isinstance(situation, CluedoView):
            raise InputError(f"{source} is the view of player {situation.player}, and does not say what {player} saw")
        elif not isinstance(situation, CluedoRecord):
            raise InputError("this needs a record or a view of cluedo; kripke play cluedo makes one")
        elif player is None:
            raise InputError("this is a whole record; say who is about to suggest with --player")
        else:
            table = situation.suggestions(player)
    table = replace(table, rows=table.rows[:top])
    if as_json:
        terminal.print_json({"suggestions": table.as_dicts(), "note": table.caption})
    else:
        print(table)
