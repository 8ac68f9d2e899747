"""What lies on the table at one turn, as plain data."""

from __future__ import annotations

from typing import Any

from games.cards.events import Played, told
from games.cards.visibility import TABLE
from games.catalog.crew.game import standing_after
from games.catalog.crew.record import CrewRecord
from games.catalog.crew.steps import Signal
from games.catalog.dou_dizhu.record import DouDizhuRecord
from games.catalog.ezelen.beliefs import EzelenRecord
from games.records.card_record import CardRecord
from games.records.record import Record, history_of

Data = dict[str, Any]


def scene_of(record: Record) -> Data:
    """`words` has the move as each player saw it, and under "" as it was."""
    scene: Data = {"words": {"": record.story[-1]}, "result": record.result if record.payoffs is not None else ""}
    if not isinstance(record, CardRecord):
        sights = {player: record.seen_by(player)[len(record.opening) :][-1:] for player in record.agents}
        scene["words"] |= {
            player: record.game.sight_in_words(player, *seen) if seen else "the start"
            for player, seen in sights.items()
        }
        return scene | {"facts": [fact for fact, _ in history_of(record).spots_in(record.state)]}
    events = record.events[-1]
    shown = events if record.turn else events[1:]  # the deal itself is there to see
    for player in ["", *record.agents]:
        words = told([event.seen_by(player) if player else event for event in shown])
        scene["words"][player] = words if record.turn else "; ".join(filter(None, ["the deal", words]))
    moved = [each for event in events for each in event.moved() if record.turn and each[1] != each[2]]
    hands = record.hands
    return scene | {
        "hands": {place: hand for place, hand in hands.items() if place in record.agents or (place != TABLE and hand)},
        "received": [[place, card] for card, _, place in moved],
        "table": record.state.hands[TABLE],
        "toMove": [] if record.payoffs is not None else list(record.game.turn(record.state)),
        **_particulars(record),
    }


def _particulars(record: CardRecord) -> Data:
    """`badges` are public notes on the seats, and `centre` the plays that still count."""
    if isinstance(record, EzelenRecord):
        beliefs = record.beliefs
        return {"ranks": record.game.ranks, "targets": beliefs.targets, "states": beliefs.states}
    if isinstance(record, DouDizhuRecord):
        plays = [
            event for turn in record.events for event in turn if isinstance(event, Played) and event.target == TABLE
        ]
        roles = {p: ["landlord" if p == record.landlord else "farmer"] for p in record.agents if record.landlord}
        return {"badges": roles, "centre": [[f"{last.source} played", last.cards] for last in plays[-1:]]}
    if isinstance(record, CrewRecord):
        badges: dict[str, list[str]] = {
            player: ["commander"] * (player == record.commander) for player in record.agents
        }
        for signal in (move for move in record.moves if isinstance(move, Signal)):
            badges[signal.player].append(f"showed {signal.card} as {signal.mark}")
        mission = standing_after(record.game, [*record.opening, *record.moves]).mission
        return {
            "badges": badges,
            "centre": [[player, [card]] for trick in record.tricks[-1:] for player, card in trick.items()],
            "tasks": [[*task, task in mission.done] for task in mission.tasks],
            "result": record.result if mission.failure or (mission.won and mission.tasks) else "",
        }
    return {}
