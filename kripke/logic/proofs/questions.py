"""The logic and the formulas of one proof, read together."""

from collections.abc import Iterable, Sequence

from formulas import syntax as s
from formulas.context import named_agents, with_only_agent, without_model
from formulas.names import ONLY_AGENT
from formulas.operators import Agents, FormulaLike, as_group
from formulas.slips import lookalikes, one_box
from kripke.errors import InputError, commas
from kripke.explicit.systems import SYSTEMS, system_named
from kripke.logic.decisions import everyone_in
from kripke.logic.logics import Logic, logic_named


def proof_system(name: str) -> str:
    """One of the nine. A logic that only `valid` decides is not called unknown."""
    try:
        logic = str(logic_named(name))
    except InputError:
        return system_named(name)  # its error lists only the nine
    if logic not in SYSTEMS:
        raise InputError(f"there is no proof system for the logic {logic}, only for {commas(SYSTEMS)}")
    return logic


def listed(formulas: Iterable[FormulaLike] | FormulaLike) -> list[FormulaLike]:
    return list(formulas) if isinstance(formulas, Iterable) and not isinstance(formulas, str) else [formulas]


def read_together(texts: Sequence[FormulaLike], agents: Agents) -> tuple[list[s.Formula], tuple[str, ...], list[str]]:
    """The formulas, who everyone is, and notes on the reading: all as in `valid`."""
    given = as_group(agents)
    formulas, notes = without_model(texts, given or ())
    if ONLY_AGENT in (named := named_agents(formulas)):
        candidates = [agent for agent in named if agent != ONLY_AGENT] or given or ["a"]
        formulas = [with_only_agent(each, candidates) for each in formulas]
    everyone = everyone_in(formulas, given, Logic(None))
    return formulas, everyone, [*notes, *lookalikes(formulas, given or ()), *one_box(formulas)]


def about_everyone(formulas: Iterable[s.Formula]) -> bool:
    return any(isinstance(node, s.GroupOperator) and node.group is None for each in formulas for node in each.walk())
