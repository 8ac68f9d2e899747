from itertools import product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from formulas import Kv, atom, from_sympy, parse, to_sympy, var
from kripke import InputError, Model, Refusal
from kripke.explicit.systems import PROPERTIES, SYSTEMS
from tests import strategies, textbook

BREAKS = {
    "serial": lambda R, w: not R[w],
    "reflexive": lambda R, w: w not in R[w],
    "symmetric": lambda R, w: any(w not in R[v] for v in R[w]),
    "transitive": lambda R, w: any(u not in R[w] for v in R[w] for u in R[v]),
    "euclidean": lambda R, w: any(u not in R[v] for v in R[w] for u in R[w]),
}
CORRESPONDING = {"D": "serial", "T": "reflexive", "B": "symmetric", "4": "transitive", "5": "euclidean"}


@settings(max_examples=settings().max_examples // 2)
@given(strategies.documents(5, list(SYSTEMS), "ab"), st.sets(st.sampled_from(PROPERTIES)))
def test_properties_axioms_and_closures(document, wanted):
    model, slow = Model.from_dict(document), textbook.from_document(document)
    for (agent, R), (name, broken) in product(slow.successors.items(), BREAKS.items()):
        assert model.frame.breaks(agent, name) == {w for w in R if broken(R, w)}
    assert model.frame.systems() == tuple(s for s in SYSTEMS if textbook.has_properties(slow, SYSTEMS[s]))
    for axiom, name in CORRESPONDING.items():
        assert model.frame.validates(axiom) == (name in model.frame.properties())
        assert (
            model.frame.validates(axiom.lower()) == model.frame.validates(name.title()) == model.frame.validates(axiom)
        )
    assert tuple(system for system in SYSTEMS if model.frame.validates(system.lower())) == model.frame.systems()
    assert wanted <= set(model.close(wanted).frame.properties())


@given(strategies.documents(3, agents="ab"), strategies.formulas("ab", strategies.ATOMS[:1], (), strategies.BASIC))
def test_a_scheme_is_tried_under_every_valuation(document, scheme):
    slow = textbook.from_document(document)
    refutable = False
    for values in product([False, True], repeat=len(slow.worlds)):
        true = dict(zip(slow.worlds, values, strict=True))
        refutable |= (
            textbook.Kripke(slow.worlds, slow.successors, lambda w, *_, t=true: t[w]).where(scheme) != slow.worlds
        )
    refuting = Model.from_dict(document).frame.refute(~~scheme)
    assert (refuting is not None) == refutable
    assert refuting is None or refuting.actual[0] not in textbook.from_model(refuting).where(scheme)


@pytest.mark.parametrize("word", ["p", "(p)", atom("p"), 6, "KD4", "reflexiv"], ids=repr)
def test_a_lone_word_is_never_a_scheme(three, word):
    with pytest.raises(InputError, match=r"unknown axiom|lone atom"):
        three.frame.validates(word)


def test_schemes_use_the_actions_of_the_model(three, tmp_path):
    frame = three.with_actions({"peek": "private{a} p", "other": "! q"}).frame
    assert frame.validates("[peek] K_a p") and frame.validates(4) and frame.validates("true")
    frame.refute("[peek] K_b p").save(tmp_path / "m.json")
    assert not Model.load(tmp_path / "m.json").holds("[peek] K_b p")


def bisimilar_pairs(one, other):
    pairs = {(w, v) for w in one.worlds for v in other.worlds if one.value(w, "p", ()) == other.value(v, "p", ())}
    while True:
        kept = {
            (w, v)
            for w, v in pairs
            if all(
                all(any((x, y) in pairs for y in S[v]) for x in R[w])
                and all(any((x, y) in pairs for x in R[w]) for y in S[v])
                for R, S in zip(one.successors.values(), other.successors.values(), strict=True)
            )
        }
        if kept == pairs:
            return pairs
        pairs = kept


@given(strategies.documents(5, agents="ab"), strategies.documents(5, agents="ab"), st.booleans())
def test_bisimilarity_and_distinguishing_formulas(first, second, pointed):
    documents = [d | {"worlds": {w: {"p": v["p"] and v["q"]} for w, v in d["worlds"].items()}} for d in (first, second)]
    one, other = (Model.from_dict(document).at("w0" if pointed else None) for document in documents)
    pairs = bisimilar_pairs(*map(textbook.from_document, documents))
    matched = ({w for w, _ in pairs}, {v for _, v in pairs}) == (set(one.worlds), set(other.worlds))
    formula = one.distinguish(other)
    assert (formula is None) == (("w0", "w0") in pairs if pointed else matched)
    assert formula is None or one.holds(formula) != other.holds(formula)
    assert formula is None or not pointed or one.holds(formula)
    assert one.bisimilar(one.contract())


def test_comparing_needs_the_same_agents(three):
    with pytest.raises(InputError, match="different agents"):
        three.bisimilar(Model({"u": []}, {}))


@given(strategies.documents(), strategies.formulas())
def test_a_condition_picks_out_its_worlds(document, formula):
    model = Model.from_dict(document)
    worlds = model.where(formula)
    if any(model.values(w) == model.values(v) for w in worlds for v in ~worlds):
        with pytest.raises(Refusal, match="they agree on "):
            worlds.condition()
    else:
        assert model.where(worlds.condition()) == worlds
    assert model.where(from_sympy(to_sympy(formula))) == worlds


def test_conditions_are_short():
    model = Model.from_variables([f"p{n}" for n in range(14)], {"a": ["p1", "p2", "p3"]}, law="p1 | p2")
    assert str(model.where("K_a (p2 & p3 | p9)").condition()) == "p2 & p3"
    assert str(model.where("p1 & ~p2").condition()) == "~p2"


def test_sympy_expressions_are_formulas(three):
    p, q, x = sympy.symbols("p q x")
    assert three.where(p ^ q) == {"u"}
    assert to_sympy("p & (q | ~p)").simplify() == p & q
    assert from_sympy(x**2 >= sympy.Rational(1, 2)) is parse("x * x >= 1/2")
    r = atom("r")
    assert r & p is r & "p" is p.subs(p, sympy.Symbol("r")) & atom("p") is "r" & atom("p") is parse("r & p")
    assert (p & q | r).implies("q").iff(x > 1) is parse("p & q | r -> q <-> x > 1")
    assert (Kv("a", x), var("y") < x) == (parse("Kv_a x"), parse("y < x"))
    with pytest.raises(InputError, match="exact"):
        from_sympy(x > 0.5)


def test_commands(kripke):
    belief = {"worlds": {"u": [], "v": ["p"]}, "relations": {"a": {"edges": [["u", "v"]], "closure": "KD45"}}}
    report = kripke("frame", belief, "T", "4", "--json").json
    assert report["systems"] == ["K", "KD", "K4", "K45", "KD45"]
    assert report["results"] == [
        {"scheme": "T", "valid": False, "world": "u", "valuation": {"f": ["v"]}},
        {"scheme": "4", "valid": True},
    ]
    assert kripke("frame", belief, "--close", "S5", "--save", "closed.json", "--json").json["systems"][-1] == "S5"
    assert kripke("compare", belief, "closed.json", "--json").json["formula"] == "K_a p"
    assert kripke("axioms", "t", "--json").json["results"][0]["valid"]["KD45"] is False
    assert kripke("axioms", "4", "--logic", "kt,KT45", "--json").json["results"][0]["valid"] == {"T": False, "S5": True}
    results = kripke("frame", belief, "KD45", "S5", "transitive", "Kp -> p", "--json").json["results"]
    assert [result["valid"] for result in results] == [True, False, True, False]
    assert "write K_a p" in results[3]["notes"][0]
