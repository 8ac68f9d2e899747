"""Time and programs, written as people write them."""

import pickle
import re
from pathlib import Path

import pytest

import games
import kripke
from formulas import parse
from kripke import InputError, Model, Refusal, time_limit


def letter(**actions: str) -> Model:
    return Model.from_variables(["p"], {"a": [], "b": []}, actual="p").with_actions(actions)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("A[p U q]", "A(p U q)"),
        ("E [!p U q] & r", "E(~p U q) & r"),
        ("A[E[p U q] U [! p] r]", "A(E(p U q) U [! p] r)"),
        ("E[A[p U q] U r] or p", "E(A(p U q) U r) | p"),
        (r"\mathsf{E}\left[p \mathbin{U} q\right]", "E(p U q)"),
        ("AG E[a; U; b] (p)", "AG E ([a; 'U'; b] p)"),
    ],
)
def test_until_takes_square_brackets(written: str, meant: str) -> None:
    assert parse(written) == parse(meant)


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("F attack", "AF p (in every play) or EF p"),
        ("E F K_b attack", "as one word"),
        ("A G attack", "AG p (in every play)"),
        ("G(attack)", "AG p (in every play)"),
        (r"\bigcirc attack", "AX p"),
        ("EF<=2 attack", "A bound is a power"),
        (r"EF^{\leq 2} attack", "A bound is a power"),
        ("attack U attack", "A(p U q)"),
        ("A(attack W attack)", "between two formulas is until"),
        ("[! attack; ! attack] attack", "an announcement needs brackets"),
        ("[a; ! attack] attack", "an announcement needs brackets"),
        ("[radical attack; a] attack", "such a step needs brackets"),
        ("[a; private{a} attack] attack", "such a step needs brackets"),
        ("<a | ⇑attack> attack", "such a step needs brackets"),
        ("[?attack; a] attack", "no tests"),
    ],
)
def test_other_notations_get_advice(written: str, advice: str) -> None:
    with pytest.raises(InputError, match=re.escape(advice)):
        games.load("coordinated-attack").holds(written)


def test_time_without_a_game_says_what_it_needs() -> None:
    with pytest.raises(InputError, match="need a game"):
        letter().holds("AG(p)")
    with pytest.raises(kripke.Refusal, match=r"^the operators of time .* need a game"):
        bool(kripke.valid("AG p -> p"))
    assert "need a game" in kripke.valid("AG(p) -> p").notes[0]


def test_an_announcement_that_looks_like_a_choice_gets_a_note() -> None:
    assert "for a choice" in letter().check("[!p | !K_a(p)] p").notes[0]
    for clear in "[(!p) | (!~p)] p", "[! p | ~p] p", "[!(!p | !p)] p", "[!p] p | !p", "[!p || !p] p":
        assert not letter().check(clear).notes


def test_actions_come_in_any_order() -> None:
    model = letter(again="share*", share="read; tell", tell="?! K_a p", read="semiprivate{a} p")
    assert list(model.actions) == ["again", "share", "tell", "read"]
    for each in model, Model.from_dict(model.to_dict()):
        assert each.holds("[share] C p & <again> C p & ~[again] C p")


def test_a_circle_or_a_slip_among_actions_is_named() -> None:
    with pytest.raises(InputError, match="action 'two': 'one' is defined from itself"):
        letter(one="two; two", two="one*")
    with pytest.raises(InputError, match="action 'share': unknown action 'raed'; the nearest is 'read'"):
        letter(share="raed^2", read="! p")
    with pytest.raises(InputError) as caught:
        letter().holds("[read] p")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_time_limit_on_an_open_future_advises_a_bound():
    record = games.play("ezelen", 1).at_turn(1)
    with time_limit(1), pytest.raises(Refusal, match="give a bound"):
        record.holds("AG EF K_1 has(2, AS)")


def test_spaces_around_a_move_do_not_matter(kripke):
    Path("attack.json").write_text('{"game": "coordinated-attack", "moves": ["attack", " arrives "]}')
    assert kripke("check", "attack.json", "K_b attack", "--json").json["results"][0]["holds"] is True


def test_no_plan_says_so_if_no_world_is_actual() -> None:
    assert "a plan must work in every world" in str(games.load("cheryl").plan("Kv_albert day"))
    assert "every world" not in str(letter().plan("false"))
