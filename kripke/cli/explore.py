"""kripke explore"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from games import Record, View
from kripke import InputError, Situation
from kripke.cli import options, terminal
from viz.web.explore.server import LOOPBACK, server_for
from viz.web.explore.workbench import MAX_WORLDS


@click.command("explore")
@partial(options.source, required=False)
@options.watch
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any that is free.")
@options.flag("--open", "browse", help="Open the page in a browser.")
@click.option(
    "--max-worlds", type=click.IntRange(1), default=MAX_WORLDS, show_default=True, help="Draw at most this many."
)
@options.seconds(60)
def command(
    source: str | None,
    opened: Callable[[str], Situation],
    watch: tuple[str, ...],
    port: int,
    browse: bool,
    max_worlds: int,
    seconds: float,
) -> None:
    """Serve a page on this machine that answers formulas as you type them.

    Without a SOURCE, build a new model in the page.
    """
    given = click.get_current_context().params
    for option in ("turn", "model", "game", "at", "after", "assume", "convention"):
        if source is None and given[option] not in (None, ()):
            raise InputError(f"--{option} needs a SOURCE")
    situation, title = (None, "New model") if source is None else (opened(source), Path(source).name)
    chosen = (given["turn"], given["at"]) != (None, None)
    link = f"#turn={situation.turn}" if chosen and isinstance(situation, Record | View) else ""
    with terminal.progress_bar():
        server = server_for(situation, title, watch, port, seconds, max_worlds)
    print(address := f"http://{LOOPBACK}:{server.port}/{link}", flush=True)
    terminal.say("open that address in a browser; Ctrl-C stops the server")
    if browse:
        click.launch(address)
    server.serve_forever()
