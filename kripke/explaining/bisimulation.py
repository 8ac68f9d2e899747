"""Two models, compared world by world."""

from functools import cached_property

from formulas import Formula
from kripke.display import Displayed
from kripke.errors import Refusal, commas, plural
from kripke.explaining.comparing import bisimilar_worlds, distinguish
from kripke.explaining.explanation import brief
from kripke.explicit.matching import Match, matches
from kripke.explicit.structure import Structure

MOST_WORLDS, MOST_PAIRS = 20_000, 100_000
_MOST_SHOWN = 40


class Bisimulation(Displayed):
    """The largest bisimulation between two models, as `Model.bisimulation` gives it. `viz.draw` draws it.

    If it leaves an actual world without an actual partner, the models are not `bisimilar`. Then `formula` holds in
    just one of them, and `holds_in` is the name of that one.

    >>> from kripke import Model
    >>> loop = Model({"u": ["p"]}, {"a": {"edges": [("u", "u")]}})
    >>> cycle = Model({"v": ["p"], "w": ["p"]}, {"a": {"edges": [("v", "w"), ("w", "v")]}})
    >>> found = loop.bisimulation(cycle)
    >>> found.bisimilar, found.pairs
    (True, (('u', 'v'), ('u', 'w')))
    """

    def __init__(self, first: Structure, second: Structure, names: tuple[str, str]) -> None:
        self._structures, self.names = (first, second), names
        found = distinguish(first, second)
        self.bisimilar = found is None
        self.formula: Formula | None = None if found is None else found[0]
        self.holds_in = None if found is None else names[0] if found[1] else names[1]

    @cached_property
    def classes(self) -> tuple[Match, ...]:
        """The relation in short: some worlds of the first model, each related to all of these in the second."""
        if (size := sum(len(each.worlds) for each in self._structures)) > MOST_WORLDS:
            raise Refusal(f"a bisimulation is listed for at most {MOST_WORLDS:,} worlds, and these have {size:,}")
        return tuple(matches(*self._structures, bisimilar_worlds(*self._structures)))

    @cached_property
    def pairs(self) -> tuple[tuple[str, str], ...]:
        """Each world of the first model with each bisimilar one of the second, by name."""
        if (size := count_pairs(self)) > MOST_PAIRS:
            raise Refusal(f"this bisimulation has {size:,} pairs, too many to list; its classes say the same")
        return tuple((world, other) for left, right in self.classes for world in left for other in right)

    def __bool__(self) -> bool:
        return self.bisimilar

    def __repr__(self) -> str:
        verdict = "bisimilar" if self.bisimilar else f"not bisimilar: {brief(self.formula, 2000)} {where_true(self)}"
        try:
            rows = [f"  {_listed(left)}  ~  {_listed(right)}" for left, right in self.classes[:_MOST_SHOWN]]
        except Refusal as refusal:
            return f"{verdict}\n{refusal}"
        if not rows:
            return f"{verdict}\nno world of one is bisimilar to a world of the other"
        if len(self.classes) > len(rows):
            rows.append(f"  and {len(self.classes) - len(rows):,} more such rows")
        return "\n".join([verdict, f"the largest bisimulation has {plural(count_pairs(self), 'pair')}:", *rows])


def _listed(worlds: tuple[str, ...]) -> str:
    return commas([f"({world})" if "," in world else world for world in worlds], 12)


def count_pairs(bisimulation: Bisimulation) -> int:
    return sum(len(left) * len(right) for left, right in bisimulation.classes)


def where_true(bisimulation: Bisimulation) -> str:
    """What is said of the formula."""
    first, second = bisimulation.names
    return f"holds in {bisimulation.holds_in} but not in {second if bisimulation.holds_in == first else first}"


def structures_of(bisimulation: Bisimulation) -> tuple[Structure, Structure]:
    return bisimulation._structures
