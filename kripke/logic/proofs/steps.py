"""From the text of a proof, as people type it, to its steps."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from formulas.names import QUOTED, normal, typed
from formulas.parser import read
from kripke.errors import InputError
from kripke.logic.schemes import axioms
from kripke.reading import within
from kripke.runtime.checkpoints import checkpoint

_ALSO_CALLED = {
    "A1": "taut, tautology, propositional tautology",
    "R1": "mp, modus ponens",
    "R2": "nec, necessitation",
    "R3": "",
    "PL": "propositional logic",
    "premise": "premiss, assumption, hypothesis, hyp, given",
}
_RULES = {name.lower(): name for name in [*axioms(), *_ALSO_CALLED]}
_RULES |= {word: name for name, words in _ALSO_CALLED.items() for word in words.split(", ") if word}

_NUMBER = r"(?:[-*•]\s+)?(?:[(\[]([0-9]{1,9})[)\]][.:]?|([0-9]{1,9})(?:\s*[.):]+|\s))\s*"
_FILLERS = r"\b(?:by|from|of|on|to|and|with|lines?|steps?|ax|axiom|rule|an?(?= instance)|instance)\b"
_REMARK = r"(?i)(?<=\w)(?:\s*[(\[][^0-9].*[)\]][.\s]*$|,?\s+(?:with|for|where)\s+[^0-9].*)"  # by T with f = p
_NO_HEADING = r"(?i)\bby\b|premis|[&|>∧∨→↔]"  # by itself, "Exercise 4" is an atom and the axiom 4
_LONGEST_REASON = 80  # characters, of one that no "by" introduces
_LONGEST_RANGE = 10_000


class Reason(NamedTuple):
    rule: str  # as it was written, if it is not known
    uses: tuple[int, ...] = ()

    @property
    def known(self) -> bool:
        return self.rule in _RULES.values()


class Step(NamedTuple):
    number: int
    formula: str
    reason: Reason


def steps_of(text: str) -> list[Step]:
    steps: dict[int, Step] = {}
    number = 0
    for place, label, body in _entries(text):
        checkpoint()
        number = number + 1 if label is None else label
        with within(f"line {place} of the text"):
            if number in steps:
                raise InputError(f"there is already a step {number}; give each step its own number")
            formula, reason = _split(re.sub(r"^(?:⊢|\|-|\\vdash\b)\s*", "", body))
            read(formula)
        steps[number] = Step(number, formula, reason)
    if not steps:
        raise InputError("the proof is empty; write one step a line, as in '1. K_a p -> p    by A3'")
    return list(steps.values())


def _entries(text: str) -> Iterator[tuple[int, int | None, str]]:
    """For each step, its place in the text, its number if it has one, and the rest."""
    rows = []
    for place, line in enumerate(text.splitlines(), start=1):
        line = re.sub(rf"({QUOTED})|(?:#|(?<!\S)(?:%|//)).*", lambda found: found[1] or "", normal(line)).strip()
        if not re.fullmatch(r"(?i)q\.?e\.?d\.?|proof[.:]?|[-=_`∎□■\s]*", line):
            start = re.match(_NUMBER, line)
            rows.append((place, int(start[1] or start[2]), line[start.end() :]) if start else (place, None, line))
    numbered = any(label is not None for _, label, _ in rows)
    entries: list[tuple[int, int | None, str]] = []
    for place, label, body in rows:
        if label is not None or not numbered:
            entries.append((place, label, body))
        elif entries and not _split(entries[-1][2])[1].rule:  # the step runs on
            entries[-1] = (*entries[-1][:2], f"{entries[-1][2]} {body}")
        elif entries or (re.search(_NO_HEADING, body) and _split(body)[1].known):
            entries.append((place, None, body))
    yield from entries


def _split(body: str) -> tuple[str, Reason]:
    """The formula and the reason."""
    if parts := re.fullmatch(r"(?i)(.*[\s,;)]|)[(\[]?by\b(.*)", body):
        formula, said = parts[1].rstrip(" \t,;-–—"), parts[2].strip(" \t:")
        if (reason := _reason(said) or _reason(re.sub(_REMARK, "", said))) or _parses(formula):
            return formula, reason or Reason(said)
    for gap in re.finditer(r"[,;]?\s+(?:[-–—]+\s+)?", body):
        formula, said = body[: gap.start()], body[gap.end() :]
        if len(said) <= _LONGEST_REASON and (reason := _reason(said)) and _parses(formula):
            return formula, reason
    return body, Reason("")


def _parses(formula: str) -> bool:
    with suppress(InputError):
        return read(formula) is not None
    return False


def _reason(said: str) -> Reason | None:
    """The name may stand before or after the numbers: MP 1, 2 or (1, 2 MP)."""
    text = re.sub(r"(?<=[0-9])\s*(?:[-–]+|\.\.+|to)\s*(?=[0-9])", "-", typed(said).lower())
    text = re.sub(_FILLERS, " ", text)
    text = re.sub(r"\b([ar])[\s_]*(?=[0-9])", r"\1", re.sub(r"\b(mp|pl|nec|r2(?=_))(?:_\w+|(?=[0-9]))", r"\1 ", text))
    words, uses = [], list[int]()
    for word in re.findall(r"[^\s,;:.()\[\]+&]+", text):
        if numbers := re.fullmatch("([0-9]{1,9})(?:-([0-9]{1,9}))?", word):
            first, last = int(numbers[1]), int(numbers[2] or numbers[1])
            if not 0 <= last - first < _LONGEST_RANGE:
                return None
            uses += range(first, last + 1)
        else:
            words.append(word)
    if not words and len(uses) == 1:  # the axioms 4 and 5
        words = [str(uses.pop())]
    rule = _RULES.get(" ".join(words))
    return None if rule is None else Reason(rule, tuple(uses))
