"""The two ways in which a question goes unanswered: bad input, and a refusal."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice

from formulas.errors import InputError, Refusal
from formulas.slips import on_paths

__all__ = ["InputError", "Refusal", "commas", "figure", "plural", "unknown"]

_LONGEST = 10**60
_ALIKE = 0.5  # the share of letters in common, from which a name is worth suggesting


def unknown(kind: str, name: object, known: Iterable[object], where: str = "") -> InputError:
    """An error that names the culprit, the known names, and the nearest if that is near."""
    from difflib import SequenceMatcher

    culprit, names = str(name), [str(each) for each in islice(known, 20_000)]
    problem = f"unknown {kind} '{culprit}'" + (f" {where}" if where else "")
    timed = kind == "atom" and re.fullmatch(r"([AE]?)([XFG])\(\w+(\(.*\))?\)", culprit)
    if timed and not any(each.startswith(timed[1] + timed[2]) for each in names):
        advice = "The operators of time need a game or the record of one" if timed[1] else on_paths(timed[2])
        return InputError(f"unknown atom '{culprit}'. {advice}")
    if not names:
        return InputError(f"{problem}; there are none")
    likeness = {each: SequenceMatcher(None, culprit[:80].casefold(), each[:80].casefold()).ratio() for each in names}
    nearest = max(names, key=likeness.__getitem__)
    if any(", " in each for each in names[:12] if ")" not in each):  # a list of these is unclear without quotes
        names = [repr(each) for each in names[:13]]
    if likeness[nearest] < _ALIKE:
        return InputError(f"{problem} (known: {commas(names)})")
    listed = f" (known: {commas(names)})" if len(names) > 1 else ""
    return InputError(f"{problem}; the nearest is '{nearest}'{listed}")


def commas(items: Iterable[object], limit: int = 12) -> str:
    shown = [str(item) for item in islice(items, limit + 1)]
    return ", ".join(shown[:limit]) + (", ..." if len(shown) > limit else "")


def figure(count: int) -> str:
    """In full if a line has room for it. Otherwise exactly by a power of two if it is near one, or else roughly."""
    if count < _LONGEST:
        return f"{count:,}"
    for power in count.bit_length(), count.bit_length() - 1:
        if abs(gap := count - (1 << power)) < 10**9:
            return f"2^{power}" + (f" {'+' if gap > 0 else '-'} {abs(gap):,}" if gap else "")
    return f"about {Decimal(count):.2e}".replace("e+", "e")


def plural(count: int, noun: str) -> str:
    return f"{figure(count)} " + (noun if count == 1 else re.sub("(?<![aeou])y$", "ie", noun) + "s")
