"""Verdicts and their reasons, as plain data."""

from __future__ import annotations

from formulas import Formula
from formulas.printing import UNICODE
from games.views.verdicts import ViewVerdict
from kripke import Explanation, Refusal, Situation
from kripke.explaining.explanation import brief, structure_behind
from viz.faces import hand_in
from viz.web.scenes import Data


def answer_data(situation: Situation, formula: Formula) -> Data:
    answer: Data = {"formula": brief(formula, 400, UNICODE), "holds": None}
    try:
        verdict = situation.check(formula)
        answer |= {"holds": verdict.holds, "details": verdict.details}
        if isinstance(verdict, ViewVerdict):
            answer |= {"status": verdict.status, "words": verdict.words}
        return answer | {"reason": _reason(situation.explain(formula))}
    except Refusal as refusal:
        return answer | {"refused": str(refusal)}


def _reason(explanation: Explanation) -> Data:
    def world(name: str) -> Data:
        lines = (structure_behind(explanation).naming.portrait(name) or name).split("\n")
        dealt = structure_behind(explanation).naming.noun != "world"
        return {
            "hands": [hand for line in lines if dealt and (hand := hand_in(line))],
            "lines": [line for line in lines if not (dealt and hand_in(line))],
        }

    return {
        "claim": f"{brief(explanation.formula, 200, UNICODE)} is {str(explanation.holds).lower()}",
        "reason": explanation.reason,
        "setting": explanation.setting,
        "world": world(explanation.world) if explanation.chain else None,
        "chain": [[step.agents, world(step.world)] for step in explanation.chain[:12]],
        "skipped": max(len(explanation.chain) - 12, 0),
        "examples": [world(name) for name in explanation.examples[:3]],
        "because": [_reason(part) for part in explanation.because],
    }
