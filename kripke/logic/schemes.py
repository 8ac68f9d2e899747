"""The named axiom schemes, and which systems have them."""

from collections.abc import Iterable

from formulas import C, E, Formula, K, M, all_of, atoms
from formulas.operators import Agents, Name, as_group
from kripke.errors import unknown
from kripke.logic.decisions import valid
from kripke.systems import SYSTEMS, system_named
from kripke.tables import Table


def axioms(agent: Name = "a", *, agents: Agents = None) -> dict[str, Formula]:
    """K, D, T, B, 4, 5, and A1 to A10 of Meyer and van der Hoek's S5EC. The atoms f and g stand for any formulas.

    `agent` is whose knowledge they are about, and `agents` who everyone is.
    """
    f, g = atoms("f g")
    everyone = as_group(agents) or as_group([agent, "b" if agent != "b" else "a"]) or ()

    def known(formula: Formula) -> Formula:
        return K(agent, formula)

    def common(formula: Formula) -> Formula:
        return C(formula, star=True)

    return {
        "K": known(f.implies(g)).implies(known(f).implies(known(g))),
        "D": known(f).implies(M(agent, f)),
        "T": known(f).implies(f),
        "B": f.implies(known(M(agent, f))),
        "4": known(f).implies(known(known(f))),
        "5": (~known(f)).implies(known(~known(f))),
        "A1": f | ~f,  # stands for every propositional tautology
        "A2": (known(f) & known(f.implies(g))).implies(known(g)),
        "A3": known(f).implies(f),
        "A4": known(f).implies(known(known(f))),
        "A5": (~known(f)).implies(known(~known(f))),
        "A6": E(f).iff(all_of(K(each, f) for each in everyone)),
        "A7": common(f).implies(f),
        "A8": common(f).implies(E(common(f))),
        "A9": (common(f) & common(f.implies(g))).implies(common(g)),
        "A10": common(f.implies(E(f))).implies(f.implies(common(f))),
    }


def axiom_table(names: Iterable[Name] | None = None, logics: Iterable[str] = SYSTEMS) -> Table:
    """Which axioms are valid in which systems, decided afresh for two agents."""
    schemes, systems = axioms(), list(map(system_named, logics))
    chosen = list(schemes if names is None else (str(name).upper() for name in names))
    for name in set(chosen) - set(schemes):
        raise unknown("axiom", name, schemes)
    rows = [[name, schemes[name], *(valid(schemes[name], system).holds for system in systems)] for name in chosen]
    return Table(["axiom", "scheme", *systems], rows)
