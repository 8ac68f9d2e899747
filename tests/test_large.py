"""Models too large to list: when they are, their files, their limits, and what they refuse."""

import subprocess
import sys
import threading
import time
from math import comb
from pathlib import Path
from random import Random

import pytest

import games
from benchmarks import smcdel_files
from formulas import all_of, any_of, atom
from kripke import InputError, Model, Refusal, SmcdelFile, memory_limit, time_limit
from kripke.errors import figure
from kripke.large.model import LargeModel
from tests.test_cli import cases

DICE = {
    "variables": {f"d{number}": "1..6" for number in range(30)},
    "law": ["d0 < d1", "d1 < d2"],
    "relations": {"ann": {"observes": ["d0"]}, "bob": {"observes": "d1 + d2"}},
}


@pytest.mark.parametrize("case", cases("smcdel-large"))
def test_expected_answers(case):
    assert SmcdelFile(case["text"]).answers() == case["answers"]


@pytest.mark.parametrize(("family", "size"), [("muddy", 100), ("dining", 40), ("drinking", 100), ("deal", 20)])
def test_the_benchmark_files(family, size):
    text, answers = getattr(smcdel_files, family)(size)
    assert SmcdelFile(text).answers() == answers


def test_a_thousand_muddy_children_know_after_the_last_round():
    model = games.load("muddy-children:1000").update("father")
    assert (model.count(), model.agents[25:28]) == (2**1000 - 1, ("z", "a1", "b1"))
    verdict = model.check("[nobody_knows] " * 998 + "(~Kw_l38 muddy_l38 & <nobody_knows> K_a muddy_a)")
    assert verdict and verdict.method == "interchangeable agents, counted"


def test_symmetry_is_found_in_the_model_and_the_formula():
    hats = {f"hat of {name}": ["red", "blue"] for name in map(str, range(60))}
    model = Model.from_variables(
        hats, {name: [hat for hat in hats if hat != f"hat of {name}"] for name in map(str, range(60))}
    )
    some = any_of(atom(hat, "red") for hat in hats)
    assert model.check(some, count=True).method == "interchangeable agents, counted"
    assert model.check(any_of(some.operands[:30])).method == "decision diagrams"


def test_small_questions_and_counted_agents_do_not_load_the_library():
    script = (
        "import sys, games;"
        "assert games.load('muddy-children:8').holds('[father] ~K_a muddy_a');"
        "assert games.load('sum-and-product').count('Kv_pat x');"
        "assert not [name for name in sys.modules if name.startswith('kripke.large')];"
        "assert games.load('muddy-children:100').holds('[father] ~K_a muddy_a');"
        "assert 'oxidd' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parent.parent)


def test_what_the_engines_cannot_do_is_listed_or_refused():
    upgrade = "[radical muddy_a] B_a muddy_a"
    middling, huge = games.load("muddy-children:16"), games.load("muddy-children:300")
    assert isinstance(middling, LargeModel) and middling.check(upgrade).method == "listed worlds"
    assert middling.update("radical muddy_a").holds("B_a muddy_a") and len(middling) == 2**16
    for work, words in [(lambda: huge.holds(upgrade), "upgrade"), (huge.contract, "listing"), (huge.__len__, "count")]:
        with pytest.raises(Refusal, match=words):
            work()
    few = huge.announce(all_of(huge.atoms[2:]))
    assert few.holds(upgrade) and len(few.contract()) == 4


def test_ten_cryptographers_speak_one_by_one():
    model = games.load("dining-cryptographers:10")
    for action in model.actions:
        model = model.update(action)
    assert model.holds("Kw_a paid_agency & (paid_b -> P_a(paid_b) = 1/9)")


def test_observations_may_come_from_a_generator():
    model = Model.from_variables(
        [f"p{n}" for n in range(17)], {"a": (seen for seen in ["p1", lambda values: values["p2"]])}
    )
    assert model.holds("Kw_a p1 & Kw_a p2 & ~Kw_a p3")


@pytest.mark.parametrize("suffix", ["json", "toml"])
def test_a_file_gives_variables_and_is_saved_as_such(tmp_path, suffix):
    model = Model.from_dict(DICE).announce("d2 = 4").update("private{ann} d1 = 2")
    model = model.at(model.witness("K_ann d1 = 2 & d0 = 1"))
    model.save(path := tmp_path / f"dice.{suffix}")
    again = Model.load(path)
    assert path.stat().st_size < 2000 and (again.actual, again.notes) == (model.actual, model.notes)
    assert again.count() == (3 + 1) * 6**27 and again.holds("K_ann d1 = 2 & ~K_bob K_ann d1 = 2")


def test_variables_go_with_everything_that_a_list_of_worlds_does():
    ranked = {"observes": [], "plausibility": {"p": 1}}
    document = {"variables": ["p", "q"], "law": "~q", "relations": {"a": ranked}, "weights": {"p": 3}, "actual": "p"}
    assert Model.from_dict(document).holds("B_a ~p & P_a(p) = 3/4")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"worlds": {"u": []}}, "either"),
        ({"variables": {"d0": "1-6"}}, 'a range such as "1..6"'),
        ({"variables": {"d0": "6..1"}}, "d0 has no values"),
        ({"law": "d0 < d30"}, "unknown atom 'd30'"),
        ({"law": "d0 < "}, "law: "),
        ({"law": "d0 > 6"}, "no world satisfies"),
        ({"law": "d0"}, "d0 is a number"),
        ({"actual": "d0=1"}, "gives d1 no value"),
        ({"actual": {"d0": 6}}, "no world fits"),
        ({"after": ["! d0 = 6"]}, "after: .* false everywhere"),
        ({"relations": {"ann": {"observes": ["e0"]}}}, "unknown atom 'e0'"),
    ],
)
def test_bad_files(change, words):
    with pytest.raises(InputError, match=words):
        Model.from_dict(DICE | change)


def test_the_command_line(kripke):
    answer = kripke("check", "muddy-children:300,2", "[father] Kw_a muddy_a", "--where", "--count", "--explain").out
    assert "holds in 2 of 2^300 worlds" in answer and "muddy_a + muddy_b + muddy_c + ... + " in answer
    assert "a considers possible  muddy_b\n" in answer and max(map(len, answer.split("\n"))) < 200
    assert kripke("check", DICE, "K_ann d2 > 2", "--count", "--json").json["worlds"] == 20 * 6**27


def test_large_counts_stay_short_and_never_hide_a_failure():
    assert [figure(count) for count in (10**20, 2**300, 2**300 - 301, 3**300)][1:] == [
        "2^300",
        "2^300 - 301",
        "about 1.37e143",
    ]
    digits = Model.from_variables({f"d{n}": range(3) for n in range(200)}, {"a": []})
    assert "holds in all but 1 of about" in digits.check(any_of(f"d{n} > 0" for n in range(200))).details
    assert "holds in all of about" in digits.check("d0 < 3").details


@pytest.fixture
def tangled():
    """A model, and a formula whose diagram is huge in any order that is tried."""
    random, names = Random(1), [f"p{number}" for number in range(200)]
    formula = any_of(all_of(random.sample(names, 3)) for _ in range(200))
    return Model.from_variables(names, {"a": names[::2]}), formula


def test_limits_stop_the_work_and_leave_the_model_usable(tangled):
    (model, formula), threads = tangled, threading.active_count()
    with memory_limit("20MB"), pytest.raises(Refusal, match="decision diagram needs more than the limit of 20 MB"):
        model.count(formula)
    with time_limit(0.3), pytest.raises(Refusal, match="no answer within"):
        model.count(formula)
    assert model.count("K_a p0") == 2**199
    while threading.active_count() > threads:  # the abandoned work ends by itself
        time.sleep(0.01)


def test_thousands_of_variables_do_not_overflow_the_stack():
    names = [atom(f"p{number}") for number in range(60_000)]
    assert Model.from_variables(names, {"a": []}, law=any_of(names)).count(all_of(names)) == 1


def test_many_observed_formulas_keep_the_diagram_small():
    cards, players = [f"c{number}" for number in range(30)], ["a", "b", "c"]
    hands = {player: [f"{card}({player})" for card in cards] for player in players}
    law = " & ".join(" + ".join(hand) + " = 10" for hand in hands.values())
    actual = dict(zip(cards, players * 10, strict=True))
    with time_limit(20):
        deal = Model.from_variables(dict.fromkeys(cards, players), hands, law=law, actual=actual)
        assert deal.count() == comb(30, 10) * comb(20, 10)
        assert deal.count("Kv_a c0") == deal.count() // 3
        assert deal.holds("P_a(c1(b)) = 1/2 & D{a,b} c2(c) & ~K_a c1(b)")


def test_many_observed_terms_keep_the_diagram_small():
    sums = [f"d{number} + d{number + 1}" for number in range(0, 30, 2)]
    with time_limit(20):
        dice = Model.from_variables(DICE["variables"], {"ann": sums})
        assert dice.count("Kv_ann d0") == 2 * 6**28


@pytest.mark.parametrize("dice", [3, 30])
@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("d0=1", "it gives d1 no value"),
        ("d0=1, d1=7", "unknown value '7' of d1"),
        ("d0=1, d1=2, lmap", "unknown variable 'lmap' in the name of a world; the nearest is 'lamp'"),
        ("d0=1, d1=2, ~lamp", "leave out ~lamp"),
        ("d0=2, d1=1", "has none with these values|law"),
    ],
)
def test_a_wrong_name_of_a_world_is_explained(dice, start, message):
    variables = {f"d{number}": "1..6" for number in range(dice)} | {"lamp": "bool"}
    model = Model.from_variables(variables, {"ann": "d0"}, law="d0 < d1")
    with pytest.raises(InputError, match=message):
        model.at(", ".join([start, *(f"d{number}=1" for number in range(2, dice))]))


def test_an_atom_called_none_leaves_each_world_its_own_name():
    model = Model.from_dict(Model.from_variables(["none"], {"a": []}).to_dict())
    assert (list(model.where("none")), list(model.where("~none"))) == (["none"], ["(none)"])
    assert Model.from_variables(["none"], {"a": []}, actual="(none)").holds("~none")


def test_saving_listed_worlds_keeps_the_time_limit():
    model = Model.from_variables({"x": range(300), "y": range(300)}, {"a": "x"})
    with time_limit(0.02), pytest.raises(Refusal, match="no answer within"):
        model.to_dict()


def test_python_exits_cleanly_just_after_a_time_limit():
    script = """
import kripke
model = kripke.Model.from_variables({f"d{n}": range(6) for n in range(40)}, {"a": "d0"})
try:
    with kripke.time_limit(0.1):
        model.count(" * ".join(f"d{n}" for n in range(40)) + " = 1")
except kripke.Refusal:
    print("refused")
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stdout) == (0, "refused\n")
