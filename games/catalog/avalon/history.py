"""A history of Avalon, which is named by its secrets, since all else is the same in every world."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from formulas.syntax import Atom
from games.catalog.avalon.board import FAIL, QUESTING, Team
from games.catalog.avalon.files import players_in
from games.catalog.avalon.game import Avalon, State
from games.catalog.avalon.roles import EVIL, ROLES, Roles, holders, role_in
from games.catalog.avalon.words import deal_name
from games.rules.contract import Game, IllegalMove, Move
from games.rules.history import History, Spot
from kripke import reading
from kripke.explicit.columns import Value

_FAILED_BY = "; failed by "
_PLAIN = ("servant", "minion")  # roles that say no more than the side


class AvalonHistory(History):
    """A name is such as "merlin 3, assassin 1, minion 2; failed by 1, 1 2", for the quests that had fail cards."""

    game: Avalon
    advice_on_atoms = "in this game of Avalon"

    def name_of(self, moves: Sequence[Move]) -> str:
        quests = [(team, moves[number]) for number, team in self._quests() if number < len(moves)]
        failing = [" ".join(p for p, card in zip(team, cards, strict=True) if card == FAIL) for team, cards in quests]
        return deal_name(moves[0]) + (_FAILED_BY + ", ".join(filter(None, failing)) if any(failing) else "")

    def moves_named(self, name: str) -> Sequence[Move]:
        deal, _, failing = name.partition(_FAILED_BY)
        quests = [(number, team) for number, team in self._quests() if FAIL in self.moves[number]]
        named = failing.split(",") if failing else []
        with reading.within(f"in the history {name}"):
            if len(named) != len(quests):
                raise IllegalMove(f"say who failed each quest that had fail cards, as in {self.name_of(self.moves)}")
            moves: list[object] = [self._roles_named(deal), *self.moves[1:]]
            for (number, _), players in zip(quests, named, strict=True):
                moves[number] = {"failed_by": players}
            return self.instead(moves).moves

    def _roles_named(self, name: str) -> Roles:
        roles = dict.fromkeys(self.game.players, "servant")
        for role, _, players in (part.strip().partition(" ") for part in name.split(",")):
            roles |= dict.fromkeys(players_in(players, len(roles), role), role_in(role))
        return tuple(roles.values())

    def _quests(self) -> Iterator[tuple[int, Team]]:
        """The number of each move that is a quest, and its team."""
        return ((n, state.board.team) for n, state in enumerate(self.states[:-1]) if state.board.phase == QUESTING)

    def portrait(self, name: str) -> str:
        deal, _, failing = name.partition(_FAILED_BY)
        quests = [number for number, players in enumerate(self.states[-1].failed_by, 1) if players]
        lines = (f"quest {n}: failed by {who}" for n, who in zip(quests, failing.split(", "), strict=False) if who)
        return "\n".join([*deal.split(", "), *lines])

    def value(self, state: State, symbol: Atom) -> Value:
        """The usual facts need no checking, which would take most of a question's time."""
        if not has_usual_facts(self.game):
            return super().value(state, symbol)
        return self.game.facts(state).get(_key(symbol), False)

    def _sample_states(self) -> Iterator[State]:
        """The game lists the usual atoms, so no random games are needed to find them."""
        return iter(self.states) if has_usual_facts(self.game) else super()._sample_states()

    def spots_in(self, state: State) -> Collection[Spot]:
        """The panel says each thing about the roles once, and leaves out what the board shows."""
        if not has_usual_facts(self.game):
            return super().spots_in(state)
        evil = [f"evil({player})" for player in holders(state.roles, EVIL)]
        named = [f"{role}({seat})" for seat, role in enumerate(state.roles, 1) if role not in _PLAIN]
        return [(atom, "") for atom in (*evil, *named)]

    def spots(self, possible: Iterable[Spot]) -> Sequence[Spot]:
        if not has_usual_facts(self.game):
            return super().spots(possible)
        order = [(f"{name}({player})", "") for name in ("evil", *ROLES) for player in self.game.players]
        return sorted(set(possible), key=order.index)


def has_usual_facts(game: Game) -> bool:
    return type(game).facts is Avalon.facts


@lru_cache(maxsize=1024)
def _key(symbol: Atom) -> str:
    return symbol.key
