"""Bisimulations, and the pictures of those and of tableaux."""

import shutil
import subprocess
from itertools import product
from pathlib import Path
from unittest import mock

import pytest

import viz
from formulas import all_of, parse
from kripke import InputError, Model, Refusal, valid
from tests import strategies, textbook
from tests.conftest import given

LOOP = {"worlds": {"u": ["p"]}, "relations": {"a": {"edges": [["u", "u"]]}}, "actual": "u"}
CYCLE = {"worlds": {"v": ["p"], "w": ["p"], "x": []}, "relations": {"a": {"edges": [["v", "w"], ["w", "v"]]}}}
AWKWARD = 'K{"a&b_1"} (φ | "x<y>%#") -> [?! Γ] K{"a&b_1"} (φ | "x<y>%#")'


def largest_bisimulation(first, second):
    def forth_and_back(w, v, agent):
        mine, theirs = first.successors[agent][w], second.successors[agent][v]
        linked = pairs & set(product(mine, theirs))
        return {x for x, _ in linked} == mine and {y for _, y in linked} == theirs

    pairs = {(w, v) for w in first.worlds for v in second.worlds if first.value(w, "p", ()) == second.value(v, "p", ())}
    while broken := {pair for pair in pairs if not all(forth_and_back(*pair, agent) for agent in first.successors)}:
        pairs -= broken
    return pairs


@given(strategies.documents(5, agents="ab"), strategies.documents(5, agents="ab"))
def test_the_relation_is_the_largest_bisimulation(one, other):
    first, second = (
        Model({w: {"p": values["p"], "q": w == "w3"} for w, values in each["worlds"].items()}, each["relations"])
        for each in (one, other)
    )
    first, second = first.announce("~q"), second.announce("~q")
    for right in second, first:
        found = first.bisimulation(right)
        assert sorted(found.pairs) == sorted(largest_bisimulation(*map(textbook.from_model, [first, right])))
        covers = [{pair[side] for pair in found.pairs} for side in (0, 1)] == [set(first.worlds), set(right.worlds)]
        assert found.bisimilar == bool(found) == covers


def test_compare_gives_and_draws_the_relation(kripke):
    Model.from_dict(CYCLE).save("cycle.json")
    assert kripke("compare", LOOP, "cycle.json", "--json", "-o", "both.dot").json == {
        "bisimilar": False, "formula": "p", "holds_in": "source.json",
        "classes": [[["u"], ["v", "w"]]], "relation": [["u", "v"], ["u", "w"]],
    }  # fmt: skip
    dashed = [line.split()[:3] for line in Path("both.dot").read_text("utf-8").splitlines() if "style=dashed" in line]
    assert dashed == [["w0", "->", "w1"], ["w0", "->", "w2"]]
    assert kripke("compare", LOOP, "source.json").out == "bisimilar\nthe largest bisimulation has 1 pair:\n  u  ~  u\n"


def test_a_large_relation_is_refused_but_the_verdict_stays(kripke):
    Model.from_dict(CYCLE).save("cycle.json")
    done = kripke("compare", "cycle.json", "cycle.json", "--draw", "both.dot", "--max-worlds", 2)
    assert (done.status, done.out.split()[0]) == (3, "bisimilar") and "cycle.json has 3 worlds" in done.err
    with mock.patch("kripke.explaining.bisimulation.MOST_PAIRS", 4):
        answer = kripke("compare", "cycle.json", "cycle.json", "--json").json
        assert answer["relation"] is None and len(answer["classes"]) == 2 and "5 pairs" in answer["notes"][0]
    with mock.patch("kripke.explaining.bisimulation.MOST_WORLDS", 5):
        assert "at most 5 worlds" in kripke("compare", "cycle.json", "cycle.json").out


def test_the_relation_heeds_plausibility():
    def coin(**ranks):
        return Model({"u": ["p"], "v": []}, {"a": {"classes": [["u", "v"]], "plausibility": ranks}})

    assert coin(u=1).bisimulation(coin(u=5)).pairs == (("u", "u"), ("v", "v"))
    found = coin(u=1).bisimulation(coin(v=1), names=("M", "N"))
    assert found.pairs == () and "rank" in viz.draw(found).dot and "holds in M but not in N" in repr(found)


def test_many_pairs_are_drawn_as_numbers():
    model = Model({n: [] for n in "uvwxy"}, {"a": {"edges": []}})
    source = viz.draw(model.bisimulation(model)).dot
    assert source.count("<#1>") == 10 and "dashed" not in source


def test_updated_and_contracted_models_are_drawn():
    model = Model.from_variables(["p", "q"], {"a": ["p"], "b": []}, actual={"p": True, "q": True})
    for other in model.announce("p"), model.update("private{a} q"), model.update("private{a} true").contract():
        found = model.bisimulation(other)
        assert viz.draw(found).dot.count("style=dashed") == len(found.pairs)
    with pytest.raises(InputError, match="their own files"):
        viz.draw(found, positions={"u": (0, 0)})


def test_a_tableau_is_drawn_with_every_line_and_branch():
    decision = valid("K_a (p | q) & K_a ~p -> K_a q", "K")
    source = viz.draw(decision).dot
    assert source == viz.draw(decision.tableau).dot
    assert source.count('<td align="right">') == str(decision.tableau).count(". w")
    assert source.count("style=solid") == source.count("closed") == 2
    with pytest.raises(InputError, match="takes no layout"):
        viz.draw(decision, layout="ring")
    with pytest.raises(InputError, match="no answer"):
        viz.draw(valid("p -> p", seconds=0))


def test_notebooks_show_trees_and_fall_back_on_text():
    model = Model.from_dict(LOOP)
    for thing in valid(AWKWARD), valid("[! p] C p").tableau, model.bisimulation(model):
        html = thing._repr_mimebundle_()["text/html"]
        assert "<svg" in html and "<y>" not in html
    wide = all_of(parse(f"K_a p{n}") for n in range(80))
    large = valid(wide.implies(all_of(parse(f"p{n}") for n in range(80)))).tableau
    assert "<pre" in large._repr_mimebundle_()["text/html"]
    with pytest.raises(Refusal, match="too large to draw"):
        large.latex()


def test_valid_draws_the_tableau_if_there_is_no_model(kripke):
    assert kripke("valid", "C p -> C C p", "--draw", "proof.tex").err == "wrote proof.tex\n"
    assert Path("proof.tex").read_text("utf-8") == valid("C p -> C C p").tableau.latex()
    assert "Lemma 1" in kripke("valid", "C p -> C C p", "--explain", "--json").out


def test_the_latex_compiles(tmp_path):
    if not (shutil.which("pdflatex") and subprocess.run(["kpsewhich", "forest.sty"], capture_output=True).stdout):
        pytest.skip("needs pdflatex and forest")
    viz.draw(valid(f"({AWKWARD}) & [! p] C* p", "K")).save(tmp_path / "proof.tex")
    done = subprocess.run(["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-800:]
