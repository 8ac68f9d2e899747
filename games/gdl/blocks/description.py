"""A description in rule blocks, read and checked."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, NamedTuple

from kripke import InputError, reading
from kripke.errors import commas, unknown
from kripke.formats import documents

KINDS = ("deal", "draw", "take", "discard", "give", "show", "play", "guess", "wait")
WITH_RANK = ("discard", "play")  # whose card everyone sees, so that its rank may count
HAND, DISCARD, RANK = "hand", "discard", "rank"
LARGEST = 200  # number of cards, value of a counter, or number of rounds
MOST_PLAYERS = 8
_RESERVED = ("random", "chance", "noop", "skip", "settle", "trick", "not", "or", "and", "distinct", HAND, DISCARD, RANK)


class Condition(NamedTuple):
    """About one player's counters, or with "hand" the number of their cards."""

    counter: str
    sign: str
    other: str | int

    def __str__(self) -> str:
        return " ".join(map(str, self))


class Counter(NamedTuple):
    start: int
    most: int


@dataclass(frozen=True)
class Move:
    name: str
    kind: str
    source: str | None  # a deck, or the discard pile
    when: Sequence[Condition]
    add: Mapping[str, int | str]  # to the mover's counters
    others: Mapping[str, int | str]  # to those of the player chosen, or else of all opponents
    players: Sequence[str]  # who may make it

    @property
    def chooses_player(self) -> bool:
        return self.kind in ("give", "show", "guess") or (self.kind == "take" and self.source is None)


@dataclass(frozen=True)
class Description:
    players: Sequence[str]
    teams: Mapping[str, Sequence[str]]  # a player without one is a team alone
    roles: Mapping[str, Sequence[str]]
    simultaneous: bool
    decks: Mapping[str, tuple[int, int]]  # ranks, and copies of each
    dealt: Mapping[str, int]  # to each hand, by deck
    limit: int | None  # of a hand
    counters: Mapping[str, Counter]
    prize: str | None  # the counter that a trick adds 1 to
    moves: Sequence[Move]
    rounds: int
    end: Sequence[Condition]  # any of which, for any player
    scored: str
    fewest: bool

    @property
    def cards(self) -> list[tuple[str, int, str]]:
        """Each card's name, rank and deck."""
        return [
            (f"{deck}{rank}{ascii_lowercase[copy] if copies > 1 else ''}", rank, deck)
            for deck, (ranks, copies) in self.decks.items()
            for rank in range(1, ranks + 1)
            for copy in range(copies)
        ]

    @classmethod
    def read(cls, document: Mapping[str, Any]) -> Description:
        optional = ["teams", "roles", "turns", "hands", "counters", "tricks"]
        fields = documents.fields(document, "a description", ["players", "decks", "moves", "end", "scoring"], optional)
        given = fields["players"]
        listed = (
            [f"p{seat + 1}" for seat in range(_number(given, "players", 1, MOST_PLAYERS))]
            if isinstance(given, int)
            else given
        )
        players = reading.names(map(_symbol, reading.items(listed, "players")), "player", "players")
        _number(len(players), "the number of players", 0, MOST_PLAYERS)
        decks = {name: _deck(deck) for name, deck in _table(fields["decks"], "deck").items()}
        counters = {name: _counter(each) for name, each in _table(fields.get("counters", {}), "counter").items()}
        teams = {name: _among(own, players, "player") for name, own in _table(fields.get("teams", {}), "team").items()}
        reading.names([player for team in teams.values() for player in team], "player", "the teams")
        written = _table(fields["moves"], "move", ["noop", "not", "or", "and", "distinct"])
        roles = {
            n: reading.fields(r, f"role {n}", ["players", "abilities"])
            for n, r in _table(fields.get("roles", {}), "role").items()
        }
        holders = {name: _among(role["players"], players, "player") for name, role in roles.items()}
        abilities = {name: _among(role["abilities"], written, "move") for name, role in roles.items()}
        moves = []
        for name, move in written.items():
            able = [p for p in players if any(p in holders[role] and name in abilities[role] for role in roles)]
            with reading.within(f"move '{name}'"):
                moves.append(
                    _move(
                        name, move, decks, counters, able if any(name in own for own in abilities.values()) else players
                    )
                )
        hands = reading.fields(fields.get("hands", {}), "hands", [], ["size", "limit"])
        sizes = (
            hands.get("size", 0)
            if isinstance(hands.get("size"), Mapping)
            else dict.fromkeys([*decks][:1], hands.get("size", 0))
        )
        dealt = {_one_of(deck, decks, "deck"): _number(n, "a hand size") for deck, n in _table(sizes, "deck").items()}
        end = reading.fields(fields["end"], "end", ["rounds"], ["when"])
        scoring = reading.fields(fields["scoring"], "scoring", [], ["most", "fewest"])
        if not players or not decks or not moves or len(scoring) != 1:
            raise InputError('a game needs a player, a deck and a move, and scoring by either "most" or "fewest"')
        description = cls(
            players=players,
            teams=teams
            | {player: [player] for player in players if all(player not in team for team in teams.values())},
            roles=holders,
            simultaneous=_one_of(fields.get("turns", "alternating"), ["alternating", "simultaneous"], "turns")
            != "alternating",
            decks=decks,
            dealt={deck: size for deck, size in dealt.items() if size},
            limit=_number(hands["limit"], "the limit of a hand", 1) if "limit" in hands else None,
            counters=counters,
            prize=_one_of(fields["tricks"], counters, "counter") if "tricks" in fields else None,
            moves=moves,
            rounds=_number(end["rounds"], "the number of rounds", 1),
            end=_conditions(end.get("when", []), counters),
            scored=_one_of(next(iter(scoring.values())), [*counters, HAND], "counter"),
            fewest="fewest" in scoring,
        )
        reading.names(
            [*players, *teams, *decks, *(card for card, *_ in description.cards)],
            "name",
            "players, teams, decks and cards",
        )
        _number(len(description.cards), "the number of cards")
        for deck, size in description.dealt.items():
            if size * len(players) > decks[deck][0] * decks[deck][1]:
                raise InputError(f"{deck} has too few cards to deal {size} to each of {commas(players)}")
        return description


def _symbol(written: object, reserved: Collection[str] = _RESERVED) -> str:
    """Names go into the rules as they are, so they must be plain."""
    if not re.fullmatch(r"[^\W\d_][\w-]*", name := reading.name(written, "anything").lower()) or name in reserved:
        raise InputError(
            f"'{written}' cannot be a name: use a letter, then letters, digits, - and _, and no reserved word"
        )
    return name


def _table(written: object, kind: str, reserved: Collection[str] = _RESERVED) -> dict[str, Any]:
    entries = reading.table(written, f"the {kind}s")
    return dict(
        zip(
            reading.names([_symbol(key, reserved) for key in entries], kind, f"the {kind}s"),
            entries.values(),
            strict=True,
        )
    )


def _number(written: object, what: str, least: int = 0, most: int = LARGEST) -> int:
    if (number := reading.whole_number(written, what, least)) > most:
        raise InputError(f"{what} is at most {most}, not {number}")
    return number


def _one_of(written: object, known: Collection[str], kind: str) -> str:
    if (word := reading.name(written, f"the {kind}").lower()) not in known:
        raise unknown(kind, word, known)
    return word


def _among(written: object, known: Collection[str], kind: str) -> list[str]:
    return [_one_of(each, known, kind) for each in reading.items(written, f"the {kind}s")]


def _deck(written: object) -> tuple[int, int]:
    fields = reading.fields(written, "a deck", ["ranks"], ["copies"])
    return _number(fields["ranks"], "ranks", 1), _number(fields.get("copies", 1), "copies", 1, 26)


def _counter(written: object) -> Counter:
    fields = reading.fields(written, "a counter", ["max"], ["start"])
    most = _number(fields["max"], "a counter's max", 1)
    return Counter(_number(fields.get("start", 0), "a counter's start", 0, most), most)


def _conditions(written: object, counters: Collection[str]) -> list[Condition]:
    conditions, known = [], [*counters, HAND]
    for text in [written] if isinstance(written, str) else reading.items(written, "when"):
        if not (parts := re.fullmatch(r"\s*([\w-]+)\s*(<=|>=|!=|==?|<|>)\s*([\w-]+)\s*", reading.word(text))):
            raise InputError(f"cannot read the condition {reading.shown(text)}; write it like 'score >= 2'")
        other = (
            _number(int(parts[3]), "a number")
            if re.fullmatch("[0-9]{1,9}", parts[3])
            else _one_of(parts[3], known, "counter")
        )
        conditions.append(Condition(_one_of(parts[1], known, "counter"), parts[2].replace("==", "="), other))
    return conditions


def _move(
    name: str, written: object, decks: Collection[str], counters: Collection[str], players: Sequence[str]
) -> Move:
    fields = reading.fields(written, "a move", [], ["kind", "from", "when", "add", "others"])
    kind = _one_of(fields.get("kind", name), KINDS, "kind of move")
    sources = {"deal": [*decks], "draw": [*decks], "take": [DISCARD]}.get(kind, [])
    source = _one_of(fields["from"], sources, f"source for {kind}") if "from" in fields else None

    def amount(given: object) -> int | str:
        if reading.word(given) in (RANK, f"-{RANK}") and kind in WITH_RANK:
            return reading.word(given)
        if isinstance(given, bool) or not isinstance(given, int) or abs(given) > LARGEST:
            raise InputError(
                f'an amount is a whole number, or for {" and ".join(WITH_RANK)} "rank" or "-rank"; not {given!r}'
            )
        return given

    add, others = (
        {_one_of(c, counters, "counter"): amount(n) for c, n in _table(fields.get(key, {}), "counter").items()}
        for key in ("add", "others")
    )
    first = sources[0] if kind in ("deal", "draw") else None
    return Move(name, kind, source or first, _conditions(fields.get("when", []), counters), add, others, players)
