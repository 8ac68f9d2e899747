"""The record of a mission."""

from __future__ import annotations

from math import log2
from typing import TYPE_CHECKING

from formulas.operators import Name
from games.cards.events import Played
from games.cards.game import overrides
from games.cards.visibility import TABLE
from games.catalog.crew.game import Crew, standing_after
from games.catalog.crew.missions import ROCKET, Task
from games.catalog.crew.standing import Standing
from games.catalog.crew.steps import Signal
from games.records.card_record import CardRecord
from games.records.scene import Scene
from kripke import InputError, Refusal, Table, reading
from kripke.errors import unknown

if TYPE_CHECKING:
    from games.catalog.crew.solving import Solution

SECONDS = 10


class CrewRecord(CardRecord):
    """A record of The Crew, which also has its `tasks` and `tricks`, and can `solve` the mission."""

    game: Crew

    @property
    def commander(self) -> str:
        """The player who was dealt the highest rocket, and leads the first trick."""
        return standing_after(self.game, self.opening).leader

    @property
    def tasks(self) -> tuple[Task, ...]:
        """All the tasks, done or not. Each has a card, a player and a token."""
        return self._standing.mission.tasks

    @property
    def next_tasks(self) -> list[Task]:
        """The tasks that the tokens allow to be completed next."""
        return self._standing.mission.next

    @property
    def tricks(self) -> list[dict[str, str]]:
        """Each player's card, in the order of play. The last trick may be unfinished."""
        plays = [(event.source, event.cards[0]) for turn in self.events for event in turn if isinstance(event, Played)]
        return [dict(plays[start : start + len(self.agents)]) for start in range(0, len(plays), len(self.agents))]

    @property
    def result(self) -> str:
        mission = self._standing.mission
        if mission.failure or (mission.open and self.payoffs is not None):
            return f"the mission is lost: {mission.failure or 'the tricks have run out'}"
        if not mission.tasks:
            return "there are no tasks"
        return "the mission is won" if mission.won else f"{len(mission.done)} of {len(mission.tasks)} tasks are done"

    def solve(self, *, seconds: float = SECONDS) -> Solution:
        """Whether the mission can still be won with all hands open. Tasks without a player are drafted too.

        >>> import games
        >>> game = games.Crew(2, cards="P1 P2 B1 R4")
        >>> game.record(hands=["P1 R4", "P2 B1"], tasks=["P1"]).solve().summary
        'solvable: P1 for 1'
        >>> game.record(hands=["P1 R4", "P2 B1"], tasks=[{"card": "P1", "player": 2}]).solve().moves
        ['P1', 'P2']
        """
        from games.catalog.crew.solving import solve

        if type(self.game).rules is not Crew.rules or overrides(self.game, "moves", "after", "turn"):
            raise Refusal("the solver knows only the usual rules of The Crew, and this game overrides them")
        return solve(self, seconds)

    def quick_draft(self) -> CrewRecord | None:
        """The record with players for its tasks, by matching. That may fail, or give a draft that cannot be won."""
        from games.catalog.crew.drafting import matching
        from games.catalog.crew.solving import drafted

        if not (picks := self._standing.mission.picks(self.agents, self.commander)):
            return self
        owners = matching(self._standing.mission.undrafted, picks, self.hands)
        return None if owners is None else drafted(self, owners)

    def signals(self, player: Name) -> Table:
        """The player's legal signals, with the most telling first.

        What a signal tells someone is the relative entropy, in bits, of their new to their old probabilities for who
        holds a task card, summed over the open tasks. An onlooker's is what the player can work out unaided.
        """
        if (who := reading.name(player, "a player")) not in self.agents:
            raise unknown("player", who, self.agents)
        if not (options := self.game.interjections(self.state).get(who)):
            raise InputError(f"{who} cannot communicate now: {self._why_silent(who)}")
        cards = {task.card for task in self._standing.mission.open} - set(self.hands[TABLE])
        listeners = [*(other for other in self.agents if other != who), None]
        before, rows = [self.chances(listener) for listener in listeners], []
        for signal in options:
            after = map(self.then(signal).chances, listeners)
            *others, onlooker = [
                sum(p * log2(p / old[spot]) for spot, p in new.items() if spot[0] in cards)
                for old, new in zip(before, after, strict=True)
            ]
            rows.append((f"{signal.card} {signal.mark}", [sum(others) / len(others), *others, onlooker]))
        ranked = [
            [name, *(round(float(b), 3) + 0 for b in bits)] for name, bits in sorted(rows, key=lambda row: -row[1][0])
        ]
        header = ["signal", "mean", *(f"to {other}" for other in listeners[:-1]), "to an onlooker"]
        return Table(header, ranked, f"bits about who holds {' '.join(self.game.deck.sort(cards)) or 'no task card'}")

    def replay_scene(self) -> Scene:
        """The commander, the signals, the tasks and the trick."""
        mission, badges = self._standing.mission, {self.commander: ["commander"]}
        for move in self.moves:
            if isinstance(move, Signal):
                badges.setdefault(move.player, []).append(f"showed {move.card} as {move.mark}")
        trick = self.tricks[-1] if self.tricks else {}
        winner = self._standing.leader if len(trick) == len(self.agents) else None
        if winner and isinstance(self.moves[-1], Signal):  # the trick was taken before that
            trick = {}
        return Scene(
            badges=badges,
            tasks=[(*task, task in mission.done) for task in mission.tasks],
            centre=[(f"{who} takes it" if who == winner else f"{who} played", [card]) for who, card in trick.items()],
            decided=bool(mission.failure or (mission.won and mission.tasks)),
        )

    def _why_silent(self, player: str) -> str:
        if self._standing.mission.undrafted:
            return "the tasks are not drafted yet"
        if self._standing.trick:
            return "a trick is under way; choose a turn between tricks"
        if all(card[0] == ROCKET for card in self.hands[player]):
            return "they have no colour card"
        return "they have done so already"

    @property
    def _standing(self) -> Standing:
        return standing_after(self.game, [*self.opening, *self.moves])
