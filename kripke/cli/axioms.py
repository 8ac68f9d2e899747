"""kripke axioms"""

import click

import kripke
from kripke.cli import options, terminal


@click.command("axioms")
@click.argument("names", metavar="[NAME...]", nargs=-1)
@click.option(
    "--logic", "logics", multiple=True, metavar="NAME", help="A logic, or a list like S5,KD45. [default: all]"
)
@options.as_json
def command(names: tuple[str, ...], logics: tuple[str, ...], as_json: bool) -> None:
    """Show which of the named axioms are valid in which systems."""
    table = kripke.axiom_table(names or None, logics or "all")
    if as_json:
        rows = [(name, scheme, dict(zip(table.header[2:], valid, strict=True))) for name, scheme, *valid in table.rows]
        results = [{"axiom": name, "formula": str(f), "valid": valid} for name, f, valid in rows]
        terminal.print_json({"results": results})
    else:
        print(table)
