"""kripke simulate"""

from pathlib import Path

import click

import games
from kripke.cli import options, terminal


@click.command("simulate")
@options.playing
@click.option("-n", "--games", "number", type=click.IntRange(1), default=1000, show_default=True, help="How many.")
@click.option("--plot", type=options.PATH, metavar="FILE", help="Plot lengths and wins, as .svg, .png or .pdf.")
@options.workers
@options.as_json
def command(game: games.Game, seed: int, agents: str, number: int, plot: Path | None, as_json: bool) -> None:
    """Play many seeded games, and report their lengths and the wins by strategy, with 95% intervals."""
    with terminal.progress_bar():
        simulation = games.simulate(game, number, seed=seed, agents=agents)
    terminal.print_json(simulation.as_dict()) if as_json else print(simulation)
    if plot:
        import viz

        viz.plot(simulation).save(plot)
        terminal.say(f"wrote {plot}")
