"""A tableau as LaTeX, for the package forest."""

import re
import unicodedata
from collections.abc import Iterator
from textwrap import indent

from formulas import Formula
from formulas.latex import write_name
from kripke.errors import Refusal
from kripke.logic.tableau import Line, Tableau, require_drawable, sections, short_ending, text_of

_SIGNS = {"¬": r"\neg", "∧": r"\land", "∨": r"\lor", "→": r"\to", "↔": r"\leftrightarrow", "✗": r"\times"}
_PREAMBLE = r"""\documentclass[border=6pt]{standalone}
\usepackage[T1]{fontenc}
\usepackage{amsmath, amssymb, forest}
\forestset{default preamble={for tree={parent anchor=south, child anchor=north, anchor=north, l sep=1.5em, s sep=1em}}}
\newcommand{\tableaulines}[1]{\begin{tabular}[t]{@{}r@{\ }l@{\quad}l@{}}#1\end{tabular}}
\newcommand{\tableaureason}[1]{\textcolor{black!60}{\footnotesize #1}}
"""


def document(tableau: Tableau) -> str:
    require_drawable(tableau)
    blocks = []
    for heading, tree in sections(tableau):
        rows = ["".join(_words(p) if isinstance(p, str) else _formula(p) for p in sentence) for sentence in heading]
        forest = f"\\begin{{forest}}\n{_node(tree)}\n\\end{{forest}}"
        blocks.append(" \\\\\n".join([*rows, f"{{{forest}}}"]))
    body = " \\\\ \\\\\n".join(blocks)
    return f"{_PREAMBLE}\\begin{{document}}\n\\begin{{tabular}}{{l}}\n{body}\n\\end{{tabular}}\n\\end{{document}}\n"


def _node(part: Tableau) -> str:
    rows = indent(" \\\\\n".join(_rows(part)), "    ")
    below = "".join("\n" + indent(_node(branch), "  ") for branch in part.branches)
    return f"[{{\\tableaulines{{\n{rows}}}}}{below}]"


def _rows(part: Tableau) -> Iterator[str]:
    for line in part.lines:
        yield rf"{line.number}. & {_claim(line)} & \tableaureason{{{_words(line.reason)}}}"
    if not part.branches:
        yield rf"\multicolumn{{3}}{{c}}{{{_words(short_ending(part))}}}"


def _claim(line: Line) -> str:
    if line.arrow is not None:
        agent, target = line.arrow
        return _maths(rf"w_{{{line.world[1:]}}} \mathrel{{R_{{{write_name(agent, False)}}}}} w_{{{target[1:]}}}")
    assert line.formula is not None
    return f"$w_{{{line.world[1:]}}}$: {_formula(line.formula)}"


def _formula(formula: Formula) -> str:
    if text_of(formula).endswith(" ..."):
        raise Refusal("a formula in this tableau is too long for a line of LaTeX; print the tableau for the text")
    return _maths(formula.latex())


def _maths(latex: str) -> str:
    """A notebook shows Greek letters as they are, but TeX needs their commands."""

    def command(found: re.Match[str]) -> str:
        name = unicodedata.name(found[1]).split()[-1].replace("LAMDA", "LAMBDA").replace("OMICRON", "O").lower()
        return "o" if name == "o" else rf"{{\{name.title() if found[1].isupper() else name}}}"

    return "$" + re.sub(r"\\text\{([α-ωϕϵϑΓΔΘΛΞΠΣΦΨΩ])\}", command, latex) + "$"


def _words(text: str) -> str:
    """The name of a rule, or another of our own phrases."""
    return "".join(f"${{{_SIGNS[c]}}}$" if c in _SIGNS else rf"\{c}" if c in "#$%&_{}" else c for c in text)
