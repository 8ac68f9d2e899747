"""Time in games: every method against the textbook's tree, laws at full size, and the classics."""

from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from math import inf
from pathlib import Path
from random import Random
from unittest import mock

import pytest
from hypothesis import settings

import games
import viz
from formulas import AF, AG, AX, EF, EG, EU, EX, H, K, M, O, P, Y, any_of, atom, parse, var
from formulas import syntax as s
from games.temporal import asking, inquiry, lines
from games.temporal.notes import Noted
from games.temporal.promises import keeps_promise
from kripke import InputError, Model, Refusal, memory_limit, time_limit, valid
from tests import small_games
from tests.test_cli import cases
from tests.textbook_time import random_formula, record_at, tree_of

SEEDS = range(settings().max_examples // 12)
FACTS = [atom("p"), atom("q"), var("x") > 0]


class Maze(games.Game):
    """Random rooms with random doors. With `circles`, play may go on for ever."""

    players, atoms, trial_games = ("a", "b", "c"), ("p", "q"), 0
    move_limit = 50  # the random games that look for atoms run this long

    def __init__(self, seed, circles=False):
        random, rooms = Random(seed), range(6)
        self._doors = {
            room: {
                door: random.choice(rooms if circles else rooms[room + 1 :]) for door in "lmr"[: random.randint(1, 3)]
            }
            for room in rooms[:-1]
        } | {rooms[-1]: {}}
        self._movers = [random.choice([games.CHANCE, "a"]) for _ in rooms]
        self._facts = [
            {"p": random.random() < 0.5, "q": random.random() < 0.3, "x": random.randint(0, 2)} for _ in rooms
        ]
        self._sights = {(room, door, who): random.choice("..!") for room in rooms for door in "lmr" for who in "abc"}

    def start(self):
        return 0

    def turn(self, state):
        return [self._movers[state]] if self._doors[state] else []

    def moves(self, state, mover):
        return list(self._doors[state])

    def odds(self, state, move):
        return ord(move) % 3 + 1

    def after(self, state, move):
        return self._doors[state][move]

    def sees(self, state, move, player):
        return player and self._sights[state, move, player]

    def payoffs(self, state):
        return {}

    def facts(self, state):
        return self._facts[state]


def maze_tree(game, depth):
    return tree_of(game, depth, lambda state, name, _: game.facts(state)[name])


def check_reason(found, record, tree, world):
    """Every claim is true, and every line and step is real."""
    assert found.holds == (world in tree.where(found.formula))
    if isinstance(found.formula, s.Announcement | s.Update):
        return
    names = {name_at(record.game, tree, w): w for w in tree.worlds if found.chain or found.line}
    for agents, name in found.chain:
        before, world = world, names[name]
        assert world in tree.pooled(agents, before)
    for moment in found.line:
        before, world = world, names[moment.world]
        assert world in (tree.past(before) if isinstance(found.formula, s.Past) else tree.children[before])
    if found.line and isinstance(found.formula, s.Future) and not found.because:
        assert found.play.moves == tree.moves[world]
    for part in found.because:
        check_reason(part, record, tree, world)


def name_at(game, tree, world):
    return " / ".join(map(game.move_name, tree.moves[world])) or "start"


@contextmanager
def only_by_asking():
    """As with a full deck: what players allow cannot be listed."""
    with (
        mock.patch.object(inquiry.Inquiry, "_listed_witness"),
        mock.patch("games.temporal.scenes.Scenes._advance") as advance,
    ):
        advance.side_effect = Refusal("too many")
        yield


@pytest.mark.parametrize("case", cases("temporal"))
def test_expected_answers(kripke, case):
    results = kripke("check", case["file"], *case["formulas"], "--json").json["results"]
    assert [result["holds"] for result in results] == case["holds"]


@pytest.mark.parametrize("circles", [False, True])
def test_any_game_against_the_textbook(circles):
    for seed in SEEDS:
        game, random = Maze(seed, circles), Random(seed)
        tree = maze_tree(game, 5)
        for _ in range(4):
            formula = random_formula(random, game.players, FACTS, 4, 2 if circles else inf)
            world = random.choice([w for w in sorted(tree.worlds) if not circles or tree.turn[w] <= 3])
            record, true = record_at(game, tree, world), tree.where(formula)
            check_reason(record.explain(formula), record, tree, world)
            peers = {w for w in tree.worlds if tree.turn[w] == tree.turn[world]}
            for situation in record, games.load(game).at_turn(record.turn):
                assert (situation.count(formula), situation.where(formula).count) == (len(true & peers),) * 2
                assert situation.probability(formula) == tree.mass(true & peers) / Fraction(tree.mass(peers))


def test_where_plays_go_round_in_circles_no_bound_is_a_large_one():
    """Probabilities and C need not repeat, and may be refused."""
    answered = 0
    for seed in SEEDS:
        game, random = Maze(seed, circles=True), Random(seed)
        record = game.record()
        for _ in range(5):
            f, g = (random_formula(random, game.players, FACTS, 2, inf) for _ in range(2))
            try:
                with memory_limit("2MB"), mock.patch.object(lines, "_FIRST_DIVE", 2):
                    verdicts = [record.holds(each(f)) for each in (AF, AG, EF, EG)]
                    assert verdicts == [record.holds(each(f, within=60)) for each in (AF, AG, EF, EG)]
                    assert record.holds(EU(f, g).iff(g | (f & EX(EU(f, g)))))
                answered += 1
            except Refusal:
                pass
    assert answered > 3 * len(SEEDS)


@cache
def card_tree(name, depth):
    game = small_games.SMALL[name] if name in small_games.SMALL else games.ZwartePieten(3, cards="AS AH KS KH QS QH JS")

    def value(state, kind, args):
        held = sum(card in game.deck.matching(args[1]) for card in state.hands.get(args[0], ()))
        return held if kind == "count" else held > 0

    return game, tree_of(game, depth, value)


def card_facts(game, random):
    names = [*random.sample(game.deck.cards, 2), random.choice(game.deck.cards)[0]][
        : 3 if len(game.kinds) < len(game.deck.cards) else 2
    ]
    return [atom("has", random.choice(game.players), name) for name in names] + [var("count", "2", names[-1]) == 1]


@pytest.mark.parametrize(("name", "depth"), [("pairs", 4), ("two pass", 2), ("tricks", 2), ("medley", 2)])
@pytest.mark.parametrize("way", ["listing", "asking"])
def test_card_games_against_the_textbook(name, depth, way):
    (game, tree), answered, random = card_tree(name, depth), 0, Random(1)
    for _ in SEEDS:
        world = random.choice([w for w in sorted(tree.worlds) if tree.turn[w] < depth or random.random() < 0.1])
        facts, ahead = card_facts(game, random), min(depth - tree.turn[world], 2)
        formula = K(random.choice(game.players), random_formula(random, game.players, facts, 2, ahead))
        formula = random.choice([formula, formula.operand, O(formula)])
        record, true = record_at(game, tree, world), tree.where(formula)
        with (
            only_by_asking()
            if way == "asking"
            else mock.patch.object(asking.Asking, "_asked", side_effect=AssertionError)
        ):
            try:
                assert record.holds(formula) == (world in true), formula
                answered += 1
            except Refusal:
                assert way == "asking"
    assert answered > 0.6 * len(SEEDS)


@pytest.mark.parametrize(("name", "depth"), [("pairs", 4), ("two pass", 2)])
def test_notes_on_rows_against_the_textbook(name, depth):
    (game, tree), random = card_tree(name, depth), Random(2)
    for _ in SEEDS:
        world, facts = (
            random.choice([w for w in sorted(tree.worlds) if tree.turn[w] == depth - 1]),
            card_facts(game, random),
        )
        facts = [*facts, random_formula(random, game.players, facts, 2, 1, knowing=False, back=False)]
        inside, agent = random_formula(random, game.players, facts, 3, 0), random.choice(game.players)
        record = record_at(game, tree, world)
        history = games.records.record.history_of(record)
        assert Noted.of(history, P(agent, O(inside))).value() == tree.values(P(agent, O(inside)))[world], inside
        if world in tree.where(M(agent, H(inside))):
            moves = Noted.of(history, ~s.Distributed((agent,), ~H(inside))).witness().moves
            assert moves in [tree.moves[w] for w in tree.successors[agent][world] & tree.where(H(inside))]


def test_the_future_of_the_table_tells_kinds_apart():
    record = games.ZwartePieten(3, cards="AS AH KS KH QS QH JS").record(hands="AS KS JS | AH QS | QH KH")
    for rank in "KQ":
        term = P("3", EX(atom("has", "table", rank)))
        assert Noted.of(games.records.record.history_of(record), term).value() == record.value(term) == Fraction(2, 3)
    full = games.play("zwarte-pieten", seed=1).at_turn(3)
    assert full.holds("P_4(EX count(table, 9) = 4) = 0 & P_4(EX count(table, K) = 4) = 179/337")


def test_a_subclass_that_replaces_a_method_drops_a_promise():
    class Steady(games.Agent):
        goes_by_facts = True

        def odds(self, moves):
            return ["wait" if self.is_tired() else moves[0]]

        def is_tired(self):
            return False

    class Tiring(Steady):
        def is_tired(self):
            return len(vars(self).get("_seen_so_far", ())) > 12

    game = games.load("bit-transmission")
    assert game.assume(Steady).holds("AG EF received") and not game.assume(Tiring).holds("AG^8 EF^2 received")

    class Hurried(games.OldMaid):
        def continues_turn(self, state):
            return len(state.hands["1"]) > 1

    doubtful = games.OldMaid()
    doubtful.memoryless = False
    assert [keeps_promise(each, "memoryless") for each in (games.OldMaid(), Hurried(), doubtful)] == [1, 0, 0]


@pytest.mark.parametrize("seen", [False, True])
def test_histories_are_not_listed_where_the_end_of_a_turn_is_hidden(seen):
    class Uneven(Maze):
        def __init__(self):
            super().__init__(0)
            self._doors = {0: {"l": 1, "r": 2}, 1: {"l": 3}, 2: {"l": 3}, 3: {}}

        def continues_turn(self, state):
            return state == 1

        def sees(self, state, move, player):
            return move if seen and player else None

    record, everything = Uneven().record(["r"]), games.load(Uneven()).at_turn(1)
    with pytest.raises(Refusal, match="not public when a turn"):
        record.count("O true")
    if seen:
        assert record.holds("K_a Y true") and everything.count("K_a true") == 2
    else:
        for ask in lambda: record.holds("K_a Y true"), lambda: everything.holds("K_a p"):
            with pytest.raises(Refusal, match="cannot tell whether a turn"):
                ask()


def test_a_strategy_restricts_the_plays():
    class Left(games.Agent):
        def odds(self, moves):
            return {move: 3 - place for place, move in enumerate(moves[:2])}

    class Seen(Maze):
        def turn(self, state):
            return ["a" if state == 0 else games.CHANCE] if self._doors[state] else []

    def choices(game, state):
        odds = (
            Left.odds(None, game.moves(state, "a"))
            if state == 0
            else {m: game.odds(state, m) for m in game.moves(state, "")}
        )
        return [(move, Fraction(weight, sum(odds.values()))) for move, weight in odds.items()]

    for seed in SEEDS:
        game, random = Seen(seed), Random(seed)
        tree = tree_of(game, 5, lambda state, name, _, game=game: game.facts(state)[name], choices)
        formula, world = random_formula(random, game.players, FACTS, 4, inf), random.choice(sorted(tree.worlds))
        assert record_at(game, tree, world).assume(Left).holds(formula) == (world in tree.where(formula))
        assert games.load(game).assume(Left).holds(formula) == (0 in tree.where(formula))


@pytest.mark.parametrize(
    ("name", "turn", "card"), [("zwarte-pieten", 7, "QS"), ("ezelen", 3, "AS"), ("kwartet", 12, "a1")]
)
def test_laws_with_the_full_deck(name, turn, card):
    record, f = games.play(name, seed=1, agents="random").at_turn(turn), atom("has", "2", card)
    timeline = record.timeline(f, K("1", f))
    assert record.holds(O(K("1", f))) == any(timeline[K("1", f)]) <= record.holds(K("1", O(f)))
    assert record.holds(K("2", O(f))) == record.holds(O(f)) == any(timeline[f])
    once, now, before = (record.value(P("1", each)) for each in (O(f), f, Y(O(f))))
    assert once == now + before - record.value(P("1", f & Y(O(f)))) and record.value(P("1", H(~f))) == 1 - once
    assert once == record.value(P("1", any_of(parse("Y " * back + str(f)) for back in range(turn + 1))))
    assert record.holds(M("1", O(f))) == (once > 0)
    if name == "zwarte-pieten":
        later = [record.then(move) for moves in record.legal.values() for move in moves]
        assert record.holds(EX(K("1", f))) == any(each.holds(K("1", f)) for each in later)
        assert record.value(P("1", AX(f))) == 1 - record.value(P("1", EX(~f))) <= record.value(P("1", EF(f, within=2)))


def test_the_coordinated_attack_never_reaches_common_knowledge():
    attack = games.load("coordinated-attack")
    assert attack.holds("AG ~C attack & EF E^8 attack & ~EF E^9 attack")
    assert attack.holds("AG (K_a K_b attack <-> delivered >= 2)")


def test_bit_transmission_is_safe_and_needs_a_fair_channel():
    protocol = games.load("bit-transmission").assume("protocol")
    assert protocol.holds("AG (acknowledged <-> K_sender Kw_receiver bit) & AG (received <-> Kw_receiver bit)")
    assert protocol.holds("AG EF acknowledged & AG (sending(sender) <-> ~acknowledged) & AG^12 ~C received")
    never = protocol.explain("AF Kw_receiver bit")
    assert not never and "for ever" in never.reason and "it is lost" in never.line[0].move
    assert games.load("bit-transmission").holds("EX H ~received & AG (Kw_receiver bit -> O received)")


def test_an_endless_game_is_answered_where_it_repeats():
    record = games.ZwartePieten(cards="AS AH KS KH JS", sizes=[2, 3]).record(hands="AS KS | AH KH JS")
    assert record.holds("AG (has(1, JS) -> K_1 O has(1, JS)) & EG count(table, A) = 0 & AG EF count(table, K) = 2")

    class Counting(games.ZwartePieten):
        def rules(self, sizes):
            return (yield from super().rules(sizes))

    endless = Counting(cards="AS AH KS KH JS", sizes=[2, 3]).record(hands="AS KS | AH KH JS")
    with memory_limit("3MB"), pytest.raises(Refusal, match=r"give a bound, as in AF\^3"):
        endless.holds("AG ~has(table, JS)")
    with time_limit(0.2), pytest.raises(Refusal, match="no answer within"):
        endless.holds("AG K_1 ~has(table, JS)")


def test_the_names_of_the_operators_stay_atoms_where_they_were():
    class Named(Maze):
        def facts(self, state):
            return {"Y": state == 0, "AG(p)": False, "p": True}

    record = Named(0).record()
    assert record.holds("Y & ~AG(p) & AG p & AF(p) & EX Y Y")
    assert not valid("AG(p) -> p") and parse("EF").name == "EF"
    assert games.load("war").holds("AF(terminal) & AG(~Y terminal)")
    with pytest.raises(InputError, match="needs a game"):
        Model.from_variables(["p"], {"a": []}).holds("AX p")
    with pytest.raises(Refusal, match="operators of time"):
        valid("AX p")


def test_time_goes_with_announcements_and_views():
    record = games.play("zwarte-pieten", seed=1).at_turn(3)
    assert record.at_turn(2).announce("has(2, QS)").holds("K_4 O has(2, QS) & AX K_4 Y has(2, QS) & ~Y K_4 has(2, QS)")
    assert record.view(1).check("O has(2, QS)").status == "known true"
    assert record.view(4).check("O has(2, QS)").probability == record.value("P_4(O has(2, QS))")
    assert not record.view(4).explain("O has(2, QS)")
    with pytest.raises(Refusal, match="inside an update"):
        record.holds("[! has(2, QS)] AX true")
    with pytest.raises(Refusal, match="news about time"):
        record.announce("O has(2, QS)")
    with pytest.raises(Refusal, match="one turn"):
        record.table("AX true")


def test_a_line_of_play_is_saved_replayed_and_drawn(kripke):
    answer = kripke(
        "check", "kuhn-poker", "EF K_ann holds(bob, king)", "--explain", "--play", "line.json", "--draw", "a.dot"
    )
    assert "turn 1: " in answer.out and "turn 1" in Path("a.dot").read_text("utf-8")
    assert games.load("line.json").holds("K_ann holds(bob, king)")
    assert kripke("replay", "line.json", "-o", "line.html", "--watch", "O K_ann holds(bob, king)").status == 0
    assert "no single line" in kripke("check", "kuhn-poker", "AF terminal", "--play", "line.json").err
    assert "kripke play zwarte-pieten" in kripke("check", "zwarte-pieten", "AX K_1 has(1, JS)").err
    assert "EF" in viz.draw(games.load("monty-hall").at_turn(1), "EF opened(2)").dot


def test_an_operator_with_brackets_is_read_in_a_term_too():
    record = games.play("zwarte-pieten", 1).at_turn(9)
    assert record.value("P_1(O(has(2, QS)))") == record.view(1).value("P_1(O(has(2, QS)))") == 1


def test_time_runs_on_after_an_announcement_from_another_world():
    told = games.play("zwarte-pieten", 1).at_turn(2).announce("has(2, QS)")
    assert told.holds("Y has(1, QS)", at=told.actual[0])


def test_notes_serve_a_program_that_asks_about_nobody():
    record, news = games.play("zwarte-pieten", 1).at_turn(3), "O has(2, QS)"
    for fact in "has(1, QS)", "has(2, QS)":
        assert record.holds(f"<! {news}> <(! has(1, JS))*> {fact}") == record.holds(fact)
