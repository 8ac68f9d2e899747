"""Reasons say why: examples differ as their kinds do, steps lead somewhere, and the deciding move did what is claimed.

KRIPKE_SEEDS=20 tries more positions.
"""

import os
from collections import Counter
from itertools import combinations, pairwise
from random import Random
from unittest import mock

import pytest
from hypothesis import strategies as st

import games
import viz
from formulas import atom, parse
from formulas import syntax as s
from games import Deal, puzzles
from games.gdl import GdlGame
from games.knowledge import planner
from kripke import Model, Refusal, memory_limit, time_limit
from kripke.explaining import changes
from kripke.explaining.explanation import examples_in, parts_of
from tests import small_games, strategies, textbook
from tests.conftest import given
from tests.small_games import Talkative
from viz.web.answers import answer_data

SEEDS = range(int(os.environ.get("KRIPKE_SEEDS", 1)))
DEEP = len(SEEDS) > 1
TURNS = 7 if DEEP else 4
BUILT_IN = ["zwarte-pieten", "old-maid", "ezelen", "dou-dizhu", "crew", "cluedo", "kwartet", "hanabi"]
# One for each engine that knows cards, and in a deep run all.
SMALL = small_games.SMALL if DEEP else ["tricks", "hanabi", "detective", "three draw"]
SHAPES = [
    "K_{a} {p}", "K_{a} ({p} | {q})", "M_{a} ~{p}", "Kw_{a} {p}", "K_{a} K_{b} {p}", "K_{a} Kw_{b} {p}",
    "K_{a} M_{b} {p}", "E{{{a},{b}}} ({p} | ~{q})", "D{{{a},{b}}} {p}", "C{{{a},{b}}} {p}", "{q} -> K_{b} {p}",
    "Kw_{a} {p} <-> Kw_{b} {q}",
]  # fmt: skip


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """What is found must not depend on how busy the machine is."""
    monkeypatch.setattr(changes, "SECONDS", 600)


def claim(record, random):
    """A true statement about a hand."""
    player, deck = random.choice(record.agents), record.game.deck
    hand = record.hands[player]
    name = random.choice([*hand, *deck.cards[:: len(deck.cards) // 4 + 1], *list(deck.groups)[:2]])
    return f"has({player}, {name})" if deck.matching(name) & set(hand) else f"~has({player}, {name})"


def question(record, shape, random):
    a, b = random.sample(record.agents, 2)
    return record.read(shape.format(a=a, b=b, p=claim(record, random), q=claim(record, random)))


def with_parts(reason):
    yield reason
    for part in reason.because:
        yield from with_parts(part)


def look_alike(one, other, agents):
    return all(one.seen_by(agent) == other.seen_by(agent) for agent in agents)


def confirm_shown(record, explanation):
    """Against the rules, and the record's own verdicts at each history that is named."""
    for reason in with_parts(explanation):
        here = record.at(reason.world)
        assert len(set(reason.examples)) == len(reason.examples)
        examples = [(record.at(example.world), example, words) for example, words in examples_in(reason)]
        for there, example, _ in examples:
            assert look_alike(here, there, example.agents)
            assert example.kind is None or there.holds(example.kind)
        for (one, first, _), (other, second, words) in combinations(examples, 2):
            assert first.kind is second.kind or not other.holds(first.kind)
            assert one.hands != other.hands or words or second.world == reason.world
        for step, data in zip(reason.chain, reason.as_dict()["chain"], strict=True):
            there = record.at(step.world)
            assert look_alike(here, there, step.agents) and here.actual != there.actual
            assert (here.hands == there.hands) == ("difference" in data)
            here = there
        assert all(part.world == here.actual[0] for part in reason.because)
    picture = viz.draw(explanation)._picture
    assert all(picture.boxes[link.source].world != picture.boxes[link.target].world for link in picture.links)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", BUILT_IN)
def test_at_full_size_examples_differ_and_steps_lead_somewhere(name, seed):
    random = Random(f"{name} {seed}")
    record = games.play(name, seed + 1)
    record = record.at_turn(1 if name == "ezelen" else min(random.randint(record.turn // 3, record.turn // 2), 12))
    shown = Counter()
    shapes = [*SHAPES[:9], SHAPES[10]] if DEEP else [random.choice(SHAPES[4:7]), SHAPES[3]]
    for shape in *shapes, "E{{{a},{b}}} ({p} | ~{p} | {q})":
        explanation = record.explain(formula := question(record, shape, random))
        confirm_shown(record, explanation)
        if (since := explanation.since).turn:
            before = record.at_turn(since.turn - 1)
            assert before.holds(formula) != explanation.holds and since.reason
            for one, (agents, other) in zip([since.world, *(w for _, w in since.chain)], since.chain, strict=False):
                assert one != other and look_alike(before.at(one), before.at(other), agents)
        shown.update(steps=sum(len(part.chain) for part in with_parts(explanation)), examples=len(explanation.examples))
    assert shown["examples"] > 1 or shown["steps"]


def test_a_feature_of_a_hand_makes_no_two_kinds_of_one():
    record = games.play("dou-dizhu", 1).at_turn(10)
    assert len(record.explain("K_2 ~rocket(1)").examples) == 1
    assert len(record.model("K_2 ~rocket(1)").explain("K_2 ~rocket(1)").examples) == 1
    names = list(record.where("~rocket(1) & ~bomb(3)"))
    assert len(names) == len(set(names)) == 1


def test_histories_with_the_same_hands_say_what_differs():
    record = small_games.Gossip().record(["AH"], hands=["AS KS", "AH KH", "QS"])
    other = record.actual[0].replace("after AH", "after KH")
    reason = record.explain("M_3 (K_1 has(2, KH) & has(2, AH) & has(1, AS) & has(1, KS))")
    assert reason.chain[0].world == other and "(the same hands, but 2 shows KH to 1 at turn 1, not AH)" in str(reason)


def test_an_example_history_is_called_one():
    reason = games.play("zwarte-pieten", 1).at_turn(2).explain("K_1 K_2 K_1 has(2, QS)")
    assert f"such as  {reason.examples[0]}" in repr(reason)


def test_a_reason_after_an_update_states_exact_counts():
    record = games.play("dou-dizhu", 1).at_turn(0)
    card, many = Counter(record.hands["1"]).most_common(1)[0]
    assert record.announce("true").explain(f"count(1, {card}) > 0").reason == f"count(1, {card}) is {many}"


# The deciding move, against a list of all histories


class Listed:
    """One turn of a small game, by the definitions."""

    def __init__(self, before, after):
        self.before, self.after, self.later = before, after, {}
        for name, world in after.worlds.items():
            self.later.setdefault(after.record.at(name).at_turn(before.record.turn).actual[0], set()).add(world)

    def confirm(self, since, start):
        before, after = self.before, self.after
        here, reached = before.worlds[start.at_turn(before.record.turn).actual[0]], {after.worlds[start.actual[0]]}
        assert not since.world or before.worlds[since.world] == here
        cut = ""
        for agents, name in since.chain:
            assert before.worlds[name] in before.model.pooled(agents, here)
            here = before.worlds[name]
            reached = self.later.get(name, set()) & set().union(*(after.model.pooled(agents, w) for w in reached))
            cut = cut or ("" if reached else name)
        assert since.removed == cut and (since.cause == "removed") == bool(cut)
        if since.chain:
            found, words = parts_of(since.finding)
            assert (here in before.model.where(found)) == (words == " was true")
        if since.cause != "removed":
            *_, changed, words = parts_of(since.reason)
            if since.cause == "doubt":
                old, new = before.model.where(changed), after.model.where(changed)
                pairs = [(before.worlds[name], world) for name, later in self.later.items() for world in later]
                assert any((one in old) != (words == " true") == (other in new) for one, other in pairs)
            else:
                now = words == " became true"
                assert (here in before.model.where(changed)) != now
                assert all((world in after.model.where(changed)) == now for world in reached)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", SMALL)
def test_the_deciding_move_did_what_is_claimed(name, seed):
    random, positions, causes = Random(seed), small_games.positions(name, seed + 1)[:TURNS], Counter()
    turns = dict(enumerate((Listed(*pair) for pair in pairwise(positions)), 1))
    for shape in SHAPES * (3 if seed else 1):
        formula = question(random.choice(positions).record, shape, random)
        truths = [position.holds(formula) for position in positions]
        since = positions[-1].record.explain(formula).since
        if not turns:
            assert since is None
            continue
        assert since.turn == max((n for n in turns if truths[n] != truths[n - 1]), default=0)
        if since.turn:
            assert since.move == positions[since.turn].record.story[-1]
            turns[since.turn].confirm(since, positions[since.turn].record)
            causes[since.cause] += 1
    assert causes or DEEP  # some small games have just one turn


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["three draw", "hanabi", *(["detective", "fishing"] if DEEP else [])])
def test_a_view_states_only_what_the_player_knows(name, seed):
    """So the real record must agree, and so must every other history that fits."""
    random, positions, causes = Random(seed), small_games.positions(name, seed + 1)[:TURNS], Counter()
    record = positions[-1].record
    for shape in ["{p}", "{p} & {q}", "K_{b} {p}", "Kw_{a} {p}"] * (6 if seed else 2):
        view = record.view(player := random.choice(record.agents))
        formula = question(random.choice(positions).record, shape, random)
        statuses = [view.at_turn(turn).check(formula).status for turn in range(view.turn + 1)]
        since = view.explain(formula).since
        assert since.turn == max((n for n in range(1, len(statuses)) if statuses[n] != statuses[n - 1]), default=0)
        if since.turn:
            assert since.move == view.story[since.turn] and since.reason
            causes[since.cause] += 1
            before = positions[since.turn - 1]
            fitting = before.model.successors[player][before.worlds[before.record.actual[0]]]
            if since.chain:
                assert before.worlds[since.world or since.chain[0].world] in fitting
            elif since.cause == "facts":
                *_, changed, words = parts_of(since.reason)
                assert {world in before.model.where(changed) for world in fitting} == {words != " became true"}
    assert causes or DEEP  # some small games have just one turn


def test_a_view_only_supposes_which_unseen_card_moved():
    class Blind(games.CardGame):
        def __init__(self):
            super().__init__("AS KS QS JS", [1, 1, 1])

        def rules(self, sizes):
            yield games.Draw("2", "1")

    record = Blind().record(["QS"], hands=["QS", "KS", "JS"])
    assert record.explain("K_2 ~has(1, JS)").since.reason.startswith("the move ruled that out for 2")
    since = record.view(3).explain("K_2 ~has(1, JS)").since
    card = since.world.split()[1]  # what 1 holds in the example
    assert (since.move, since.chain[0].agents) == ("2 draws a card from 1", ("2",))
    assert since.reason == (
        f'supposing that it was "2 draws {card} from 1", the move ruled that out for 2: '
        f"it was illegal there (2 must draw from 1, and 1 does not hold {card})"
    )
    for player in 1, 2:
        assert "supposing" not in record.view(player).explain("K_2 ~has(1, JS)").since.reason


@given(strategies.documents(), strategies.formulas(), strategies.formulas(), st.sampled_from(["!", "?!"]))
def test_the_last_announcement_did_what_is_claimed(document, formula, news, manner):
    oracle, model = textbook.from_document(document), Model.from_dict(document)
    for world in sorted(oracle.where(news))[:3]:
        told = s.AnnouncementBox if manner == "!" else s.AnnouncementWhether
        since = model.at(world).update(s.Telling(manner, None, news)).explain(formula).since
        assert (since is not None) == ((world in oracle.where(formula)) != (world in oracle.where(told(news, formula))))
        if since is not None:
            assert since.reason and since.cause != "facts"
            for agents, there in since.chain:
                assert there in oracle.pooled(agents, world)
                world = there
            assert since.removed == next((name for _, name in since.chain if name not in oracle.where(news)), "")


# Examples


def test_a_card_that_moved_is_not_taken_for_a_possibility_that_went():
    record = games.play("zwarte-pieten", 1)
    assert str(record.at_turn(2).explain("K_1 has(2, QS)").since).splitlines() == [
        "K_1 has(2, QS) has been true since turn 2: 2 draws QS from 1",
        "  the facts changed: has(2, QS) became true",
    ]
    lost = record.at_turn(4).explain("K_1 has(2, QS)").since
    assert (lost.turn, lost.cause, lost.removed) == (3, "doubt", "")
    assert '"3 draws QS from 2"' in lost.reason
    assert record.at_turn(0).explain("K_1 has(2, QS)").since is None


def test_monty_hall_in_gdl_and_in_python():
    record = small_games.Monty().record([1, 1, 3])
    for formula in "K_guest ~car(3)", "M_guest car(3)":
        since = record.explain(formula).since
        assert (since.turn, since.cause, since.removed) == (3, "removed", "3 / 1")
    record = GdlGame.load("kuhn-poker").record([["noop", "noop", "(deal king jack)"]])
    assert record.explain("K_ann holds(ann, king)").since.cause == "facts"


def test_values_and_odds():
    record = small_games.Monty().record([1, 1, 3])
    since = record.explain("P_guest(car(2)) > 1/2").since
    assert (since.cause, since.reason) == ("odds", "the odds changed: P_guest(car(2)) went from 1/3 to 2/3")
    cheryl = puzzles.cheryl().at("July 16").update("albert_doubts")
    assert cheryl.explain("Kv_bernard day").since is None
    assert cheryl.explain("Kv_bernard month").since.removed == "May 16"
    numbers = Model.from_variables({"x": range(3)}, {"a": []}, actual={"x": 2}).announce("x > 0").announce("x > 1")
    assert numbers.explain("Kv_a x").since.removed == "x=1"


def test_announcements_about_a_deal():
    deal = Deal(["AS", "KS", "QS"])
    for later in deal.announce("~has(2, QS)"), deal.update("! ~has(2, QS)"):
        since = later.explain("K_1 has(2, KS)").since
        assert (since.turn, since.move, since.removed) == (None, "! ~has(2, QS)", "1: AS | 2: QS | 3: KS")
    record = games.play("zwarte-pieten", 1).at_turn(2).announce("has(2, QS)")
    assert "QS" not in record.explain("K_3 has(2, QS)").since.removed.split("|")[1]
    assert deal.update("private{1} has(2, KS)").explain("K_1 has(2, KS)").since is None


def test_what_is_out_of_reach_is_left_out(monkeypatch):
    def record():
        return games.play("zwarte-pieten", 1).at_turn(4)

    truth = planner.truth

    def only_later(history, formula):
        if history.turn < 3:
            raise Refusal("too much")
        return truth(history, formula)

    with mock.patch.object(planner, "truth", only_later):
        assert record().explain("K_1 has(2, QS)").since is None
    with mock.patch.object(changes._Search, "cause", side_effect=Refusal("too much")):
        since = record().explain("K_1 has(2, QS)").since
        assert (since.turn, since.cause, since.reason) == (3, "", "")
    monkeypatch.setattr(changes, "SECONDS", 0)
    with time_limit(600), memory_limit("1GB"):
        reason = record().explain("K_1 has(2, QS)")
    assert reason.chain and reason.since is None


def test_explaining_every_turn_asks_no_turn_again():
    record = games.play("crew", 1).at_turn(8)
    formula = record.read(f"K_1 ~has(2, {record.at_turn(0).hands['1'][0]})")
    with mock.patch.object(planner, "truth", side_effect=planner.truth) as asked:
        turns = [record.at_turn(turn).explain(formula).since for turn in range(9)]
    assert [since.turn for since in turns[1:]] == [0] * 8 and not asked.called


def test_the_commands(kripke):
    kripke("play", "zwarte-pieten", "--seed", 1, "-o", "game.json")
    kripke("view", "game.json", "--player", 4, "--turn", 4, "-o", "view.json")
    (result,) = kripke("check", "game.json", "--turn", 4, "K_1 has(2, QS)", "--explain", "--json").json["results"]
    assert result["explanation"]["since"].items() >= {"turn": 3, "move": "3 draws JS from 2", "cause": "doubt"}.items()
    words = "check", "game.json", "--turn", 4, "K_1 has(2, QS)", "--timeline", "--explain"
    assert [each["turn"] for each in kripke(*words, "--json").json["results"][0]["changes"]] == [2, 3]
    assert "has been true since turn 2: 2 draws QS from 1" in kripke(*words).out
    out = kripke("check", "view.json", "has(3, AH)", "--explain").out
    assert "since turn 4: 4 draws AH from 3" in out


def test_a_picture_and_a_page_show_what_was_removed(tab, tmp_path):
    record = games.play(small_games.Tricks(), 1, agents=Talkative).at_turn(2)
    formula = parse(f"M_3 {atom('has', 2, record.moves[0])}")
    reason = record.explain(formula)
    picture = viz.draw(reason)._picture
    assert [box.world for box in picture.boxes if "ruled out for 3 by turn 1" in box.notes] == [reason.since.removed]
    viz.replay(record, formula).save(tmp_path / "page.html")
    tab.goto((tmp_path / "page.html").as_uri())
    tab.click(".timeline button >> nth=2")
    assert "since turn 1: 1 plays A♠" in tab.inner_text("#why .since")
    assert "1 does not hold A♠" in tab.inner_text("#why .cause")
    assert (tab.locator("#why .world.removed").count(), tab.inner_text("#why .verdict sub")) == (1, "3")


@given(strategies.documents(), strategies.formulas())
def test_any_reason_can_be_shown(document, formula):
    def plain(typeset):
        return "".join(part if isinstance(part, str) else plain(part[1]) for part in typeset)

    model = Model.from_dict(document)
    explanation, answer = model.explain(formula), answer_data(model, model.read(formula))
    assert f" is {str(explanation.holds).lower()}" in plain(answer["reason"]["typeset"])
    assert all(link.source != link.target for link in viz.draw(explanation)._picture.links)


def test_subscripts_are_data_and_never_markup():
    name = "<b>\ufdd0"
    model = Model.from_classes({"u": ["p"]}, {"anne": [["u"]], name: [["u"]]}, actual="u")
    formula = s.Knows("anne", s.Everyone(("anne", name), atom("p"), 2))
    assert answer_data(model, formula)["typeset"] == [
        "K", ["sub", ["anne"]], " E", ["sub", ["anne,'<b>\ufffd'"]], "", ["sup", ["2"]], " p",
    ]  # fmt: skip
