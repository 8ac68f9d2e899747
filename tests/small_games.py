"""Games small enough to list every history, and that listing."""

from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

import games
from games import (
    CHANCE,
    Agent,
    CardGame,
    Discard,
    Draw,
    Game,
    Give,
    Holds,
    Lacks,
    Pass,
    Play,
    PointOut,
    Reveal,
    Say,
    Show,
    TurnUp,
)
from games.cards.decks import Deck
from games.records.record import history_of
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


class Tricks(CardGame):
    """Every move is public, and the sets that are counted cross: ranks and suits."""

    name = "tricks"

    def __init__(self, cards="AS AH AD KS KH KD QS", sizes=(2, 2, 2)):
        super().__init__(cards, sizes)

    def rules(self, sizes):
        yield Reveal("2", holds="A")
        yield Reveal("table", holds="A")
        while sizes["1"]:
            led = yield Play("1")
            for player in self.players[1:]:
                yield Play(player, follow={"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}[led[1]])
            if sizes.get("stock"):
                yield TurnUp("stock", to="3")


class OneWay(CardGame):
    """A Discard that is legal only where there is one way, both before turn 0 and after it."""

    name = "one-way"

    def __init__(self):
        super().__init__("AS AH AD KS KH KD", sizes=[3, 2, 1], kinds=["A", "K"])

    def rules(self, sizes):
        if (yield Reveal("1", alike=2)):
            yield Discard("1", 2)
        yield Draw("2", source="3")
        if (yield Reveal("2", alike=2)):
            yield Discard("2", 2)


class Forehead(CardGame):
    """1 and 2 see each other's hand and not their own, and 3 also sees the stock."""

    name = "forehead"

    def __init__(self):
        watchers = {1: [2], 2: [1], "stock": [3]}
        super().__init__("AS AH KS KH QS", [1, 1, 1], kinds=["A", "K"], watchers=watchers)

    def rules(self, sizes):
        yield Reveal("1", holds="spades")
        yield Play("3")
        yield Draw("3", "stock")
        yield Draw("1", "stock")
        yield Draw("2", "1")
        yield Pass({"3": "1"})


class Copies(CardGame):
    """A limit on one card's copies, and copies that go back where they came from, are discarded and are drawn."""

    name = "copies"

    def __init__(self):
        super().__init__(Deck(("a", "b", "x"), copies={"a": 3, "b": 3}), [2, 2, 2])

    def rules(self, sizes):
        yield Reveal("1", holds="a", at_least=2, must_be=False)
        yield Say("1", ["go"])
        yield TurnUp("2", to="2")
        yield Say("1", ["go"])
        if (yield Reveal("3", alike=2)):
            yield Discard("3", 2)
        yield Draw("3", "1")


class Stubborn(Detective):
    """Overrides what no event can say: an ace is never shown if another card could be, and spades like 1."""

    def moves(self, state, mover):
        moves = super().moves(state, mover)
        return [move for move in moves if move not in ("AS", "AH")] or moves

    def odds(self, state, move):
        return 3 if not state.hands and "AS" in dict(move.hands)["1"] else 1


class Gossip(CardGame):
    """The same two players meet again, with a choice each time, and 3 also sees the stock."""

    name = "gossip"

    def __init__(self):
        super().__init__("AS AH KS KH QS QH", [2, 2, 1], watchers={"stock": [3]})

    def rules(self, sizes):
        yield Reveal("1", holds="spades")
        yield Show("2", "1")
        yield Say("1", ["A", "K", "Q"], needs=lambda rank: [Holds("1", rank)])
        yield Show("2", "1", same_turn=True)
        yield Show("1", "3")


class Fishing(CardGame):
    """Cards change hands face up, between draws that are private."""

    name = "fishing"

    def __init__(self):
        super().__init__("AS AH KS KH QS", [2, 1, 1], kinds=["A", "K"])

    def rules(self, sizes):
        for asker, other in "21", "31", "12":
            card = yield Say(asker, self.deck.cards, needs=lambda card: [Lacks(asker, card)])  # noqa: B023
            if (yield Reveal(other, holds=card)):
                yield Give(other, card, to=asker)
            elif sizes["stock"]:
                yield Draw(asker, "stock", same_turn=True)


class Rack(CardGame):
    """Slots, where 1 sees their own and those of 2, nobody sees those of 3, and hands grow and shrink."""

    name = "rack"

    def __init__(self):
        watchers = {1: [1], 2: [1, 3], 3: []}
        super().__init__("AS KS KH", [1, 2, 1], copies={"spades": 2, "AS": 3}, watchers=watchers, ordered=True)

    def rules(self, sizes):
        yield PointOut("2", "spades")
        yield Draw("3", "stock")
        yield Say("1", ["go"])
        yield TurnUp("2", slot=2)
        yield Say("1", ["go"])
        yield PointOut("3", "K")
        yield Say("1", ["go"])
        yield TurnUp("stock")
        yield Say("1", ["go"])
        yield Reveal("2", holds="KH")
        yield TurnUp("3", slot=2, to="1")


class Talkative(Agent):
    def interject(self, moves):
        return self.random.choice(moves) if self.random.random() < 0.4 else None


SMALL = {
    "three draw": games.ZwartePieten(3, cards="AS AH AD AC KS KH JS"),
    "four draw": games.ZwartePieten(4, cards="AS AH KS KH QS QH JS"),
    "old maid": games.OldMaid(3, cards="AS AH KS KH QS QH QD"),
    "two pass": games.Ezelen(2),
    "detective": Detective(),
    "medley": Medley(),
    "one way": OneWay(),
    "forehead": Forehead(),
    "stubborn": Stubborn(),
    "copies": Copies(),
    "tricks": Tricks(),
    "crew": games.Crew(3, tasks=0, cards="P1 P2 P3 P4 B1 B2 B3 R4"),
    "a task": games.Crew(3, tasks=1, cards="P1 P2 P3 B1 B2 R4"),
    "crew of four": games.Crew(4, tasks=0, cards="P1 P2 P3 B1 B2 B3 R4"),
    "ranks": games.DouDizhu(cards="3333444BR4", kitty=1),
    "gossip": Gossip(),
    "fishing": Fishing(),
    "rack": Rack(),
    "cluedo": games.Cluedo(3, cards="plum green white rope pipe hall study"),
    "kwartet": games.Kwartet(3, sets=2),
    "hanabi": games.Hanabi(2, hand_size=2, cards="R1 R1 R2 Y1 Y1 Y2"),
    "hanabi of three": games.Hanabi(3, hand_size=1, deck_plays=True, cards="R1 R1 R1 R2 Y1 Y2"),
    "kitty": games.DouDizhu(cards="33344455566", kitty=2),
}


def atom_at(card, place):
    """For a spot of the panel, as a name and arguments."""
    return ("card", (*place.split("."), card)) if "." in place else ("has", (place, card))


class Position(NamedTuple):
    record: games.Record
    model: textbook.Kripke  # as the definition gives it
    worlds: dict  # the model's, by name

    def holds(self, formula):
        return self.worlds[self.record.actual[0]] in self.model.where(formula)

    def at(self, name):
        return self._replace(record=self.record.at(name))


@cache
def positions(name, seed):
    """The first turns of a seeded game, for as long as the histories are few."""
    game, found = SMALL[name], []
    record = games.play(game, seed, agents="random" if name == "cluedo" else Talkative)
    ends = history_of(record).ends
    histories = [((), game.start(), dict.fromkeys(game.players, ()), Fraction(1))]
    for moves, public in enumerate(record.seen_by(None), 1):
        histories = list(_longer(game, histories, public))
        if len(found) > 6 or (found and len(histories) > 720):
            break
        if moves in ends:
            found.append(position_of(record.at_turn(len(found)), histories))
    return found


def _longer(game, histories, public):
    for moves, state, views, weight in histories:
        for move, share in weighted(game, state):
            with suppress(games.IllegalMove):
                if game.sees(state, move, None) == public:
                    later = {player: (*view, game.sees(state, move, player)) for player, view in views.items()}
                    yield (*moves, move), game.after(state, move), later, weight * share


def weighted(game, state):
    """Only the move itself decides what looks alike, not what is revealed after it: so only picked cards do."""
    movers = list(game.turn(state))
    joint = [move if len(movers) > 1 else move[0] for move in product(*(game.moves(state, m) for m in movers))]
    if movers == [CHANCE]:
        whole = sum(game.odds(state, move) for move in joint)
        return [(move, Fraction(n * game.odds(state, move), whole)) for move, n in Counter(joint).items()]
    private = isinstance(state._rules.step, Pass | Show)
    others = [(move, 1) for moves in game.interjections(state).values() for move in moves]
    return others + [(move, Fraction(1, len(joint) if private else 1)) for move in joint]


def model_of(game, histories):
    successors = {}
    for player in game.players:
        classes = defaultdict(set)
        for world, (_, _, views, _) in enumerate(histories):
            classes[views[player]].add(world)
        successors[player] = {world: members for members in classes.values() for world in members}

    def value(world, name, args):
        hand = histories[world][1].hands.get(args[0], ())
        if name in ("has", "count"):
            held = sum(card in game.deck.matching(args[1]) for card in hand)
            return held if name == "count" else held > 0
        if name == "card":
            return any(card in game.deck.matching(args[2]) for card in hand[int(args[1]) - 1 : int(args[1])])
        if name == "beats":
            return games.DouDizhu.legal(hand, args[1]) != ["pass"]
        return {"B", "R"} <= set(hand) if name == "rocket" else 4 in Counter(hand).values()

    return textbook.Kripke(set(range(len(histories))), successors, value, lambda world: histories[world][3])


def position_of(record, histories):
    game, start, model = record.game, len(record.opening), model_of(record.game, histories)
    names = [type(record)(game, moves[:start], moves[start:]).actual[0] for moves, *_ in histories]
    assert len(set(names)) == len(names)
    return Position(record, model, {name: world for world, name in enumerate(names)})
