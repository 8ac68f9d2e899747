"""Worlds and their values, from what users write. The structures here have no agents yet."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from math import prod
from numbers import Integral
from operator import eq

import numpy as np

from formulas import FormulaError
from formulas.parser import parse_either
from formulas.syntax import TRUE, And, Atom, Constant, Formula, Iff, Implies, Junction, Not
from formulas.vocabulary import Vocabulary
from kripke import reading
from kripke.errors import InputError, commas, unknown
from kripke.explicit.arrays import index_type
from kripke.explicit.bisimulation import agreement
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Computed, Naming, stated_values, words_for
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored
from kripke.runtime.limits import require_memory, rough
from kripke.symbolic.description import Domain, codes_in, no_world
from kripke.symbolic.quantifiers import Exists, expanded

_FLAG = [False, True]
_FEW_WORLDS = 12  # an error lists so many
_TRY_EVERY_CHOICE = 20  # Boolean variables in a law


def symbol(written: object) -> Atom:
    """`has(3, AH)` is an atom with arguments. Any other text is a name as it stands."""
    if isinstance(written, Atom):
        return written
    return _symbol_in(reading.name(written, "an atom"))


@lru_cache(1 << 12)
def _symbol_in(text: str) -> Atom:
    if text[0] in "~¬!":
        raise InputError(f"'{text}' is not an atom; list only the atoms that are true, or use a table of values")
    if text.endswith(")"):
        with suppress(FormulaError):
            if isinstance(parsed := parse_either(text), Atom) and parsed.args:
                return parsed
    return Atom(text)


def listed_worlds(worlds: object, atoms: object = ()) -> Structure:
    """Worlds by name, each a list of true atoms or a table of values. In a plain list they go by their values."""
    named = isinstance(worlds, Mapping)
    written = (
        reading.by_name(worlds, "world", "worlds") if named else dict(enumerate(reading.items(worlds, "worlds"), 1))
    )
    if not named and any(isinstance(values, str) for values in written.values()):
        raise InputError('worlds must be a table by name, such as {"u": ["p"], "v": []}')
    if not written:
        raise InputError("a model needs at least one world")
    entries: dict[Atom, dict[int, Value]] = {}
    for world, (name, values) in enumerate(written.items()):
        with reading.within(f"world '{name}'"):
            for key, value in values_of(values).items():
                entries.setdefault(key, {})[world] = value
    names = list(map(str, written))
    declared: dict[Atom, dict[int, Value]] = {symbol(each): {} for each in reading.items(atoms, "atoms")}
    columns = {key: _column(key, values, names) for key, values in (declared | entries).items()}
    for key in entries:
        if key not in declared and _runs_together(key, columns):
            raise InputError(f'is {key} one atom or several? List each by itself, or declare this one in "atoms"')
    structure = _bare(columns, len(names), Computed.listed(names) if named else None)
    structure = replace(structure, notes=tuple(_near_twins(columns, declared)))
    if not named:
        alike = agreement(columns.values(), len(names))
        if len(repeats := np.flatnonzero(alike.examples()[alike.codes] != np.arange(len(names)))):
            raise InputError(f"two worlds have the values {structure.naming.name(repeats[0])}; give the worlds names")
    return structure


def _runs_together(key: Atom, known: Container[Atom]) -> bool:
    """Whether this looks like "p, q" written for ["p", "q"], which would make p false without a word."""
    parts = [part.strip() for part in re.findall(r"(?:[^,;&=(]|\([^()]*\))+", key.name)]
    words = key.name.split()
    if len(parts) > 1:
        return any(symbol(part) in known for part in parts if part[:1].isalpha())
    return len(words) > 1 and all(Atom(word) in known for word in words)


def _near_twins(columns: Mapping[Atom, Column], declared: Container[Atom]) -> Iterator[str]:
    """A note for names that differ only in letter case, spaces or quotes. That is legal, but mostly a slip."""
    texts = [list(map(str, column.values)) for column in columns.values() if column.is_text]
    alike: dict[object, list[str]] = {}
    for number, names in enumerate([[key.key for key in columns], *texts]):
        for name in dict.fromkeys(names):
            alike.setdefault((number, re.sub(r"[\s'\"‘’“”]", "", name.casefold())), []).append(name)
    meant = {key.key for key in columns if key in declared}
    for twins in alike.values():
        if len(twins) > 1 and not meant.issuperset(twins):
            yield f"{commas(map(repr, twins))} are read as different names"


def domains_of(variables: object) -> dict[Atom, Domain]:
    """The values that each variable may take. A list of names means Boolean variables."""
    if not isinstance(variables, Mapping):
        return dict.fromkeys(map(symbol, reading.items(variables, "variables")), _FLAG)
    return {symbol(key): _domain(symbol(key), domain) for key, domain in variables.items()}


def all_worlds(domains: Mapping[Atom, Domain], law: Formula) -> Structure:
    """Every way to give the variables values that satisfies the law."""
    columns, size = _solved(domains, law)
    law = law if columns else expanded(law)
    free = [key for key in domains if key not in columns]
    # Each conjunct of the law prunes as soon as its variables have values.
    order = {key: place for place, key in enumerate(free)}
    due: dict[int, list[Formula]] = {}
    if not columns and law is not TRUE:
        for rule in law.operands if isinstance(law, And) else [law]:
            needed = Vocabulary.of([rule], ()).atoms
            places = [order.get(key, order.get(Atom(key.name, key.args[:-1]), len(order) - 1)) for key in needed]
            due.setdefault(max(places, default=0), []).append(rule)

    for place, key in enumerate(free):
        domain, last_due = domains[key], max(due, default=-1)
        if place <= last_due:
            _require_room(size * len(domain), domains, "trying {} combinations of values against the law")
        elif place == last_due + 1:
            _require_room(size * prod(len(domains[each]) for each in free[place:]), domains)
        columns = {
            k: Column(Labels(c.labels.codes.repeat(len(domain)), c.labels.count), c.values) for k, c in columns.items()
        }
        codes = np.tile(np.arange(len(domain), dtype=index_type(len(domain))), size)
        columns[key], size = Column(Labels(codes, len(domain)), domain), len(codes)
        if not size:
            break
        for rule in due.get(place, []):
            with reading.within("law"):
                lawful = Evaluation(_bare(columns, size)).truth(rule)
            if len(lawful) < size:
                kept = lawful.indices()
                columns, size = {k: column.at(kept) for k, column in columns.items()}, len(kept)
    if not size:
        raise InputError("no world satisfies the law")
    return _bare({key: columns[key] for key in domains}, size)


def _require_room(size: int, domains: Mapping[Atom, Domain], work: str = "listing {} worlds") -> None:
    require_memory(size * (2 * len(domains) + 24), work.format(rough(size)))


def _solved(domains: Mapping[Atom, Domain], law: Formula) -> tuple[dict[Atom, Column], int]:
    """The law's own variables in each of its solutions, if it is propositional and too wide to try every choice."""
    nodes = list(law.walk())
    atoms = [node for node in nodes if isinstance(node, Atom)]
    propositional = all(isinstance(node, Atom | Constant | Not | Junction | Implies | Iff | Exists) for node in nodes)
    if propositional and len(atoms) > _TRY_EVERY_CHOICE and all(_is_flag(domains.get(atom)) for atom in atoms):
        from kripke.building.laws import solutions

        others = prod(len(domains[key]) for key in domains.keys() - atoms)
        if (found := solutions(law, atoms, lambda count: _require_room(count * others, domains))) is not None:
            truths = [Bits.where(flags) for flags in found]
            return dict(zip(atoms, map(Column.truth, truths), strict=True)), truths[0].size
    return {}, 1


def _is_flag(domain: Domain | None) -> bool:
    return domain is not None and len(domain) == 2 and isinstance(domain[0], bool)


def worlds_matching(structure: Structure, values: Mapping[object, object]) -> Bits:
    found = structure.worlds
    for key, value in values_of(values).items():
        found &= structure.valuation.column(key).where(partial(eq, value))
    return found


def _bare(columns: Mapping[Atom, Column], size: int, naming: Naming | None = None) -> Structure:
    return Structure(naming or _ByValues(columns, size), Stored(columns), (), {}, Bits.all(size), {})


def values_of(written: object) -> dict[Atom, Value]:
    if not isinstance(written, Mapping):
        return dict.fromkeys(map(symbol, reading.items(written, "its true atoms")), True)
    values = {symbol(key): _value(symbol(key), value) for key, value in written.items()}
    if len(values) < len(written):
        raise InputError(f"two of the keys {reading.shown(list(written))} name the same variable")
    return values


def _value(key: Atom, value: object) -> Value:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, str):
        return reading.name(value, f"a value of {key}")
    raise InputError(f"{key} is {reading.shown(value)}, but a value is true, false, a whole number or text")


def _one_kind(key: Atom, values: Iterable[Value]) -> type:
    examples = {type(value): value for value in values}
    if len(examples) > 1:
        raise InputError(f"{key} has values of different kinds: {' and '.join(map(repr, examples.values()))}")
    return next(iter(examples), bool)


def _column(key: Atom, values: Mapping[int, Value], names: list[str]) -> Column:
    if _one_kind(key, values.values()) is bool:
        return Column.truth(Bits.of([world for world, value in values.items() if value], len(names)))
    if len(values) < len(names):
        raise InputError(f"world '{next(n for w, n in enumerate(names) if w not in values)}' gives {key} no value")
    return Column.of(values.values())


def _domain(key: Atom, written: object) -> Domain:
    if written is bool or (isinstance(written, str) and reading.word(written) in ("bool", "boolean")):
        return _FLAG
    if isinstance(written, str):
        if not (ends := re.fullmatch(r"(-?[0-9]{1,18}) *(?:\.\.\.?|…) *(-?[0-9]{1,18})", written.strip())):
            raise InputError(f'the values of {key} must be a list, "bool" or a range such as "1..6", not {written!r}')
        written = range(int(ends[1]), int(ends[2]) + 1)
    if isinstance(written, range):
        require_memory(150 * len(written), f"listing the {rough(len(written))} values of {key}")
        if written:
            return list(written)
    values = [_value(key, value) for value in reading.items(written, f"the values of {key}")]
    if not values:
        raise InputError(f"{key} has no values")
    _one_kind(key, values)
    return list(dict.fromkeys(values))


@dataclass(frozen=True)
class _ByValues(Naming):
    """Names such as "x=4, y=13, p", or "none" where every atom is false."""

    columns: Mapping[Atom, Column]
    size: int

    by_values = True

    @property
    def _all_false(self) -> str:
        return "(none)" if Atom("none") in self.columns else "none"

    def name(self, world: int) -> str:
        return ", ".join(words_for((key, column[world]) for key, column in self.columns.items())) or self._all_false

    def caption(self, world: int) -> str:
        return self.name(world)

    def portrait(self, name: str) -> str:
        return name

    def find(self, name: str) -> int:
        # Reading the name back spares making a million of them.
        stated = stated_values(name)
        found = Bits.none(self.size) if stated is None else Bits.all(self.size)
        stated = stated or {}
        for key, column in self.columns.items():
            wanted = stated.pop(key.key, "False")
            found &= column.where(lambda value: str(value) == wanted)  # noqa: B023
        if found and set(stated) <= {self._all_false}:
            return found.first()
        names = [self.name(world) for world in range(min(self.size, 5000))]
        if name in names:  # a value with a comma or bracket in it
            return names.index(name)
        if self.size <= _FEW_WORLDS:
            raise unknown("world", name, names)
        codes_in(name, {key: column.values for key, column in self.columns.items()})
        raise no_world(name, "the model has none with these values")
