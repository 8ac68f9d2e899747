"""Knowledge from the engines, one real history at a time. That serves the full decks, but nothing ever repeats.

What has no time in it goes to the planner as it is. For time inside knowledge there are three ways, each exact or
silent: the past is said in terms of the present, the rows of private moves carry notes, or a counterexample turns up.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from formulas import syntax as s
from formulas.time import speaks_of_time
from games.cards.history import CardHistory
from games.knowledge import planner, premises
from games.knowledge.contract import CardEngine, Question
from games.knowledge.patterns import Viewer
from games.rules.history import History
from games.temporal.notes import Noted
from games.temporal.plays import Edge, Node, Plays
from games.temporal.present import in_the_present
from games.temporal.readings import Readings, timeless
from games.temporal.watchers import Everything, Reading
from kripke import Refusal
from kripke.explicit.columns import Value
from kripke.explicit.evaluation import Evaluation

_SAMPLES = 12  # histories, besides one for each way that the atoms can be now


class Asking(Readings):
    """`price` is what one question to the engines counts for, in bytes."""

    def __init__(self, plays: Plays, price: int) -> None:
        super().__init__(plays)
        self._price, self._everything = price, Everything(plays)
        self._answers: dict[Hashable, Value] = {}

    def _knowledge(self, node: s.Node) -> Reading:
        agent = node.agent if isinstance(node, s.AgentOperator | s.KnowsValue | s.Probability) else None

        def value(here: Node) -> Value:
            edges = Everything.edges_to(here)
            # One player's knowledge is the same wherever their view is.
            view = (
                here if agent is None else tuple((self.plays.sight(e, None), self.plays.sight(e, agent)) for e in edges)
            )
            if (node, view) not in self._answers:
                self.plays.spend(self._price)
                self._answers[node, view] = self._asked(self._history(edges), node)
            return self._answers[node, view]

        return Reading(self._everything, value)

    def _history(self, edges: Sequence[Edge]) -> History:
        """A part of the record's own keeps what the engines have done for its other turns."""
        own, moves = self.plays.history, tuple(edge.move for edge in edges)
        if moves == own.moves[: len(moves)] and len(moves) in own.ends:
            return own.until(own.ends.index(len(moves)))
        return self.plays.history_of(moves)

    def _asked(self, history: History, node: s.Node) -> Value:
        if (present := in_the_present(history, node) if speaks_of_time(node) else node) is not None:
            if isinstance(present, s.Formula):
                return planner.truth(history, present).holds
            structure = planner.structure(Question(history, [present]), local=True)
            return Evaluation(structure).column(present)[next(iter(structure.actual))]
        if noted := Noted.of(history, node):
            return noted.value()
        return self._by_example(history, node)

    def _by_example(self, history: History, node: s.Node) -> bool:
        players = history.game.players
        match node:
            case s.Possible(agent, f) if self.witness(history, (agent,), f):
                return True
            case s.Knows(agent, f) if self.witness(history, (agent,), ~f):
                return False
            case s.KnowsWhether(agent, f) if self.witness(history, (agent,), f) and self.witness(history, (agent,), ~f):
                return False
            case s.Distributed(group, f) if self.witness(history, group or players, ~f):
                return False
            case s.Everyone(_, f, 0):
                return self._holds(history, f)
            case s.Everyone(group, f) | s.Common(group, f) | s.CommonStar(group, f):
                if any(self.witness(history, (agent,), ~f) for agent in group or players):
                    return False
        why = "none is made after an announcement or under a convention" if history.clues else "that is too long"
        raise Refusal(
            f"with time inside knowledge, this needs a list of all that the players allow, and {why};"
            " put the operators of time outside, as in AX K_1 f"
        )

    def witness(self, history: History, team: Sequence[str], formula: s.Formula) -> History | None:
        """A history that the team cannot tell from this one and in which the formula holds, if one turns up."""
        if self._holds(history, formula):
            return history
        question = premises.without_odds(Question(history, [s.Distributed(tuple(team), timeless(formula))]))
        if not isinstance(history, CardHistory) or not isinstance(engine := planner.engine_for(question), CardEngine):
            return None
        logs = engine.neighbours(engine.log, Viewer.of(*team), np.random.default_rng(0), _SAMPLES)
        others = (replace(history.like(log), premises=history.premises) for log in logs)
        return next((other for other in others if self._holds(other, formula)), None)

    def _holds(self, history: History, formula: s.Formula) -> bool:
        watcher, holds = self.of(formula)
        return bool(holds(watcher.after(self.plays.along(history.moves))))
