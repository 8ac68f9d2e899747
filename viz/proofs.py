"""How a Hilbert proof shows in a notebook."""

from html import escape

from formulas.printing import UNICODE
from kripke import InputError, Proof, Refusal
from kripke.explaining.explanation import brief
from kripke.logic.proofs.proof import ProofLine, refutation, remarks
from viz.diagram import draw

_LEFT = "text-align:left;vertical-align:top;padding:.2em .8em"
_BAD = "background:#FFE0DB;color:black"


def proof_html(proof: Proof) -> str:
    notes = "".join(f"<p>note: {escape(note)}</p>" for note in proof.notes)
    rows = "".join(_rows(proof, line) for line in proof.lines)
    heading = f"<p><b>{'✓' if proof else '✗'} {escape(proof.verdict)}</b></p>"
    return f"{heading}{notes}<table style='border-spacing:0'>{rows}</table>{_countermodel(proof, None)}"


def _rows(proof: Proof, line: ProofLine) -> str:
    cells = [f"{line.number}.", brief(line.formula, 2000, UNICODE), line.reason, "✓" if line.accepted else "✗"]
    start = f'<tr style="{_BAD}">' if line.fault else "<tr>"
    rows = start + "".join(f'<td style="{_LEFT}">{escape(cell)}</td>' for cell in cells) + "</tr>"
    if not line.accepted:
        why = "<br>".join(map(escape, remarks(proof, line))) + _countermodel(proof, line.number)
        rows += f'<tr><td></td><td colspan="3" style="{_LEFT};max-width:45em">{why}</td></tr>'
    return rows


def _countermodel(proof: Proof, number: int | None) -> str:
    if (decision := refutation(proof, number)) is None:
        return ""
    try:
        svg = draw(decision).render("svg").decode()
    except (InputError, Refusal):
        return f"<pre>{escape(decision.explain())}</pre>"
    return f"<div>{svg[svg.index('<svg') :]}</div>"
