"""How the names of atoms, arguments and agents are spelled, bare or in quotes."""

import re
import unicodedata
from collections.abc import Sequence

RESERVED = r"(?:not|and|or|true|false|[ECD]|(?:Kw|Kv|[KBMP])(?:[0-9]+|_\w+))(?!\w)"
# \w leaves out combining marks, which many scripts need inside a word.
_MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff\u0e31-\u0e4e"
NAME = rf"(?!{RESERVED})[^\W\d][\w{_MARKS}]*"
WORD = rf"-?[\w{_MARKS}♣♦♥♠♧♢♡♤\ufe0f]+"
QUOTED = r"""(?:'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|[‘’][^‘’]*[‘’]|[“”„][^“”]*[“”])"""


def normal(name: object) -> str:
    """One spelling for a name, however its accents were typed and whether or not it is a number."""
    return unicodedata.normalize("NFC", str(name))


def unquote(text: str) -> str:
    if text[0] in "'\"":
        return normal(re.sub(r"\\(.)", r"\1", text[1:-1], flags=re.DOTALL))
    return normal(text[1:-1] if text[0] in "‘’“”„" else text)


def quote(name: str, bare: str) -> str:
    """The name as it is if it matches the pattern `bare`, else in quotes."""
    if re.fullmatch(bare, name):
        return name
    return "'" + name.replace("\\", "\\\\").replace("'", "\\'") + "'"


def nested(name: str, arguments: Sequence[str]) -> str:
    """An argument that has arguments of its own, as in holds(ann, card(3, hearts)), is kept as its text."""
    return f"{name}({', '.join(arguments)})"


def is_nested(argument: str) -> bool:
    """Whether it reads back the same without quotes."""
    simpler = None
    while simpler != argument:
        simpler, argument = argument, re.sub(rf"(?<![^ (]){WORD}\({WORD}(?:, {WORD})*\)(?![^,)])", "x", argument)
    return bool(re.fullmatch(WORD, argument))
