import pickle

import pytest
import sympy
from hypothesis import given

import games
from formulas import after, parse, private, to_sympy
from kripke import InputError, Model, action_model
from tests import strategies, textbook

WITH_ACTIONS = (*strategies.EVERYTHING, "act", "act", "tell")
COIN = {
    "worlds": {"h": ["heads"], "t": []},
    "relations": {"a": {"observes": []}, "b": {"observes": []}},
    "actual": "h",
    "actions": {
        "peek": "private{a} heads",
        "flip": {
            "events": {"flip": {"post": {"heads": "~heads"}}, "stay": "true"},
            "relations": {"a": {"classes": [["flip"], ["stay"]]}, "b": {"classes": [["flip", "stay"]]}},
            "actual": "flip",
        },
    },
}


@given(strategies.documents(5), strategies.formulas(operators=WITH_ACTIONS))
def test_updates_match_the_textbook(document, formula):
    model = Model.from_dict(document)
    true = textbook.from_document(document).where(formula)
    assert model.where(formula) == true
    assert model.explain(formula, at="w0").holds == model.check(formula, at="w0").holds == ("w0" in true)
    assert pickle.loads(pickle.dumps(formula)) is formula


def test_actions_in_files_and_formulas(tmp_path):
    Model.from_dict(COIN).save(tmp_path / "coin.toml")
    coin = Model.load(tmp_path / "coin.toml")
    assert coin.holds("[peek] (K_a heads & B_b ~Kw_a heads) & <flip> ~heads & [flip/stay] heads")
    assert coin.update("peek").update("flip").holds("K_a ~heads")
    assert list(coin.update("peek").worlds) == ["h/told", "h/nothing", "t/nothing"]
    assert Model.from_networkx(coin.to_networkx()).actions == coin.actions


def test_leaving_a_system_is_said():
    coin = Model.from_dict(COIN)
    assert coin.update("semiprivate{a} heads").notes == coin.update("flip").notes == ()
    assert coin.update("peek").notes == coin.check("[peek] true").notes == ("[peek] leaves S5: not reflexive for b",)
    assert coin.update("lie{b} ~heads").announce("heads").notes[-1] == "[! heads] leaves KD45: not serial for b"


def test_a_full_deck_is_updated_lazily():
    deal = games.load("ezelen-deals").at("AS AH AD KS | KH KD KC QS | AC QH QD QC | JS JH JD JC")
    shown = deal.update("semiprivate{2} has(1, AS)")
    assert shown.holds("K_2 has(1, AS) & C Kw_2 has(1, AS) & ~K_3 has(1, AS)")
    assert deal.holds(after(private(2, "has(1, AS)"), "K_2 has(1, AS) & B_3 ~K_2 has(1, AS)"))
    assert deal.update("private{2} has(1, AS)").explain("K_3 K_2 has(1, AS)").chain[0].world.endswith("/nothing")
    change = action_model({"e": {"post": {"has(1, AS)": False}}}, {p: {"observes": []} for p in "1234"})
    with pytest.raises(InputError, match="not has"):
        deal.update(change)


@pytest.mark.parametrize(
    ("action", "says"),
    [
        ("peak", "nearest is 'peek'"),
        ("flip/drop", "no event 'drop'"),
        ("(lie heads)/told", "'lie heads' has no event 'told'"),
        ("private{c} heads", "unknown agent 'c'"),
        ("private{a} ~heads", "precondition is false at the actual world"),
        ("private{a}", "ends too soon"),
        ("privat{a} heads", "expected one action, such as"),
        ("! heads heads", "or the end"),
        ("! [! heads heads", "or ']'"),
        (action_model({"e": "true"}, {"a": {"observes": []}}), "no relation for agent b"),
        (action_model({"e": {"post": {"heads": 3}}}, {x: {"observes": []} for x in "ab"}), "true or false"),
    ],
    ids=str,
)
def test_bad_actions(action, says):
    with pytest.raises(InputError, match=says):
        Model.from_dict(COIN).update(action)


def test_action_names_that_look_like_keywords():
    for text in (
        "[lie] p",
        "<private/e> p",
        "[lie p] q",
        "<semiprivate{a,b} (x > 1)> q",
        "['a b'/'c d'] p",
        "[lie q] x < y",
        "<(lie{a} x > 1)/truth> q",
    ):
        assert parse(str(parse(text))) is parse(text) is parse(parse(text).unicode())


def test_events_of_ready_made_actions(tmp_path):
    Model.from_dict(COIN).with_actions({"e": "! <(semiprivate{a} heads)/yes> true"}).save(tmp_path / "coin.json")
    coin = Model.load(tmp_path / "coin.json")
    assert coin.where("<(semiprivate{a} heads)/no> K_a ~heads") == {"t"}
    assert coin.holds("[(private{a} heads)/nothing] ~Kw_a heads & <e> C heads")


def test_different_actions_are_never_one_symbol():
    def both(**name):
        actions = [action_model({"e": pre}, {"a": {"observes": []}}, **name) for pre in ("p", "q")]
        return after(actions[0], "r") & ~after(actions[1], "r")

    assert sympy.satisfiable(to_sympy(both()))
    with pytest.raises(InputError, match="both named 'go'"):
        to_sympy(both(name="go"))


def test_sympy_in_events():
    p, q, x = sympy.symbols("p q x")
    model = Model({"u": {"p": True, "q": False, "x": 2, "y": 0}}, {})
    post = {"p": ~p, "q": p & (x > 1), "x": x**2 - 1, "y": x}
    assert model.update(action_model({"e": {"pre": p | q, "post": post}}, {})).holds("~p & q & x = 3 & y = 2")
