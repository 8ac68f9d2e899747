"""kripke compare"""

import click

import games
from kripke.cli import options, terminal
from kripke.explaining.comparing import distinguish
from kripke.explaining.explanation import brief


@click.command("compare")
@click.argument("first")
@click.argument("second")
@options.max_memory
@options.in_time
@options.as_json
def command(first: str, second: str, as_json: bool) -> None:
    """Say whether two models are bisimilar, and give a formula that tells them apart if they are not."""
    with terminal.progress_bar():
        found = distinguish(games.load(first).model()._own, games.load(second).model()._own)
    if found is None:
        terminal.print_json({"bisimilar": True}) if as_json else print("bisimilar")
        return
    formula, in_first = found
    true, false = (first, second) if in_first else (second, first)
    if as_json:
        terminal.print_json({"bisimilar": False, "formula": str(formula), "holds_in": true})
    else:
        print(f"not bisimilar: {brief(formula, 2000)} holds in {true} but not in {false}")
