"""Moves and sights in words."""

from collections.abc import Sequence

from games.catalog.avalon.board import Assassination, Night, Proposal, Quest, Sight, Vote, is_failure, is_majority
from games.catalog.avalon.roles import ROLES, Roles, holders
from kripke.errors import plural


def title(role: str) -> str:
    return {"servant": "a servant", "minion": "a minion", "assassin": "the Assassin"}.get(role, role.title())


def listed(players: Sequence[str]) -> str:
    *others, last = players or ["nobody"]
    return f"{', '.join(others)} and {last}" if others else last


def deal_name(roles: Roles) -> str:
    """Such as "merlin 3, assassin 1, minion 2 6". The others are servants."""
    named = (role for role in ROLES if role in roles and role != "servant")
    return ", ".join(f"{role} {' '.join(holders(roles, [role]))}" for role in named)


def deal_in_words(roles: Roles) -> str:
    named = ((role, holders(roles, [role])) for role in ROLES if role in roles and role != "servant")
    return "; ".join(
        f"{who[0]} is {title(role)}" if len(who) == 1 else f"{listed(who)} are {role}s" for role, who in named
    )


def outcome_of(players: Sequence[str], vote: Vote) -> str:
    """With the votes of the side that lost."""
    if not is_majority(len(players), vote):
        return f"rejected, with {listed(vote.approving)} in favour" if vote.approving else "rejected by all"
    rejecting = [player for player in players if player not in vote.approving]
    return f"approved, with {listed(rejecting)} against" if rejecting else "approved by all"


def in_words(players: Sequence[str], player: str | None, sight: Sight) -> str:
    match sight:
        case Night(role, shown) if shown:
            if role == "percival":
                return f"{player} is Percival, and sees that {' or '.join(shown)} is Merlin"
            return f"{player} is {title(role)}, and sees that {listed(shown)} {'are' if shown[1:] else 'is'} evil"
        case Night(role):
            return f"{player} is {title(role)}" if role else "the roles are dealt"
        case Proposal(leader, team):
            return f"{leader} proposes {listed(team)}"
        case Vote(team):
            return f"the team of {listed(team)} is {outcome_of(players, sight)}"
        case Quest(number, fails, card):
            outcome = "fails" if is_failure(len(players), number, fails) else "succeeds"
            cards = f" with {plural(fails, 'fail card')}" if fails else ""
            return f"quest {number} {outcome}{cards}" + (f"; {player} played {card}" if card else "")
        case Assassination(assassin, target, hit):
            return f"{assassin} is the Assassin and names {target}, who is {'Merlin' if hit else 'not Merlin'}"
