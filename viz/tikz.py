"""Pictures as TikZ, in the places that Graphviz chose."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from viz import dot
from viz.faces import INKS, Face
from viz.picture import Box, Link, Picture

_SCALE = 0.88  # TeX's letters are narrower
_MATHS = {
    "¬": r"\neg", "∧": r"\wedge", "∨": r"\vee", "→": r"\to", "↔": r"\leftrightarrow", "⊤": r"\top", "⊥": r"\bot",
    "≠": r"\neq", "≤": r"\leq", "≥": r"\geq", "⟨": r"\langle", "⟩": r"\rangle", "×": r"\times", "·": r"\cdot", "−": "-",
    "♠": r"\spadesuit", "♥": r"\heartsuit", "♦": r"\diamondsuit", "♣": r"\clubsuit", "✓": r"\checkmark",
    "■": r"\blacksquare", "●": r"\bullet", "▲": r"\blacktriangle", "✚": "+", "✦": r"\blacklozenge",
    "◆": r"\blacklozenge", "★": r"\bigstar", "☆": r"\star", "⟹": r"\Longrightarrow",
    "′": r"{}^\prime", "<": "<", ">": ">", "|": "|", "\\": r"\backslash",
}  # fmt: skip
_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau"
_GREEK += " upsilon varphi chi psi omega"
_MATHS |= {chr(code): "o" if name == "-" else "\\" + name for code, name in enumerate(_GREEK.split(), ord("α"))}
_MATHS |= {chr(ord("₀") + digit): f"{{}}_{digit}" for digit in range(10)}
_TEXT = {c: "\\" + c for c in "#$%&_{}"} | {c: f"{{{c}}}" for c in "[]-`'!?"}
_TEXT |= {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\texttt{\char34}", "–": "--"}
_TIPS = {"none": "", "forward": "-Stealth", "both": "Stealth-Stealth"}


def source_of(picture: Picture, layout: Mapping[str, Any]) -> str:
    """A document that compiles alone. Its tikzpicture can be pasted into a paper."""
    things = {thing["name"]: thing for thing in layout.get("objects", [])}
    edges = {edge.get("id"): edge for edge in layout.get("edges", [])}
    colours = [colour.removeprefix("#") for colour in [*dot.COLOURS, *INKS.values()]]
    lines = [rf"\definecolor{{kripke{colour}}}{{HTML}}{{{colour}}}" for colour in colours]
    for number, (label, _) in enumerate(picture.frames):
        if corners := things.get(f"cluster_{number}", {}).get("bb"):
            left, bottom, right, top = corners.split(",")
            lines.append(rf"\draw[dotted, rounded corners] ({left},{bottom}) rectangle ({right},{top});")
            middle = (float(left) + float(right)) / 2
            lines.append(rf"\node[below] at ({middle},{top}) {{{_sentence(label, picture)}}};")
    for number, link in enumerate(picture.links):
        lines += _line(link, edges[f"link{number}"], picture.agents)
    for number, box in enumerate(picture.boxes):
        lines.append(_node(box, things[f"w{number}"], picture))
    if "then" in things:
        lines.append(rf"\node[font=\Large] at ({things['then']['pos']}) {{{_text('⟹')}}};")
    legend = r"\\ ".join(_legend(picture))
    lines.append(rf"\node[below=6pt, align=center, font=\footnotesize] at (current bounding box.south) {{{legend}}};")
    body = textwrap.indent("\n".join(lines), "  ")
    return (
        "\\documentclass[tikz, border=4pt]{standalone}\n\\usepackage[T1]{fontenc}\n"
        "\\usepackage{amsmath, amssymb}\n\\usetikzlibrary{arrows.meta}\n"
        f"\\begin{{document}}\n\\begin{{tikzpicture}}[x={_SCALE}bp, y={_SCALE}bp, font=\\small]\n{body}\n"
        "\\end{tikzpicture}\n\\end{document}\n"
    )


def _text(text: str) -> str:
    """Users' text, with nothing left in it that TeX would act on."""
    return "".join(f"${_MATHS[c]}$" if c in _MATHS else _TEXT.get(c, c) for c in dot.visible(text))


def _sentence(text: str, picture: Picture) -> str:
    """With the formulas in it as mathematics."""
    formulas = "|".join(map(re.escape, sorted(picture.maths, key=len, reverse=True))) or "(?!)"
    parts = re.split(rf"(?:^|(?<=: )|(?<=\[)|(?<=^Why )|(?<=^then ))({formulas})(?= is |\]|$)", text)
    return "".join(_maths(picture.maths[part]) if place % 2 else _text(part) for place, part in enumerate(parts))


def _maths(latex: str) -> str:
    """A notebook shows Greek letters as they are, but TeX needs their commands."""
    return "$" + re.sub(r"\\text\{([^ -~])\}", lambda found: f"{{{_MATHS.get(found[1], found[0])}}}", latex) + "$"


def _inked(colour: str, tex: str) -> str:
    return rf"\textcolor{{kripke{colour[1:]}}}{{{tex}}}"


def _card(face: Face) -> str:
    return rf"{{\fboxsep=1.2pt\fbox{{{_inked(INKS[face.ink], _text(face.rank + face.sign))}}}}}"


def _node(box: Box, laid: Mapping[str, str], picture: Picture) -> str:
    rows = [rf"\textbf{{{_text(box.title)}}}"] if box.title else []
    rows += [rf"{_text(place)}: " + r"\,".join(map(_card, faces)) for place, faces in box.hands]
    rows += [*map(_text, box.lines), *(rf"\textit{{{_sentence(note, picture)}}}" for note in box.notes)]
    if picture.mark and box.marked:
        rows[0] += " " + _text("✓")
    style = ["draw", "rounded corners", "inner sep=2pt", f"align={'center' if box.title else 'left'}"]
    style += [f"minimum {side}={float(laid[side]) * 72 * _SCALE:.1f}bp" for side in ("width", "height")]
    style.append("fill=yellow!25" if box.marked else "fill=white")
    if box.actual:
        style.append("double, double distance=1.5pt")
    return rf"\node[{', '.join(style)}] at ({laid['pos']}) {{" + r"\\ ".join(rows) + "};"


def _line(link: Link, laid: Mapping[str, str], everyone: Sequence[str]) -> Iterator[str]:
    points = laid["pos"].split(";")[0].split()
    tips = {point[0]: point[2:] for point in points if point[0] in "se"}
    first, *rest = [point for point in points if point[0] not in "se"]
    segments = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    path = [f"({first})", *(f".. controls ({a}) and ({b}) .. ({c})" for a, b, c in segments)]
    if "s" in tips:
        path.insert(0, f"({tips['s']}) --")
    if "e" in tips:
        path.append(f"-- ({tips['e']})")
    colour = f"kripke{dot.colour_of(link.agents[0], everyone)[1:]}" if len(link.agents) == 1 else "darkgray"
    style = filter(None, ["semithick", colour, _TIPS[link.heads], laid.get("style", "").replace("solid", "")])
    yield rf"\draw[{', '.join(style)}] {' '.join(path)};"
    if "lp" in laid:
        names = ",".join(_inked(dot.colour_of(agent, everyone), _text(agent)) for agent in link.agents)
        yield rf"\node at ({laid['lp']}) {{{names}}};"


def _legend(picture: Picture) -> Iterator[str]:
    rule = r"\rule[.5ex]{1.5em}{1pt}"
    keys = [f"{_inked(dot.colour_of(agent, picture.agents), rule)} {_text(agent)}" for agent in picture.drawn_agents]
    if any(len(link.agents) > 1 for link in picture.links):
        keys.append(rf"\textcolor{{darkgray}}{{{rule}}} several agents")
    if any(box.actual for box in picture.boxes):
        keys.append("double border: actual")
    yield r"\quad ".join(keys) or "{}"
    yield from (_sentence(line, picture) for line in picture.key)
