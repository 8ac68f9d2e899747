"""A view answers as its record does about that player, and holds nothing that they did not see."""

import json
import pickle
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

import pytest

import games
import viz
from formulas import K, M
from games import CardGame, Choice, Draw, IllegalMove
from games.cards.events import Fact, Said
from games.loading.records import record_or_view
from games.rules.choices import weighted_moves
from games.rules.contract import BadRules
from games.views.blind import BlindPlay, sights_in
from games.views.conflicts import Conflict
from games.views.solving import Puzzle
from games.views.view import stand_in
from kripke import InputError, Refusal
from kripke.formats import documents
from tests.small_games import SMALL, Detective, Monty, Talkative, positions
from viz.diagram import worlds_in

CLUES = "plum green knife rope hall study lounge"


class Deaf(Detective):
    """Player 3 sees the deal, and nothing after it."""

    def sees(self, state, move, player):
        return None if state.hands and player in ("3", None) else super().sees(state, move, player)


MORE = {
    "deaf": Deaf(),
    "small cluedo": games.Cluedo(3, cards=CLUES),
    "small kwartet": games.Kwartet(3, sets=2),
    "small hanabi": games.Hanabi(2, hand_size=2, cards="R1 R1 R2 R2 Y1 Y1"),
    "landlord": games.DouDizhu(cards="33344455566", kitty=2, landlord=2, bid=2),
    "unseen kitty": games.DouDizhu(cards="33344455566", kitty=2, landlord=2, kitty_shown=False),
}
FULL = ["zwarte-pieten", "old-maid", "ezelen", "dou-dizhu", "crew", "cluedo", "kwartet", "hanabi"]


class Ask(Choice):
    tells_all = True

    def options(self, game, hands, mover):
        return ["A", "K", "7"]

    def run(self, game, hands, move):
        cards = game.deck.matching(move)
        held = not cards.isdisjoint(hands["2"])
        return [Said(f"{self.player} asks 2 for {move}: {held}"), Fact("2", cards, 1, held)], held


class GoFish(CardGame):
    """A full deck, and a step that cannot run blind."""

    name = "go fish"

    def __init__(self):
        super().__init__([rank + suit for rank in "AKQJT98765432" for suit in "SHDC"], [5, 5, 5])

    def rules(self, sizes):
        for player in "1313":
            yield Draw(player, "2" if (yield Ask(player)) else "stock")


class Chatty(games.Kwartet):
    """A step more than the notation of Kwartet knows of."""

    def rules(self, sizes):
        yield games.Say("2", ["hello", "hi"])
        return (yield from super().rules(sizes))


@cache
def played(name):
    game = {**SMALL, **MORE, "monty": Monty(), "go fish": GoFish()}.get(name, name)
    return games.play(game, 1, agents=Talkative if name in SMALL or name == "crew" else ())


def reloaded(view, path):
    view.save(path)
    return games.load(path, None if type(view.game).__module__.startswith("games") else view.game)


def formulas_for(record, player):
    other = next(each for each in record.agents if each != player)
    if isinstance(record, games.CardRecord):
        atoms = [f"has({other}, {record.game.deck.cards[n]})" for n in (0, -2)]
    else:
        atoms = [atom for atom, _ in islice(record.chances(other), 2)]
    return [record.read(text) for atom in atoms for text in (atom, f"Kw_{other} {atom}")]


@pytest.mark.parametrize("name", [*SMALL, *MORE, "monty", "kuhn-poker"])
def test_a_view_answers_as_the_record_does_about_its_player(name, tmp_path):
    whole = played(name)
    for player, turn, suffix in zip(whole.agents, [4, 2, 1], [".json", ".toml", ".json"], strict=False):
        record = whole.at_turn(min(whole.turn, turn))
        view = reloaded(record.view(player), tmp_path / f"view{suffix}")
        assert view.to_dict() == record.view(player).to_dict()
        assert view.chances() == record.chances(player)
        for formula in formulas_for(record, player):
            verdict, chance = view.check(formula), record.probability(formula, agent=player)
            assert verdict.holds == view.holds(formula) == record.holds(K(player, formula))
            assert (verdict.status != "known false") == record.holds(M(player, formula))
            assert verdict.probability == chance


@pytest.mark.parametrize("name", [*FULL, "go fish"])
def test_a_full_size_view_has_just_what_the_player_saw(name, tmp_path):
    whole = played(name)
    for turn, player, suffix in (
        (0, "1", ".json"),
        (whole.turn // 2, "2", ".toml"),
        (whole.turn, whole.agents[-1], ".json"),
    ):
        record = whole.at_turn(turn)
        view = reloaded(record.view(player), tmp_path / f"view{suffix}")
        assert ("sights" in view.to_dict()) == (name == "go fish" and turn > 0)
        assert "notation" not in view.to_dict()
        start = 0 if name != "crew" else -turn or None  # a file does not keep the draft
        assert start is None or stand_in(view).seen_by(player)[start:] == record.seen_by(player)[start:]
        assert stand_in(view).view(player).to_dict() == view.to_dict()
        assert view.at_turn(turn // 2).to_dict() == record.at_turn(turn // 2).view(player).to_dict()
        assert view.payoffs == record.payoffs
        if name != "go fish" and turn < whole.turn:
            assert view.chances() == record.chances(player)
            for formula in formulas_for(record, player)[::2]:
                assert view.check(formula).probability == record.probability(formula, agent=player)


@pytest.mark.parametrize("name", ["three draw", "two pass", "detective", "forehead", "stubborn", "copies", "ranks"])
def test_views_are_the_same_bytes_exactly_if_the_histories_look_the_same(name):
    record, _, worlds = positions(name, 1)[-1]
    others = [record.at(world) for world in Random(0).sample(sorted(worlds), min(len(worlds), 7))]
    for player in record.agents:
        pairs = {(tuple(each.seen_by(player)), documents.as_json(each.view(player).to_dict())) for each in others}
        assert len(pairs) == len({seen for seen, _ in pairs}) == len({text for _, text in pairs})


def test_a_subclass_falls_back_on_the_general_notation(tmp_path):
    record = games.play(Chatty(3, sets=2), 1, agents="random").at_turn(4)
    view = record.view(1)
    view.save(tmp_path / "view.json")
    assert view.to_dict()["notation"] == "general"
    assert games.load(tmp_path / "view.json", Chatty).story == view.story


def test_a_sight_that_no_file_could_hold_is_refused():
    @dataclass(frozen=True, repr=False)
    class Secret:
        door: int

    class Opaque(Monty):
        def sees(self, state, move, player):
            return self.wrap(super().sees(state, move, player))

    Opaque.wrap = Secret
    assert Opaque().record([1, 2]).view("guest").probability("car(1)") == Fraction(1, 3)
    Opaque.wrap = staticmethod(cache(lambda _: object()))
    with pytest.raises(Refusal, match="cannot hold the sight"):
        Opaque().record([1, 2]).view("guest")


def cluedo(*moves, **keys):
    hands = ["scarlet mustard rope wrench hall", "?", "?", "?"]
    return {"game": "cluedo", "player": 1, "hands": hands, "moves": list(moves)} | keys


def suggests(by, cards, shown_by=None, card=None):
    return {"by": by, "suggest": cards, "shown_by": shown_by} | ({"card": card} if card else {})


def kwartet(*moves):
    asks = [dict(zip(["ask", "for", "got", "lays"], move, strict=False)) for move in moves]
    return {"game": "kwartet", "player": 1, "sets": 3, "hands": ["a1 a2 b1 c1", "?", "?"], "moves": asks}


def hanabi(*moves):
    return {"game": "hanabi", "player": 1, "hands": ["?", "R5 Y1 G1 B1 P1"], "moves": list(moves)}


def clue(value, *slots):
    return {"clue": 1, "value": value, "slots": slots}


def pieten(*moves):
    keys = {"cards": "AS AH KS KH QS QH JS", "hands": ["AS KS JS", "?", "?"], "discards": ["", "", ""]}
    return {"game": "zwarte-pieten", "player": 1, "moves": list(moves)} | keys


def ezelen(*moves):
    return {"game": "ezelen", "player": 1, "hands": ["AS AH KS QS", "?", "?", "?"], "moves": list(moves)}


def crew(*moves):
    keys = {"cards": "P1 P2 P3 P4 B1 B2 B3 B4 R4", "hands": ["P1 B1 R4", "?", "?"], "commander": 1}
    return {"game": "crew", "player": 1, "moves": list(moves)} | keys


def dou_dizhu(*moves, kitty="58A"):
    return {"game": "dou-dizhu", "player": 1, "hands": ["3445778999TTQKKAA", "?", "?"], "kitty": kitty, "moves": moves}


NOTES = [suggests(1, "plum knife study", 3, "study"), suggests(2, "white pipe lounge", 4)]
WAIT = {"clue": 2, "value": 1}


@pytest.fixture
def load(tmp_path):
    def opened(document):
        (tmp_path / "view.json").write_text(json.dumps(document), encoding="utf-8")
        return games.load(tmp_path / "view.json")

    return opened


@pytest.mark.parametrize(
    ("document", "move", "earlier"),
    [
        (cluedo(*NOTES, suggests(2, "green rope study", 4)), 3, [1]),
        (cluedo(*NOTES, suggests(3, "scarlet rope study", 4)), 3, [0, 1]),
        (cluedo(*NOTES, suggests(4, "scarlet pipe study", 2)), 3, [0]),
        (kwartet((2, "a3", True), (3, "b2", False), (1, "a3", False)), 3, [1]),
        (kwartet((2, "a3", True), (3, "a4", True)), 2, [0, 1]),
        (kwartet((2, "a1", False), (2, "b2", False)), 1, [0]),  # the slip comes before the move that is illegal
        (hanabi(WAIT, clue("red", 2), WAIT, clue(5, 2)), 4, [0, 2]),
        (hanabi(WAIT, clue(2, 1), {"play": 1, "card": "G1"}), 3, [2]),
        (pieten("JS"), 1, [0]),
        (pieten("AH"), 1, [0]),
        (ezelen(["AS", "?", "?", "KH"], ["AS", "?", "?", "KD"]), 2, [1]),
        (crew("P1", "B2", "P2", "P3", "B1", "P4"), 6, [2]),
        (dou_dizhu("bid 3", "3", "K", "pass", "pass", "KK"), 6, [0, 3]),
        (dou_dizhu("bid 3", "3", "K", kitty="456") | {"cards": "333444555666", "hands": ["333", "?", "?"]}, 3, []),
        ({"game": "gdl", "rules": "monty-hall", "player": "guest", "sights": [
            [["pick", "3"], {"set": []}], ["noop", {"set": [["open", "3"]]}]]}, 2, [1]),
    ],
)  # fmt: skip
def test_a_view_that_nothing_fits_names_the_moves_that_conflict(document, move, earlier, tmp_path):
    with pytest.raises(Conflict) as caught:
        record_or_view(document, None, tmp_path)
    assert (caught.value.move, list(caught.value.earlier)) == (move, earlier)
    assert [int(number) for number in re.findall(r"(?:move|sight) (\d+) \(", str(caught.value))] == [
        number for number in [move, *earlier] if number
    ]


def some_history_has(game, player, sights, state):
    if not sights:
        return True
    for move in every_move(game, state):
        with suppress(IllegalMove):
            if game.sees(state, move, player) == sights[0] and some_history_has(
                game, player, sights[1:], game.after(state, move)
            ):
                return True
    return False


@cache
def every_move(game, state):
    return [move for move, _ in weighted_moves(game, state)]


@pytest.mark.parametrize("name", ["three draw", "two pass", "medley", "one way", "copies", "forehead", "small hanabi"])
def test_a_view_with_one_card_changed_fits_exactly_if_the_rules_allow_it(name):
    game, random, outcomes = {**SMALL, **MORE}[name], Random(0), set()
    for seed in range(4):
        record, player = games.play(game, seed, agents="random"), game.players[seed % len(game.players)]
        document = record.at_turn(min(record.turn, 4)).view(player).to_dict()
        text = json.dumps({key: value for key, value in document.items() if key != "cards"})
        for spot in re.finditer(rf"\b({'|'.join(game.deck.cards)})\b", text):
            play = BlindPlay(game.notation(game, player))
            try:
                play.read(json.loads(text[: spot.start()] + random.choice(game.deck.cards) + text[spot.end() :]))
            except InputError:
                continue
            sights = sights_in(play.seen)
            fits = Puzzle(game, [event for sight in sights for event in sight]).solution() is not None
            assert fits == some_history_has(game, player, sights, game.start()), sights
            outcomes.add(fits)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (cluedo(suggests(2, "white pipe lounge", 4, "pipe")), "player 1 cannot see which"),
        (cluedo(suggests(1, "white pipe lounge", 4)), 'must have seen more than this says; give "card"'),
        (cluedo(suggests(1, "white pipe lounge", None, "pipe")), "say by whom"),
        (cluedo(suggests(1, "white pipe lounge", 1, "pipe")), "the one who asks shows no card"),
        (cluedo(suggests(1, "white pipe lounge", 2, "plum")), "must show one of"),
        (cluedo({"by": 1, "accuse": "white pipe lounge"}), 'give "right"'),
        (cluedo(envelope="plum knife study"), "cannot see the envelope"),
        (cluedo(stock="plum knife study"), "cannot see the stock"),
        (cluedo(player=2), "player 2 cannot see the hand of 1"),
        (cluedo(player=7), "unknown player '7'"),
        (cluedo(player=None), 'say whose with "player"'),
        (cluedo(game=None), 'needs the key "game"'),
        (cluedo(hands=["?", "?", "?"]), "sees the hand of 1"),
        (cluedo(hands=["plum rope", "?", "?"]), 'not 2; if they were dealt otherwise, give the "sizes"'),
        (cluedo(players=3), "but there are 4 hands"),
        (kwartet((2, "a3", True), (3, "a4", True)), 'needs "lays": true'),
        (pieten("AH"), 'goes in "discards"'),
        (ezelen() | {"hands": ["AS AH AD AC", "?", "?", "?"]}, 'give the "winners"'),
        (kwartet((2, "a3")), 'give "got"'),
        (kwartet((2, "a3", False, True)), 'nothing happens here that "lays"'),
        (kwartet((1, "a3", False)), "must ask another player"),
        (hanabi(WAIT, {"clue": 1, "value": 2}), 'give "slots"'),
        (hanabi({"play": 1}), 'give "card"'),
        (hanabi({"play": 1, "card": "R1", "draws": "R2"}), "cannot see which"),
        (hanabi(WAIT, {"play": 2}), 'give "draws"'),
        (hanabi({"discard": 1, "card": "R1"}), "nobody may discard"),
        (pieten("?"), "sees which; name the card"),
        (pieten() | {"discards": None}, "needs the pairs of each"),
        (pieten({"card": "AH", "discards": "AH KS"}), "must discard 2 of a kind"),
        (ezelen(["AS", "KD", "?", "KH"]), "cannot see which"),
        (ezelen("AS ? ? KH") | {"winners": [2]}, "in the last move"),
        (crew() | {"commander": None}, 'give "commander"'),
        (dou_dizhu("bid 1"), "the kitty is face down"),
        (dou_dizhu("bid 3", kitty="?"), 'give "kitty"'),
        ({"game": "gdl", "rules": "war", "player": "black"}, 'needs "sights"'),
        ({"game": "cluedo", "hands": ["plum rope", "scarlet hall", "pipe study"]}, "--game"),
    ],
)  # fmt: skip
def test_a_view_has_what_its_player_saw_and_no_more(document, message, load):
    with pytest.raises(InputError, match=re.escape(message)):
        load(document)


def test_a_view_may_say_how_many_play(load):
    assert load(cluedo(*NOTES, players=4)).to_dict() == load(cluedo(*NOTES)).to_dict()


@pytest.mark.parametrize(
    ("name", "key", "wrong"), [("kwartet", "lays", False), ("zwarte-pieten", "discards", ""), ("ezelen", "winners", [])]
)
def test_a_record_may_have_the_keys_of_a_view_if_they_are_right(name, key, wrong, load):
    record, moves = played(name), []
    for whole, seen in zip(record.to_dict()["moves"], record.view(1).to_dict()["moves"], strict=True):
        moves.append(seen | dict.fromkeys(seen.keys() & {"card", "pass"}, whole) if isinstance(seen, dict) else whole)
    assert load(record.to_dict() | {"moves": moves}).story == record.story
    next(move for move in moves if isinstance(move, dict) and key in move)[key] = wrong
    with pytest.raises(InputError, match="is illegal"):
        load(record.to_dict() | {"moves": moves})


def test_player_may_be_a_key_of_a_record_of_your_own(tmp_path):
    class Signed(Monty):
        def read_opening(self, document):
            return []

    (tmp_path / "own.json").write_text('{"game": "monty", "player": "Ann", "moves": [1, 2]}', encoding="utf-8")
    assert games.load(tmp_path / "own.json", Signed).moves == (1, 2)


def test_a_view_from_python():
    record = played("zwarte-pieten").at_turn(3)
    view = record.view(2)
    assert view.at_turn(1).then("QS", "JS").to_dict() == view.to_dict()
    assert pickle.loads(pickle.dumps(view.at_turn(2))).at_turn(3).story == view.story
    assert view.story[1] == "1 draws a card from 4; 1 discards 7S 7C"
    assert view.timeline("has(3, JS)").summary("has(3, JS)") == "known false at turns 0-2, known true at turn 3"
    assert view.value("count(2, A)") == 1
    assert view.probability("has(3, QH)") == Fraction(31, 42)
    assert view.count("has(3, QH)") == view.check("has(3, QH)", count=True).count == record.count("has(3, QH)")
    assert view.knows().cells == record.knows(2).cells
    assert view.with_actions({"tell": "! has(3, QH)"}).holds("[tell] K_1 has(3, QH)")
    reason = view.explain("has(3, QH)")
    assert not view.holds("has(3, QH)", at=reason.chain[-1].world if reason.chain else reason.world)
    assert view.holds("has(3, QH)", at=record.actual[0])
    for question in (
        lambda: view.value("count(3, Q)"),
        lambda: view.knows(1),
        lambda: view.announce("has(3, QH)"),
        lambda: view.at(record.explain("K_3 has(2, QS)").chain[-1].world),
    ):
        with pytest.raises(InputError):
            question()
    with pytest.raises(IllegalMove):
        view.then("AS")


def test_a_refused_probability_leaves_the_verdict(monkeypatch):
    def refuse(*_, **__):
        raise Refusal("too much")

    view = played("zwarte-pieten").at_turn(3).view(2)
    monkeypatch.setattr(games.Record, "probability", refuse)
    verdicts = [view.check(text) for text in ("has(3, QH)", "has(1, JS)", "K_2 has(3, QH)")]
    assert [(each.status, each.probability) for each in verdicts] == [("open", None), *[("known false", 0)] * 2]


@pytest.mark.parametrize("name", ["three draw", "ezelen", "cluedo", "hanabi", "deaf", "kuhn-poker"])
def test_a_page_shows_nothing_that_is_made_up(name):
    """It would be the same with the real history in place of the stand-in."""
    record = played(name).at_turn(2)
    view, honest = record.view(record.agents[1]), record.view(record.agents[1])
    honest._record = record
    assert viz.replay(view).html == viz.replay(honest).html
    assert view.knows().as_dict() == honest.knows().as_dict()
    assert not any(box.actual for box in viz.draw(view)._picture.boxes)
    assert {view.at(world).turn for world in worlds_in(viz.draw(view))} == {2}


def test_the_commands(kripke):
    kripke("play", "zwarte-pieten", "--seed", 1, "-o", "game.json")
    assert kripke("view", "game.json", "--player", 2, "--turn", 3, "-o", "view.json").status == 0
    assert kripke("view", "game.json", "--player", 2, "--turn", 3).out == Path("view.json").read_text("utf-8")
    questions = "has(3, JS)", "has(1, JS)", "has(3, QH)"
    lines = [line for line in kripke("check", "view.json", *questions).out.split("\n") if line[:1].strip()]
    assert lines == ["known true   has(3, JS)", "known false  has(1, JS)", "open 31/42   has(3, QH)"]
    results = kripke("check", "view.json", *questions, "--json").json["results"]
    assert [(each["holds"], each["status"], each["probability"]) for each in results] == [
        (True, "known true", "1"), (False, "known false", "0"), (False, "open", "31/42"),
    ]  # fmt: skip
    assert kripke("check", "view.json", "has(3, QH)", "--expect").status == 1
    assert "open 31/42" in kripke("check", "view.json", "has(3, QH)", "--timeline").out
    assert "At one history that fits" in kripke("check", "view.json", "has(3, QH)", "--explain").out
    assert "Player 1" not in kripke("knows", "view.json").out
    assert kripke("draw", "view.json", "-f", "K_1 has(3, QH)", "-o", "view.dot").status == 0
    assert kripke("replay", "view.json", "--watch", "has(3, QH)").status == 0
    for words in ("view", "view.json", "--player", 1), ("check", "view.json", "true", "--after", "! has(3, JS)"):
        assert kripke(*words).status == 2


def test_a_view_of_cluedo_ranks_the_suggestions_as_its_record_does():
    record = played("cluedo").at_turn(6)
    assert dict(record.view(2).suggestions().rows) == dict(record.suggestions(2).rows)


class Scripted(CardGame):
    """Player 3 sees the hand of 2."""

    def __init__(self, *steps, ordered=False):
        self.steps = steps
        super().__init__("AS KS QS JS", [1, 2, 1], watchers={2: [2, 3]}, ordered=ordered)

    def rules(self, sizes):
        for step in self.steps:  # noqa: UP028, since a tuple takes no answers
            yield step


def test_no_card_can_be_shown_from_among_none():
    with pytest.raises(Conflict, match="move 1"):
        Scripted(games.Show("2", "1", among=[])).view(3, ["?"], hands=["?", "AS KS", "QS"])


def test_a_show_leaves_a_watched_hand_as_it_is():
    game = Scripted(games.Show("2", "1"), games.Reveal("2", holds="AS"))
    record = game.record(["KS"], hands=["JS", "AS KS", "QS"])
    assert game.view(3, ["?"], hands=["?", "AS KS", "QS"]).story == record.view(3).story


def test_a_view_finds_fault_with_the_rules_as_a_record_does():
    with pytest.raises(BadRules, match="take from it with TurnUp"):
        Scripted(games.Play("1"), ordered=True).view(3, ["JS"], hands=["?", "AS KS", "QS"])


class Pair(games.OldMaid):
    def __init__(self):
        super().__init__(3, cards="AS AH KS KH QS QH QD")


PIETEN = {"hands": ["AS KS QD", "?", "?"], "discards": ["", "", ""]}


@pytest.mark.parametrize(
    ("game", "keys", "key", "right", "wrong"),
    [
        (Pair(), PIETEN, "first", "1", 2),
        (Pair(), PIETEN, "cards", "QD QH QS KH KS AH AS", "AS AD KS KH QS QH QD"),
        (games.Kwartet(3, sets=2), {"hands": ["a1 a2 b1", "?", "?"]}, "sizes", [3, 3, 2], [3, 2, 3]),
        (MORE["landlord"], {"hands": ["333", "?", "?"], "kitty": "66"}, "landlord", "2", 3),
        (MORE["small hanabi"], {"hands": ["?", "R1 R2"]}, "empty_clues", False, True),
    ],
)
def test_the_keys_of_a_view_must_agree_with_a_game_that_is_given(game, keys, key, right, wrong):
    assert game.view(1, **keys, **{key: right}).to_dict() == game.view(1, **keys).to_dict()
    with pytest.raises(InputError, match=f'"{key}": .* unlike the game given'):
        game.view(1, **keys, **{key: wrong})


def test_a_view_does_not_make_up_the_turns():
    class Hushed(Scripted):
        def rules(self, sizes):
            yield Draw("2", "3", same_turn=(yield games.Say("2", ["now", "later"])) == "now")

        def sees(self, state, move, player):
            return None if state.hands and player in ("1", None) else super().sees(state, move, player)

    now, later = (Hushed().record([word, "QS"], hands="JS | AS KS | QS") for word in ("now", "later"))
    assert (now.view(1).turn, later.view(2).turn) == (1, 2)
    with pytest.raises(Refusal, match="where each turn ends"):
        later.view(1)


def test_a_slot_turns_up_only_a_card_that_it_was_drawn_from_among():
    class DrawAce(Draw):
        tells_all = True

        def run(self, game, hands, move):
            (pick,), _ = super().run(game, hands, move)
            return [replace(pick, among=frozenset(["AS"]))], None

    class Aces(CardGame):
        def rules(self, sizes):
            yield DrawAce("2", "stock")
            yield games.TurnUp("2", slot=1)

    with pytest.raises(Conflict, match="slot 1 of 2 holds QS"):
        Aces("AS KS QS JS", [1, 1], ordered=True).view(1, [{"move": "?", "answers": ["QS"]}], hands=["KS", "?"])
