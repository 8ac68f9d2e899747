"""The rules of The Crew."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from games.cards.decks import CREW, hands_in
from games.cards.game import CardGame, Rules
from games.cards.layout import require_distinct
from games.cards.steps import Remark
from games.catalog.crew import missions
from games.catalog.crew.missions import ROCKET, Mission
from games.catalog.crew.notation import CrewNotation
from games.catalog.crew.standing import Standing
from games.catalog.crew.steps import Command, DrawTasks, Pick, Signal, Turn, suit_of
from games.rules.contract import Move
from kripke import InputError, reading
from kripke.errors import commas
from kripke.formats import documents


class Crew(CardGame):
    """The Crew: the players win together if each task's card is in a trick that its player takes.

    `tasks` is how many are drawn, or a token for each, as in "1,2,-,last". Play goes on until the tricks run out.

    >>> import games
    >>> record = games.play(games.Crew(players=4, tasks=3), seed=1).at_turn(0)
    >>> record.commander, record.holds("C has(4, R4)")
    ('4', True)
    """

    name = "crew"
    keeps_settings = False
    trusts_options = True
    notation = CrewNotation
    record_type = "games.catalog.crew.record:CrewRecord"

    def __init__(
        self,
        players: int = 4,
        *,
        tasks: int | str | Iterable[str | int | None] = 3,
        cards: Iterable[str] | str | None = None,
        sizes: Iterable[int] | None = None,
    ) -> None:
        deck = CREW if cards is None else CREW.only(require_distinct(CREW.hand(cards)))
        seats = range(reading.whole_number(players, "the number of players") if sizes is None else 0)
        sizes = [len(deck.cards[seat::players]) for seat in seats] if sizes is None else list(sizes)
        if not 2 <= len(sizes) <= 5:
            raise InputError(f"crew is for 2 to 5 players, not {len(sizes)}")
        if sum(sizes) != len(deck.cards) or max(sizes) - min(sizes) > 1 or not min(sizes):
            raise InputError(f"all {len(deck.cards)} cards are dealt, as evenly as can be, not as {commas(sizes)}")
        if not (rockets := sum(card[0] == ROCKET for card in deck.cards)):
            raise InputError("the holder of the highest rocket is commander, and no rocket is dealt")
        super().__init__(deck, sizes)
        given = tasks.split(",") if isinstance(tasks, str) else tasks
        if not isinstance(given, Iterable):
            given = [None] * min(reading.whole_number(tasks, "the number of tasks"), len(deck.cards))
        self._tokens = list(map(missions.token_of, given))
        missions.check_tokens(self._tokens)
        if len(self._tokens) > len(deck.cards) - rockets:
            raise InputError(f"there are only {len(deck.cards) - rockets} task cards")

    def rules(self, sizes: Mapping[str, int]) -> Rules:
        commander = yield Command()
        mission = yield DrawTasks(self._tokens)
        if mission.drafting:
            for player in mission.picks(self.players, commander):
                mission = mission.assigned((yield Pick(player, mission.undrafted)), player)
        now, silent = Standing(self.players, mission, commander), list(self.players)
        while now.trick or all(sizes[player] for player in self.players):
            follow = suit_of(now.trick[0], self.deck) if now.trick else ()
            move = yield Turn(now.to_play, follow=follow, silent=tuple(silent), undrafted=mission.undrafted)
            if isinstance(move, Signal):
                silent.remove(move.player)
                continue
            before, now = now.mission, now.after(move)
            if not now.trick:
                yield Remark(f"{now.leader} wins the trick" + _news(before, now.mission))
        return dict.fromkeys(self.players, int(now.mission.won))

    @classmethod
    def for_record(cls, document: Mapping[str, Any]) -> Self:
        hands = [CREW.hand(hand) for hand in hands_in(documents.required(document, "hands"))]
        return cls(tasks=0, cards=[card for hand in hands for card in hand], sizes=map(len, hands))

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        fields = documents.fields(document, "a record", ["hands"], ["game", "moves", "tasks", "commander", "draft"])
        hands, tasks, named = fields["hands"], fields.get("tasks", []), fields.get("commander")
        if named is not None and reading.name(named, "the commander") != self._commander(hands):
            raise InputError(f"the commander holds the highest rocket, and {named} does not")
        if not fields.get("draft"):
            return [hands, tasks]
        mission, draft = Mission.read(tasks, self.deck, self.players), missions.draft_in(fields["draft"], self.deck)
        drawn = mission.before_draft(draft)
        for card, player in zip(draft, drawn.picks(self.players, self._commander(hands)), strict=True):
            mission.require_taken(card, player)
        return [hands, drawn, *draft]

    def write_opening(self, opening: Sequence[Move], folder: Path | None) -> dict[str, Any]:
        tasks = standing_after(self, opening).mission.tasks
        draft = {"draft": list(opening[2:])} if opening[2:] else {}
        return super().write_opening(opening[:1], folder) | {"tasks": missions.written(tasks)} | draft

    def _commander(self, hands: object) -> str:
        return str(Command().run(self, dict(self.read_move(self.start(), hands).hands), None)[1])


def standing_after(game: CardGame, plies: Sequence[Move]) -> Standing:
    """After the deal, the tasks, any picks, and the moves."""
    dealt, mission, *rest = plies
    _, commander = Command().run(game, dict(dealt.hands), None)
    assert isinstance(commander, str)
    if mission.drafting:
        for player in mission.picks(game.players, commander):
            mission = mission.assigned(rest.pop(0), player)
    now = Standing(game.players, mission, commander)
    for card in (move for move in rest if not isinstance(move, Signal)):
        now = now.after(card)
    return now


def _news(before: Mission, after: Mission) -> str:
    if after.failure != before.failure:
        return f", and the mission is lost: {after.failure}"
    done = [task.card for task in after.done[len(before.done) :]]
    if not done:
        return ""
    return f" and completes {commas(done)}" + (", and the mission is won" if after.won else "")
