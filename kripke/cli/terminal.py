"""Messages, exit statuses and progress."""

import io
import json
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from kripke import InputError, Refusal, on_progress

if TYPE_CHECKING:
    from rich.progress import Progress

FALSE, BAD_INPUT, OVER_LIMIT, INTERRUPTED = 1, 2, 3, 130
OUT_OF_MEMORY = "the machine ran out of memory; a lower --max-memory refuses such work before it starts"
_QUIET_SECONDS = 0.5
_json_printed = False


def say(message: object) -> None:
    print(message, file=sys.stderr)


def print_json(document: object) -> None:
    global _json_printed
    _json_printed = True
    print(json.dumps(document))


def draw(thing: Any, path: Path, *highlight: str | None, **how: Any) -> None:
    import viz

    with progress_bar():
        viz.draw(thing, *highlight, **how).save(path)
    say(f"wrote {path}")


def _fail(status: int, kind: str, message: object) -> NoReturn:
    say(f"{kind}: {message}")
    if "--json" in sys.argv and not _json_printed:
        print_json({kind: str(message)})
    sys.exit(status)


@contextmanager
def guarded() -> Iterator[None]:
    """Turn bad input and refusals into a message and an exit status."""
    global _json_printed
    _json_printed = False
    sys.set_int_max_str_digits(100_000)  # exact counts can be long
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            yield
    except InputError as error:
        _fail(BAD_INPUT, "error", error)
    except (Refusal, MemoryError) as refusal:
        _fail(OVER_LIMIT, "refused", refusal if isinstance(refusal, Refusal) else OUT_OF_MEMORY)
    except RecursionError:
        _fail(OVER_LIMIT, "refused", "the input is nested too deeply")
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
