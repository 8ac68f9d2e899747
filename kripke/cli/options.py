"""Arguments and options that several commands share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from kripke import memory_limit

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path)  # type: ignore[type-var,unused-ignore]
flag = partial(click.option, is_flag=True)

at: Decorator = click.option("--at", metavar="WORLD", help="Make this world actual. Write a deal as 'AH KD | QS AC'.")
as_json: Decorator = flag("--json", "as_json", help="Print one JSON object and nothing else.")
max_memory: Decorator = click.option(
    "--max-memory",
    metavar="SIZE",
    help="Refuse work that needs more than this.  [default: 4GB]",
    expose_value=False,
    callback=lambda context, _, size: context.with_resource(memory_limit(size)),
)
