"""kripke check"""

import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from itertools import chain
from pathlib import Path

import click

import kripke
from formulas import Formula, FormulaError, Term
from formulas.operators import as_term
from formulas.syntax import Probability
from kripke import InputError, Situation
from kripke.cli import many, options, questions, terminal
from kripke.cli.answers import Answer
from kripke.formats.smcdel.detection import is_smcdel
from kripke.runtime.limits import Deadline
from kripke.situation import assumptions_of


@click.command("check")
@options.source
@click.argument("formulas", metavar="FORMULA...", nargs=-1)
@options.flag("--timeline", help="Answer at every turn of a record.")
@options.flag("--count", help="Count the worlds where each formula holds.")
@options.flag("--where", help="Say where each formula holds, with a short condition.")
@options.flag("--explain", help="Say why, and since which move.")
@options.flag("--table", help="Show each subformula at each world of a small model.")
@click.option("--draw", "picture", type=options.PATH, metavar="FILE", help="Draw the reason for the last formula.")
@click.option("--play", type=options.PATH, metavar="FILE", help="Save the last reason's line of play as a record.")
@options.flag("--no-reduce", help="List every world, not just those that the formula tells apart.")
@options.flag("--method", help="Say which method gave each verdict.")
@options.time_limit
@options.expect
@questions.files
@options.workers
@options.as_json
def command(
    source: str, opened: Callable[[str], Situation], formulas: tuple[str, ...], picture: Path | None,
    play: Path | None, no_reduce: bool, expect: bool, files: tuple[str, ...], timeline: bool, as_json: bool,
    deadline: Deadline, **wanted: bool,
) -> None:  # fmt: skip
    """Say whether formulas hold at the actual world, or in all worlds if there is none.

    SOURCE is a file, or a built-in name (see kripke list). A folder, or a pattern in quotes, stands for many files.
    With no formula, an SMCDEL file's own queries are answered.
    A probability by itself, such as P_1(p) or P_1(p given q), gives its value.
    A FORMULA of - stands for the lines of standard input.
    """
    given = questions.gathered(formulas, files)

    @deadline.enforced()
    def asked(source: str) -> list[Answer]:
        if not given and is_smcdel(source):
            return _queries_in(source)
        situation, answers = opened(source), []
        for question in given:
            with question.located():
                if (term := _probability_in(question.text)) is not None:
                    if timeline:
                        raise InputError(
                            f"--timeline gives verdicts; ask {term} > 1/2, or choose a --turn for its value"
                        )
                    answers.append(Answer(question.text, situation.read(term >= 0), situation, term=term))
                else:
                    answers.append(Answer(question.text, _read(situation, question.text, formulas), situation))
        if not answers:
            raise InputError(f"give at least one formula, such as 'K_{next(iter(situation.agents), 1)} p'")
        return answers

    def answered(answers: list[Answer], printing: bool = False) -> many.Outcome:
        for answer in answers:
            with nullcontext() if batch else terminal.progress_bar(), deadline.with_grace().enforced():
                answer.find(reduce=not no_reduce, **wanted)
            if printing:
                print(answer.as_text(), flush=True)
            if answer.refused and not batch:
                terminal.say(f"refused: {answer.refused}")
        return _outcome(answers, wanted["count"], expect)

    if batch := many.sources_in(source):
        if timeline or picture or play:
            raise InputError("--timeline, --draw and --play take one source")
        many.run(batch, asked, answered, as_json)
    elif timeline:
        explain = wanted.pop("explain")
        if any(wanted.values()) or picture or play or no_reduce:
            raise InputError(
                "--timeline gives only verdicts and reasons; choose a --turn for counts, methods and pictures"
            )
        _timeline(asked(source), deadline, explain, expect, as_json)
    else:
        outcome = answered(answers := asked(source), printing=not (as_json or picture or play))
        try:
            if picture and not answers[-1].refused:  # first, so that a closed pipe does not cost the file
                with deadline.enforced():
                    terminal.draw_reason(answers[-1].situation, answers[-1].formula, picture)
            if play and not answers[-1].refused:
                with deadline.enforced():
                    _save_play(answers[-1], play)
        finally:
            if as_json:
                terminal.print_json(outcome.data)
            elif picture or play:
                print(*(answer.as_text() for answer in answers), sep="\n", flush=True)
        sys.exit(outcome.status)


def _save_play(answer: Answer, path: Path) -> None:
    from games import Record, View

    if isinstance(answer.situation, View):
        raise InputError("--play needs a record or a game: in a view, the other hands would be made up")
    if not isinstance(record := answer.situation.explain(answer.formula).play, Record):
        raise InputError("this verdict rests on no single line of play; one shows a true E or a false A, as in EF f")
    record.save(path)
    terminal.say(f"wrote {path}")


def _outcome(answers: list[Answer], count: bool, expect: bool) -> many.Outcome:
    totals = [answer.verdict.total for answer in answers if answer.verdict is not None]
    data = ({"worlds": next(iter(totals), None)} if count else {}) | {"results": [a.as_json(count) for a in answers]}
    texts = [f"{answer.as_text()}: {answer.refused}" if answer.refused else answer.as_text() for answer in answers]
    false = expect and not all(answer.verdict for answer in answers if answer.states is None)
    status = terminal.FALSE if false else 0
    if any(answer.refused for answer in answers):
        status = terminal.OVER_LIMIT
    return many.Outcome("\n".join(texts), data, status)


def _timeline(answers: list[Answer], deadline: Deadline, explain: bool, expect: bool, as_json: bool) -> None:
    from games.records.turns import Turns, changes_in, side_by_side

    if not isinstance(situation := answers[0].situation, Turns):
        raise InputError("--timeline needs a game record, without --after; kripke play makes one")
    with terminal.progress_bar():
        timelines = []
        for answer in answers:
            with deadline.with_grace().enforced():
                timelines.append(situation.timeline(answer.formula))
        timeline = side_by_side(timelines)
        with deadline.enforced():
            changes = [changes_in(timeline, situation, formula) for formula in timeline.answers if explain]
    notes = list(dict.fromkeys(note for answer in answers for note in answer.notes))
    notes += assumptions_of(situation)
    if as_json:
        data = timeline.as_dict()
        for result, each in zip(data["results"], changes, strict=False):
            result["changes"] = [since.as_dict() for since in each]
        terminal.print_json(data | ({"notes": notes} if notes else {}))
    else:
        print(timeline, *chain(*changes), *(f"note: {note}" for note in notes), sep="\n")
    for reason in timeline.refusals.values():
        terminal.say(f"refused: {reason}")
    if timeline.refusals:
        sys.exit(terminal.OVER_LIMIT)
    if expect and not all(map(all, timeline.answers.values())):
        sys.exit(terminal.FALSE)


def _probability_in(text: str) -> Term | None:
    if text.lstrip().startswith("P"):
        with suppress(InputError):
            if isinstance(term := as_term(text), Probability):
                return term
    return None


def _read(situation: Situation, text: str, words: tuple[str, ...]) -> Formula:
    try:
        return situation.read(text)
    except InputError as error:
        if text.lower().endswith((".json", ".toml")):
            raise InputError(f'{text} is no formula; for many files, quote a pattern such as "games/*.json"') from None
        if isinstance(error, FormulaError) and len(words) > 1 and error.position == len(text) and " " not in text:
            raise FormulaError(f"{error.problem} (put each formula in quotes)", text, error.position) from None
        raise


def _queries_in(source: str) -> list[Answer]:
    given = click.get_current_context().params
    if given["turn"] is not None or given["model"] == "beliefs":
        raise InputError("--turn and --model need a game record; kripke play makes one")
    if given["assume"] or given["convention"] or given["noise"] != "0":
        raise InputError("--assume, --noise and --convention need a game record or a view; kripke play makes one")
    if given["at"] or given["after"]:
        raise InputError("--at and --after need a formula: an SMCDEL file's own queries start from its own model")
    with terminal.progress_bar():
        file = kripke.SmcdelFile.load(source)
    if not file.queries:
        raise InputError("the file has no queries; give a formula, or add a VALID?, TRUE? or WHERE? to it")
    return [Answer(query.text, query.formula, query.model, query) for query in file.queries]
