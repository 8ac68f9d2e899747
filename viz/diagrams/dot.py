"""Pictures as Graphviz source."""

import html
import re
from collections.abc import Iterable, Sequence

import graphviz

from formulas.syntax import Node
from viz.diagrams.formulas import parts_of, with_subscripts
from viz.diagrams.geometry import sides
from viz.diagrams.lettering import LINE, SIZE, SMALL, visible
from viz.diagrams.picture import DOUBLE_BORDER, FAINT, MARKED, SHARED, Area, Box, Link, Picture
from viz.diagrams.routing import curve_of, extent, label_spot
from viz.faces import INKS, Face

FONT = "Helvetica,Arial,sans-serif"
_HEAD = 7.5  # the length of an arrow's
_LOWER, _RAISE = '<font point-size="10"><sub>', "</sub></font>"
ROUNDING = 9  # of an area's corners


def source_of(picture: Picture) -> str:
    graph = graphviz.Digraph("model")
    graph.attr(fontname=FONT, fontsize=str(SMALL), pad="0.15", bgcolor="white", tooltip=" ")
    graph.attr("node", shape="box", style="rounded,filled", fillcolor="white", fontname=FONT, fontsize=str(SIZE))
    graph.attr("node", margin="0" if picture.placed else "0.08,0.05", width="0.45", height="0.35", tooltip=" ")
    graph.attr("edge", fontname=FONT, fontsize=str(SMALL), arrowsize="0.7", penwidth="1.3", tooltip=" ")
    for number, (box, name) in enumerate(zip(picture.boxes, names_of(picture), strict=True)):
        label = "" if box.is_joint else _label(box, picture)
        graph.node(f"w{number}", label, id=name, **_looks(box, picture), **(_place(box) if picture.placed else {}))
    for number, link in enumerate(picture.links):
        graph.edge(f"w{link.source}", f"w{link.target}", id=f"link{number}", **_line(link, picture))
    if picture.placed:
        _add_rest(graph, picture)
    else:
        _leave_to_graphviz(graph, picture)
    return str(graph.source)


def for_svg(source: str) -> str:
    """With invisible marks around the subscripts, for `with_lowered_marks` to act on.

    Graphviz would place each piece of such a line apart, which goes wrong in a browser's fonts.
    """
    return source.replace(_LOWER, "\u2063").replace(_RAISE, "\u2064")


def with_lowered_marks(svg: str) -> str:
    return svg.replace("\u2063", '<tspan dy="3" font-size="10">').replace(
        "\u2064", '</tspan><tspan dy="-3">&#8203;</tspan>'
    )


def names_of(picture: Picture) -> list[str]:
    """For each box: world0, world1 and so on, and likewise for ghosts and forks."""
    kinds = [box.kind for box in picture.boxes]
    return [f"{kind}{kinds[:number].count(kind)}" for number, kind in enumerate(kinds)]


def _leave_to_graphviz(graph: graphviz.Digraph, picture: Picture) -> None:
    graph.attr(rankdir="LR", nodesep="0.3", ranksep="0.35")
    if rows := _legend(picture, 90):
        graph.attr(label=_stacked([" ", *rows]), labelloc="b")
    for number, (label, boxes) in enumerate(picture.frames):
        with graph.subgraph(name=f"cluster_{number}") as frame:
            frame.attr(label=f"<{_sentence(label, picture)}>", labelloc="t", style="dotted,rounded")
            for box_number in boxes:
                frame.node(f"w{box_number}")


def _add_rest(graph: graphviz.Digraph, picture: Picture) -> None:
    """The engine nop2 draws everything where it is told to."""
    graph.attr(layout="nop2", notranslate="true", outputorder="edgesfirst")
    if picture.areas:
        graph.attr(_background=" ".join(_shading(area, picture) for area in picture.areas))
    graph.attr("node", shape="plain", style="", fontsize=str(SMALL))
    for number, text in enumerate(picture.texts):
        words = (
            _inked(picture.colour_of(text.agent), _text(text.words)) if text.agent else _sentence(text.words, picture)
        )
        at = _point(picture.boxes[text.box].at + text.way)
        graph.node(f"text{number}", f"<{words}>", id=f"text{number}", pos=at, fontsize=str(text.size))
    low, high = extent(picture)
    if rows := _legend(picture, key_width(high - low)):
        below = complex((low + high).real / 2, low.imag - 16 - LINE * len(rows) / 2)
        graph.node("legend", _stacked(rows), id="legend", pos=_point(below))
    for name, corner in ("low", low), ("high", high):  # Graphviz would cut the shading off
        graph.node(name, "", shape="point", style="invis", width="0", height="0", pos=_point(corner))


def key_width(size: complex) -> int:
    """In letters, for a picture of this size."""
    return min(max(int(size.real / 5.2), 68), 130)


def _point(point: complex, between: str = ",") -> str:
    return f"{point.real:z.1f}{between}{point.imag:z.1f}"


def _text(text: str) -> str:
    """Users' text, as it must be written inside an HTML-like label to be drawn letter for letter."""
    # Graphviz expands \N and its kin even here. It also decodes entities a second time, unless they span two fonts.
    escaped = re.sub(r"&amp;(?=#?\w+;)", "<font>&amp;</font>", html.escape(visible(text), quote=False))
    return escaped.replace("\\", "\\\\") or " "


def _sentence(text: str, picture: Picture) -> str:
    """With real subscripts in its formulas."""
    return "".join(markup(part, formula) for part, formula in parts_of(text, picture)) or " "


def markup(text: str, formula: Node | None = None, lowered: bool = False) -> str:
    """Any text for an HTML-like label. If it is that of a formula, its agents are lowered."""
    pieces = [(text, lowered)] if formula is None else with_subscripts(text, formula)
    return "".join(f"{_LOWER}{_text(piece)}{_RAISE}" if low else _text(piece) for piece, low in pieces if piece)


def _inked(colour: str, markup: str) -> str:
    return f'<font color="{colour}">{markup}</font>'


def _table(rows: Iterable[str], attributes: str = 'cellpadding="0"', spacing: int = 0) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table border="0" cellspacing="{spacing}" {attributes}>{body}</table>'


def _stacked(lines: Iterable[str], attributes: str = 'cellpadding="1"') -> str:
    return "<" + _table([f"<td>{line}</td>" for line in lines], attributes) + ">"


def _looks(box: Box, picture: Picture) -> dict[str, str]:
    if box.is_joint:
        return {"shape": "point", "fillcolor": "#777777", "color": "#777777"}
    if box.kind == "ghost":
        return {"style": "rounded,filled,dashed", "color": FAINT, "fontcolor": "#909090"}
    looks = {"peripheries": "2"} if box.actual else {}
    return looks | ({"fillcolor": fill} if (fill := picture.shade_of(box)) else {})


def _place(box: Box) -> dict[str, str]:
    inches = (box.size - (DOUBLE_BORDER if box.actual else 0)) / 72
    return {"pos": _point(box.at), "width": f"{inches.real:.2f}", "height": f"{inches.imag:.2f}"}


def _label(box: Box, picture: Picture) -> str:
    align = "left" if box.lists_hands else "center"
    rows = [f"<td><b>{_text(box.title)}</b></td>"] if box.title else []
    if box.hands:
        rows.append(f'<td align="{align}">{_hands(box)}</td>')
    rows += [
        f'<td align="{align}">{_sentence(line, picture) if picture.in_boxes else _text(line)}</td>'
        for line in box.lines
    ]
    rows += [f'<td bgcolor="{MARKED}">{_sentence(note, picture)}</td>' for note in box.notes]
    if box.ranks:
        ranks = [(agent, _text(f"{agent}:{rank}"), rank) for agent, rank in box.ranks]
        inked = [_inked(picture.colour_of(agent), text if rank else f"<b>{text}</b>") for agent, text, rank in ranks]
        rows.append(f'<td><font point-size="{SMALL}">rank  {"  ".join(inked)}</font></td>')
    if box.tags:
        tags = [_inked(picture.colour_of(agent), _text(f"{agent}:{sign}")) for agent, sign in box.tags]
        rows.append(f'<td><font point-size="{SMALL}">{"  ".join(tags)}</font></td>')
    rows = rows or ["<td> </td>"]
    if picture.mark and box.marked:
        rows[0] += "<td>&#160;✓</td>"
    return "<" + _table(rows, 'cellpadding="0"' if picture.placed else 'cellpadding="1"') + ">"


def _card(face: Face, box: Box) -> str:
    words, ink = face.rank + face.sign, FAINT if box.kind == "ghost" else INKS[face.ink]
    size = f'fixedsize="true" width="{box.card_width}" height="18"'
    text = f'<font color="{ink}" point-size="10">{words}</font>'
    return f'<td border="1" color="#AAAAAA" bgcolor="white" {size}>{text}</td>'


def _hands(box: Box) -> str:
    def cards(faces: Sequence[Face]) -> str:
        return "".join(_card(face, box) for face in faces)

    if box.side_by_side:
        rows = ["<td>|</td>".join(cards(faces) or "<td>–</td>" for _, faces in box.hands)]
    else:
        rows = [f"<td>{_text(place)}:</td>{cards(faces)}" for place, faces in box.hands]
    return _table(rows, 'cellpadding="0"', spacing=1 if box.side_by_side else 2)


def _line(link: Link, picture: Picture) -> dict[str, str]:
    colour, dashes = picture.pen_of(link)
    attributes = {"dir": link.heads, "color": colour, "style": dashes}
    if link.enters_a_cluster:
        attributes["arrowhead"] = "normalnormal"
    if link.kind in ("ghost", "branch"):
        attributes["penwidth"] = "0.8"
    if link.label and link.label_at:
        agents = ",".join(_inked(picture.colour_of(agent), _text(agent)) for agent in link.agents)
        lines = map(_text, link.words.split("\n")) if link.words else [agents]
        on_the_line = picture.placed and link.source != link.target
        attributes["label"] = _stacked(lines, 'cellpadding="1"' + (' bgcolor="white"' if on_the_line else ""))
    if picture.placed:
        attributes["pos"] = _spline(curve_of(picture, link), link)
        attributes |= {"lp": _point(label_spot(picture, link))} if "label" in attributes else {}
    return attributes


def _spline(curve: Sequence[complex], link: Link) -> str:
    """The curve stops short of each head, whose tip is given apart."""
    start, out, back, end = curve
    tips = []
    if link.heads == "both":
        tips.append(f"s,{_point(start)}")
        start += _HEAD * (out - start) / (abs(out - start) or 1)
    if link.heads != "none":
        tips.append(f"e,{_point(end)}")
        end += (2 if link.enters_a_cluster else 1) * _HEAD * (back - end) / (abs(back - end) or 1)
    return " ".join([*tips, *map(_point, [start, out, back, end])])


def _shading(area: Area, picture: Picture) -> str:
    """In Graphviz's drawing language, xdot: a pen, a fill, and a closed curve with rounded corners."""
    path: list[complex] = []
    for start, end in sides(picture.outline(area)):
        step = (end - start) * min(ROUNDING / abs(end - start), 0.5)
        path += [start, start + step, start + step, end - step, end - step, end]
    path = [*path[1:], *path[:2]]
    points = f"{len(path)} " + " ".join(_point(point, " ") for point in path)
    if area.agent is None:
        return f"S 6 -dotted c 7 -#555555 B {points} S 5 -solid"
    colour = picture.colour_of(area.agent)
    return f"c 9 -{colour}99 C 9 -{colour}22 b {points}"


def _legend(picture: Picture, width: int) -> list[str]:
    if picture.legend is False:
        return []
    keys = [f"{_inked(picture.colour_of(agent), '━━')}&#160;{_text(agent)}" for agent in picture.drawn_agents]
    if picture.has_shared_lines:
        keys.append(f"{_inked(SHARED, '━━')}&#160;several agents")
    if any(box.actual for box in picture.boxes):
        keys.append("double border: actual")
    lines = ["      ".join(keys[start : start + 8]) for start in range(0, len(keys), 8)]
    return [*lines, *(_sentence(line, picture) for line in picture.key(width))]
