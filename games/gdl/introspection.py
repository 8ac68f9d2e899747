"""GDL-III: a state carries a model of the players' doubts, which answers `knows` and is updated by each move."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from math import prod
from weakref import WeakValueDictionary

from games.gdl.doubts import Informed, Model, Place, contracted
from games.gdl.evaluation import compiled
from games.gdl.guards import BYTES_PER_FACT
from games.gdl.kif import Term
from games.gdl.questions import Questions
from games.gdl.reasoner import RANDOM, Joint, Node, Reasoner, State
from games.gdl.rules import Program
from games.rules.contract import IllegalMove
from kripke.runtime.limits import memory_allowed, require_total
from kripke.runtime.progress import report

MOST_KEPT = 500_000_000  # bytes of work on models, and at most a quarter of the limit
_AT_HAND = 4  # pieces of work that must fit together, or each would push out the one that is needed next
_BYTES_PER_ARC, _BYTES_PER_MEMBER = 900, 70  # the latter for one member of a set
_CACHED = 1 << 12

Known = frozenset[Term]  # facts of `knows`
Arc = tuple[int, Joint]  # a world, and a move that is legal in it
Arcs = dict[Arc, State]  # with the fluents that follow


@dataclass
class _Work:
    """What has been found out about one model. Only finished results enter, so threads may share it."""

    known: Sequence[Known]  # by world
    alike: dict[Hashable, dict[Hashable, Arcs]] = field(default_factory=dict)  # by player, class and move; then sight
    targets: dict[Arc, Place] = field(default_factory=dict)


class Introspection(Reasoner):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        questions = Questions(program, [role for role in self.roles if role != RANDOM])
        self._levels = [compiled(each)[1] for each in questions.programs()]
        self._asks_common = questions.asks_common
        self._work, self._kept, self._largest = dict[Model, _Work](), 0, 0
        self._models = WeakValueDictionary[int, Model]()  # by hash; equal models that are one object compare at once
        self._node, self._outcome = lru_cache(_CACHED)(super().at), lru_cache(_CACHED)(self._stepped)
        self._facts = lru_cache(_CACHED)(self._derived)
        circles = [tuple(map(self.roles.index, circle)) for circle in questions.circles()]
        models = [self._shared(Model(seats, (self.start,), ((0,),) * len(seats))) for seats in circles]
        self.start = Informed(self.start, tuple((model, 0) for model in models))

    def at(self, state: State, known: Collection[Term] = ()) -> Node:
        assert isinstance(state, Informed)
        parts = [self._work_on(model).known[world] for model, world in state.places]
        return self._node(state.fluents, frozenset(known).union(*parts))._replace(state=state)

    def after(self, here: Node, joint: Joint) -> tuple[State, set[Term]]:
        assert isinstance(here.state, Informed)
        if here.terminal or any(move not in own for move, own in zip(joint, here.legal, strict=True)):
            raise IllegalMove(f"{self.words(joint)} is not legal here")
        fluents, sees = super().after(here, joint)
        places = tuple(self._target(model, (world, joint), fluents) for model, world in here.state.places)
        return Informed(fluents, places), sees

    def _stepped(self, fluents: State, known: Known, joint: Joint) -> tuple[State, set[Term]]:
        return super().after(self._node(fluents, known), joint)

    # What is known

    def _derived(self, level: int, fluents: State, known: Known) -> frozenset[Term]:
        return frozenset(asked[1] for asked in self._levels[level](fluents, known)[2])

    def _known(self, model: Model) -> list[Known]:
        """Level by level, the facts that hold throughout a class, or throughout the model."""
        known, size = [Known()] * len(model.worlds), 0
        for level in range(len(self._levels)):
            facts, shared = [], dict[Known, Known]()
            for world, fluents in enumerate(model.worlds):
                facts.append(self._facts(level, fluents, known[world]))
                size += BYTES_PER_FACT * len(facts[-1])
                _require(size, world, len(known))
            common: Known = frozenset(("knows", fact) for fact in _in_all(facts) if self._asks_common)
            own: list[dict[int, list[Term]]] = [
                {n: [("knows", self.roles[seat], f) for f in _in_all(facts[w] for w in ws)] for n, ws in groups.items()}
                for seat, groups in zip(model.seats, model.members, strict=True)
            ]
            for world, before in enumerate(known):
                now = before.union(common, *(own[n][labels[world]] for n, labels in enumerate(model.classes)))
                size += 0 if now in shared else _BYTES_PER_MEMBER * len(now)
                known[world] = shared.setdefault(now, now)
                _require(size, world, len(known))
        self._keep(size + _BYTES_PER_ARC * (len(known) + 2))
        return known

    # Moves

    def _target(self, model: Model, arc: Arc, fluents: State) -> Place:
        """Follows chains of doubts from the arc. Players remember everything, so the other arcs never matter again."""
        work = self._work_on(model)
        if arc in work.targets:
            return work.targets[arc]
        reached, waiting, size = {arc: fluents}, [arc], 0
        views = [dict[Arc, Arc]() for _ in model.seats]  # by player, the first arc that looks the same
        for done, each in enumerate(waiting):
            for player, seen in enumerate(views):
                if each not in seen:
                    alike, added = self._alike(model, work, player, each)
                    seen |= dict.fromkeys(alike, each)
                    waiting += [other for other in alike if other not in reached]
                    reached |= alike
                    size += added
            _require(size, done, len(waiting))
        later, worlds = contracted(model.seats, list(reached.values()), [[own[a] for a in reached] for own in views])
        later = self._shared(later)
        work.targets.update({each: (later, world) for each, world in zip(reached, worlds, strict=True)})
        self._keep(size)
        return work.targets[arc]

    def _alike(self, model: Model, work: _Work, player: int, arc: Arc) -> tuple[Arcs, int]:
        """The arcs that the player cannot tell from this one, and the bytes that it took to find them."""
        (world, joint), seat, size = arc, model.seats[player], 0
        label, move = model.classes[player][world], joint[seat]
        if (by_sight := work.alike.get((player, label, move))) is None:
            by_sight, members = defaultdict(dict), model.members[player][label]
            for done, other in enumerate(members):
                here = self._node(model.worlds[other], work.known[other])
                if here.terminal or move not in here.legal[seat]:
                    continue
                choices = [*here.legal[:seat], [move], *here.legal[seat + 1 :]]
                size += _BYTES_PER_ARC * prod(map(len, choices))
                for each in product(*choices):
                    _require(size, done, len(members))
                    fluents, sees = self._outcome(model.worlds[other], work.known[other], each)
                    by_sight[self.sight(seat, each, sees)][other, each] = fluents
                    size += _BYTES_PER_MEMBER * len(fluents)
            work.alike[player, label, move] = by_sight
        return by_sight[self.sight(seat, joint, self._outcome(model.worlds[world], work.known[world], joint)[1])], size

    # Memory

    def _work_on(self, model: Model) -> _Work:
        if (work := self._work.get(model)) is None:
            work = self._work[model] = _Work(self._known(model))
        return work

    def _keep(self, size: int) -> None:
        """All the work can be done again, so it may be forgotten at any time."""
        self._largest = max(self._largest, size)
        if self._kept + size > max(min(MOST_KEPT, memory_allowed() // 4), _AT_HAND * self._largest):
            self._work, self._kept, self._largest = {}, 0, size
        self._kept += size

    def _shared(self, model: Model) -> Model:
        first = self._models.setdefault(hash(model), model)
        return first if first == model else model


def _in_all(facts: Iterable[frozenset[Term]]) -> frozenset[Term]:
    return frozenset.intersection(*facts)


def _require(size: int, done: int, total: int) -> None:
    report("following what the players know", done, total)
    if size > 100_000:
        require_total(_AT_HAND * size, "following what the players know")
