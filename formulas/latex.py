"""LaTeX to the characters that it prints, and names to LaTeX and back."""

import re
import sys
import unicodedata

from formulas import letters, names
from formulas.rewriting import Rewritten

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa mu nu xi pi rho sigma tau upsilon phi chi psi omega"
_COMMANDS_FOR = {
    "¬": "neg lnot sim thicksim", "∧": "land wedge &", "∨": "lor vee /", "|": "mid vert |",
    "→": "to rightarrow Rightarrow longrightarrow Longrightarrow implies supset rarr",
    "↔": "leftrightarrow Leftrightarrow longleftrightarrow Longleftrightarrow iff equiv harr",
    "∪": "cup", "⊤": "top", "⊥": "bot perp", "□": "Box square", "◇": "Diamond diamond lozenge",
    "≠": "ne neq", "≤": "le leq leqslant", "≥": "ge geq geqslant", "<": "lt", ">": "gt", "*": "cdot times ast star",
    "⟨": "langle", "⟩": "rangle", "[": "lbrack", "]": "rbrack", "(": "lparen", ")": "rparen",
    r"\{": "lbrace", r"\}": "rbrace", "⇑": "Uparrow", "↑": "uparrow",
    "P": "Pr", "λ": "lambda", "Λ": "Lambda",
    "": r", ; : ! > \ quad qquad enspace thinspace left right middle displaystyle textstyle limits nonumber notag"
    " big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm rm bf sf it tt cal",
}  # fmt: skip
_SIGNS = {
    **{command: sign for sign, commands in _COMMANDS_FOR.items() for command in commands.split()},
    **{var + name: unicodedata.lookup(f"greek small letter {name}") for name in _GREEK.split() for var in ("", "var")},
    **{name.title(): unicodedata.lookup(f"greek capital letter {name}") for name in _GREEK.split()},
}
_SUITS = {"clubsuit": "♣", "diamondsuit": "♦", "heartsuit": "♥", "spadesuit": "♠"}
_FONT = (
    r"\\(?:math(?:it|rm|sf|bf|tt|cal|bb|scr|frak|normal|op|bin|rel|ord)|text(?:it|rm|sf|bf|tt|sc|normal)?"
    r"|operatorname\*?|boldsymbol|bm|mbox|emph|ensuremath)(?![A-Za-z])\s*"
)
_BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"  # with at most one level of braces inside
# Only around the whole formula: elsewhere, \( may be a bracket that someone escaped for the shell.
_DELIMITED = (
    r"\s*(?:\$\$?([^$]*(?:\\\$[^$]*)*)\$\$?|\\\(((?:(?!\\\)).)*)\\\)|\\\[((?:(?!\\\]).)*)\\\]"
    r"|\{\s*\\(?:display|text)style\b(.*)\})(?:[\s.,]|\\\\)*"
)
_COMMENT = r"(\\.)|%(?!\s*\w+\s*(?:[=<>!≠]|\\[nlg]eq?\b)).*"  # but x % 2 = 0 is meant as a remainder
_ALIGNMENT = r"^\s*&+|&+(?=\s*(?:[→↔∧∨⊃≡=≠≤≥]|[-<]+>|$))|(?<=[→↔∧∨⊃≡=≠≤≥])\s*&+"  # where & cannot be 'and'

_ESCAPES = {
    "\\": r"\backslash ", "^": r"\hat{\ }", "~": r"{\sim}", " ": r"\ ", "-": r"\text{-}", "<": r"{<}", ">": r"{>}",
    **{suit: rf"\{command} " for command, suit in _SUITS.items()}, **{c: "\\" + c for c in "#$%&_{}"},
}  # fmt: skip
_UNESCAPED = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = "|".join([r"\\vphantom\{[0-9]{1,7}\}\\ ", *map(re.escape, _UNESCAPED), r"\\text\{[^ -~]\}"])
_ITSELF = rf"[^\s{re.escape(''.join(_ESCAPES))}]"


def write_name(name: str, needs_quotes: bool) -> str:
    """An escape shows that the text is one name. Without any, a second pair of braces does the job of quotes."""
    escaped = "".join(map(_escaped, name))
    if needs_quotes and escaped == name:
        return rf"\mathit{{{{{name}}}}}"
    return name if re.fullmatch("[A-Za-z]|[0-9]+", name) else rf"\mathit{{{escaped}}}"


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isspace() or not character.isprintable():
        return rf"\vphantom{{{ord(character)}}}\ "  # prints as a space, and keeps the character's number
    return character if character.isascii() else rf"\text{{{character}}}"


def _unescaped(escape: re.Match[str]) -> str:
    if escape[0] in _UNESCAPED:
        return _UNESCAPED[escape[0]]
    inside = escape[0][escape[0].index("{") + 1 : escape[0].rindex("}")]
    return inside if escape[0].startswith(r"\text") else chr(min(int(inside), sys.maxunicode))


def is_latex(text: str) -> bool:
    """Whether it has a command or a dollar sign outside quotes."""
    return bool(re.search(r"(?<!/)\\[^/]|/\\math|\$", re.sub(names.QUOTED, "", text)))


def is_known(text: str) -> bool:
    """Whether the text starts with a command that stands for a sign or chooses a font."""
    command = re.match(r"\\([A-Za-z]+)", text)
    return bool(re.match(_FONT, text)) or (command is not None and command[1] in _SIGNS)


def without_latex(written: Rewritten) -> Rewritten:
    """What the LaTeX prints, with _ and ^ for scripts. Unknown commands stay, for the parser to point at."""
    written = written.replaced(_COMMENT, r"\1")
    if whole := re.fullmatch(_DELIMITED, written.text, re.DOTALL):
        start, end = whole.span(whole.lastindex or 0)
        written = written.edited([(0, start, ""), (end, len(written.text), "")])
    written = written.replaced(
        rf"\\mathit\{{(?:\{{({_ITSELF}*)\}}|({_ITSELF}*(?:(?:{_ESCAPE}){_ITSELF}*)+))\}}",
        lambda name: names.quoted(re.sub(_ESCAPE, _unescaped, name[1] or name[2] or "")),
    )
    written = written.replaced(r"\\(?:begin|end|label|tag|hspace)\*?\{[^{}]*\}|\\(?:left|right)\.", " ")
    one_row = not re.search(r"\\\\\s*\S", written.text)
    written = written.replaced(r"\\not\s*=", "≠")
    written = written.replaced(rf"(?!/{_FONT})/\\|\\([A-Za-z]+|[\s\S])", _sign)
    written = written.replaced(r"\\[tdc]?frac\s*(?:\{\s*(\d+)\s*\}|(\d))\s*(?:\{\s*(\d+)\s*\}|(\d))", r" \1\2/\3\4 ")
    while (plainer := _without_one_layer(written)) is not written:
        written = plainer
    # Further rows and columns stay, as an error: they may be steps of a proof, or remarks.
    if one_row and "&" not in re.sub(names.QUOTED, "", (row := written.replaced(_ALIGNMENT, " ")).text):
        written = row
    written = written.replaced(r"\\([{}])", r"\1").replaced(r"[.,]\s*$", "")
    written = written.replaced(r"\s+(?=[_^])|(?<=[_^])\s+", "")
    return written.replaced(rf"(?<!\w)({letters.OF_GROUP})_([A-ZΓ])\s*(?=\()", r"\1_{\2}")  # C_G(p) is no atom


def _sign(command: re.Match[str]) -> str:
    name = command[1]
    if name is None:
        return "∧"
    if name == "_" or name in _SUITS:  # these are parts of words
        return _SUITS.get(name, name)
    if name.isspace():
        return " "
    return f" {_SIGNS[name]} " if name in _SIGNS else command[0]


def _without_one_layer(written: Rewritten) -> Rewritten:
    """Fonts, hats and braces nest in any order."""
    written = written.replaced(rf"{_FONT}(?:{_BRACED}|(\w))", _in_font)
    hatted = r"\\(?:wide)?hat\s*(?:\{\s*([KB])\s*(_\s*(?:\w+|\{[^{}]*\}))?\s*\}|([KB]))"
    written = written.replaced(hatted, " \\1\\3\u0302\\2 ")
    # Braces around a connective stay, as an error: they print as nothing, but were probably meant as brackets.
    group = rf"(?:[_^]|\b(?:{letters.ANY}|{letters.MANNER})\*?)\s*\{{(?:{names.QUOTED}|[\w\s,*+-])*\}}"
    idle = r"\{((?:[^{}\\∧∨→↔&|'\"]|[_^]\{[^{}]*\})*|\s*[∧∨→↔&|]\s*|\s*\([^{}()]*\)\s*)\}"
    return written.replaced(
        rf"{group}|\\[A-Za-z]*\s*\{{|{idle}", lambda found: found[0] if found[1] is None else f" {found[1]} "
    )


def _in_font(found: re.Match[str]) -> str:
    content = found[1] or found[2] or ""
    words = content.split()
    phrase = len(words) > 1 and all(re.fullmatch(names.NAME, word) and word.isalpha() for word in words)
    if phrase and found[0].startswith(r"\text"):
        return names.quoted(" ".join(words))
    return f" {content} "
