"""Why a formula holds or fails, as data and as text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from formulas import Formula
from formulas.printing import TEXT, Printer
from formulas.syntax import Node
from kripke.display import Displayed
from kripke.explicit.structure import Structure
from kripke.worlds import WorldSet


class Step(NamedTuple):
    """The agents (several under D) consider this world possible from the one before."""

    agents: tuple[str, ...]
    world: str


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(Displayed):
    """The formula has this truth value at this world, because of what holds at the end of the chain.

    `Situation.explain` makes one. It prints as text, and a notebook draws it too.

    - `reason`: in words, if the other fields do not say it all.
    - `chain`: a shortest way from `world` to a witness or counterexample.
    - `because`: the explanations of the subformulas that decide it.
    - `ranged_over`: the worlds that a true K, E, C or D or a false M speaks of. `examples` names the first few.
    - `setting`: what `world` is, if it is only an example, as in a player's view.

    >>> from kripke import Model
    >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []}, actual="heads")
    >>> coin.explain("K_b h")
    At heads
    K_b h is false
      b considers possible  tails
      there, h is false
    """

    formula: Formula
    holds: bool
    world: str
    reason: str = ""
    chain: tuple[Step, ...] = ()
    because: tuple[Explanation, ...] = ()
    ranged_over: WorldSet | None = None
    examples: tuple[str, ...] = ()
    setting: str = ""
    _structure: Structure = field(kw_only=True)

    def __bool__(self) -> bool:
        return self.holds

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke check --explain --json` prints it."""
        data: dict[str, Any] = {"formula": str(self.formula), "holds": self.holds, "world": self.world}
        if self.setting:
            data["setting"] = self.setting
        data["reason"] = self.reason
        data["chain"] = [{"agents": list(step.agents), "world": step.world} for step in self.chain]
        if self.ranged_over is not None:
            data["ranged_over"] = {"worlds": len(self.ranged_over), "examples": list(self.examples)}
        return data | {"because": [part.as_dict() for part in self.because]}

    def __repr__(self) -> str:
        place = f"{self.setting}:  {self.world}" if self.setting else self.world
        return "\n".join([f"At {place}", *self._lines()])

    def _lines(self) -> Iterator[str]:
        yield f"{brief(self.formula)} is {str(self.holds).lower()}" + (f": {self.reason}" if self.reason else "")
        for place, step in enumerate(self.chain):
            if place < 10 or place >= len(self.chain) - 10:
                who = " and ".join(step.agents) + (" together consider" if len(step.agents) > 1 else " considers")
                yield f"  {'from there, ' if place else ''}{who} possible  {step.world}"
            elif place == 10:
                yield f"  ... {len(self.chain) - 20:,} more steps ..."
        yield from (f"    {example}" for example in self.examples)
        if self.ranged_over is not None and len(self.ranged_over) > len(self.examples):
            yield f"    ... and {len(self.ranged_over) - len(self.examples):,} more"
        for part in self.because:
            for place, line in enumerate(part._lines()):
                yield "  " + ("there, " if self.chain and not place else "") + line


def structure_behind(explanation: Explanation) -> Structure:
    """The structure that its worlds belong to."""
    return explanation._structure


def brief(formula: object, limit: int = 160, printer: Printer = TEXT) -> str:
    """Its text, cut short at `limit` characters."""
    text = printer.write(formula, limit) if isinstance(formula, Node) else str(formula)
    return text if len(text) <= limit else text[: limit - 4] + " ..."
