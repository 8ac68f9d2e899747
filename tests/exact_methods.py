"""What must hold of every record of a card game, beside the model that lists all its histories."""

from fractions import Fraction
from functools import partial

from games.cards import bounds


def assert_all_agree(record, model, formula, expected, *, more_ways=()):
    true, question = model.where(formula), record._question([formula])
    ways = [*more_ways, question.whole, partial(question.whole, connected=True), question.unreduced]
    for way in ways + [question.unfolded] * bool(question._pattern):
        assert bounds.holds(way(), formula) == expected
    for reduce in True, False:
        verdict = record.check(formula, count=True, reduce=reduce)
        assert (verdict.count, verdict.total) == (len(true), len(model.worlds))
    assert record.probability(formula) == Fraction(model.mass(true), model.mass(model.worlds))
