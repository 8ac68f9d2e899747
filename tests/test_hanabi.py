"""Hanabi's rules, the files of hanab.live, its panel, and the shortcuts of the engine for slots."""

import json
from collections import Counter
from fractions import Fraction
from unittest import mock

import pytest

import games
from games import IllegalMove
from games.knowledge import bounds
from games.knowledge.contract import Question
from games.knowledge.small_hands import narrowing
from games.knowledge.small_hands.slots import Slots
from games.records.record import history_of
from kripke import InputError
from tests import small_games

HANDS = ["R1 R2 G3 B4 P5", "Y2 Y1 G4 B3 P2"]


def record(*moves, **options):
    return games.Hanabi(2, **options).record(moves, hands=HANDS)


def export_of(played):
    """The same game, as hanab.live writes one."""
    dealt, events = dict(played.opening[0].hands), [event for turn in played.events for event in turn]
    cards = [card for player in played.agents for card in reversed(dealt[player])]
    hands = {p: list(range(len(dealt[p]) * (n + 1)))[::-1][: len(dealt[p])] for n, p in enumerate(played.agents)}
    top, actions = len(cards), []
    cards += [event.card for event in events if getattr(event, "verb", "") == "draws"]
    cards += (Counter(played.game.deck.pack) - Counter(cards)).elements()
    for turn, move in enumerate(played.to_dict()["moves"]):
        hand = hands[played.agents[turn % len(played.agents)]]
        if "clue" in move:
            colour = isinstance(move["value"], str)
            value = "rygbp".index(move["value"][0]) if colour else move["value"]
            actions.append({"type": 2 if colour else 3, "target": move["clue"] - 1, "value": value})
        else:
            slot = move.get("play") or move["discard"]
            actions.append({"type": int("discard" in move), "target": hand.pop(slot - 1), "value": 0})
            if "draws" in move:
                hand.insert(0, top)
                top += 1
    deck = [{"suitIndex": "RYGBP".index(card[0]), "rank": int(card[1])} for card in cards]
    return {"id": 7, "seed": "p3v0s1", "players": ["Ann"] * len(hands), "deck": deck, "actions": actions, "notes": [[]]}


@pytest.fixture
def load(tmp_path):
    def loaded(document):
        (tmp_path / "game.json").write_text(json.dumps(document))
        return games.load(tmp_path / "game.json")

    return loaded


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_an_export_and_a_record_replay_the_same_game(players, load, tmp_path):
    played = games.play(games.Hanabi(players), players)
    export = export_of(played)
    export["actions"].append({"type": 4, "target": 0, "value": 1})
    assert load(export | {"options": {"variant": "No Variant", "timed": True}}).events == played.events
    played.save(tmp_path / "game.toml")
    assert games.load(tmp_path / "game.toml").events == played.events
    last_draw = max(turn for turn, words in enumerate(played.story) if "draws" in words)
    assert played.turn == last_draw + players and played.payoffs["1"] == len(played.board.fireworks) > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"options": {"variant": "Rainbow (6 Suits)"}}, "variant 'Rainbow"),
        ({"options": {"cardCycle": True}}, "option cardCycle"),
        ({"options": {"allOrNothing": True}}, "option allOrNothing"),
        ({"characters": [{"name": "Fuming"}]}, "characters"),
        ({"deck": [{"suitIndex": 5, "rank": 1}]}, "card 0 of the deck.* variant"),
        ({"deck": [{"suitIndex": 0, "rank": 1}]}, "usual 50 cards"),
        ({"actions": [{"type": 0, "target": 7}]}, "action 1: card 7 of the deck is not in the hand of player 1"),
        ({"actions": [{"type": 1, "target": 0}]}, "move 1 .* discard with 8"),
        ({"actions": [{"type": 3, "target": 0, "value": 1}]}, "another player"),
    ],
)
def test_what_an_export_cannot_have_is_named(change, message, load):
    with pytest.raises(InputError, match=message):
        load(export_of(record()) | change)


def test_the_options_that_are_honoured(load):
    export, empty = export_of(record()), [{"type": 3, "target": 0, "value": 5}, {"type": 3, "target": 1, "value": 5}]
    changed = load(export | {"options": {"startingPlayer": 1, "emptyClues": True}, "actions": empty})
    assert changed.story[2] == "1 gives a clue; 2 has 5 in no slot" and changed.holds("C ~has(2, 5)")
    assert len(load(export | {"options": {"oneLessCard": True}}).hands["1"]) == 4
    played = games.play(games.Hanabi(2), 1)
    last = next(turn for turn in range(played.turn) if len(played.at_turn(turn).hands["stock"]) == 1)
    export = export_of(played.at_turn(last))
    export["actions"].append({"type": 0, "target": 49})
    assert load(export | {"options": {"deckPlays": True}}).hands["stock"] == ()
    with pytest.raises(InputError, match="deck_plays"):
        load(export)


def test_tokens_strikes_and_slots():
    played = record({"clue": 2, "value": "yellow"}, {"play": 2, "draws": "R5"}, {"discard": 3, "draws": "B1"})
    assert played.hands["2"] == ("R5", "Y2", "G4", "B3", "P2") and played.turn == 3
    assert (played.board.fireworks, played.board.discards, played.board.clues) == (("Y1",), ("G3",), 8)
    assert played.holds("playable(2, 2) & C card(2, 2, yellow) & ~Kw_2 playable(2, 2) & card(1, 1, B1)")
    lost = record(*({"play": 5, "draws": card} for card in ["R3", "R3", "R4"]))
    assert (lost.board.strikes, lost.payoffs) == (3, {"1": 0, "2": 0})
    with pytest.raises(IllegalMove, match="must touch a card"):
        record({"clue": 2, "value": "red"})
    with pytest.raises(IllegalMove, match="touches the slots 1, 2"):
        record({"clue": 2, "value": "yellow", "slots": [1]})
    with pytest.raises(InputError, match="no slot"):
        played.holds("card(1, 6, red)")


def test_odds_weigh_the_copies_that_are_left():
    """2 has one 1 among five cards, and sees one of the three R1."""
    played = record({"clue": 2, "value": 1})
    assert played.probability("card(2, 2, R1)", agent=2) == Fraction(2, 14) == played.knows().odds(2, "2.2")["R1"]


def small_positions():
    return [
        each for name in ("hanabi", "hanabi of three") for seed in (1, 2) for each in small_games.positions(name, seed)
    ]


def test_the_panel_against_the_definition():
    beyond_the_public = 0
    for played, model, worlds in small_positions():
        panel, here = played.knows(), worlds[played.actual[0]]

        def cards(slot, among, model=model, deck=played.game.deck):
            return tuple(c for c in deck.cards if any(model.value(w, *small_games.atom_at(c, slot)) for w in among))

        assert not panel.perhaps_commonly
        for slot, commonly in panel.commonly.items():
            assert commonly == cards(slot, model.reachable(None, here))
            beyond_the_public += commonly != cards(slot, model.worlds)
        for player, slots in panel.known_to_know.items():
            for slot, known in slots.items():
                two_steps = {w for v in model.successors[player][here] for w in model.successors[slot[0]][v]}
                assert known == cards(slot, two_steps)
    assert beyond_the_public


def test_a_search_that_stops_early_leaves_common_knowledge_undecided():
    played = games.play(games.Hanabi(4), 1).at_turn(20)
    with mock.patch.object(narrowing, "_MOST_DEALS", 1):
        early = played.then().knows()
    assert early.perhaps_commonly and "undecided" in repr(early)
    for slot, cards in played.knows().commonly.items():
        assert set(early.commonly[slot]) <= set(cards) <= {*early.commonly[slot], *early.perhaps_commonly.get(slot, ())}


@pytest.mark.parametrize("turn", [15, 45, 58])
def test_the_panel_agrees_with_formulas_at_full_size(turn):
    played = games.play(games.Hanabi(3), 2).at_turn(turn)
    panel = played.knows(1)
    assert all(sum(panel.odds(1, slot).values()) == 1 for slot in panel.commonly)
    for slot in 1, 4:
        known = panel.known_to_know["1"][f"2.{slot}"]
        assert played.holds("K_1 K_2 (" + " | ".join(f"card(2, {slot}, {card})" for card in known) + ")")
        assert all(played.holds(f"M_1 M_2 card(2, {slot}, {card})") for card in known)


@pytest.mark.parametrize("seed", range(3))
def test_merging_cards_into_groups(seed):
    game = games.Hanabi(2 + seed % 2, hand_size=2, cards="R1 R1 R2 R3 Y1 Y1 Y2 Y3 G1 G2")
    played = games.play(game, seed, agents=small_games.Talkative).at_turn(2)
    terms = ["P_1(P_2(card(2, 1, red)) > 1/4)", "P_2(M_1 K_2 ~card(1, 2, 1) | count(stock, red) = 2)"]
    formula = played.read(" & ".join(f"{term} = {played.value(term)}" for term in terms))
    engine = Slots(Question(history_of(played), [formula]))
    assert len(engine.dealer()._groups) < len(engine.dealer(counting=True)._groups)
    assert bounds.holds(engine.whole(), formula)
