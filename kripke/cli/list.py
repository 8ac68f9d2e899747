"""kripke list"""

import click

from games.catalog.names import GAMES, GDL_EXAMPLES
from games.loading import sources
from games.loading.rulebook import game_of
from kripke.cli import options, terminal
from kripke.errors import commas


@click.command("list")
@options.as_json
def command(as_json: bool) -> None:
    """Show the built-in sources and games."""
    entries = []
    for name in sources.BUILT_IN:
        build = sources.builder(name)
        about, situation = (build.__doc__ or "").strip().partition("\n")[0], build()
        entries.append({"name": name, "about": about, "agents": situation.agents, "actions": list(situation.actions)})
        if not as_json:
            actions = f"; actions {commas(situation.actions, 6)}" if situation.actions else ""
            print(f"{sources.usage(name)}\n    {about}\n    agents {', '.join(situation.agents)}{actions}")
    rules = [game_of(name) for name in [*GAMES, *GDL_EXAMPLES]]
    if as_json:
        games = [{"name": game.display_name, "agents": list(game.agents)} for game in rules]
        terminal.print_json({"sources": entries, "games": games})
    else:
        print("\nGames, for kripke play:")
        for game in rules:
            print(f"{game.display_name}\n    strategies {', '.join(game.agents)}")
