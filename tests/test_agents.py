"""An agent's view answers as the record's view does, and a move that is considered turns out as it really would."""

import gc
import os
import pickle
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from random import Random
from statistics import fmean

import pytest

import games
from formulas import K
from games import Agent, CardGame, IllegalMove, Reveal, Say
from games.cards.events import Fact, Said
from games.cards.game import CardState
from games.playing import intervals
from games.playing.simulation import Outcome
from games.records.record import history_of
from games.rules.agent import tell
from games.rules.choices import weighted_moves
from games.rules.playouts import seen_by
from games.views.branches import Branches
from games.views.memory import Memory
from games.views.view import stand_in
from kripke import InputError, Refusal
from tests.small_games import SMALL, Monty, positions
from tests.test_views import Deaf, GoFish

QUICK = ["tricks", "detective", "fishing", "forehead", "two pass", "copies"]
NAMES = SMALL if os.environ.get("HYPOTHESIS_PROFILE") == "deep" else QUICK
OWN = """
import games

class Sure(games.Agent):
    def odds(self, moves):
        return [(other, card) for other, card in moves if self.view.holds(f"has({other}, {card})")] or moves
"""


def views_of(record, player):
    """At the end of each turn, from one agent that is told the moves one by one."""
    history, agent = history_of(record), Agent(record.game, player, Random(0))
    for done, (state, move) in enumerate(zip(history.states, history.moves, strict=False), 1):
        tell(agent, seen_by(record.game, state, move, player))
        if done in history.ends:
            yield record.at_turn(history.ends.index(done)), agent.view


def some_formulas(record, player, random):
    game, other = record.game, random.choice([each for each in record.agents if each != player])
    names = [random.choice(game.deck.cards), random.choice([*game.deck.groups, *game.deck.cards[:2]])]
    p, q = (f"has({random.choice(game.players)}, {name})" for name in names)
    first = [p, f"~{p}", q, f"M_{player} {q}", f"{p} | ~{q}", f"{p} & {q}", f"count({other}, {names[1]}) < 2"]
    return [*first, f"K_{other} {q}", f"~Kw_{other} {p}", f"M_{other} ~{q}", f"K_{other} M_{player} {p}"]


@pytest.mark.parametrize("name", NAMES)
def test_an_agent_knows_what_the_definition_says(name):
    random, by_turn = Random(name), positions(name, 1)[:4]
    player = random.choice(SMALL[name].players)
    for (record, view), position in zip(views_of(by_turn[-1].record, player), by_turn, strict=True):
        texts = some_formulas(record, player, random)
        for text in texts if view._shortcuts else texts[:2]:
            assert view.holds(text) == position.holds(K(player, record.read(text))), text
        for text in texts[1:6:3]:
            assert view.probability(text) == record.probability(text, agent=player), text
        assert (view.turn, stand_in(view).seen_by(player)) == (record.turn, record.seen_by(player))


@pytest.mark.parametrize("name", ["kwartet", "crew", "dou-dizhu"])
def test_public_moves_need_no_history_at_full_size(name, monkeypatch):
    whole, random = games.play(name, 2, agents="first-order" if name == "kwartet" else "random"), Random(0)
    asked = [pair for pair in views_of(whole, "2") if pair[0].turn % (whole.turn // 2) == 4 and pair[1]._shortcuts]
    assert asked
    for record, view in asked:
        texts, real = some_formulas(record, "2", random), record.view(2)
        odds = [texts[1], *(["beats(1, 99) | ~bomb(3) & has(1, A)"] if name == "dou-dizhu" else [])]
        with monkeypatch.context() as patch:
            patch.setattr(Memory, "stand_in", None)
            known, chances = {text: view.holds(text) for text in texts[:2]}, view.chances()
            known |= {text: view._shortcuts.knows(view.read(text)) for text in texts[2 : 9 if name == "kwartet" else 7]}
            found = list(map(view.probability, odds))
        assert (chances, found) == (real.chances(), list(map(real.probability, odds)))
        assert [text for text, answer in known.items() if answer is not None and answer != real.holds(text)] == []


@pytest.mark.parametrize(
    "game",
    [Monty(), Deaf(), GoFish(), "kuhn-poker", "cluedo", "ezelen", "zwarte-pieten"],
    ids=lambda game: game if isinstance(game, str) else type(game).__name__,
)
def test_every_game_has_views_for_its_agents(game):
    whole = games.play(game, 1)
    player = whole.agents[-1]
    for record, view in views_of(whole.at_turn(min(whole.turn, 5)), player):
        assert stand_in(view).seen_by(player) == record.seen_by(player)
    real = record.view(player)
    assert (type(view), view.story, view.to_dict()) == (type(real), real.story, real.to_dict())


def test_a_view_reaches_nothing_of_the_real_game():
    class Curious(Agent):
        def odds(self, moves):
            self.view.holds("has(1, a1)")
            agents.append(self)
            return moves

    agents = []
    games.play(games.Kwartet(3, sets=2), agents=Curious)
    stack, reached = [agents[-1]], {}
    while stack:
        if id(each := stack.pop()) not in reached and not callable(each):
            reached[id(each)] = each
            stack += gc.get_referents(each)
    assert not any(isinstance(each, CardState | games.Record) for each in reached.values())
    view = agents[-1].view
    assert pickle.loads(pickle.dumps(view)).chances() == view.chances()


def test_a_step_that_tells_more_than_its_events_allows_no_shortcut():
    class Hint(games.CardStep):
        def run(self, game, hands, move):
            return [Said(f"2 has {hands['2'][0]}")], None

    class Hinted(CardGame):
        def rules(self, sizes):
            yield Hint()
            yield Say("1", ["go"])

    record = Hinted("AS KS QS", [1, 1, 1]).record(["go"], hands="AS | KS | QS")
    assert [view.holds("has(2, KS)") for _, view in views_of(record, "1")] == [True, True]


def test_a_stand_in_is_kept_only_if_the_move_is_legal_there():
    class Boast(games.Choice):
        tells_all = True

        def options(self, game, hands, mover):
            return hands[mover]

        def run(self, game, hands, move):
            return [Fact(self.player, frozenset([move]), 1, True)], None

    class Boasting(CardGame):
        def rules(self, sizes):
            yield Boast("2")

    for hands in ["AS", "KS", "QS"], ["AS", "QS", "KS"]:
        record = Boasting("AS KS QS", [1, 1, 1]).record([hands[1]], hands=hands)
        assert [stand_in(view).hands for _, view in views_of(record, "1")][-1] == record.hands


def test_an_agent_may_keep_a_view_of_its_own_and_has_none_in_the_opening():
    class Old(Agent):
        def see(self, sight):
            self.view = sight

    class Early(Agent):
        def odds(self, moves):
            return moves[: self.view.turn + 1]

    games.play("ezelen", agents=Old)
    with pytest.raises(InputError, match="the opening of the game is not over"):
        games.play("zwarte-pieten", agents=Early)


def test_an_agent_from_a_file_plays_the_same_in_other_processes(kripke, tmp_path):
    (tmp_path / "sure.py").write_text(OWN, encoding="utf-8")
    words = ["kwartet", "--set", "sets=3", "--agents", "sure.py,first-order,second-order,sure.py:Sure"]
    alone, spread = (kripke("simulate", *words, "-n", 4, "--json", "--jobs", jobs).json for jobs in (1, 2))
    assert alone == spread and alone["strategies"]["Sure"]["seats"] == 8
    assert kripke("play", *words).status == 0


def test_the_agents_of_cluedo_accuse_rightly():
    game = games.Cluedo(3, cards="plum green white knife rope pipe study hall lounge")
    record = games.play(game, 3, agents="second-order")
    assert [claim.verb for claim in record.moves if not isinstance(claim, str)].count("accuse") == 1
    assert sum(record.payoffs.values()) == 1


# Moves that are only considered


def really(position, player, move):
    """The weight of each way that the turn may look, from every history that fits."""
    record, model, found = position.record, position.model, defaultdict(Fraction)
    game, own = record.game, model.successors[player][position.worlds[record.actual[0]]]

    def follow(state, sights, weight):
        movers = list(game.turn(state))
        if sights and not (game.continues_turn(state) and movers and player not in movers):
            found[sights] += weight
            return
        for each, share in weighted_moves(game, state):
            if sights or move == (each[movers.index(player)] if len(movers) > 1 else each):
                with suppress(IllegalMove):
                    follow(game.after(state, each), (*sights, game.sees(state, each, player)), weight * share)

    for name, world in position.worlds.items():
        if world in own:
            follow(record.at(name).state, (), model.weight(world))
    return {sights: weight / sum(found.values()) for sights, weight in found.items()}


@pytest.mark.parametrize("name", NAMES)
def test_the_outcomes_of_a_move_are_those_of_every_history(name, monkeypatch):
    random = Random(name)
    if name in ("cluedo", "kwartet", "fishing", "detective", "gossip", "hanabi", "ranks"):
        monkeypatch.setattr(Branches, "_listed", None)
    for position in positions(name, 1)[:4]:
        record = position.record
        if players := [each for each in record.game.turn(record.state) if each in record.agents]:
            player = random.choice(players)
            move, view = random.choice(record.legal[player]), record.view(player)
            outcomes, start = view.after(move), len(stand_in(view).seen_by(player))
            found = {tuple(stand_in(each.view).seen_by(player)[start:]): each.probability for each in outcomes}
            assert found == really(position, player, move) and len(found) == len(outcomes)


def test_a_suggestion_at_full_size():
    view = games.play("cluedo", 1).at_turn(16).view(1)
    outcomes, lucky = view.after("plum knife study"), "has(envelope, study)"
    assert sum(each.probability for each in outcomes) == 1 and len(outcomes) > 1
    assert outcomes.probability(lucky) == view.probability(lucky)  # no card moves, so it is expected to stay the same


def test_an_outcome_takes_no_work_over_from_what_really_followed():
    moves = [{"team": [1, 2], "reject": [3]}, {"fails": 1}]
    view = games.Avalon(5).record(moves, roles="servant assassin merlin servant minion").view(1)
    outcomes = view.at_turn(1).after("success")
    assert view.holds("evil(2)")
    assert sorted(each.view.probability("evil(2)") for each in outcomes) == [Fraction(1, 2), 1]


def test_outcomes_without_cards_and_without_odds():
    class Reply(CardGame):
        def rules(self, sizes):
            yield Say("1", ["hello"])
            yield Reveal("2", holds="AS")
            yield Answer("2", ["yes", "no"])

    class Answer(Say):
        same_turn = True

    monty = Monty().record([2]).view("guest").after(1)
    assert [each.view.turn for each in monty] == [2] and monty.probability("car(1)") == Fraction(1, 3)
    view = Reply("AS KS QS", [1, 1, 1]).record(hands="KS | AS | QS").view(1)
    outcomes = view.after("hello")
    assert len(outcomes) == 4 and outcomes.holds("Kw_3 has(2, AS)") and "refused" in repr(outcomes)
    with pytest.raises(Refusal, match="strategy of 2"):
        outcomes.probability("has(2, AS)")
    with pytest.raises(IllegalMove, match="not a legal move of 1"):
        view.after("goodbye")
    with pytest.raises(IllegalMove, match="the game is over"):
        outcomes[0].view.after("hello")


# Confidence intervals


def test_intervals_as_in_the_textbooks():
    assert intervals.for_mean([1, 2, 3, 4, 5, 6]) == pytest.approx([1.537, 5.463], abs=0.003)
    assert intervals.for_mean([1]) is None
    assert intervals.for_share([0] * 10) == pytest.approx([0, 0.2775], abs=0.0001)


def test_intervals_cover_the_truth_although_seats_win_together():
    random, hits = Random(0), []
    for _ in range(300):
        outcomes = [(1, ("a", "a", "b"), (won, won, 1 - won)) for won in random.choices([0, 1], [7, 3], k=40)]
        simulation = games.Simulation("teams", [Outcome(*each) for each in outcomes])
        low, high = simulation.as_dict()["strategies"]["a"]["share_interval"]
        hits.append(low <= 0.3 <= high)
    assert 0.93 <= fmean(hits) <= 0.99
