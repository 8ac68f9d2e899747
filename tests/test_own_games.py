"""Games that users write."""

from fractions import Fraction

import pytest

import games
from games import CHANCE, CardGame, Game, Say
from kripke import InputError
from tests.small_games import Monty


class Die(Game):
    name, players = "die", ("ann", "bob")

    def __init__(self, faces=2, watchers=("ann",)):
        self.faces, self.watchers = faces, watchers

    def start(self):
        return 0

    def turn(self, state):
        return [] if state else [CHANCE]

    def moves(self, state, mover):
        return range(1, self.faces + 1)

    def after(self, state, move):
        return move

    def sees(self, state, move, player):
        return move if player in self.watchers else None

    def payoffs(self, state):
        return {}

    def facts(self, state):
        return {"die": state}


class Bids(Die):
    """Both bid at once, and only who won is announced."""

    def turn(self, state):
        return [] if state else self.players

    def sees(self, state, move, player):
        return (move[0] > move[1]) - (move[0] < move[1]), player and move[self.players.index(player)]

    def facts(self, state):
        return {"bid": state and state[1]}


class Flowers(CardGame):
    def __init__(self, players=2, deck="plain"):
        super().__init__("r1 r2 w1 w2", [1] * players, deck=deck)

    def rules(self, sizes):
        yield Say("1", ["hello"])


@pytest.mark.parametrize("name", ["record.json", "record.toml"])
def test_a_record_keeps_the_settings(tmp_path, name):
    Die(6).record([1]).save(path := tmp_path / name)
    assert games.load(path, Die).probability("die = 1", agent="bob") == Fraction(1, 6)
    with pytest.raises(InputError, match="with faces = 6"):
        games.load(path, Die())
    games.play(Flowers(3)).save(path)
    assert games.load(path, Flowers).agents == ("1", "2", "3")


def test_a_setting_that_no_file_can_hold_is_not_forgotten(tmp_path):
    (game := Die(watchers=frozenset(["bob"]))).record([1]).save(path := tmp_path / "record.json")
    assert games.load(path, game).holds("K_bob die = 1")
    with pytest.raises(InputError, match="could not keep the setting watchers"):
        games.load(path, Die)


def test_a_choice_weighs_the_same_whatever_the_others_choose_meanwhile():
    assert Bids(3).record([[3, 1]]).probability("bid = 1", agent="ann") == Fraction(1, 2)


def test_the_public_may_not_see_more_than_a_player():
    with pytest.raises(InputError, match="look alike to bob, but not in public"):
        Die(watchers=("ann", None)).record([1])


@pytest.mark.parametrize("movers", [["guest"], ["guest", CHANCE]])
def test_the_story_says_who_moved_out_of_turn(movers):
    class Heckled(Monty):
        def turn(self, state):
            return [[CHANCE], movers, []][len(state)]

        def interjections(self, state):
            return {"host": ["hurry"]} if len(state) == 1 else {}

    assert Heckled().record([1, "hurry"]).story[-1] == "host: hurry"


def test_a_guessed_deck_is_named():
    with pytest.raises(InputError, match="taken to be crew"):
        Flowers(deck=None)
