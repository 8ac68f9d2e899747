"""Fluents as the atoms of formulas."""

import re
from functools import lru_cache

from formulas.names import nested
from formulas.syntax import Atom
from games.gdl.kif import Term, may_match, symbols_in, term_of
from games.gdl.reasoner import Reasoner
from games.gdl.rules import INIT, NEXT, relation_of


@lru_cache(1 << 16)
def atom_of(fluent: Term) -> Atom:
    return Atom(fluent) if isinstance(fluent, str) else Atom(str(fluent[0]), tuple(map(_argument, fluent[1:])))


def _argument(term: Term) -> str:
    return term if isinstance(term, str) else nested(str(term[0]), list(map(_argument, term[1:])))


class PossibleAtoms:
    """Which atoms can ever be true in a game, as far as its text shows."""

    def __init__(self, reasoner: Reasoner) -> None:
        program, self._roles = reasoner.program, reasoner.names
        # A rule that concludes just a variable mostly keeps what is true, so the other rules say more.
        changing = [rule.head for rule in program.rules.get(NEXT, ()) if ("true", rule.head[1]) not in rule.body]
        heads = [*program.facts.get(NEXT, ()), *changing, *program.facts.get(INIT, ())]
        self._shapes = [*reasoner.start, *(head[1] for head in heads)]
        self._names = {relation_of(shape)[0] for shape in self._shapes}
        self._symbols = {symbol for rule in program.written for symbol in symbols_in(rule.sentence)}

    def is_outcome(self, symbol: Atom) -> bool:
        """Whether it is `terminal` or like `goal(ann, 100)`, and no fluent has that name."""
        match symbol.name, symbol.args:
            case "terminal", ():
                return symbol.name not in self._names
            case "goal", (role, value) if role in self._roles and re.fullmatch("[0-9]{1,18}", value):
                return symbol.name not in self._names
        return False

    def is_fluent(self, symbol: Atom) -> bool:
        """Whether the file has these symbols, and some rule concludes a fluent of this shape."""
        arguments = [term_of(_as_kif(argument)) for argument in symbol.args]
        fluent = (symbol.name, *arguments) if arguments else symbol.name
        return self._symbols.issuperset(symbols_in(fluent)) and any(may_match(fluent, each) for each in self._shapes)


def _as_kif(argument: str) -> str:
    """From f(a, g(b)) to (f a (g b))."""
    return re.sub(r"([^\s(),]+)\(", r"(\1 ", argument).replace(", ", " ")
