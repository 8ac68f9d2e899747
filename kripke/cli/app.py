"""The commands, and the exit status for each way in which one can end."""

import io
import os
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn

import click

import kripke.situation  # noqa: F401 (NumPy must load while Ctrl-C exits at once: it turns one into an ImportError)
from kripke import InputError, Refusal
from kripke.cli import INTERRUPTED, terminal
from kripke.cli.terminal import BAD_INPUT, CLOSED_PIPE, CRASHED, OVER_LIMIT, say
from kripke.runtime.limits import metered

_COMMANDS = [
    "check", "plan", "draw", "list", "play", "view", "knows", "replay", "explore", "simulate",
    "cluedo", "crew", "dou-dizhu", "gdl", "valid", "frame", "axioms", "compare", "proof",
]  # fmt: skip


@contextmanager
def _own_status_for_a_closed_pipe() -> Iterator[None]:
    """Click would exit with 1, which means "false"."""
    try:
        yield
    except BrokenPipeError:
        raise click.exceptions.Exit(CLOSED_PIPE) from None


class _Commands(click.Group):
    """Each command is in the module of its name, imported only when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"kripke.cli.{cmd_name.replace('-', '_')}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _own_status_for_a_closed_pipe():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _own_status_for_a_closed_pipe():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="kripke")
def app() -> None:
    """An exact epistemic model checker: ask what players know."""


def run() -> NoReturn:
    sys.set_int_max_str_digits(100_000)  # exact counts can be long
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _status()
        print(end="", flush=True)
    except BrokenPipeError:
        status = CLOSED_PIPE
    except OSError as error:
        say(f"error: cannot write {error.filename or 'the output'}: {error.strerror}")
        status = BAD_INPUT
    _drop_what_cannot_be_written()
    sys.exit(status)


def _status() -> Any:
    terminal.start()
    try:
        with warnings.catch_warnings(), metered():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            # On Windows, Click would expand the formula ~p into a path, and a quoted pattern into files.
            return app(prog_name="kripke", standalone_mode=False, windows_expand_args=False)
    except SystemExit as end:
        return end.code
    except InputError as error:
        return terminal.failed(BAD_INPUT, "error", error)
    except Refusal as refusal:
        return terminal.failed(OVER_LIMIT, "refused", refusal)
    except MemoryError:
        return terminal.failed(OVER_LIMIT, "refused", terminal.OUT_OF_MEMORY)
    except RecursionError:
        return terminal.failed(OVER_LIMIT, "refused", "the input is nested too deeply")
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        return BAD_INPUT
    except Exception as error:
        if isinstance(error, OSError) and error.errno in terminal.CANNOT_WRITE:
            raise
        say(traceback.format_exc().rstrip())
        return CRASHED


def _drop_what_cannot_be_written() -> None:
    """Python would try once more as it exits, and then complain and change the status."""
    for stream in filter(None, [sys.stdout, sys.stderr]):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
