"""What users' programs and files rely on."""

import json
from pathlib import Path

import pytest

import games
import kripke
from games import gdl
from games.gdl import evolution
from tests import surface

HERE = Path(__file__).parent


def test_the_public_names_and_options_are_pinned():
    pinned, now = surface.read(), surface.surface()
    assert surface.broken(pinned, now) == [], "programs may rely on these"
    assert now.keys() - pinned.keys() == set(), "make these private, or pin them with python -m tests.surface"
    assert {"kripke.Validity.holds", "games.Record.game", "kripke.SmcdelFile.model", "games.CardGame.deck"} <= {*pinned}


@pytest.mark.parametrize("new", ["(a, b=1, c=2, *, d=3)", "(a, b=1, *, e=None, d=3)", "(a=0, b=1, d=3, **more)"])
def test_more_optional_arguments_break_nothing(new):
    assert surface.still_callable("(a, b=1, *, d=3)", new)


@pytest.mark.parametrize(
    "new",
    ["(a, b, *, d=3)", "(a, b=2, *, d=3)", "(a, c=0, b=1, *, d=3)", "(a, *, b=1, d=3)", "(a, b=1, *, d=3, e)", ""],
)
def test_other_changes_of_arguments_do(new):
    assert not surface.still_callable("(a, b=1, *, d=3)", new)


def test_pinning_never_erases_a_name(tmp_path):
    (pinned := tmp_path / "public.txt").write_text("kept(a)\ngone\n")
    with pytest.raises(SystemExit, match="gone"):
        surface.pin({"kept": "(a)", "new": ""}, pinned)
    assert surface.read(pinned) == {"kept": "(a)", "gone": ""}
    surface.pin({"kept": "(a, b=0)", "gone": "", "new": ""}, pinned)
    assert pinned.read_text() == "kept(a, b=0)\ngone\nnew\n"


@pytest.mark.parametrize(("name", "formula"), json.loads((HERE / "saved/truths.json").read_text("utf-8")).items())
def test_a_saved_file_opens_whole(name, formula):
    situation = games.load(HERE / "saved" / name)
    assert situation.holds(formula)
    if name.endswith(".json"):
        saved = json.loads((HERE / "saved" / name).read_text("utf-8"))
        assert json.loads(json.dumps(situation.to_dict())) | {"rules": None} == saved | {"rules": None}


def test_saved_blocks_and_searches_open():
    assert gdl.check(gdl.Blocks.load(HERE / "saved/blocks.toml").game).reachable_states == 470
    scored = evolution._saved(HERE / "saved/search.json")
    assert [gdl.Blocks(**json.loads(description)).game.players for description in scored] == [("ann", "bob")] * 3


def test_a_saved_proof_opens_whole():
    path = HERE / "saved/proof.txt"
    proof = kripke.check_proof(path, "K", goal="K_b K_a q", premises=["K_b K_a (p & q)"])
    assert proof.holds
    assert proof.text.split() == path.read_text("utf-8").split()
