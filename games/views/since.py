"""A turn as one player saw it, for saying what it did without stating anything that the stand-in made up."""

from dataclasses import dataclass

from formulas import Formula, Kv, Kw, Term
from games.records.since import Turn
from games.views.verdicts import is_settled
from games.views.words import story_seen


@dataclass(frozen=True)
class SeenTurn(Turn):
    player: str

    @property
    def viewer(self) -> str:
        return self.player

    @property
    def words(self) -> str:
        return story_seen(self.history_of(self.after), self.player)[-1]

    def is_sure(self, node: Formula | Term) -> bool:
        known = Kw(self.player, node) if isinstance(node, Formula) else Kv(self.player, node)
        return is_settled(node, self.player) or (self.before.holds(known) and self.after.holds(known))
