"""The `kripke` command. It reads arguments and prints results; the library does the rest."""

import gc
import sys
from importlib import import_module

import click

from kripke.cli.terminal import guarded

_COMMANDS = [
    "check", "draw", "list", "play", "knows", "replay", "explore", "simulate",
    "crew", "dou-dizhu", "gdl", "valid", "frame", "axioms", "compare",
]  # fmt: skip


class _Commands(click.Group):
    """Each command is in the module of its name, imported only when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"kripke.cli.{cmd_name.replace('-', '_')}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="kripke")
def app() -> None:
    """An exact epistemic model checker: ask what players know."""


def main() -> None:
    # Start-up is most of a small check, and makes no garbage: collecting during it and at exit only costs time.
    gc.freeze()
    gc.set_threshold(100_000)
    try:
        with guarded():
            sys.exit(app(prog_name="kripke", standalone_mode=False))
    finally:
        gc.freeze()
