"""How large text comes out. A picture is laid out before any renderer sees it, so this errs on the large side."""

import unicodedata

SIZE, SMALL = 12, 11  # of the letters in boxes, and elsewhere
LINE = 15.5
_LONGEST = 300


def visible(text: str) -> str:
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text[:_LONGEST])


def width_of(text: str, size: float = SIZE) -> float:
    return size * sum(map(_width, visible(text)))


def size_of(text: str, size: float = SMALL) -> complex:
    lines = text.split("\n")
    return complex(max(width_of(line, size) for line in lines) + 4, len(lines) * (size + 2))


def _width(letter: str) -> float:
    if letter in " .,:;|!'()[]/ijltfrI":
        return 0.34
    if letter in "mwMW@%" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.76 if letter.isupper() or not letter.isascii() else 0.59
