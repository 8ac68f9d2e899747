"""The modal systems, by the properties of their relations."""

from collections.abc import Iterable

from kripke import reading
from kripke.errors import unknown

PROPERTIES = ("serial", "reflexive", "symmetric", "transitive", "euclidean")

SYSTEMS = {
    "K": frozenset[str](),
    "KD": frozenset({"serial"}),
    "T": frozenset({"reflexive"}),
    "KTB": frozenset({"reflexive", "symmetric"}),
    "K4": frozenset({"transitive"}),
    "S4": frozenset({"reflexive", "transitive"}),
    "K45": frozenset({"transitive", "euclidean"}),
    "KD45": frozenset({"serial", "transitive", "euclidean"}),
    "S5": frozenset({"reflexive", "symmetric", "transitive", "euclidean"}),
}


def system_named(name: object) -> str:
    if (word := str(name).strip().upper()) not in SYSTEMS:
        raise unknown("logic", name, SYSTEMS)
    return word


def properties_of(closure: str | Iterable[str]) -> frozenset[str]:
    """The properties named by a system, by a property, or by a list of either."""
    found: set[str] = set()
    for each in [closure] if isinstance(closure, str) else reading.items(closure, "closure"):
        word = str(each).strip()
        if word.upper() in SYSTEMS:
            found |= SYSTEMS[word.upper()]
        elif word.lower() in PROPERTIES:
            found.add(word.lower())
        else:
            raise unknown("closure", word, [*SYSTEMS, *PROPERTIES])
    return frozenset(found)
