"""Cluedo's rules, its notebook, and the shortcuts of the engine for private shows."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import log2, prod
from random import Random
from unittest import mock

import numpy as np
import pytest

import games
from games import IllegalMove
from games.cards.events import Fact, Picked
from games.knowledge import bounds, planner
from games.knowledge.contract import Question
from games.knowledge.private_moves.engine import PrivateMoves
from games.knowledge.small_hands import reaching
from games.knowledge.small_hands.covers import Covers, Options
from games.knowledge.small_hands.shows import PrivateShows
from games.records.record import history_of
from kripke import InputError, Refusal
from tests import small_games

HANDS = [
    "green knife lounge hall study",
    "mustard pipe revolver rope library",
    "peacock candlestick kitchen ballroom",
    "white plum conservatory dining",
]
TEN = "plum green white rope pipe knife hall study lounge dining"


def record(*moves, **keys):
    return games.Cluedo().record(moves, hands=HANDS, **keys)


def test_a_turn_is_a_suggestion_with_its_answer(tmp_path):
    played = record(
        {"by": 1, "suggest": "Lead Pipe, Professor Plum, Billiard Room", "shown_by": 2, "card": "Lead Pipe"},
        {"by": 3, "suggest": "Miss Scarlett Candlestick Billiard Room", "shown_by": None},
        {"by": 2, "accuse": "scarlet wrench hall"},
        {"by": 4, "suggest": "mustard rope hall"},
        {"by": 1, "accuse": "scarlet wrench billiard", "right": True},
    )
    assert played.story[1:4] == [
        "1 suggests plum pipe billiard; 2 shows pipe to 1",
        "3 suggests scarlet candlestick billiard; 4 passes; 1 passes; 2 passes",
        "2 accuses scarlet wrench hall; that is wrong",
    ]
    assert (played.turn, played.payoffs) == (5, {"1": 1, "2": 0, "3": 0, "4": 0})
    assert played.at_turn(2).holds("K_3 has(envelope, scarlet) & ~K_1 has(stock, scarlet) & K_1 has(2, pipe)")
    for name in "game.json", "game.toml":
        played.save(tmp_path / name)
        assert games.load(tmp_path / name).events == played.events


def test_a_record_may_stop_before_the_card_is_shown(tmp_path):
    waiting = record().then("mustard rope hall")
    waiting.save(tmp_path / "game.json")
    assert games.load(tmp_path / "game.json").legal == {"2": ["mustard", "rope"]}
    assert (waiting.turn, waiting.then("rope").turn) == (1, 1)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ({"by": 1, "suggest": "plum pipe hall", "shown_by": 4, "card": "plum"}, "2 is the first who can show"),
        ({"by": 1, "suggest": "plum pipe hall", "shown_by": None}, "2 is the first who can show"),
        ({"by": 1, "suggest": "scarlet wrench hall", "shown_by": 2}, "nobody can show"),
        ({"by": 1, "suggest": "mustard pipe hall", "shown_by": 2}, "could show mustard or pipe"),
        ({"by": 1, "suggest": "plum pipe hall", "shown_by": 2, "card": "rope"}, "must show one of"),
        ({"by": 1, "suggest": "plum green hall"}, "one suspect, one weapon and one room"),
        ({"by": 7, "suggest": "plum pipe hall"}, "unknown player"),
        ({"by": 1, "accuse": "plum pipe hall", "right": True}, "the accusation is wrong"),
    ],
)
def test_a_slip_names_its_move_and_its_cause(move, message):
    with pytest.raises(IllegalMove, match=f"move 2 .*{message}"):
        record({"by": 4, "suggest": "green wrench kitchen"}, move)


def test_after_a_wrong_accusation_a_player_only_answers():
    wrong = record({"by": 2, "accuse": "plum pipe hall"})
    assert wrong.then({"by": 1, "suggest": "plum pipe hall", "shown_by": 2}).holds("K_1 has(2, pipe)")
    with pytest.raises(IllegalMove, match="only answers"):
        wrong.then({"by": 2, "suggest": "plum pipe hall"})


@pytest.mark.parametrize("players", [3, 6])
@pytest.mark.parametrize("agents", ["detective", "random"])
def test_the_agents_accuse_only_when_they_know(players, agents):
    played = games.play(games.Cluedo(players), 3, agents=agents)
    by, _, cards = played.moves[-1]
    assert played.payoffs[by] == 1
    assert played.at_turn(played.turn - 1).holds(" & ".join(f"K_{by} has(stock, {card})" for card in cards))


def test_the_notebook_lists_every_card_and_says_what_it_assumes():
    played = record({"by": 1, "suggest": "plum pipe hall", "shown_by": 2, "card": "pipe"})
    text = repr(played.knows(1))
    assert "picks one evenly" in text and "picks one evenly" in played.check("P_1(has(2, plum)) > 0").details
    assert f" {played.probability('has(stock, wrench)', agent=1)} " in text
    assert all(f"\n  {card} " in text for card in played.game.deck.cards if card not in played.hands["1"])


def test_a_card_that_was_shown_makes_the_alternatives_less_likely():
    """Counting deals would give 2 the plum as often as any other suspect."""
    played = record({"by": 1, "suggest": "plum pipe hall", "shown_by": 2, "card": "pipe"})
    plum, white = (played.probability(f"has(2, {card})", agent=1) for card in ("plum", "white"))
    assert plum / (1 - plum) == white_odds_without_a_show() / 2 and plum < white


def white_odds_without_a_show():
    class Told(games.CardGame):
        def rules(self, sizes):
            for group in self.deck.groups:
                yield games.Reveal("stock", holds=group, must_be=True)
            yield games.Reveal("2", holds="pipe")

    chance = Told(games.Cluedo().deck, [5, 5, 4, 4]).record(hands=HANDS).probability("has(2, white)", agent=1)
    return chance / (1 - chance)


@pytest.mark.parametrize("seed", [1, 2])
def test_suggestions_against_listing_every_answer(seed):
    played = games.play(games.Cluedo(3, cards=TEN), seed, agents="random").at_turn(2)
    game, worlds = played.game, list(worlds_of(played, "1"))
    ranked = played.suggestions(1)
    assert [bits for _, bits in ranked.rows] == sorted((bits for _, bits in ranked.rows), reverse=True)
    assert len(ranked.rows) == 36 and ranked.rows[0][1] > 0
    for cards, bits in ranked.rows:
        joint = Counter()
        for hands, weight in worlds:
            held = {other: set(cards.split()) & set(hands[other]) for other in game.seats_after("1")}
            answers = next(([(other, card) for card in some] for other, some in held.items() if some), [None])
            for answer in answers:
                joint[hands["stock"], answer] += weight / len(answers)
        margins = [Counter(), Counter()]
        for pair, weight in joint.items():
            margins[0][pair[0]] += weight
            margins[1][pair[1]] += weight
        assert bits == pytest.approx(sum(map(entropy, margins)) - entropy(joint), abs=0.001)


def entropy(weights):
    return -sum(weight / weights.total() * log2(weight / weights.total()) for weight in weights.values())


def worlds_of(played, player):
    """Each deal that fits what the player saw, with its weight."""
    game, seen = played.game, [event for sight in played.seen_by(player) for event in sight]

    def deals(places, cards):
        for hand in combinations(cards, game.sizes[places[0]]) if places else [None]:
            rest = hand and deals(places[1:], [card for card in cards if card not in hand])
            yield from ({places[0]: hand, **other} for other in rest) if places else [{}]

    others = [card for card in game.deck.cards if card not in played.hands[player]]
    for hands in deals([place for place in game.sizes if place != player], others):
        hands[player] = played.hands[player]
        shows = [event for event in seen if isinstance(event, Picked) and event.card != "?"]
        facts = [event for event in seen if isinstance(event, Fact)]
        if all(f.holds_of(hands[f.place], ()) == f.true for f in facts) and all(
            s.card in hands[s.source] for s in shows
        ):
            yield hands, prod((Fraction(1, len(s.among & set(hands[s.source]))) for s in shows), start=Fraction(1))


@pytest.mark.parametrize("times", [23, 24, 25, 420])
def test_suggestions_after_weights_outgrow_a_machine_word_or_a_float(times):
    """After so many equal shows, 2 almost surely had no choice, and one more changes nothing."""
    again = {"by": 1, "suggest": "mustard pipe billiard", "shown_by": 2, "card": "pipe"}
    doubt, (bits,) = record(*[again] * times).worth_asking(1, [["white", "rope", "dining"]], asked=[2, 3, 4])
    assert (round(doubt, 5), round(bits, 5)) == (6.85727, 0.50218)


def test_questions_are_ranked_only_where_no_card_moves():
    with pytest.raises(Refusal, match="one small deal"):
        games.play("zwarte-pieten", 1).worth_asking(1, ["JS"], asked=[2], about=3)
    with pytest.raises(InputError, match="not asked"):
        record().worth_asking(1, ["plum"], asked=[2], about=2)


@pytest.mark.parametrize("scale", [1, 1 << 12, 1 << 30])
def test_covers_are_exact_in_each_type_of_number(scale):
    random = Random(scale)
    hands = [np.array([sum(1 << n for n in some) for some in combinations(range(7), size)]) for size in (2, 1, 2)]
    options = [Options(each, np.array([scale + random.randrange(9) for _ in each])) for each in hands]
    covers, sets = Covers(options), np.array([mask for mask in range(128) if mask.bit_count() == 5])
    wanted, (first, second, third) = Counter(), (list(zip(*map(np.ndarray.tolist, o), strict=True)) for o in options)
    for (a, x), (b, y), (c, z) in ((a, b, c) for a in first for b in second for c in third):
        wanted[a | b | c] += x * y * z
    found = covers.exactly(prod(map(covers.within, options), start=covers.ones()), sets)
    assert found.tolist() == [wanted[mask] for mask in sets.tolist()]
    assert covers.ones().dtype == {1: np.uint32, 1 << 12: np.uint64, 1 << 30: object}[scale]


@pytest.mark.parametrize("seed", range(3))
def test_the_two_engines_for_shows_agree_on_a_deck_too_large_to_list(seed):
    played = games.play(games.Cluedo(3 + seed % 2, cards=TEN), seed, agents="random").at_turn(4)
    terms = ["P_1(K_2 has(stock, plum))", "P_2(P_3(has(1, rope)) > 1/3)", "P_3(M_1 K_2 count(3, room) = 1)"]
    formula = played.read(" & ".join(f"{term} = {played.value(term)}" for term in terms))
    for engine in PrivateShows, PrivateMoves:
        assert bounds.holds(engine(Question(history_of(played), [formula])).unfolded(), formula)
    with mock.patch.object(planner, "engines", return_value=[PrivateMoves]):
        wanted = played.then().check("K_1 has(2, weapon)", count=True)
    found = played.check("K_1 has(2, weapon)", count=True)
    assert (found.count, found.total) == (wanted.count, wanted.total) and "private shows" in found.method


def test_common_knowledge_without_the_random_walk():
    class Round(games.CardGame):
        def rules(self, sizes):
            for player, other in "12", "13", "21", "23", "31", "12", "13", "32":
                yield games.Show(player, other)

    verdicts = Counter()
    for game in Round("a b c d e", [2, 1, 1]), small_games.SMALL["gossip"], small_games.SMALL["cluedo"]:
        whole = games.play(game, 1, agents="random")
        for played in map(whole.at_turn, range(1, min(whole.turn, 8) + 1)):
            engine = PrivateShows(Question(history_of(played)))
            claims = {(card, place): card in played.hands[place] for card, place in history_of(played).spots()}
            with mock.patch.object(reaching, "_WALK", 0):
                found = engine.are_common(claims)
            formulas = {
                (card, place): f"C {'~' * (not true)}has({place}, {card})" for (card, place), true in claims.items()
            }
            model, public = played.model(*formulas.values(), reduce=False), engine.chances(None)
            assert found == {spot: model.holds(formula) for spot, formula in formulas.items()}
            verdicts.update((found[spot], public.get(spot, 0) == true) for spot, true in claims.items())
    assert verdicts[False, False] and verdicts[True, False] and verdicts[True, True]


def test_the_next_engine_takes_what_this_one_refuses():
    played = games.play(small_games.SMALL["gossip"], 1)
    assert played.check("K_1 has(2, A)", reduce=False).method == "private moves, every history"


def test_the_command_ranks_for_a_view_or_for_a_player_of_a_record(kripke):
    played = games.play("cluedo", 1).at_turn(8)
    played.save("game.json")
    played.view(1).save("view.json")
    best = [{"suggestion": "peacock revolver kitchen", "bits": 0.993}]
    assert kripke("cluedo", "suggest", "view.json", "--top", "1", "--json").json["suggestions"] == best
    assert kripke("cluedo", "suggest", "game.json", "--player", "1", "--top", "1", "--json").json["suggestions"] == best
    assert "--player" in kripke("cluedo", "suggest", "game.json").err
    assert "view of player 1" in kripke("cluedo", "suggest", "view.json", "--player", "2").err


def test_since_when_is_what_asking_at_every_turn_gives():
    played = games.play("cluedo", 2, agents="random")
    with mock.patch.object(PrivateShows, "supports", return_value=None):
        wanted = played.then().knows(1).cells
    assert played.knows(1).cells == wanted and len({cell.since for cell in wanted["1"].values()}) > 5


@pytest.mark.parametrize(
    "written", ["Dr. Orchid with the Lead-Pipe in the dining_room", "white; Lead Pipe; Dining Room"]
)
def test_a_suggestion_as_people_write_it(written):
    assert record().then(written).moves[0].cards == ("white", "pipe", "dining")


def test_a_misspelt_name_is_named_whole():
    with pytest.raises(IllegalMove, match="'Profesor Plum'; the nearest is 'professor plum'"):
        record().then("Profesor Plum, rope, hall")


def test_a_record_of_a_users_own_cluedo_is_not_taken_for_the_built_in_one(kripke):
    done = kripke("check", {"game": "cluedo", "hands": HANDS, "moves": ["plum pipe hall", "pipe"]}, "true")
    assert done.status == 2 and "--game" in done.err


def test_a_probability_by_itself_gives_its_value(kripke):
    document = record({"by": 1, "suggest": "plum pipe hall"}).to_dict()
    assert kripke("check", document, "P_1(has(stock, plum))").out.startswith("3/13   P_1(")
    assert kripke("check", document, "P_1(K_2 has(2, pipe))", "--json").json["results"][0]["value"] == "1"


def test_once_the_envelope_is_known_the_advice_is_to_accuse():
    assert record({"by": 3, "suggest": "scarlet wrench billiard"}).suggestions(3).caption.endswith("wrench billiard")
