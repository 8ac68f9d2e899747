"""kripke draw"""

from pathlib import Path

import click

from kripke import InputError, Situation
from kripke.cli import options, terminal


@click.command("draw")
@options.in_time
@options.situation
@click.option(
    "-o", "--output", type=options.PATH, metavar="FILE", required=True, help="As .svg .png .pdf .dot or .tex."
)
@click.option("-f", "--formula", help="Highlight the worlds where this holds.")
@click.option(
    "--then", "actions", multiple=True, metavar="ACTION", help="Draw the model before and after this, side by side."
)
@options.flag("--explain", help="Draw the reason for the formula, not the model.")
@click.option("--max-worlds", type=click.IntRange(1), default=40, show_default=True, help="Draw at most this many.")
def command(
    situation: Situation, output: Path, formula: str | None, actions: tuple[str, ...], explain: bool, max_worlds: int
) -> None:
    """Draw a model."""
    if len(actions) > 1:
        raise InputError("--then takes one action; apply the earlier ones with --after")
    then = next(iter(actions), None)
    if not explain:
        terminal.draw(situation, output, formula, then=then, max_worlds=max_worlds)
    elif formula is None or then is not None:
        raise InputError("--explain needs a --formula, and takes no --then")
    else:
        terminal.draw(situation.explain(formula), output)
