"""Corners in which a search through programs could lose something that the formula asks."""

import pytest

from kripke import Model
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
