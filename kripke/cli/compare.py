"""kripke compare"""

from pathlib import Path
from typing import Any

import click

import games
from kripke import Bisimulation, Refusal
from kripke.cli import options, terminal
from kripke.model import structure_of


@click.command("compare")
@click.argument("first")
@click.argument("second")
@click.option("-o", "--draw", "picture", type=options.PATH, metavar="FILE", help="Draw both, with the bisimulation.")
@click.option(
    "--max-worlds", type=click.IntRange(1), default=40, show_default=True, help="Draw at most this many each."
)
@options.max_memory
@options.in_time
@options.as_json
def command(first: str, second: str, picture: Path | None, max_worlds: int, as_json: bool) -> None:
    """Give the largest bisimulation between two models, and a formula that tells them apart if there is one."""
    with terminal.progress_bar():
        left, right = (structure_of(games.load(source).model()) for source in (first, second))
        found = Bisimulation(left, right, (first, second))
        answer = _document(found) if as_json else repr(found)
    try:
        if picture:  # first, so that a reader who closes the pipe does not cost the file
            terminal.draw(found, picture, max_worlds=max_worlds)
    finally:
        if as_json:
            terminal.print_json(answer)
        else:
            print(answer, flush=True)


def _document(found: Bisimulation) -> dict[str, Any]:
    document: dict[str, Any] = {"bisimilar": found.bisimilar}
    if not found.bisimilar:
        document |= {"formula": str(found.formula), "holds_in": found.holds_in}
    document |= {"classes": None, "relation": None}
    try:
        document["classes"] = found.classes
        document["relation"] = found.pairs
    except Refusal as refusal:
        document["notes"] = [str(refusal)]
    return document
