"""Small games under assumed strategies, conventions and announcements, listed with their weights by the definition."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from random import Random
from typing import NamedTuple
from zlib import crc32

from hypothesis import settings

import games
from formulas import K, M, P, atom, var
from games import CHANCE
from games.records.record import history_of
from tests import small_games
from tests.small_games import SMALL


class Quirky(games.Agent):
    """Its odds depend on all that it saw, on how often it was asked, and on the order of the moves."""

    memory = 0

    def see(self, sight):
        self.memory = crc32(repr((self.player, list(map(str, sight)))).encode(), self.memory)

    def odds(self, moves):
        self.memory += 1
        return {move: (self.memory >> 2 * n) % 3 for n, move in enumerate(moves[:6])} | {
            moves[self.memory % len(moves)]: 1
        }

    def interjection_odds(self, moves):
        return Quirky.odds(self, [None, *moves]) | {None: 3}

    def facts(self):
        return {f"glad({self.player})": self.memory % 3 == 0, f"luck({self.player})": self.memory % 2}


class Rigid(Quirky):
    def odds(self, moves):
        return [moves[self.memory % len(moves)]]


class Plan(NamedTuple):
    """What is assumed. `clues` is how far their formulas go: 1 for facts, 2 for any about cards, 3 for knowledge."""

    seats: tuple = ()
    noise: Fraction = Fraction(0)
    clues: int = 0


PLANS = [
    Plan((Quirky, Rigid, games.Agent, Rigid)), Plan((Rigid,) * 4), Plan((Rigid, Quirky) * 2, Fraction(1, 4)),
    Plan((Quirky,) * 4, clues=3), Plan(clues=1), Plan(clues=2), Plan(clues=2), Plan(clues=3),
]  # fmt: skip


class Line(NamedTuple):
    moves: tuple
    state: object
    calls: dict  # by player, all that their agent was told and offered
    weight: Fraction


@cache
def _after(game, player, strategy, calls):
    """A new agent, and its answer to the last call."""
    agent, answer = strategy(game, player, None), None
    for method, argument in calls:
        answer = getattr(agent, method)(argument if method == "see" else list(argument))
    return agent, answer


def _odds(game, plan, player, calls):
    answer = _after(game, player, plan.seats[game.players.index(player)], calls)[1]
    weights = answer if isinstance(answer, dict) else Counter(answer)
    legal = {*calls[-1][1], *([None] if calls[-1][0] == "interjection_odds" else [])}
    slip = plan.noise / len(legal)
    return {move: slip + (1 - plan.noise) * weights.get(move, 0) / sum(weights.values()) for move in legal}


def _assumed(game, plan, line):
    calls, silence = dict(line.calls), 1
    for player, moves in game.interjections(line.state).items() if game.invites_interjections else ():
        if moves:
            calls[player] += (("interjection_odds", tuple(moves)),)
            odds = _odds(game, plan, player, calls[player])
            yield from ((move, silence * odds[move], dict(calls)) for move in moves)
            silence *= odds[None]
    if (movers := list(game.turn(line.state))) == [CHANCE]:
        yield from ((move, share, calls) for move, share in small_games.weighted(game, line.state))
        return
    for player in movers:
        calls[player] += (("odds", tuple(game.offered_moves(line.state, player))),)
    for row in product(*(_odds(game, plan, player, calls[player]).items() for player in movers)):
        parts, shares = zip(*row, strict=True)
        yield parts if len(movers) > 1 else parts[0], silence * prod(shares), calls


def _longer(game, plan, lines, public):
    for line in lines:
        plain = ((move, share, line.calls) for move, share in small_games.weighted(game, line.state))
        for move, share, calls in _assumed(game, plan, line) if plan.seats else plain:
            with suppress(games.IllegalMove):
                if share and game.sees(line.state, move, None) == public:
                    told = {who: (*own, ("see", game.sees(line.state, move, who))) for who, own in calls.items()}
                    yield Line((*line.moves, move), game.after(line.state, move), told, line.weight * share)


def _position(record, plan, lines):
    game, position = record.game, small_games.position_of(record, lines)
    about_cards = position.model.value

    def value(world, name, args):
        if name not in ("glad", "luck"):
            return about_cards(world, name, args)
        agent, _ = _after(game, args[0], plan.seats[game.players.index(args[0])], lines[world].calls[args[0]])
        return agent.facts()[f"{name}({args[0]})"]

    return position._replace(model=replace(position.model, value=value))


def _formula(game, plan, random):
    def literal():
        place, cards = random.choice(game.players), random.choice([*game.deck.cards, *game.deck.groups])
        options = [atom("has", place, cards), var("count", place, cards) >= 2, var("count", place, cards) == 1]
        if isinstance(game, games.DouDizhu) and plan.clues > 1:
            options += [atom("beats", place, "33"), atom("beats", place, "4")] * 2
        return random.choice(options) if random.random() < 0.5 else ~random.choice(options[:2])

    who = random.choice(game.players)
    shapes = [
        [literal(), literal() & literal()],
        [
            literal(),
            literal() | literal(),
            var("count", "1", game.deck.cards[0]) <= var("count", "2", game.deck.cards[1]),
        ],
        [literal() | literal(), K(who, literal()), M(who, literal()), P(who, literal()) > Fraction(1, 2)],
    ]
    return random.choice(shapes[plan.clues - 1])


@cache
def positions(name, number):
    """The first turns of a seeded game under one of the plans, for as long as the histories are few."""
    game, plan, random, found = SMALL[name], PLANS[number], Random(f"{name} {number}"), []
    plan = plan._replace(seats=plan.seats[: len(game.players)])
    played = games.play(game, number, agents=plan.seats or (Quirky if name != "cluedo" else "random"))
    history, meanings, heard = history_of(played), {}, defaultdict(list)
    lines = [Line((), game.start(), dict.fromkeys(game.players, ()), Fraction(1))]

    def heeded(done, odds):
        """A formula that is true in the real history, unless the odds allow otherwise."""
        formula, model = _formula(game, plan, random), small_games.model_of(game, lines)
        true, real = model.where(formula), [line.moves for line in lines].index(history.moves[:done])
        if odds == 1 and real not in true:
            formula, true = ~formula, model.worlds - true
        weights = [line.weight * (odds if world in true else 1 - odds) for world, line in enumerate(lines)]
        return formula, [line._replace(weight=weight) for line, weight in zip(lines, weights, strict=True) if weight]

    for done, public in enumerate(played.seen_by(None)):
        state, move = history.states[done], history.moves[done]
        chosen = len(game.turn(state)) == 1 and CHANCE not in game.turn(state) and game.is_seen_by_all(state, move)
        if plan.clues and chosen and random.random() < 0.6:
            odds = Fraction(9, 10) if plan.clues > 1 and random.random() < 0.6 else 1
            formula, lines = heeded(done, odds)
            meanings[done] = formula, odds
        lines = list(_longer(game, plan, lines, public))
        if len(found) > 6 or len(lines) > 720:
            break
        if done + 1 in history.ends:
            if plan.clues and random.random() < 0.3:
                formula, lines = heeded(done + 1, 1)
                heard[len(found)].append(formula)
            found.append(_position(_record(played, plan, len(found), meanings, heard), plan, lines))
    return found


def _record(played, plan, turn, meanings, heard):
    """Built as a user would."""
    conventions = [
        games.Convention("*", lambda mover, move, earlier, n=n, f=f: f if len(earlier) == n else None, odds)
        for n, (f, odds) in meanings.items()
    ]
    record = played.at_turn(0).assume(plan.seats or None, noise=plan.noise, conventions=conventions)
    for now in range(turn + 1):
        record = record.then(*played.at_turn(now).moves[len(record.moves) :])
        for formula in heard[now]:
            record = record.announce(formula).then()
    return record


QUICK = {
    "three draw": [1, 4], "two pass": [2, 3], "copies": [0, 3, 5], "forehead": [0, 2, 7], "one way": [1],
    "fishing": [0, 4], "gossip": [1], "tricks": [5], "ranks": [0, 5, 6], "hanabi": [2, 4], "a task": [1],
}  # fmt: skip


@cache
def every_position():
    """Every game under every plan, if the profile is deep."""
    deep = settings().max_examples > 1000
    chosen = dict.fromkeys(SMALL, range(len(PLANS))) if deep else QUICK
    return [position for name, numbers in chosen.items() for number in numbers for position in positions(name, number)]
