"""The rest of a mission, with all hands open, as clauses for a SAT solver."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import combinations, pairwise, permutations

from games.cards.events import Hands
from games.catalog.crew.missions import ROCKET, Task
from games.catalog.crew.standing import Standing
from kripke.runtime.limits import Deadline, OutOfTime
from kripke.symbolic.sat import Solver

_GLANCE = 100  # conflicts, which take a few milliseconds
_EFFORT = 1000  # conflicts, before the caller may turn to another question
_MOST_TO_ENUMERATE = 5  # cards of one suit in one hand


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
        self._suits = {
            player: {suit: [card for card in hand if card[0] == suit] for suit in sorted({card[0] for card in cards})}
            for player, hand in self._hands.items()
        }
        self._higher = {
            card: [other for other in cards if other[0] == card[0] and other > card and other not in hand]
            for hand in self._hands.values()
            for card in hand
        }
        self._led = {suit: self._variables() for suit in self._suits[now.leader]}
        self._follows: dict[tuple[str, str], list[int]] = defaultdict(list)  # the player plays that suit, by trick
        self._counted = False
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
        self._equal_cards_in_order()

    def allow(self, deadline: Deadline) -> None:
        self._solver.deadline = deadline

    def can_complete(self, tasks: Collection[Task]) -> bool:
        while (answer := self.attempt(tasks)) is None:
            pass
        return answer

    def attempt(self, tasks: Collection[Task]) -> bool | None:
        """Whether these tasks can be completed, or None if that takes more work. Another attempt builds on this one."""
        assumed = [wanted if task in tasks else -wanted for task, wanted in self._wanted.items()]
        if not self._counted:
            if (answer := self._solver.attempt(assumed, _GLANCE)) is not None:
                return answer
            self._count_suits()  # only now, as most missions are decided in less time than it takes
        return self._solver.attempt(assumed, _EFFORT)

    def culprits(self) -> list[Task]:
        """Tasks that suffice for the last attempt to fail."""
        core = self._solver.core()
        return [task for task, wanted in self._wanted.items() if wanted in core]

    def line(self) -> tuple[dict[str, str], list[dict[str, str]]]:
        """After all tasks were completed: the player for each task's card, and each player's card in each trick.

        The line ends with the last task, and is shortened for as long as that is easy.
        """
        true, wanted = self._solver.assignment(), list(self._wanted.values())
        with suppress(OutOfTime):
            while (length := self._length(true)) > 1:
                sooner = [self._gone[task.card][length - 1] for task in self._wanted]
                if not self._solver.attempt(wanted + sooner, _GLANCE):
                    break
                true = self._solver.assignment()
        owners = {task.card: p for task, owners in self._owns.items() for p, owns in owners.items() if owns in true}
        return owners, [
            {player: card for player, hand in self._hands.items() for card in hand if self._plays[card][trick] in true}
            for trick in range(max(self._length(true), bool(self._now.trick)))
        ]

    def _length(self, true: Collection[int]) -> int:
        """The tricks that a solution needs for its tasks."""
        return max(
            (t + 1 for task in self._wanted for t in self._tricks if self._plays[task.card][t] in true), default=0
        )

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

    def _running_count(self, literals: Sequence[int], most: int) -> list[list[int]]:
        """Row i, column k: at least k of the first i literals are true."""
        add, true = self._add, self._solver.true
        rows = [[true] + [-true] * most]
        for seen, literal in enumerate(literals, 1):
            before, row = rows[-1], rows[0].copy()
            for k in range(1, min(most, seen) + 1):
                row[k] = self._solver.fresh()
                add([-before[k], row[k]])
                add([-before[k - 1], -literal, row[k]])
                add([-row[k], before[k], literal])
                add([-row[k], before[k - 1]])
            rows.append(row)
        return rows

    def _each_card_once(self) -> None:
        add = self._add
        for hand in self._hands.values():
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
        led = {suit: own[trick] for suit, own in self._led.items()}
        self._exactly_one(led.values())
        self._exactly_one([own[trick + 1] for own in self._leads.values()])
        trumped = self._any([plays[card] for card in plays if card[0] == ROCKET])
        for player, suits in self._suits.items():
            leads, wins = self._leads[player][trick : trick + 2]
            for suit, own in suits.items():
                if not own:
                    add([-leads, -led[suit]])
                    add([-wins, -led[suit], trumped])
                    continue
                follows = self._any([plays[card] for card in own])
                self._follows[player, suit].append(follows)
                holds = self._any([-self._gone[card][trick] for card in own])
                add([-leads, -follows, led[suit]])
                add([-leads, follows, -led[suit]])
                add([-led[suit], -holds, follows])
                add([-follows, holds])
                if suit == ROCKET:
                    add([-wins, -trumped, follows])
                else:
                    add([-wins, -follows, led[suit]])
                    add([-wins, -follows, -trumped])
                    add([-wins, -led[suit], trumped, follows])
                for one, other in combinations(own, 2):
                    add([-plays[one], -plays[other]])
                for card in own:
                    for higher in self._higher[card]:
                        add([-wins, -plays[card], -plays[higher]])
            self._exactly_one([self._follows[player, suit][trick] for suit, own in suits.items() if own])

    def _equal_cards_in_order(self) -> None:
        """Neighbours in one hand can swap roles unless one is a task's or on the table, so the lower goes first."""
        holder = {card: player for player, hand in self._hands.items() for card in hand if card not in self._now.trick}
        for low, high in pairwise(sorted(self._plays)):
            if low[0] == high[0] and low in holder and holder[low] == holder.get(high):
                unless = [wanted for task, wanted in self._wanted.items() if task.card in (low, high)]
                for trick in self._tricks:
                    self._add([*unless, -self._gone[high][trick + 1], self._gone[low][trick]])

    def _count_suits(self) -> None:
        """Implied clauses: each lead of a suit draws one of its cards from every hand that still has any.

        Without them, the solver refutes each order in which a hand could run out of a suit separately.
        """
        add, self._counted = self._add, True
        for suit, is_led in self._led.items():
            held = {player: suits[suit] for player, suits in self._suits.items() if suits[suit]}
            rounds = self._running_count(is_led, max(map(len, held.values())))
            for player, own in held.items():
                for trick, played in enumerate(self._running_count(self._follows[player, suit], len(own))):
                    gone = [self._gone[card][trick] for card in own]
                    for k in range(1, len(own) + 1):
                        add([-rounds[trick][k], played[k]])
                        if k in (1, len(own)) or len(own) <= _MOST_TO_ENUMERATE:
                            for some in combinations(gone, len(own) - k + 1):
                                add([-played[k], *some])
                            for some in combinations(gone, k):
                                add([played[k], *(-each for each in some)])

    def _tasks(self, picks: Sequence[str]) -> None:
        for task, wanted in self._wanted.items():
            self._exactly_one(self._owns[task].values())
            self._add([-wanted, self._gone[task.card][-1]])
            for player, owns in self._owns[task].items():
                for played, wins in zip(self._plays[task.card], self._leads[player][1:], strict=True):
                    self._add([-wanted, -owns, -played, wins])
        for player, most in Counter(picks).items():
            taken = [owners[player] for task, owners in self._owns.items() if task.player is None]
            self._add([-self._running_count(taken, most + 1)[-1][-1]])

    def _tokens(self) -> None:
        tasks, first = list(self._wanted), len(self._now.mission.done) + 1
        numbers = sorted(task.number for task in tasks if task.number)
        gapless = numbers == list(range(first, first + len(numbers)))
        # Numbers without gaps come before all else. With gaps, which tasks fill them is a choice.
        places = {} if gapless else {task: [self._solver.fresh() for _ in tasks] for task in tasks}
        for task, own in places.items():
            self._exactly_one(own)
            self._exactly_one([each[tasks.index(task)] for each in places.values()])
            self._add([own[task.number - first]] if task.number else [self._solver.true])
        for a, b in permutations(tasks, 2):
            if a.precedes(b) or (gapless and a.number and not b.number):
                self._not_later(a, b, [])
            for early, late in combinations(range(len(places)), 2):
                if b.precedes(a):
                    self._add([-places[a][early], -places[b][late]])
                else:
                    self._not_later(a, b, [places[a][early], places[b][late]])

    def _not_later(self, a: Task, b: Task, given: Sequence[int]) -> None:
        unless = [-literal for literal in [self._wanted[a], self._wanted[b], *given]]
        for early, late in zip(self._gone[a.card][1:], self._gone[b.card][1:], strict=True):
            self._add([*unless, -late, early])
