"""A model file that gives variables, a law and observations instead of a list of worlds."""

from collections.abc import Sequence
from typing import Any

from formulas import syntax as s
from kripke.building import actions
from kripke.errors import InputError, Refusal
from kripke.formats import documents
from kripke.symbolic.description import Description, Domain
from kripke.symbolic.quantifiers import Exists

_LONGEST_LAW = 10_000_000  # parts, with each repeated one written out


def to_document(
    description: Description, updates: Sequence[s.Action], actual: Sequence[str], named: actions.Actions
) -> dict[str, Any]:
    law, domains = description.law, description.domains
    if any(isinstance(node, Exists) for node in law.walk()):
        raise Refusal("a model file cannot hold a law with quantifiers; keep the SMCDEL file")
    if law.fold(lambda _, sizes: 1 + sum(sizes)) > _LONGEST_LAW:
        raise Refusal("the law is too long to write out")
    document: dict[str, Any] = {"format": documents.FORMAT, "agents": list(description.agents)}
    if actual:
        document["actual"] = list(actual) if len(actual) > 1 else actual[0]
    written = {symbol.key: _written(domain) for symbol, domain in domains.items()}
    document["variables"] = list(written) if all(each == "bool" for each in written.values()) else written
    if law is not s.TRUE:
        document["law"] = str(law)
    texts = {node: str(node) for node in description.derived} | {symbol: symbol.key for symbol in domains}
    observed = description.observes.items()
    document["relations"] = {agent: {"observes": [texts[node] for node in seen]} for agent, seen in observed}
    if updates:
        document["after"] = list(map(str, updates))
    try:
        return document | actions.to_document(named, used_in=updates)
    except InputError as clash:  # a list of the worlds needs no record of the actions that made them
        raise Refusal(str(clash)) from None


def _written(domain: Domain) -> object:
    first, last = domain[0], domain[-1]
    if type(first) is bool and list(domain) == [False, True]:
        return "bool"
    if type(first) is int and isinstance(last, int) and last - first + 1 == len(domain) > 3:
        return f"{first}..{last}" if list(domain) == list(range(first, last + 1)) else list(domain)
    return list(domain)
