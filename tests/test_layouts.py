"""Diagrams are faithful, look like the textbook's, and follow the user's wishes."""

import json
import os
import re
from itertools import combinations, product
from pathlib import Path
from random import Random

import networkx as nx
import numpy as np
import pytest

import games
import viz
from kripke import InputError, Model, valid
from kripke.formats.drawing import LAYOUTS
from viz.diagram import captions_in, colours_in, members_in, positions_in, worlds_in
from viz.diagrams import geometry
from viz.diagrams.routing import curve_of

SEEDS = range(60 * int(os.environ.get("KRIPKE_SEEDS", 1)))


def labels(diagram):
    return [" ".join([box.title, *box.lines]).strip() for box in diagram._picture.boxes if box.kind == "world"]


def by_label(diagram):
    return {label: complex(*at) for label, at in zip(labels(diagram), positions_in(diagram).values(), strict=True)}


def directions(diagram, agent):
    """Of the agent's lines, in degrees."""
    picture = diagram._picture
    ways = [picture.boxes[k.target].at - picture.boxes[k.source].at for k in picture.links if agent in k.agents]
    return {round(np.angle(way, deg=True)) % 180 for way in ways}


def inside(picture, area):
    centres, sizes = np.array([(box.at, box.size) for box in picture.boxes]).T
    touched = geometry.touches(picture.outline(area), centres, sizes).nonzero()[0].tolist()
    return [number for number in touched if picture.boxes[number].kind == "world"]


def as_read(diagram, agent):
    """The arrows that a reader finds by the captions and the geometry, and the worlds that have a stub."""
    picture, said = diagram._picture, "\n".join(captions_in(diagram))
    worlds = range(len(worlds_in(diagram)))
    areas = [area for area in picture.areas if area.agent == agent]
    arrows = {pair for area in areas for pair in product(inside(picture, area), repeat=2)}
    tags = {n: sign for n in worlds for owner, sign in picture.boxes[n].tags if owner == agent}
    for text in picture.texts:
        if text.words.startswith(f"{agent}:"):
            apart = {n: picture.boxes[n].at - picture.boxes[text.box].at - text.way for n in worlds}
            tags |= {n: text.words for n, way in apart.items() if min(abs(way.real), abs(way.imag)) < 1}
    arrows |= {(a, b) for a, b in product(tags, repeat=2) if tags[a] == tags[b]}
    links = [link for link in picture.links if agent in link.agents and link.kind == "relation"]
    for link in links:
        targets = [link.target]
        if link.tip is not None:
            tip = np.array([curve_of(picture, link)[-1]])
            (entered,) = [area for area in areas if geometry.touches(picture.outline(area), tip, np.array([1 + 1j]))[0]]
            targets = inside(picture, entered)
        arrows |= {(link.source, target) for target in targets}
        arrows |= set() if link.heads == "forward" else {(link.target, link.source)}
    if re.search(rf"^S5( for [^:]*\b{agent}\b[^:]*)?: .*loops are left out", said, re.MULTILINE):
        arrows |= {(world, world) for world in worlds}
    if "joined by a path" in said and any(link.heads == "none" for link in links):
        arrows = {pair for part in nx.connected_components(nx.Graph(arrows)) for pair in product(part, repeat=2)}
    stubs = {link.source for link in picture.links if link.kind == "stub" and agent in link.agents}
    return arrows, stubs


def require_faithful(diagram, model):
    names, picture = worlds_in(diagram), diagram._picture
    for agent in model.agents:
        arrows, stubs = as_read(diagram, agent)
        views = [set(model.possible(agent, name)) for name in names]
        for number, (name, possible) in enumerate(zip(names, views, strict=True)):
            seen = {other for other in range(len(names)) if (number, other) in arrows}
            assert {names[each] for each in seen} == possible & set(names), (agent, name)
            same_view = {n for n in [number, *seen] if views[n] == possible}
            assert bool(stubs & same_view) == bool(possible - set(names)), (agent, name)
    assert geometry.growth(*np.array([(box.at, box.size) for box in picture.boxes]).T, 0j) < 1.01  # none overlap


def random_model(random):
    size, atoms = random.choice([1, 2, 3, 4, 5, 6, 8, 12, 18]), "pqrs"[: random.randint(1, 4)]
    if random.random() < 0.3:
        variables = {name: range(random.randint(2, 4)) for name in "xyz"[: random.randint(1, 3)]}
        variables = random.choice([variables, list(atoms)])
        observes = {agent: random.sample(list(variables), random.randint(0, len(variables))) for agent in "abc"}
        return Model.from_variables(variables, observes), "true"
    worlds, relations = {f"w{n}": [p for p in atoms if random.random() < 0.5] for n in range(size)}, {}
    for agent in "abc"[: random.randint(1, 3)]:
        edges = [random.choices(list(worlds), k=2) for _ in range(random.randint(0, size + 1))]
        closure = random.choice(["S5", "S5", "K45", "K45", "K", "S4"])
        relations[agent] = {"edges": edges, "closure": closure}
    return Model(worlds, relations, actual="w0", atoms=list(atoms)), "p" if "p" in worlds["w0"] else "~p"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_reader_gets_exactly_the_relations_back(seed):
    random = Random(seed)
    model, truth = random_model(random)
    later = model.update(random.choice(["! {}", "?! {}", "private{{a}} {}", "semiprivate{{a}} {}"]).format(truth))
    for each, how in [
        (model, {}),
        (later, {"ghosts": True}),
        (model, {"layout": random.choice(LAYOUTS)}),
        (model, {"max_worlds": 9}),
        (
            model,
            {"positions": {world: (random.randint(0, 9), random.randint(0, 5)) for world in list(model.worlds)[:6]}},
        ),
    ]:
        try:
            diagram = viz.draw(each, **({"max_worlds": 200} | how))
        except InputError as error:
            assert how["layout"] in ("cube", "levels", "grid") and "needs" in str(error)
            continue
        if "quotient" not in " ".join(captions_in(diagram)):
            require_faithful(diagram, each)


@pytest.mark.parametrize(
    ("source", "actions", "limit"),
    [
        ("russian-cards", [], 40),
        ("russian-cards", ["anne"], 40),
        ("russian-cards", ["anne", "bill"], 40),
        ("sum-and-product", [], 40),
        ("sum-and-product", ["sam_knew"], 40),
        ("cheryl", ["albert_doubts"], 40),
        ("dining-cryptographers", ["a_speaks", "b_speaks"], 40),
        ("muddy-children:9", [], 40),
        ("sally-anne", ["anne_moves"], 40),
        ("ezelen-strategies", [], 256),
        ("ezelen-beliefs", [], 40),
    ],
)
def test_the_classics_are_faithful(source, actions, limit):
    situation = games.load(source)
    for action in actions:
        situation = situation.update(action)
    require_faithful(viz.draw(situation, max_worlds=limit), situation.model(reduce=False))


def test_russian_cards_shows_the_doubts_of_cath():
    diagram = viz.draw(games.load("russian-cards").update("anne"))
    classes = [{labels(diagram)[n] for n in inside(diagram._picture, area)} for area in diagram._picture.areas]
    assert len(labels(diagram)) == 20
    assert {"012 | 345 | 6", "034 | 125 | 6", "135 | 024 | 6"} in classes


def test_sum_and_product_opens_as_a_corner_of_the_plane():
    places = by_label(viz.draw(games.load("sum-and-product")))
    assert len(places) == 20
    assert (places["2, 6"].real, places["2, 6"].imag) == (places["2, 3"].real, places["3, 6"].imag)


@pytest.mark.parametrize("children", [2, 3, 4, 5])
def test_muddy_children_are_a_cube_with_a_direction_each(children, tmp_path):
    games.puzzles.muddy_children(children).save(tmp_path / "own.json")
    diagram = viz.draw(Model.load(tmp_path / "own.json"))
    own = [directions(diagram, child) for child in "abcde"[:children]]
    assert list(map(len, own)) == [1] * children and len(set.union(*own)) == children
    assert children == 5 or not any(link.bend for link in diagram._picture.links)
    assert set(labels(diagram)) == {"".join(bits) for bits in product("01", repeat=children)}


def test_three_cards_are_a_hexagon_with_a_direction_each():
    diagram = viz.draw(games.Deal(["0", "1", "2"], deck="plain"))
    points = np.array(list(by_label(diagram).values()))
    assert np.ptp(abs(points - points.mean())) < 0.02
    assert [directions(diagram, player) for player in "123"] == [{0}, {120}, {60}]


def test_cheryl_is_a_grid_and_says_each_date_once():
    places = by_label(viz.draw(games.load("cheryl")))
    assert list(places) == list(games.load("cheryl").worlds)
    for a, b in combinations(places, 2):
        assert (places[a].imag == places[b].imag) == (a.split()[0] == b.split()[0])
        assert (places[a].real < places[b].real) == (a.split()[1] < b.split()[1])


def test_a_name_is_left_alone_only_if_it_says_all():
    assert labels(viz.draw(games.load("ezelen-beliefs")))[:2] == ["TTTT", "TTTF"]
    assert labels(viz.draw(Model({"rain": ["rain"], "no rain": []}, {}))) == ["rain rain", "no rain ¬rain"]
    assert labels(viz.draw(Model({"rain": ["rain"], "dry": []}, {}))) == ["rain", "dry"]
    assert labels(viz.draw(Model({"1 2": {"x": 1, "y": 2}, "1 3": {"x": 3, "y": 1}}, {}))) == [
        "1 2 x=1, y=2",
        "1 3 x=3, y=1",
    ]


def test_a_belief_is_one_arrow_into_a_cluster():
    picture = viz.draw(valid("B_a (p | q) -> p | q | B_a p | B_a q", logic="KD45"))._picture
    ((link,), (cluster,)) = picture.links, picture.areas
    assert (link.source, inside(picture, cluster)) == (0, [1, 2])


def test_histories_are_a_tree():
    picture = viz.draw(games.play("kuhn-poker", 1).at_turn(2))._picture
    tree = nx.DiGraph((link.source, link.target) for link in picture.links if link.kind == "branch")
    assert nx.is_arborescence(tree) and [box.kind for box in picture.boxes].count("fork") == 1 + 6
    assert {picture.boxes[node].kind for node in tree if not tree.out_degree(node)} == {"world"}


@pytest.mark.parametrize(
    ("situation", "actions"),
    [
        (games.load("muddy-children"), ["father", "nobody_knows", "?! muddy_a"]),
        (games.load("cheryl"), ["albert_doubts", "bernard_knows"]),
        (games.Deal(["AH", "KH", "QH"]), ["?! has(2, AH)", "! ~has(1, KH)"]),
        (games.load("russian-cards").update("anne"), ["bill"]),
    ],
)
def test_worlds_keep_their_places_and_can_stay_as_ghosts(situation, actions):
    first = positions_in(viz.draw(situation))
    for action in actions:
        situation = situation.update(action)
        assert positions_in(viz.draw(situation)).items() <= first.items()
    boxes = viz.draw(situation, ghosts=True)._picture.boxes
    assert {box.world for box in boxes if box.kind == "ghost"} == first.keys() - set(worlds_in(viz.draw(situation)))


def test_an_action_copies_the_old_figure():
    later = viz.draw(games.load("muddy-children").update("private{a} muddy_a"))
    assert directions(later, "a") == {0}
    places = by_label(later)
    assert len({np.round(places[f"told 1{rest}"] - places[f"nothing 1{rest}"], 1) for rest in ("00", "01", "11")}) == 1


def test_before_and_after_are_level(three):
    boxes = viz.draw(three, then="! p")._picture.boxes
    before = {box.world: box.at for box in boxes[:3]}
    (shift,) = {np.round(box.at - before[box.world]) for box in boxes[3:]}
    assert (shift.imag, shift.real > 0, [box.kind for box in boxes[3:]].count("ghost")) == (0, True, 1)


def test_a_merged_box_knows_its_worlds():
    (names, count), _ = members_in(viz.draw(games.load("ezelen-strategies"), "collects(1, A)"))
    assert (count, {name[0] for name in names}) == (64, {"A"})


COIN = {"worlds": {"heads": ["h"], "tails": []}, "relations": {"a": {"observes": []}}, "actual": "heads"}
WISHES = {
    "positions": {"heads": [0, 3], "tails": [1.5, 0]},
    "labels": {"tails": "T"},
    "colours": {"a": "#AA0000", "tails": "blue"},
    "legend": "A coin.",
}


def test_the_file_the_call_and_the_command_give_one_picture(kripke):
    diagram = viz.draw(Model.from_dict(COIN), **WISHES)
    assert positions_in(diagram) == {"heads": (0, 3), "tails": (1.5, 0)}
    assert (labels(diagram), colours_in(diagram), captions_in(diagram)) == (
        ["heads h", "T"],
        {"a": "#AA0000"},
        ["A coin."],
    )
    Model.from_dict(COIN | {"drawing": WISHES}).save("styled.toml")
    Path("plain.json").write_text(json.dumps(COIN))
    kripke("draw", "styled.toml", "-o", "1.dot")
    places = ["--position", "heads", "0,3", "--position", "tails", "1.5, 0", "--label", "tails", "T"]
    looks = ["--colour", "a", "#a00", "--color", "tails", "Blue", "--legend", "A coin."]
    kripke("draw", "plain.json", "-o", "2.dot", *places, *looks)
    assert Path("1.dot").read_text("utf-8") == Path("2.dot").read_text("utf-8") == diagram.dot


def test_wishes_outlast_updates_and_saving():
    model = Model.from_dict(COIN | {"drawing": WISHES})
    assert Model.from_networkx(model.to_networkx()).to_dict()["drawing"] == WISHES
    assert Model.from_dict(model.announce("h").to_dict()).to_dict()["drawing"]["positions"] == {"heads": [0, 3]}
    assert "T /nothing" in labels(viz.draw(model.update("private{a} h")))
    assert positions_in(viz.draw(model, positions={"tails": (4, 4)})) == {"heads": (0, 3), "tails": (4, 4)}
    assert "legend" not in viz.draw(model, legend=False).dot


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        ({"layout": "cubes"}, "the nearest is 'cube'"),
        ({"positions": {"head": [0, 0]}}, "the nearest is 'heads'"),
        ({"positions": {"heads": [0]}}, "two numbers"),
        ({"positions": {"heads": [0, float("nan")]}}, "centimetres"),
        ({"labels": "long"}, "unknown kind of label"),
        ({"colours": {"a": "red]{x}"}}, "#RRGGBB"),
        ({"colours": {"z": "red"}}, "'z'"),
        ({"legend": 3}, "true, false or its text"),
    ],
)
def test_a_slip_in_a_wish_is_named(wish, message):
    with pytest.raises(InputError, match=message):
        viz.draw(Model.from_dict(COIN), **wish)
    with pytest.raises(InputError, match=message):
        Model.from_dict(COIN | {"drawing": wish})
