"""Pictures as Graphviz source."""

import html
import re
from collections.abc import Sequence

import graphviz

from viz.faces import INKS, Face
from viz.picture import Box, Link, Picture

# Okabe and Ito's palette, which survives colour blindness, with darker stand-ins for its two palest colours.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#AA4499", "#997700", "#332288", "#882255", "#555555"]
_DASHES = ["solid", "dashed", "dotted"]
_SHARED = "#222222"
_MARKED = "#FFF0B3"
_FONT = "Helvetica"


def source_of(picture: Picture) -> str:
    graph = graphviz.Digraph("model")
    graph.attr(fontname=_FONT, fontsize="11", pad="0.2", tooltip=" ", label=_legend(picture), labelloc="b")
    graph.attr(rankdir="LR", nodesep="0.3", ranksep="0.9" if picture.frames and len(picture.links) > 20 else "0.35")
    graph.attr("node", shape="box", style="rounded,filled", fillcolor="white", fontname=_FONT, fontsize="11")
    graph.attr("node", margin="0.08,0.05", width="0.45", height="0.35", tooltip=" ")
    graph.attr("edge", fontname=_FONT, fontsize="11", arrowsize="0.7", penwidth="1.3", tooltip=" ")
    for number, box in enumerate(picture.boxes):
        looks = {"peripheries": "2"} if box.actual else {}
        if box.marked:
            looks["fillcolor"] = _MARKED
        graph.node(f"w{number}", _label(box, bool(picture.mark)), id=f"world{number}", **looks)
    for number, (label, boxes) in enumerate(picture.frames):
        with graph.subgraph(name=f"cluster_{number}") as frame:
            frame.attr(label=f"<{_text(label)}>", labelloc="t", style="dotted,rounded")
            for box_number in boxes:
                frame.node(f"w{box_number}")
    labelled = len(picture.drawn_agents) > 1 or len(picture.links) <= 12
    for number, link in enumerate(picture.links):
        graph.edge(f"w{link.source}", f"w{link.target}", id=f"link{number}", **_line(link, picture.agents, labelled))
    if picture.in_sequence:
        graph.node("then", "⟹", shape="plain", style="", fontsize="24")
        (_, before), (_, after) = picture.frames
        onward = [link for link in picture.links if link.source != link.target]
        for number in [each for each in before if all(link.source != each for link in onward)] or before:
            graph.edge(f"w{number}", "then", style="invis")
        for number in [each for each in after if all(link.target != each for link in onward)] or after:
            graph.edge("then", f"w{number}", style="invis")
    return str(graph.source)


def visible(text: str) -> str:
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text[:300])


def _text(text: str) -> str:
    """Users' text, as it must be written inside an HTML-like label to be drawn letter for letter."""
    # Graphviz expands \N and its kin even here. It also decodes entities a second time, unless they span two fonts.
    escaped = re.sub(r"&amp;(?=#?\w+;)", "<font>&amp;</font>", html.escape(visible(text), quote=False))
    return escaped.replace("\\", "\\\\") or " "


def _coloured(agent: str, everyone: Sequence[str]) -> str:
    return f'<font color="{colour_of(agent, everyone)}">{_text(agent)}</font>'


def colour_of(agent: str, everyone: Sequence[str]) -> str:
    return COLOURS[everyone.index(agent) % len(COLOURS)]


def _table(rows: Sequence[str], attributes: str = "", spacing: int = 0) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table border="0" cellspacing="{spacing}" {attributes}>{body}</table>'


def _label(box: Box, marking: bool) -> str:
    align = "center" if box.title else "left"
    rows = [f"<td><b>{_text(box.title)}</b></td>"] if box.title else []
    if box.hands:
        rows.append(f'<td align="left">{_hands(box.hands)}</td>')
    rows += [f'<td align="{align}">{_text(line)}</td>' for line in box.lines]
    rows += [f'<td bgcolor="{_MARKED}"><i>{_text(note)}</i></td>' for note in box.notes]
    if marking and box.marked:
        rows[0] += "<td> ✓</td>"
    return "<" + _table(rows, 'cellpadding="1"') + ">"


def _hands(hands: Sequence[tuple[str, Sequence[Face]]]) -> str:
    card = '<td border="1" color="#AAAAAA" bgcolor="white"><font color="{}" point-size="10">{}</font></td>'
    rows = [
        f"<td>{_text(place)}:</td>" + "".join(card.format(INKS[ink], rank + sign) for rank, sign, ink in faces)
        for place, faces in hands
    ]
    return _table(rows, 'cellpadding="1"', spacing=2)


def _line(link: Link, everyone: Sequence[str], labelled: bool) -> dict[str, str]:
    attributes = {"dir": link.heads, "color": ":".join(colour_of(agent, everyone) for agent in link.agents) or "gray"}
    if len(link.agents) > 1 and link.heads != "none":
        # Graphviz gives each head one colour of a list, as if that end were one agent's alone. The label says whose.
        attributes["color"] = _SHARED
    if len(link.agents) == 1:
        attributes["style"] = _DASHES[everyone.index(link.agents[0]) // len(COLOURS) % len(_DASHES)]
    if labelled and link.agents:
        attributes["label"] = "< " + ",".join(_coloured(agent, everyone) for agent in link.agents) + " >"
    return attributes


def _legend(picture: Picture) -> str:
    keys = [f'<font color="{colour_of(a, picture.agents)}">━━</font> {_text(a)}' for a in picture.drawn_agents]
    if any(len(link.agents) > 1 and link.heads != "none" for link in picture.links):
        keys.append(f'<font color="{_SHARED}">━━</font> several agents')
    if any(box.actual for box in picture.boxes):
        keys.append("double border: actual")
    lines = ["      ".join(keys[start : start + 8]) for start in range(0, len(keys), 8)]
    lines += map(_text, picture.key)
    return "<" + _table([f"<td>{line}</td>" for line in [" ", *lines]], 'cellpadding="1"') + ">"
