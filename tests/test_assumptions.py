"""Known strategies, conventions and announcements within play, against weighted listing and at full size."""

import json
import pickle
import random
from collections import Counter, namedtuple
from fractions import Fraction
from unittest import mock
from zlib import crc32

import pytest
from hypothesis import strategies as st

import games
import viz
from formulas import C, atom, var
from games.knowledge import bounds, planner, premises
from games.knowledge.contract import Question
from games.knowledge.played_out.engine import PlayedOut
from games.records.record import history_of
from games.views.view import stand_in
from kripke import InputError, Refusal
from kripke.truth import Listed
from tests import assumed_games, strategies
from tests.assumed_games import Quirky
from tests.conftest import given
from tests.small_games import SMALL, Monty, atom_at

HONEST = "pass means ~beats({mover}, {last})"
THREE = games.Ezelen(3, cards="AH AD AC KH KD KC QH QD QC")
positions = st.deferred(lambda: st.sampled_from(assumed_games.every_position()))


@st.composite
def asked(draw, operators=strategies.EVERYTHING):
    position = draw(positions)
    game, profile = position.record.game, history_of(position.record).premises.profile
    holdings = st.tuples(st.sampled_from(game.players), st.sampled_from([*dict.fromkeys(game.deck.pack)]))
    variables = [var("count", *each) for each in draw(st.lists(holdings, min_size=1, max_size=3))]
    atoms = [each > 0 for each in variables]
    if profile and draw(st.booleans()):
        atoms, variables = [*atoms, atom("glad", "2")], [*variables, var("luck", "1")]
    formula = draw(strategies.formulas(game.players, atoms, variables, operators, 3))
    return position.at(draw(st.sampled_from(list(position.worlds)))), position.record.read(formula)


def test_every_engine_agrees_with_weighted_listing():
    used = Counter()

    @given(asked())
    def agrees(case):
        position, formula = case
        model, true = position.model, position.model.where(formula)
        question = Question(history_of(position.record), [formula])
        assert position.record.holds(formula) == position.holds(formula)
        for engine in (each for each in planner.engines(question.history) if each.objection(question) is None):
            found = Listed(engine(question).whole(), formula)
            assert (found.holds, found.count()) == (position.holds(formula), len(true))
            assert found.probability() == Fraction(model.mass(true), model.mass(model.worlds))
            assert bounds.holds(engine(question).connected(), formula) == position.holds(formula)
            used[engine.name] += 1

    agrees()
    assert used.keys() >= {"enumeration", "played out", "public moves"}


def test_the_odds_of_the_panel_at_every_position():
    used = Counter()
    for record, model, worlds in assumed_games.every_position():
        seen = model.successors["1"][worlds[record.actual[0]]]
        used[planner.engine_for(Question(history_of(record))).name, bool(history_of(record).loose_clues)] += 1
        for card, place in history_of(record).spots():
            true = {world for world in seen if model.value(world, *atom_at(card, place))}
            assert record.chances("1").get((card, place), 0) == Fraction(model.mass(true), model.mass(seen))
    assert used.keys() >= {("public moves", True), ("private moves", False), ("played out", True)}


def test_a_view_finds_a_history_that_fits_the_premises_too():
    replaced = Counter()
    for record, *_ in assumed_games.every_position():
        view = record.view(2)
        assert view.chances() == record.chances(2)
        if stand_in(view).actual != stand_in(type(record)(record.game, record.opening, record.moves).view(2)).actual:
            replaced[planner.engine_for(Question(history_of(record))).name] += 1
    assert replaced.keys() >= {"enumeration", "played out", "public moves"}


def test_doing_without_the_premises_is_right_when_it_answers():
    verdicts = set()

    @given(asked(("and", "or", "K", "C", "Kw")) | asked(("and", "or", "M", "not")))
    def agrees(case):
        position, drawn = case
        for formula in drawn, ~drawn:
            question = Question(history_of(position.record), [formula])
            if found := premises.by_doing_without(question, lambda each: planner.structure(each, local=True)):
                verdicts.add(holds := bounds.holds(found, formula))
                assert holds == position.holds(formula)

    agrees()
    assert verdicts == {True, False}


@given(asked(("not", "K", "M", "C")))
def test_a_reason_leads_through_histories_that_the_premises_allow(case):
    position, formula = case
    reason, here = position.record.explain(formula), position.worlds[position.record.actual[0]]
    assert reason.holds == position.holds(formula)
    for agents, world in reason.chain:
        assert all(position.worlds[world] in position.model.successors[agent][here] for agent in agents)
        here = position.worlds[world]


# Ezelen at full size


@pytest.fixture(scope="module")
def collectors():
    return games.play("ezelen", seed=1).assume("collector")


def test_known_odds_among_all_deals(kripke):
    record = {"game": "ezelen", "hands": ["AD KD QC JS", "AS AC KS KC", "QH QD JD JC", "AH KH QS JH"]}
    record["moves"] = [["KD", "KS", "JD", "KH"]]
    found = kripke("check", record, "P_3(has(4, AH))", "P_2(collects(4, A))", "--assume", "collector").out
    assert found.split()[0] == "927/4456" and "109/412" in found and "everyone plays as collector" in found


def test_known_odds_with_noise():
    moves = [["KC", "KH", "KD"], ["KD", "KC", "KH"], ["AD", "AC", "AH"], ["AH", "AD", "AC"]]
    record = THREE.record(moves, hands=["AD KC QH", "AC KH QD", "AH KD QC"]).assume("collector", noise=0.1)
    assert record.probability("collects(1, K)", agent=2) == Fraction(1719275152, 1818400389)


def test_even_choices_may_take_the_weights_past_a_machine_word():
    class Leaning(games.Agent):
        def odds(self, moves):
            return dict.fromkeys(moves, 1) | {moves[0]: 10**15}

    record = THREE.record([["KC", "KH", "KD"]], hands=["AD KC QH", "AC KH QD", "AH KD QC"])
    odds = record.assume([Leaning, "random", "random"]).chances(None)
    assert sum(odds["AH", player] for player in "123") == 1


def test_laws_at_full_size(collectors):
    record, f = collectors.at_turn(3), atom("has", 3, "JS")
    assert sum(record.probability(f"collects(2, {rank})", agent=1) for rank in "AKQJ") == 1
    assert record.holds("Kw_2 collects(2, K) & K_1 Kw_2 collects(2, Q)")
    assert record.holds(f"K_1 M_2 {f} <-> P_1(P_2({f}) > 0) = 1")
    assert record.probability(f, agent=1) == record.chances(1)["JS", "3"]
    other = record.explain("K_1 ~has(2, JC)" if record.holds("M_1 has(2, JC)") else "K_1 has(2, QC)").chain[0].world
    assert record.at(other).probability(f, agent=1) == record.probability(f, agent=1)
    assert not record.holds(C(f))


def test_a_later_turn_goes_on_from_an_earlier_one(collectors):
    along = [collectors.at_turn(turn).chances(2) for turn in range(collectors.turn + 1)]
    assert along[-1] == games.play("ezelen", seed=1).assume("collector").chances(2)


def test_what_holds_without_the_strategy_needs_no_listing(collectors):
    heard = collectors.at_turn(2).announce("has(3, KS)").then()
    with mock.patch.object(PlayedOut, "unfolded", side_effect=Refusal("too large")):
        record = collectors.at_turn(1)
        assert premises.WITHOUT in record.check("K_1 has(2, KS)").method
        assert "even without" in str(record.explain("K_1 has(2, KS)"))
        with pytest.raises(Refusal, match="too large"):
            record.holds("K_1 has(2, AC)")
        assert "at most the facts about single hands" in str(heard.explain("K_1 has(3, KS)"))


def test_noise_leaves_every_history_possible():
    record = games.play("ezelen", seed=1).assume("collector", noise="1/10")
    assert record.check("M_1 has(3, JC)").method.startswith("private moves")


def test_a_reason_says_that_the_strategy_ruled_a_history_out():
    record = games.Ezelen(3).record([["KS", "QS", "QH"]], hands=["AD KS QD", "KH KD QS", "AS AH QH"])
    reason = record.assume("collector").explain("K_1 ~collects(3, Q)")
    assert "ruled that out for 1: there, 3 chose QH, where collector chooses AS" in str(reason)


# Strategies of one's own


class Asking(games.Agent):
    """Passes a card that the next player is not known to lack a partner for, if it can."""

    def odds(self, moves):
        return self.liked(self.view, self.player, moves)

    @staticmethod
    def liked(situation, player, moves):
        other = int(player) % 3 + 1
        return [card for card in moves if situation.holds(f"P_{player}(has({other}, {card[0]})) < 2/3")] or moves


class Circular(Asking):
    """The same, knowing that everyone plays so."""

    def odds(self, moves):
        return self.liked(self.view.assume(Circular), self.player, moves)


class Passing(games.CardGame):
    def rules(self, sizes):
        for giver, receiver in "12", "23", "31":
            yield games.Pass({giver: receiver})


@pytest.mark.parametrize("strategy", [Asking, Circular])
def test_a_strategy_that_asks_what_it_knows(strategy):
    """Whole records stand in for the views, one round after another."""
    game = Passing("AS AH AD KS KH", [2, 1, 1])
    lines = {game.record(hands=[hand for _, hand in deal.hands][:3]): 1 for deal in game.moves(game.start(), "chance")}
    for mover in game.players:
        longer = {}
        for record, weight in lines.items():
            liked = strategy.liked(
                record.assume(Circular) if strategy is Circular else record, mover, record.legal[mover]
            )
            longer |= {record.then(card): weight * Fraction(1, len(liked)) for card in liked}
        lines = longer
        real = max(lines, key=lambda record: crc32(record.actual[0].encode()))
        near = {record: weight for record, weight in lines.items() if record.seen_by(3) == real.seen_by(3)}
        for card in game.deck.cards:
            share = sum(weight for record, weight in near.items() if card in record.hands["2"]) / sum(near.values())
            assert real.assume(strategy).probability(f"has(2, {card})", agent=3) == share
    assert len(lines) < 60 * 8


class Switcher(games.Agent):
    def odds(self, moves):
        return {1: 0.5, 2: Fraction(1, 2)}


def test_a_strategy_hears_who_spoke_though_the_words_are_the_same():
    class Talk(games.CardGame):
        def rules(self, sizes):
            for player in self.players:
                yield games.Say(player, ["yes", "no"], words=str)

    class Echo(games.Agent):
        last = None

        def see(self, events):
            self.last = getattr(events[0], "player", None)

        def odds(self, moves):
            return ["yes"] if self.last == "2" and self.view.holds("has(3, AS)") else moves

    record = Talk("AS KS QS", [1, 1, 1]).record(["yes"] * 3, hands="KS | QS | AS").assume(Echo)
    assert record.probability("has(3, AS)", agent=1) == Fraction(2, 3)


def test_a_strategy_keeps_equal_moves_of_two_types_apart():
    Hide, Guess = (namedtuple(name, "door") for name in ("Hide", "Guess"))

    class Typed(Monty):
        def turn(self, state):
            return [["host"], ["guest"], []][len(state)]

        def moves(self, state, mover):
            return [(Guess if state else Hide)(door) for door in (1, 2)]

        def sees(self, state, move, player):
            return move if player == self.turn(state)[0] else None

        def facts(self, state):
            return [type(move).__name__.lower() for move in state]

    assert Typed().record([Hide(1), Guess(1)]).assume("random").probability("guess", agent="host") == 1


def test_a_game_without_cards():
    record = Monty().record([2, 1, 3]).assume(Switcher)
    assert record.probability("car(2)", agent="guest") == Fraction(2, 3)
    with pytest.raises(InputError, match=r"move 2 .*guest chose 3, where Switcher chooses one of 1, 2"):
        Monty().record([2, 3, 1]).assume(Switcher)


def test_merlin_is_given_away_by_his_votes():
    record = games.play("avalon", seed=4).at_turn(7)
    odds = [record.assume(each).probability("merlin(1)", agent=2) for each in (None, "discreet", "candid")]
    assert odds == [Fraction(1, 3), Fraction(1, 3), Fraction(19683, 19711)]


def test_the_move_that_goes_against_a_strategy_is_named():
    record = games.play("ezelen", seed=1).at_turn(2)
    record = record.then([moves[-1] for moves in record.legal.values()])
    assert record.at_turn(2).assume("collector").holds("Kw_2 collects(2, K)")
    with pytest.raises(InputError, match=r"move 3 .* goes against the strategy: . chose .., where collector chooses"):
        record.at_turn(2).assume("collector").at_turn(3)


def agent(**methods):
    return type("Mine", (games.Ezelen.agents["collector"],), methods)


@pytest.mark.parametrize(
    ("strategy", "noise", "words"),
    [
        (agent(choose=lambda self, moves: moves[0]), 0, "only picks a move"),
        (agent(odds=lambda self, moves: [self.random.choice(moves)]), 0, "may not use self.random"),
        (agent(odds=lambda self, moves: {move: random.randrange(1, 10**9) for move in moves}), 0, "asked again"),
        (agent(odds=lambda self, moves: dict.fromkeys(moves, 1 / 3)), 0, "not exact"),
        (agent(odds=lambda self, moves: moves[0]), 0, "a list of moves or a table"),
        (agent(odds=lambda self, moves: ["2C"]), 0, "not a legal move"),
        (agent(odds=lambda self, moves: dict.fromkeys(moves, 0)), 0, "no move of 1 a chance"),
        (agent(odds=lambda self, moves: dict.fromkeys(moves, -1)), 0, "from 0 up"),
        ("collector", 1 / 3, "exact number"),
        ("collector", "3/2", "from 0 to 1"),
        (None, "1/10", "needs a strategy"),
        (HONEST, 0, "is a convention"),
    ],
)
def test_what_cannot_be_assumed(strategy, noise, words):
    with pytest.raises(InputError, match=words):
        games.play("ezelen", seed=1).assume(strategy, noise=noise)


def test_a_strategy_is_not_asked_where_it_would_have_no_move():
    class Proof(games.CardGame):
        def rules(self, sizes):
            yield games.Show("1", "2", among="A")

    record = Proof("AS AH KS", [1, 1, 1]).record(["AS"], hands="AS | AH | KS").assume("random")
    assert record.check("C has(1, A)", count=True).count == 4


@pytest.mark.parametrize("claim", "bcd")
def test_a_strategy_is_not_offered_a_rare_move_that_a_later_step_rejects(claim):
    class Boast(games.CardGame):
        def rules(self, sizes):
            if (yield games.Say("1", ["a", "b", "c", "d"])) == claim:
                yield games.Reveal("1", holds="AS", must_be=True)

    record = Boast("AS KS QS", [1, 1, 1]).record(["a"], hands="KS | QS | AS").assume("random")
    assert record.probability("has(1, AS)", agent=2) == Fraction(3, 7)  # 1/4 against 1/3


@pytest.mark.parametrize("claim", "bcd")
def test_a_rare_move_that_is_rejected_for_what_another_hand_holds_is_refused(claim):
    class Boast(games.CardGame):
        def rules(self, sizes):
            if (yield games.Say("1", list("abcdefgh"))) == claim and (yield games.Reveal("2", holds="AS")):
                yield games.Reveal("1", holds="AS", must_be=True)

    record = Boast("AS KS QS", [1, 1, 1]).record(["a"], hands="KS | QS | AS").assume("random")
    with pytest.raises(Refusal, match="depend on what 1 does not see"):
        record.probability("has(2, AS)", agent=1)


def test_a_card_may_pass_to_an_unseen_hand_while_deals_are_played_out():
    class Passing(games.CardGame):
        def rules(self, sizes):
            yield games.Pass({"1": "2"})

    record = Passing("AS AH KS KH", [2, 1, 1]).record(["AS"], hands="AS AH | KS | KH").assume("random")
    verdict = record.check("P_3(has(2, AS)) = 2/3")
    assert verdict.holds and verdict.method.startswith("played out")


def test_legal_moves_that_give_a_secret_away_are_refused():
    class Leaky(Monty):
        def moves(self, state, mover):
            return [1, state[0]] if mover == "guest" else super().moves(state, mover)

    with pytest.raises(Refusal, match="depend on what guest does not see"):
        Leaky().record([2, 1]).assume("random").probability("car(2)", agent="guest")


def test_a_view_takes_the_assumption_and_names_the_turn_that_breaks_it(collectors):
    plain = games.play("ezelen", seed=1).at_turn(3)
    assert plain.view(1).assume("collector").chances() == collectors.at_turn(3).chances(1)
    with pytest.raises(Refusal, match="only if nothing is assumed"):
        plain.view(1).assume("collector").after("AS")
    with pytest.raises(InputError, match=r"turn 4 \(1 passes AS.* goes against what is assumed"):
        plain.view(1).then(["AS", "?", "?", "QS"]).assume("collector")


def test_the_draft_of_the_crew_is_saved_since_a_strategy_gives_it_a_meaning(tmp_path):
    record = games.play(games.Crew(3, tasks=2, cards="P1 P2 P3 B1 B2 R4"), 1, agents=Quirky).at_turn(0)
    saved, view = record.to_dict(), record.view(1).to_dict()
    odds = record.assume(Quirky).chances(1)

    def loaded(document):
        (tmp_path / "file.json").write_text(json.dumps(document))
        return games.load(tmp_path / "file.json")

    assert loaded(saved).assume(Quirky).chances(1) == loaded(view).assume(Quirky).chances() == odds
    assert odds != record.chances(1)
    for document in saved, view:
        with pytest.raises(InputError, match=r'by the "draft" . takes .., but the task is for'):
            loaded(document | {"draft": saved["draft"][::-1]})
        with pytest.raises(InputError, match="each task once"):
            loaded(document | {"draft": saved["draft"][:1]})


def test_an_agent_of_avalon_can_ask():
    class Wary(games.Agent):
        def odds(self, moves):
            assert self.view.holds(f"Kw_{self.player} evil({self.player})")
            return moves

    assert games.play(games.Avalon(6), 2, agents=Wary).payoffs


def test_an_assumption_goes_to_another_process(collectors):
    assert pickle.loads(pickle.dumps(collectors.at_turn(2))).chances(1) == collectors.at_turn(2).chances(1)


# Conventions and announcements


@pytest.fixture(scope="module")
def passed():
    hands = ["33355666777888TQQ", "34455679999TJJJQK", "448TTJQKKKAAAA222"]
    return games.DouDizhu(landlord=2).record(["44JJJ", "pass"], hands=hands, kitty="2BR")


def test_a_pass_lowers_the_odds_by_bayes_rule(passed):
    f = "beats(3, 44JJJ)"
    before = passed.at_turn(1).probability(f, agent=1)
    assert passed.probability(f, agent=1) == before
    after = passed.assume(conventions=HONEST + " with 9/10").probability(f, agent=1)
    assert after == before / (before + 9 * (1 - before)) < before
    with pytest.raises(InputError, match=r"move 2 .* goes against the convention .* ~beats\(3, 44JJJ\), and that was"):
        passed.assume(conventions=HONEST)


def test_a_convention_is_a_condition_at_full_size():
    record = games.play("dou-dizhu", seed=1).at_turn(6)
    assert record.story[-2:] == ["2 plays 6", "3 passes"]
    sure, f, g = (
        record.assume(conventions="pass means ~beats({mover}, 22) & (beats({mover}, {last}) | has(2, 3))"),
        "has(3, 2)",
        "~beats(3, 22) & (beats(3, 6) | has(2, 3))",
    )
    assert sure.probability(f, agent=1) == record.probability(f, agent=1, given=g)
    assert sure.holds("C ~beats(3, 22)") and not record.holds("K_1 ~beats(3, 22)")
    later = games.play("dou-dizhu", seed=1).at_turn(8)
    assert sure.then(*later.moves[6:]).probability(f, agent=1) == later.probability(f, agent=1, given=g)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pass ~bomb(1)", "cannot read the convention"),
        ("pass means ~bomb({player})", "unknown name 'player'"),
        ("pass means ~bom({mover})", "the convention .* unknown atom"),
        ("pass means ~bomb({mover}) with 0", "above 0"),
        ("{mover} means true", "already has a meaning"),
    ],
)
def test_a_bad_convention(passed, text, words):
    with pytest.raises(InputError, match=words):
        passed.assume(conventions=text)


def test_a_convention_that_never_applies_says_so(passed):
    assert "applies to no public move" in passed.assume(conventions="passes means bomb(3)").check("true").notes[0]


def test_a_move_is_not_considered_without_the_convention_that_it_would_be_the_first_under():
    view = games.Kwartet(3, sets=2).record(hands="a1 a2 b1 | a3 b2 b3 | a4 b4").view(1)
    with pytest.raises(Refusal, match="only if nothing is assumed"):
        view.assume(conventions="* means has({mover}, b1)").after((2, "a3"))


def test_a_move_is_considered_without_what_was_announced_later():
    class Chat(games.CardGame):
        def rules(self, sizes):
            yield games.Say("1", ["a", "b"])

    record = Chat("AS KS QS", [1, 1, 1]).record(["a"], hands="KS | QS | AS").announce("has(3, AS)").then()
    for move in "ab":
        (outcome,) = record.view(1).at_turn(0).after(move)
        assert (outcome.view.check("has(3, AS)").words, outcome.view.story[-1]) == ("open 1/2", f"1 says {move}")


def test_a_convention_does_not_give_away_who_moved():
    class Anonymous(Monty):
        """The host chooses for the guest if the car is behind door 1."""

        def turn(self, state):
            return ["host"] if state == (1,) else super().turn(state)

        def facts(self, state):
            return [f"chooses({'host' if state[0] == 1 else 'guest'})", *super().facts(state)] if state else []

    with pytest.raises(Refusal, match="whose maker is not public"):
        Anonymous().record([1, 2]).assume(conventions="* means chooses({mover})").holds("K_guest car(1)")


def test_a_convention_says_nothing_of_a_move_that_only_looks_like_its_own():
    class Trap(Monty):
        """The host knows where the car is, and a trap looks like a check."""

        def turn(self, state):
            return [[games.CHANCE], ["host"], []][len(state)]

        def moves(self, state, mover):
            return ["check", "trap", "bet"] if state else [1, 2]

        def sees(self, state, move, player):
            return "check" if move == "trap" and player != "host" else super().sees(state, move, player)

    assert Trap().record([1, "bet"]).assume(conventions="bet means car(1)").holds("K_guest car(1)")
    with pytest.raises(Refusal, match="looks like another in public"):
        Trap().record([1, "check"]).assume(conventions="check means car(1)").holds("K_guest car(1)")


def test_play_goes_on_after_an_announcement_at_full_size(tmp_path):
    game = games.play("zwarte-pieten", seed=1)
    record = game.at_turn(2).announce("has(2, QS)").then(game.moves[2])
    assert record.story[2].endswith("announced: has(2, QS)")
    assert record.holds("C (has(2, QS) | has(3, QS))") and not game.at_turn(3).holds("K_4 ~has(1, QS)")
    assert not record.at_turn(1).holds("K_4 has(1, QS)")
    record.save(tmp_path / "record.toml")
    assert games.load(tmp_path / "record.toml").chances(4) == record.chances(4)
    record.view(4).save(tmp_path / "view.json")
    assert games.load(tmp_path / "view.json").chances() == record.chances(4)
    with pytest.raises(Refusal, match="only after public announcements"):
        game.at_turn(2).update("private{1} has(2, QS)").then(game.moves[2])


def test_play_does_not_go_on_after_an_announcement_within_a_turn():
    class Asking(games.CardGame):
        def rules(self, sizes):
            yield games.Say("1", ["well?"])
            yield games.Show("2", "1", same_turn=True)

    heard = Asking("AS KS QS", [1, 2]).record(["well?"], hands="AS | KS QS").announce("has(1, AS)")
    assert heard.then().story[-1].endswith("announced: has(1, AS)")
    with pytest.raises(Refusal, match="in the middle of a turn"):
        heard.then("KS")


def test_a_false_announcement_in_a_file_is_named(kripke):
    record = games.play(SMALL["two pass"]).to_dict() | {"announced": [{"turn": 0, "formula": "K_1 false"}]}
    assert "the announcement at turn 0 is not truthful" in kripke("check", record, "true").err


def test_a_false_announcement_before_any_move_is_named(tmp_path):
    class Unopened(Monty):
        def in_opening(self, state):
            return False

    document = Unopened().record([1]).to_dict() | {"announced": [{"turn": 0, "formula": "car(1)"}]}
    (tmp_path / "file.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="the announcement at turn 0 is not truthful"):
        games.load(tmp_path / "file.json", game=Unopened())


def test_the_replay_page_takes_the_assumption(tmp_path):
    record = games.play(SMALL["forehead"], agents=Quirky).assume(Quirky)
    viz.replay(record, "K_1 glad(2)").save(tmp_path / "page.html")
    assert "assuming that everyone plays as Quirky" in (tmp_path / "page.html").read_text("utf-8")


BLUFF = {"game": "avalon", "roles": ["servant", "assassin", "merlin", "servant", "minion"]}
BLUFF["moves"] = [{"team": [1, 2], "reject": [3]}]
WARY = "reject means good({mover}) with 2/3"


@pytest.mark.parametrize("whose", ["record", "view"])
def test_timelines_and_pictures_say_what_is_assumed(kripke, tmp_path, whose):
    kripke("view", BLUFF, "--player", 1, "-o", "view.json")
    source, note = BLUFF if whose == "record" else "view.json", f"assuming that {WARY}"
    timeline = "check", source, "evil(3)", "--timeline"
    assert f"note: {note}" in kripke(*timeline, "--convention", WARY).out
    assert json.loads(kripke(*timeline, "--convention", WARY, "--json").out)["notes"] == [note]
    assert "assuming" not in kripke(*timeline).out
    for words in [
        ["draw", source, "-o"],
        ["draw", source, "-f", "K_1 evil(3)", "--explain", "-o"],
        ["check", source, "K_1 evil(3)", "--draw"],
    ]:
        assert kripke(*words, "picture.dot", "--convention", WARY).status == 0
        assert "Assuming that reject means" in (tmp_path / "picture.dot").read_text(encoding="utf-8")


def test_an_answer_after_an_action_says_what_is_assumed(passed):
    after = passed.assume(conventions=HONEST + " with 9/10").announce("has(3, 2)")
    assert after.check("has(3, 2)").notes == (f"assuming that {HONEST} with 9/10",)


def test_a_convention_about_what_the_mover_knows():
    record = games.Avalon(5).record(BLUFF["moves"], roles=BLUFF["roles"])
    sure = record.assume(conventions="reject means K_{mover} (evil(1) | evil(2))")
    assert sure.holds("K_4 (evil(1) | evil(2))") and not record.holds("K_4 (evil(1) | evil(2))")


def test_a_mission_that_is_given_has_its_chance(tmp_path):
    record = games.play(games.Crew(3, tasks=1, cards="P1 P2 P3 B1 B2 R4"), 1, agents="random").at_turn(2)
    record.save(tmp_path / "record.json")
    assert games.load(tmp_path / "record.json").assume("random").chances(1) == record.assume("random").chances(1)
