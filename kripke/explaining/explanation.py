"""Why a formula holds or fails, as data and as text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from formulas import Formula
from formulas.printing import TEXT, Printer
from formulas.syntax import Node
from kripke.display import Displayed
from kripke.errors import figure
from kripke.explicit.naming import Naming
from kripke.explicit.structure import Structure
from kripke.worlds import WorldSet, members_of

if TYPE_CHECKING:
    from kripke.situation import Situation


class Step(NamedTuple):
    """The agents (several under D) consider this world possible from the one before."""

    agents: tuple[str, ...]
    world: str


class Moment(NamedTuple):
    """One turn of a line of play: its number, its move in words, and the history by then."""

    turn: int
    move: str
    world: str
    portrait: str | None = None  # lines that show the history better than its name does


class Example(NamedTuple):
    """One of the worlds that a box ranged over."""

    world: str
    agents: tuple[str, ...]  # who consider it possible; nobody if it takes several steps
    kind: Formula | None  # what holds in it, and sets it apart from other kinds


@dataclass(frozen=True, repr=False, eq=False)
class Since:
    """The move, or announcement, since which a formula has had its truth value, and what that move did.

    - `turn`: the move's, which is 0 if the value has never changed and None for an announcement. `move`: it in words.
    - `cause`: "removed" if it ruled a possibility out, "facts" or "odds" if it changed those, "doubt" if it only may
      have changed them for all that an agent can tell, and otherwise "". `reason`: the same in words.
    - `chain`: how `world` led to a witness or counterexample just before the move. `finding`: what held there.
    - `removed`: the world of that chain that the move ruled out, if it did.
    """

    formula: Formula
    holds: bool
    turn: int | None
    move: str = ""
    cause: str = ""
    reason: str = ""
    world: str = ""
    chain: tuple[Step, ...] = ()
    finding: str = ""
    removed: str = ""
    setting: str = ""
    _structure: Structure | None = field(default=None, kw_only=True)  # of the chain

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke check --explain --json` prints it."""
        data = {"formula": str(self.formula), "holds": self.holds, "turn": self.turn, "move": self.move}
        data |= {"cause": self.cause, "reason": self.reason}
        if self.chain:
            assert self._structure is not None
            data |= {"world": self.world, "chain": _chain_data(self._structure.naming, self.world, self.chain)}
            data |= {"finding": self.finding, "removed": self.removed}
        return data | ({"setting": self.setting} if self.setting and self.world else {})

    def __repr__(self) -> str:
        lines = [headline(self)]
        if self.chain:
            assert self._structure is not None
            if self.world:
                name = self._structure.naming.short(self.world)
                lines.append(f"just before, at {f'{self.setting}:' if self.setting else ''}".rstrip() + f"  {name}")
            lines += _chain_lines(self._structure.naming, self.world, self.chain, past=True)
            lines.append(f"there, {self.finding}")
        return "\n  ".join(filter(None, [*lines, self.reason]))


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(Displayed):
    """The formula has this truth value at this world, because of what holds at the end of the chain.

    `Situation.explain` makes one. It prints as text, and a notebook draws it too.

    - `reason`: in words, if the other fields do not say it all.
    - `chain`: a shortest way from `world` to a witness or counterexample.
    - `because`: the explanations of the subformulas that decide it.
    - `ranged_over`: the worlds that a true K, E, C or D or a false M speaks of. `examples` names the first few.
    - `line`: for an operator of time, the turns that lead to where `because` speaks, or that show the verdict.
    - `setting`: what `world` is, if it is only an example, as in a player's view.
    - `since`: the `turn` and `move` that gave the formula its value, with the `cause` and what was `removed`. It is for
      games and announcements, and None where that is not quickly found.

    >>> from kripke import Model
    >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []}, actual="heads")
    >>> coin.explain("K_b h")
    At heads
    K_b h is false
      b considers possible  tails
      there, h is false
    >>> coin.announce("h").explain("K_b h").since.removed
    'tails'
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
    since: Since | None = None
    line: tuple[Moment, ...] = ()
    _structure: Structure = field(kw_only=True)
    _play: Situation | None = field(default=None, kw_only=True)
    _examples: tuple[Example, ...] = field(default=(), kw_only=True)

    def __bool__(self) -> bool:
        return self.holds

    @property
    def play(self) -> Situation | None:
        """The record of the line of play that this reason ends with, to `save` or to replay. None if it has none."""
        later = (part.play for part in self.because)
        return next((play for play in later if play is not None), self._play)

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke check --explain --json` prints it."""
        data: dict[str, Any] = {"formula": str(self.formula), "holds": self.holds, "world": self.world}
        if self.setting:
            data["setting"] = self.setting
        data["reason"] = self.reason
        data["chain"] = _chain_data(self._structure.naming, self.world, self.chain)
        if self.ranged_over is not None:
            data["ranged_over"] = {"worlds": members_of(self.ranged_over), "examples": list(self.examples)}
            if kinds := [str(each.kind) for each in self._examples if each.kind is not None]:
                data["ranged_over"]["kinds"] = kinds
        if self.line:
            data["line"] = [{"turn": each.turn, "move": each.move, "world": each.world} for each in self.line]
        data["because"] = [part.as_dict() for part in self.because]
        return data | ({"since": self.since.as_dict()} if self.since else {})

    def __repr__(self) -> str:
        name = self._structure.naming.short(self.world)
        place = f"{self.setting}:  {name}" if self.setting else name
        return "\n".join([f"At {place}", *self._lines(), *([repr(self.since)] if self.since else [])])

    def _lines(self) -> Iterator[str]:
        yield f"{brief(self.formula)} is {str(self.holds).lower()}" + (f": {self.reason}" if self.reason else "")
        yield from (f"  {line}" for line in _chain_lines(self._structure.naming, self.world, self.chain))
        for place, moment in enumerate(self.line):
            if place < 10 or place >= len(self.line) - 10:
                yield f"  turn {moment.turn}: {moment.move}"
            elif place == 10:
                yield f"  ... {len(self.line) - 20:,} more turns ..."
        yield from (f"    {line}" for line in self._example_lines())
        if (more := members_of(self.ranged_over) - len(self.examples)) > 0:
            yield f"    ... and {figure(more)} more"
        onward = "there, " if self.chain else "then " if self.line else ""
        for part in self.because:
            for place, line in enumerate(part._lines()):
                yield "  " + (onward if not place else "") + line

    def _example_lines(self) -> Iterator[str]:
        noun = self._structure.naming.noun
        if noun != "world" and self.examples == (self.world,):
            return
        for example, difference in examples_in(self):
            name = self._structure.naming.short(example.world)
            if example.world == self.world and noun != "world":
                name = f"this very {noun}"
            if example.kind is not None:
                yield f"with {brief(example.kind)}:  {name}"
            elif noun != "world":  # on its own, a deal would read as the actual one
                yield f"such as  {name}"
            else:
                yield name
            if difference:
                yield f"  ({difference})"


def structure_behind(reason: Explanation | Since) -> Structure:
    """The structure that its worlds belong to."""
    assert reason._structure is not None
    return reason._structure


def examples_in(explanation: Explanation) -> Iterator[tuple[Example, str]]:
    """Each with what sets it apart from an earlier world that looks like it."""
    naming, earlier = explanation._structure.naming, [explanation.world]
    for example in explanation._examples:
        others = [] if example.world == explanation.world else earlier
        yield example, next(filter(None, (naming.contrast(example.world, other) for other in others)), "")
        earlier.append(example.world)


def contrasts(naming: Naming, start: str, chain: Sequence[Step]) -> list[str]:
    """For each step, what sets its world apart from the one before, if they look alike."""
    earlier = [start, *(step.world for step in chain)]
    return [before and naming.contrast(step.world, before) for before, step in zip(earlier, chain, strict=False)]


def considers(agents: Sequence[str], past: bool = False) -> str:
    """Such as "a and b together consider"."""
    who = " and ".join(agents) + (" together" if len(agents) > 1 else "")
    return f"{who} consider" + ("ed" if past else "" if len(agents) > 1 else "s")


def headline(since: Since) -> str:
    value = str(since.holds).lower()
    if since.turn is None:
        return sentence(since.formula, f" became {value} with the announcement [", since.move, "]")
    when = f"since turn {since.turn}: {since.move}" if since.turn else "from the start"
    return sentence(since.formula, f" has been {value} {when}")


def _chain_data(naming: Naming, start: str, chain: Sequence[Step]) -> list[dict[str, Any]]:
    return [
        {"agents": list(step.agents), "world": step.world} | ({"difference": difference} if difference else {})
        for step, difference in zip(chain, contrasts(naming, start, chain), strict=True)
    ]


def _chain_lines(naming: Naming, start: str, chain: Sequence[Step], past: bool = False) -> Iterator[str]:
    for place, (step, difference) in enumerate(zip(chain, contrasts(naming, start, chain), strict=True)):
        if place < 10 or place >= len(chain) - 10:
            name = naming.short(step.world)
            yield f"{'from there, ' if place else ''}{considers(step.agents, past)} possible  {name}"
            if difference:
                yield f"  ({difference})"
        elif place == 10:
            yield f"... {len(chain) - 20:,} more steps ..."


class _Sentence(str):
    """Text that remembers the formulas in it, so that a page or a diagram can set them in its own way."""

    parts: tuple[str | Node, ...]


def sentence(*parts: str | Node) -> str:
    text = _Sentence("".join(brief(part) if isinstance(part, Node) else part for part in parts))
    text.parts = tuple(each for part in parts for each in parts_of(part))
    return text


def parts_of(text: str | Node) -> Sequence[str | Node]:
    return text.parts if isinstance(text, _Sentence) else [text]


def reworded(text: str, write: Callable[[Node], str]) -> str:
    return "".join(write(part) if isinstance(part, Node) else part for part in parts_of(text))


def brief(formula: object, limit: int = 160, printer: Printer = TEXT) -> str:
    """Its text, cut short at `limit` characters."""
    text = printer.write(formula, limit) if isinstance(formula, Node) else str(formula)
    return text if len(text) <= limit else text[: limit - 4] + " ..."
