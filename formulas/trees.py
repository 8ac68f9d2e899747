"""The part of the parser that needs Lark: building the tree, and saying where the syntax is wrong."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial, reduce
from pathlib import Path

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from formulas import letters, names, time
from formulas import syntax as s
from formulas.actions import at_event, modality
from formulas.errors import FormulaError
from formulas.grammars import parser_for
from formulas.rewriting import Rewritten
from formulas.slips import hint, hint_for_respelled

Prefix = tuple[Token, Callable[[s.Formula], s.Formula]]

_MOST_DIGITS = 4300  # past which Python neither reads nor prints a number
_ASCII = {
    "==": "=", "≠": "!=", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "−": "-", "–": "-", **dict.fromkeys("×·⋅∗", "*"),
}  # fmt: skip
_UPGRADES = {"⇑": "radical", "↑": "conservative"}
_HIGHEST_POWER = 1000  # except on E, which is not written out
_GROUP_MODALS: dict[str, type[s.GroupOperator]] = {**letters.GROUP_MODALS, "C*": s.CommonStar}
_ANNOUNCEMENTS = {
    "BOX": s.AnnouncementBox, "DIAMOND": s.AnnouncementDiamond,
    "WHETHER": s.AnnouncementWhether, "WHETHER_DIAMOND": s.AnnouncementWhether,  # it can always happen, in one way
}  # fmt: skip
_CLOSERS = {
    "_OPEN": "')'", "_OPEN_GROUP": "'}'",
    "BOX": "']'", "WHETHER": "']'", "ACTION_BOX": "']'",
    "DIAMOND": "'>'", "WHETHER_DIAMOND": "'>'", "ACTION_DIAMOND": "'>'",
}  # fmt: skip


def parsed(written: Rewritten, original: str) -> s.Node:
    try:
        node: object = _parser().parse(written.text)
    except _Misplaced as error:
        at = error.token.start_pos or 0
        problem = ". ".join(filter(None, [error.problem, hint_for_respelled(written.text, at)]))
        raise FormulaError(problem, original, written.origins[at]) from None
    except UnexpectedInput as error:
        raise _syntax_error(error, written, original) from None
    assert isinstance(node, s.Node)
    return node


def whole_term(node: s.Node, text: str) -> s.Term:
    try:
        return _term(node, Token("START", "", 0))
    except _Misplaced as error:
        raise FormulaError(error.problem, text, 0) from None


@cache
def _parser() -> Lark:
    spellings = "".join(f"{each}: /{getattr(names, each)}/\n" for each in ("NAME", "WORD", "SUBSCRIPT", "QUOTED"))
    spellings += f"MODAL_LETTER: /{letters.MODAL}/\nGROUP_LETTER: /{letters.OF_GROUP}/\n"
    return parser_for(Path(__file__).with_name("grammar.lark"), _Builder(), spellings)


class _Misplaced(Exception):
    def __init__(self, problem: str, token: Token) -> None:
        self.problem, self.token = problem, token


def _formula(node: s.Node, near: Token) -> s.Formula:
    if not isinstance(node, s.Formula):
        raise _Misplaced(f"expected a formula, but {str(node)[:60]} is a number; compare it, as in '... = 1'", near)
    return node


def _term(node: s.Node, near: Token) -> s.Term:
    if isinstance(node, s.Atom):
        return s.Variable(node.name, node.args)
    if not isinstance(node, s.Term):
        raise _Misplaced(f"expected a number, but {str(node)[:60]} is a formula", near)
    return node


def _operands(row: tuple[s.Node | Token, ...]) -> tuple[s.Formula, ...]:
    signs = [item for item in row if isinstance(item, Token)]
    nodes = [item for item in row if isinstance(item, s.Node)]
    return tuple(map(_formula, nodes, [signs[0], *signs]))


def _fraction(token: Token) -> Fraction:
    if len(digits := re.sub(r"\s", "", token)) > _MOST_DIGITS:
        raise _Misplaced("this number has too many digits", token)
    try:
        return Fraction(digits)
    except ZeroDivisionError:
        raise _Misplaced("a fraction cannot have 0 below the line", token) from None


def _group(agents: tuple[str, ...] | None) -> s.Group:
    return agents and tuple(dict.fromkeys(agents))


def _repeated(sign: Token, apply: Callable[[s.Formula], s.Formula], power: int | None) -> Prefix:
    if power is None:
        return sign, apply
    if power > _HIGHEST_POWER:
        raise _Misplaced(f"the power of this operator can be at most {_HIGHEST_POWER}", sign)
    return sign, lambda operand: reduce(lambda inner, _: apply(inner), range(power), operand)


@v_args(inline=True)
class _Builder(Transformer[Token, s.Node]):
    def equivalence(self, *row: s.Node | Token) -> s.Formula:
        return s.Iff(*_operands(row))

    def implication(self, *row: s.Node | Token) -> s.Formula:
        return s.Implies(*_operands(row))

    def disjunction(self, *row: s.Node | Token) -> s.Formula:
        return s.Or(_operands(row))

    def conjunction(self, *row: s.Node | Token) -> s.Formula:
        return s.And(_operands(row))

    def comparison(self, left: s.Node, sign: Token, right: s.Node) -> s.Formula:
        return s.Compare(_ASCII.get(sign, str(sign)), _term(left, sign), _term(right, sign))

    def knows_value(self, sign: Token, agent: str, term: s.Node) -> s.Formula:
        return s.KnowsValue(agent, _term(term, sign))

    def prefixed(self, prefix: Prefix, operand: s.Node) -> s.Formula:
        sign, apply = prefix
        return apply(_formula(operand, sign))

    def conditional(self, prefix: Prefix, operand: s.Node, given: s.Formula) -> s.Formula:
        sign, apply = prefix
        f, g = s.Atom("f"), s.Atom("g")
        if isinstance(belief := apply(f), s.Believes) and belief.operand is f:
            return s.ConditionalBelief(belief.agent, _formula(operand, sign), given)
        problem = "only P and B take a condition, as in P_a(f given g)"
        if isinstance(meant := apply(g.implies(f)), s.Knows | s.GroupOperator):
            problem += f"; for the worlds where g holds, write {meant}"
        raise _Misplaced(problem, sign)

    def negation(self, sign: Token) -> Prefix:
        return sign, s.Not

    def modal(self, sign: Token, agent: str, power: int | None) -> Prefix:
        return _repeated(sign, partial(letters.MODALS[sign], agent), power)

    def lone_modal(self, sign: Token, power: int | None) -> Prefix:
        return _repeated(sign, partial(s.Knows if sign.type == "SQUARE" else s.Possible, names.ONLY_AGENT), power)

    def group_modal(self, sign: Token, agents: tuple[str, ...] | None, power: int | None) -> Prefix:
        if sign == "E":
            return sign, partial(s.Everyone, _group(agents), times=1 if power is None else power)
        return _repeated(sign, partial(_GROUP_MODALS[sign], _group(agents)), power)

    def time(self, sign: Token, power: int | None) -> Prefix:
        word = sign.removeprefix(time.MARK)
        if word[-1] in "FG":
            return sign, partial(time.operator, word, bound=power)
        if power is not None and word[-1] in "OH":
            raise _Misplaced(f"{word} takes no bound; Y^2 f says that f held two turns ago", sign)
        return _repeated(sign, partial(time.operator, word), power)

    def until(self, paths: Token, meanwhile: s.Node, sign: Token, goal: s.Node) -> s.Formula:
        return s.Until(paths.endswith("A"), _formula(meanwhile, sign), _formula(goal, sign))

    def power(self, times: Token) -> int:
        if times.type != "NUMBER" or not times.isdigit():
            raise _Misplaced("expected a number: a power is a whole number, as in E^2 p; C p is every depth", times)
        return int(_fraction(times))

    def announcement(self, sign: Token, announced: s.Node, *_: Token) -> Prefix:
        return sign, partial(_ANNOUNCEMENTS[sign.type], _formula(announced, sign))

    def update(self, sign: Token, action: s.Action, *_: Token) -> Prefix:
        return sign, partial(modality, action, diamond=sign.type == "ACTION_DIAMOND")

    def telling(self, manner: Token, agents: tuple[str, ...] | None, told: s.Node) -> s.Action:
        return s.Telling(_UPGRADES.get(manner, str(manner)), _group(agents), _formula(told, manner))

    def telling_at(self, manner: Token, agents: tuple[str, ...] | None, told: s.Node, event: Token | None) -> s.Action:
        telling = self.telling(manner, agents, told)
        return telling if event is None else at_event(telling, names.unquote(event))

    def public_telling(self, manner: Token, told: s.Node) -> s.Action:
        return s.Telling("?!" if "?" in manner else "!", None, _formula(told, manner))

    def choice(self, *row: s.Action | Token) -> s.Action:
        return s.Choice(tuple(item for item in row if isinstance(item, s.Action)))

    def in_sequence(self, *parts: s.Action) -> s.Action:
        return s.Sequence(parts)

    def repetition(self, part: s.Action, sign: Token) -> s.Action:
        digits = re.sub("[^0-9]", "", sign)
        return s.Power(part, int(_fraction(sign.update(value=digits)))) if digits else s.Star(part)

    def named_action(self, name: Token, event: Token | None) -> s.Action:
        return s.Named(names.unquote(name), None if event is None else names.unquote(event))

    def arithmetic(self, left: s.Node, sign: Token, right: s.Node) -> s.Term:
        return s.Arithmetic(_ASCII.get(sign, str(sign)), _term(left, sign), _term(right, sign))

    def negative(self, sign: Token, operand: s.Node) -> s.Term:
        return s.Negative(_term(operand, sign))

    def number(self, digits: Token) -> s.Term:
        return s.Number(_fraction(digits))

    def constant(self, word: Token) -> s.Formula:
        return s.Constant(word in ("true", "⊤"))

    def atom(self, name: Token, args: tuple[str, ...] | None) -> s.Formula:
        return s.Atom(names.unquote(name), args or ())

    def holding(self, card: Token, player: Token) -> s.Formula:
        return s.Atom("has", (str(player), names.unquote(card)))

    def probability(self, sign: Token, agent: str, operand: s.Node, given: s.Formula | None) -> s.Term:
        return s.Probability(agent, _formula(operand, sign), given)

    def condition(self, word: Token, given: s.Node) -> s.Formula:
        return _formula(given, word)

    def agent(self, name: Token) -> str:
        return names.unquote(name.removeprefix("_") if name.type == "SUBSCRIPT" else name)

    def argument(self, name: Token, arguments: tuple[str, ...] | None) -> str:
        return names.unquote(name) if arguments is None else names.nested(names.unquote(name), arguments)

    def arguments(self, *arguments: str) -> tuple[str, ...]:
        return arguments

    def words(self, *words: Token) -> tuple[str, ...]:
        return tuple(map(names.unquote, words))


def _syntax_error(error: UnexpectedInput, written: Rewritten, text: str) -> FormulaError:
    if isinstance(error, UnexpectedToken):
        allowed, ended = error.expected, error.token.type == "$END"
    else:
        allowed, ended = getattr(error, "allowed", set()), False
    position = len(text) if ended else written.origins[error.pos_in_stream or 0]
    found = re.match(r"\\?\w{1,30}|<?->|.", text[position:], re.DOTALL)
    if found and found[0] in "'\"‘“" and not re.match(names.QUOTED, text[position:]):
        return FormulaError("this quote is never closed", text, position)
    problem = f"unexpected {found[0]!r}" if found else "the formula ends too soon"
    advice = hint_for_respelled(written.text, len(written.text) if ended else error.pos_in_stream or 0)
    sentences = [f"{problem}; expected {_expected(allowed, error.state.value_stack)}", advice or hint(text, position)]
    return FormulaError(". ".join(filter(None, sentences)), text, position)


def _expected(allowed: set[str], stack: list[object]) -> str:
    """What may come next, in words. LALR allows every closing bracket here, so the stack says which one is open."""
    brackets = [_CLOSERS[item.type] for item in stack if isinstance(item, Token) and item.type in _CLOSERS]
    closer = brackets[-1] if brackets else "the end"
    for terminal, words in (
        ("NOT", "a formula"),
        ("NAME", "a number or a variable"),
        ("MANNER", "an action, such as '! p' or a name"),
        ("WORD", "a name"),
        ("AND", f"a connective (&, |, ->, <->) or {closer}"),
        ("_COMMA", f"',' or {closer}"),
        ("_OPEN", "'('"),
        ("NUMBER", "a number"),
        ("SUBSCRIPT", "an agent"),
    ):
        if terminal in allowed:
            return words
    return closer
