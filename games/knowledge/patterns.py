"""Whose views a formula needs, and in which order.

A *path* is a sequence of viewers, such as (1, 2) for the inside of `K_1 M_2 f`. A formula's *pattern* is all its paths,
each with what is asked at its end.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from formulas import syntax as s
from formulas.errors import unknown_operator
from formulas.vocabulary import ACTIONS, LOCAL, PROGRAMS, UPDATES
from games.cards.game import CardGame


class Viewer(NamedTuple):
    """Sees what any of the players sees, as for D. If `shared`, sees only what all of them see together."""

    players: frozenset[str]
    shared: bool = False

    @classmethod
    def of(cls, *players: str) -> Viewer:
        return cls(frozenset(players))

    def sees(self, witnesses: Collection[str]) -> bool:
        return self.players <= set(witnesses) if self.shared else not self.players.isdisjoint(witnesses)

    def places(self, game: CardGame) -> list[str]:
        """Those whose cards the viewer sees."""
        return [place for place in game.sizes if self.sees(game.visibility.watchers(place))]


PUBLIC, ALL_SEEING = Viewer(frozenset()), Viewer(frozenset(), shared=True)


Path = tuple[Viewer, ...]
Need = bool | s.Atom  # an atom's value, or with True the probabilities
Pattern = frozenset[tuple[Path, Need]]  # each path of viewers, with what is needed at its end

MOST_LAYERS = 40
_HERE: Pattern = frozenset({((), False)})


def paths_in(pattern: Pattern) -> list[Path]:
    """Each comes after the paths that it extends."""
    return sorted({path for path, _ in pattern}, key=lambda path: [sorted(viewer.players) for viewer in path])


def pattern_of(roots: Sequence[s.Node], everyone: Sequence[str]) -> Pattern | None:
    """None if the paths have no end, as with C, or are too many. An action among the roots comes before the rest."""

    def combine(node: s.Node, parts: list[Pattern | None]) -> Pattern | None:
        known = [part for part in parts if part is not None]
        return _if_few(_pattern_at(node, known, everyone)) if len(known) == len(parts) else None

    pattern = _HERE
    for root in reversed(roots):
        if (own := root.fold(combine)) is None:
            return None
        pattern |= _then(pattern, own) if isinstance(root, s.Action) else own
        if _if_few(pattern) is None:
            return None
    return pattern


def _pattern_at(node: s.Node, parts: Sequence[Pattern], everyone: Sequence[str]) -> Pattern | None:
    """The node's pattern, given those of its children."""
    inner = _HERE.union(*parts)
    match node:
        case s.Atom(name, args) | s.Variable(name, args):
            return inner | {((), s.Atom(name, args))}
        case s.Knows(agent) | s.Possible(agent) | s.KnowsWhether(agent) | s.KnowsValue(agent):
            return after_step([Viewer.of(agent)], inner)
        case s.ConditionalBelief(agent):
            return after_step([Viewer.of(agent)], inner)
        case s.Probability(agent):
            return after_step([Viewer.of(agent)], inner) | {((Viewer.of(agent),), True)}
        case s.Distributed(group):
            return after_step([Viewer.of(*group or everyone)], inner)
        case s.Common(group) | s.CommonStar(group) if len(group or everyone) > 1:
            return None
        case s.Common(group):  # one player's steps all stay in one class
            return after_step([Viewer.of(*group or everyone)], inner)
        case s.CommonStar(group):  # the operand is asked here too
            return after_step([Viewer.of(*group or everyone)], inner) | inner
        case s.Everyone(group, _, times):
            for _ in range(min(times, MOST_LAYERS)):
                if _if_few(inner := after_step(map(Viewer.of, group or everyone), inner)) is None:
                    return None
            return inner
    if isinstance(node, PROGRAMS):  # each action asks wherever the later ones look, and there may be any number
        return None
    if isinstance(node, UPDATES):
        news, body = parts
        return _then(body, news)  # what was announced, or upgraded, is asked wherever the body looks
    if isinstance(node, LOCAL | ACTIONS):
        return inner
    raise unknown_operator(node, "finding whose views a formula needs")


def _if_few(pattern: Pattern | None) -> Pattern | None:
    return pattern if pattern and len({path for path, _ in pattern}) <= MOST_LAYERS else None


def after_step(viewers: Iterable[Viewer], inner: Pattern) -> Pattern:
    """The pattern that is `inner` after one step by any of the viewers."""
    return _HERE | _then({((viewer,), False) for viewer in viewers}, inner)


def _then(first: Collection[tuple[Path, Need]], second: Pattern) -> Pattern:
    """The first pattern, with the second at the end of each of its paths."""
    return frozenset({*first, *((_joined(a, b), need) for (a, _), (b, need) in product(first, second))})


def _joined(first: Path, second: Path) -> Path:
    """A viewer knows their own view, so a viewer twice in a row is one step."""
    return first + second[1:] if first[-1:] == second[:1] else first + second
