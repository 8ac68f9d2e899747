"""Arguments and options that several commands share."""

import re
from collections.abc import Callable
from functools import partial, wraps
from math import inf
from pathlib import Path
from typing import Any

import click

import games
import kripke
from games.loading.sources import assumed, narrowed
from kripke import memory_limit
from kripke.cli.terminal import progress_bar
from kripke.runtime.limits import Deadline

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path)  # type: ignore[type-var,unused-ignore]
flag = partial(click.option, is_flag=True)

expect: Decorator = flag("--expect", help="Exit with status 1 if an answer is false.")
as_json: Decorator = flag("--json", "as_json", help="Print one JSON object and nothing else.")
turn: Decorator = click.option(
    "--turn", type=click.IntRange(0), metavar="N", help="In a record, after N moves. [default: the last]"
)
model: Decorator = click.option(
    "--model", type=click.Choice(["cards", "beliefs"], False), help="Which model of an Ezelen record."
)
rules: Decorator = click.option("--game", metavar="FILE", help="The Python file with a record's own rules.")
watch: Decorator = click.option("--watch", multiple=True, metavar="FORMULA", help="Show its truth at every turn.")
max_memory: Decorator = click.option(
    "--max-memory",
    metavar="SIZE",
    help="Refuse work that needs more than this.  [default: 4GB]",
    expose_value=False,
    callback=lambda context, _, size: context.with_resource(memory_limit(size)),
)


def assuming(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in [
        click.option(
            "--convention", multiple=True, metavar="TEXT", help="What a move means: 'MOVE means FORMULA with 9/10'."
        ),
        click.option(
            "--noise", default="0", metavar="P", help="With --assume: how often a player moves at random, as in 1/10."
        ),
        click.option(
            "--assume", metavar="A,B,...", help="Make it common knowledge that all follow this strategy, or these."
        ),
    ]:
        command = option(command)
    return command


def seconds(default: float) -> Decorator:
    return click.option(
        "--seconds", type=click.FloatRange(0), default=default, show_default=True, help="The time budget per answer."
    )


time_limit: Decorator = click.option(
    "--seconds",
    "deadline",
    type=click.FloatRange(0),
    help="Refuse what is not done by then.  [default: no limit]",
    callback=lambda _, __, seconds: Deadline(inf if seconds is None else seconds),
)


def in_time(command: Callable[..., Any]) -> Callable[..., Any]:
    """--seconds, as a limit on the whole command."""

    @time_limit
    @wraps(command)
    def with_limit(*given: Any, deadline: Deadline, **rest: Any) -> None:
        with deadline.enforced():
            command(*given, **rest)

    return with_limit


def listed(text: str) -> list[str]:
    return text.replace(",", " ").split()


def workers(command: Callable[..., Any]) -> Callable[..., Any]:
    @click.option("--jobs", type=click.IntRange(1), default=1, metavar="N", help="Spread the work over N processes.")
    @click.option("--scheduler", metavar="ADDRESS", help="Spread the work over this Dask cluster.")
    @wraps(command)
    def with_workers(*given: Any, jobs: int, scheduler: str | None, **rest: Any) -> None:
        with kripke.workers(jobs, scheduler=scheduler):
            command(*given, **rest)

    return with_workers


def how_to_play(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in [
        click.option("--agents", default="", metavar="A,B,...", help="One strategy for all seats, or one for each."),
        click.option("--seed", type=click.IntRange(0), default=0, help="The same seed plays the same. [default: 0]"),
        click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="A setting, such as tasks=5."),
        click.option("--players", type=int, metavar="N", help="How many play, where the game allows a choice."),
    ]:
        command = option(command)
    return command


def game_with(game: str, players: int | None, settings: tuple[str, ...]) -> "games.Game":
    from games.loading.rulebook import game_of

    pairs = [setting.partition("=")[::2] for setting in settings]
    return game_of(game, players, {name: _setting(value) for name, value in pairs})


def _setting(text: str) -> object:
    if re.fullmatch("-?[0-9]+", text):
        return int(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def playing(command: Callable[..., Any]) -> Callable[..., Any]:
    """GAME and how to play it. The command gets the game itself."""

    @click.argument("game")
    @how_to_play
    @wraps(command)
    def with_game(game: str, players: int | None, settings: tuple[str, ...], **rest: Any) -> None:
        command(game_with(game, players, settings), **rest)

    return with_game


def source(command: Callable[..., Any], required: bool = True) -> Callable[..., Any]:
    """SOURCE and the options that choose a situation in it. The command also gets a function that applies them."""

    @click.argument("source", required=required)
    @turn
    @model
    @rules
    @assuming
    @click.option("--at", metavar="WORLD", help="Make this world actual. Write a deal as 'AH KD | QS AC'.")
    @click.option("--after", multiple=True, metavar="ACTION", help="First apply an action, such as '! p' or a name.")
    @max_memory
    @wraps(command)
    def with_opener(source: str, at: str | None, after: tuple[str, ...], **rest: Any) -> None:
        game, turn, model = (rest.pop(name) for name in ("game", "turn", "model"))
        assumptions = [rest.pop(name) for name in ("assume", "noise", "convention")]

        def opened(source: str) -> kripke.Situation:
            with progress_bar():
                found = narrowed(assumed(narrowed(games.load(source, game), turn, None), *assumptions), None, model)
                found = found if at is None else found.at(at)
                for action in after:
                    found = found.update(action)
            return found

        command(source, opened, **rest)

    return with_opener


def situation(command: Callable[..., Any]) -> Callable[..., Any]:
    """The same, for a command that gets just the situation."""
    return source(wraps(command)(lambda name, opened, **rest: command(opened(name), **rest)))
