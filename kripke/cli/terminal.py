"""Messages, exit statuses and progress."""

import io
import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from kripke import InputError, Refusal, on_progress

if TYPE_CHECKING:
    from rich.progress import Progress

FALSE, BAD_INPUT, OVER_LIMIT, INTERRUPTED = 1, 2, 3, 130
OUT_OF_MEMORY = "the machine ran out of memory; a lower --max-memory refuses such work before it starts"
_QUIET_SECONDS = 0.5


def say(message: object) -> None:
    print(message, file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document))


@contextmanager
def guarded() -> Iterator[None]:
    """Turn bad input and refusals into a message and an exit status."""
    sys.set_int_max_str_digits(100_000)  # exact counts can be long
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except InputError as error:
        say(f"error: {error}")
        sys.exit(BAD_INPUT)
    except (Refusal, MemoryError) as refusal:
        say(f"refused: {refusal if isinstance(refusal, Refusal) else OUT_OF_MEMORY}")
        sys.exit(OVER_LIMIT)
    except (KeyboardInterrupt, click.Abort):
        sys.exit(INTERRUPTED)
    except click.ClickException as error:
        error.show()
        sys.exit(BAD_INPUT)


@contextmanager
def progress_bar() -> Iterator[None]:
    """On a terminal, show the progress of work that turns out to be long."""
    started = time.monotonic()
    bars: list[Progress] = []

    def show(task: str, share: float) -> None:
        if not bars and time.monotonic() - started > _QUIET_SECONDS:
            bars.append(stack.enter_context(_new_bar()))
        for bar in bars:
            bar.update(bar.task_ids[0], description=task, completed=min(share, 0.999))

    with ExitStack() as stack:
        if sys.stderr.isatty():
            stack.enter_context(on_progress(show))
        yield


def _new_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    columns = progress.SpinnerColumn(), progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=1)
    return bar
