"""What a game adds to its replay page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Scene:
    """What the replay page shows at one turn besides the cards and the grids. `Record.replay_scene` returns one.

    Every player's view has these, so they must be public:

    - `badges`: by player, short words at their seat.
    - `tasks`: each a card, its player or None, a label or None, and whether it is done.
    - `centre`: the plays that still count, each a caption and cards. By default, the cards just laid on the table.
    - `pile`: the other cards to show on the table. By default, all that are not in the centre.
    - `stock_name`, `pile_name`: what the stock and the pile are called.
    - `decided`: whether to show the record's `result` although play goes on.

    These are by player, and the other players' views leave them out:

    - `secret_badges`: as `badges`.
    - `notes`: a sentence under the player's grid.
    - `belief_states`: a word of a few letters T and F, drawn in the lattice of all such words.

    >>> import games
    >>> games.play(games.DouDizhu(landlord=2), agents="random").replay_scene().badges
    {'1': ['farmer'], '2': ['landlord'], '3': ['farmer']}
    """

    badges: Mapping[str, Sequence[str]] = field(default_factory=dict)
    tasks: Sequence[tuple[str, str | None, str | None, bool]] = ()
    centre: Sequence[tuple[str, Sequence[str]]] | None = None
    pile: Sequence[str] | None = None
    stock_name: str = "stock"
    pile_name: str = "on the table"
    decided: bool = False
    secret_badges: Mapping[str, Sequence[str]] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)
    belief_states: Mapping[str, str] = field(default_factory=dict)
