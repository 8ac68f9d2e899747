"""Nothing can list the histories of a full deck, but the laws of logic can still be checked there.

Each side of a law is asked by itself, and by whichever method the planner picks. Half of the questions are starved of
memory at first, so that they go to the bounds. KRIPKE_SEEDS=100 tries more positions.
"""

import os
import re
from collections import Counter
from random import Random
from unittest import mock

import pytest
from hypothesis import settings

import games
from formulas import C, D, E, K, Kw, M, P, after, all_of, any_of, atom, parse, var
from games.cards.history import atom_at
from games.knowledge import bounds, planner
from games.knowledge.contract import Question
from games.knowledge.private_moves.engine import PrivateMoves
from games.knowledge.search.searching import Search
from games.records.record import history_of
from kripke import Refusal, memory_limit
from tests.small_games import Talkative, Tricks

SEEDS = range(int(os.environ.get("KRIPKE_FIRST_SEED", 0)), int(os.environ.get("KRIPKE_SEEDS", 1)))
BRIDGE = [rank + suit for rank in "AKQJT98765432" for suit in "SHDC"]
GAMES = {
    "zwarte-pieten": games.ZwartePieten(),
    "old-maid": games.OldMaid(3),
    "ezelen": games.Ezelen(),
    "dou-dizhu": games.DouDizhu(),
    "crew": games.Crew(4),
    "crew of five": games.Crew(5),
    "tricks": Tricks(BRIDGE, [13] * 4),
    "cluedo": games.Cluedo(4),
    "cluedo of six": games.Cluedo(6),
    "kwartet": games.Kwartet(4),
    "hanabi": games.Hanabi(3),
    "hanabi of five": games.Hanabi(5),
}
# Swaps of suits that change no rule. The jack of spades and the cards that are left out must stay.
FRENCH = {"H": "D", "D": "H", "hearts": "diamonds", "diamonds": "hearts"}
COLOURS = {"B": "G", "G": "B", "blue": "green", "green": "blue"}
SWAPS = {
    **dict.fromkeys(["zwarte-pieten", "ezelen", "tricks"], (FRENCH, r"(?<=\b[2-9TJQKA])[HD]\b|hearts|diamonds")),
    **dict.fromkeys(["crew", "hanabi"], (COLOURS, r"\b[BG](?=\d)|blue|green")),
    "cluedo": ({"plum": "white", "white": "plum", "hall": "study", "study": "hall"}, "plum|white|hall|study"),
    "kwartet": ({"a": "b", "b": "a"}, r"\b[ab](?=\d|\))"),
}


def position(name, random):
    if name == "bridge":
        cards = random.sample(BRIDGE, 52)
        return games.Deal([cards[seat::4] for seat in range(4)])
    sensible = name.startswith(("cluedo", "hanabi"))  # at random, these games end at once
    record = games.play(GAMES[name], random.getrandbits(32), agents=() if sensible else Talkative)
    latest = 1 if name == "ezelen" else record.turn * 3 // 4
    return record.at_turn(random.randint(0, min(latest, record.turn)))


class Asker:
    def __init__(self, situation, random):
        self.situation, self.random, self.methods = situation, random, Counter()

    def __call__(self, formula):
        """True, false, or None for a refusal."""
        starved = mock.patch.object(planner, "QUICK", self.random.choice([0, planner.QUICK]))
        try:
            with memory_limit("100MB"), starved:
                verdict = self.situation.check(formula)
        except Refusal:
            self.methods["refused"] += 1
            return None
        self.methods[verdict.method] += 1
        return verdict.holds

    def same(self, *formulas):
        assert len({self(formula) for formula in formulas} - {None}) <= 1, (self.situation.actual, formulas)

    def implies(self, *formulas):
        """Each implies the next."""
        answers = [answer for answer in map(self, formulas) if answer is not None]
        assert answers == sorted(answers), (self.situation.actual, formulas)


def claims(situation, random):
    """Three true statements about three hands, each spelled in two ways."""
    hands = dict(part.split(": ") for part in situation.actual[0].partition(" (")[0].split(" | ") if ": " in part)
    deck = situation.game.deck if isinstance(situation, games.Record) else GAMES["tricks"].deck
    found = []
    for player in random.choices([player for player in situation.agents if player in hands], k=3):
        hand = hands[player].split()
        name = random.choice([*(name for name in deck.groups if deck.groups[name] & set(hand)), *hand[:2]])
        other, count = random.choice(deck.pack), var("count", player, name)
        held = sum(card in deck.matching(name) for card in hand)
        options = [(count > 0, atom("has", player, name)), (count >= held, ~(count + 0 < held))]
        options += [(count <= held, count * 2 < 2 * held + 1)]
        if isinstance(situation, games.Record) and situation.game.ordered_hands:
            slot = random.randrange(len(hand))
            cards = deck.matching(
                group := random.choice([name for name in deck.groups if hand[slot] in deck.groups[name]])
            )
            options = [
                (
                    atom("card", player, slot + 1, group),
                    any_of(atom("card", player, slot + 1, c) for c in sorted(cards)),
                )
            ]
        if other not in hand:
            options.append((~atom("has", player, other), var("count", player, other) == 0))
        found.append(random.choice(options))
    return found


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", [*GAMES, "bridge"])
def test_the_laws_of_s5_and_respellings(name, seed):
    random = Random(f"{name} {seed}")
    ask = Asker(situation := position(name, random), random)
    a, b, c = random.sample(situation.agents, 3)
    spelled, respelled = zip(*claims(situation, random), strict=True)
    p, join = spelled[0], random.choice([all_of, all_of, any_of])
    f, g = join(spelled), join(respelled)

    assert ask(f)
    ask.implies(C(f), K(a, K(b, K(c, f))), K(a, K(b, f)), K(a, f), D(f, group=[a, b]), f, M(a, f), M(a, M(b, f)))
    ask.implies(K(a, K(b, K(c, all_of(spelled)))), K(a, spelled[1]))
    ask.same(K(a, K(b, K(c, f))), K(a, K(b, K(c, g))), ~M(a, M(b, M(c, ~f))))
    ask.same(K(a, K(b, p)), K(a, K(a, K(b, p))), M(a, K(a, K(b, p))), P(a, K(b, p)) == 1, K(a, P(b, p) == 1))
    ask.same(K(a, Kw(b, p)), K(a, K(b, p) | K(b, ~p)), ~M(a, M(b, p) & M(b, ~p)))
    ask.same(C(M(b, p), group=[a], star=True), M(b, p) & K(a, M(b, p)), C(M(b, p), group=[a]))
    ask.same(E(f, group=[a, b]), K(a, g) & K(b, g))
    ask.same(after(p, K(a, K(b, spelled[1]))), K(a, p.implies(K(b, p.implies(spelled[1])))))
    assert ask.methods["refused"] < ask.methods.total() * 2 / 3


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", SWAPS)
def test_renaming_suits_changes_nothing(name, seed):
    random = Random(f"{name} {seed} renamed")
    record = position(name, random)
    swaps, suit = SWAPS[name]

    def renamed(thing):
        return re.sub(suit, lambda found: swaps[found[0]], thing)

    document = eval(renamed(repr(record.to_dict())))
    other = record.game.record(**{key: value for key, value in document.items() if key != "settings"})
    a, b = random.sample(record.agents, 2)
    (p, _), (q, _), _ = claims(record, random)
    with memory_limit("200MB"):
        for term in P(a, p), P(a, p & q), P(b, p | ~q):
            assert record.value(term) == other.value(renamed(str(term)))
    for formula in K(a, M(b, p & q)), K(a, K(b, p | q)), C(p | q):
        assert len({Asker(record, random)(formula), Asker(other, random)(parse(renamed(str(formula))))} - {None}) <= 1


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", GAMES)
def test_the_panel_agrees_with_p(name, seed):
    random = Random(f"{name} {seed} panel")
    record = position(name, random)
    chances = record.chances(player := random.choice(record.agents))
    for card, place in random.sample(sorted(chances), min(len(chances), 3)):
        assert chances[card, place] == record.probability(atom_at((card, place)), agent=player)
    if not record.game.deck.copies:
        for place in record.agents:
            assert sum(chance for (_, where), chance in chances.items() if where == place) == len(record.hands[place])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["crew", "tricks"])
def test_one_engine_against_another(name, seed):
    random = Random(f"{name} {seed} engines")
    record = games.play(GAMES[name], seed, agents=Talkative)
    record = record.at_turn(random.randint(0, 1))  # later, the private engine has too many sets of cards to keep apart
    a, b = random.sample(record.agents, 2)
    (p, _), (q, _), _ = claims(record, random)
    one_card = atom("has", b, record.hands[b][0])  # which is always in its reach
    formulas = [P(a, f) == record.value(P(a, f)) for f in (p, q, p & q, one_card)]
    formulas += [K(a, M(b, ~p)), K(a, K(b, p | q))]
    public = list(map(Asker(record, random), formulas))
    with mock.patch.object(planner, "engines", return_value=[PrivateMoves]):
        private = list(map(Asker(record, random), formulas))
    compared = [pair for pair in zip(public, private, strict=True) if None not in pair]
    assert compared and all(one == other for one, other in compared)


def test_counts_against_a_number_in_the_forgetful_model():
    hands = [
        "B2 B7 G4 G7 G9 P3 P6 P7 Y1 Y9", "B6 B8 G1 P4 P5 R1 R3 Y2 Y5 Y8",
        "B4 B9 G5 G6 P1 P8 P9 Y3 Y4 Y7", "B1 B3 B5 G2 G3 G8 P2 R2 R4 Y6",
    ]  # fmt: skip
    record = games.Crew().record(hands=hands)
    with mock.patch.object(planner, "QUICK", 0):
        assert not record.holds("K_1 K_2 K_3 (count(1, green) > 0 & count(2, blue) > 0 & count(3, pink) > 0)")
        assert record.holds("M_1 M_2 M_3 (count(1, green) = 0 | count(2, blue) = 0 | count(3, pink) = 0)")


@pytest.mark.parametrize("turn", [2, 3])
def test_the_search_against_unfolding_in_ezelen(turn):
    record, random = games.play("ezelen", turn, agents="random").at_turn(turn), Random(turn)
    for _ in range(max(settings().max_examples // 75, 2)):
        outer = random.randint(1, 4)
        fact = f"has({random.randint(1, 4)}, {random.choice('AKQJ')})"
        formula = record.read(f"K_{outer} {random.choice(['M', '~Kw'])}_{outer % 4 + 1} {fact}")
        engine = PrivateMoves(Question(history_of(record), [formula]))
        assert Search(engine).decide().holds == bounds.holds(engine.unfolded(), formula)


def test_deep_questions_late_in_ezelen():
    record = games.play("ezelen", 20).at_turn(15)
    held = record.hands["1"][0]
    assert record.holds(f"K_1 M_3 has(1, {held}) <-> ~M_1 K_3 ~has(1, {held})")
    assert record.holds("K_1 K_2 (M_3 has(4, AS) | K_3 ~has(4, AS))") and record.holds("C count(4, A) < 4")
    assert record.holds("K_1 K_2 (K_3 ~has(4, A) -> K_3 K_3 ~has(4, AS))")
    reason = record.explain("C ~Kw_1 has(4, AH)")
    here = record
    for (agent,), world in reason.chain:
        assert here.seen_by(agent) == (here := record.at(world)).seen_by(agent)
    assert not reason.holds and here.probability("has(4, AH)", agent=1) in (0, 1)


def test_a_refusal_says_what_the_search_tried():
    record = games.play("ezelen", 20).at_turn(10)
    with memory_limit("100MB"), pytest.raises(Refusal, match=r"no counterexample in \d+ histories.*--max-memory"):
        record.holds("K_1 ~Kw_2 has(4, A) | K_1 K_3 (P_2(has(4, AS)) != 1/977)")


def test_nested_features_and_common_knowledge_in_the_first_trick():
    cards = games.play("dou-dizhu", 2).at_turn(4)
    assert cards.holds("K_1 M_2 beats(3, 44JJJ) <-> P_1(K_2 ~beats(3, 44JJJ)) = 0")
    for formula in "K_1 ~Kw_2 bomb(3)", "C ~Kw_1 bomb(2)":
        reason = cards.explain(formula)
        knower, place = ("2", 3) if formula[0] == "K" else ("1", 2)
        assert not reason.holds and cards.at(reason.chain[-1].world).probability(f"bomb({place})", agent=knower) in (
            0,
            1,
        )
    crew, f = games.play("crew", 1).at_turn(0), "~Kw_1 count(3, blue) >= 2 | count(4, green) = 1 | has(2, pink)"
    assert not crew.at(crew.explain(f"C ({f})").chain[-1].world).holds(f)


def test_a_very_deep_formula_is_refused_like_any_other():
    deep = "K_1 M_2 M_3 has(1, AS)"
    for number in range(700):
        deep = f"(has(1, AH) {'&' if number % 2 else '->'} {deep})"
    with memory_limit("20MB"), pytest.raises(Refusal, match="--max-memory"):
        games.play("ezelen", 20).at_turn(4).check(deep)
