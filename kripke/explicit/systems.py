"""The modal systems, by the properties of their relations."""

from collections.abc import Iterable

from kripke import reading
from kripke.errors import InputError, commas, unknown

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

ALIASES = {"D": "KD", "KT": "T", "B": "KTB", "KT4": "S4", "KT5": "S5", "KT45": "S5", "KTB4": "S5"}


def find_system(name: object) -> str | None:
    """The system with this name or alias, in any case."""
    word = str(name).strip().upper()
    return word if word in SYSTEMS else ALIASES.get(word)


def system_named(name: object) -> str:
    if (system := find_system(name)) is None:
        raise unknown("logic", name, SYSTEMS)
    return system


def systems_named(names: str | Iterable[str]) -> list[str]:
    """The systems in a list, or in text such as "S5,KD45" or "all"."""
    words = (names if isinstance(names, str) else " ".join(map(str, names))).replace(",", " ").split()
    if not words:
        raise InputError(f"name at least one logic: {commas(SYSTEMS)}")
    return list(
        dict.fromkeys(s for word in words for s in (SYSTEMS if word.lower() == "all" else [system_named(word)]))
    )


def properties_of(closure: str | Iterable[str]) -> frozenset[str]:
    """The properties named by a system, by a property, or by a list of either."""
    found: set[str] = set()
    for each in [closure] if isinstance(closure, str) else reading.items(closure, "closure"):
        word = str(each).strip()
        if system := find_system(word):
            found |= SYSTEMS[system]
        elif word.lower() in PROPERTIES:
            found.add(word.lower())
        else:
            raise unknown("closure", word, [*SYSTEMS, *PROPERTIES])
    return frozenset(found)
