"""The `kripke` command. It reads arguments and prints results; the library does the rest."""

import typer

from kripke.cli import check, draw
from kripke.cli.terminal import guarded

app = typer.Typer(
    help="An exact epistemic model checker: ask what players know.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # formulas are full of square brackets
)
for command in (check.check, draw.draw):
    app.command()(command)


def main() -> None:
    with guarded():
        app(prog_name="kripke")
