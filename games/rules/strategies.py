"""Finding strategies by their names, or in a user's Python file."""

import re
import runpy
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from games.rules.agent import Agent
from games.rules.contract import Game
from kripke import InputError, reading
from kripke.errors import commas, plural, unknown
from kripke.formats import documents

Strategy = str | Path | type[Agent]
T = TypeVar("T")
_IN_A_FILE = re.compile(r"(.*\.py)(?::(\w+))?", re.IGNORECASE)


def strategies(game: Game, agents: Strategy | Sequence[Strategy]) -> list[type[Agent]]:
    """One for each seat."""
    given: object = agents
    if isinstance(agents, str):
        parts = [part.strip() for part in agents.split(",")]  # the name of a file may have spaces
        given = [word for part in parts for word in ([part] if _is_file(part) else part.split())]
    elif isinstance(agents, type | Path):
        given = [agents]
    listed = reading.items(given, "agents") or [next(iter(game.agents))]
    if len(listed) not in (1, len(game.players)):
        raise InputError(f"give one strategy for all, or one for each of the {plural(len(game.players), 'player')}")
    found = {str(each): _strategy(game, each) for each in dict.fromkeys(map(str, listed)) if _IN_A_FILE.fullmatch(each)}
    return [found.get(str(each)) or _strategy(game, each) for each in listed] * (len(game.players) // len(listed))


def name_of(game: Game, strategy: type[Agent]) -> str:
    names = {Agent: "random"} | {agent: name for name, agent in game.agents.items()}
    return names.get(strategy, strategy.__name__)


def classes_in(path: Path, base: type[T]) -> list[type[T]]:
    """Run a user's file, and give the subclasses that it defines."""
    documents.read_text(path)
    names = runpy.run_path(str(path), run_name=path.stem)
    return [x for x in names.values() if isinstance(x, type) and issubclass(x, base) and x.__module__ == path.stem]


def _is_file(written: str) -> bool:
    match = _IN_A_FILE.fullmatch(written)
    return match is not None and Path(match[1]).is_file()


def _strategy(game: Game, given: object) -> type[Agent]:
    if isinstance(given, type):
        return given
    if isinstance(given, Agent):
        raise InputError(f"give the class {type(given).__name__} as the strategy, and not an agent made from it")
    if match := _IN_A_FILE.fullmatch(str(given)):
        return _defined_in(Path(match[1]), match[2])
    named = {**game.agents, "random": game.agents.get("random", Agent)}
    if str(given).lower() not in named:
        raise unknown("strategy", given, named, f"for {game.name}")
    return named[str(given).lower()]


def _defined_in(path: Path, name: str | None) -> type[Agent]:
    own = {each.__name__: each for each in classes_in(path, Agent)}
    if not own:
        raise InputError(f"{path} defines no subclass of games.Agent")
    if name is None and len(own) > 1:
        raise InputError(f"{path} defines {commas(own)}; choose one, as in {path}:{next(iter(own))}")
    if name is not None and name not in own:
        raise unknown("agent", name, own, f"in {path}")
    return own[name or next(iter(own))]
