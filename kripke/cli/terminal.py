"""Messages, exit statuses and progress."""

import errno
import io
import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kripke import on_progress

if TYPE_CHECKING:
    from rich.progress import Progress

FALSE, BAD_INPUT, OVER_LIMIT, CRASHED, CLOSED_PIPE = 1, 2, 3, 70, 141
CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF, errno.EPIPE, errno.EINVAL)
OUT_OF_MEMORY = "the machine ran out of memory; a lower --max-memory refuses such work before it starts"
_QUIET_SECONDS = 0.5
_json_printed = False


def say(message: object) -> None:
    with suppress(OSError):  # a message that is lost must not lose the answer too
        print(message, file=sys.stderr or io.StringIO())


def print_json(document: object) -> None:
    global _json_printed
    _json_printed = True
    print(json.dumps(document))


def draw(thing: Any, path: Path, *highlight: str | None, **how: Any) -> None:
    import viz

    with progress_bar():
        viz.draw(thing, *highlight, **how).save(path)
    say(f"wrote {path}")


def draw_reason(situation: Any, formula: object, path: Path, **how: Any) -> None:
    from viz.diagram import draw, with_assumptions

    with progress_bar():
        with_assumptions(draw(situation.explain(formula), **how), situation).save(path)
    say(f"wrote {path}")


def start() -> None:
    global _json_printed
    _json_printed = False


def failed(status: int, kind: str, message: object) -> int:
    say(f"{kind}: {message}")
    if "--json" in sys.argv and not _json_printed:
        print_json({kind: str(message)})
    return status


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
        if sys.stderr and sys.stderr.isatty():
            stack.enter_context(on_progress(show))
        yield


def _new_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    columns = progress.SpinnerColumn(), progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=1)
    return bar
