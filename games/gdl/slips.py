"""A relation that nothing defines or nothing reads is legal, so a slip or a dialect would just change the game."""

import warnings
from collections.abc import Collection, Sequence

from games.gdl import rules as r
from games.gdl.kif import Term, is_variable
from games.gdl.questions import knows_in, require_no_definition
from games.gdl.rules import KEYWORDS, Program, Relation, Rule, atoms_read, relation_of
from kripke import InputError
from kripke.errors import plural

_ARROWS = ("=>", "<-", "->", ":-", "⇐", "≤")
_FOREIGN = ("exists", "forall", "implies", "evaluate", "countofall", "setofall")  # built into KIF or its interpreters
_COMMENT_MARKS = ("%", "#", "//", "/*")


def report_slips(program: Program) -> None:
    """Refuses what GDL would read otherwise than its author meant, and warns where that is only likely."""
    rules = program.written[::-1]  # so that each relation keeps its first rule
    defined = {relation_of(rule.head): rule for rule in rules}
    read = {relation_of(atom): rule for rule in rules for atom in atoms_read(rule)}
    keywords = (*KEYWORDS, r.KNOWS, r.COMMON) if program.introspects else KEYWORDS
    if program.introspects:
        require_no_definition(program)
        read |= {relation_of(atom[-1]): rule for rule in rules for atom in knows_in(atoms_read(rule))}
    for relation, rule in (defined | read).items():
        if relation in keywords or (relation in defined and relation in read):
            continue
        if relation[0].startswith("<=") or relation[0] in _ARROWS:
            raise InputError(f"{rule}\n  a rule is written (<= head body), not with {relation[0]}")
        if relation in read:
            _report_undefined(relation, rule, defined)
        else:
            _report_unread(relation, rule, rules)


def _report_undefined(relation: Relation, rule: Rule, defined: Collection[Relation]) -> None:
    name, arity = relation
    if name == "knows":
        raise InputError(
            f"{rule}\n  knows is written (knows role fact) or (knows fact), not with {plural(arity, 'argument')}"
        )
    if name in _FOREIGN or not any(map(str.isalnum, name)):
        raise InputError(f"{rule}\n  no rule defines {name}, and it is not built into GDL")
    fate = f"no rule defines {name}, so it is false"
    if keyword := _keyword_like(relation):
        _warn(rule, fate, relation, keyword)
    elif others := [wanted for other, wanted in defined if other == name]:
        advice = f"it is defined with {plural(others[0], 'argument')}"
        warnings.warn(f"{rule}\n  {name} is false with {plural(arity, 'argument')}: {advice}", stacklevel=1)


def _report_unread(relation: Relation, rule: Rule, rules: Sequence[Rule]) -> None:
    name, arity = relation
    if name.startswith(_COMMENT_MARKS) and not arity:
        complaint = f"{rule}\n  a comment starts with ; so what follows {name} is read as rules"
        if any(other.line == rule.line and isinstance(other.sentence, tuple) for other in rules):
            raise InputError(complaint)
        warnings.warn(complaint, stacklevel=1)
    elif keyword := _keyword_like(relation):
        own = [each for each in reversed(rules) if relation_of(each.head) == relation]
        if suspect := next((each for each in own if _could_conclude(each, keyword, rules)), None):
            _warn(suspect, f"nothing reads {name}", relation, keyword)


def _could_conclude(rule: Rule, keyword: Relation, rules: Sequence[Rule]) -> bool:
    """Whether the rule makes sense for the keyword. An unused table such as (int 0) does not."""
    arguments = rule.head[1:] if isinstance(rule.head, tuple) else ()
    numbers = bool(arguments) and all(isinstance(each, str) and each.lstrip("-").isdecimal() for each in arguments)
    if relation_of(rule.head)[0] == keyword[0]:
        return not (numbers and keyword == r.NEXT)  # a common name for counting
    if keyword in (r.INIT, r.NEXT):
        if isinstance(arguments[0], tuple) or any(relation_of(atom) in (r.TRUE, r.DOES) for atom in atoms_read(rule)):
            return True
        return not is_variable(arguments[0]) and arguments[0] in _first_arguments(rules, r.TRUE, r.NEXT, r.INIT)
    if keyword in (r.LEGAL, r.GOAL, r.SEES):
        return is_variable(arguments[0]) or arguments[0] in _first_arguments(rules, r.ROLE, r.LEGAL, r.DOES)
    return keyword in (r.ROLE, r.TERMINAL) and not numbers


def _first_arguments(rules: Sequence[Rule], *relations: Relation) -> set[Term]:
    return {atom[1] for rule in rules for atom in (rule.head, *atoms_read(rule)) if relation_of(atom) in relations}


def _keyword_like(relation: Relation) -> Relation | None:
    """The keyword with this name, or else one with this arity and nearly this name."""
    name, arity = relation
    same = [keyword for keyword in KEYWORDS if keyword[0] == name]
    near = [keyword for keyword in KEYWORDS if keyword[1] == arity and _is_slip(name, keyword[0])]
    return next(iter(same + near), None)


def _warn(rule: Rule, fate: str, relation: Relation, keyword: Relation) -> None:
    if relation[0] == keyword[0]:
        advice = f": the keyword takes {plural(keyword[1], 'argument')}, not {relation[1]}"
    else:
        advice = f"; was {keyword[0]} meant?"
    warnings.warn(f"{rule}\n  {fate}{advice}", stacklevel=1)


def _is_slip(name: str, keyword: str) -> bool:
    """Whether letters changed places, or one is missing or extra."""
    short, long = sorted([name, keyword], key=len)
    if len(long) != len(short) + 1:
        return sorted(short) == sorted(long)
    return name.isalpha() and any(long[:cut] + long[cut + 1 :] == short for cut in range(len(long)))
