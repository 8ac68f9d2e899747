"""Finding the formulas in a picture's sentences, so that they can be set as mathematics."""

import re
from collections.abc import Iterator

from formulas.syntax import Node
from viz.diagrams.picture import Picture

# A short formula such as `a` could be any word, so it counts only where the sentences put formulas.
_BEFORE, _AFTER = r"(?:^|(?<=: )|(?<=\[)|(?<=^Why )|(?<=^then )|(?<=^if )|(?<=:= ))", r"(?= is |\]|$)"


def parts_of(sentence: str, picture: Picture) -> Iterator[tuple[str, Node | None]]:
    """Its pieces in order, each with the formula that it is the text of, if any."""
    patterns = [
        rf"{_BEFORE}{re.escape(text)}{_AFTER}"
        if re.fullmatch(r"[\w ]*", text) and " " not in text
        else rf"(?<!\w){re.escape(text)}(?!\w)"
        for text in sorted(picture.maths, key=len, reverse=True)
    ]
    for place, part in enumerate(re.split(f"({'|'.join(patterns) or '(?!)'})", sentence)):
        if part:
            yield part, picture.maths[part] if place % 2 else None


def with_subscripts(text: str, formula: Node) -> Iterator[tuple[str, bool]]:
    """The pieces of a formula's text, and whether each is lowered: the agents of an operator are."""
    quoted, agents = r'"(?:[^"\\]|\\.)*"', r'_[^\W_]\w*|\{(?:[^"}]|"(?:[^"\\]|\\.)*")*\}'
    names = {getattr(node, "name", None) for node in formula.walk()}
    done = 0
    for found in re.finditer(rf"{quoted}|(?<![\w])(Kw|Kv|C\*|[KMBPECD]|private|semiprivate|lie)({agents})", text):
        if found[2] and found[0] not in names:
            yield text[done : found.start(2)], False
            yield found[2].removeprefix("_").removeprefix("{").removesuffix("}"), True
            done = found.end()
    yield text[done:], False
