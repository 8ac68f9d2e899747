"""Checks on the shape of users' data, each with an error that names the culprit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral
from typing import Any

from formulas import FormulaError
from formulas.names import normal
from kripke.errors import InputError, unknown


@contextmanager
def within(place: object) -> Iterator[None]:
    """Say where any bad input in the block was found."""
    try:
        yield
    except FormulaError as error:
        raise FormulaError(f"{place}: {error.problem}", error.text, error.position) from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def quoted(entry: object) -> str:
    """A move or the like as it was written, for a message. A table is shown as its keys and values."""
    text = ", ".join(f"{key}: {value}" for key, value in entry.items()) if isinstance(entry, Mapping) else str(entry)
    return text if len(text) <= 100 else text[:97] + "..."


def name(value: object, what: str) -> str:
    if type(value) is str and value.isascii() and (text := value.strip()):  # a large file has millions of these
        return text
    if isinstance(value, bool) or not isinstance(value, str | Integral) or not (text := normal(value).strip()):
        raise InputError(f"the name of {what} is text or a whole number, not {shown(value)}")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"the name {value!a} is not valid Unicode")
    return text


def word(value: object) -> str:
    """A key or another fixed word, in which letter case does not matter."""
    return normal(value).strip().lower()


def whole_number(value: object, what: str, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number from {least} up, not {shown(value)}")
    return int(value)


def items(value: object, what: str) -> list[Any]:
    if type(value) is list:
        return value.copy()
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise InputError(f"{what} must be a list, not {shown(value)}")
    return sorted(value, key=str) if isinstance(value, set | frozenset) else list(value)


def names(value: object, kind: str, what: str) -> list[str]:
    """A list of distinct names."""
    return list(_distinct([(name(each, f"each {kind}"), None) for each in items(value, what)], kind, what))


def by_name(value: object, kind: str, what: str) -> dict[str, Any]:
    """A table whose keys are distinct names."""
    return _distinct([(name(key, f"each {kind}"), entry) for key, entry in table(value, what).items()], kind, what)


def fields(value: object, what: str, required: Sequence[str] = (), optional: Sequence[str] = ()) -> dict[str, Any]:
    """A table with fixed keys, in any letter case."""
    found = _distinct([(word(key), entry) for key, entry in table(value, what).items()], "key", what)
    for key in found:
        if key not in required and key not in optional:
            raise unknown("key", key, [*required, *optional], f"in {what}")
    for key in required:
        if key not in found:
            raise InputError(f'{what} needs the key "{key}"')
    return found


def table(value: object, what: str) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be a table of keys and values, not {shown(value)}")
    return value


def _distinct(entries: Iterable[tuple[str, Any]], kind: str, what: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, entry in entries:
        if key in found:
            raise InputError(f"{kind} '{key}' appears twice in {what}")
        found[key] = entry
    return found
