"""A tableau as a tree, in Graphviz source."""

import graphviz

from kripke.logic.tableau import Line, Sentence, Tableau, require_drawable, sections, short_ending, text_of
from viz.diagrams.dot import FONT, markup
from viz.diagrams.lettering import SIZE, SMALL

_GREY, _RED = "#666666", "#B03000"


def source_of(tableau: Tableau) -> str:
    """Lemmas stand above the main proof."""
    require_drawable(tableau)
    graph = graphviz.Digraph("tableau")
    graph.attr(pad="0.15", bgcolor="white", nodesep="0.25", ranksep="0.3", ordering="out", splines="line", tooltip=" ")
    graph.attr("node", shape="box", style="rounded", color="#BBBBBB", fontname=FONT, fontsize=str(SIZE), tooltip=" ")
    graph.attr("edge", dir="none", tailport="s", headport="n", tooltip=" ")
    ends: list[str] = []
    for number, (heading, tree) in enumerate(sections(tableau)):
        title = f"title{number}" if heading else None
        if title:
            graph.node(title, _table([f'<td align="left">{_sentence(each)}</td>' for each in heading]), shape="plain")
            for end in ends:
                graph.edge(end, title, style="invis")
        ends, stack = [], [(tree, f"part{number}", title)]
        while stack:
            part, name, parent = stack.pop()
            ending = f'<td colspan="3"><font color="{_RED}">{markup(short_ending(part))}</font></td>'
            graph.node(name, _table([*map(_row, part.lines), *([] if part.branches else [ending])]))
            if parent:
                graph.edge(parent, name, style="invis" if parent == title else "solid")
            stack += reversed([(branch, f"{name}_{place}", name) for place, branch in enumerate(part.branches)])
            ends += [] if part.branches else [name]
    return str(graph.source)


def _table(rows: list[str]) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<<table border="0" cellspacing="0" cellpadding="2">{body}</table>>'


def _sentence(sentence: Sentence) -> str:
    return "".join(markup(piece) if isinstance(piece, str) else markup(text_of(piece), piece) for piece in sentence)


def _row(line: Line) -> str:
    if line.arrow is not None:
        claim = f"{line.world} R{markup(line.arrow[0], lowered=True)} {line.arrow[1]}"
    else:
        claim = f"{line.world}: {markup(text_of(line.formula), line.formula)}"
    reason = f'<font color="{_GREY}" point-size="{SMALL - 1}">&#160;&#160;{markup(line.reason)}</font>'
    return f'<td align="right">{line.number}.</td><td align="left">{claim}</td><td align="left">{reason}</td>'
