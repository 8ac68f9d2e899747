"""The moves that can come next if the players follow known strategies, and what becomes of their minds."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from games.rules.choices import chance_odds, parts_of, surely_offered
from games.rules.contract import CHANCE, Move, State, joint
from games.rules.history import History
from games.rules.minds import Mind, Offer, Profile
from games.rules.playouts import seen_by
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough

Minds = tuple[Mind, ...]  # by seat
_BYTES_PER_MOVE = 3000


def first_minds(history: History) -> Minds:
    """None at all, if no strategy is assumed."""
    return tuple(history.premises.profile.first.values()) if history.premises.profile else ()


def assumed_moves(
    profile: Profile, state: State, minds: Minds, only: Sequence[Move] = ()
) -> Iterator[tuple[Move, Fraction, Minds]]:
    """Each move that has a chance, or `only` one, with its probability and the minds that have thought it over.

    The players are asked as in `play`. Where that offers no moves out of turn, one in a record is taken as a turn.
    """
    game, silence = profile.game, Fraction(1)
    for player, moves in game.interjections(state).items():
        if moves and (game.invites_interjections or not only or only[0] in moves):
            seat, offer = game.players.index(player), Offer(tuple(moves), game.invites_interjections)
            asked = (*minds[:seat], mind := minds[seat].after(profile.call(offer)), *minds[seat + 1 :])
            for move, chance in mind.odds.items():
                if move is not None and (not only or move == only[0]):
                    yield move, silence * chance, asked
            if offer.out_of_turn:
                minds, silence = asked, silence * mind.odds.get(None, 0)
            if not silence or (only and only[0] in moves):
                return
    if not (movers := game.turn(state)) or (parts := parts_of(movers, only[0]) if only else ()) is None:
        return
    minds, odds = deliberated(profile, state, minds)
    if only:
        odds = [{part: each[part]} if part in each else {} for each, part in zip(odds, parts, strict=True)]
    elif len(movers) > 1:
        require_memory(_BYTES_PER_MOVE * (size := prod(map(len, odds))), f"listing {rough(size)} joint moves")
    for row in product(*odds):
        chances = [silence, *(each[part] for each, part in zip(odds, row, strict=True))]
        if above := prod(chance.numerator for chance in chances):  # far quicker than multiplying fractions
            yield joint(row), Fraction(above, prod(chance.denominator for chance in chances)), minds


def deliberated(profile: Profile, state: State, minds: Minds) -> tuple[Minds, list[Mapping[Move, Fraction]]]:
    """The minds once those on turn have been asked, and the odds of each mover."""
    game, later, odds = profile.game, list(minds), list[Mapping[Move, Fraction]]()
    for mover in game.turn(state):
        if mover == CHANCE:
            odds.append(chance_odds(game, state))
        else:
            seat = game.players.index(mover)
            later[seat] = minds[seat].after(profile.call(Offer(tuple(surely_offered(game, state, mover)))))
            odds.append(later[seat].odds)
    return tuple(later), odds


def told(profile: Profile, state: State, minds: Minds, move: Move) -> Minds:
    game = profile.game
    seen = (seen_by(game, state, move, player) for player in game.players)
    return tuple(mind.after(profile.call(each)) for mind, each in zip(minds, seen, strict=True))


def minds_after(profile: Profile, state: State, minds: Minds, move: Move) -> Minds | None:
    """None if the strategies never make this move, which is legal."""
    if list(profile.game.turn(state)) == [CHANCE] and not profile.game.interjections(state):
        return told(profile, state, minds, move)  # the deals may be too many to list
    return next((told(profile, state, asked, move) for *_, asked in assumed_moves(profile, state, minds, [move])), None)


def minds_along(history: History) -> Iterator[Minds]:
    """Before any move and after each, until one comes that the strategies never make."""
    profile, minds = history.premises.profile, first_minds(history)
    assert profile is not None
    yield minds
    for state, move in zip(history.states, history.moves, strict=False):
        checkpoint()
        if (later := minds_after(profile, state, minds, move)) is None:
            return
        yield (minds := later)
