"""A description as GDL-II.

Moves only ask: `sends` a card somewhere, `owes` a blind card, `changes` a counter. One fixed set of rules settles all
requests of a step together and keeps whatever nobody touched, so the rules grow linearly with the moves.
"""

import textwrap
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import pairwise

from games.gdl.blocks import moves
from games.gdl.blocks.description import HAND, Description


def kif_of(game: Description) -> str:
    sections = {
        "Players": _players(game),
        "Cards": _cards(game),
        "Numbers and counters": _numbers(game),
        **{f"The move {move.name}": moves.rules_of(move) for move in game.moves},
        "The end": _end(game),
    }
    own = "".join(
        f"\n; {title}\n" + "".join(f"{_wrapped(x)}\n" for x in lines if x) for title, lines in sections.items()
    )
    return own + "\n" + files("games.gdl.blocks").joinpath("common.kif").read_text("utf-8")


def _wrapped(line: str) -> str:
    """Only between whole literals."""
    parts = textwrap.wrap(
        line.replace(" ", "\0").replace(")\0(", ") ("), 116, break_long_words=False, break_on_hyphens=False
    )
    return ("\n    " if line.startswith("(<=") else "\n").join(parts).replace("\0", " ")


def _facts(relation: str, rows: Iterable[Iterable[object]]) -> str:
    return " ".join(f"({relation} {' '.join(map(str, row))})" for row in rows)


def _players(game: Description) -> Iterator[str]:
    players = game.players
    yield _facts("role", zip([*players, "random"]))
    yield _facts("player", zip(players))
    yield _facts("member", ((player, team) for team, members in game.teams.items() for player in members))
    yield _facts("seat", pairwise(["(before all)", *players])) + f" (lastseat {players[-1]})"
    yield _facts("place", pairwise([*game.decks, *players]))
    # A turn belongs to one player, or to all at once.
    turns = ["(all together)"] if game.simultaneous else list(players)
    yield _facts("acts", zip(players, turns * len(players), strict=False))
    yield _facts("turn", pairwise([*turns, turns[0]])) + f" (lastturn {turns[-1]})"
    yield f"(init (control {turns[0]})) (init (round 0))"


def _cards(game: Description) -> Iterator[str]:
    names = [card for card, *_ in game.cards]
    yield _facts("rank", ((card, rank) for card, rank, _ in game.cards))
    yield " ".join(f"(init (at {card} {deck}))" for card, _, deck in game.cards)
    yield _facts("card", pairwise(["(before all)", *names])) + f" (lastcard {names[-1]})"
    yield " ".join(f"(init (owed {deck} {p} {size}))" for deck, size in game.dealt.items() for p in game.players)
    if game.limit is not None:
        yield f"(<= (full ?p) (value ?p hand ?n) (not (less ?n {game.limit})))"
    if game.prize is not None:
        yield f"(<= (changes ?p ?p {game.prize} (gain 1)) (does random settle) (takes ?p))"


def _numbers(game: Description) -> Iterator[str]:
    scored = len(game.cards) if game.scored == HAND else game.counters[game.scored].most
    conditions = [*game.end, *(when for move in game.moves for when in move.when)]
    amounts = [amount for move in game.moves for amount in [*move.add.values(), *move.others.values()]]
    named = [
        abs(each) for each in [*amounts, *(when.other for when in conditions), game.limit] if isinstance(each, int)
    ]
    largest = max(
        len(game.cards),
        game.rounds,
        scored * max(map(len, game.teams.values())),
        *(c.most for c in game.counters.values()),
        *named,
    )
    yield _facts("succ", pairwise(range(largest + 1)))
    yield _facts("most", ((name, counter.most) for name, counter in game.counters.items()))
    for name, counter in game.counters.items():
        yield f"(<= (init (counter ?p {name} {counter.start})) (player ?p))"


def _end(game: Description) -> Iterator[str]:
    yield f"(<= over (true (round {game.rounds})))"
    yield from (f"(<= over {moves.condition(when, 0)})" for when in game.end)
    yield f"(<= (score ?p ?n) (value ?p {game.scored} ?n))"
    yield f"(<= (better ?a ?b) (less {'?a ?b' if game.fewest else '?b ?a'}))"
