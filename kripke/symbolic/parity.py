"""A nest of `<->` and `~` is a sum modulo 2, in which what occurs twice cancels."""

from formulas import syntax as s


def odd_parts(formula: s.Formula) -> tuple[bool, list[s.Formula], list[s.Formula]]:
    """Whether to start from true, the parts to add to that with "exclusive or", and the parts that cancel."""
    nest: list[s.Formula] = []  # each after all that it holds
    seen, stack = set[s.Formula](), [(formula, False)]
    while stack:
        node, ready = stack.pop()
        if ready:
            nest.append(node)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((part, False) for part in _operands(node))]
    odd, negated, parts = {formula}, False, []
    for node in reversed(nest):
        if node in odd and not _operands(node):
            parts.append(node)
        elif node in odd:
            negated = not negated  # f <-> g is 1 + f + g, and ~f is 1 + f
            for part in _operands(node):
                odd ^= {part}
    return negated, parts, [node for node in nest if node not in odd and not _operands(node)]


def _operands(formula: s.Formula) -> tuple[s.Formula, ...]:
    if isinstance(formula, s.Iff):
        return formula.left, formula.right
    return (formula.operand,) if isinstance(formula, s.Not) else ()
