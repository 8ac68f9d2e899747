"""From what counting the agents has found to a decision diagram of the real worlds."""

from math import comb

from kripke.explicit.bits import Bits
from kripke.symbolic.diagrams.encoding import Encoding
from kripke.symbolic.diagrams.nodes import Bdd
from kripke.symbolic.symmetry.engine import Tally

_MOST_STEPS = 3_000_000


def is_affordable(tally: Tally) -> bool:
    states = len(tally.quotient.states)
    return comb(len(tally.quotient.family.members) + states, states) <= _MOST_STEPS


def spelt_out(tally: Tally, worlds: Bits, encoding: Encoding) -> Bdd:
    """The real worlds that these stand for."""
    nodes, quotient, family = encoding.nodes, tally.quotient, tally.quotient.family

    def in_each_state(member: int) -> list[Bdd]:
        cases = [list(encoding.cases(variable).values()) for variable in family.owned[member]]
        return [nodes.all(each[code] for each, code in zip(cases, state, strict=True)) for state in quotient.states]

    members = quotient.in_order(tally.named)
    columns = [list(encoding.cases(variable).values()) for variable in family.shared]
    columns += map(in_each_state, members[: quotient.seats])
    # How many are in each state is written as the digits of one number.
    worth = [(len(members) + 1) ** state for state in range(len(quotient.states))]
    crowds = [sum(number * each for number, each in zip(crowd, worth, strict=True)) for crowd in quotient.crowds]
    # By the states of the members who are still to be passed, what the others must then be like.
    needs: dict[int, Bdd] = {}
    for world in worlds:
        rest = nodes.all(
            c[codes[world]] for c, codes in zip(columns, [*quotient.shared, *quotient.seated], strict=True)
        )
        crowd = crowds[quotient.crowd[world]]
        needs[crowd] = needs.get(crowd, nodes.false) | rest
    for member in reversed(members[quotient.seats :]):
        nodes.tidy()
        cases, fewer = list(zip(in_each_state(member), worth, strict=True)), {}
        for crowd in {crowd - step for crowd in needs for step in worth if crowd // step % (len(members) + 1)}:
            found = needs.get(crowd + worth[0], nodes.false)
            for case, step in cases[1:]:
                if (branch := needs.get(crowd + step, nodes.false)) != found:
                    found = case.ite(branch, found)
            fewer[crowd] = found
        needs = fewer
    return needs.get(0, nodes.false) & encoding.meaningful()
