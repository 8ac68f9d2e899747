import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import games
import viz
from kripke import InputError, Model, valid
from viz.diagram import captions_in

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(params=["system", "bundled"])
def renderer(request, monkeypatch):
    if request.param == "bundled":
        monkeypatch.setattr(shutil, "which", lambda _: None)
    elif not shutil.which("dot"):
        pytest.skip("Graphviz is not installed on the system")


def groups(diagram, kind):
    """Those of the SVG whose id is world0, world1 and so on; or likewise for link, text or ghost."""
    drawn = ElementTree.fromstring(diagram.render()).iter(SVG + "g")
    return sorted(
        (g for g in drawn if re.fullmatch(rf"{kind}\d+", g.get("id"))), key=lambda g: (len(g.get("id")), g.get("id"))
    )


def text_of(element):
    return "".join(part for text in element.iter(SVG + "text") for part in text.itertext()).replace("\xa0", " ").strip()


def said(diagram):
    return " ".join(captions_in(diagram))


def heads(edge):
    return sum(each.get("fill") != "white" for each in edge.iter(SVG + "polygon"))  # a label has a white ground


def test_s5_has_no_loops_or_arrowheads_and_shares_lines():
    model = Model.from_classes({"u": ["p"], "v": []}, {"a": [["u", "v"]], "b": [["u", "v"]]}, actual="u")
    diagram = viz.draw(model, "p")
    (edge,) = groups(diagram, "link")
    assert (text_of(edge), heads(edge)) == ("a,b", 0)
    assert ["✓" in text_of(node) for node in groups(diagram, "world")] == [True, False]
    assert diagram.dot.count("peripheries=2") == 1


def test_the_heads_of_a_shared_arrow_belong_to_no_one_agent():
    edges = [(1, 2), (2, 1), (2, 3), (3, 3)]
    drawn = groups(viz.draw(Model.from_edges({1: [], 2: [], 3: []}, {"a": edges, "b": edges})), "link")
    assert [(text_of(edge), heads(edge)) for edge in drawn] == [("a,b", 2), ("a,b", 1), ("a,b", 1)]
    assert {part.get("stroke") for edge in drawn for part in edge.iter()} - {None, "transparent", "none"} == {"#222222"}


def test_the_belief_model_shows_74_arrows_and_four_partitions(renderer):
    diagram = viz.draw(games.load("ezelen-beliefs"))
    assert sum(map(heads, groups(diagram, "link"))) == 74
    assert sorted(map(text_of, groups(diagram, "text"))) == ["1 round", "2 rounds", "3 rounds", "4 rounds"]


@pytest.mark.parametrize(
    "name",
    ["a:b", '"q"', "it's", "back\\slash", "\\N\\G\\l", "end\\", "<b>x</b>", "&amp; &#65; &", "{a|b}", "]]>", "Zoë 甲"],
)
def test_names_are_drawn_literally(renderer, name):
    model = Model.from_dict(
        {"worlds": {name: [name + "x"]}, "relations": {name: {"edges": []}}, "regions": {name: [name]}}
    )
    assert text_of(groups(viz.draw(model), "world")[0]) == name * 2 + "x"
    assert text_of(groups(viz.draw(model), "text")[0]) == name
    assert text_of(groups(viz.draw(Model.from_edges({1: [], 2: []}, {name: [(1, 2)]})), "link")[0]) == name
    assert text_of(groups(viz.draw(model, labels={name: name}), "world")[0]) == name
    assert text_of(groups(viz.draw(Model.from_variables({"n": range(4)}, {name: []})), "text")[0]) == name
    assert name in text_of(ElementTree.fromstring(viz.draw(Model({1: []}, {}), legend=name).render()))


@pytest.mark.parametrize(
    ("extension", "start"), [("svg", b"<?xml"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF"), ("dot", b"digraph")]
)
def test_formats(renderer, three, tmp_path, extension, start):
    viz.draw(three).save(tmp_path / f"m.{extension}")
    assert (tmp_path / f"m.{extension}").read_bytes().startswith(start)


def test_big_models_say_what_is_shown():
    strategies = games.load("ezelen-strategies").at("AKQJ")
    assert "15 of 256 worlds are drawn: the neighbourhood of the actual world" in said(viz.draw(strategies))
    assert "A quotient" in said(viz.draw(strategies, "K_1 collects(2, A)"))
    assert "4 boxes stand for 63,063,000 deals" in said(viz.draw(games.load("ezelen-deals")))
    assert "The doubts of 3, 4 are not drawn" in said(viz.draw(games.load("ezelen-deals"), "K_1 count(2, A) > 0"))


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


def test_formulas_have_real_subscripts(renderer):
    model = Model.from_observations({"u": ["K_x"], "v": []}, {"anne": ["'K_x'"], "b": []})
    svg = ElementTree.fromstring(viz.draw(model, "K_anne 'K_x' | C{anne,b} false").render())
    assert [text.text for text in svg.iter(SVG + "tspan") if text.get("dy") == "3"] == ["anne", "anne,b"]


def test_names_stay_text_in_tikz():
    name = r"\input{x} 100% $a_b$ #1 & ~^"
    tex = viz.draw(Model.from_classes({name: ["p"], "v": []}, {name: [[name, "v"]]}), "p").render("tex").decode()
    escaped = r"$\backslash$input\{x\} 100\% \$a\_b\$ \#1 \& \textasciitilde{}\textasciicircum{}"
    assert (tex.count(escaped), r"\input" in tex, tex.count("edge[")) == (3, False, 1)


def test_formulas_are_mathematics_in_tikz(three):
    assert r"shaded: $K_{a}\,\neg p$" in viz.draw(three, "K_a ~p").render("tex").decode()
    assert r"Why $K_{b}\,q$ is false" in viz.draw(three.explain("K_b q")).render("tex").decode()


def test_tikz_places_everything_from_named_nodes():
    tex = viz.draw(games.load("cheryl").update("albert_doubts"), ghosts=True).render("tex").decode()
    tex += viz.draw(valid("B_a (p | q) -> p | q | B_a p | B_a q", logic="KD45")).render("tex").decode()
    assert re.search(r"\(May-15\) at \(", tex)
    for line in tex.splitlines():
        fixed = re.findall(r"(?<!shift=\{)\(-?[\d.]+, -?[\d.]+\)", line)
        assert len(fixed) == bool(re.match(r" *\\node\[(world|ghost)", line)), line


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex with TikZ")
def test_tikz_compiles(tmp_path, three):
    name, muddy = r"\input{x} 100% $a_b$ #1 & ~^ [é].", games.load("muddy-children")
    hostile = Model.from_edges(
        {name: [name + "x"], "v": [], "-": []}, {name: [(name, "v"), ("v", "-")]}, closure="KD45"
    )
    diagrams = [
        viz.draw(muddy, "K_a muddy_b & " * 9 + "true", then="father", colours={"a": "#123", "110": "red"}),
        viz.draw(hostile, legend=name),
        viz.draw(games.load("sum-and-product")),
        viz.draw(games.play("kuhn-poker", 1).at_turn(2)),
        viz.draw(games.Deal(["AH", "KH", "QH"]).explain("K_1 ~K_2 has(2, AH)")),
        viz.draw(games.load("sally-anne").actions["anne_moves"]),
    ]
    sources = [diagram.render("tex").decode().partition("\\begin{document}") for diagram in diagrams]
    bodies = "".join(body.replace("\\end{document}", "") for _, _, body in sources)
    (tmp_path / "all.tex").write_text(f"{sources[0][0]}\\begin{{document}}{bodies}\\end{{document}}", encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert b"(6 pages" in done.stdout, done.stdout[-1500:].decode(errors="replace")
