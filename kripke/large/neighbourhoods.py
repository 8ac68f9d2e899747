"""A picture of a few real worlds around one, the *centre*, with all the arrows that a few agents have among them."""

from __future__ import annotations

import textwrap
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from formulas import syntax as s
from formulas.vocabulary import Vocabulary
from kripke.errors import commas, plural
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.labels import Labels
from kripke.explicit.naming import words_for
from kripke.explicit.relations import Relation, from_pairs
from kripke.explicit.structure import Drawn, Excerpt, Structure
from kripke.explicit.valuation import Stored
from kripke.large.stages import Region, Stage
from kripke.symbolic.description import World
from kripke.symbolic.names import literal

if TYPE_CHECKING:
    from kripke.symbolic.diagrams.evaluation import Place
    from kripke.symbolic.diagrams.nodes import Bdd

MOST_AGENTS = 4
_MOST_SYMBOLS = 4  # of the formula, that guide the choice of worlds
_WIDTH, _MOST_WORDS = 22, 8  # of a box
_KEY = "The box w gives one world, without its false atoms. Each other box says how its world differs from w."

Values = Mapping[s.Atom, Value]


class Neighbourhood:
    """The worlds are chosen at one stage, with the centre first. If they are few, that is all of them."""

    def __init__(self, stage: Stage, actual: Sequence[World], marked: s.Formula | Region | None, limit: int) -> None:
        self._actual, self._marked = actual, marked
        about = Vocabulary.of([marked] if isinstance(marked, s.Formula) else [], ())
        everyone, self._symbols = stage.description.agents, about.symbols[:_MOST_SYMBOLS]
        chosen = list(dict.fromkeys([*about.agents, *everyone]))[:MOST_AGENTS]
        self._agents = tuple(agent for agent in everyone if agent in chosen)
        # A probability is quick to find at one world, but may be out of reach at all of them together.
        self._region = (
            None if about.probabilities else stage.region(marked) if isinstance(marked, s.Formula) else marked
        )
        self._worlds = self._chosen(stage, limit)
        values = stage.run(self._values)
        self._valuation = _varying(values)
        first = [*map(stage.description.variable_of, self._symbols), *self._valuation.symbols]
        captions = _captions(values, _events(stage, self._worlds), first)
        self._names = replace(stage.names, listed=self._worlds.__getitem__, size=len(values), captions=captions)

    def at(self, stage: Stage) -> Drawn:
        """What is left of these worlds at their stage, or after announcements."""
        left = self._where(map(stage.has, self._worlds))
        arrows = {agent: stage.run(partial(self._arrows, agent)) for agent in self._agents}
        structure = Structure(
            self._names,
            self._valuation,
            self._agents,
            {agent: relation for agent, (relation, _) in arrows.items()},
            left,
            {number: self._names.name(number) for number in left if self._worlds[number] in self._actual},
            excerpt=Excerpt(self._notes(stage, len(left)), _KEY, {agent: each[1] for agent, each in arrows.items()}),
        )
        return structure, self._marks(stage, left)

    def _chosen(self, stage: Stage, limit: int) -> list[World]:
        everywhere = stage.region(s.TRUE)
        centre = (self._actual or (self._region and stage.some(self._region, 1)) or stage.some(everywhere, 1))[0]
        if stage.total <= limit:
            return list(dict.fromkeys([centre, *stage.some(everywhere, limit)]))
        # The lines of two agents make one long chain, and an action may bring arrows and loops.
        share = 6 if len(self._agents) < 3 or stage.names.events else 4
        return stage.run(partial(self._nearby, centre, max(limit // share, 1)))

    def _nearby(self, centre: World, most: int, place: Place) -> list[World]:
        """Each agent adds one world to each, nearest first. An agent adds a second only if there is room left."""
        from kripke.symbolic.diagrams.points import picked, point

        found, taken = [centre], point(place, centre)
        turns, second_turns = deque((centre, agent) for agent in self._agents), deque[tuple[World, str]]()
        while (turns or second_turns) and len(found) < most:
            world, agent = (turns or second_turns).popleft()
            options = place.image((agent,), here := point(place, world)) & ~taken
            if not options.satisfiable():
                continue
            for wish in self._wishes(place, here, taken, agent):
                if (narrower := options & wish).satisfiable():
                    options = narrower
            found.append(new := picked(place, options, centre))
            taken |= point(place, new)
            turns += [(new, other) for other in self._agents if other != agent]
            second_turns += [(world, agent), (new, agent)]
        return found

    def _wishes(self, place: Place, here: Bdd, taken: Bdd, agent: str) -> Iterator[Bdd]:
        """What makes a neighbour worth drawing, from the most important down."""

        def unlike(cases: Iterable[Bdd]) -> Bdd:
            return place.nodes.any(case for case in cases if not (case & here).satisfiable())

        if self._region:
            yield unlike([marked := self._region(place), ~marked])
        for other in self._agents:  # they tell it from the worlds so far, which keeps the lines apart
            if other != agent:
                yield ~place.image((other,), taken)
        yield place.nodes.any(unlike(place.cases(symbol).values()) for symbol in self._symbols)

    def _points(self, place: Place) -> list[Bdd]:
        from kripke.symbolic.diagrams.points import point

        return [point(place, world) for world in self._worlds]

    def _values(self, place: Place) -> list[Values]:
        from kripke.symbolic.diagrams.points import present_values

        return [present_values(place, *each) for each in zip(self._worlds, self._points(place), strict=True)]

    def _arrows(self, agent: str, place: Place) -> tuple[Relation, Bits]:
        """Those among these worlds, and the worlds that also have an arrow to some other."""
        points = self._points(place)
        views, elsewhere = [place.image((agent,), here) for here in points], ~place.nodes.any(points)
        sources, targets = np.nonzero([[(view & there).satisfiable() for there in points] for view in views])
        return from_pairs(sources, targets, len(points)), self._where(
            (view & elsewhere).satisfiable() for view in views
        )

    def _marks(self, stage: Stage, left: Bits) -> Bits | None:
        if (marked := self._marked) is None:
            return None
        if isinstance(marked, s.Formula):
            return self._where(n in left and stage.value(marked, world) for n, world in enumerate(self._worlds))
        return stage.run(lambda place: self._where((marked(place) & it).satisfiable() for it in self._points(place)))

    def _notes(self, stage: Stage, drawn: int) -> list[str]:
        notes, around = [], "the actual world" if len(self._actual) == 1 else "one world"
        if drawn < stage.total:
            share = f"{drawn} of {plural(stage.total, 'world')}"
            notes.append(f"Only {share} are drawn: some near {around}. --max-worlds shows more.")
        if absent := [agent for agent in stage.description.agents if agent not in self._agents]:
            notes.append(f"The doubts of {commas(absent, 6)} are not drawn.")
        return notes

    @staticmethod
    def _where(flags: Iterable[object]) -> Bits:
        return Bits.where(np.array(list(flags), bool))


def _varying(values: Sequence[Values]) -> Stored:
    """The variables in which these worlds differ."""
    columns = {symbol: [each[symbol] for each in values] for symbol in values[0]}
    own = Labels(np.arange(len(values)), len(values))
    return Stored({symbol: Column(own, column) for symbol, column in columns.items() if len(set(column)) > 1})


def _events(stage: Stage, worlds: Sequence[World]) -> list[str]:
    """For each world, how its name ends. An action whose event is the same in all is left out."""
    told = [(n, names) for n, names in enumerate(stage.names.events) if len({w.events[n] for w in worlds}) > 1]
    return ["".join(f"/{names[world.events[n]]}" for n, names in told) for world in worlds]


def _captions(values: Sequence[Values], events: Sequence[str], first: Sequence[s.Atom]) -> list[str]:
    """A box has room for only a few values, so those of the `first` variables come first."""
    centre, order = values[0], list(dict.fromkeys([*first, *values[0]]))
    texts = ["w: " + (_some(words_for((symbol, centre[symbol]) for symbol in order)) or "none")]
    for own in values[1:]:
        changes = [literal(symbol, own[symbol], "¬") for symbol in order if own[symbol] != centre[symbol]]
        texts.append(f"w but {_some(changes)}" if changes else "as w")
    return [
        "\n".join([*textwrap.wrap(text, _WIDTH, break_long_words=False), ending]).rstrip()
        for text, ending in zip(texts, events, strict=True)
    ]


def _some(words: Sequence[str]) -> str:
    more = len(words) - _MOST_WORDS
    return ", ".join(words) if more <= 1 else f"{', '.join(words[:_MOST_WORDS])} and {more:,} more"
