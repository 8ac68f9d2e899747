"""kripke draw"""

from pathlib import Path
from typing import Annotated

from typer import Option

import games
from kripke import InputError, memory_limit
from kripke.cli import options, terminal


def draw(
    source: options.Source,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="An .svg, .png, .pdf or .dot file.")],
    formula: Annotated[str | None, Option("--formula", "-f", help="Highlight the worlds where this holds.")] = None,
    explain: Annotated[bool, Option("--explain", help="Draw the reason for the formula, not the model.")] = False,
    at: options.At = None,
    max_worlds: Annotated[int, Option("--max-worlds", min=1, help="Draw at most this many worlds.")] = 32,
    max_memory: options.MaxMemory = None,
) -> None:
    """Draw a model."""
    import viz

    if explain and formula is None:
        raise InputError("--explain needs a --formula")
    with memory_limit(max_memory), terminal.progress_bar():
        situation = games.load(source)
        situation = situation if at is None else situation.at(at)
        if explain and formula is not None:
            diagram = viz.draw(situation.explain(formula))
        else:
            diagram = viz.draw(situation, formula, max_worlds=max_worlds)
        diagram.save(output)
    terminal.say(f"wrote {output}")
