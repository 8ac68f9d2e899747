"""Arguments and options that several commands share."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

import games
from kripke import memory_limit
from kripke.cli.terminal import progress_bar

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path)  # type: ignore[type-var,unused-ignore]
flag = partial(click.option, is_flag=True)

expect: Decorator = flag("--expect", help="Exit with status 1 if an answer is false.")
as_json: Decorator = flag("--json", "as_json", help="Print one JSON object and nothing else.")
max_memory: Decorator = click.option(
    "--max-memory",
    metavar="SIZE",
    help="Refuse work that needs more than this.  [default: 4GB]",
    expose_value=False,
    callback=lambda context, _, size: context.with_resource(memory_limit(size)),
)


def seconds(default: float) -> Decorator:
    return click.option(
        "--seconds", type=click.FloatRange(0), default=default, show_default=True, help="The time budget per answer."
    )


def listed(text: str) -> list[str]:
    return text.replace(",", " ").split()


def situation(command: Callable[..., Any]) -> Callable[..., Any]:
    """SOURCE and the options that choose a situation in it. The command gets that situation instead."""

    @click.argument("source")
    @click.option("--at", metavar="WORLD", help="Make this world actual. Write a deal as 'AH KD | QS AC'.")
    @click.option("--after", multiple=True, metavar="ACTION", help="First apply an action, such as '! p' or a name.")
    @max_memory
    @wraps(command)
    def with_situation(source: str, at: str | None, after: tuple[str, ...], **rest: Any) -> None:
        with progress_bar():
            found = games.load(source)
            found = found if at is None else found.at(at)
            for action in after:
                found = found.update(action)
        command(found, **rest)

    return with_situation
