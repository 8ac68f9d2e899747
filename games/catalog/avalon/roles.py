"""The roles, how many of each there are, and what each is shown at night."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

from kripke import InputError, reading
from kripke.errors import commas, unknown

GOOD = ("merlin", "percival", "servant")
EVIL = ("assassin", "morgana", "mordred", "oberon", "minion")
ROLES = (*GOOD, *EVIL)
OPTIONAL = ("percival", "morgana", "mordred", "oberon")
EVIL_PLAYERS = {5: 2, 6: 2, 7: 3, 8: 3, 9: 3, 10: 4}

Roles = tuple[str, ...]  # by seat

_FELLOWS = tuple(role for role in EVIL if role != "oberon")
_SHOWN = {
    "merlin": tuple(role for role in EVIL if role != "mordred"),
    "percival": ("merlin", "morgana"),
    **dict.fromkeys(_FELLOWS, _FELLOWS),
}
_LONG_NAMES = {
    "loyal servant": "servant", "loyal servant of arthur": "servant", "servant of arthur": "servant",
    "minion of mordred": "minion",
}  # fmt: skip


def role_in(written: object) -> str:
    name = " ".join(reading.word(reading.name(written, "a role")).split()).removeprefix("the ")
    if (role := _LONG_NAMES.get(name, name)) not in ROLES:
        raise unknown("role", written, ROLES, "in Avalon")
    return role


def roles_in(written: object) -> Roles:
    """From a list, or from text with commas or spaces between the roles."""
    if isinstance(written, str):
        written = re.findall(r"[^,\s][^,]*" if "," in written else r"\S+", written)
    return tuple(map(role_in, reading.items(written, "roles")))


def cast_for(players: int, named: Iterable[str]) -> Roles:
    """Every card of a game with these roles, in the order of ROLES. Servants and minions fill the other seats."""
    if players not in EVIL_PLAYERS:
        raise InputError(f"Avalon is for 5 to 10 players, not {players}")
    special = {"merlin", "assassin", *named} - {"servant", "minion"}
    good, evil = [role for role in GOOD if role in special], [role for role in EVIL if role in special]
    if len(evil) > (seats := EVIL_PLAYERS[players]):
        raise InputError(f"of {players} players only {seats} are evil, which is too few for {commas(evil)}")
    return (*good, *["servant"] * (players - seats - len(good)), *evil, *["minion"] * (seats - len(evil)))


@cache
def deals_of(cast: Roles) -> Sequence[Roles]:
    """Each way to seat these roles, once."""
    deals: list[Roles] = [("servant",) * len(cast)]
    for role in (role for role in ROLES if role in cast and role != "servant"):
        deals = [
            tuple(role if seat in chosen else old for seat, old in enumerate(deal))
            for deal in deals
            for chosen in combinations([seat for seat, old in enumerate(deal) if old == "servant"], cast.count(role))
        ]
    return tuple(deals)


def holders(roles: Roles, wanted: Sequence[str]) -> tuple[str, ...]:
    """The players who have one of these roles."""
    return tuple(str(seat) for seat, role in enumerate(roles, 1) if role in wanted)


def shown_to(roles: Roles, player: str) -> tuple[str, ...]:
    """The others who are pointed out at night. Their roles are not."""
    wanted = _SHOWN.get(roles[int(player) - 1])
    return tuple(other for other in holders(roles, wanted) if other != player) if wanted else ()
