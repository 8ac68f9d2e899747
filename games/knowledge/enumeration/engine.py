"""The engine of last resort: list the histories move by move, from the game contract alone.

A *bundle* is the histories that end in one state and look alike to every followed player. They have the same atoms, the
same classes and the same future, so one world with their total weight stands for them all. For a question about the
actual history, those that no chain of doubts leads to are dropped after each move: players remember everything, so a
history that is cut off stays so.

Say that chance deals a card of A, K and Q to 1 and then takes it back, and only 2 is followed, who sees none of it. The
three histories end in one state and look alike, so they are one bundle with a count of three.

Under assumed strategies a bundle also has one mind for each player. A clue is evaluated on the bundles of its moment.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import lcm, prod

from formulas.syntax import Atom
from formulas.vocabulary import Vocabulary
from games.cards.history import CardHistory
from games.knowledge.contract import Chances, Engine, Question
from games.knowledge.enumeration.frontier import Frontier
from games.knowledge.naming import other_moves, other_picks
from games.knowledge.valuation import ADVICE
from games.rules.contract import CHANCE, Move, State, movers_of
from games.rules.history import History, Spot
from games.rules.minds import column_of
from kripke import InputError, Refusal
from kripke.explicit.arrays import exact
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Naming
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.valuation import Valuation
from kripke.runtime.checkpoints import checkpoint


class Enumeration(Engine):
    """A question without formulas follows every player."""

    name = "enumeration"

    @classmethod
    def objection(cls, question: Question) -> str | None:
        return None

    def connected(self) -> Structure:
        followed = self.question.followed or self.question.history.game.players
        return self._structure(self._frontier(followed, connected=True), counted=False)

    def whole(self) -> Structure:
        return self._structure(self._frontier(self._followed(reduce=True)))

    def unreduced(self) -> Structure:
        return self._structure(self._frontier(self._followed(reduce=False), merging=False))

    def chances(self, player: str | None) -> Chances:
        weights, found = self.states(player), dict[Spot, Fraction]()
        whole = sum(weights.values())
        for state, weight in weights.items():
            checkpoint()
            for spot in self.question.history.spots_in(state):
                found[spot] = found.get(spot, 0) + weight / whole
        return found

    def states(self, player: str | None) -> dict[State, Fraction]:
        """The weight of each state that a player, or the public, considers possible."""
        frontier = self._frontier([] if player is None else [player], connected=player is not None)
        actual, found = frontier.key_of(self.question.history.moves), dict[State, Fraction]()
        assert actual is not None
        for key, bundle in frontier.bundles.items():
            if player is None or key.views[0] == actual.views[0]:
                found[key.state] = found.get(key.state, 0) + bundle.weight
        return found

    def fitting(self, player: str) -> Sequence[Move] | None:
        history, followed = self.question.history, self._with_those_in_clues([player])
        frontier, view = self._after_clues(Frontier.first(history, followed, merging=True), convention=False), 0
        for done, sight in enumerate(history.seen_by(player)):
            frontier = self._advanced(frontier, followed if len(followed) == 1 else ())
            view = frontier.numberings[done].get((0, view, sight), -1)
        return next((bundle.example for key, bundle in frontier.bundles.items() if key.views[0] == view), None)

    def connected_spots(self) -> list[Collection[Spot]]:
        """What is true in each state that a chain of anyone's doubts leads to."""
        history = self.question.history
        states = {key.state for key in self._frontier(history.game.players, connected=True).bundles}
        return [set(history.spots_in(state)) for state in states]

    def of_length(self, length: int, reduce: bool) -> Structure:
        """Every history of so many moves, however it looks in public. None is actual."""
        history, kind = self.question.history, ("any look", self._followed(reduce), reduce)
        frontier = self._resumed(kind, length) or Frontier.first(history, self._followed(reduce), reduce)
        while frontier.length < length:
            frontier = frontier.advanced({})
            history.work["frontier"] = kind, frontier
        if not frontier.bundles:
            raise InputError(f"no game of {history.game.display_name} lasts {length} moves")
        return self._without_actual(frontier, counted=True)

    def _followed(self, reduce: bool) -> Sequence[str]:
        return self.question.followed if reduce and self.question.roots else self.question.history.game.players

    def _frontier(self, followed: Sequence[str], connected: bool = False, merging: bool = True) -> Frontier:
        """The histories that look like the actual one in public."""
        history, followed = self.question.history, self._with_those_in_clues(followed)
        if (frontier := self._resumed(kind := (tuple(followed), connected, merging), len(history.moves))) is None:
            frontier = self._after_clues(Frontier.first(history, followed, merging), convention=False)
        # One player's doubts lead only to histories that look the same to them, which is quicker to test.
        fixed = followed if connected and len(followed) == 1 else ()
        actual = frontier.key_of(history.moves[: frontier.length])
        assert actual is not None
        for done in range(frontier.length, len(history.moves)):
            frontier, move = self._advanced(frontier, fixed), history.moves[done]
            if (actual := frontier.key_after(actual, move, done)) is None or actual not in frontier.bundles:
                raise InputError(f"the record cannot happen: the game gives {history.game.move_name(move)} no chance")
            if connected and not fixed:
                frontier = frontier.connected_to(actual)
            history.work["frontier"] = kind, frontier
        return frontier

    def _with_those_in_clues(self, followed: Sequence[str]) -> Sequence[str]:
        history = self.question.history
        named = Vocabulary.of([clue.formula for clue in history.clues], history.game.players).agents
        return list(dict.fromkeys([*followed, *named]))

    def _advanced(self, frontier: Frontier, fixed: Sequence[str]) -> Frontier:
        """By the next move, as it looks in public and to the fixed players."""
        history = self.question.history
        game, state, move = history.game, history.states[frontier.length], history.moves[frontier.length]
        required = {who: game.sees(state, move, who) for who in (None, *fixed)}
        only = [move] if game.is_seen_by_all(state, move) else []
        by_chance = list(game.turn(state)) == [CHANCE] and not game.interjections(state)
        if only and by_chance and move not in game.moves(state, CHANCE):  # a record may state one, such as a mission
            return self._after_clues(frontier.advanced(required, only, stated=True), convention=False)
        for clue, *_ in history.rounds_of_clues(frontier.length, convention=True):
            # A clue is one formula for all histories, and it was made for the real mover.
            movers, bundles = [*movers_of(game, state, move)], frontier.bundles.items()
            others = {key: each for key, each in bundles if [*movers_of(game, key.state, move)] != movers}
            if replace(frontier, bundles=others).advanced(required, only).bundles:
                raise Refusal(f"the convention '{clue.convention}' applies to a move whose maker is not public")
            if not only and any(other != move for other in frontier.moves_seen_as(required[None])):
                raise Refusal(f"the convention '{clue.convention}' applies to a move that looks like another in public")
        frontier = self._after_clues(frontier, convention=True).advanced(required, only)
        return self._after_clues(frontier, convention=False)

    def _after_clues(self, frontier: Frontier, convention: bool) -> Frontier:
        """What was announced at this point, or else what the next move means."""
        history = self.question.history
        for clues in history.rounds_of_clues(frontier.length, convention):
            if frontier.bundles:
                then = Enumeration(Question(history.after_moves(frontier.length), [clue.formula for clue in clues]))
                truth = Evaluation(then._without_actual(frontier, counted=False)).truth
                factors = [[clue.weights[true] for true in truth(clue.formula).flags().tolist()] for clue in clues]
                frontier = frontier.weighed(map(prod, zip(*factors, strict=True)))
        return frontier

    def _resumed(self, kind: object, length: int) -> Frontier | None:
        """The latest frontier is kept, so that a later turn can go on from it."""
        kept, frontier = self.question.history.work.get("frontier", (None, None))
        return frontier if kept == kind and frontier.length <= length else None

    def _structure(self, frontier: Frontier, counted: bool = True) -> Structure:
        history = self.question.history
        actual = list(frontier.bundles).index(frontier.key_of(history.moves))  # type: ignore[arg-type]
        return replace(self._without_actual(frontier, counted), actual={actual: history.name_of(history.moves)})

    def _without_actual(self, frontier: Frontier, counted: bool) -> Structure:
        worlds = _Worlds(self.question.history, frontier, self.question.vocabulary.atoms)
        counts = [bundle.count for bundle in frontier.bundles.values()]
        unit = lcm(*{bundle.weight.denominator for bundle in frontier.bundles.values()})
        return Structure(
            naming=worlds,
            valuation=worlds,
            agents=self.question.history.game.players,
            relations=frontier.relations(),
            worlds=Bits.all(len(counts)),
            actual={},
            counts=exact(counts) if max(counts) > 1 else None,
            weights=exact([int(bundle.weight * unit) for bundle in frontier.bundles.values()]),
            losses=Losses(ADVICE, counts=not counted),
            method=self.name,
        )


class _Worlds(Naming, Valuation):
    noun = "history"

    def __init__(self, history: History, frontier: Frontier, asked: Sequence[Atom]) -> None:
        self._history, self._frontier, self._asked, self._keys = history, frontier, asked, list(frontier.bundles)
        self._states = list(dict.fromkeys(key.state for key in self._keys))
        self._labels = Labels.of(key.state for key in self._keys)

    def name(self, world: int) -> str:
        return self._history.name_of(self._frontier.bundles[self._keys[world]].example)

    def find(self, name: str) -> int:
        if (key := self._frontier.key_of(self._history.moves_named(name))) is None:
            raise InputError(f"the history {name} is not in this model")
        return self._keys.index(key)

    @property
    def card_groups(self) -> Mapping[str, Collection[str]]:
        return self._history.game.deck.groups if isinstance(self._history, CardHistory) else {}

    def caption(self, world: int) -> str | None:
        return self.portrait(self.name(world))

    def portrait(self, name: str) -> str | None:
        return self._history.portrait(name)

    def contrast(self, name: str, other: str) -> str:
        if isinstance(self._history, CardHistory) and self.portrait(name) is not None:
            return other_picks(self._history.log, name, other)
        return other_moves(name, other)

    @cached_property
    def symbols(self) -> Sequence[Atom]:
        return self._asked or list(
            dict.fromkeys(atom for each in self._states for atom in self._history.facts_in(each))
        )

    def column(self, symbol: Atom) -> Column:
        if owner := self._history.owner(symbol):
            seat = self._history.game.players.index(owner)
            return Column.of(column_of(symbol, (key.minds[seat] for key in self._keys)))
        values = []
        for state in self._states:
            checkpoint()
            values.append(self._history.value(state, symbol))
        return Column(self._labels, values)
