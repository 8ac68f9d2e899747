"""Whole games among random players, on packed cards and without the bookkeeping that knowledge needs."""

from collections.abc import Sequence
from random import Random

from games.catalog.dou_dizhu.plays import BOMB, GUARDS, ROCKET, Play, plays_in
from games.catalog.dou_dizhu.scoring import scores


def playout(hands: list[int], kitty: int, random: Random) -> tuple[Sequence[int | Play | None], list[int]]:
    """The moves, and the scores. A move is a bid, a play, or None for a pass. Each legal move is equally likely."""
    draw, moves = random.random, list[int | Play | None]()
    landlord = bid = 0
    for seat in range(3):
        if bid < 3:
            raised = int(draw() * (4 - bid))
            landlord, bid = (seat, bid + raised) if raised else (landlord, bid)
            moves.append(bid if raised else None)
    if not bid:
        return moves, [0, 0, 0]
    hands[landlord] += kitty
    own = [plays_in(hand) for hand in hands]
    strong = [[play for play in plays if play[0] is BOMB or play[0] is ROCKET] for plays in own]
    seat, leader, bombs, made = landlord, landlord, 0, [0, 0, 0]
    shape, low = BOMB, 0
    while True:
        if seat == leader:
            options, passes = own[seat], 0
        else:
            options, passes = [play for play in own[seat] if play[0] is shape and play[1] > low], 1
            if strong[seat] and shape is not ROCKET:
                options += [play for play in strong[seat] if play[0] is not shape]
        if options and (choice := int(draw() * (len(options) + passes))) < len(options):
            moves.append(options[choice])
            shape, low, cards = options[choice]
            hands[seat] -= cards
            leader, bombs = seat, bombs + (shape is BOMB or shape is ROCKET)
            made[seat] += 1
            if not hands[seat]:
                return moves, scores(landlord, bid, seat, bombs, made)
            guarded = hands[seat] + GUARDS
            own[seat] = [play for play in own[seat] if guarded - play[2] & GUARDS == GUARDS]
            if strong[seat]:
                strong[seat] = [play for play in strong[seat] if guarded - play[2] & GUARDS == GUARDS]
        else:
            moves.append(None)
        seat = (seat + 1) % 3
