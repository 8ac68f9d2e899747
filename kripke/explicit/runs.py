"""The runs of a program, by a breadth-first search over worlds and what is left of the program at each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from math import inf

import numpy as np

from formulas import syntax as s
from formulas.actions import keeps_names
from formulas.errors import unknown_operator
from formulas.programs import definition, only_run, repeated_announcements
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.space import Space
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import TimeLimit, deadline_in_force, require_total, time_limit

Run = tuple[s.Action, ...]  # single actions, in order
Rest = tuple[s.Action, ...]  # programs that are still to be done, in order
State = tuple[int, Rest]
Moves = dict[int, set[int]]  # where each world may lead

SECONDS = 30.0  # for a search that may have no end, unless a time limit is in force
_UNENDED = "the search through the runs of a program has not ended: "


@contextmanager
def within_budget() -> Iterator[None]:
    with time_limit(SECONDS if deadline_in_force().seconds == inf else None):
        yield


def stride(action: s.Action) -> Run | None:
    """Its only run, if that makes new worlds at most once, and so can be taken without merging on the way."""
    run = only_run(action)
    return run if run is not None and sum(not keeps_names(step) for step in run) <= 1 else None


class Frontier:
    """Some worlds of a space, from which a search goes on."""

    def __init__(self, space: Space, worlds: Iterable[int]) -> None:
        self._space, self._numbers = space, np.array(sorted(set(worlds)), np.int64)
        structure, self._here = space.around(self._numbers)
        self._place = Evaluation(structure)

    def where(self, formula: s.Formula) -> set[int]:
        true = self._place.among(formula, Bits.of(self._here, self._place.worlds.size))
        return set(self._numbers[true.flags()[self._here]].tolist())

    def moves(self, runs: Sequence[Run]) -> list[Moves]:
        """Where each run leads from these worlds. The space takes in what is new."""
        ends = list(map(self._after, runs))
        numbers = self._space.add([(place.snapshot(), worlds) for place, _, worlds in ends])
        found: list[Moves] = [defaultdict(set) for _ in runs]
        for moves, (_, sources, _), targets in zip(found, ends, numbers, strict=True):
            for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
                moves[source].add(target)
        return found

    def _after(self, run: Run) -> tuple[Evaluation, Array, Array]:
        """The situation after the run, and pairs of a world of the frontier and one that it becomes."""
        place, origins = self._place, np.full(self._place.worlds.size, -1)
        origins[self._here] = self._numbers
        for action in run:
            if (product := (place := place.updated(action)).product) is not None:
                origins = np.where(np.isin(product.events, product.model.actual), origins[product.origins], -1)
        worlds = np.flatnonzero((origins >= 0) & place.worlds.flags())
        return place, origins[worlds], worlds


class Search:
    """Follows a program from some worlds of a space, a layer at a time."""

    def __init__(self, space: Space, program: s.Action, starts: Iterable[int]) -> None:
        self._space, self._whole = space, (program,)
        self._layer: list[State] = [(world, self._whole) for world in dict.fromkeys(starts)]
        self._sources: dict[State, list[tuple[State, Run]]] = {state: [] for state in self._layer}
        self._options: dict[Rest, tuple[bool, list[tuple[Run, Rest]]]] = {}
        self._arcs = 0

    def runs_to(self, goal: s.Formula) -> dict[int, Run]:
        """For each start that has one, a run after which the goal holds."""
        starts, onwards = list(self._layer), dict[State, tuple[State, Run] | None]()
        while self._layer and not all(start in onwards for start in starts):
            ending = [state for state in self._layer if self._choices(state[1])[0]]
            true = Frontier(self._space, (world for world, _ in ending)).where(goal) if ending else ()
            onwards |= dict.fromkeys(arrived := [state for state in ending if state[0] in true])
            self._spread(arrived, onwards)
            if not all(start in onwards for start in starts):
                met = self._advance([state for state in self._layer if state not in onwards])
                self._spread([state for state in met if state in onwards], onwards)

        def run_from(state: State) -> Iterator[s.Action]:
            while step := onwards[state]:
                state, run = step
                yield from run

        return {start[0]: tuple(run_from(start)) for start in starts if start in onwards}

    def outcomes(self) -> Moves:
        """For each start, all the worlds at which a run ends."""
        while self._layer:
            self._advance(self._layer)
        moves: Moves = defaultdict(set)
        for end in (state for state in self._sources if self._choices(state[1])[0]):
            self._spread([end], before := dict[State, tuple[State, Run] | None]({end: None}))
            for world, rest in before:
                if rest == self._whole:
                    moves[world].add(end[0])
        return moves

    def _spread(self, queue: list[State], onwards: dict[State, tuple[State, Run] | None]) -> None:
        """Give each state that leads to one of these its next step."""
        for state in queue:
            checkpoint()
            for source, run in self._sources[state]:
                if source not in onwards:
                    onwards[source] = state, run
                    queue.append(source)

    def _advance(self, states: Collection[State]) -> list[State]:
        """Make the next layer. Returns the states that were met again."""
        self._layer, again = [], list[State]()
        options = {rest: self._choices(rest)[1] for _, rest in states}
        if runs := list(dict.fromkeys(run for each in options.values() for run, _ in each)):
            frontier = Frontier(self._space, (world for world, rest in states if options[rest]))
            moves = dict(zip(runs, frontier.moves(runs), strict=True))
            for state in states:
                require_total(300 * self._arcs, "following a program")
                for run, rest in options[state[1]]:
                    for target in ((world, rest) for world in moves[run].get(state[0], ())):
                        (again if target in self._sources else self._layer).append(target)
                        self._sources.setdefault(target, []).append((state, run))
                        self._arcs += 1
        return again

    def _choices(self, rest: Rest) -> tuple[bool, list[tuple[Run, Rest]]]:
        """Whether the program may end here, and each way to go on, with what is then left."""
        if rest not in self._options:
            ways, waiting, seen = [], [rest], {rest}
            for programs in waiting:
                checkpoint()
                if programs and (run := stride(programs[0])):
                    ways.append((run, programs[1:]))
                elif programs:
                    opened = [(*start, *programs[1:]) for start in _opened(programs[0])]
                    waiting += [each for each in opened if each not in seen]
                    seen.update(opened)
            self._options[rest] = () in seen, list(dict.fromkeys(ways))
        return self._options[rest]


def _opened(action: s.Action) -> list[Rest]:
    """Each way to take the program's outermost operator apart."""
    match program := definition(action):
        case s.Sequence(parts):
            return [parts]
        case s.Choice(parts):
            return [(part,) for part in parts]
        case s.Power(part, times):
            return [(part, s.Power(part, times - 1)) if times else ()]
        case s.Star(part):
            return [(), (part, program)]
    raise unknown_operator(program, "following a program")


def runs_to(place: Evaluation, program: s.Action, goal: s.Formula, wanted: Bits) -> dict[int, Run]:
    """For each wanted world that has one, a run of the program after which the goal holds."""
    if not wanted:
        return {}
    try:
        with within_budget():
            if (round_ := repeated_announcements(program)) is not None:
                return _round_by_round(place, round_, goal, wanted)
            structure, worlds = place.snapshot(), wanted.indices()
            space = Space(s.UpdateDiamond(program, goal), structure)
            starts = space.add([(structure, worlds)])[0].tolist()
            runs = Search(space, program, starts).runs_to(goal)
    except TimeLimit as limit:
        raise TimeLimit(_UNENDED + str(limit).removeprefix(_UNENDED)) from None  # searches may nest
    return {world: runs[start] for world, start in zip(worlds.tolist(), starts, strict=True) if start in runs}


def _round_by_round(place: Evaluation, round_: Run, goal: s.Formula, wanted: Bits) -> dict[int, Run]:
    """Announcements only remove worlds, so nothing repeats until a round removes none."""
    found: dict[int, Run] = {}
    run: Run = ()
    while wanted:
        true = place.among(goal, wanted)
        found |= dict.fromkeys(true, run)
        later = reduce(Evaluation.updated, round_, place)
        if later.worlds == place.worlds:
            break
        place, run, wanted = later, run + round_, (wanted - true) & later.worlds
    return found
