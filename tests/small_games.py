"""Games small enough to list every history, and that listing."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

import games
from games import CHANCE, CardGame, Draw, Game, Pass, Play, Reveal, Say, Show, TurnUp
from tests import textbook


class Detective(CardGame):
    """Cards are asked for and shown in private."""

    name = "detective"

    def __init__(self):
        super().__init__("AS AH KS KH QS", [2, 1, 1], kinds=["A", "K"])

    def rules(self, sizes):
        for asker, other in "12", "31", "21":
            wanted = yield Say(asker, ["A", "spades", "hearts"])
            if (yield Reveal(other, holds=wanted)):
                yield Show(other, asker, among=wanted)


class Medley(CardGame):
    """A little of every other step."""

    name = "medley"

    def __init__(self):
        super().__init__("AS AH AD KS KH QS", [2, 1, 1], kinds=["A", "K"])

    def rules(self, sizes):
        yield Draw("2", "stock")
        yield Pass({"1": "3"})
        yield Play("2", follow="spades")
        yield TurnUp("stock", to="1")
        yield Pass({"1": "2", "2": "3"})
        yield Show("3", "1")
        yield Play("3", size=2)


class Monty(Game):
    """No cards: a car behind one of three doors."""

    name = "monty"
    players = ("guest", "host")

    def start(self):
        return ()

    def turn(self, state):
        return [[CHANCE], ["guest"], [CHANCE], []][len(state)]

    def moves(self, state, mover):
        return [door for door in (1, 2, 3) if len(state) < 2 or door not in state]

    def after(self, state, move):
        return (*state, move)

    def sees(self, state, move, player):
        return move if state or player == "host" else None

    def payoffs(self, state):
        return {"guest": int(state[0] == state[1])}

    def facts(self, state):
        return [f"{name}({door})" for name, door in zip(["car", "chosen", "open"], state, strict=False)]


SMALL = {
    "three draw": games.ZwartePieten(3, cards="AS AH AD AC KS KH JS"),
    "four draw": games.ZwartePieten(4, cards="AS AH KS KH QS QH JS"),
    "old maid": games.OldMaid(3, cards="AS AH KS KH QS QH QD"),
    "two pass": games.Ezelen(2),
    "detective": Detective(),
    "medley": Medley(),
}


def matching(hand, name):
    return sum(textbook.matches(card, name) for card in hand)


def position(name, seed, turn):
    """A record, its model as the definition gives it, and the model's worlds by name."""
    return _positions(name, seed)[turn % len(_positions(name, seed))]


@cache
def _positions(name, seed):
    game, found = SMALL[name], []
    record = games.play(game, seed, agents="random")
    histories = [((), game.start(), dict.fromkeys(game.players, ()), Fraction(1))]
    for turn, public in enumerate(record._seen(None), 1 - record._start):
        histories = list(_longer(game, histories, public))
        if turn > 7 or (found and len(histories) > 720):
            break
        if turn >= 0:
            found.append(_model(record.at_turn(turn), histories))
    return found


def _longer(game, histories, public):
    for moves, state, views, weight in histories:
        movers = game.turn(state)
        joint = [move if len(movers) > 1 else move[0] for move in product(*(game.moves(state, m) for m in movers))]
        seen = {move: game.sees(state, move, None) for move in joint}
        # Only the move itself decides what looks alike, not what is revealed after it.
        alike = Counter(sight[0] for sight in seen.values())
        for move in (move for move in joint if seen[move] == public):
            share = Fraction(1, len(joint) if movers == [CHANCE] else alike[public[0]])
            later = {player: (*view, game.sees(state, move, player)) for player, view in views.items()}
            yield (*moves, move), game.after(state, move), later, weight * share


def _model(record, histories):
    game = record.game
    successors = {}
    for player in game.players:
        classes = defaultdict(set)
        for world, (_, _, views, _) in enumerate(histories):
            classes[views[player]].add(world)
        successors[player] = {world: members for members in classes.values() for world in members}

    def value(world, name, args):
        held = matching(histories[world][1].hands.get(args[0], ()), args[1])
        return held if name == "count" else held > 0

    model = textbook.Kripke(set(range(len(histories))), successors, value, lambda world: histories[world][3])
    worlds = {
        type(record)(game, moves[: record._start], moves[record._start :]).actual[0]: world
        for world, (moves, *_) in enumerate(histories)
    }
    return record, model, worlds
