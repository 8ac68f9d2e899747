"""The named axiom schemes, and which systems have them."""

from collections.abc import Iterable

from formulas import C, E, Formula, K, M, all_of, atoms
from formulas.operators import Agents, Name, as_group
from kripke.errors import unknown
from kripke.explicit.systems import PROPERTIES, SYSTEMS, find_system
from kripke.logic.decisions import valid
from kripke.logic.logics import LogicLike, logics_named
from kripke.tables import Table

_AXIOM_FOR = {"serial": "D", "reflexive": "T", "symmetric": "B", "transitive": "4", "euclidean": "5"}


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


def axioms_named(name: Name) -> list[str]:
    """The axioms that a word stands for: its own, a property's, or a system's. B is the axiom, not the system."""
    word = str(name).strip()
    if word.upper() in axioms():
        return [word.upper()]
    if word.lower() in PROPERTIES:
        return [_AXIOM_FOR[word.lower()]]
    if system := find_system(word):
        return [_AXIOM_FOR[each] for each in PROPERTIES if each in SYSTEMS[system]]
    known = [*axioms(), *PROPERTIES, *SYSTEMS]
    raise unknown("axiom, property or system", word, dict.fromkeys(known))


def axiom_table(names: Iterable[Name] | Name | None = None, logics: LogicLike | Iterable[LogicLike] = "all") -> Table:
    """Which axioms are valid in which systems, decided afresh for two agents.

    `names` are axioms, properties or systems: by default all axioms. `logics` are the columns.
    The rows are about the K of agent a.

    >>> axiom_table(["T", "4"], ["KD45", "S5"])["T", "KD45"]
    False
    """
    schemes, systems = axioms(), [str(logic) for logic in logics_named(logics)]
    if isinstance(names, str | int):
        names = [names]
    words = schemes if names is None else names
    chosen = dict.fromkeys(axiom for name in words for axiom in axioms_named(name))
    rows = [[name, schemes[name], *(valid(schemes[name], system).holds for system in systems)] for name in chosen]
    return Table(["axiom", "scheme", *systems], rows)
