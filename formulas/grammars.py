"""LALR parsers whose tables are kept beside the bytecode, since building them is a sixth of a small check."""

import io
import os
import sys
import zlib
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import lark

_UNUSABLE = OSError, zlib.error, AttributeError, ValueError  # tables that are missing, damaged or outdated
_builder: ContextVar[object] = ContextVar("builder")


def parser_for(path: Path, builder: lark.Transformer[Any, Any], terminals: str = "") -> lark.Lark:
    """The builder runs during the parse, not after it, so depth needs no recursion."""
    grammar = path.read_text(encoding="utf-8") + terminals
    version = zlib.crc32(f"{grammar}{lark.__version__}{sys.version}".encode())
    tables = path.parent / "__pycache__" / f"{path.stem}.{version:x}.parser"
    with suppress(*_UNUSABLE):
        return _load(tables, builder)
    with suppress(*_UNUSABLE):
        _save(grammar, tables)
        return _load(tables, builder)
    return _build(grammar, builder)


def _build(grammar: str, builder: object) -> lark.Lark:
    return lark.Lark(grammar, parser="lalr", lexer="contextual", transformer=builder)


class _StandIn:
    """`Lark.load` takes no builder. So this is saved in its place, and unpickles as the builder that `_load` has."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _builder_at_hand, ()


def _builder_at_hand() -> object:
    return _builder.get()


def _load(tables: Path, builder: object) -> lark.Lark:
    token = _builder.set(builder)
    try:
        parser = lark.Lark.load(io.BytesIO(zlib.decompress(tables.read_bytes())))
    finally:
        _builder.reset(token)
    if parser.options.transformer is not builder:
        raise ValueError("this version of Lark does not save the builder")
    return parser


def _save(grammar: str, tables: Path) -> None:
    """Another process may be reading, so the tables appear whole or not at all. Lark's `cache=` writes in place."""
    tables.parent.mkdir(exist_ok=True)
    draft, saved = tables.with_suffix(f".{os.urandom(4).hex()}"), io.BytesIO()
    try:
        with draft.open("wb") as file:
            _build(grammar, _StandIn()).save(saved)
            file.write(zlib.compress(saved.getvalue(), level=0))  # for its checksum: damaged tables might misparse
        draft.replace(tables)
    finally:
        draft.unlink(missing_ok=True)
