"""kripke compare"""

import click

import games
from kripke.cli import options, terminal
from kripke.explaining.comparing import distinguish
from kripke.explaining.explanation import brief
from kripke.model import structure_of


@click.command("compare")
@click.argument("first")
@click.argument("second")
@options.max_memory
@options.in_time
@options.as_json
def command(first: str, second: str, as_json: bool) -> None:
    """Say whether two models are bisimilar, and give a formula that tells them apart if they are not."""
    with terminal.progress_bar():
        found = distinguish(structure_of(games.load(first).model()), structure_of(games.load(second).model()))
    if found is None:
        if as_json:
            terminal.print_json({"bisimilar": True})
        else:
            print("bisimilar")
        return
    formula, in_first = found
    true, false = (first, second) if in_first else (second, first)
    if as_json:
        terminal.print_json({"bisimilar": False, "formula": str(formula), "holds_in": true})
    else:
        print(f"not bisimilar: {brief(formula, 2000)} holds in {true} but not in {false}")
