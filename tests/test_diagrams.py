import json
import re
import shutil
import sys
from xml.etree import ElementTree

import pytest

import games
import viz
from kripke import InputError, Model, valid

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(params=["system", "bundled"])
def renderer(request, monkeypatch):
    if request.param == "bundled":
        monkeypatch.setattr(shutil, "which", lambda _: None)
    elif not shutil.which("dot"):
        pytest.skip("Graphviz is not installed on the system")


def groups(diagram, kind):
    return [g for g in ElementTree.fromstring(diagram.render()).iter(SVG + "g") if g.get("class") == kind]


def text_of(element):
    return "".join(text.text or "" for text in element.iter(SVG + "text")).replace("\xa0", " ").strip()


def heads(edge):
    return len(list(edge.iter(SVG + "polygon")))


def test_s5_has_no_loops_or_arrowheads_and_shares_lines():
    model = Model.from_classes({"u": ["p"], "v": []}, {"a": [["u", "v"]], "b": [["u", "v"]]}, actual="u")
    diagram = viz.draw(model, "p")
    (edge,) = groups(diagram, "edge")
    assert (text_of(edge), heads(edge)) == ("a,b", 0)
    assert ["✓" in text_of(node) for node in groups(diagram, "node")] == [True, False]
    assert diagram.dot.count("peripheries=2") == 1


def test_the_heads_of_a_shared_arrow_belong_to_no_one_agent():
    edges = [(1, 2), (2, 1), (2, 3), (3, 3)]
    drawn = groups(viz.draw(Model.from_edges({1: [], 2: [], 3: []}, {"a": edges, "b": edges})), "edge")
    assert [(text_of(edge), heads(edge)) for edge in drawn] == [("a,b", 2), ("a,b", 1), ("a,b", 1)]
    assert len({part.get("stroke") for edge in drawn for part in edge.iter()} - {None}) == 1


def test_a_tableau_is_not_a_diagram():
    with pytest.raises(InputError, match="print it"):
        viz.draw(valid("p -> p").tableau)


def test_the_belief_model_shows_74_arrows_and_four_partitions(renderer):
    diagram = viz.draw(games.load("ezelen-beliefs"))
    assert sum(map(heads, groups(diagram, "edge"))) == 74
    assert sorted(map(text_of, groups(diagram, "cluster"))) == ["1 round", "2 rounds", "3 rounds", "4 rounds"]


@pytest.mark.parametrize(
    "name",
    ["a:b", '"q"', "it's", "back\\slash", "\\N\\G\\l", "end\\", "<b>x</b>", "&amp; &#65; &", "{a|b}", "]]>", "Zoë 甲"],
)
def test_names_are_drawn_literally(renderer, name):
    model = Model.from_dict(
        {"worlds": {name: [name]}, "relations": {name: {"edges": []}, "z": {"edges": []}}, "regions": {name: [name]}}
    )
    assert text_of(groups(viz.draw(model), "node")[0]) == name * 2
    assert text_of(groups(viz.draw(model), "cluster")[0]) == name
    assert text_of(groups(viz.draw(Model.from_edges({1: [], 2: []}, {name: [(1, 2)]})), "edge")[0]) == name


@pytest.mark.parametrize(
    ("extension", "start"), [("svg", b"<?xml"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF"), ("dot", b"digraph")]
)
def test_formats(renderer, three, tmp_path, extension, start):
    viz.draw(three).save(tmp_path / f"m.{extension}")
    assert (tmp_path / f"m.{extension}").read_bytes().startswith(start)


def test_big_models_say_what_is_shown():
    strategies = games.load("ezelen-strategies").at("AKQJ")
    assert "neighbourhood of the actual world, 15 of 256" in viz.draw(strategies).dot
    assert "A quotient" in viz.draw(strategies, "K_1 collects(2, A)").dot
    assert "4 worlds stand for 63,063,000 deals" in viz.draw(games.load("ezelen-deals")).dot


def test_a_large_class_is_a_path():
    diagram = viz.draw(Model.from_variables({"n": range(10)}, {"a": []}))
    assert len(groups(diagram, "edge")) == 9
    assert "joined by a path" in diagram.dot


def test_a_chain_is_drawn_in_order(three):
    assert re.findall(r"w\d -> w\d", viz.draw(three.explain("C p")).dot) == ["w0 -> w1", "w1 -> w2"]


def test_without_a_renderer(three, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(InputError, match="pip install"):
        viz.draw(three).render("svg")
    assert "pip install" in three._repr_mimebundle_()["text/plain"]
    assert viz.draw(three).render("dot")


def test_notebook_display(three):
    assert three._repr_mimebundle_()["image/svg+xml"].startswith("<svg")
    assert "✓" in three.where("p")._repr_mimebundle_()["text/html"]
    assert "<svg" in three.explain("K_a p")._repr_mimebundle_()["text/html"]
    assert "&lt;script&gt;" in Model({"<script>": ["p"]}, {}).table("p")._repr_mimebundle_()["text/html"]


def test_deals_are_drawn_as_hands():
    assert ">A♥<" in viz.draw(games.Deal(["AH", "KS"])).dot


def test_before_and_after_stand_side_by_side(three):
    layout = json.loads(viz.draw(three, then="! p")._laid_out("json0"))
    frames = {each["label"]: list(map(float, each["bb"].split(","))) for each in layout["objects"] if "nodes" in each}
    assert frames["before"][2] < frames["after [! p]"][0]


def test_names_stay_text_in_tikz():
    name = r"\input{x} 100% $a_b$ #1 & ~^"
    tex = viz.draw(Model.from_classes({name: ["p"], "v": []}, {name: [[name, "v"]]}), "p").render("tex").decode()
    escaped = r"$\backslash$input\{x\} 100\% \$a\_b\$ \#1 \& \textasciitilde{}\textasciicircum{}"
    assert (tex.count(escaped), r"\input" in tex, tex.count(r"\draw[semithick")) == (3, False, 1)


def test_formulas_are_mathematics_in_tikz(three):
    assert r"shaded: $K_{a}\,\neg p$" in viz.draw(three, "K_a ~p").render("tex").decode()
    assert r"Why $K_{b}\,q$ is false" in viz.draw(three.explain("K_b q")).render("tex").decode()
