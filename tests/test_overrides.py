"""What a game says about itself is honoured, or the question is refused with the reason."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

import pytest

import games
from formulas import after
from games import CardGame, Choice, Discard, Draw, Feature, Play, Reveal, Say, Show, TurnUp
from games.cards.decks import Deck
from games.cards.events import Dealt, Event, Said
from kripke import InputError, Refusal, action_model
from tests.small_games import Forehead, Monty, Tricks

BRIDGE = [rank + suit for rank in "AKQJT98765432" for suit in "SHDC"]


class Three(CardGame):
    def __init__(self, **more):
        super().__init__("a b c d", sizes=[1, 1, 1], deck="plain", **more)

    def rules(self, sizes):
        yield Say("1", ["stay", "fold"])


class Indian(Three):
    def sees(self, state, move, player):
        if state.hands:
            return move
        return tuple(hand for place, hand in move.hands if player is not None and place not in (player, "stock"))


@pytest.mark.parametrize(
    "game", [Indian(), Three(watchers={1: [2, 3], 2: [1, 3], 3: [1, 2]})], ids=["sees", "watchers"]
)
def test_cards_on_the_forehead(game):
    record = game.record(["stay"], hands="a | b | c")
    assert record.holds("K_1 has(2, b) & ~Kw_1 has(1, a) & K_2 K_1 has(3, c) & P_1(has(1, a)) = 1/2")
    assert record.count() == 24
    assert record.knows()[1, "a", 1].probability == Fraction(1, 2)
    assert "Player 1 holds" not in repr(record.knows(1))
    assert "'a'" not in repr(record.seen_by(1))
    assert not record.at(record.explain("K_1 has(1, a)").chain[0].world).holds("has(1, a)")


def test_a_secret_word_is_one_more_history():
    class Whisper(Three):
        def sees(self, state, move, player):
            return super().sees(state, move, player) if player == "1" or not state.hands else "something"

    record = Whisper().record(["fold"], hands="a | b | c")
    assert (record.count(), len(set(record.model().worlds))) == (48, 48)


def test_moves_that_depend_on_the_hand():
    class Honest(Three):
        def moves(self, state, mover):
            moves = super().moves(state, mover)
            return moves[1:] if state.hands and state.hands["1"] != ("a",) else moves

    assert Honest().record(["stay"], hands="a | b | c").holds("C has(1, a)")
    with pytest.raises(games.IllegalMove, match="legal moves of 1 are fold"):
        Honest().record(["stay"], hands="b | a | c")


def test_odds():
    class Loaded(Three):
        def odds(self, state, move):
            return {"a": 4, "d": 0}.get(dict(move.hands)["1"][0], 1)

    assert Loaded().record(hands="a | b | c").probability("has(1, a)", agent=2) == Fraction(4, 5)
    assert all(games.play(Loaded(), seed).hands["1"] != ("d",) for seed in range(20))
    with pytest.raises(InputError, match="no chance"):
        Loaded().record(hands="d | b | c").holds("K_1 true")


def test_facts_that_add_atoms_or_change_them():
    class Lucky(Three):
        def facts(self, state):
            return [*super().facts(state), *(["lucky"] if "a" in state.hands["1"] else [])]

    class Mirrored(Three):
        def facts(self, state):
            return [f"has(1, {state.hands['2'][0]})"]

    record = Lucky().record(hands="a | b | c")
    assert record.holds("K_1 lucky & ~Kw_2 lucky & C (lucky <-> has(1, a))")
    assert record.check("K_1 has(1, a)").method.startswith("public moves")
    assert Mirrored().record(hands="a | b | c").holds("K_2 has(1, b) & ~has(1, a)")
    with pytest.raises(InputError, match="nearest is 'lucky'"):
        record.holds("luky")


def test_describe():
    class Terse(Three):
        def describe(self, state, move):
            return "hm"

    assert games.play(Terse()).story == ["hm", "hm"]


@pytest.mark.parametrize("method", ["sees", "moves", "odds", "after", "turn", "interjections"])
def test_an_override_on_a_full_deck_is_refused_by_name(method):
    record = games.play(Tricks(BRIDGE, [13] * 4), 1).at_turn(2)

    def unchanged(self, *arguments):
        return getattr(Tricks, method)(self, *arguments)

    game = type("Changed", (Tricks,), {method: unchanged})(BRIDGE, [13] * 4)
    with pytest.raises(Refusal, match=f"the game overrides {method}"):
        games.CardRecord(game, record.opening, record.moves).holds("K_1 has(2, AS)")


def test_a_subclass_of_a_step_is_not_taken_at_its_parents_word():
    class Highest(Play):
        def options(self, game, hands, mover):
            return super().options(game, hands, mover)[:1]

    class Greedy(CardGame):
        def rules(self, sizes):
            yield Highest("1")

    verdict = Greedy("AS KS QS JS", [2, 1, 1]).record(["KS"], hands="KS QS | JS | AS").check("K_2 has(1, QS)")
    assert (verdict.holds, verdict.method) == (True, "enumeration")


def test_a_step_and_an_atom_of_ones_own_at_full_size():
    @dataclass(frozen=True)
    class Knock(Choice):
        tells_all = True

        def options(self, game, hands, mover):
            return ["AS"]

        def run(self, game, hands, move):
            return [Said("knock")], None

    @dataclass(frozen=True)
    class Odd(Feature):
        start = False

        def step(self, state, card, held):
            return state != (held % 2 == 1)

        def value(self, state):
            return state

    class Knocking(CardGame):
        def rules(self, sizes):
            yield Knock("1")

        def atom_meaning(self, atom, public):
            return (
                Odd(atom.args[0], self.deck.matching("A")) if atom.name == "odd" else super().atom_meaning(atom, public)
            )

    record = games.play(Knocking(BRIDGE, [13] * 4))
    assert record.probability("odd(2)", agent=1) == record.probability("count(2, A) = 1 | count(2, A) = 3", agent=1)


def test_a_built_in_game_with_other_rules():
    class Peeking(games.Crew):
        def rules(self, sizes):
            yield Show("1", to="2")

    class Short(games.DouDizhu):
        def rules(self, sizes):
            yield Say("1", ["done"])

    record = games.CardRecord(Peeking(3, cards="P1 P2 P3 B1 B2 R4"), ["P1 P2 | P3 B1 | B2 R4"], ["P1"])
    assert record.holds("K_2 has(1, P1) & ~K_3 has(1, P1)")
    assert games.simulate(Short(), 3, agents="random").lengths == {1: 3}


def test_a_later_discard_has_one_way():
    class Pair(CardGame):
        def rules(self, sizes):
            if (yield Reveal("1", alike=2)):
                yield Discard("1", 2)
            yield Draw("2", source="3")

    record = Pair("AS AH AD KS KH KD", [3, 2, 1], kinds=["A", "K"]).record(hands="AS AH KS | KH KD | AD")
    assert (record.holds("K_2 ~has(1, AD)"), record.count()) == (True, 9)


def test_chance_may_list_a_move_twice():
    class Skewed(Monty):
        def moves(self, state, mover):
            return [*super().moves(state, mover), *([2] if state == (1, 1) else [])]

    record = Skewed().record([1, 1, 2])
    assert (record.count(), record.probability("car(1)", agent="guest")) == (2, Fraction(2, 5))


def test_what_is_seen_by_all_must_be_seen_by_everyone():
    class Leaky(Monty):
        trial_games = 0

        def sees(self, state, move, player):
            return move if player is None else None

    with pytest.raises(InputError, match="looks like another to guest"):
        Leaky().record([1]).holds("K_guest car(1)")


@pytest.mark.parametrize(
    ("watchers", "message"), [({4: [1]}, "unknown place '4'"), ({1: [7]}, "unknown player '7'"), ([1], "a table")]
)
def test_bad_watchers(watchers, message):
    with pytest.raises(InputError, match=message):
        Three(watchers=watchers)


def test_nobody_chooses_from_a_hand_that_they_do_not_see():
    class Blind(Forehead):
        def rules(self, sizes):
            yield Play("1")

    with pytest.raises(InputError, match="1 cannot choose from a hand that they do not see"):
        games.play(Blind())


def test_a_history_or_world_cannot_change_the_turn(kripke):
    short = ["--at", "noop noop (deal king jack)", "terminal"]
    assert "has 1 move, but the turn is 3" in kripke("check", "kuhn-poker", "--turn", 3, *short).err
    assert kripke("check", "kuhn-poker", "--turn", 0, *short).status == 2
    assert kripke("check", "kuhn-poker", "--turn", 1, *short).out == kripke("check", "kuhn-poker", *short).out
    with pytest.raises(InputError, match="has 1 move, but the turn is 3"):
        Monty().record([1, 1, 2]).at("2")
    beliefs = games.play("ezelen", 1).at_turn(1).beliefs.at("A A A A | FTTT FTTT FTTT FTTT")
    with pytest.raises(InputError, match="was chosen for turn 1"):
        beliefs.timeline("collects(2, A)")


def test_slips_in_steps_and_atoms_of_ones_own():
    class Ask(Choice):
        def options(self, game, hands, mover):
            return ["A", "K"]

        def run(self, game, hands, move):
            return [Said(move)], None

    class Anything(Feature):
        start, step, value = None, None, None

    class Asking(CardGame):
        def rules(self, sizes):
            yield Ask("1")
            yield Play("2", follow=None)

        def atom_meaning(self, atom, public):
            return Anything(atom.args[0], frozenset()) if atom.name == "any" else super().atom_meaning(atom, public)

    record = games.play(game := Asking("AS AH KS", [1, 1]))
    assert record.turn == 2
    with pytest.raises(games.IllegalMove, match="the legal moves of 1 are A, K"):
        game.record(["Q"], hands="AS | AH")
    for formula, message in ("any(9)", "unknown place '9'"), ("has(1, H)", "as in 'hearts'"):
        with pytest.raises(InputError, match=message):
            record.holds(formula)


def test_copies_of_a_card():
    class Limited(CardGame):
        def rules(self, sizes):
            yield Reveal("1", holds="a", at_least=2)

    class Shown(CardGame):
        def rules(self, sizes):
            yield TurnUp("1", to="1")
            yield Say("1", ["go"])
            yield Discard("1", 2)

    limited = Limited(Deck(("a", "b", "x"), copies={"a": 2, "b": 2}), [2, 2, 1]).record(hands="a x | a b | b")
    assert (limited.count("M_2 M_3 K_2 has(1, x)"), limited.count("Kw_2 has(1, x)")) == (7, 4)
    shown = Shown(Deck(("a", "b"), copies={"a": 2}), [2, 1]).record(["go"], hands="a a | b")
    assert (shown.at_turn(0).count(), shown.hands["table"]) == (1, ("a", "a"))


def test_a_comparison_after_an_action_that_can_happen_nowhere():
    never = action_model({"e": "false"}, {agent: {"classes": [["e"]]} for agent in "123"})
    record = type("Listed", (Three,), {"odds": lambda *_: 1})().record(hands="a | b | c")
    assert record.holds(after(never, "count(table, a) < count(2, b)"))


@dataclass(frozen=True)
class Slipped(Event):
    card: str

    def seen_by(self, player):
        return self if player in ("1", "2") else Slipped("?")

    def moved(self):
        return [(self.card, "1", "2")]


class Slip(Choice):
    tells_all = True

    def options(self, game, hands, mover):
        return hands["1"]

    def run(self, game, hands, move):
        return [Slipped(move)], None

    def blind(self, game, hands, note):
        return [Slipped(note)], None


class Slipping(CardGame):
    def rules(self, sizes):
        yield Slip("1")


def test_an_event_of_the_games_own_is_honoured_whatever_its_step_promises(tmp_path):
    game = Slipping("AS AH KS KH", [2, 1, 1])
    record = game.record(["AS"], hands="AS AH | KS | KH")
    assert not record.holds("K_3 has(2, AS)")
    assert record.value("P_3(has(2, AS))") == record.value("P_3(Y has(1, AS))") == Fraction(2, 3)
    record.view(3).save(tmp_path / "view.json")
    for view in record.view(3), games.load(tmp_path / "view.json", game=game):
        assert view.probability("has(2, AS)") == Fraction(2, 3)
    with pytest.raises(Refusal, match="none is made after an announcement"):
        record.announce("true").holds("K_3 Y has(1, AS)")
    with pytest.raises(InputError, match="write this view with kripke view"):
        game.view(2, ["AS"], hands=["?", "KS", "?"])


def test_a_new_deal_is_honoured_whatever_its_step_promises():
    class Redeal(games.CardStep):
        tells_all, movers = True, (games.CHANCE,)

        def options(self, game, hands, mover):
            return list(map(" ".join, permutations(["AS", "KS", "QS"])))

        def run(self, game, hands, move):
            return [Dealt(tuple((player, (card,)) for player, card in zip("123", move.split(), strict=True)))], None

    class Twice(CardGame):
        def rules(self, sizes):
            yield Redeal()

    record = Twice("AS KS QS", [1, 1, 1]).record(["KS AS QS"], hands="AS | KS | QS")
    assert record.count("true") == 36
    assert record.holds("K_1 Y has(1, AS) & P_1(has(2, AS)) = 1/2")
