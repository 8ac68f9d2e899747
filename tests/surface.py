"""The public surface: every name, member, argument and option that users' programs may rely on.

`python -m tests.surface` pins what is new in public.txt. It refuses if anything that is pinned would break.
"""

import ast
import inspect
import sys
import textwrap
from importlib import import_module
from pathlib import Path

import click

import formulas
import games
import kripke
from kripke.cli.app import app

PINNED = Path(__file__).with_name("public.txt")
PACKAGES = ["formulas", "kripke", "kripke.exercises", "games", "games.gdl", "games.puzzles", "viz"]
# Agents see events and `walk` yields nodes, and programs import their classes to tell them apart.
FAMILIES = {"games.cards.events": "Event", "formulas.syntax": "Node"}


def returned():
    """One of each thing that users get but never make. Where its class lives is private."""
    crew = games.Crew(2, cards="P1 P2 B1 R4").record(hands=["P1 R4", "P2 B1"], tasks=[{"card": "P1", "player": 2}])
    ezelen, smcdel = games.play(games.Ezelen(2)), kripke.SmcdelFile("VARS 1 LAW Top OBS a: 1 VALID? 1")
    prospects = crew.view(1).after("P1")
    return {
        "AvalonRecord": games.play("avalon"),
        "Beliefs": ezelen.beliefs,
        "CardState": crew.state,
        "Cell": crew.knows()["1", "P1", "1"],
        "CluedoView": games.play("cluedo").view(1),
        "CrewRecord": crew,
        "Deck": crew.game.deck,
        "DouDizhuRecord": games.play("dou-dizhu", agents="random"),
        "EzelenRecord": ezelen,
        "Histories": games.load("war"),
        "Lemma": kripke.valid("[! p] C p").tableau.lemmas[0],
        "Line": kripke.valid("p -> p").tableau.lines[0],
        "Outcome": games.simulate("ezelen", 1).outcomes[0],
        "ProofLine": kripke.derive("p -> p").lines[0],
        "Prospect": prospects[0],
        "Prospects": prospects,
        "Query": smcdel.queries[0],
        "Signal": crew.legal["1"][-1],
        "Since": kripke.Model.from_variables(["p"], {"a": []}, actual={"p": True}).announce("p").explain("K_a p").since,
        "Solution": crew.solve(),
        "Task": crew.tasks[0],
        "ViewTimeline": crew.view(1).timeline("true"),
        "ViewVerdict": crew.view(1).check("true"),
    }


def surface():
    """By name, the arguments of each public thing, or "" if it takes none."""
    found = {}
    for package in map(import_module, PACKAGES):
        for name in sorted(package.__all__):
            found |= _described(f"{package.__name__}.{name}", getattr(package, name))
    for path, base in FAMILIES.items():
        members = vars(import_module(path))
        for name, kind in sorted(members.items()):
            if inspect.isclass(kind) and issubclass(kind, members[base]):
                found |= _described(f"{path}.{name}", kind, apart_from=(formulas.Formula, formulas.Term, members[base]))
    for name, example in returned().items():
        found |= _described(name, type(example)) | {name: ""}
    return found | dict.fromkeys(_options("$ kripke", app), "")


def _described(name, thing, apart_from=()):
    if not inspect.isclass(thing):
        return {name: _arguments(thing)}
    ours = [each for each in thing.__mro__ if each.__module__.partition(".")[0] in PACKAGES]
    makers = [vars(each)["__init__"] for each in ours if "__init__" in vars(each)]
    found = {name: _arguments(makers[0]) if makers else ""}
    members = {member for each in ours if each is thing or each not in apart_from for member in _members(each)}
    return found | {f"{name}.{member}": _arguments(getattr(thing, member, None)) for member in sorted(members)}


def _members(kind):
    """Its own public methods, fields, and the attributes that any method assigns to `self`."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(kind)))
    stored = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
    assigned = [node.attr for node in stored if ast.unparse(node.value) == "self"]
    return [name for name in [*vars(kind), *inspect.get_annotations(kind), *assigned] if name[0] != "_"]


def _arguments(function):
    """Their names, kinds and defaults. A default that is no plain value is written `...`."""
    if not inspect.isfunction(function) and not inspect.ismethod(function):
        return ""
    plain = []
    for each in inspect.signature(function).parameters.values():
        if each.name[0] != "_" and each.name != "self":
            simple = each.default in (each.empty, None) or isinstance(each.default, int | float | str)
            plain.append(each.replace(annotation=each.empty, default=each.default if simple else ...))
    return str(inspect.Signature(plain)).replace("=Ellipsis", "=...")


def _options(name, command):
    for parameter in command.params:
        words = [parameter.name.upper()] if isinstance(parameter, click.Argument) else parameter.opts
        yield from (f"{name} {word}" for word in words)
    if isinstance(command, click.Group):
        for sub in command.list_commands(None):
            yield from _options(f"{name} {sub}", command.get_command(None, sub))


def still_callable(old, new):
    """Whether every call that fitted the old arguments means the same with the new."""
    if not old or not new:
        return not old
    before, after = (inspect.signature(eval(f"lambda {text[1:-1]}: 0")).parameters for text in (old, new))
    for place, each in enumerate(before.values()):
        if (now := after.get(each.name)) is None or each.default not in (each.empty, now.default):
            return False
        if now.kind not in (each.kind, each.POSITIONAL_OR_KEYWORD):
            return False
        if each.kind < each.KEYWORD_ONLY and list(after).index(each.name) != place:
            return False
    added = [each for name, each in after.items() if name not in before]
    return all(each.default is not each.empty or each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in added)


def broken(pinned, now):
    return [name + old for name, old in pinned.items() if name not in now or not still_callable(old, now[name])]


def read(path=PINNED):
    parts = [line.partition("(") for line in path.read_text("utf-8").splitlines()]
    return {name: bracket + rest for name, bracket, rest in parts}


def pin(now, path=PINNED):
    if lost := broken(read(path), now):
        sys.exit("programs may rely on these, so nothing was written:\n" + "\n".join(lost))
    path.write_text("".join(f"{name}{arguments}\n" for name, arguments in now.items()), "utf-8")


if __name__ == "__main__":
    pin(surface())
