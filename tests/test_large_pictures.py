"""Pictures and the explore page for models that are not listed. Small ones are forced that way to meet the textbook."""

import json
from random import Random

import pytest

import games
from formulas import atom, parse
from formulas import syntax as s
from kripke import InputError, Model
from kripke.situation import structure_to_draw
from tests.described_models import Family, any_model, unlisted
from tests.test_explore import click, explore, post, serving, settled, verdict, worlds  # noqa: F401
from viz import draw
from viz.diagram import captions_in, positions_in, worlds_in
from viz.notebook import notebook_bundle

FORMULAS = ["p", "K_a p | x = 0", "Kw_b q", "C{a,b} (p | tint(red))", "P_c(p) > 1/3"]


def arrows(structure, agent):
    return {(a, b) for a in structure.worlds for b in structure.relations[agent].successors(a).tolist()}


def muddy(puzzle, rounds=0):
    model = games.load(f"muddy-children:{puzzle}").update("father")
    for _ in range(rounds):
        model = model.update("nobody_knows")
    return model


def links(diagram, kind):
    return [link for link in diagram._picture.links if link.kind == kind]


def labels(diagram, kind="world"):
    return [" ".join(box.lines) for box in diagram._picture.boxes if box.kind == kind]


@pytest.mark.parametrize("seed", range(40))
def test_a_neighbourhood_has_the_arrows_marks_and_edges_of_the_textbook(seed):
    random = Random(seed)
    described, formula = any_model(random), parse(random.choice(FORMULAS))
    book = described.textbook()
    action = random.choice([None, "! p | x = 1", "?! q", "private{a} x = 0", "semiprivate{b} p"])
    with unlisted():
        try:
            model = described.model()
            model = model.update(action) if action else model
        except InputError:
            return
        structure, marked = structure_to_draw(model, formula, limit := random.choice([1, 12, 24, 40]))
        names = {world: structure.naming.name(world) for world in structure.worlds}
        assert draw(model, formula, max_worlds=limit).dot
    if action:  # the textbook names the new worlds in its own way, so the listed model stands in
        listed = described.model().update(action)
        true, sees = set(listed.where(formula)), lambda agent, name: set(listed.possible(agent, name))
    else:
        true, sees = book.where(formula), lambda agent, name: book.successors[agent][name]
    assert 0 < len(names) <= limit
    assert set(marked) == {world for world, name in names.items() if name in true}
    for agent in structure.agents:
        assert arrows(structure, agent) == {(a, b) for a in names for b in names if names[b] in sees(agent, names[a])}
        assert set(structure.excerpt.beyond[agent]) == {a for a in names if sees(agent, names[a]) - {*names.values()}}


@pytest.mark.parametrize("seed", range(40))
def test_a_row_has_the_lines_marks_counts_and_cuts_of_the_textbook(seed):
    random = Random(seed)
    while (family := Family(random)).traits not in ("u", "t"):
        pass
    formula = random.choice([atom("g"), s.Knows("m1", family.fact("m1")), s.Knows("m2", atom("g"))])
    book, members, trait = family.described.textbook(), family.members, family.traits
    with unlisted():
        model = family.described.model()
        structure, marked = structure_to_draw(model, formula, limit := random.choice([12, 16, 40]))
        assert draw(model, formula, max_worlds=limit).dot
    crowd = [member for member in members if member not in structure.agents]

    def box_of(name):
        def has(member):
            return bool(book.value(name, trait + member, ("y",) if trait == "t" else ()))

        return book.value(name, "g", ()), *(has(each) for each in members if each not in crowd), sum(map(has, crowd))

    boxes = {box_of(structure.naming.name(box)): box for box in structure.worlds}
    contents = {box: {name for name in book.worlds if box_of(name) == key} for key, box in boxes.items()}
    true = book.where(formula)
    for key, box in boxes.items():
        assert structure.counts[box] == len(contents[box])
        assert contents[box] & true == (contents[box] if box in marked else set())
        assert f"{key[-1]} × " in structure.naming.caption(box)
    for agent in structure.agents:
        real = crowd if agent == structure.excerpt.crowd else [agent]
        # Every world of a box sees the same boxes, so a line holds for each of them.
        views = {
            (box, frozenset(box_of(other) for each in real for other in book.successors[each][name]))
            for box, names in contents.items()
            for name in names
        }
        assert len(views) == len(boxes)
        lines = arrows(structure, agent)
        assert lines == {(box, boxes[key]) for box, seen in views for key in seen if key in boxes}
        cut = {box for (box, _), agents in structure.excerpt.cuts.items() if agent in agents}
        at_the_edge = {box for box, seen in views if seen - boxes.keys()}
        assert cut <= at_the_edge <= {a for a, b in lines if b in cut}


def test_a_thousand_children_are_a_straight_row_with_both_ends():
    diagram = draw(muddy("1000,500"))
    numbers = [int(label.split()[0].replace(",", "")) for label in labels(diagram)]
    assert numbers == sorted(numbers) and {1, 500, 1000} <= set(numbers)
    assert len({y for _, y in positions_in(diagram).values()}) == 1
    assert {link.heads for link in links(diagram, "relation")} == {"none"}
    assert [link.tip.real > 0 for link in links(diagram, "stub")] == [True, False, True, False]
    assert "Only 6 of 1,000 boxes are drawn. --max-worlds shows more." in captions_in(diagram)
    assert rb"$\approx$" in diagram.render("tex")


@pytest.mark.parametrize("action", ["nobody_knows", "! muddy_a"])
def test_boxes_keep_their_places_through_an_announcement(action):
    diagram = draw(muddy("20,3"), then=action)
    across = {}
    for box in diagram._picture.boxes:
        across.setdefault(tuple(box.lines), []).append(round(box.at.real))
    assert all(before == after for before, after in across.values()) and labels(diagram, "ghost")


def test_a_private_announcement_turns_a_row_into_a_neighbourhood():
    diagram = draw(muddy("20,3"), then="private{a} muddy_a")
    assert "3 × muddy" in diagram.dot and "/told" in diagram.dot


def test_a_neighbourhood_shows_each_agent_apart_and_both_truth_values():
    diagram = draw(games.load("dining-cryptographers:10"), "paid_a")
    assert {tuple(link.agents) for link in links(diagram, "relation")} == {("a",), ("b",), ("c",), ("d",)}
    assert {box.marked for box in diagram._picture.boxes} == {True, False}
    assert labels(diagram)[0] == "w: paid_a" and links(diagram, "stub")


def test_a_box_gives_the_values_after_a_change():
    change = {"events": {"wash": {"post": {"muddy_a": False}}}, "actual": "wash"}
    with unlisted():
        model = Model.from_variables(["muddy_a", "p"], {"a": []}, actual={"muddy_a": True, "p": True})
        change["relations"] = {"a": {"classes": [["wash"]]}}
        shown = labels(draw(model.with_actions({"wash": change}).update("wash")))
    assert shown[0] == "w: p" and sorted(shown[1:]) == ["as w", "w but ¬p", "w but ¬p"]


def test_labels_work_or_are_refused():
    dining, row = games.load("dining-cryptographers:10"), muddy("20")
    for manner in "values", "bits":
        assert "is left out" in " ".join(captions_in(draw(dining, labels=manner)))
        with pytest.raises(InputError, match="a box stands for worlds with different values"):
            draw(row, labels=manner)
    assert all(len(label) < 200 for label in labels(draw(muddy("300"), labels="names")))


def test_sets_and_reasons_show_in_a_notebook():
    model = muddy("20,3", 2)
    for thing in model, model.where("K_a muddy_a"), model.possible("d"), model.explain("K_d K_a muddy_a"):
        assert "<svg" in "".join(notebook_bundle(thing).values())
    diagram = draw(model.possible("d"))
    marked = {name for name, box in zip(worlds_in(diagram), diagram._picture.boxes, strict=True) if box.marked}
    assert marked == set(model.possible("d"))


def test_the_server_takes_long_names_and_many_rounds():
    model = games.load("muddy-children:1000,30")
    steps = [{"at": ", ".join(model.atoms)}] * 12 + [{"at": model.actual[0]}, {"action": "father"}]
    with serving(model) as port:

        def asked(times, path="/ask", **more):
            return post(port, {"steps": [*steps, {"action": "nobody_knows", "times": times}], **more}, path)

        assert json.loads(asked(29, formula="K_a muddy_a")[1])["answer"]["holds"]
        assert "only 29 times in a row" in asked(30)[1]
        assert asked("often")[0] == 400


def test_the_page_plays_a_large_puzzle(tab, explore):  # noqa: F811
    explore(games.load("muddy-children:100,40"))
    click(tab, "father")
    tab.fill("#times", "39")
    click(tab, "nobody_knows")
    assert verdict(tab, "K_a muddy_a") == "true" and "× 39" in tab.inner_text(".trail")
    tab.locator("[data-world]").nth(1).press("Enter")
    tab.locator(".members button").click()
    settled(tab)
    assert verdict(tab) == "false" and "make muddy_" in tab.inner_text(".trail")
    assert verdict(tab, "C (muddy_a | ~muddy_a)") == "true" and "and 1,245,339," in tab.inner_text("#answer")
    tab.click("summary")
    with tab.expect_download() as download:
        click(tab, ".json")
    assert Model.from_dict(json.loads(download.value.path().read_text())).count() > 2**99
    click(tab, "Edit")
    assert "the editor needs a list of worlds" in tab.inner_text("#notice") and worlds(tab)
