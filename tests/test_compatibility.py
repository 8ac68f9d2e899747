"""What users' programs and files rely on. Run this module to rewrite public.txt after adding to it."""

import inspect
import json
from pathlib import Path

import click
import pytest

import formulas
import games
import kripke
import viz
from games import gdl, puzzles
from games.crew.missions import Task
from games.crew.record import CrewRecord
from games.crew.solving import Solution
from games.crew.steps import Signal
from games.dou_dizhu.record import DouDizhuRecord
from games.ezelen.beliefs import Beliefs, EzelenRecord
from games.gdl import evolution
from games.gdl.situations import Histories
from games.panel import Cell
from kripke.cli.app import app

HERE = Path(__file__).parent
RETURNED = [Beliefs, Cell, CrewRecord, DouDizhuRecord, EzelenRecord, Histories, Signal, Solution, Task]


def arguments(function):
    """Their names and kinds, and which may be left out."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name[0] != "_" and p.name != "self"]
    plain = [p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...) for p in parameters]
    return str(inspect.Signature(plain)).replace("=Ellipsis", "=")


def surface_of(name, thing, made_by_users=True):
    if not inspect.isclass(thing):
        yield name + (arguments(thing) if inspect.isfunction(thing) else "")
        return
    ours = [
        each for each in thing.__mro__ if each.__module__.partition(".")[0] in ("formulas", "kripke", "games", "viz")
    ]
    yield name + (arguments(thing) if made_by_users and any("__init__" in vars(each) for each in ours) else "")
    for member in sorted(
        {key for each in ours for key in [*vars(each), *inspect.get_annotations(each)] if key[0] != "_"}
    ):
        value = getattr(thing, member, None)
        yield f"{name}.{member}" + (arguments(value) if inspect.isfunction(value) or inspect.ismethod(value) else "")


def commands(name, command):
    words = [p.name.upper() if isinstance(p, click.Argument) else "|".join(p.opts) for p in command.params]
    yield from (f"{name} {word}" for word in words)
    for sub in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from commands(f"{name} {sub}", command.get_command(None, sub))


def surface():
    for module in formulas, kripke, games, gdl, puzzles, viz:
        for name in sorted(module.__all__):
            yield from surface_of(f"{module.__name__}.{name}", getattr(module, name))
    for returned in RETURNED:
        yield from surface_of(returned.__name__, returned, made_by_users=False)
    yield from commands("$ kripke", app)


def test_the_public_names_and_options_are_pinned():
    pinned, now = set((HERE / "public.txt").read_text("utf-8").splitlines()), set(surface())
    assert pinned - now == set(), "programs may rely on these"
    assert now - pinned == set(), "make these private, or pin them"


@pytest.mark.parametrize(("name", "formula"), json.loads((HERE / "saved/truths.json").read_text("utf-8")).items())
def test_a_saved_file_opens_whole(name, formula):
    situation = games.load(HERE / "saved" / name)
    assert situation.holds(formula)
    if name.endswith(".json"):
        saved = json.loads((HERE / "saved" / name).read_text("utf-8"))
        assert json.loads(json.dumps(situation.to_dict())) | {"rules": None} == saved | {"rules": None}


def test_saved_blocks_and_searches_open():
    assert gdl.check(gdl.Blocks.load(HERE / "saved/blocks.toml").game).reachable_states == 470
    scored = evolution._saved(HERE / "saved/search.json")
    assert [gdl.Blocks(**json.loads(description)).game.players for description in scored] == [("ann", "bob")] * 3


if __name__ == "__main__":
    (HERE / "public.txt").write_text("".join(f"{line}\n" for line in surface()), "utf-8")
