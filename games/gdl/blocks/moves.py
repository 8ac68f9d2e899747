"""What each move needs and what it changes. No move says anything about what stays."""

from collections.abc import Iterator
from typing import NamedTuple

from games.gdl.blocks.description import DISCARD, RANK, Condition, Move


class _Block(NamedTuple):
    arguments: str
    needs: str
    effects: tuple[str, ...] = ()  # each a head, with any further conditions


_HOLDS, _OTHER = "(true (at ?c ?p))", "(player ?q) (distinct ?p ?q)"
_BLOCKS = {
    "deal": _Block("", "(occupied SOURCE)", ("(owes SOURCE ?q) | (player ?q)",)),
    "draw": _Block("", "(occupied SOURCE) (not (full ?p))", ("(owes SOURCE ?p)",)),
    "take": _Block("?q", f"{_OTHER} (occupied ?q) (not (full ?p))", ("(owes ?q ?p)",)),
    "pick": _Block("?c", "(true (at ?c discard)) (not (full ?p))", ("(sends ?p ?c ?p)",)),
    "discard": _Block("?c", _HOLDS, ("(sends ?p ?c discard)",)),
    "give": _Block("?c ?q", f"{_HOLDS} {_OTHER}", ("(sends ?p ?c ?q)",)),
    "show": _Block("?c ?q", f"{_HOLDS} {_OTHER}", ("(sees ?q (shown ?c ?p))",)),
    "play": _Block("?c", f"{_HOLDS} (not (occupied (trick ?p)))", ("(sends ?p ?c (trick ?p))",)),
    "guess": _Block(
        "?r ?q", f"{_OTHER} (occupied ?q) (rank ?any ?r)", ("(sees ?all (guessed ?p ?r right)) | RIGHT (player ?all)",)
    ),
    "wait": _Block("", ""),
}
_SIGNS = {
    "<": "(less A B)",
    ">": "(less B A)",
    "<=": "(not (less B A))",
    ">=": "(not (less A B))",
    "=": "(not (distinct A B))",
    "!=": "(distinct A B)",
}


def condition(when: Condition, number: int) -> str:
    """About ?p."""
    left, right = f"?a{number}", str(when.other) if isinstance(when.other, int) else f"?b{number}"
    values = [f"(value ?p {when.counter} {left})"]
    if isinstance(when.other, str):
        values.append(f"(value ?p {when.other} {right})")
    return " ".join([*values, _SIGNS[when.sign].replace("A", left).replace("B", right)])


def rules_of(move: Move) -> Iterator[str]:
    block = _BLOCKS["pick" if move.source == DISCARD else move.kind]
    term = f"({move.name} {block.arguments})" if block.arguments else move.name
    done, right = f"(does ?p {term})", "(true (at ?c ?q)) (rank ?c ?r)"

    def rule(head: str, *body: str) -> str:
        text = f"(<= {head} {' '.join(filter(None, body))})"
        return text.replace("SOURCE", move.source or "").replace("RIGHT", right)

    yield " ".join(f"(able {player} {move.name})" for player in move.players)
    yield rule(
        f"(option ?p {term})",
        f"(active ?p) (able ?p {move.name})",
        block.needs,
        *map(condition, move.when, range(len(move.when))),
    )
    public = " ".join([move.name, *(each for each in block.arguments.split() if each != "?c")])
    yield rule(f"(sees ?all (chose ?p {public}))", done, "(player ?all)")
    for head, _, more in (effect.partition(" | ") for effect in block.effects):
        yield rule(head, done, more)
    for owner, amounts in ("?p", move.add), ("?q", move.others):
        for counter, amount in amounts.items():
            size = str(amount).removeprefix("-")
            change = f"({'lose' if str(amount).startswith('-') else 'gain'} {'?n' if size == RANK else size})"
            yield rule(
                f"(changes ?p {owner} {counter} {change})",
                done,
                "(rank ?c ?n)" if size == RANK else "",
                right if move.kind == "guess" else "",
                "(opponent ?p ?q)" if owner == "?q" and not move.chooses_player else "",
            )
