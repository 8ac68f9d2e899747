"""Verdicts and their reasons, as plain data.

Text with formulas in it also comes *typeset*: as a list of plain strings and of pairs [tag, typeset text], where the
tag is "code", "sub" or "sup". The page makes text nodes of the strings.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from formulas import Formula, names
from formulas.printing import UNICODE, Printer
from formulas.syntax import Group, Node
from games.records.turns import Turns
from games.views.verdicts import ViewVerdict
from kripke import Explanation, Refusal, Situation, Step
from kripke.errors import figure
from kripke.explaining.explanation import (
    Since,
    brief,
    contrasts,
    examples_in,
    headline,
    parts_of,
    sentence,
    structure_behind,
)
from kripke.explicit.naming import Naming
from kripke.large.model import LargeModel
from kripke.runtime.limits import Deadline, TimeLimit
from kripke.worlds import members_of
from viz.faces import hand_in
from viz.web.document import Data

_LONGEST_CHAIN, _EXAMPLES = 12, 3
_FOR_A_REASON = 15  # seconds
_SUB, _SUP, _END = _MARKS = "\ufdd0", "\ufdd1", "\ufdd2"  # Unicode sets these aside for a program's own use


def answer_data(situation: Situation, formula: Formula) -> Data:
    answer: Data = {"formula": brief(formula, 400, UNICODE), "typeset": _typeset(formula, 400), "holds": None}
    try:
        verdict = situation.check(formula)
        answer |= {"holds": verdict.holds, "details": verdict.details}
        if isinstance(verdict, ViewVerdict):
            answer |= {"status": verdict.status, "words": verdict.words}
        found = _explained(situation, formula)
        reason = _reason(found) | {"since": found.since and _since(found.since)}
        if not isinstance(situation, Turns) or not situation.actual:  # a game's table shows where it is about
            reason["at"] = _world(structure_behind(found).naming, found.world)
        return answer | {"reason": reason}
    except Refusal as refusal:
        return answer | {"refused": str(refusal)}


def _explained(situation: Situation, formula: Formula) -> Explanation:
    """A large model may count its way to a verdict at once, and need minutes for the reason. The picture waits too."""
    if not isinstance(situation, LargeModel):
        return situation.explain(formula)
    deadline = Deadline(_FOR_A_REASON)
    try:
        with deadline.enforced():
            return situation.explain(formula)
    except TimeLimit:
        if deadline.remaining():
            raise
        raise Refusal(f"the reason takes over {_FOR_A_REASON} s; kripke check --explain waits for it") from None


def _reason(explanation: Explanation) -> Data:
    naming, value = structure_behind(explanation).naming, f" is {str(explanation.holds).lower()}"
    examples = [
        _world(naming, example.world, difference)
        | {"kind": example.kind is not None and _typeset(example.kind), "same": example.world == explanation.world}
        for example, difference in examples_in(explanation)
    ][:_EXAMPLES]
    if naming.noun != "world" and explanation.examples == (explanation.world,):
        examples = []
    more = members_of(explanation.ranged_over) - len(examples) if examples else 0
    return _chain(naming, explanation.world, explanation.chain) | {
        "claim": brief(explanation.formula, 200, UNICODE) + value,
        "reason": explanation.reason,
        "typeset": _words(sentence(explanation.formula, value, explanation.reason and ": ", explanation.reason)),
        "line": [f"turn {moment.turn}: {moment.move}" for moment in explanation.line],
        "setting": explanation.setting,
        "noun": naming.noun,
        "examples": examples,
        "near": _world(naming, explanation.world) if examples else None,
        "more": figure(more) if more else None,  # as text, since it can be too large for a number in JavaScript
        "because": [_reason(part) for part in explanation.because],
    }


def _since(since: Since) -> Data:
    data: Data = {"turn": since.turn, "headline": _words(headline(since)), "reason": _words(since.reason)}
    if since.chain:
        data |= _chain(structure_behind(since).naming, since.world, since.chain)
        data |= {"finding": _words(since.finding), "setting": since.setting}
        data["removed"] = next((n for n, step in enumerate(since.chain) if step.world == since.removed), None)
    return data


def _chain(naming: Naming, start: str, chain: Sequence[Step]) -> Data:
    shown = chain[:_LONGEST_CHAIN]
    steps = zip(shown, contrasts(naming, start, shown), strict=True)
    return {
        "world": _world(naming, start) if chain and start else None,
        "chain": [[step.agents, _world(naming, step.world, difference)] for step, difference in steps],
        "skipped": len(chain) - len(shown),
    }


def _world(naming: Naming, name: str, difference: str = "") -> Data:
    lines, dealt = (naming.portrait(name) or name).split("\n"), naming.noun != "world"
    return {
        "hands": [hand for line in lines if dealt and (hand := hand_in(line))],
        "lines": [line for line in lines if not (dealt and hand_in(line))],
    } | ({"difference": difference} if difference else {})


class _Marking(Printer):
    """As Unicode, with marks around what is lowered or raised."""

    def sign(self, ascii_sign: str) -> str:
        return UNICODE.sign(ascii_sign)

    def name(self, name: str, bare: str) -> str:
        return re.sub(f"[{''.join(_MARKS)}]", "\ufffd", super().name(name, bare))

    def agent_operator(self, letter: str, agent: str) -> str:
        return self.group_operator(letter, (agent,))

    def group_operator(self, letter: str, group: Group, times: int = 1) -> str:
        agents = _SUB + ",".join(self.name(agent, names.WORD) for agent in group) + _END if group else ""
        return letter + agents + (f"{_SUP}{times}{_END}" if times != 1 else "")


def _typeset(formula: Node, limit: int = 200) -> list[Any]:
    first, *rest = re.split(f"([{''.join(_MARKS)}])", brief(formula, limit, _Marking({})))
    pieces = zip(rest[::2], rest[1::2], strict=True)
    return [first, *(text if mark == _END else ["sub" if mark == _SUB else "sup", [text]] for mark, text in pieces)]


def _words(text: str) -> list[Any]:
    return [["code", _typeset(part)] if isinstance(part, Node) else part for part in parts_of(text)] if text else []
