import codecs
import json
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given

import games
from formulas import parse
from kripke import InputError, Model, Refusal, Situation
from kripke.truth import Truth
from tests import strategies


def test_world_sets_act_like_sets(three):
    p, q = three.where("p"), three.where("q")
    assert (p, p & q, p - q, ~p, p ^ q, q | {"w"}) == ({"u", "v"}, {"v"}, {"u"}, {"w"}, {"u"}, {"v", "w"})
    assert q < p <= three.worlds and p >= {"u"} and {"u", "z"} & p == {"u"} and not q.isdisjoint(p)
    assert ("u" in p, "w" in p, "zed" in p, len(p), list(p)) == (True, False, False, 2, ["u", "v"])
    assert (p.count, p.probability, q.values()) == (2, Fraction(2, 3), [{"p": True, "q": True}])
    assert three.announce("p").worlds == p


def test_truth_with_no_one_or_several_actual_worlds(three):
    assert [three.at(at).holds("p") for at in (None, "u", ["u", "v"], ["u", "w"])] == [False, True, True, False]
    assert three.at(parse("~q")).actual == ("u", "w")
    assert three.at(["u", "w"]).announce("p").actual == ("u",)
    with pytest.raises(InputError, match="false at the actual world"):
        three.announce("q")
    with pytest.raises(InputError, match="ruled out"):
        three.announce("p").at("w")


def test_observations():
    worlds = [{"x": x, "y": y} for x in range(3) for y in range(3)]
    observes = {"sum": "x + y", "both": ["x", "y"], "order": "x < y", "odd": lambda w: {w["x"] % 2}, "blind": []}
    model = Model.from_observations(worlds, observes, actual={"x": 0, "y": 1})
    assert [len(model.possible(agent)) for agent in observes] == [2, 1, 3, 6, 9]
    assert (model.actual, model.value("x - y"), model.probability("x = 0", agent="sum")) == (
        ("x=0, y=1",),
        -1,
        Fraction(1, 2),
    )
    assert model.holds("Kv_sum x", at="y=2,x=2")


def test_variables_with_a_law_and_text_values():
    variables = {"day": ["mon", "tue"], "n": range(4), "p": bool}
    model = Model.from_variables(variables, {"a": "day"}, law="(day(mon) -> n = 0) & (p <-> n > 1)")
    assert model.where("Kv_a n") == {"day=mon, n=0"}
    assert (len(model), model.holds("Kv_a day")) == (5, True)
    with pytest.raises(InputError, match=r"day\(mon\)"):
        model.holds("day = 1")


@given(strategies.documents(), strategies.formulas(depth=3))
def test_every_format_round_trips(tmp_path_factory, document, formula):
    model = Model.from_dict(document | {"actual": "w0"})
    copies = [Model.from_networkx(model.to_networkx())]
    for name in ("model.json", "model.toml"):
        model.save(path := tmp_path_factory.getbasetemp() / name)
        copies.append(Model.load(path))
    for copy in copies:
        assert copy.to_dict() == model.to_dict()
        assert copy.where(formula) == model.where(formula)


def test_from_an_undirected_graph():
    graph = nx.path_graph(3)
    nx.set_edge_attributes(graph, "a", "agent")
    graph.nodes[0]["atoms"] = ["p"]
    assert Model.from_networkx(graph).where("M_a p") == {"1"}
    assert Model.from_networkx(graph, closure="S5", actual=2).holds("M_a p")


def test_declared_atoms_survive_saving():
    model = Model({"u": ["has(1,AH)"]}, {}, atoms=["never"])
    assert Model.from_dict(model.to_dict()).holds("~never & has(1, AH)")


GOOD = {"agents": ["a"], "worlds": {"u": ["p"], "v": []}, "relations": {"a": {"classes": [["u"], ["v"]]}}}


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"worlds": {}}, "at least one world"),
        ({"worlds": {"u": "p", "v": []}}, "world 'u'.*must be a list"),
        ({"worlds": {"u": {"x": 1}, "v": {}}}, "'v' gives x no value"),
        ({"worlds": {"u": {"x": 1}, "v": {"x": True}}}, "different kinds"),
        ({"worlds": {"u": {"x": 0.5}, "v": {"x": 1}}}, "0.5"),
        ({"worlds": [["p"], ["p"]]}, "two worlds have the values p"),
        ({"agents": ["a", "b"]}, "no relation is given for agent b"),
        ({"agents": ["a", "a"]}, "'a' appears twice"),
        ({"agents": ["b"]}, "unknown agent 'a'"),
        ({"actual": "x"}, "actual: unknown world 'x'"),
        ({"actaul": "u"}, "nearest is 'actual'"),
        ({"format": 2}, "format 2"),
        ({"weights": {"u": 0}}, "positive"),
        ({"relations": {"a": {"classes": [["u"]]}}}, "leave out v"),
        ({"relations": {"a": {"classes": [["u", "v"], ["v"]]}}}, "'v' is in two classes"),
        ({"relations": {"a": {"edges": [["u"]]}}}, "a pair"),
        ({"relations": {"a": {"edges": ["uv"]}}}, "must be a list"),
        ({"relations": {"a": {"edges": [], "closure": "S6"}}}, "S6"),
        ({"relations": {"a": {"edges": [], "classes": []}}}, "exactly one"),
        ({"relations": {"a": [["u", "v"]]}}, "must be a table"),
    ],
)
def test_bad_models(change, says):
    with pytest.raises(InputError, match=says):
        Model.from_dict(GOOD | change)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_files_as_editors_save_them(tmp_path, encoding):
    (tmp_path / "m.json").write_bytes(json.dumps(GOOD, indent=1).replace("\n", "\r\n").encode(encoding))
    assert Model.load(tmp_path / "m.json").where("p") == {"u"}


@pytest.mark.parametrize(
    ("data", "says"),
    [(b"", "empty"), (b"{", "not valid JSON"), (b"[1]", "must be a table"), (b"\xe9", "not UTF-8"),
     (b'{"worlds": 1, "worlds": 2}', "'worlds' appears twice"), (b"[" * 100_000, "not valid JSON"),
     (codecs.BOM_UTF16_LE + b"x", "not UTF-8")],
    ids=range(7),
)  # fmt: skip
def test_bad_files(tmp_path, data, says):
    (tmp_path / "m.json").write_bytes(data)
    with pytest.raises(InputError, match=says):
        Model.load(tmp_path / "m.json")


def test_a_file_too_large_is_refused_unread(tmp_path):
    with (path := tmp_path / "large.json").open("wb") as file:
        file.truncate(10**9)
    with pytest.raises(Refusal, match="needs about 40 GB"):
        games.load(path)


def test_a_failed_save_leaves_nothing_behind(three, tmp_path):
    (tmp_path / "m.json").mkdir()
    with pytest.raises(InputError, match="cannot write"):
        three.save(tmp_path / "m.json")
    assert [path.name for path in tmp_path.iterdir()] == ["m.json"]


@pytest.mark.parametrize(
    "copied", [lambda m: Model.from_dict(m.to_dict()), lambda m: Model.from_networkx(m.to_networkx())]
)
def test_a_saved_reduction_still_refuses(copied):
    classes = {"a": [["u", "v"], ["w", "z"]], "b": [["u", "z"], ["w", "v"]]}
    merged = Model.from_classes({"u": ["p"], "v": [], "w": ["p"], "z": []}, classes, actual="u").contract()
    deals = games.load("ezelen-deals").model("K_1 has(2, AS)")
    for model, formula in (merged, "D p"), (merged, "P_a(p) = 1"), (deals, "E has(2, AS)"):
        with pytest.raises(Refusal):
            copied(model).holds(formula)


@pytest.mark.parametrize(
    ("build", "says"),
    [
        (lambda: Model.from_variables(["p", "q"], {}, actual=["p", "q"]), "one world or several"),
        (lambda: Model({"u": ["~p"]}, {}), "not an atom"),
        (lambda: Model({"u": []}, {}).at([]), "empty set"),
        (lambda: Model.from_networkx({}), "NetworkX"),
        (lambda: Model.load(None), "name of a file"),
        (lambda: Model({"u": ["p"]}, {}).holds("Ka p"), "K_a p"),
        (lambda: Model({"u": ["p"]}, {}).holds("p & C"), "C is an operator"),
    ],
)
def test_slips_are_named(build, says):
    with pytest.raises(InputError, match=says):
        build()


def test_an_engine_without_a_list_of_worlds():
    """Three hundred coins that nobody sees, answered by arithmetic."""

    class Coins(Situation):
        agents, actual = ("a",), ()

        def at(self, world):
            raise NotImplementedError

        def _require_symbol(self, symbol):
            pass

        def _truth(self, formula, *, reduce=True, local=False):
            class Half(Truth):
                holds, method = False, "arithmetic"
                count, total, witness = (lambda _: 2**299), (lambda _: 2**300), (lambda _: str(formula))

            return Half()

    coins = Coins()
    assert (coins.holds("p7"), coins.count("p7"), coins.witness("p7")) == (False, 2**299, "p7")
    assert (coins.check("p7").total, coins.check("p7").method) == (2**300, "arithmetic")
    for question in coins.where, coins.explain, coins.probability:
        with pytest.raises(Refusal):
            question("p7")


def test_a_witness(three):
    assert [three.witness(formula) for formula in ("p", "q", "q & ~p")] == ["u", "v", None]


def test_a_saved_model_opens_after_its_action_has_ruled_a_value_out():
    model = games.load("cheryl").with_actions({"not_may": "! ~month(May)"}).update("not_may")
    for again in Model.from_dict(model.to_dict()), Model.from_networkx(model.to_networkx()):
        assert (len(again.update("not_may")), again.count("month(May)"), again.count("month(July)")) == (7, 0, 2)
