"""LALR parsers whose tables are kept beside the bytecode, since building them is a sixth of a small check."""

import os
import sys
import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import lark


def parser_for(path: Path, builder: lark.Transformer[Any, Any], terminals: str = "") -> lark.Lark:
    """The builder runs during the parse, not after it, so depth needs no recursion."""
    grammar = path.read_text(encoding="utf-8") + terminals
    build = partial(lark.Lark, grammar, parser="lalr", lexer="contextual", transformer=builder)
    version = zlib.crc32(f"{grammar}{lark.__version__}{sys.version}".encode())
    tables = path.parent / "__pycache__" / f"{path.stem}.{version:x}.tables"
    if os.access(tables, os.R_OK):
        return build(cache=str(tables))
    with suppress(OSError):
        # Another process may be reading, so the tables appear whole or not at all.
        draft = tables.with_suffix(f".{os.urandom(4).hex()}")
        draft.parent.mkdir(exist_ok=True)
        draft.touch()
        draft.unlink()
        parser = build(cache=str(draft))
        draft.replace(tables)
        return parser
    return build()
