"""kripke draw"""

from pathlib import Path

import click

from kripke import InputError, Situation
from kripke.cli import options, terminal


@click.command("draw")
@options.situation
@click.option("-o", "--output", type=options.PATH, metavar="FILE", required=True, help="An .svg, .png, .pdf or .dot.")
@click.option("-f", "--formula", help="Highlight the worlds where this holds.")
@options.flag("--explain", help="Draw the reason for the formula, not the model.")
@click.option("--max-worlds", type=click.IntRange(1), default=40, show_default=True, help="Draw at most this many.")
def command(situation: Situation, output: Path, formula: str | None, explain: bool, max_worlds: int) -> None:
    """Draw a model."""
    if not explain:
        terminal.draw(situation, output, formula, max_worlds=max_worlds)
    elif formula is None:
        raise InputError("--explain needs a --formula")
    else:
        terminal.draw(situation.explain(formula), output)
