"""Whether a history can have happened under its premises, and if not, which move goes against them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from formulas.vocabulary import Vocabulary
from games.knowledge import planner
from games.rules.choices import parts_of
from games.rules.contract import CHANCE, Move
from games.rules.following import Minds, deliberated, first_minds, minds_after
from games.rules.history import History
from games.rules.minds import Offer
from games.rules.premises import Clue
from games.rules.strategies import name_of
from kripke import InputError, reading
from kripke.errors import commas
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.naming import Computed
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored
from kripke.runtime.checkpoints import checkpoint


class Impossible(InputError):
    def __init__(self, what: str, why: str = "") -> None:
        super().__init__(f"{what}: {why}" if why else what)
        self.why = why


def require_possible(history: History) -> None:
    """What has passed is kept, so that going through the turns checks each move once."""
    if not history.premises:
        return
    profile = history.premises.profile
    done, minds = history.work.get("possible", (0, first_minds(history)))
    if not done:  # in a game without an opening, turn 0 comes before any move
        _require_clues(history, 0, minds, convention=False)
    for number in range(done, len(history.moves)):
        checkpoint()
        _require_clues(history, number, minds, convention=True)
        if profile is not None:
            if (later := minds_after(profile, history.states[number], minds, history.moves[number])) is None:
                why = next(_departures(history, number, minds), "the strategies give it no chance")
                raise Impossible(f"{_move(history, number)} goes against the strategy", why)
            minds = later
        _require_clues(history, number + 1, minds, convention=False)
        history.work["possible"] = number + 1, minds


def _require_clues(history: History, moves: int, minds: Minds, convention: bool) -> None:
    for place, clue in enumerate(history.premises.clues):
        if clue.moves == moves and bool(clue.convention) == convention and clue.is_certain:
            earlier = replace(history.premises, clues=history.premises.clues[:place])
            if not _holds(replace(history.after_moves(moves), premises=earlier), clue, minds):
                if convention:
                    why = f"the move means {clue.formula}, and that was false"
                    raise Impossible(f"{_move(history, moves)} goes against the convention '{clue.convention}'", why)
                why = f"{clue.formula} was false, and so could not be announced"
                raise Impossible(f"the announcement at turn {history.ends.index(moves)} is not truthful", why)


def _holds(then: History, clue: Clue, minds: Minds) -> bool:
    if not clue.is_factual:
        return planner.truth(then, clue.formula).holds
    columns, players = {}, then.game.players
    for atom in Vocabulary.of([clue.formula], players).atoms:
        owner = then.owner(atom)
        value = minds[players.index(owner)].facts.get(atom, False) if owner else then.value(then.states[-1], atom)
        columns[atom] = Column.constant(value, 1)
    return bool(Evaluation(Structure(Computed(str, 1), Stored(columns), (), {}, Bits.all(1), {})).truth(clue.formula))


def _move(history: History, number: int) -> str:
    """As the errors of a record name it."""
    turn = next(turn for turn, end in enumerate(history.ends) if number < end)
    written = reading.quoted(history.game.write_move(history.states[number], history.moves[number]))
    return f"move {turn} ({written})" if turn else f"the opening ({written})"


def _departures(history: History, number: int, minds: Minds) -> Iterator[str]:
    """Who did what their strategy never does there."""
    game, profile, state, move = history.game, history.premises.profile, history.states[number], history.moves[number]
    assert profile is not None

    def departure(player: str, choice: Move, odds: Mapping[Move, Fraction]) -> str:
        chosen, *others = ("silence" if each is None else game.move_name(each) for each in [choice, *odds])
        instead = others[0] if len(others) == 1 else f"one of {commas(others, 6)}"
        return f"{player} chose {chosen}, where {name_of(game, profile.seats[player])} chooses {instead}"

    for player, moves in game.interjections(state).items():
        if move in moves or (moves and game.invites_interjections):
            seat, choice = game.players.index(player), move if move in moves else None
            mind = minds[seat].after(profile.call(Offer(tuple(moves), game.invites_interjections)))
            if choice not in mind.odds:
                yield departure(player, choice, mind.odds)
            minds = (*minds[:seat], mind, *minds[seat + 1 :])
    movers = game.turn(state)
    for mover, part, odds in zip(
        movers, parts_of(movers, move) or (), deliberated(profile, state, minds)[1], strict=False
    ):
        if mover != CHANCE and part not in odds:
            yield departure(mover, part, odds)
