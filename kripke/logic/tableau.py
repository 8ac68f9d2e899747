"""A closed tableau, as a student reads it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from formulas import Formula
from formulas.printing import UNICODE
from kripke.display import Displayed
from kripke.errors import Refusal
from kripke.explaining.explanation import brief

Sentence = Sequence[str | Formula]
_LONGEST = 400  # letters of a formula
_TALLEST, _WIDEST = 500, 2000  # lines and letters of a tree; TeX cannot measure much more


class Line(NamedTuple):
    """A formula that holds at a world or, with no formula, an agent's arrow from that world to another."""

    number: int
    world: str
    formula: Formula | None
    arrow: tuple[str, str] | None  # the agent and the other world
    rule: str
    uses: tuple[int, ...]

    @property
    def claim(self) -> str:
        """What the line says: "w0: p" for a formula, or "w0 R_a w1" for an arrow."""
        if self.arrow is not None:
            return f"{self.world} R_{self.arrow[0]} {self.arrow[1]}"
        return f"{self.world}: {text_of(self.formula)}"

    @property
    def reason(self) -> str:
        """The rule, and the numbers of the lines that it was applied to."""
        return f"{self.rule}, from {', '.join(map(str, self.uses))}" if self.uses else self.rule


class Lemma(NamedTuple):
    """Wherever the `invariant` holds, so does the `claim`, a formula with C. That follows by induction from the `step`.

    The step says that what C is about, and the invariant again, hold one arrow on. The `proof` is its tableau.
    After an action each event has an invariant of its own, and lemmas such as 1a and 1b are proved `together`.
    """

    name: str
    invariant: Formula
    claim: Formula
    step: Formula
    proof: Tableau
    together: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Tableau(Displayed):
    """Some lines, and then either branches or the numbers of lines that contradict each other.

    A proof about C may rest on `lemmas`. `viz.draw` and a notebook show the whole as trees.

    >>> from kripke import valid
    >>> (lemma,) = valid("C (p & q) -> C p", "K").tableau.lemmas
    >>> print(lemma.step)
    C (p & q) -> E (p & C (p & q))
    """

    lines: tuple[Line, ...]
    branches: tuple[Tableau, ...]
    clash: tuple[int, ...]
    lemmas: tuple[Lemma, ...] = ()

    @property
    def ending(self) -> str:
        """The last line of a part without branches, which names its contradiction."""
        numbers = " and ".join(map(str, self.clash))
        return f"✗ closed: {numbers} " + ("contradict each other" if len(self.clash) > 1 else "cannot hold")

    def latex(self) -> str:
        """A LaTeX document that compiles alone. Each tree is a `forest` environment, to paste into a paper.

        >>> from kripke import valid
        >>> "begin{forest}" in valid("K_a p -> p").tableau.latex()
        True
        """
        from kripke.logic.forest import document

        return document(self)

    def _rows(self) -> Iterator[tuple[str, str]]:
        stack = [(self, "", "")]
        while stack:
            part, first, rest = stack.pop()
            for place, line in enumerate(part.lines):
                yield f"{rest if place else first}{line.number}. {line.claim}", line.reason
            if not part.branches:
                yield (rest if part.lines else first) + part.ending, ""
            for place, branch in enumerate(reversed(part.branches)):
                stack.append((branch, rest + ("├─ " if place else "└─ "), rest + ("│  " if place else "   ")))

    def _tree(self) -> str:
        rows = list(self._rows())
        width = min(max(len(claim) for claim, reason in rows if reason), 70)
        return "\n".join(f"{claim:{width}}   {reason}".rstrip() for claim, reason in rows)

    def __repr__(self) -> str:
        return "\n\n".join(
            "\n".join([*("".join(map(text_of, sentence)) for sentence in heading), tree._tree()])
            for heading, tree in sections(self)
        )


def text_of(piece: str | Formula | None) -> str:
    return piece if isinstance(piece, str) else brief(piece, _LONGEST, UNICODE)


def short_ending(part: Tableau) -> str:
    """For a tree, where leaves stand side by side."""
    return f"✗ closed by {' and '.join(map(str, part.clash))}"


def sections(tableau: Tableau) -> Iterator[tuple[list[Sentence], Tableau]]:
    """Each tree, after the sentences that say what it proves."""
    for name, invariant, claim, step, proof, together in tableau.lemmas:
        others = f", together with {' and '.join(together)}" if together else ""
        heading: list[Sentence] = [
            [f"Lemma {name}. At every world: ", invariant.implies(claim)],
            [f"By induction along paths{others}, with the invariant ", invariant],
            ["It is enough to prove the step ", step],
        ]
        yield heading, proof
    yield [["The main proof."]] if tableau.lemmas else [], tableau


def require_drawable(tableau: Tableau) -> None:
    parts = [tree for _, tree in sections(tableau)]
    for part in parts:  # which grows
        parts += part.branches
    widths: dict[int, int] = {}
    for part in reversed(parts):
        below = sum(widths[id(branch)] for branch in part.branches)
        widths[id(part)] = max([below, *(len(line.claim + line.reason) + 10 for line in part.lines)])
    if sum(len(part.lines) for part in parts) > _TALLEST or max(widths.values()) > _WIDEST:
        raise Refusal("this tableau is too large to draw as a tree; print it, or use --explain, for the text")
