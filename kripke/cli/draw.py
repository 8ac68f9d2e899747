"""kripke draw"""

from pathlib import Path

import click

import games
import viz
from kripke import InputError
from kripke.cli import options, terminal


@click.command()
@click.argument("source")
@click.option("-o", "--output", type=options.PATH, metavar="FILE", required=True, help="An .svg, .png, .pdf or .dot.")
@click.option("-f", "--formula", help="Highlight the worlds where this holds.")
@options.flag("--explain", help="Draw the reason for the formula, not the model.")
@options.at
@click.option("--max-worlds", type=click.IntRange(1), default=32, show_default=True, help="Draw at most this many.")
@options.max_memory
def draw(source: str, output: Path, formula: str | None, explain: bool, at: str | None, max_worlds: int) -> None:
    """Draw a model."""
    if explain and formula is None:
        raise InputError("--explain needs a --formula")
    with terminal.progress_bar():
        situation = games.load(source)
        situation = situation if at is None else situation.at(at)
        if explain and formula is not None:
            diagram = viz.draw(situation.explain(formula))
        else:
            diagram = viz.draw(situation, formula, max_worlds=max_worlds)
        diagram.save(output)
    terminal.say(f"wrote {output}")
