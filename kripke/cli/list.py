"""kripke list"""

import click

from games import sources
from kripke.cli import options, terminal


@click.command("list")
@options.as_json
def command(as_json: bool) -> None:
    """Show the built-in sources."""
    entries = []
    for name, build in sources.BUILT_IN.items():
        about, situation = (build.__doc__ or "").strip().partition("\n")[0], build()
        entries.append({"name": name, "about": about, "agents": situation.agents, "actions": list(situation.actions)})
        if not as_json:
            actions = f"; actions {', '.join(situation.actions)}" * bool(situation.actions)
            print(f"{sources.usage(name)}\n    {about}\n    agents {', '.join(situation.agents)}{actions}")
    if as_json:
        terminal.print_json({"sources": entries})
