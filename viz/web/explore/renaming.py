"""Formulas and actions in which an agent or an atom has another name."""

from dataclasses import replace

from formulas import syntax as s


def with_agent(node: s.Node, old: str, new: str | None) -> s.Node:
    """One node, whose children are done. Without a new name the agent only leaves event models."""
    if isinstance(node, s.EventModel):
        kept = [(agent, arrows) for agent, arrows in node.arrows if agent != old or new is not None]
        return replace(node, arrows=tuple((new if new and agent == old else agent, arrows) for agent, arrows in kept))
    if new is None:
        return node
    if isinstance(node, s.AgentOperator | s.KnowsValue | s.Probability) and node.agent == old:
        return replace(node, agent=new)
    if isinstance(node, s.GroupOperator | s.Telling) and node.group and old in node.group:
        return replace(node, group=tuple(new if agent == old else agent for agent in node.group))
    return node


def with_symbol(node: s.Node, old: s.Atom, new: s.Atom, is_variable: bool) -> s.Node:
    """The same for an atom or a variable. A variable may be followed by a value, as in `month(July)`."""
    if not isinstance(node, s.Atom | s.Variable) or node.name != old.name:
        return node
    if node.args == old.args or (is_variable and node.args[:-1] == old.args):
        return replace(node, name=new.name, args=(*new.args, *node.args[len(old.args) :]))
    return node
