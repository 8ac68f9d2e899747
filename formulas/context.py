"""What only the rest of a question, or a model, can settle: who □ is about, and what C_{ab} and p₁ name."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from formulas import names
from formulas import syntax as s
from formulas.actions import agents_of
from formulas.errors import InputError
from formulas.operators import FormulaLike, as_formula
from formulas.parser import Reading, read, read_plainly
from formulas.slips import BACKWARDS, GROUP_NAME, group_of_one, is_run_of_agents, with_group


def in_model(formula: FormulaLike, agents: Sequence[str], checked: Callable[[s.Formula], s.Formula]) -> Reading:
    """The formula as a model reads it. `checked` raises InputError for a name that the model lacks.

    The model's own names come first: if it has an atom `K₁q` or an agent `ab`, then that is what the text means.
    """
    if not isinstance(formula, str):
        return Reading(checked(as_formula(formula)))
    with suppress(InputError):
        plain = read_plainly(formula)
        return Reading(checked(plain.formula), plain.notes)
    reading = read(formula, agents)
    groups: dict[str, s.Group] = {}
    for word in reading.subscripts:
        if word not in agents and set(word) <= set(agents) and len(set(word)) == len(word):
            groups[word] = tuple(word)
        elif word not in agents and re.fullmatch(GROUP_NAME, word):
            some, everyone = (with_group([reading.formula], word, group) for group in (tuple(agents[:2]), None))
            raise InputError(
                f"unknown agent '{word}'; list a group's members, as in {some}, or write {everyone} for everyone"
            )
    notes = (*reading.notes, *_group_notes([reading.formula], groups))
    return Reading(checked(_regrouped(reading.formula, groups)), notes)


def without_model(formulas: Sequence[FormulaLike], agents: Collection[str]) -> tuple[list[s.Formula], list[str]]:
    """The formulas of one question, in which any name is allowed, and notes on how they were read."""
    readings = [read(each, agents) if isinstance(each, str) else Reading(as_formula(each)) for each in formulas]
    if any(BACKWARDS in reading.notes for reading in readings):  # these questions have no numbers
        raise InputError(BACKWARDS)
    as_read = [reading.formula for reading in readings]
    known = {*agents, *named_agents(as_read, alone_in_group=False)}
    words = list(dict.fromkeys(word for reading in readings for word in reading.subscripts if word not in known))
    groups: dict[str, s.Group] = {word: tuple(word) for word in words if is_run_of_agents(word, known)}
    group_names = [word for word in words if re.fullmatch(GROUP_NAME, word) and word not in groups]
    for word in group_names:
        groups[word] = None if len(group_names) == 1 else (f"{word}_1", f"{word}_2")
    texts = [reading.formula for each, reading in zip(formulas, readings, strict=True) if isinstance(each, str)]
    twins = _twins(texts)
    settled = [
        with_names(_regrouped(reading.formula, {w: groups[w] for w in reading.subscripts if w in groups}), twins)
        for reading in readings
    ]
    notes = [note for reading in readings for note in reading.notes] + _group_notes(as_read, groups)
    notes += [group_of_one(as_read, word) for word in words if word not in groups and len(word) > 1]
    notes += [f"{twin.name} is read as {name}" for twin, name in twins.items()]
    return settled, list(dict.fromkeys(notes))


def named_agents(roots: Sequence[s.Node], *, alone_in_group: bool = True) -> list[str]:
    """In alphabetical order. Without `alone_in_group`, the a of `C{a} p` does not count."""
    found: set[str] = set()
    for node in (node for root in roots for node in root.walk()):
        if isinstance(node, s.AgentOperator | s.KnowsValue | s.Probability):
            found.add(node.agent)
        elif isinstance(node, s.GroupOperator) and node.group and (alone_in_group or len(node.group) > 1):
            found.update(node.group)
        found.update(agents_of(node))
    return sorted(found)


def with_only_agent(root: s.AnyNode, agents: Sequence[str]) -> s.AnyNode:
    """The same tree, with □ and ◇ as K and M of the only one of these agents."""

    def settled(node: s.Node) -> s.Node:
        if not isinstance(node, s.AgentOperator) or node.agent != names.ONLY_AGENT:
            return node
        if len(agents) != 1:
            raise InputError(
                f"□ and ◇ are about the only agent, but there are {len(agents)};"
                f" name one, as in □_{next(iter(agents), 'a')} p"
            )
        return replace(node, agent=agents[0])

    return _mapped(root, settled)


def with_names(root: s.AnyNode, new: Mapping[s.Atom | s.Variable, str]) -> s.AnyNode:
    """The same tree, with these atoms and variables renamed."""

    def renamed(node: s.Node) -> s.Node:
        if isinstance(node, s.Atom | s.Variable) and node in new:
            return replace(node, name=new[node])
        return node

    return _mapped(root, renamed) if new else root


def known_name(symbol: s.Atom | s.Variable, require: Callable[[s.Atom | s.Variable], None]) -> str:
    """The symbol's name or, if `require` rejects that, another spelling of its index: p₁, p_1 or p1."""
    try:
        require(symbol)
    except InputError:
        for name in names.other_spellings(symbol.name):
            with suppress(InputError):
                require(replace(symbol, name=name))
                return name
        raise
    return symbol.name


def _twins(formulas: Sequence[s.Formula]) -> dict[s.Atom | s.Variable, str]:
    """For atoms whose names print alike, such as p₁ and p_1, the first of those names."""
    first: dict[str, str] = {}
    used = [node for formula in formulas for node in formula.walk() if isinstance(node, s.Atom)]
    return {atom: name for atom in used if (name := first.setdefault(names.typed(atom.name), atom.name)) != atom.name}


def _regrouped(formula: s.Formula, groups: Mapping[str, s.Group]) -> s.Formula:
    def regrouped(node: s.Node) -> s.Node:
        if isinstance(node, s.GroupOperator) and node.group and len(node.group) == 1 and node.group[0] in groups:
            return replace(node, group=groups[node.group[0]])
        return node

    return _mapped(formula, regrouped) if groups else formula


def _group_notes(formulas: Sequence[s.Formula], groups: Mapping[str, s.Group]) -> list[str]:
    return [
        f"the subscript {word} is read as {'the group {' + ','.join(group) + '}' if group else 'all the agents'};"
        f" to say so, write {with_group(formulas, word, group)}"
        for word, group in groups.items()
    ]


def _mapped(root: s.AnyNode, change: Callable[[s.Node], s.Node]) -> s.AnyNode:
    return cast(s.AnyNode, root.fold(lambda node, children: change(node.with_children(*children))))
