"""Text, JSON and TOML files: read as people save them, and written whole or not at all."""

import codecs
import io
import json
import os
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from formulas.names import plain_spaces
from kripke import reading
from kripke.errors import InputError, commas
from kripke.runtime.limits import require_total

FORMAT = 1
_MEMORY_PER_BYTE = 40  # of a file, once it is Python objects
_DEEPEST, _MOST_BITS = 50, 14_284  # Python prints at most 4,300 digits
FilePath = str | os.PathLike[str]

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16",
}  # fmt: skip


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"expected the name of a file, but got {reading.shown(path)}")
    return Path(path)


def read_text(path: FilePath) -> str:
    """UTF-8, or UTF-16 or UTF-32 with a byte-order mark. Every kind of line ending becomes a newline."""
    return _text(lambda: as_path(path).open("rb"), path)


def read_standard_input() -> str:
    """All of it, as `read_text` reads a file."""
    if sys.stdin is None:
        raise InputError("cannot read standard input: it is closed")
    return _text(lambda: nullcontext(sys.stdin.buffer), "standard input")


def _text(opened: Callable[[], AbstractContextManager[BinaryIO]], path: FilePath) -> str:
    try:
        with opened() as file:
            data = _contents(file, path)
        text = data.decode(next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text (see byte {error.start}); save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text (it holds null bytes); save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read(path: FilePath) -> dict[str, Any]:
    """The table in a JSON or TOML file."""
    text, suffix = plain_spaces(read_text(path)), Path(path).suffix.lower()
    is_json = suffix.startswith(".json") or (suffix != ".toml" and text.lstrip().startswith("{"))
    with reading.within(path):
        if not text.strip():
            raise InputError("the file is empty")
        try:
            document = json.loads(text, object_pairs_hook=_without_repeats) if is_json else _toml(text)
            _require_printable(document)
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid {'JSON' if is_json else 'TOML'}: {error}{_line_of(error, text)}") from None
        return dict(reading.table(document, "the file"))


def fields(document: object, what: str, required: list[str], optional: list[str]) -> dict[str, Any]:
    """The document's keys, once its format is known to be one that this version reads."""
    version = entry(reading.table(document, what), "format", FORMAT)
    if reading.word(version) not in (f"{FORMAT}", f"{FORMAT}.0"):
        raise InputError(f"the file has format {reading.shown(version)}, and this version reads format {FORMAT}")
    return reading.fields(document, what, required, [*optional, "format"])


def entry(document: Mapping[str, Any], key: str, default: Any = None) -> Any:
    """One key's value, in any letter case."""
    return next((value for written, value in document.items() if reading.word(written) == key), default)


def required(document: Mapping[str, Any], key: str) -> Any:
    if (value := entry(document, key)) is None:
        raise InputError(f'the key "{key}" is missing; the file has only {commas(document)}')
    return value


def write(path: FilePath, document: Mapping[str, Any]) -> None:
    if (suffix := as_path(path).suffix.lower()) not in (".json", ".toml"):
        raise InputError(f"cannot tell which format to write {path} in; end the name with .json or .toml")
    write_bytes(path, encoded(document, suffix))


def encoded(document: Mapping[str, Any], suffix: str) -> bytes:
    """The contents of a .json or .toml file."""
    if suffix == ".toml":
        import tomli_w

        return tomli_w.dumps(_without_nulls(document)).encode()
    return (as_json(document) + "\n").encode()


def require_writable(path: FilePath, *suffixes: str) -> None:
    """For before long work, whose result would otherwise be lost."""
    if as_path(path).suffix.lower() not in suffixes:
        raise InputError(f"end the name {path} with {' or '.join(suffixes)}")
    if not os.access(as_path(path).resolve().parent, os.W_OK) or as_path(path).is_dir():
        raise InputError(f"cannot write {path}: its folder is missing or closed, or it is a folder itself")


def write_bytes(path: FilePath, data: bytes) -> None:
    """An interrupted write leaves any earlier file as it was."""
    target = as_path(path).resolve()
    draft = target.with_name(f".{os.getpid()}.{os.urandom(4).hex()}.part")
    try:
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _contents(file: BinaryIO, path: FilePath) -> bytearray:
    """Read in pieces, because a pipe or a device does not tell its size."""
    data, size = bytearray(), 0
    with suppress(io.UnsupportedOperation):  # standard input need not be a real file
        size = os.fstat(file.fileno()).st_size
    while piece := file.read(2**20):
        data += piece
        require_total(_MEMORY_PER_BYTE * max(size, len(data)), f"reading {path}")
    return data


def as_json(value: object, indent: str = "") -> str:
    """JSON with one line per entry of a table, and lists on one line, unless they are long and hold tables."""
    line = json.dumps(value, ensure_ascii=False)
    if isinstance(value, list) and len(line) > 80 and _holds_tables(value):
        return (
            "[\n" + ",\n".join(f"{indent}  {json.dumps(each, ensure_ascii=False)}" for each in value) + f"\n{indent}]"
        )
    if not isinstance(value, Mapping) or (indent and len(line) <= 80):
        return line
    entries = [f"{indent}  {as_json(key)}: {as_json(each, indent + '  ')}" for key, each in value.items()]
    return "{\n" + ",\n".join(entries) + f"\n{indent}}}"


def _holds_tables(items: list[Any]) -> bool:
    return any(isinstance(each, Mapping) or (isinstance(each, list) and _holds_tables(each)) for each in items)


def _without_nulls(value: Any) -> Any:
    """TOML has none, and a key that is left out means the same."""
    if isinstance(value, Mapping):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list | tuple) else value


def _require_printable(document: object) -> None:
    """Messages quote what they are about, which fails on values that the parsers let through."""
    level = [document]
    for _ in range(_DEEPEST):
        if any(type(each) is int and each.bit_length() > _MOST_BITS for each in level):
            raise InputError("a number has too many digits")
        tables = [each.values() for each in level if type(each) is dict]
        level = [part for each in [*tables, *(each for each in level if type(each) is list)] for part in each]
    if level:
        raise InputError(f"lists and tables are nested over {_DEEPEST} deep")


def _line_of(error: Exception, text: str) -> str:
    """The parsers give only a position, even for a key that is repeated."""
    place = re.search(r"line (\d+),? column (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    end = (int(place[2]) if place else len(line)) + 20
    shown = line[max(end - 100, 0) : end].strip()
    advice = "\n  Use straight quotes, not curly ones" if re.search("[“”‘’]", shown) else ""
    return f"\n  {shown}{advice}" if shown else ""


def _toml(text: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"the key '{key}' appears twice")
        table[key] = value
    return table
