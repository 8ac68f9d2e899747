"""How results show in a notebook."""

from html import escape

from formulas.syntax import Node
from kripke import Explanation, InputError, Refusal, Situation, Table, WorldSet
from kripke.tables import cell_text
from viz.diagram import Diagram, draw


def notebook_bundle(thing: object) -> dict[str, str]:
    if isinstance(thing, Table):
        return {"text/html": _table(thing)}
    assert isinstance(thing, Diagram | Situation | WorldSet | Explanation)
    try:
        svg = (thing if isinstance(thing, Diagram) else draw(thing)).render("svg").decode()
    except (InputError, Refusal) as problem:
        return {"text/plain": f"{thing!r}\n(no picture: {problem})"}
    svg = svg[svg.index("<svg") :]
    if isinstance(thing, Explanation):
        return {"text/html": f"<pre>{escape(repr(thing))}</pre>{svg}"}
    return {"image/svg+xml": svg}


def _table(table: Table) -> str:
    rows = ["".join(f"<th>{_text(heading)}</th>" for heading in table.header)]
    rows += [f'<th style="text-align:left">{_text(row[0])}</th>' + "".join(map(_cell, row[1:])) for row in table.rows]
    caption = f'<caption style="caption-side:bottom">{_text(table.caption)}</caption>' * bool(table.caption)
    # The classes keep MathJax from reading a $ in a name as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore">{caption}'
        + "".join(f"<tr>{row}</tr>" for row in rows)
        + "</table>"
    )


def _text(cell: object) -> str:
    return escape(cell.unicode() if isinstance(cell, Node) else cell_text(cell))


def _cell(cell: object) -> str:
    if isinstance(cell, bool):
        return f'<td style="text-align:center{";background:#FFF0B3;color:black" * cell}">{"✓" if cell else "✗"}</td>'
    return f"<td>{_text(cell)}</td>"
