"""A relation that nothing defines or nothing reads is legal, so a slip in a keyword would just change the game."""

import warnings

from games.gdl.rules import KEYWORDS, Program, atoms_in, relation_of
from kripke import InputError
from kripke.errors import plural

_ARROWS = ("=>", "<-", "->", ":-", "⇐", "≤")


def report_slips(program: Program) -> None:
    rules = program.written[::-1]
    defined = {relation_of(rule.head): rule for rule in rules}
    read = {relation_of(atom): rule for rule in rules for each in rule.body for atom, _ in atoms_in(each)}
    for (name, arity), rule in (defined | read).items():
        if (name, arity) in KEYWORDS or ((name, arity) in defined and (name, arity) in read):
            continue
        if name.startswith("<=") or name in _ARROWS:
            raise InputError(f"{rule}\n  a rule is written (<= head body), not with {name}")
        fate = f"nothing reads {name}" if (name, arity) in defined else f"no rule defines {name}, so it is false"
        for keyword, wanted in KEYWORDS:
            if name == keyword:
                advice = f"the keyword takes {plural(wanted, 'argument')}, not {arity}"
                warnings.warn(f"{rule}\n  {fate}: {advice}", stacklevel=1)
            elif arity == wanted and _is_slip(name, keyword):
                warnings.warn(f"{rule}\n  {fate}; was {keyword} meant?", stacklevel=1)


def _is_slip(name: str, keyword: str) -> bool:
    """Whether letters changed places, or one is missing or extra."""
    short, long = sorted([name, keyword], key=len)
    if len(long) != len(short) + 1:
        return sorted(short) == sorted(long)
    return name.isalpha() and any(long[:cut] + long[cut + 1 :] == short for cut in range(len(long)))
