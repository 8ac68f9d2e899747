"""Three fixed models of Ezelen: its deals, its strategies, and one player's changing beliefs."""

from __future__ import annotations

from itertools import product

import kripke
from games.deal import Deal
from kripke.errors import plural

RANKS = "AKQJ"
PLAYERS = "1234"


def deals() -> Deal:
    """All 63,063,000 ways to deal the aces, kings, queens and jacks to four players."""
    return Deal(cards=[rank + suit for rank in RANKS for suit in "SHDC"], sizes=[4, 4, 4, 4])


def strategies() -> kripke.Model:
    """Each of four players collects one rank, and knows only their own: 256 worlds."""
    worlds = {
        "".join(targets): [f"collects({player}, {rank})" for player, rank in zip(PLAYERS, targets, strict=True)]
        for targets in product(RANKS, repeat=len(PLAYERS))
    }
    own = {player: [f"collects({player}, {rank})" for rank in RANKS] for player in PLAYERS}
    relations = {player: {"observes": atoms} for player, atoms in own.items()}
    return kripke.Model(worlds, relations, atoms=[atom for atoms in own.values() for atom in atoms])


def beliefs() -> kripke.Model:
    """Which ranks a player believes that the others collect (T) or not (F), and how that can change in a round."""
    states = sorted(map("".join, product("TF", repeat=len(RANKS))), key=lambda state: state.count("F"))

    def may_follow(before: str, after: str) -> bool:
        changes = sum(old != new for old, new in zip(before, after, strict=True))
        return after != "TTTT" and (changes == 1 or (changes == 0 and after != "FFFF"))

    # Each received card rules out one rank, so k ranks stay ruled out only with a memory of k rounds.
    memory = {state: max(state.count("F"), 1) for state in states}
    return kripke.Model.from_dict({
        "worlds": {s: [f"collected({r})" for r, letter in zip(RANKS, s, strict=True) if letter == "T"] for s in states},
        "relations": {"next": {"edges": [pair for pair in product(states, states) if may_follow(*pair)]}},
        "regions": {plural(k, "round"): [s for s in states if memory[s] == k] for k in (1, 2, 3, 4)},
    })  # fmt: skip
