"""Every fast path against the textbook."""

import random
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from formulas import InputError, parse
from kripke import Model, Refusal, memory_limit
from kripke.explicit.labels import Labels
from kripke.explicit.systems import PROPERTIES
from tests import strategies, textbook
from tests.conftest import compiled_loops


@given(strategies.documents(), strategies.formulas())
def test_every_operator(document, formula):
    assert Model.from_dict(document).where(formula) == textbook.from_document(document).where(formula)


@given(strategies.documents(), strategies.formulas())
def test_compiled_loops(document, formula):
    with compiled_loops():
        assert Model.from_dict(document).where(formula) == textbook.from_document(document).where(formula)


@pytest.mark.parametrize("size", [63, 64, 65, 128, 700])
def test_compiled_loops_across_words_and_threads(size):
    rng = random.Random(size)
    worlds = {f"w{n}": {"p": rng.random() < 0.97, "q": rng.random() < 0.5} for n in range(size)}
    views = {
        a: {w: (n // 40, rng.randrange(k)) for n, w in enumerate(worlds)} for a, k in [("a", 2), ("b", 20), ("c", 9)]
    }
    edges = {a: {"edges": [(u, v) for u in worlds for v in worlds if see[u] == see[v]]} for a, see in views.items()}
    document = {"worlds": worlds, "relations": edges}
    model, oracle = Model.from_dict(document), textbook.from_document(document)
    for text in ["K_a p", "C p", "C{b,c} p", "[! q] C{c,b} p", "D{b,c} q", "[?! q] C{a,b} p", "P_b(q) > 1/2"]:
        with compiled_loops():
            assert model.where(text) == oracle.where(parse(text)), text


@given(strategies.documents(), strategies.formulas(), st.lists(st.sampled_from([1, 2, 5, 2**70]), min_size=7))
def test_weighted_worlds(document, formula, weights):
    document["weights"] = dict(zip(document["worlds"], weights, strict=False))
    model, oracle = Model.from_dict(document), textbook.from_document(document)
    assert model.where(formula) == oracle.where(formula)
    assert model.probability(formula) * oracle.mass(oracle.worlds) == oracle.mass(oracle.where(formula))


@given(strategies.documents(), strategies.formulas(depth=2), strategies.formulas())
def test_announcing_returns_the_restricted_model(document, announced, formula):
    model, oracle = Model.from_dict(document), textbook.from_document(document)
    if not (left := oracle.where(announced)):
        with pytest.raises(InputError, match="false everywhere"):
            model.announce(announced)
        return
    after, expected = model.announce(announced), oracle.restricted(left).where(formula)
    assert after.where(formula) == Model.from_dict(after.to_dict()).where(formula) == expected
    assert len(model) == len(oracle.worlds)


def doubled(document):
    """Each world twice, with arrows crossing over for one agent, so that there is something to merge."""
    worlds = {w + mark: values for w, values in document["worlds"].items() for mark in ("", "'")}
    marks = {
        "a": [("", ""), ("'", "'")],
        "b": [(m, n) for m in ("", "'") for n in ("", "'")],
        "c": [("", "'"), ("'", "")],
    }
    relations = {
        a: {"edges": [(u + m, v + n) for u, v in r["edges"] for m, n in marks[a]]}
        for a, r in document["relations"].items()
    }
    return {"worlds": worlds, "relations": relations}


@given(strategies.documents().map(doubled), strategies.formulas(), st.lists(strategies.formulas(depth=2), max_size=1))
def test_a_contraction_is_right_or_refuses(document, formula, kept):
    model, expected = Model.from_dict(document), textbook.from_document(document).where(formula)
    try:
        small = model.contract(*kept)
        found = small.where(formula)
    except Refusal:
        assert kept or "D" in str(formula) or "P" in str(formula)
    else:
        assert len(small) <= len(model) // 2
        assert {world for world in document["worlds"] if world in found} == expected
        assert found.count == len(expected)


@given(strategies.documents().map(doubled), strategies.formulas(operators=strategies.EVERYTHING[:-1]))
def test_a_contraction_keeps_the_formula_that_it_is_for(document, formula):
    assert Model.from_dict(document).contract(formula).count(formula) == len(
        textbook.from_document(document).where(formula)
    )


@given(strategies.documents())
def test_a_contraction_is_the_smallest(document):
    oracle = textbook.from_document(document)
    alike = {(u, v) for u in oracle.worlds for v in oracle.worlds if document["worlds"][u] == document["worlds"][v]}

    def forth(u, v):
        return all(any((x, y) in alike for y in r[v]) for r in oracle.successors.values() for x in r[u])

    while broken := {(u, v) for u, v in alike if not (forth(u, v) and forth(v, u))}:
        alike -= broken
    assert len(Model.from_dict(document).contract()) == len(
        {frozenset(v for w, v in alike if w == u) for u in oracle.worlds}
    )


@given(strategies.documents(systems=["K"]), st.sets(st.sampled_from(PROPERTIES)))
def test_closures(document, properties):
    worlds, edges = document["worlds"], document["relations"]["a"]["edges"]
    model = Model.from_edges(worlds, {"a": edges}, closure=properties)
    assert {(u, v) for u in worlds for v in model.possible("a", u)} == textbook.closure(edges, worlds, properties)


@given(st.lists(st.frozensets(st.integers(0, 9)), min_size=1))
def test_equal_sets_get_equal_labels(sets):
    owners, items = np.array([(n, item) for n, each in enumerate(sets) for item in each], int).reshape(-1, 2).T
    codes = Labels.of_sets(owners, items, len(sets)).codes
    assert len(set(zip(codes.tolist(), sets, strict=True))) == len(set(codes.tolist())) == len(set(sets))


@pytest.mark.parametrize(
    "text",
    [
        "~" * 1000 + "p",
        "(" * 1000 + "p" + ")" * 1000,
        "K_a M_a " * 500 + "p",
        "[! p] " * 1000 + "p",
        "[?! q] K_a " * 500 + "p",
        "<! " * 1000 + "p" + "> p" * 1000,
        "p -> " * 1000 + "p",
        "P_a(" * 1000 + "p" + ") = 1" * 1000,
        " & ".join(f"p + {n} > 0" for n in range(10_000)),
        " + ".join(["p"] * 10_000) + " = 10000",
    ],
    ids=lambda text: text[:12],
)
def test_deep_and_wide_formulas(three, text):
    formula = parse(text)
    assert three.holds(formula)
    assert three.explain(formula).holds
    assert parse(str(formula)) is formula


def test_a_huge_power_of_e_on_a_cycle():
    model = Model.from_edges({0: ["p"], 1: [], 2: []}, {"a": [(0, 1), (1, 2), (2, 0)]})
    assert model.where(f"E^{10**30} p") == {"2"}


def test_common_knowledge_along_a_long_chain():
    size = 20_000
    model = Model.from_variables({"n": range(size)}, {"a": lambda w: w["n"] // 2, "b": lambda w: (w["n"] + 1) // 2})
    assert model.count(f"C n < {size - 1}") == 0
    assert model.count("[! n != 100] C n < 100") == 101
    assert len(model.explain(f"C n < {size - 1}", at={"n": 0}).chain) == size - 1


def test_work_over_the_limit_is_refused():
    with memory_limit("1MB"), pytest.raises(Refusal, match=r"needs about .* over the limit of 1 MB.*--max-memory"):
        Model.from_variables([f"p{n}" for n in range(30)], {"a": lambda world: world["p0"]})


@pytest.mark.parametrize("closure", [None, "S5", "KD45"])
@pytest.mark.parametrize("seed", range(25))
def test_following_changes_finds_the_same_bisimulation(closure, seed):
    dice, names = random.Random(seed), list(map(str, range(14)))
    edges = {agent: [dice.sample(names, 2) for _ in range(dice.randrange(4, 16))] for agent in "ab"}
    model = Model.from_edges({name: ["p"] * (dice.random() < 0.2) for name in names}, edges, closure=closure)
    whole = model.contract().to_dict()
    with mock.patch("kripke.explicit.bisimulation.WHOLE_PASSES", seed % 2):
        assert model.contract().to_dict() == whole
