"""kripke explore"""

from pathlib import Path

import click

from games import Record, View
from kripke import Situation
from kripke.cli import options, terminal
from viz.web.server import LOOPBACK, server_for


@click.command("explore")
@options.situation
@options.watch
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any that is free.")
@options.flag("--open", "browse", help="Open the page in a browser.")
@options.seconds(60)
def command(situation: Situation, watch: tuple[str, ...], port: int, browse: bool, seconds: float) -> None:
    """Serve a page on this machine that answers formulas as you type them."""
    given = click.get_current_context().params
    title, chosen = Path(given["source"]).name, (given["turn"], given["at"]) != (None, None)
    link = f"#turn={situation.turn}" if chosen and isinstance(situation, Record | View) else ""
    with terminal.progress_bar():
        server = server_for(situation, title, watch, port, seconds)
    print(address := f"http://{LOOPBACK}:{server.port}/{link}", flush=True)
    terminal.say("open that address in a browser; Ctrl-C stops the server")
    if browse:
        click.launch(address)
    server.serve_forever()
