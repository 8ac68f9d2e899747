"""kripke dou-dizhu"""

import click

from games.catalog.dou_dizhu.game import DouDizhu
from kripke.cli import options, terminal


@click.group("dou-dizhu")
def command() -> None:
    """List the legal plays in Dou Dizhu."""


@command.command()
@click.option("--hand", required=True, metavar="CARDS", help="Such as 3345TJ2BR.")
@click.option("--last", metavar="PLAY", help="The play to beat. Without it, the hand leads.")
@options.as_json
def legal(hand: str, last: str | None, as_json: bool) -> None:
    """List the plays that a hand can make."""
    plays = DouDizhu.legal(hand, last or None)
    terminal.print_json({"legal": plays}) if as_json else print(*plays, sep="\n")
