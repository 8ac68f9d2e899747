"""Models that are too large to list, held to laws, closed forms, each other's engines and listed twins."""

import operator
import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import count, product
from math import comb
from random import Random
from unittest import mock

import pytest

from formulas import all_of, any_of, atom, parse, var
from formulas import syntax as s
from kripke import InputError, Model, Refusal
from kripke.large import stages
from kripke.large.model import LargeModel
from kripke.runtime.cancelling import Cancelled
from kripke.symbolic.diagrams import engine
from kripke.symbolic.diagrams.nodes import Nodes
from kripke.symbolic.symmetry.patterns import NotSymmetric
from tests.described_models import unlisted

ENGINES = [stages.COUNTED, stages.DIAGRAMS]


def children(size, method=stages.COUNTED, order=None):
    """Child ci sees every forehead but mi. The law says that one is muddy."""
    order = order or range(size)
    observes = {f"c{i}": [f"m{j}" for j in order if j != i] for i in order}
    counting = stages.Census.of if method == stages.COUNTED else mock.Mock(side_effect=NotSymmetric("turned off"))
    with mock.patch.object(stages.Census, "of", counting):
        model = Model.from_variables([f"m{i}" for i in order], observes, law=any_of(atom(f"m{i}") for i in order))
    assert isinstance(model, LargeModel)
    return model


def muddy(size):
    return reduce(operator.add, [var(f"m{i}") for i in range(size)])


def nobody_knows(size):
    return all_of(~s.KnowsWhether(f"c{i}", atom(f"m{i}")) for i in range(size))


def first(number):
    return ", ".join(f"m{i}" for i in range(number))


def questions(size):
    some, quiet = muddy(size), nobody_knows(size)
    return [
        some >= 3, quiet, parse("m0 & ~K_c1 K_c0 (m1 | m2)"), s.Everyone(None, some >= 2, 2),
        s.AnnouncementDiamond(quiet, ~quiet), s.Distributed(("c0", "c1"), some > 4),
        s.UpdateBox(s.Telling("semiprivate", ("c1",), atom("m1")), s.Common(None, quiet | atom("m1") | (some < 3))),
        s.AnnouncementWhether(some > 2, s.KnowsValue("c0", some)), s.Probability("c0", some > 3) * 2 >= 1,
    ]  # fmt: skip


@pytest.mark.parametrize("method", ENGINES)
def test_the_laws_of_knowledge(method):
    model = children(30, method)
    for f in questions(30)[:5]:
        knows = s.Knows("c1", f)
        laws = [
            knows.implies(f), knows.implies(s.Knows("c1", knows)), (~knows).implies(s.Knows("c1", ~knows)),
            s.Possible("c1", f).iff(~s.Knows("c1", ~f)), knows.iff(s.Probability("c1", f) >= 1),
            s.Common(None, f).implies(s.Everyone(None, f, 1)), knows.implies(s.Distributed(None, f)),
        ]  # fmt: skip
        assert all(map(model.holds, laws))
        assert model.check(f).method == method
        assert model.count(f) + model.count(~f) == 2**30 - 1


@pytest.mark.parametrize(
    ("method", "size"), [(stages.COUNTED, 63), (stages.COUNTED, 64), (stages.COUNTED, 200), (stages.DIAGRAMS, 40)]
)
def test_muddy_children_in_closed_form(method, size):
    model, quiet, dirty = children(size, method).at(first(4)), nobody_knows(size), 4
    assert model.holds(s.Everyone(None, muddy(size) >= 2, dirty - 2))
    assert not model.holds(s.Everyone(None, muddy(size) >= 2, dirty - 1))
    for least in range(1, dirty):
        assert model.count() == sum(comb(size, number) for number in range(least, size + 1))
        assert model.count(~quiet) == comb(size, least)
        assert model.probability("m0", agent="c0") == Fraction(1, 2)
        model = model.announce(quiet)
    assert model.holds("K_c0 m0 & K_c3 m3 & ~Kw_c4 m4")
    assert model.where("K_c0 m0").count == comb(size - 1, dirty - 1)


def test_counting_against_diagrams_and_renaming():
    size = 40
    counted, drawn = (children(size, method) for method in ENGINES)
    shuffled = children(size, order=Random(1).sample(range(size), size))
    for f in questions(size):
        assert counted.check(f).method == shuffled.check(f).method == stages.COUNTED
        assert counted.count(f) == drawn.count(f) == shuffled.count(f)
        assert drawn.holds(f, at=counted.witness(f))
        assert counted.holds(f, at=drawn.witness(f))
        for world in first(1), first(3), "m2, m7, m39":
            assert counted.holds(f, at=world) == drawn.holds(f, at=world) == shuffled.holds(f, at=world)


def test_questions_of_one_shape_about_different_children():
    model = children(50).announce("m7 | m8")
    for i, j in product([0, 7, 8, 49], repeat=2):
        # Each of the two knows just when the other is clean.
        expected = 0 if i == j or i not in (7, 8) else 2**48 if j in (7, 8) else 2**47
        assert model.count(f"K_c{i} m{i} & ~m{j}") == expected


@pytest.mark.parametrize("bits", [53, 64, 65, 128, 1025, 3000])
def test_counts_with_many_bits(bits):
    atoms = [atom(f"p{i}") for i in range(bits)]
    model = Model.from_variables(atoms, {"a": atoms[1:]}, law=any_of(atoms))
    assert model.count() == 2**bits - 1
    assert model.count("K_a p0") == 1
    assert model.count("<private{a} p1> ~Kw_a p0") == 2 ** (bits - 1)
    assert model.count(reduce(s.Iff, atoms)) == 2 ** (bits - 1) - (bits % 2 == 0)
    assert model.probability("p1") == Fraction(2 ** (bits - 1), 2**bits - 1)


def twins(variables, observes, law="true"):
    """The same model listed and not."""
    with unlisted():
        large = Model.from_variables(variables, observes, law=law)
    assert isinstance(large, LargeModel)
    return Model.from_variables(variables, observes, law=law), large


FOREHEADS = {f"m{i}": [False, True] for i in range(6)}
SIGHT = {f"c{i}": [f"m{j}" for j in range(6) if j != i] for i in range(6)}
NEARLY_SYMMETRIC = {
    "one is blind to another": (FOREHEADS, SIGHT | {"c5": ["m1", "m2", "m3", "m4"]}),
    "one has a mirror": (FOREHEADS, SIGHT | {"c2": list(FOREHEADS)}),
    "two have one blind spot": (FOREHEADS, SIGHT | {"c1": SIGHT["c0"]}),
    "two have traded blind spots": (FOREHEADS, SIGHT | {"c1": SIGHT["c0"], "c0": SIGHT["c1"]}),
    "an outsider sees one": (FOREHEADS, SIGHT | {"o": ["m3"]}),
    "a second family": (FOREHEADS, SIGHT | {f"d{i}": [f"m{i}"] for i in range(6)}),
    "one domain is reversed": (FOREHEADS | {"m4": [True, False]}, SIGHT),
    "one is surely muddy": (FOREHEADS | {"m4": [True]}, SIGHT),
    "the law names one": (FOREHEADS, SIGHT, "m2 | m0 & m1"),
    "many constants": (FOREHEADS | {f"k{i}": [1] for i in range(70)}, SIGHT),
    "symmetric": (FOREHEADS, SIGHT),
}


@pytest.mark.parametrize("name", NEARLY_SYMMETRIC)
def test_what_is_nearly_symmetric(name):
    listed, large = twins(*NEARLY_SYMMETRIC[name])
    some, each = muddy(6), [s.Knows(f"c{i}", muddy(6) >= 3) for i in range(6)]
    pairs = [s.Knows(f"c{i}", atom(f"m{j}") | (some > 3)) for i in range(6) for j in range(6) if i != j]
    nested = [any_of(pairs[5 * i : 5 * i + 5]) for i in range(6)]
    formulas = [
        *questions(6), all_of(each[1:]), all_of(each[2:]), all_of([*each[:5], ~each[5]]), any_of([*each[:5], each[0]]),
        all_of(pairs), all_of(pairs[1:]), all_of(nested), all_of([*nested[:5], any_of(pairs[26:])]),
        some + var("m1") >= 4, some + some >= 7, some - var("m1") >= 3, muddy(5) + var("m0") >= 3,
        s.Common(("c0", "c1", "c2", "c3"), some >= 2), s.Distributed(("c1", "c2", "c3", "c4", "c5"), some >= 2),
    ]  # fmt: skip
    for f in formulas:
        assert large.count(f) == listed.count(f)
        for world in "m0, m2, m4", "m1, m2, m3, m4":
            world = ", ".join([world, *(f"{key}=1" for key in listed.atoms if key.startswith("k"))])
            assert large.holds(f, at=world) == listed.holds(f, at=world)


SMALL = {"p": bool, "q": bool, "r": bool, "x": [2, 0, 1], "tint": ["red", "blue"]}, {"a": ["p"], "b": ["q", "x"]}


@pytest.mark.parametrize("operation", [operator.and_, operator.or_, operator.sub, operator.xor])
def test_sets_from_before_and_after_announcements(operation):
    def sets(model):
        return [
            model.where("K_a p | r"), model.announce("q").where("r"), model.possible("a", "p, x=0, tint=red"),
            model.update("semiprivate{a} r").where("K_a r"), model.update("?! x = 1").announce("q | r").where("K_b r"),
        ]  # fmt: skip

    listed, large = map(sets, twins(*SMALL))
    for i, j in product(range(len(listed)), repeat=2):
        expected, found = operation(listed[i], listed[j]), operation(large[i], large[j])
        assert (set(found), found.probability, set(~found)) == (set(expected), expected.probability, set(~expected))
        assert set(pickle.loads(pickle.dumps(found))) == set(expected)
        for these, those in (large[i], large[j]), (listed[i], large[j]), (large[i], listed[j]):
            assert (these <= those, these == those) == (listed[i] <= listed[j], listed[i] == listed[j])
            assert these.isdisjoint(those) == listed[i].isdisjoint(listed[j])


def test_sets_at_full_size():
    model = children(70)
    left, right = model.announce("m0"), model.announce("m1")
    assert left.worlds == model.where("m0")
    assert left.worlds < model.worlds
    assert (left.worlds | right.worlds).probability == Fraction(3 * 2**68, 2**70 - 1)
    assert left.worlds.isdisjoint(model.where("~m0"))
    assert set(model.most_plausible("c0", "m1", given="m0")) == {"m0, m1"}
    assert model.worlds > {"m0", "m1"}


def test_the_examples_of_a_reduced_model_do_not_pass_for_its_worlds():
    listed, large = twins(*SMALL)
    with pytest.raises(InputError, match="differently reduced"):
        large.where("p") - listed.contract("p").where("p")


def test_a_union_of_many_sets():
    _, large = twins(*SMALL)
    views = [large.possible("a", world) for world in ("x=0, tint=red", "p, x=0, tint=red")]
    union = reduce(lambda so_far, view: so_far & so_far | view, views * 600)
    assert union.count == len(large)


def test_values_come_in_the_order_of_iteration():
    """Equal pairs make a small diagram only if the variables are put in another order."""
    atoms = [f"{letter}{i}" for letter in "pq" for i in range(9)]
    with mock.patch.object(engine, "CAPACITIES", (256, 1 << 14)):
        _, large = twins(atoms, {"a": []}, " & ".join(f"(p{i} <-> q{i})" for i in reversed(range(9))))
        worlds = large.where("p0 | p8")
        assert worlds.values() == list(map(large.values, worlds))


def test_bad_input_is_found_although_it_cancels():
    for model in twins(*SMALL):
        with pytest.raises(InputError, match="x is a number"):
            model.holds("x <-> (p <-> x)")


def test_one_and_true_are_the_same_value():
    listed, large = twins(*SMALL)
    assert set(large.at({"x": True, "p": 1}).actual) == set(listed.at({"x": True, "p": 1}).actual)


@pytest.mark.parametrize("name", ["none", "f(g(1), 2)", "f('a=b')"])
def test_names_that_cannot_be_read_back_are_listed(name):
    with unlisted():
        assert not isinstance(Model.from_variables(["p", name], {"a": []}), LargeModel)


def change(**post):
    event = {"events": {"e": {"post": post}}, "relations": {agent: {"classes": [["e"]]} for agent in "ab"}}
    return {"act": event}


def test_what_only_a_list_can_do_is_left_to_it():
    listed, large = (model.with_actions(change(**{"tint(red)": "p"})) for model in twins(*SMALL))
    assert large.count("[act] K_a tint(red)") == listed.count("[act] K_a tint(red)")
    redefined = large.with_actions(change(x="x + 5")).update("act").with_actions(change(x="x + 1"))
    assert Model.from_dict(redefined.to_dict()).holds("x >= 5 & [act] x >= 6")
    huge = Model.from_variables(SMALL[0] | {f"p{i}": bool for i in range(60)}, SMALL[1])
    with pytest.raises(Refusal, match="one value of tint"):
        huge.with_actions(change(**{"tint(red)": "p"})).count("[act] p")


@pytest.mark.parametrize("problem", [Cancelled, MemoryError])
def test_a_question_after_one_that_was_stopped(problem):
    formulas, tidy = questions(20)[4:7], Nodes.tidy
    expected, model = list(map(children(20).count, formulas)), children(20, stages.DIAGRAMS)
    for stop, (f, true) in product([3, 25, 60], zip(formulas, expected, strict=True)):

        def failing(nodes, steps=count(), stop=stop):  # noqa: B008
            if next(steps) == stop:
                raise problem
            tidy(nodes)

        fresh = s.Knows(f"c{stop % 20}", f) | f
        with mock.patch.object(Nodes, "tidy", failing), suppress(Cancelled):
            assert model.count(fresh) == true
        assert model.count(fresh) == true


@pytest.mark.parametrize("method", ENGINES)
def test_threads_share_a_model(method):
    formulas = questions(24) * 2
    expected, model = list(map(children(24).count, formulas)), children(24, method)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.count, formulas)) == expected
