"""Finding a history of any game from what one player saw of each move, by trying the moves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any

from games.cards.events import picks_in
from games.cards.game import CONTRACT, CardGame, next_step, overrides
from games.rules.choices import public_weight, weighted_moves
from games.rules.contract import Game, IllegalMove, Move, State, joint
from games.views.conflicts import Conflict
from games.views.sights import event_data, plain
from games.views.solving import Puzzle
from kripke import Refusal, reading
from kripke.runtime.limits import TimeLimit, if_it_fits, require_total, rough

_BYTES_PER_STATE = 3000
_TO_BLAME = 10_000_000  # bytes for each attempt to do without an earlier sight
_ANYTHING = object()  # in place of a sight


def moves_fitting(game: Game, player: str, sights: Sequence[Any], public: Sequence[Move] = ()) -> list[Move]:
    """`public` may give each move that all saw whole, and None for the others. Raises Conflict if there are none."""
    search = _Search(game, player, sights, public)
    try:
        moves = search.run(_hints(game, sights))
    except TimeLimit:
        raise
    except Refusal as refusal:
        raise Refusal(f"no history that fits this view was found: {refusal}") from None
    if moves is None:
        raise _conflict(game, player, sights[: search.deepest + 1])
    return moves


class _Search:
    """Depth first. What can follow depends only on the state, so a state that has failed is not tried again."""

    def __init__(self, game: Game, player: str, sights: Sequence[Any], public: Sequence[Move] = ()) -> None:
        self._game, self._player, self._sights = game, player, sights
        self._public = {number: move for number, move in enumerate(public) if move is not None}
        self.deepest = 0  # the most sights that any history has fitted

    def run(self, hints: Sequence[Move] = ()) -> list[Move] | None:
        moves, tried = list[Move](), set[tuple[int, State]]()
        stack = [self._arcs(self._game.start(), 0, hints)]
        while len(moves) < len(self._sights):
            if (arc := next(stack[-1], None)) is None:
                if not moves:
                    return None
                del stack[-1], moves[-1]
            elif (len(moves), arc[1]) not in tried:
                tried.add((len(moves), arc[1]))
                require_total(_BYTES_PER_STATE * len(tried), f"trying over {rough(len(tried))} positions")
                moves.append(arc[0])
                stack.append(self._arcs(arc[1], len(moves), hints))
                self.deepest = max(self.deepest, len(moves))
        return moves

    def _arcs(self, state: State, number: int, hints: Sequence[Move]) -> Iterator[tuple[Move, State]]:
        game, sight = self._game, self._sights[number]
        forbidding = (IllegalMove,) if isinstance(game, CardGame) else ()
        moves: Iterable[Move]
        if number in self._public:
            moves = [self._public[number]] if public_weight(game, state, self._public[number]) else []
        else:
            moves = self._guided(state, sight, hints[number]) if hints else self._every_move(state)
        for move in moves:
            with suppress(*forbidding):
                if sight is _ANYTHING or plain(game.sees(state, move, self._player)) == sight:
                    yield move, game.after(state, move)

    def _every_move(self, state: State) -> Iterator[Move]:
        return (move for move, _ in weighted_moves(self._game, state))

    def _guided(self, state: State, sight: list[Any], hint: Move) -> Iterator[Move]:
        """The hint first. A move whose own step looks wrong is left out, which saves running the rules after it."""
        game = self._game
        assert isinstance(game, CardGame)
        if (step := next_step(state)) is None:
            if game.turn(state):
                yield hint
                yield from self._every_move(state)
            return
        moves = [joint(row) for row in product(*(game.moves(state, mover) for mover in step.movers))]
        moves += [move for own in game.interjections(state).values() for move in own]
        for move in sorted(moves, key=lambda move: move != hint):
            with suppress(IllegalMove):
                events = [plain(event.seen_by(self._player)) for event in step.run(game, state.hands, move)[0]]
                if events == sight[: len(events)]:
                    yield move


def _hints(game: Game, sights: Sequence[Any]) -> list[Move]:
    """If the sights are the usual events of a card game, a deal that fits them, and the cards picked in each move."""
    if not isinstance(game, CardGame) or overrides(game, *CONTRACT):
        return []
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        seen = event_data(list(sights))
        if (solution := Puzzle(game, [event for events in seen for event in events]).solution()) is not None:
            cards = iter(solution.picks)
            picks = [list(islice(cards, len(list(picks_in(events))))) for events in seen[1:]]
            return [solution.dealt, *(joint(each) if each else None for each in picks)]
    return []


def _conflict(game: Game, player: str, sights: Sequence[Any]) -> Conflict:
    """The last of these sights cannot follow the others. One that is costly to do without stays among the reasons."""
    kept = list(sights)
    for number in reversed(range(len(sights) - 1)):
        with if_it_fits(_TO_BLAME):
            if _Search(game, player, [*kept[:number], _ANYTHING, *kept[number + 1 :]]).run() is None:
                kept[number] = _ANYTHING
    *earlier, last = [number for number, sight in enumerate(kept, 1) if sight is not _ANYTHING]
    problem = f"no history fits this view: sight {last} ({reading.shown(sights[-1])}) is impossible"
    if earlier:
        problem += "\n  It conflicts with"
        problem += "".join(f"\n    sight {number} ({reading.shown(sights[number - 1])})" for number in earlier)
    return Conflict(problem, last, earlier)
