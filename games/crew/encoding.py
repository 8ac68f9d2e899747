"""The rest of a mission, with all hands open, as clauses for a SAT solver."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations, permutations

from games.cards.events import Hands
from games.crew.missions import ROCKET, Task
from games.crew.standing import Standing
from kripke.limits import Deadline
from kripke.sat import Solver


class Encoding:
    """Tricks count from the present one. A task binds only while it is assumed, so that conflicts can be found."""

    def __init__(self, hands: Hands, now: Standing, picks: Sequence[str], deadline: Deadline) -> None:
        self._solver = solver = Solver(deadline)
        self._add, self._now = solver.add, now
        self._hands = {player: list(hands[player]) for player in now.players}
        for position, card in enumerate(now.trick):
            self._hands[now.player_of(position)].append(card)
        self._tricks = range(min(map(len, self._hands.values())))
        cards = [card for hand in self._hands.values() for card in hand]
        self._plays = {card: self._variables() for card in cards}  # in that trick
        self._gone = {card: [-solver.true, *self._variables()] for card in cards}  # before that trick
        self._leads = {p: [solver.true if p == now.leader else -solver.true, *self._variables()] for p in now.players}
        self._wanted = {task: solver.fresh() for task in now.mission.open}
        self._owns = {
            task: {player: solver.fresh() for player in ([task.player] if task.player else dict.fromkeys(picks))}
            for task in self._wanted
        }
        for card in now.trick:
            self._add([self._plays[card][0]])
        self._each_card_once()
        for trick in self._tricks:
            self._follow_suit(trick)
        self._tasks(picks)
        self._tokens()

    def can_complete(self, tasks: Iterable[Task]) -> bool:
        return self._solver.solve([self._wanted[task] for task in tasks])

    def culprits(self) -> list[Task]:
        """Tasks that suffice for the last attempt to fail."""
        core = self._solver.core()
        return [task for task, wanted in self._wanted.items() if wanted in core]

    def owners(self) -> dict[str, str]:
        true = self._solver.assignment()
        return {task.card: p for task, owners in self._owns.items() for p, owns in owners.items() if owns in true}

    def tricks(self) -> list[dict[str, str]]:
        """Each player's card in each trick of the solution."""
        true, hands = self._solver.assignment(), self._hands.items()
        return [{p: card for p, hand in hands for card in hand if self._plays[card][t] in true} for t in self._tricks]

    def _variables(self) -> list[int]:
        return [self._solver.fresh() for _ in self._tricks]

    def _exactly_one(self, literals: Collection[int]) -> None:
        self._add(list(literals))
        for one, other in combinations(literals, 2):
            self._add([-one, -other])

    def _any(self, literals: Sequence[int]) -> int:
        if len(literals) < 2:
            return literals[0] if literals else -self._solver.true
        some = self._solver.fresh()
        self._add([-some, *literals])
        for literal in literals:
            self._add([-literal, some])
        return some

    def _each_card_once(self) -> None:
        add = self._add
        for hand in self._hands.values():
            for trick in self._tricks:
                self._exactly_one([self._plays[card][trick] for card in hand])
            for card in hand:
                gone = self._gone[card]
                for now, before, after in zip(self._plays[card], gone, gone[1:], strict=False):
                    add([-before, after])
                    add([-now, after])
                    add([-now, -before])
                    add([-after, before, now])
                if len(hand) == len(self._tricks):
                    add([gone[-1]])

    def _follow_suit(self, trick: int) -> None:
        add, plays = self._add, {card: own[trick] for card, own in self._plays.items()}
        led = {card[0]: self._solver.fresh() for card in {card[0]: card for card in plays}.values()}
        self._exactly_one(led.values())
        self._exactly_one([own[trick + 1] for own in self._leads.values()])
        trumped = self._any([plays[card] for card in plays if card[0] == ROCKET])
        for player, hand in self._hands.items():
            leads, wins = self._leads[player][trick : trick + 2]
            for suit, is_led in led.items():
                own = [card for card in hand if card[0] == suit]
                follows = self._any([plays[card] for card in own])
                add([-leads, -follows, is_led])
                add([-leads, follows, -is_led])
                for card in own:
                    add([-is_led, follows, self._gone[card][trick]])
                if own and suit != ROCKET:
                    add([-wins, -follows, is_led])
                    add([-wins, -follows, -trumped])
            for card in hand:
                for higher in (other for other in plays if other[0] == card[0] and other > card and other not in hand):
                    add([-wins, -plays[card], -plays[higher]])

    def _tasks(self, picks: Sequence[str]) -> None:
        for task, wanted in self._wanted.items():
            self._exactly_one(self._owns[task].values())
            self._add([-wanted, self._gone[task.card][-1]])
            for player, owns in self._owns[task].items():
                for played, wins in zip(self._plays[task.card], self._leads[player][1:], strict=True):
                    self._add([-wanted, -owns, -played, wins])
        for player, most in Counter(picks).items():
            at_least = [self._solver.true] + [-self._solver.true] * most  # so many of the tasks so far
            for owns in (owners[player] for task, owners in self._owns.items() if task.player is None):
                self._add([-owns, -at_least[most]])
                before, at_least = at_least, [self._solver.true, *(self._solver.fresh() for _ in range(most))]
                for fewer, as_many, now in zip(before, before[1:], at_least[1:], strict=False):
                    self._add([-as_many, now])
                    self._add([-fewer, -owns, now])

    def _tokens(self) -> None:
        tasks, first = list(self._wanted), len(self._now.mission.done) + 1
        numbers = sorted(task.number for task in tasks if task.number)
        gapless = numbers == list(range(first, first + len(numbers)))
        # Numbers without gaps come before all else. With gaps, which tasks fill them is a choice.
        places = {task: [self._solver.fresh() for _ in tasks if not gapless] for task in tasks}
        for task, own in places.items() if not gapless else ():
            self._exactly_one(own)
            self._exactly_one([each[tasks.index(task)] for each in places.values()])
            self._add([own[task.number - first]] if task.number else [self._solver.true])
        for a, b in permutations(tasks, 2):
            if a.precedes(b) or (gapless and a.number and not b.number):
                self._not_later(a, b, [])
            for early, late in combinations(range(len(places[a])), 2):
                if b.precedes(a):
                    self._add([-places[a][early], -places[b][late]])
                else:
                    self._not_later(a, b, [places[a][early], places[b][late]])

    def _not_later(self, a: Task, b: Task, given: Sequence[int]) -> None:
        unless = [-literal for literal in [self._wanted[a], self._wanted[b], *given]]
        for early, late in zip(self._gone[a.card][1:], self._gone[b.card][1:], strict=True):
            self._add([*unless, -late, early])
