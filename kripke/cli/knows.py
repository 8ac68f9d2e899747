"""kripke knows"""

import click

from games.records.turns import Turns
from kripke import InputError, Situation, Table
from kripke.cli import options, terminal


@click.command("knows")
@options.in_time
@options.situation
@click.option("--player", help="Show only this player.")
@options.as_json
def command(situation: Situation, player: str | None, as_json: bool) -> None:
    """Show what each player knows, rules out and considers possible at one turn of a record."""
    if not isinstance(situation, Turns):
        raise InputError("knows needs a game record, without --after; kripke play makes one")
    with terminal.progress_bar():
        panel = situation.knows(player)
    if not as_json:
        print(panel)
    elif isinstance(panel, Table):
        terminal.print_json({"turn": situation.turn, "players": panel.as_dicts()})
    else:
        terminal.print_json(panel.as_dict())
