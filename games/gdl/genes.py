"""The space that evolution searches: small games for two, as a choice for each gene."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

Genome = tuple[int, ...]

_MOVES: Sequence[Mapping[str, Any] | None] = [
    None,
    *({"kind": kind} for kind in ("draw", "deal", "take", "discard", "give", "show", "play", "guess", "wait")),
    {"kind": "take", "from": "discard"},
]
_EFFECTS: Sequence[Mapping[str, Any]] = [
    {}, {"add": {"score": 1}}, {"add": {"score": 2}}, {"add": {"score": "rank"}}, {"others": {"score": -1}},
    {"add": {"score": -1}, "when": "score >= 1"}, {"add": {"score": 1}, "when": "hand >= 2"},
]  # fmt: skip
_SLOTS = 3
_GENES: Sequence[Sequence[Any]] = [
    [(3, 1), (4, 1), (5, 1), (2, 2), (3, 2)],  # ranks, and copies of each
    [1, 2],  # cards dealt
    [2, 3],  # the limit of a hand
    ["alternating", "simultaneous"],
    [2, 3, 4, 5],  # rounds
    [2, 3, 5],  # the highest score
    [None, "score", "hand"],  # what ends the game early
    [{"most": "score"}, {"most": "score"}, {"fewest": "score"}, {"fewest": "hand"}, {"most": "hand"}],
    *[_MOVES, _EFFECTS] * _SLOTS,
]


def at_random(random: Random) -> Genome:
    return tuple(random.randrange(len(choices)) for choices in _GENES)


def child_of(mother: Genome, father: Genome, random: Random) -> Genome:
    """Each gene comes from either parent, a move with its effect. About one and a half are drawn anew."""
    sources = [random.choice([mother, father]) for _ in _GENES]
    sources[1 - 2 * _SLOTS :: 2] = sources[-2 * _SLOTS :: 2]
    mixed = [source[place] for place, source in enumerate(sources)]
    return tuple(
        new if random.random() < 1.5 / len(mixed) else old for old, new in zip(mixed, at_random(random), strict=True)
    )


def description_of(genome: Genome) -> dict[str, Any]:
    (ranks, copies), size, limit, turns, rounds, most, early, scoring, *slots = (
        c[g] for c, g in zip(_GENES, genome, strict=True)
    )
    moves: dict[str, Any] = {}
    for move, effect in zip(slots[::2], slots[1::2], strict=True):
        if move is not None:
            ranked = effect.get("add") == {"score": "rank"} and move["kind"] not in ("discard", "play")
            moves.setdefault("pick" if "from" in move else move["kind"], {**move, **({} if ranked else effect)})
    return {
        "players": ["ann", "bob"],
        "turns": turns,
        "decks": {"stock": {"ranks": ranks, "copies": copies}},
        "hands": {"size": min(size, ranks * copies // 2), "limit": limit},
        "counters": {"score": {"max": most}},
        **({"tricks": "score"} if "play" in moves else {}),
        "moves": dict(sorted(moves.items())) or {"wait": {}},
        "end": {"rounds": rounds, "when": {None: [], "score": [f"score >= {most}"], "hand": ["hand = 0"]}[early]},
        "scoring": scoring,
    }
