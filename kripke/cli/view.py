"""kripke view"""

from pathlib import Path

import click

import games
from kripke import InputError
from kripke.cli import options, terminal
from kripke.formats import documents


@click.command("view")
@click.argument("source", metavar="RECORD")
@click.option("--player", required=True, help="Whose view.")
@click.option("-o", "--output", type=options.PATH, metavar="FILE", help="As .json or .toml.  [default: print JSON]")
@options.turn
@options.rules
@options.max_memory
@options.in_time
def command(source: str, player: str, output: Path | None, turn: int | None, game: str | None) -> None:
    """Write a record as one player saw it, with everything else left out."""
    with terminal.progress_bar():
        if not isinstance(loaded := games.load(source, game), games.Record | games.View):
            raise InputError(f"{source} is no record; kripke play makes one")
        loaded = loaded if turn is None else loaded.at_turn(turn)
        view = loaded.view(player) if isinstance(loaded, games.Record) else loaded
    if view.player != player.strip():
        raise InputError(f"{source} is the view of player {view.player}, and does not say what {player} saw")
    if output is None:
        print(documents.as_json(view.to_dict()))
    else:
        view.save(output)
        terminal.say(f"wrote {output}")
