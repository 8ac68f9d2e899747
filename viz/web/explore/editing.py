"""The edits that the page can make. Each changes the contents of a model file, which is then read like any other."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from inspect import signature
from typing import Any

from formulas import syntax as s
from kripke import InputError, Model, reading
from kripke.building.actions import to_document
from kripke.building.valuations import symbol
from kripke.errors import commas, unknown
from kripke.situation import guide_of
from viz.web.explore.renaming import with_agent, with_symbol
from viz.web.explore.sketches import arrows_in, require_small


def edited(model: Model, written: object) -> tuple[Model, str]:
    """The model after an edit such as ["rename_world", "u", "v"], and a note on what had to go with it."""
    name, *arguments = reading.items(written, "an edit") or [None]
    if name not in _EDITS:
        raise unknown("edit", name, _EDITS)
    draft = _Draft(model)
    edit = getattr(draft, name)
    if len(arguments) != len(parameters := signature(edit).parameters):
        raise InputError(f"the edit {name} takes {commas(parameters)}")
    edit(*arguments)
    return draft.finished()


class _Draft:
    """A model file with every value and every arrow spelled out. Each public method but the last is an edit."""

    def __init__(self, model: Model) -> None:
        self._model, self._file = model, model.to_dict()
        self._worlds: dict[str, dict[str, Any]] = {world: model.values(world) for world in model.worlds}
        self._atoms, self._actual = list(model.atoms), list(model.actual)
        self._arrows = {agent: arrows_in(model, agent) for agent in model.agents}
        relations = self._file["relations"].items()
        self._ranks = {agent: relation["plausibility"] for agent, relation in relations if "plausibility" in relation}
        self._drawing = self._file["drawing"] = deepcopy(self._file["drawing"])
        self._actions: dict[str, Any] = dict(model.actions)
        self._examples = dict(guide_of(model).examples)

    def add_world(self, name: object, position: object) -> None:
        """Its atoms are false. Variables need some value, and take the first world's."""
        world, first = _new(name, "world", self._worlds), next(iter(self._worlds.values()))
        self._worlds[world] = {atom: False if isinstance(value, bool) else value for atom, value in first.items()}
        self.move(world, position)

    def move(self, world: object, position: object) -> None:
        self._drawing["positions"][self._world(world)] = position

    def rename_world(self, world: object, name: object) -> None:
        old = self._world(world)
        self._replace_world(old, _new(name, "world", self._worlds.keys() - {old}))

    def remove_world(self, world: object) -> None:
        self._replace_world(self._world(world), None)

    def set_actual(self, worlds: object) -> None:
        self._actual = [self._world(world) for world in reading.items(worlds, "the actual worlds")]

    def set_value(self, world: object, atom: object, value: object) -> None:
        values, key = self._worlds[self._world(world)], _known(atom, "atom", self._atoms)
        if type(values[key]) is int and isinstance(value, str):
            if not re.fullmatch(r"\s*-?[0-9]{1,100}\s*", value):
                raise InputError(f"{key} is a whole number, not {reading.shown(value)}")
            value = int(value)
        values[key] = value

    def set_arrows(self, agent: object, pairs: object, present: object) -> None:
        arrows = self._arrows[self._agent(agent)]
        for pair in reading.items(pairs, "the arrows"):
            arrow = [self._world(world) for world in reading.items(pair, "an arrow")]
            if present:
                arrows.append(arrow)
            else:
                arrows[:] = [each for each in arrows if each != arrow]

    def close(self, system: object, agent: object) -> None:
        """For one agent, or with None for all."""
        closed = self._model.close(str(system), agents=None if agent is None else [self._agent(agent)])
        self._arrows = {each: arrows_in(closed, each) for each in closed.agents}

    def add_atom(self, name: object) -> None:
        atom = _new(symbol(name).key, "atom", self._atoms)
        if re.search(r"[,;]", symbol(name).name):
            raise InputError(f"is {atom} one atom or several? Add each by itself")
        self._atoms.append(atom)
        for values in self._worlds.values():
            values[atom] = False

    def rename_atom(self, atom: object, name: object) -> None:
        old = _known(atom, "atom", self._atoms)
        new = _new(symbol(name).key, "atom", set(self._atoms) - {old})
        is_variable = not isinstance(next(iter(self._worlds.values()))[old], bool)
        self._rewrite(lambda node: with_symbol(node, symbol(old), symbol(new), is_variable))
        self._replace_atom(old, new)

    def remove_atom(self, atom: object) -> None:
        self._replace_atom(_known(atom, "atom", self._atoms), None)

    def add_agent(self, name: object) -> None:
        self._arrows[_new(name, "agent", self._arrows)] = []

    def rename_agent(self, agent: object, name: object) -> None:
        old = self._agent(agent)
        self._replace_agent(old, _new(name, "agent", self._arrows.keys() - {old}))

    def remove_agent(self, agent: object) -> None:
        self._replace_agent(self._agent(agent), None)

    def remove_action(self, action: object) -> None:
        name = _known(action, "action", self._actions)
        del self._actions[name]
        for other, definition in self._actions.items():
            if any(isinstance(node, s.Named) and node.name == name for node in definition.walk()):
                raise InputError(f"the action '{other}' uses '{name}'; remove that one first")
        self._file.get("meanings", {}).pop(name, None)

    def set_story(self, story: object) -> None:
        self._file["story"] = story

    def finished(self) -> tuple[Model, str]:
        for key in ("actions", "examples"):
            self._file.pop(key, None)
        meanings = self._file.pop("meanings", {})
        relations = {
            agent: {"edges": arrows, "plausibility": self._ranks.get(agent)} for agent, arrows in self._arrows.items()
        }
        file = self._file | {"agents": list(relations), "relations": relations, "actual": self._actual}
        file |= {"atoms": self._atoms, "worlds": self._worlds}
        require_small(len(self._worlds))
        Model.from_dict(file)  # so that what fails below is the fault of an action
        file |= to_document(self._actions) | {"meanings": meanings}
        try:
            model = Model.from_dict(file)
        except InputError as error:
            raise InputError(f"remove the action that this edit would break first: {error}") from None
        lost = [text for text in self._examples if _is_readable(self._model, text) and not _is_readable(model, text)]
        examples = {text: words for text, words in self._examples.items() if text not in lost}
        note = f"These examples no longer fit, and were removed too: {'; '.join(lost)}" if lost else ""
        return Model.from_dict(file | {"examples": examples}), note

    def _world(self, name: object) -> str:
        return _known(name, "world", self._worlds)

    def _agent(self, name: object) -> str:
        return _known(name, "agent", self._arrows)

    def _replace_world(self, old: str, new: str | None) -> None:
        self._worlds, self._actual = _rekeyed(self._worlds, old, new), _replaced(self._actual, old, new)
        for arrows in self._arrows.values():
            arrows[:] = [pair for arrow in arrows if len(pair := _replaced(arrow, old, new)) == 2]
        self._ranks = {agent: _rekeyed(ranks, old, new) for agent, ranks in self._ranks.items()}
        if "weights" in self._file:
            self._file["weights"] = _rekeyed(self._file["weights"], old, new)
        for key, table in self._drawing.items():
            if isinstance(table, Mapping) and (key != "colours" or old not in self._arrows):
                self._drawing[key] = _rekeyed(table, old, new)
        for members in self._file.get("regions", {}).values():
            members[:] = _replaced(members, old, new)

    def _replace_atom(self, old: str, new: str | None) -> None:
        self._atoms = _replaced(self._atoms, old, new)
        self._worlds = {world: _rekeyed(values, old, new) for world, values in self._worlds.items()}

    def _replace_agent(self, old: str, new: str | None) -> None:
        self._rewrite(lambda node: with_agent(node, old, new))
        self._arrows, self._ranks = _rekeyed(self._arrows, old, new), _rekeyed(self._ranks, old, new)
        if "colours" in self._drawing:
            self._drawing["colours"] = _rekeyed(self._drawing["colours"], old, new)

    def _rewrite(self, change: Callable[[s.Node], s.Node]) -> None:
        """Change each node of the actions and examples."""

        def rewritten(root: s.Node) -> s.Node:
            return root.fold(lambda node, children: change(node.with_children(*children)))

        def example(text: str) -> str:
            if not _is_readable(self._model, text):
                return text
            formula = self._model.read(text)
            return text if str(rewritten(formula)) == str(formula) else str(rewritten(formula))

        self._actions = {name: rewritten(action) for name, action in self._actions.items()}
        self._examples = {example(text): words for text, words in self._examples.items()}


_EDITS = [name for name in vars(_Draft) if not name.startswith("_") and name != "finished"]


def _is_readable(model: Model, formula: str) -> bool:
    try:
        model.read(formula)
    except InputError:
        return False
    return True


def _known(written: object, kind: str, names: Collection[str]) -> str:
    if (name := reading.name(written, f"each {kind}")) not in names:
        raise unknown(kind, name, names)
    return name


def _new(written: object, kind: str, taken: Collection[str]) -> str:
    if (name := reading.name(written, f"each {kind}")) in taken:
        raise InputError(f"the name '{name}' is taken by another {kind}")
    return name


def _replaced(names: Collection[str], old: str, new: str | None) -> list[str]:
    """Without a new name, the old one is left out."""
    return [name for name in (new if each == old else each for each in names) if name is not None]


def _rekeyed(table: Mapping[str, Any], old: str, new: str | None) -> dict[str, Any]:
    return {name: value for key, value in table.items() for name in _replaced([key], old, new)}
