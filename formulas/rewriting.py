"""Text that remembers where each character came from, so that an error can point into what was written."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from formulas.names import QUOTED

Edit = tuple[int, int, str]  # a start, an end, and what replaces the text between them


class Rewritten(NamedTuple):
    text: str
    origins: Sequence[int]  # for each character and for the end, a position in the original

    @staticmethod
    def of(text: str) -> "Rewritten":
        return Rewritten(text, range(len(text) + 1))

    def edited(self, edits: Iterable[Edit]) -> "Rewritten":
        """The edits are in order, and do not overlap."""
        pieces, origins, done = list[str](), list[int](), 0
        for start, end, new in edits:
            if new != self.text[start:end]:
                pieces += [self.text[done:start], new]
                origins += [*self.origins[done:start], *[self.origins[start]] * len(new)]
                done = end
        if not pieces:
            return self
        return Rewritten("".join(pieces) + self.text[done:], [*origins, *self.origins[done:]])

    def replaced(self, pattern: str, new: str | Callable[[re.Match[str]], str]) -> "Rewritten":
        """As `re.sub`, but names in quotes are left alone."""
        return self.edited(
            (found.start(), found.end(), found.expand(new) if isinstance(new, str) else new(found))
            for found in re.finditer(f"{pattern}|(?P<quoted>{QUOTED})", self.text)
            if not found["quoted"]
        )
