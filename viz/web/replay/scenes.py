"""The table at one turn as plain data: in full, and as each player sees it. The page hides nothing by itself."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from games.cards.events import Event, Played
from games.cards.game import overrides, places_seen_by
from games.cards.history import slot_name
from games.cards.visibility import TABLE
from games.knowledge import certainty
from games.records.card_record import CardRecord
from games.records.record import Record, history_of
from games.records.scene import Scene
from kripke import InputError, reading
from kripke.errors import unknown
from viz.web.document import Data
from viz.web.replay.sentences import latest_events, move_in_words

EVERYTHING = ""  # the viewer of the full view


def views_of(record: Record, only: str | None = None) -> Data:
    """By viewer: for all of them, or only one."""
    with reading.within("replay_scene"):
        scene = _checked(record.replay_scene(), record.agents)
    return {viewer: _view(record, scene, viewer) for viewer in ([only] if only else [EVERYTHING, *record.agents])}


def has_own_sight(record: Record) -> bool:
    """Whether it is a card game whose own `sees` may hide anything, even the table and the sizes of the hands."""
    return isinstance(record, CardRecord) and bool(overrides(record.game, "sees"))


def _checked(scene: object, players: Sequence[str]) -> Scene:
    """With text throughout, since users may well write players and labels as numbers."""

    def player(written: object) -> str:
        if str(written) not in players:
            raise unknown("player", written, players)
        return str(written)

    def texts(written: object) -> list[str]:
        return [written] if isinstance(written, str) else list(map(str, reading.items(written, "badges or cards")))

    if not isinstance(scene, Scene):
        raise InputError(f"it must return a games.Scene, not {reading.shown(scene)}")
    for state in scene.belief_states.values():
        if not re.fullmatch("[TF]{1,4}", str(state)):
            raise InputError(f"a belief state is one to four letters T and F, not {reading.shown(state)}")
    return Scene(
        badges={player(who): texts(words) for who, words in scene.badges.items()},
        tasks=[
            (str(card), None if who is None else player(who), label and str(label), bool(done))
            for card, who, label, done in scene.tasks
        ],
        centre=scene.centre and [(str(caption), texts(cards)) for caption, cards in scene.centre],
        pile=None if scene.pile is None else texts(scene.pile),
        stock_name=str(scene.stock_name),
        pile_name=str(scene.pile_name),
        decided=scene.decided,
        secret_badges={player(who): texts(words) for who, words in scene.secret_badges.items()},
        notes={player(who): str(note) for who, note in scene.notes.items()},
        belief_states={player(who): state for who, state in scene.belief_states.items()},
    )


def _view(record: Record, scene: Scene, viewer: str) -> Data:
    if viewer and has_own_sight(record):  # what the scene takes to be public may not be
        scene = replace(scene, badges={}, tasks=(), centre=[], pile=None, decided=False)
    own = [viewer] if viewer else record.agents
    over = record.payoffs is not None and _follows_from_events(record, viewer, "payoffs")
    view: Data = {
        "words": move_in_words(record, viewer),
        "toMove": list(record.game.turn(record.state)) if _follows_from_events(record, viewer, "turn") else [],
        "outcomes": _outcomes(record) if over else {},
        "result": record.result if over or scene.decided else "",
        "badges": [[who, words] for who, badges in scene.badges.items() for words in badges],
        "tasks": scene.tasks,
        "centre": scene.centre or [],
        "notes": [[who, scene.notes.get(who), scene.belief_states.get(who)] for who in own],
    }
    view["badges"] += [[who, words] for who in own for words in scene.secret_badges.get(who, ())]
    if isinstance(record, CardRecord):
        return view | _cards(record, scene, viewer)
    if viewer:
        return view | {"facts": sorted(fact for (fact, _), chance in record.chances(viewer).items() if chance == 1)}
    return view | {"facts": [fact for fact, _ in history_of(record).spots_in(record.state)]}


def _follows_from_events(record: Record, viewer: str, method: str) -> bool:
    """Whether the viewer may be shown what this method of the game gives."""
    return not viewer or (isinstance(record, CardRecord) and not overrides(record.game, "sees", method))


def _outcomes(record: Record) -> dict[str, str]:
    """Where payoffs are scores, many may be above the game's bar for a win. Only the best are called winners."""
    payoffs = {player: (record.payoffs or {}).get(player, 0) for player in record.agents}
    if (best := max(payoffs.values())) <= record.game.winning_above:
        return {}
    return {player: "wins" if own == best else "loses" for player, own in payoffs.items() if own == best or own < 0}


def _cards(record: CardRecord, scene: Scene, viewer: str) -> Data:
    hands, table = record.hands, record.state.hands[TABLE]
    events = latest_events(record, viewer) if record.turn else []
    places = [place for place in record.game.sizes if place in record.agents or hands[place]]
    if viewer and has_own_sight(record):
        seats = [_known_hand(record, viewer, place) for place in record.game.sizes]
        table = _known_hand(record, viewer, TABLE)["known"]
    else:
        seats = [_hand(record, hands, events, viewer, place) for place in places]
    centre = scene.centre
    if centre is None:
        centre = [(_caption(e), e.cards) for e in events if isinstance(e, Played) and e.target == TABLE]
    pile = _without(table, Counter(card for _, cards in centre for card in cards)) if scene.pile is None else scene.pile
    return {
        "seats": seats,
        "centre": centre,
        "pile": pile,
        "pileName": scene.pile_name,
        "stockName": scene.stock_name,
    }


def _hand(
    record: CardRecord, hands: Mapping[str, Sequence[str]], events: Sequence[Event], viewer: str, place: str
) -> Data:
    """Its cards are `seen`, `known` without being seen, or `hidden`. An ordered hand has `slots`: known, or None."""
    if viewer and place in record.game.ordered_hands:
        certain = {slot: card for (card, slot), chance in record.chances(viewer).items() if chance == 1}
        slots = [certain.get(slot_name(place, n)) for n, _ in enumerate(hands[place], 1)]
        if place not in places_seen_by(record.game, viewer) or None in slots:
            return {"place": place, "slots": slots, "ordered": True}
    elif viewer and not _is_in_sight(record, viewer, place):
        known = _known_hand(record, viewer, place)["known"]
        if place not in places_seen_by(record.game, viewer) or Counter(known) != Counter(hands[place]):
            return {"place": place, "known": known, "hidden": len(hands[place]) - len(known)}
    received = [card for event in events for card, source, target in event.moved() if source != target == place]
    return {"place": place, "seen": hands[place], "received": received, "ordered": place in record.game.ordered_hands}


def _is_in_sight(record: CardRecord, viewer: str, place: str) -> bool:
    """Whether they saw each card that came or went. A step of the game's own may move one without telling watchers."""
    if place not in places_seen_by(record.game, viewer):
        return False

    def traffic(event: Event) -> list[tuple[str, str, str]]:
        return [(card, source, target) for card, source, target in event.moved() if place in (source, target)]

    return all(traffic(event.seen_by(viewer)) == traffic(event) for events in record.events for event in events)


def _known_hand(record: CardRecord, player: str, place: str) -> Data:
    """Only what the player knows, which need not tell how many cards are hidden."""
    chances = {card: chance for (card, where), chance in record.chances(player).items() if where == place and chance}
    certain = record.game.deck.sort(card for card, chance in chances.items() if chance == 1)
    known = [card for card in certain for _ in range(certainty.copies(history_of(record), player, (card, place)))]
    more_copies = any(known.count(card) < record.game.deck.copies.get(card, 1) for card in certain)
    return {"place": place, "known": known, "unsure": len(certain) < len(chances) or more_copies}


def _caption(event: Played) -> str:
    captions = {"discards": "just discarded", "turns up": "just turned up", "lays down": f"{event.source} laid down"}
    return captions.get(event.verb, f"{event.source} played")


def _without(table: Sequence[str], shown: Counter[str]) -> list[str]:
    """Of equal cards, the latest go."""
    kept = []
    for card in reversed(table):
        shown[card] -= 1
        if shown[card] < 0:
            kept.append(card)
    return kept[::-1]
