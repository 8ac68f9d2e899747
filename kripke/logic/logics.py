"""A logic gives each agent a system, and so says what properties each relation has."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from formulas.names import normal
from kripke.errors import InputError, unknown
from kripke.explicit.systems import SYSTEMS, find_system, systems_named
from kripke.symbolic.circuit import Belief, Viewer, members

COMBINED = "S5+KD45"
OTHERS = "others"
LogicLike = str | Mapping[Any, str]


@dataclass(frozen=True)
class Logic:
    """The agents in `own` have their own systems. The rest have `others`, or S5 if that was not said."""

    others: str | None
    own: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        if not self.own:
            return self.others or "S5"
        pairs = [*self.own, (OTHERS, self.others)] if self.others else self.own
        return ",".join(f"{agent}={system}" for agent, system in pairs)

    @property
    def agents(self) -> list[str]:
        return [agent for agent, _ in self.own]

    def system(self, agent: str) -> str:
        return dict(self.own).get(agent) or self.others or "S5"

    def believers(self, agents: Iterable[str]) -> list[str]:
        """Those whose B is not their K."""
        return [agent for agent in agents if self.system(agent) == COMBINED]

    def properties(self, viewer: Viewer) -> frozenset[str]:
        """An intersection keeps the properties that all its relations have, except seriality."""
        if isinstance(viewer, Belief):
            return SYSTEMS["KD45"]
        if isinstance(viewer, str):
            return SYSTEMS["S5" if self.system(viewer) == COMBINED else self.system(viewer)]
        return frozenset.intersection(*map(self.properties, members(viewer))) - {"serial"}


def logic_named(written: LogicLike) -> Logic:
    """A system, a table of systems by agent, or text such as "a=S5,b=KD45,others=K"."""
    if isinstance(written, Mapping):
        pairs = list(written.items())
    elif "=" in str(written):
        pairs = [_assignment(word) for word in _words(written)]
    else:
        return Logic(_system(written))
    systems: dict[str, str] = {}
    for agent, name in pairs:
        if systems.setdefault(normal(agent), _system(name)) != _system(name):
            raise InputError(f"{agent} is given two logics, {systems[normal(agent)]} and {_system(name)}")
    others = systems.pop(OTHERS, None)
    return Logic(others, tuple(systems.items()))


def logics_named(written: LogicLike | Iterable[LogicLike]) -> list[Logic]:
    """The logics in a list, or in text such as "S5,KD45" or "all". Text that names agents is one logic."""
    found: list[Logic] = []
    for each in [written] if isinstance(written, str | Mapping) else list(written) or [""]:
        if isinstance(each, Mapping) or "=" in str(each):
            found.append(logic_named(each))
            continue
        for word in _words(each) or [""]:
            found += map(Logic, systems_named(word) if word.lower() in ("all", "") else [_system(word)])
    return list(dict.fromkeys(found))


def _words(text: object) -> list[str]:
    return re.sub(r"\s*([=+])\s*", r"\1", str(text)).replace(",", " ").split()


def _assignment(word: str) -> tuple[str, str]:
    agent, _, system = word.rpartition("=")
    if not re.fullmatch(r"[^=*]+", agent) or not system:
        raise InputError(f"'{word}' must say whose logic is which, as in a=S5,b=KD45,{OTHERS}=K")
    return agent, system


def _system(name: object) -> str:
    parts = [find_system(part) for part in str(name).split("+")]
    if parts in (["S5", "KD45"], ["KD45", "S5"]):
        return COMBINED
    if (system := find_system(name)) is None:
        raise unknown("logic", name, [*SYSTEMS, COMBINED])
    return system
