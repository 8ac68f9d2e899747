"""The formulas of one proof, read together."""

from collections.abc import Iterable, Sequence

from formulas import syntax as s
from formulas.context import named_agents, with_only_agent, without_model
from formulas.names import ONLY_AGENT
from formulas.operators import Agents, FormulaLike, as_group
from formulas.slips import lookalikes, one_box
from kripke.errors import unknown


def listed(formulas: Iterable[FormulaLike] | FormulaLike) -> list[FormulaLike]:
    return list(formulas) if isinstance(formulas, Iterable) and not isinstance(formulas, str) else [formulas]


def read_together(texts: Sequence[FormulaLike], agents: Agents) -> tuple[list[s.Formula], tuple[str, ...], list[str]]:
    """The formulas, who everyone is, and notes on the reading: all as in `valid`."""
    given = as_group(agents)
    formulas, notes = without_model(texts, given or ())
    if ONLY_AGENT in (named := named_agents(formulas)):
        candidates = [agent for agent in named if agent != ONLY_AGENT] or given or ["a"]
        formulas = [with_only_agent(each, candidates) for each in formulas]
    everyone = named_agents(formulas)
    for agent in everyone:
        if given and agent not in given:
            raise unknown("agent", agent, given)
    if about_everyone(formulas):
        names = "123" if everyone and everyone[0].isdigit() else "abc"
        everyone += [name for name in names if name not in everyone][: max(2 - len(everyone), 0)]
    return formulas, given or tuple(everyone), [*notes, *lookalikes(formulas, given or ()), *one_box(formulas)]


def about_everyone(formulas: Iterable[s.Formula]) -> bool:
    return any(isinstance(node, s.GroupOperator) and node.group is None for each in formulas for node in each.walk())
