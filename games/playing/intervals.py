"""95% confidence intervals. Seats in one game depend on each other, so each game gives one number."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, variance

_Z = NormalDist().inv_cdf(0.975)
_SMALL_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}  # where the series is off


def for_mean(values: Sequence[float]) -> list[float] | None:
    """Student's interval. One game gives none."""
    if len(values) < 2:
        return None
    mean, margin = fmean(values), _t(len(values) - 1) * sqrt(variance(values) / len(values))
    return [mean - margin, mean + margin]


def for_share(shares: Sequence[float]) -> list[float]:
    """Wilson's interval, for as many independent trials as would vary this much. It stays between 0 and 1.

    Games that all went alike do not show how much they could vary, so each then counts as one trial.
    """
    share, trials = fmean(shares), float(len(shares))
    if len(set(shares)) > 1:
        trials *= share * (1 - share) / variance(shares) * (_Z / _t(len(shares) - 1)) ** 2
    pull = _Z**2 / trials
    centre, margin = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (centre - margin) / (1 + pull), (centre + margin) / (1 + pull)
    return [low if share > 0 else 0.0, high if share < 1 else 1.0]


def _t(freedom: int) -> float:
    """The quantile of Student's distribution, from its series in 1 / freedom."""
    z = _Z
    terms = [z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384]
    return _SMALL_T.get(freedom) or sum(term / freedom**power for power, term in enumerate(terms))
