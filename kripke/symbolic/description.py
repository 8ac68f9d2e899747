"""A model that is described and not listed: variables, a law, and what each agent observes."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

from formulas import syntax as s
from kripke.errors import InputError, unknown
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Computed, stated_values, words_for
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored

Domain = Sequence[Value]

NO_UPGRADES = "an upgrade ranks the worlds one by one, so it needs a model that can be listed"


class World(NamedTuple):
    """One world. An action keeps these, and adds its event, unless it is an announcement that keeps names."""

    codes: tuple[int, ...]  # for each variable, the place of its first value in its domain
    events: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Description:
    """There is a world for each choice of values that satisfies the law. Neither law nor observations are modal."""

    domains: Mapping[s.Atom, Domain]
    law: s.Formula
    observes: Mapping[str, Sequence[s.Node]]  # by agent: variables, terms and formulas

    @cached_property
    def agents(self) -> tuple[str, ...]:
        return tuple(self.observes)

    @cached_property
    def combinations(self) -> int:
        """The number of worlds that there would be without the law."""
        return prod(map(len, self.domains.values()))

    @cached_property
    def is_propositional(self) -> bool:
        return all(isinstance(domain[0], bool) for domain in self.domains.values())

    @cached_property
    def seen(self) -> dict[str, frozenset[s.Node]]:
        return {agent: frozenset(observed) for agent, observed in self.observes.items()}

    @cached_property
    def derived(self) -> list[s.Node]:
        """What is observed besides the variables themselves."""
        variables = set(self.domains)
        return list(
            dict.fromkeys(
                node
                for agent, observed in self.observes.items()
                if not self.seen[agent] <= variables
                for node in observed
                if node not in variables
            )
        )

    @cached_property
    def sample(self) -> Structure:
        """One world with every variable and value, on which the evaluator says what is wrong with a name or a kind."""
        first = Labels.same(1).codes
        columns = {symbol: Column(Labels(first, len(domain)), domain) for symbol, domain in self.domains.items()}
        return Structure(Computed.listed([""]), Stored(columns), (), {}, Bits.all(1), {})

    def variable_of(self, symbol: s.Atom | s.Variable) -> s.Atom:
        """The variable itself, or month for month(July). Raises InputError if there is none."""
        atom = symbol if isinstance(symbol, s.Atom) else s.Atom(symbol.name, symbol.args)
        if atom in self.domains:
            return atom
        self.sample.valuation.column(atom)
        return s.Atom(atom.name, atom.args[:-1])

    def misused(self, atom: s.Atom) -> InputError:
        """The error for a number that is used as a formula, or for text that is used as either."""
        try:
            Evaluation(self.sample).truth(atom)
        except InputError as error:
            return error
        raise AssertionError(f"{atom} is true or false")

    def values(self, codes: Sequence[int]) -> dict[s.Atom, Value]:
        return {symbol: domain[code] for (symbol, domain), code in zip(self.domains.items(), codes, strict=True)}

    def name(self, codes: Sequence[int]) -> str:
        return ", ".join(words_for(self.values(codes).items())) or "none"

    def codes(self, name: str) -> tuple[int, ...]:
        """Reads a name back. The values need not satisfy the law."""
        return codes_in(name, self.domains)

    @cached_property
    def has_clear_names(self) -> bool:
        """Whether the name of each world can be read back without a list of them all."""
        texts = [value for domain in self.domains.values() if isinstance(domain[0], str) for value in domain]
        if re.search("[,=/()]", " ".join([*map(str, texts), *(symbol.name for symbol in self.domains)])):
            return False
        # "none" is the name of the world in which every atom is false.
        return all(key != "none" and stated_values(key) == {key: "True"} for key in (each.key for each in self.domains))


def codes_in(name: str, domains: Mapping[s.Atom, Domain]) -> tuple[int, ...]:
    """For each variable, the place of the value that a world's name gives it."""
    stated, codes, keys = stated_values(name), [], dict.fromkeys(symbol.key for symbol in domains)
    if stated is None:
        raise no_world(name, "it gives a variable twice")
    for key in stated:
        if key[:1] in ("~", "¬", "!") and key[1:].strip() in keys:
            raise no_world(name, f"a name has only the true atoms, so leave out {key}")
        if key not in keys and key != "none":
            raise unknown("variable", key, keys, "in the name of a world")
    for symbol, domain in domains.items():
        value, written = stated.get(symbol.key), list(map(str, domain))
        if value is None and "False" not in written:
            raise no_world(name, f"it gives {symbol.key} no value")
        if value is not None and value not in written:
            raise unknown("value", value, written, f"of {symbol.key}")
        codes.append(written.index(value or "False"))
    return tuple(codes)


def no_world(name: str, reason: str) -> InputError:
    return InputError(f"unknown world '{_start_of(name)}': {reason}")


def _start_of(name: str) -> str:
    return name if len(name) <= 80 else name[:76] + " ..."
