"""kripke replay"""

from pathlib import Path

import click

import games
import viz
from games.catalog.names import is_game
from games.loading.sources import assumed, narrowed
from kripke import InputError
from kripke.cli import options, terminal


@click.command("replay")
@click.argument("source", metavar="RECORD|GAME")
@click.option("-o", "--output", type=options.PATH, metavar="PAGE", default="replay.html", show_default=True)
@options.watch
@options.model
@options.rules
@options.assuming
@options.how_to_play
@options.max_memory
@options.in_time
def command(
    source: str, output: Path, watch: tuple[str, ...], model: str | None, game: str | None,
    players: int | None, settings: tuple[str, ...], seed: int, agents: str,
    assume: str | None, noise: str, convention: tuple[str, ...],
) -> None:  # fmt: skip
    """Write a page on which to step through a game, and see what everyone knows.

    Give a record, a player's view, or a game to play first. --model says what the watched formulas are about.
    """
    record: games.Record | games.View
    with terminal.progress_bar():
        if is_game(source):
            record = games.play(options.game_with(source, players, settings), seed, agents=agents)
        elif players or settings or seed or agents:
            raise InputError("--seed, --players, --set and --agents are for playing a game, and this is a record")
        elif isinstance(loaded := games.load(source, game), games.Record | games.View):
            record = loaded
        else:
            raise InputError(f"{source} is no game and no record; kripke explore shows a model")
        viz.replay(narrowed(assumed(record, assume, noise, convention), None, model), *watch).save(output)
    terminal.say(f"wrote {output}")
