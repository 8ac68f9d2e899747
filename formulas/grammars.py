"""LALR parsers whose tables are kept beside the bytecode, since building them is a sixth of a small check."""

import os
import pickle
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark


def parser_for(path: Path, builder: lark.Transformer[Any, Any], terminals: str = "") -> lark.Lark:
    """The builder runs during the parse, not after it, so depth needs no recursion."""
    grammar = path.read_text(encoding="utf-8") + terminals
    version = zlib.crc32(f"{grammar}{lark.__version__}{sys.version}".encode())
    tables = path.parent / "__pycache__" / f"{path.stem}.{version:x}.parser"
    # Lark's own `cache=` writes in place, and its key includes the file's name, so a draft cannot be renamed.
    with suppress(OSError, EOFError, pickle.UnpicklingError), tables.open("rb") as file:
        # This is `Lark.load`, which has no way to pass the builder.
        return lark.Lark.__new__(lark.Lark)._load(file, transformer=builder)
    parser = lark.Lark(grammar, parser="lalr", lexer="contextual", transformer=builder)
    with suppress(OSError):
        _save(parser, tables)
    return parser


def _save(parser: lark.Lark, tables: Path) -> None:
    """Another process may be reading, so the tables appear whole or not at all."""
    tables.parent.mkdir(exist_ok=True)
    draft = tables.with_suffix(f".{os.urandom(4).hex()}")
    try:
        with draft.open("wb") as file:
            parser.save(file, exclude_options=["transformer"])
        draft.replace(tables)
    finally:
        draft.unlink(missing_ok=True)
