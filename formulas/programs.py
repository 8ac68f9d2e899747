"""What programs mean: the runs of single actions that they allow."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import cast

from formulas import syntax as s
from formulas.actions import is_program, modality, plain
from formulas.errors import Refusal, unknown_operator

FEW_RUNS = 32  # an explicit model is better searched than asked about more, one by one
LONGEST = 20_000  # actions in a program that is spelled out
_ENDLESS = 10**30


def definition(action: s.Action) -> s.Action:
    """The program behind a name, or else the action itself."""
    return action.meaning if isinstance(action, s.Named) and isinstance(action.meaning, s.Program) else action


def extent(action: s.Action, known: dict[s.Action, tuple[int, int]] | None = None) -> tuple[int, int]:
    """How many runs it has, and how many actions it takes to write it without powers. With * both are vast."""
    known = {} if known is None else known
    if (program := definition(action)) not in known:
        match program:
            case s.Sequence(parts) | s.Choice(parts):
                counts, lengths = zip(*(extent(part, known) for part in parts), strict=True)
                in_turn = isinstance(program, s.Sequence)
                runs, length = reduce(int.__mul__, counts) if in_turn else sum(counts), sum(lengths)
            case s.Power(part, times):
                runs, length = extent(part, known)
                runs, length = runs ** min(times, 100), max(length, 1) * times
            case s.Star():
                runs = length = _ENDLESS
            case s.Program():
                raise unknown_operator(program, "counting a program's runs")
            case _:
                runs = length = 1
        known[program] = min(runs, _ENDLESS), min(length, _ENDLESS)
    return known[program]


def only_run(action: s.Action) -> tuple[s.Action, ...] | None:
    """Its single actions in order. None if it leaves a choice, or is too long to list."""
    runs, length = extent(action)
    if runs > 1 or length > LONGEST:
        return None
    steps, waiting = [], [action]
    while waiting:
        match definition(waiting.pop()):
            case s.Sequence(parts):
                waiting += reversed(parts)
            case s.Power(part, times):
                waiting += [part] * times
            case single:
                steps.append(single)
    return tuple(steps)


def repeated_announcements(program: s.Action) -> tuple[s.Action, ...] | None:
    """If it only repeats some public announcements any number of times, those."""
    run = only_run(star.part) if isinstance(star := definition(program), s.Star) else None
    public = run and all(isinstance(told := plain(step), s.Telling) and told.manner == "!" for step in run)
    return run if public else None


def steps_of(action: s.Action) -> tuple[s.Action, ...]:
    """The one or more single actions by which it updates a situation."""
    if (run := only_run(action)) is None:
        if extent(action)[0] == 1:
            raise Refusal(f"[{action}] has more than {LONGEST:,} steps, which is too many to apply one by one")
        raise Refusal(
            f"[{action}] can run in more than one way, so there is no one situation after it;"
            " put it in a formula, or apply one of its runs, as in 'a; b'"
        )
    return run or (s.Telling("!", None, s.TRUE),)


def in_turn(actions: Sequence[s.Action]) -> s.Action:
    """One or more actions as one program, with a power for each that repeats."""
    rows: list[list[s.Action]] = []
    for action in actions:
        if rows and rows[-1][0] is action:
            rows[-1].append(action)
        else:
            rows.append([action])
    parts = tuple(s.Power(row[0], len(row)) if len(row) > 1 else row[0] for row in rows)
    return s.Sequence(parts) if len(parts) > 1 else parts[0]


def after_each(actions: Sequence[s.Action], body: s.Formula, diamond: bool) -> s.Formula:
    """[a] [b] body, or <a> <b> body."""
    return reduce(lambda inner, action: modality(action, inner, diamond), reversed(actions), body)


def spelled_out(root: s.AnyNode, most_runs: float = FEW_RUNS) -> s.AnyNode:
    """The same tree with nested modalities for programs, as far as that gives no more than so many runs in all.

    What a name stands for is left as it was defined.
    """
    if not has_program([root]):
        return root

    def combine(node: s.Node, parts: list[tuple[s.Node, int]]) -> tuple[s.Node, int]:
        if isinstance(node, s.Named) and node.name:
            return node, 1
        node, inside = node.with_children(*(part for part, _ in parts)), max((runs for _, runs in parts), default=1)
        if isinstance(node, s.UpdateBox | s.UpdateDiamond) and is_program(node.action):
            runs, length = extent(node.action)
            if length <= LONGEST and (runs == 1 or runs * inside <= most_runs):
                return _nested(node.action, node.body, isinstance(node, s.UpdateDiamond)), runs * inside
            if isinstance(program := definition(node.action), s.Sequence) and all(map(_goes_one_way, program.parts)):
                # Each repeated announcement is then alone in its modality, where it needs no search.
                return _nested(program, node.body, isinstance(node, s.UpdateDiamond)), inside
        return node, inside

    return cast(s.AnyNode, root.fold(combine)[0])


def has_program(roots: Iterable[s.Node]) -> bool:
    return any(isinstance(node, s.Program) for root in roots for node in root.walk())


def _goes_one_way(action: s.Action) -> bool:
    return only_run(action) is not None or repeated_announcements(action) is not None


def _nested(action: s.Action, body: s.Formula, diamond: bool) -> s.Formula:
    match definition(action):
        case s.Sequence(parts):
            return reduce(lambda inner, part: _nested(part, inner, diamond), reversed(parts), body)
        case s.Power(part, times):
            return reduce(lambda inner, _: _nested(part, inner, diamond), range(times), body)
        case s.Choice(parts):
            return (s.Or if diamond else s.And)(tuple(_nested(part, body, diamond) for part in parts))
    return modality(action, body, diamond)
