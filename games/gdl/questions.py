"""What the rules of a GDL-III game ask with `knows`: whether they may, in what order, and about whom."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from games.gdl import rules as r
from games.gdl.kif import Term, is_variable, may_match, written
from games.gdl.rules import Program, Relation, Rule, atoms_read, is_atom, relation_of
from kripke import InputError
from kripke.errors import commas
from kripke.runtime.checkpoints import checkpoint

_OF_PLAY = (r.TERMINAL, r.LEGAL, r.NEXT, r.SEES)  # the keywords that decide which histories there are


def knows_in(atoms: Iterable[Term]) -> Iterator[Term]:
    """The atoms of `knows`, with those that are nested in them."""
    for atom in atoms:
        while relation_of(atom) in (r.KNOWS, r.COMMON):
            yield atom
            atom = atom[-1]


def require_no_definition(program: Program) -> None:
    """A file has either the keyword or a `knows` of its own."""
    heads = {relation_of(rule.head): rule for rule in reversed(program.written)}
    if own := next((rule for (name, _), rule in heads.items() if name == "knows"), None):
        atom = next(a for rule in program.written for a in knows_in(atoms_read(rule)) if relation_of(a) not in heads)
        raise InputError(f"{own}\n  a rule cannot conclude knows, since {written(atom)} uses it as a keyword")


class Questions:
    """A question is an atom of `knows`. Its level is 0, or one above the questions that its fact depends on."""

    def __init__(self, program: Program, players: Sequence[Term]) -> None:
        self._program, self._players = program, players
        self._rules = {atom: rule for rule in reversed(program.written) for atom in knows_in(atoms_read(rule))}
        for question, rule in self._rules.items():
            if problem := self._problem(question):
                raise InputError(f"{rule}\n  {problem}")
        self._inner = {question: self._behind([question[-1]]) for question in self._rules}
        self._levels = self._ranked()
        self._needed = self._for_keywords([*_OF_PLAY, r.GOAL])

    def programs(self) -> Iterator[Program]:
        """For each level, the rules that derive the facts that its questions are about."""
        for level in sorted({self._levels[question] for question in self._needed}):
            facts = {each[-1]: self._rules[each] for each in self._needed if self._levels[each] == level}
            asked = [Rule((r.ASKED[0], fact), (fact,), rule.line, rule.sentence) for fact, rule in facts.items()]
            yield Program(self._program.text, asked)

    @property
    def asks_common(self) -> bool:
        return any(relation_of(question) == r.COMMON for question in self._needed)

    def circles(self) -> list[Sequence[Term]]:
        """The players whose knowledge matters, in groups that must be followed together.

        Once play depends on what one player knows, another learns about that from it, and so on to any depth.
        """
        if self.asks_common:
            return [self._players]
        named = self._roles_asked()
        knowers = [player for player in self._players if any(may_match(player, role) for role in named)]
        if self._for_keywords(_OF_PLAY) or any(self._inner[question] for question in self._needed):
            return [knowers]
        return [[player] for player in knowers]

    def _roles_asked(self) -> set[Term]:
        """Players are passed down from a body to a head, so (sure ann) asks about no other ?r of (sure ?r)."""
        waiting, seen = self._read_by([*_OF_PLAY, r.GOAL]), set[Term]()
        while waiting:
            checkpoint()
            if (atom := waiting.pop()) not in seen:
                seen.add(atom)
                waiting += [question[-1] for question in knows_in([atom])]
                for rule in self._program.sources(atom):
                    pairs = zip(rule.head, atom, strict=True) if isinstance(atom, tuple) else ()
                    players = {slot: value for slot, value in pairs if is_variable(slot) and value in self._players}
                    waiting += [_filled(each, players) for each in atoms_read(rule)]
        return {atom[1] for atom in seen if relation_of(atom) == r.KNOWS}

    def _problem(self, question: Term) -> str | None:
        program, fact = self._program, question[-1]
        relation = relation_of(fact)
        if relation_of(question) == r.KNOWS and not any(may_match(question[1], player) for player in self._players):
            role = written(question[1])
            what = "is chance, which knows nothing" if role == "random" else "is no role"
            return f"{role} {what}; the players are {commas(map(written, self._players)) or 'none'}"
        if is_variable(fact) or not is_atom(fact):
            return f"knows takes one atom, not {written(fact)}; define a relation for it"
        if program.phase_of(fact) == r.MOVE:
            return f"{written(fact)} depends on does, and knows may only ask about a state"
        if not (relation in (*r.KEYWORDS, r.KNOWS, r.COMMON) or relation in program.rules or relation in program.facts):
            return f"no rule defines {written(fact)}; for a fluent, write (true {written(fact)})"
        return None

    def _behind(self, atoms: Iterable[Term]) -> list[Term]:
        """The questions that the atoms depend on by ordinary rules."""
        found, seen = list(atoms), set[Rule]()
        for atom in found:
            checkpoint()
            for rule in self._program.sources(atom):
                if rule not in seen:
                    seen.add(rule)
                    found += atoms_read(rule)
        return [atom for atom in dict.fromkeys(found) if atom in self._rules]

    def _read_by(self, keywords: Iterable[Relation]) -> list[Term]:
        return [atom for each in keywords for rule in self._program.rules.get(each, ()) for atom in atoms_read(rule)]

    def _for_keywords(self, keywords: Iterable[Relation]) -> list[Term]:
        found = self._behind(self._read_by(keywords))
        for question in found:
            found += [inner for inner in self._inner[question] if inner not in found]
        return found

    def _ranked(self) -> dict[Term, int]:
        levels: dict[Term, int] = {}
        try:
            for question in TopologicalSorter(self._inner).static_order():
                levels[question] = max((levels[inner] + 1 for inner in self._inner[question]), default=0)
        except CycleError as error:
            first, *rest = reversed(error.args[1])
            chain = ", which depends on ".join(map(written, rest))
            raise InputError(
                f"{self._rules[first]}\n  knows is circular: {written(first)} depends on {chain}"
            ) from None
        return levels


def _filled(term: Term, values: Mapping[Term, Term]) -> Term:
    return values.get(term, term) if isinstance(term, str) else tuple(_filled(part, values) for part in term)
