"""kripke draw"""

from pathlib import Path
from typing import Any

import click

from kripke import InputError, Situation
from kripke.cli import options, terminal
from kripke.formats.drawing import LABELS, LAYOUTS

Pairs = tuple[tuple[str, str], ...]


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
@click.option("--layout", type=click.Choice(LAYOUTS, case_sensitive=False), help="By default, the one that suits.")
@click.option("--position", "positions", nargs=2, multiple=True, metavar="WORLD X,Y", help="In centimetres.")
@click.option("--labels", type=click.Choice(LABELS, case_sensitive=False), help="What the boxes say.")
@click.option("--label", "own_labels", nargs=2, multiple=True, metavar="WORLD TEXT", help="What one box says.")
@click.option(
    "--colour", "--color", "colours", nargs=2, multiple=True, metavar="NAME COLOUR", help="Of an agent or a world."
)
@click.option("--legend", metavar="TEXT", help="Your own words below the agents' colours.")
@options.flag("--no-legend", help="Leave out the colours' key and all captions.")
@click.option("--ghosts/--no-ghosts", default=None, help="Keep ruled-out worlds, faintly. The default with --then.")
def command(
    situation: Situation,
    output: Path,
    formula: str | None,
    actions: tuple[str, ...],
    explain: bool,
    max_worlds: int,
    **wishes: Any,
) -> None:
    """Draw a model."""
    if len(actions) > 1:
        raise InputError("--then takes one action; apply the earlier ones with --after")
    then, style = next(iter(actions), None), _style(**wishes)
    if not explain:
        terminal.draw(situation, output, formula, then=then, max_worlds=max_worlds, **style)
    elif formula is None or then is not None:
        raise InputError("--explain needs a --formula, and takes no --then")
    else:
        terminal.draw_reason(situation, formula, output, **style)


def _style(
    positions: Pairs,
    labels: str | None,
    own_labels: Pairs,
    colours: Pairs,
    legend: str | None,
    no_legend: bool,
    **others: Any,
) -> dict[str, Any]:
    """The arguments of `viz.draw`."""
    if labels and own_labels:
        raise InputError("give --labels for all the worlds or --label for some, not both")
    if no_legend and legend is not None:
        raise InputError("give --legend or --no-legend, not both")
    return others | {
        "positions": {world: _point(written) for world, written in positions} or None,
        "labels": labels or dict(own_labels) or None,
        "colours": dict(colours) or None,
        "legend": False if no_legend else legend,
    }


def _point(written: str) -> tuple[float, float]:
    try:
        x, y = map(float, written.strip("()[] ").split(","))
    except ValueError:
        raise InputError(f"a position is X,Y in centimetres, such as 2,-1.5; not '{written}'") from None
    return x, y
