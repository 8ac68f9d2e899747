"""A proof that has been checked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from textwrap import indent

from formulas import Formula
from kripke.display import Displayed
from kripke.errors import commas
from kripke.explaining.explanation import brief
from kripke.formats.documents import FilePath, as_path, require_writable, write_bytes
from kripke.logic.decisions import Validity
from kripke.logic.proofs import latex
from kripke.logic.proofs.questions import about_everyone
from kripke.model import Model

_WIDEST = 70  # characters, of the formulas whose reasons are lined up


@dataclass(frozen=True)
class ProofLine:
    """A `formula` with its `number`, its `rule`, the lines that it `uses`, and the lines of the `premises` below it.

    `fault` says what is wrong with this step. It is `accepted` if nothing is, here or in the lines that it rests on.
    """

    number: int
    formula: Formula
    rule: str
    uses: tuple[int, ...]
    premises: tuple[int, ...]
    accepted: bool
    fault: str | None

    @property
    def reason(self) -> str:
        """The rule and the lines that it cites, such as "R1 2, 3"."""
        return f"{self.rule} {', '.join(map(str, self.uses))}".strip()


@dataclass(frozen=True, repr=False, eq=False)
class Proof(Displayed):
    """What `check_proof` and `derive` return: `lines` in a `logic` with these `agents`, and `notes` on their reading.

    In an `if` it is true when it `holds`. For a formula that is not valid, `derive` gives one without lines.
    """

    lines: tuple[ProofLine, ...]
    logic: str
    agents: tuple[str, ...]
    notes: tuple[str, ...] = ()
    _fault: str | None = None  # of the proof as a whole
    _decisions: Mapping[int | None, Validity] = field(default_factory=dict)  # by line; None is the goal

    @property
    def first_bad_line(self) -> int | None:
        """The number of the first line that is not accepted."""
        return next((line.number for line in self.lines if not line.accepted), None)

    @property
    def holds(self) -> bool:
        """Whether every line is accepted, and the last is the goal if there is one."""
        return self.first_bad_line is None and self._fault is None

    @property
    def countermodel(self) -> Model | None:
        """A model of the logic that refutes the first bad line, or what `derive` was asked, if one was found."""
        decision = self._decisions.get(self.first_bad_line)
        return None if decision is None else decision.countermodel

    @property
    def verdict(self) -> str:
        """In words: what was proved, or where the proof goes wrong."""
        agents = f" (agents {commas(self.agents)})" if about_everyone(line.formula for line in self.lines) else ""
        if not self.holds:
            fault = self._fault if self.first_bad_line is None else f"the first bad line is {self.first_bad_line}"
            return f"no proof in {self.logic}{agents}: {fault}"
        last = self.lines[-1]
        premises = commas(brief(line.formula) for line in self.lines if line.number in last.premises)
        return f"proved in {self.logic}{agents}: {brief(last.formula)}" + (f", from {premises}" if premises else "")

    @property
    def text(self) -> str:
        """The lines, as `check_proof` reads them."""
        return "".join(f"{row}\n" for row in self._rows())

    def latex(self) -> str:
        """The lines as a LaTeX list, which needs only amsmath. Those at fault are marked."""
        return latex.listing([(line.number, line.formula, line.reason, bool(line.fault)) for line in self.lines])

    def save(self, path: FilePath) -> None:
        """Write a whole LaTeX document to a .tex file, or the text to a .txt file."""
        require_writable(path, ".tex", ".txt")
        write_bytes(
            path, (latex.document(self.latex()) if as_path(path).suffix.lower() == ".tex" else self.text).encode()
        )

    def _rows(self) -> Iterator[str]:
        digits = max((len(str(line.number)) for line in self.lines), default=0)
        claims = [f"{line.number:{digits}}. {line.formula}" for line in self.lines]
        width = max((len(claim) for claim in claims if len(claim) <= _WIDEST), default=0)
        for claim, line in zip(claims, self.lines, strict=True):
            yield f"{claim:{width}}    by {line.reason}" if line.rule else claim

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        rows = [self.verdict, *(f"note: {note}" for note in self.notes)]
        for row, line in zip(self._rows(), self.lines, strict=True):
            rows.append(row)
            rows += [f"   {'  ' if place else '✗ '}{remark}" for place, remark in enumerate(remarks(self, line))]
            if (decision := refutation(self, line.number)) is not None:
                rows.append(indent(decision.explain(), "     "))
        if (decision := refutation(self, None)) is not None:
            rows.append(indent(decision.explain(), "  "))
        return "\n".join(rows)


def remarks(proof: Proof, line: ProofLine) -> list[str]:
    """Why the line is not accepted, and whether another proof could reach it."""
    if line.fault is None:
        return [] if line.accepted else ["the step is right, but rests on a bad line"]
    if (decision := proof._decisions.get(line.number)) is None:
        return [line.fault]
    return [line.fault, _OUTLOOKS[decision.verdict].format(proof.logic)]


def refutation(proof: Proof, number: int | None) -> Validity | None:
    """The decision with a countermodel to that line. None is the goal."""
    decision = proof._decisions.get(number)
    return None if decision is None or decision.holds else decision


_OUTLOOKS = {
    "valid": "the formula is valid in {}, so only its justification is wrong",
    "follows": "the formula does follow from the premises in {}, so only its justification is wrong",
    "not valid": "the formula is not even valid in {}",
    "does not follow": "the formula does not even follow from the premises in {}",
}
