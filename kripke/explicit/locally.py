"""A formula with programs, at only the worlds that matter. From others the search may have no end."""

from formulas import syntax as s
from formulas.actions import action_of, is_program
from formulas.recursion import Recursive, unwind
from formulas.vocabulary import UPDATES
from kripke.explicit.bits import Bits
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.runs import runs_to


def true_among(start: Evaluation, root: s.Formula, worlds: Bits) -> Bits:
    """Those of the worlds where the formula holds."""
    settled: set[s.Node] = set()  # the parts without programs
    for node in root.walk():
        if not isinstance(node, s.Program) and settled.issuperset(node.children):
            settled.add(node)

    def true(place: Evaluation, formula: s.Formula, wanted: Bits) -> Recursive[Bits]:
        if not wanted:
            return wanted
        if formula in settled:
            return place.truth(formula) & wanted
        if (formula, wanted) not in place.found_among:
            place.found_among[formula, wanted] = yield clause(place, formula, wanted)
        return place.found_among[formula, wanted]

    def clause(place: Evaluation, formula: s.Formula, wanted: Bits) -> Recursive[Bits]:
        match formula:
            case s.Not(f):
                found = yield from true(place, f, wanted)
                return wanted - found
            case s.And(operands):
                for operand in operands:
                    wanted = yield from true(place, operand, wanted)
                return wanted
            case s.Or(operands):
                found = yield from true(place, s.And(tuple(map(s.Not, operands))), wanted)
                return wanted - found
            case s.Implies(f, g):
                found = yield from true(place, s.And((f, ~g)), wanted)
                return wanted - found
            case s.Knows(agent, f) if agent not in place.plausibility:
                found = yield from true(place, s.Possible(agent, ~f), wanted)
                return wanted - found
            case s.Possible(agent, f):
                found = yield from true(place, f, place.relation(agent).image(wanted) & place.worlds)
                return place.relation(agent).diamond(found) & wanted
            case s.Announcement(body=body) | s.Update(body=body) if isinstance(formula, UPDATES):
                box, action = isinstance(formula, s.AnnouncementBox | s.UpdateBox), action_of(formula)
                goal = ~body if box else body
                if is_program(action):
                    found = Bits.of(runs_to(place, action, goal, wanted), wanted.size)
                else:
                    after = place.updated(action)
                    found = after.sources((yield from true(after, goal, after.outcomes(wanted))))
                return wanted - found if box else found
        return place.truth(formula) & wanted

    return unwind(true(start, root, worlds & start.worlds))
