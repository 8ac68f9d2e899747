"""How a mission stands, as everyone can see."""

from __future__ import annotations

from dataclasses import dataclass, replace

from games.catalog.crew.missions import Mission, winning_card


@dataclass(frozen=True)
class Standing:
    players: tuple[str, ...]
    mission: Mission
    leader: str
    trick: tuple[str, ...] = ()  # so far

    @property
    def to_play(self) -> str:
        return self.player_of(len(self.trick))

    def player_of(self, position: int) -> str:
        return self.players[(self.players.index(self.leader) + position) % len(self.players)]

    def after(self, card: str) -> Standing:
        if len(trick := (*self.trick, card)) < len(self.players):
            return replace(self, trick=trick)
        winner = self.player_of(trick.index(winning_card(trick)))
        return Standing(self.players, self.mission.after(trick, winner), winner)
