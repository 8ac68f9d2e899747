"""How the names of atoms, arguments and agents are spelled, bare or in quotes."""

import re
import unicodedata
from collections.abc import Sequence

from formulas.letters import OF_AGENT, OF_GROUP

RESERVED = rf"(?:not|and|or|true|false|{OF_GROUP}|{OF_AGENT}(?:[0-9]+|_\w+))(?!\w)"
# \w leaves out combining marks, which many scripts need inside a word.
_MARKS = (
    r"\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed"
    r"\u0900-\u109f\u1780-\u17d3\u1ab0-\u1aff\u1dc0-\u1dff\u200c\u200d"
)
WORD_PART = rf"[\w{_MARKS}]"
NAME = rf"(?!{RESERVED})[^\W\d]{WORD_PART}*"
WORD = rf"-?[\w{_MARKS}♣♦♥♠♧♢♡♤]+"
SUBSCRIPT = rf"[0-9]+|_\w[\w{_MARKS}]*"
QUOTED = r"""(?:'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|[‘’][^‘’]*[‘’]|[“”„][^“”]*[“”])"""
LOWERED = "[₀-₉ₐ-ₜᵢ-ᵪⱼ]"  # Unicode's subscripts
RAISED = "[⁰¹²³⁴-ⁿⁱʰ-ʸˠ-ˤᴬ-ᵡᶛ-ᶿ]"  # and its superscripts
STYLED = "[\U0001d400-\U0001d7ffℂℊ-ℎℐ-ℒℕℙ-ℝℤℬℭℯ-ℱℳℴ¼-¾⅐-⅞]"  # mathematical italic, bold and script; fractions
ONLY_AGENT = "□"  # the agent of □ and ◇, until a model or a question says who that is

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


def typed(name: str) -> str:
    """The name as a keyboard gives it: p_1 for p₁."""
    indexed = re.sub(f"_?({LOWERED}+)", lambda index: "_" + unicodedata.normalize("NFKC", index[1]), name)
    return indexed.replace("ϕ", "φ")


def other_spellings(name: str) -> list[str]:
    """p₁, p_1 and p1 are ways to write one index."""
    plain = typed(name)
    lowered = re.sub("_([0-9]+)", lambda index: index[1].translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")), plain)
    joined = re.sub("(?<![0-9])_(?=[0-9])", "", plain)
    return [each for each in dict.fromkeys([plain, lowered, joined]) if each != name]


def unquote(text: str) -> str:
    if text[0] in "'\"":
        return normal(re.sub(r"\\(.)", r"\1", text[1:-1], flags=re.DOTALL))
    return normal(text[1:-1] if text[0] in "‘’“”„" else text)


def quote(name: str, bare: str) -> str:
    """The name as it is if it matches the pattern `bare`, else in quotes."""
    if re.fullmatch(bare, name) and (name.isascii() or not re.search(STYLED, name)):
        return name
    return quoted(name)


def quoted(name: str) -> str:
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
