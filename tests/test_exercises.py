import pytest

from kripke import InputError, Model, exercises
from kripke.display import bundle
from kripke.exercises import announcement, equivalent, model_of, proof_of, true_at, truth, validity, worlds_where

COIN = Model.from_observations({"H": ["h"], "T": []}, {"a": ["h"], "b": []}, actual="H")
FORMULAS = [equivalent("Kw_a h"), true_at(COIN, "H"), announcement(COIN, "K_b h")]
ALL = [*FORMULAS, truth(COIN, "h"), validity("p"), worlds_where(COIN, "h"), model_of("p"), proof_of("p -> p")]


@pytest.mark.parametrize("exercise", ALL)
def test_no_answer_raises(exercise):
    for blank in (..., None, "", "\n...\n", "…"):
        assert exercise.check(blank).message.startswith("Your turn")
    for slip in ("h &", 3.5, {"x": 1}, [...], print):
        feedback = exercise.check(slip)
        assert feedback.correct is None and not feedback and "could not be read" in bundle(feedback)["text/html"]


@pytest.mark.parametrize("exercise", FORMULAS)
def test_a_slip_gets_the_caret_of_the_parser(exercise):
    assert exercise.check("h & & h").message.endswith("\n  h & & h\n      ^")


@pytest.mark.parametrize("logic", ["K", "KD45", "S5", "S5+KD45", "a=S5,b=K"])
@pytest.mark.parametrize("answer", ["K_a p", "~Kw_b p", "C p", "true"])
def test_a_wrong_formula_gets_a_model_that_tells_it_from_the_solution_which_stays_hidden(logic, answer):
    wanted = "K_b M_a p & B_a p"
    exercise = equivalent(wanted, logic)
    feedback = exercise.check(answer)
    assert feedback.correct is False and feedback.evidence.holds(answer) != feedback.evidence.holds(wanted)
    assert f"your formula is {str(feedback.evidence.holds(answer)).lower()}" in feedback.message
    assert "M_a" not in f"{exercise!r}{feedback!r}" and "<svg" in bundle(feedback)["text/html"]
    assert exercise.check("B_a p & K_b ~K_a ~p")


def test_an_answer_cannot_change_who_everyone_is():
    assert equivalent("E p").check("K_a p & K_b p")
    assert not equivalent("E p").check("K_a p & K_b p & K_c p")
    assert equivalent("E p", agents="a,b,c").check("K_a p & K_b p & K_c p")
    alone = Model.from_classes({"u": ["p"]}, {"a": [["u"]]}, actual="u")
    assert "agents must be a, b" in model_of("C p").check(alone).message


def test_notes_say_how_an_answer_was_read():
    assert "Kp is read as one atom" in equivalent("K_a p").check("Kp").message
    assert "same box" in equivalent("B_a p & ~K_a q", "KD45").check("p").message
    assert "same box" not in equivalent("B_a p & ~K_a q", "S5+KD45").check("p").message


def test_limits_on_the_form():
    assert "not allowed" in equivalent("[! p] q", operators="K").check("[! p] q").message
    assert "not allowed" in equivalent("K_a p", operators="K").check("B_a p").message
    assert "not allowed" in true_at(COIN, "H", operators="").check("P_a(h) = 1").message
    assert "2 deep" in equivalent("E E p", depth=1).check("E^2 p").message
    assert true_at(COIN, "H", operators="K", depth=1).check("K_a h")


def test_a_model_must_belong_to_the_logic_and_be_small():
    ranked = Model.from_classes({"u": [], "v": ["p"]}, {"a": [["u", "v"]]}, actual="u").update("radical p")
    assert "no plausibility order" in model_of("B_a p & ~p").check(ranked).message
    assert model_of("B_a p & ~p", "S5+KD45").check(ranked)
    assert model_of("B_a p & ~q", "S5+KD45", false="q").check(ranked)  # no world lists q
    assert "at most 1 world" in model_of("h", max_worlds=1).check(COIN).message
    assert "actual" in model_of("p").check(Model.from_classes({"u": ["p"]}, {"a": [["u"]]})).message


def test_what_cannot_be_decided_is_not_called_wrong():
    for answer in "B_a(p given true)", "[radical true] B_a p":
        feedback = equivalent("B_a p", "S5+KD45").check(answer)
        assert feedback.correct is None and "may be right or wrong. Say it without" in feedback.message


@pytest.mark.parametrize(
    ("logic", "arrows", "says"),
    [
        ("KD", "uv ww", "no arrow leaves v"),
        ("T", "uu ww", "the arrow v → v is missing"),
        ("KTB", "uu vv ww uw", "it has u → w, but the arrow w → u is missing"),
        ("K4", "uv vw", "it has u → v and v → w, but the arrow u → w is missing"),
        ("K45", "uv uw vv ww", "it has u → v and u → w, but the arrow v → w is missing"),
        ("K45", "uv", "it has u → v, but the arrow v → v is missing"),
    ],
)
def test_the_missing_arrow_is_named(logic, arrows, says):
    model = Model.from_edges({world: [] for world in "uvw"}, {"a": list(map(tuple, arrows.split()))}, actual="u")
    assert model_of("K_a true", logic).check(model).message.endswith(f": {says}.")


def test_names_that_the_exercise_lacks_are_named():
    message = equivalent("K_bob heads").check("K_b head").message
    assert "agent 'b' in this exercise; the nearest is 'bob'" in message
    assert "atom 'head' in this exercise; the nearest is 'heads'" in message
    assert "unknown" not in equivalent("K_bob heads").check("heads").message
    message = model_of("K_a H").check(COIN).message
    assert "atom 'h' in this exercise; the nearest is 'H'" in message and "no world of yours lists H" in message
    message = proof_of("K_a p -> p").check("1. K_b P -> P  by T").message
    assert "agent 'b'" in message and "atom 'P'" in message


def test_a_proof_may_be_right_so_far():
    exercise = proof_of("K_a (p -> p)")
    for rest in "", "\n...\n", "\n2. ...":
        feedback = exercise.check(f"1. p -> p  by A1{rest}")
        assert feedback.correct is False and feedback.message.startswith("Every line so far is right")
    assert exercise.check("1. p  by A1").message == "This is not a proof of the goal."


def test_an_announcement_may_have_its_sign():
    exercise = announcement(COIN.at("T"), "K_b ~h", by="a")
    for answer in "~h", "! ~h", "!~h", "[! ~h]", "!h":
        assert exercise.check(answer).message.startswith("This is the model after announcing K_a ~h.")
    assert "read as 'not'" in exercise.check("!h").message
    assert not exercise.check("! h") and "read as 'announce'" in exercise.check("! h").message


def test_text_stays_text():
    assert "<b>" not in bundle(equivalent("p").check("'<b>'"))["text/html"]
    assert "<b>" not in bundle(equivalent("p").check("<b> &"))["text/html"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: equivalent("p &"),
        lambda: equivalent("p", operators="X"),
        lambda: true_at(COIN, ["nowhere"]),
        lambda: announcement(COIN, "h", by="z"),
        lambda: model_of("p", "S6"),
        lambda: proof_of("p &"),
        lambda: exercises.truth("coin", "h"),
    ],
)
def test_a_slip_in_the_exercise_is_raised_at_once(make):
    with pytest.raises(InputError):
        make()
