"""kripke play"""

from pathlib import Path

import click

import games
from kripke.cli import options, terminal


@click.command("play")
@options.playing
@click.option("-o", "--output", type=options.PATH, metavar="RECORD", help="Save the record, as .json or .toml.")
@options.as_json
def command(game: games.Game, seed: int, agents: str, output: Path | None, as_json: bool) -> None:
    """Play one seeded game, and print it move by move.

    GAME is a built-in game (see kripke list), or a Python file with a game of your own.
    """
    with terminal.progress_bar():
        record = games.play(game, seed, agents=agents)
    if output:
        record.save(output)
    if as_json:
        terminal.print_json({"record": record.to_dict(), "story": record.story, "payoffs": record.payoffs})
    else:
        print(*(f"{turn:3}  {words}" for turn, words in enumerate(record.story)), record.result, sep="\n")
    if output:
        terminal.say(f"wrote {output}")
