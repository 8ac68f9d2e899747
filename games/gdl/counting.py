"""How many histories, states and information sets there are at each depth."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from itertools import product
from math import prod
from typing import Any

from games.gdl.game import GdlGame, reasoner_of
from games.gdl.reasoner import State
from kripke import reading
from kripke.runtime.limits import require_total, rough
from kripke.runtime.progress import report


def count(game: GdlGame, depth: int) -> list[dict[str, Any]]:
    """Count the histories, states and information sets, with one entry for each depth from 0.

    A history that has ended is not carried forward.

    >>> from games import gdl
    >>> level = gdl.count(gdl.GdlGame.load("kuhn-poker"), depth=1)[1]
    >>> level["histories"], level["information_sets"]
    (6, {'ann': 3, 'bob': 3})
    """
    reasoner, levels = reasoner_of(game), list[dict[str, Any]]()
    seats = [game.roles.index(player) for player in game.players] if reasoner.hides else []
    histories = Counter([reasoner.start])
    views = [{reasoner.start: {0}} for _ in seats]  # by player and state, the information sets that it is in
    for level in range(reading.whole_number(depth, "the depth") + 1):
        sets = [len(set().union(*own.values())) for own in views] or [histories.total()] * len(game.players)
        ended, following = Counter[State](), Counter[State]()
        later, numbers = [dict[State, set[int]]() for _ in seats], dict[tuple[int, Hashable], int]()
        for done, (state, ways) in enumerate(histories.items()):
            report(f"counting at depth {level}", done, len(histories))
            if (here := reasoner.at(state)).terminal:
                ended[state] = ways
            elif level < depth:
                width = prod(map(len, here.legal)) * (1 + sum(len(own[state]) for own in views))
                size = (len(following) + width) * (300 + 50 * len(state)) + 500 * len(numbers)
                require_total(size, f"counting over {rough(len(following) + width + len(numbers))} states and views")
                for joint in product(*here.legal):
                    successor, sees = reasoner.after(here, joint)
                    following[successor] += ways
                    for seat, own, new in zip(seats, views, later, strict=True):
                        sight = reasoner.sight(seat, joint, sees)
                        seen = (numbers.setdefault((view, sight), len(numbers)) for view in own[state])
                        new.setdefault(successor, set()).update(seen)
        levels.append({
            "depth": level, "histories": histories.total(), "states": len(histories),
            "terminal_histories": ended.total(), "terminal_states": len(ended),
            "information_sets": dict(zip(game.players, sets, strict=True)),
        })  # fmt: skip
        histories, views = following, later
    return levels
