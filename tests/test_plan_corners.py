"""Corners in which a search through programs could lose something that the formula asks."""

import pytest

import games
from games import puzzles
from kripke import Model, Refusal
from kripke.large.stages import COUNTED
from tests.described_models import unlisted

POOLED = "[(father | (?! q))*] D{a,b} p_c"


def secrets():
    """Each agent sees only their own variable."""
    model = Model.from_variables([*(f"p_{each}" for each in "abcd"), "q"], {each: [f"p_{each}"] for each in "abcd"})
    return model.with_actions({"father": "! p_a | p_b | p_c | p_d"})


@pytest.mark.parametrize("news", ["?! p_c", "semiprivate{a} p_c"])
@pytest.mark.parametrize("earlier", ["true", "D{b,c} p_a"], ids=["first", "after another group"])
def test_counted_agents_pool_what_they_were_told_before_a_search(news, earlier):
    with unlisted():
        large = secrets()
    large.count(earlier)
    verdict = large.check(f"[{news}] {POOLED}", count=True)
    assert (verdict.method, verdict.count) == (COUNTED, 16)
    assert secrets().count(f"[{news}] {POOLED}") == 16


def test_counted_agents_pool_what_an_update_told_them():
    with unlisted():
        assert secrets().update("?! p_c").count(POOLED) == 16


def test_counted_agents_follow_a_program_from_the_actual_world_only():
    assert not puzzles.muddy_children(200, 3).holds("[(father | nobody_knows)*] ~K_a muddy_a")


@pytest.mark.parametrize("muddy", range(1, 6))
def test_a_program_from_one_counted_world_agrees_with_listing(muddy):
    with unlisted():
        large = puzzles.muddy_children(5, muddy)
    listed = puzzles.muddy_children(5, muddy)
    for formula in (
        "<father; (nobody_knows | (?! muddy_b))*> K_e ~muddy_e",
        "K_c [(father | nobody_knows)*] M_a muddy_e",
    ):
        assert large.holds(formula) == listed.holds(formula)


def test_the_steps_of_a_search_cannot_speak_of_time():
    with pytest.raises(Refusal, match="cannot speak of time"):
        games.play("zwarte-pieten", 1).at_turn(2).holds("<(?! Y has(1, QS))*> K_3 has(2, QS)")
