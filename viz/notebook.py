"""How results show in a notebook."""

from html import escape

from formulas.printing import UNICODE
from formulas.syntax import Node
from games.catalog.crew.solving import Solution
from games.playing.simulation import Simulation
from games.records.panel import Panel, layout_of
from games.records.turns import Timeline
from kripke import Bisimulation, Explanation, Frame, InputError, Plan, Proof, Refusal, Table, Tableau, WorldSet
from kripke.exercises.exercise import Feedback, headline
from kripke.explaining.explanation import brief
from kripke.logic.decisions import Decision, model_behind
from kripke.tables import cell_text
from viz.diagram import Diagram, Drawable, draw
from viz.plots import Plot
from viz.proofs import proof_html
from viz.web.document import Page

_PLAIN = "tex2jax_ignore mathjax_ignore"  # keeps MathJax from reading a $ in a name as mathematics


def notebook_bundle(thing: object) -> dict[str, str]:
    if isinstance(thing, Table | Frame | Timeline | Simulation | Solution):
        return {"text/html": _table(thing if isinstance(thing, Table) else thing.table)}
    if isinstance(thing, Page):
        frame = 'sandbox="allow-scripts" style="width:100%;height:860px;border:0"'
        return {"text/html": f'<div><iframe {frame} srcdoc="{escape(thing.html)}"></iframe></div>'}
    if isinstance(thing, Proof):
        return {"text/html": f'<div class="{_PLAIN}">{proof_html(thing)}</div>'}
    if isinstance(thing, Feedback):
        return {"text/html": _feedback(thing)}
    if isinstance(thing, Panel):
        return {"text/html": _panel(thing)}
    if isinstance(thing, Tableau):
        return {"text/html": _tableau(thing)}
    if isinstance(thing, Plan) and not thing:
        return {"text/plain": repr(thing)}
    if isinstance(thing, Decision):
        heading = f'<p class="{_PLAIN}"><b>{thing.verdict} in {thing.logic}:</b> {_text(thing.formula)}</p>'
        if model_behind(thing) is None:
            heading += "".join(f'<p class="{_PLAIN}">{escape(note)}</p>' for note in thing.notes)
            return {"text/html": heading + (_tableau(thing.tableau) if thing.tableau else escape(thing.explain()))}
    assert isinstance(thing, Diagram | Plot | Drawable)
    try:
        svg = (thing if isinstance(thing, Diagram | Plot) else draw(thing)).render("svg").decode()
    except (InputError, Refusal) as problem:
        return {"text/plain": f"{thing!r}\n(no picture: {problem})"}
    svg = svg[svg.index("<svg") :]
    if isinstance(thing, Explanation | WorldSet | Bisimulation | Plan):
        return {"text/html": f'<div class="{_PLAIN}"><pre>{escape(repr(thing))}</pre>{svg}</div>'}
    if isinstance(thing, Decision):
        return {"text/html": f'{heading}<div class="{_PLAIN}">{svg}</div>'}
    return {"image/svg+xml": svg}


def _feedback(feedback: Feedback) -> str:
    first, _, rest = headline(feedback).partition("\n")
    html = f"<p>{escape(first)}</p>" + (f"<pre>{escape(rest)}</pre>" if rest else "")  # a caret needs fixed widths
    if feedback.evidence is not None:
        forms = notebook_bundle(feedback.evidence)
        words = repr(feedback).removeprefix(headline(feedback)).strip()
        html += forms.get("text/html") or forms.get("image/svg+xml") or f"<pre>{escape(words)}</pre>"
    colour = {True: "#009E73", False: "#D55E00", None: "#999999"}[feedback.correct]
    return f'<div class="{_PLAIN}" style="border-left:4px solid {colour};padding-left:1em">{html}</div>'


def _panel(panel: Panel) -> str:
    layout = layout_of(panel)
    lines = "".join(f"<div>{escape(line)}</div>" for line in layout.shared_lines())
    parts = [
        f"<div><b>{escape(head)}</b>{_table(grid) if grid else ''}</div>"
        for head, grid in map(layout.section, panel.cells)
    ]
    players = f'<div style="display:flex;flex-wrap:wrap;gap:1em 2em;margin:1em 0">{"".join(parts)}</div>'
    return f'<div class="{_PLAIN}">{lines}{players}<small>{escape(layout.key)}</small></div>'


def _tableau(tableau: Tableau) -> str:
    """As a tree, or as text if that is too large or Graphviz is missing."""
    try:
        svg = draw(tableau).render("svg").decode()
    except (InputError, Refusal):
        return f'<pre class="{_PLAIN}">{escape(repr(tableau))}</pre>'
    return f'<div class="{_PLAIN}" style="overflow-x:auto">{svg[svg.index("<svg") :]}</div>'


def _table(table: Table) -> str:
    rows = ["".join(f"<th>{_text(heading)}</th>" for heading in table.header)]
    rows += [f'<th style="text-align:left">{_text(row[0])}</th>' + "".join(map(_cell, row[1:])) for row in table.rows]
    style = "caption-side:bottom;text-align:left;white-space:pre-line"
    caption = f'<caption style="{style}">{_text(table.caption)}</caption>' if table.caption else ""
    return f'<table class="{_PLAIN}">{caption}' + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def _text(cell: object) -> str:
    return escape(brief(cell, 400, UNICODE) if isinstance(cell, Node) else cell_text(cell))


def _cell(cell: object) -> str:
    if cell is True:
        return '<td style="text-align:center;background:#FFF0B3;color:black">✓</td>'
    if cell is False:
        return '<td style="text-align:center">✗</td>'
    return f"<td>{_text(cell)}</td>"
