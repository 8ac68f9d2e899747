"""A proof in LaTeX."""

import re
import unicodedata
from collections.abc import Sequence

from formulas import Formula
from formulas.latex import write_name
from kripke.errors import InputError

_LETTERS = "αβγδεζηθικλμνξπρστυφϕχψωΓΔΘΛΞΠΣΦΨΩ"
_COMMANDS = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi phi"
    " chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_GREEK = dict(zip(_LETTERS, _COMMANDS.split(), strict=True))
_LATIN = "[À-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž]"  # those that the font encoding T1 has
_FLUSH_RIGHT = r"\nobreak\hfill\penalty50\quad\null\nobreak\hfill"  # on the next line, if this one is full


def listing(lines: Sequence[tuple[int, Formula, str, bool]]) -> str:
    """Each line has a number, a formula, a reason, and whether it is at fault. A list can break, unlike a table."""
    if not lines:
        raise InputError("there is no proof to write")
    rows = [r"\begin{itemize}\raggedright\setlength{\itemsep}{0pt}"]
    for number, formula, reason, bad in lines:
        plain = reason if re.fullmatch("[A-Za-z0-9, ]*", reason) else f"${write_name(reason, needs_quotes=False)}$"
        mark = r"$\times$ " if bad else ""
        rows.append(rf"\item[{mark}{number}.] ${formula.latex()}${_FLUSH_RIGHT} {plain}".rstrip())
    return re.sub(r"\\text\{([^ -~])\}", _character, "\n".join([*rows, r"\end{itemize}", ""]))


def document(body: str) -> str:
    packages = "\\usepackage[T1]{fontenc}\n\\usepackage{amsmath, amssymb}\n\\usepackage[margin=2cm]{geometry}\n"
    return f"\\documentclass{{article}}\n{packages}\\begin{{document}}\n{body}\\end{{document}}\n"


def _character(found: re.Match[str]) -> str:
    """pdfLaTeX stops at most characters beyond the Latin ones."""
    character = found[1]
    if character in _GREEK:
        return rf"{{\{_GREEK[character]}}}"
    if (plain := unicodedata.normalize("NFKC", character)).isascii() and plain.isalnum():
        return f"{{}}_{{{plain}}}" if "SUBSCRIPT" in unicodedata.name(character) else plain
    return found[0] if re.fullmatch(_LATIN, character) else rf"\text{{[U+{ord(character):04X}]}}"
