"""Whether a line follows by the rule that it names."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from formulas import syntax as s
from kripke.errors import commas
from kripke.explicit.systems import SYSTEMS
from kripke.logic.proofs.abbreviations import Abbreviations
from kripke.logic.proofs.instances import SCHEMES, axiom_for, lacking, mismatch, stated
from kripke.logic.proofs.proof import ProofLine
from kripke.logic.proofs.propositional import refuting_row
from kripke.runtime.limits import Deadline

_CITES = {"R1": 2, "R2": 1, "R3": 1}
_REASONS = "A1 to A10, K, D, T, B, 4, 5, R1 or MP, R2 or Nec, R3, PL and premise"


class Rules:
    """The axioms and rules of one logic."""

    def __init__(self, logic: str, agents: Sequence[str], deadline: Deadline) -> None:
        # Where C and C* agree, a line may read C either way: books on S5 write C for C*.
        stars = [True, False] if "reflexive" in SYSTEMS[logic] else [False]
        self._logic, self._deadline = logic, deadline
        self._readings = [Abbreviations(agents, star) for star in stars]

    def same(self, one: s.Formula, other: s.Formula) -> bool:
        return any(reading.expanded(one) is reading.expanded(other) for reading in self._readings)

    def fault(self, formula: s.Formula, rule: str, cited: Sequence[ProofLine]) -> str | None:
        """What is wrong with the step, taking the cited lines for granted."""
        self._deadline.check()
        if rule not in (*SCHEMES, *_CITES, "A1", "PL", "premise"):
            problem = f"there is no reason '{rule}'" if rule else "the line gives no reason, as in 'by A1'"
            return f"{problem}; the reasons are {_REASONS}"
        if missing := lacking(self._logic, rule):
            return f"{self._logic} lacks the axiom {rule}, which needs {missing} relations"
        if rule != "PL" and len(cited) != _CITES.get(rule, 0):
            return _miscited(rule, len(cited))
        if rule in ("R2", "R3") and (premises := cited[0].premises):
            status = "is a premise" if cited[0].rule == "premise" else f"rests on the premise in line {premises[0]}"
            return f"{rule} applies only to theorems, and line {cited[0].number} {status}"
        inferences = [_Inference(formula, cited, reading, self._deadline) for reading in self._readings]
        if not (fault := inferences[0].fault(rule)) or not all(other.fault(rule) for other in inferences[1:]):
            return None
        return "; ".join(filter(None, [fault, self._advice(inferences[0], rule)]))

    def _advice(self, inference: "_Inference", rule: str) -> str | None:
        if axiom := axiom_for(inference.claim, self._logic):
            return f"it is an instance of {axiom}"
        if rule not in ("A1", "PL") and not inference.fault("PL"):
            return "it does follow by PL" if inference.cited else "it is an instance of A1"
        with_c = any(isinstance(node, s.Common) for node in inference.formula.walk())
        if with_c and len(self._readings) == 1 and rule in ("A7", "A8", "A9", "A10", "R3"):
            return f"{rule} is about C*, and in {self._logic}, C f stands for E C* f"
        return None


def _miscited(rule: str, count: int) -> str:
    if rule in _CITES:
        return f"{rule} cites {'one line' if _CITES[rule] == 1 else 'two lines'}, not {count}"
    if rule == "premise":
        return "a premise is assumed, so it cites no lines"
    problem = f"{rule} is an axiom, so it cites no lines"
    if rule == "A1":
        return f"{problem}; for a propositional consequence of other lines, write PL"
    return f"{problem}: give its instance a line of its own, and use modus ponens (R1) on the next line"


@dataclass(frozen=True)
class _Inference:
    """A step under one reading of the abbreviations."""

    formula: s.Formula
    cited: Sequence[ProofLine]
    reading: Abbreviations
    deadline: Deadline

    @property
    def claim(self) -> s.Formula:
        return self.reading.expanded(self.formula)

    @property
    def given(self) -> list[s.Formula]:
        return [self.reading.expanded(line.formula) for line in self.cited]

    def fault(self, rule: str) -> str | None:
        match rule:
            case "premise":
                return None
            case "A1" | "PL":
                return self._propositional()
            case "R1":
                return self._modus_ponens()
            case "R2":
                return self._necessitation(rule, s.Knows, "K")
            case "R3":
                return self._necessitation(rule, s.CommonStar, "C*")
        problem = mismatch(rule, self.claim, self.reading.text)
        return problem and f"not an instance of {rule}, {stated(rule)}: {problem}"

    def _propositional(self) -> str | None:
        if (row := refuting_row(self.given, self.claim, self.deadline)) is None:
            return None
        values = commas(f"{self.reading.text(letter)} is {str(value).lower()}" for letter, value in row.items())
        numbers = commas(line.number for line in self.cited)
        problem = f"not a propositional consequence of {numbers}" if self.cited else "not a propositional tautology"
        return f"{problem}: it fails if {values}" if row else problem

    def _modus_ponens(self) -> str | None:
        claim, text, faults = self.claim, self.reading.text, []
        for (minor, f), (major, g) in permutations(zip(self.cited, self.given, strict=True)):
            if not isinstance(g, s.Implies):
                continue
            if g.premise is f and g.conclusion is claim:
                return None
            if g.premise is f:
                faults.append((0, f"R1 gives {text(g.conclusion)} from these lines"))
            else:
                problem = (
                    f"to use line {major.number}, R1 needs {text(g.premise)}, but line {minor.number} is {text(f)}"
                )
                faults.append((1 if g.conclusion is claim else 2, problem))
        return min(faults)[1] if faults else "R1 needs f and f -> g, but neither line is an implication"

    def _necessitation(self, rule: str, box: type[s.Knows | s.CommonStar], letter: str) -> str | None:
        claim, (given,), text = self.claim, self.given, self.reading.text
        if isinstance(claim, box) and claim.operand is given:
            return None
        problem = f"{rule} puts one {letter} before the whole of line {self.cited[0].number}, {text(given)}"
        return f"{problem}, but here it stands before {text(claim.operand)}" if isinstance(claim, box) else problem
