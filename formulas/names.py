"""How the names of atoms, arguments and agents are spelled, bare or in quotes."""

import re
import unicodedata
from collections.abc import Sequence

RESERVED = r"(?:not|and|or|true|false|[ECD]|(?:Kw|Kv|[KBMP])(?:[0-9]+|_\w+))(?!\w)"
# \w leaves out combining marks, which many scripts need inside a word.
_MARKS = (
    r"\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed"
    r"\u0900-\u109f\u1780-\u17d3\u1ab0-\u1aff\u1dc0-\u1dff\u200c\u200d"
)
NAME = rf"(?!{RESERVED})[^\W\d][\w{_MARKS}]*"
WORD = rf"-?[\w{_MARKS}♣♦♥♠♧♢♡♤]+"
SUBSCRIPT = rf"[0-9]+|_\w[\w{_MARKS}]*"
QUOTED = r"""(?:'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|[‘’][^‘’]*[‘’]|[“”„][^“”]*[“”])"""

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff]")
_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")


def normal(name: object) -> str:
    """One spelling for text that looks the same, whatever keyboard or page it came from, and for a number."""
    if (text := str(name)).isascii():
        return text
    text = _FULL_WIDTH.sub(lambda wide: chr(ord(wide[0]) - 0xFEE0), _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", plain_spaces(text))


def plain_spaces(text: str) -> str:
    return _SPACES.sub(" ", text)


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
