"""Pictures as TikZ. Each world is a named node, and all else is placed from those, so it moves with them."""

import re
import textwrap
from cmath import phase
from collections.abc import Iterator, Sequence
from math import degrees

from formulas.printing import LATEX
from viz.diagrams.dot import ROUNDING, key_width
from viz.diagrams.formulas import parts_of, with_subscripts
from viz.diagrams.geometry import CENTIMETRE, corners
from viz.diagrams.lettering import SMALL, visible
from viz.diagrams.picture import DOUBLE_BORDER, FAINT, MARKED, Area, Box, Link, Picture, Text
from viz.diagrams.routing import LOOP_OPENING, LOOP_REACH, extent
from viz.faces import INKS, Face

_MATHS = {
    "¬": r"\neg", "∧": r"\wedge", "∨": r"\vee", "→": r"\to", "↔": r"\leftrightarrow", "⊤": r"\top", "⊥": r"\bot",
    "≠": r"\neq", "≤": r"\leq", "≥": r"\geq", "⟨": r"\langle", "⟩": r"\rangle", "×": r"\times", "·": r"\cdot", "−": "-",
    "≈": r"\approx",
    "♠": r"\spadesuit", "♥": r"\heartsuit", "♦": r"\diamondsuit", "♣": r"\clubsuit", "✓": r"\checkmark",
    "■": r"\blacksquare", "●": r"\bullet", "▲": r"\blacktriangle", "✚": "+", "✦": r"\blacklozenge",
    "◆": r"\blacklozenge", "★": r"\bigstar", "☆": r"\star", "⟹": r"\Longrightarrow", "⇓": r"\Downarrow",
    "′": r"{}^\prime", "<": "<", ">": ">", "|": "|", "\\": r"\backslash", "…": r"\ldots",
    "ϕ": r"\phi", "ϵ": r"\epsilon", "ϑ": r"\vartheta", "□": r"\Box", "◇": r"\Diamond",
}  # fmt: skip
_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau"
_GREEK += " upsilon varphi chi psi omega"
_MATHS |= {chr(code): "o" if name == "-" else "\\" + name for code, name in enumerate(_GREEK.split(), ord("α"))}
_MATHS |= {chr(ord("₀") + digit): f"{{}}_{digit}" for digit in range(10)}
_TEXT = {c: "\\" + c for c in "#$%&_{}"} | {c: f"{{{c}}}" for c in "[]-`'!?"}
_TEXT |= {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\texttt{\char34}", "–": "--"}
_TIPS = {"none": "", "forward": "->", "both": "<->"}
_MOST_PATCHES = 16
_STYLES = [
    ">=Stealth",
    "world/.style={draw, rounded corners, fill=white, inner sep=2pt, align=center}",
    "actual/.style={double, double distance=2pt, outer sep=2pt}",
    "marked/.style={fill=kripkemarked}",
    "ghost/.style={world, dashed, draw=black!30, text=black!45}",
    "fork/.style={circle, fill=black!55, inner sep=1.8pt}",
    "knee/.style={coordinate}",
    "on line/.style={fill=white, inner sep=1.5pt, align=center, font=\\small}",
    "beside/.style={inner sep=2.5pt, align=center, font=\\small}",
    f"area/.style={{fill=#1, fill opacity=0.18, rounded corners={ROUNDING}pt}}",
    f"frame/.style={{dotted, rounded corners={ROUNDING}pt}}",
]


def source_of(picture: Picture) -> str:
    """A document that compiles alone. Its tikzpicture can be pasted into a paper."""
    writer = _Writer(picture)
    body = [
        "% The worlds. Change a position here, and the lines follow.",
        *map(writer.node, range(len(picture.boxes))),
        r"\begin{scope}[on background layer]",
        *(f"  {line}" for line in [*map(writer.area, picture.areas), *map(writer.edge, picture.links)]),
        r"\end{scope}",
        *map(writer.text, picture.texts),
        *writer.legend(),
    ]
    colours = [rf"\definecolor{{{name}}}{{HTML}}{{{colour[1:]}}}" for colour, name in writer.colours.items()]
    inside = textwrap.indent(",\n".join(_STYLES) + "]\n" + "\n".join([*colours, *body]), "  ")
    return (
        "\\documentclass[tikz, border=4pt]{standalone}\n\\usepackage[T1]{fontenc}\n"
        "\\usepackage{amsmath, amssymb}\n\\usetikzlibrary{arrows.meta, backgrounds}\n"
        f"\\begin{{document}}\n\\begin{{tikzpicture}}[\n{inside}\n\\end{{tikzpicture}}\n\\end{{document}}\n"
    )


def _text(text: str) -> str:
    """Users' text, with nothing left in it that TeX would act on."""
    return "".join(f"${_MATHS[c]}$" if c in _MATHS else _TEXT.get(c, c) for c in visible(text))


def _maths(latex: str) -> str:
    """A notebook shows Greek letters as they are, but TeX needs their commands."""
    return "$" + re.sub(r"\\text\{([^ -~])\}", lambda found: f"{{{_MATHS.get(found[1], found[0])}}}", latex) + "$"


def _point(point: complex) -> str:
    return f"({point.real / CENTIMETRE:z.2f}, {point.imag / CENTIMETRE:z.2f})"


def _node_names(boxes: Sequence[Box]) -> list[str]:
    """A world's own name, in the letters that TikZ allows."""
    names: list[str] = []
    for box in boxes:
        name = stem = "-".join(re.findall("[A-Za-z0-9]+", box.world))[:40] or box.kind
        while name in names:
            name = f"{stem}-{len(names)}" if name == stem else f"{name}x"
        names.append(name)
    return names


class _Writer:
    def __init__(self, picture: Picture) -> None:
        self._picture, self._names = picture, _node_names(picture.boxes)
        self.colours = {MARKED: "kripkemarked"}

    def node(self, number: int) -> str:
        box = self._picture.boxes[number]
        style: list[str] = [box.kind, "actual"] if box.actual else [box.kind]
        if not box.is_joint:
            size = box.size - (DOUBLE_BORDER / 2 if box.actual else 0)
            style += [f"minimum width={size.real:.0f}pt", f"minimum height={size.imag:.0f}pt"]
        if box.lists_hands:
            style.append("align=left")
        if shade := self._picture.shade_of(box):
            style.append("marked" if shade == MARKED else f"fill={self._colour(shade)}")
        rows = r"\\ ".join(self._rows(box))
        return rf"\node[{', '.join(style)}] ({self._names[number]}) at {_point(box.at)} {{{rows}}};"

    def edge(self, link: Link) -> str:
        colour, dashes = self._picture.pen_of(link)
        style = ["thin" if link.kind in ("ghost", "branch") else "semithick", self._colour(colour), _TIPS[link.heads]]
        style[-1] += ">" if link.enters_a_cluster else ""
        style.append("" if dashes == "solid" else dashes)
        if link.is_loop:
            style += ["loop", f"out={link.bend + LOOP_OPENING:g}", f"in={link.bend - LOOP_OPENING:g}"]
            style.append(f"distance={LOOP_REACH}pt")
        elif link.bend:
            style.append(f"bend {'left' if link.bend > 0 else 'right'}={abs(link.bend):g}")
        target = self._end(link)
        return (
            rf"\path ({self._names[link.source]}) edge[{', '.join(filter(None, style))}] {self._label(link)}{target};"
        )

    def area(self, area: Area) -> str:
        polygons = [area.corners]
        if area.agent is None:
            style = "draw, frame"
        else:
            style = f"area={self._colour(self._picture.colour_of(area.agent))}"
            # With a patch around each world, the shading still covers one that a user has moved.
            size = area.corners[0][1]
            patch = corners(2 * complex(abs(size.real), abs(size.imag)))
            polygons += [[(member, way) for way in patch] for member in area.members[:_MOST_PATCHES]]
        paths = [" -- ".join(self._from(*corner, area.fixed) for corner in polygon) for polygon in polygons]
        return rf"\path[{style}] " + " -- cycle\n      ".join(paths) + " -- cycle;"

    def text(self, text: Text) -> str:
        words = self._in_colour(text.agent, text.words) if text.agent else self._sentence(text.words)
        style = "beside" if text.size <= SMALL else r"font=\Large" if text.size > 2 * SMALL - 2 else ""
        return rf"\node[{style}] at {self._from(text.box, text.way, text.fixed)} {{{words}}};"

    def legend(self) -> Iterator[str]:
        if (picture := self._picture).legend is False:
            return
        rule = r"\rule[.5ex]{1.5em}{1pt}"
        keys = [f"{self._inked(picture.colour_of(agent), rule)} {_text(agent)}" for agent in picture.drawn_agents]
        if picture.has_shared_lines:
            keys.append(f"{rule} several agents")
        if any(box.actual for box in picture.boxes):
            keys.append("double border: actual")
        low, high = extent(picture)
        lines = [r"\quad ".join(keys[start : start + 8]) for start in range(0, len(keys), 8)]
        lines += map(self._sentence, picture.key(key_width(high - low)))
        body = "\\\\\n  ".join(lines)
        yield "% The legend."
        yield rf"\node[below=8pt, align=center, font=\footnotesize] at (current bounding box.south) {{{body}}};"

    def _end(self, link: Link) -> str:
        if link.tip is None:
            return f"({self._names[link.target]})"
        if not link.enters_a_cluster:
            return self._from(link.target, link.tip)
        boxes = self._picture.boxes
        (cluster,) = [a.members for a in self._picture.areas if a.agent in link.agents and link.target in a.members]
        way = boxes[link.target].at + link.tip - sum(boxes[member].at for member in cluster) / len(cluster)
        return f"([shift={{{_point(way)}}}]barycentric cs:{','.join(f'{self._names[member]}=1' for member in cluster)})"

    def _from(self, box: int, way: complex, fixed: bool = False) -> str:
        if fixed:
            return _point(self._picture.boxes[box].at + way)
        return f"([shift={{{_point(way)}}}]{self._names[box]}.center)"

    def _label(self, link: Link) -> str:
        if not (link.label and link.label_at):
            return ""
        agents = ",".join(self._in_colour(agent, agent) for agent in link.agents)
        words = r"\\ ".join(map(_text, link.words.split("\n"))) if link.words else agents
        if link.source != link.target:
            return f"node[on line, text=black, pos={link.label_at:g}] {{{words}}} "
        outward = link.bend if link.is_loop else degrees(phase(link.tip or 1))
        spot = f"pos={0.5 if link.is_loop else 1}, anchor={(outward + 180) % 360:.0f}"
        return f"node[beside, text=black, {spot}] {{{words}}} "

    def _rows(self, box: Box) -> list[str]:
        rows = [rf"\textbf{{{_text(box.title)}}}"] if box.title else []
        hands = [r"\,".join(self._card(face, box) for face in faces) or "--" for _, faces in box.hands]
        if box.side_by_side and hands:
            rows.append(r"\,$|$\,".join(hands))
        else:
            rows += [f"{_text(place)}: {hand}" for (place, _), hand in zip(box.hands, hands, strict=True)]
        rows += map(self._sentence if self._picture.in_boxes else _text, box.lines)
        rows += [rf"\colorbox{{kripkemarked}}{{{self._sentence(note)}}}" for note in box.notes]
        if box.ranks:
            inked = [(self._in_colour(agent, f"{agent}:{rank}"), rank) for agent, rank in box.ranks]
            rows.append(r"\small rank " + " ".join(text if rank else rf"\textbf{{{text}}}" for text, rank in inked))
        if box.tags:
            rows.append(r"\small " + " ".join(self._in_colour(agent, f"{agent}:{sign}") for agent, sign in box.tags))
        if self._picture.mark and box.marked:
            rows[:1] = ["".join(rows[:1]) + " " + _text("✓")]
        return rows

    def _sentence(self, text: str) -> str:
        """With the formulas in it as mathematics. One that was cut short stays text, with its subscripts."""
        pieces = []
        for part, formula in parts_of(text, self._picture):
            if formula is None:
                pieces.append(_text(part))
            elif not part.endswith(" ..."):
                pieces.append(_maths(LATEX.write(formula)))
            else:
                lowered = with_subscripts(part, formula)
                pieces += [rf"\textsubscript{{{_text(each)}}}" if low else _text(each) for each, low in lowered]
        return "".join(pieces)

    def _card(self, face: Face, box: Box) -> str:
        ink = FAINT if box.kind == "ghost" else INKS[face.ink]
        return rf"{{\small\fboxsep=1.2pt\fbox{{{self._inked(ink, _text(face.rank + face.sign))}}}}}"

    def _in_colour(self, agent: str, words: str) -> str:
        return self._inked(self._picture.colour_of(agent), _text(words))

    def _inked(self, colour: str, tex: str) -> str:
        return rf"\textcolor{{{self._colour(colour)}}}{{{tex}}}"

    def _colour(self, colour: str) -> str:
        return self.colours.setdefault(colour, f"kripke{colour[1:]}")
