import pytest

import games
from games import puzzles
from games.loading.sources import BUILT_IN
from kripke.situation import guide_of


def through_all_actions(situation):
    stages = [situation]
    for action in situation.actions:
        stages.append(stages[-1].update(action))
    return stages


@pytest.mark.parametrize(("children", "muddy"), [(1, 1), (3, 3), (6, 4)])
def test_muddy_children_know_after_as_many_rounds_as_are_muddy(children, muddy):
    model = puzzles.muddy_children(children, muddy).update("father")
    for _ in range(muddy - 1):
        assert not model.holds("Kw_a muddy_a")
        model = model.update("nobody_knows")
    assert model.holds("K_a muddy_a")


def test_sum_and_product():
    assert through_all_actions(games.load("sum-and-product"))[-1].worlds.values() == [{"x": 4, "y": 13}]


def test_cheryl():
    stages = through_all_actions(puzzles.cheryl())
    assert ([len(stage) for stage in stages], stages[-1].worlds) == ([10, 5, 3, 1], {"July 16"})


def test_russian_cards():
    stages = through_all_actions(puzzles.russian_cards())
    assert [stage.count() for stage in stages] == [140, 20, 3]
    assert all(stages[-1].holds(f"C (Kw_1 has(2, {c}) & Kw_2 has(1, {c}) & ~K_3 has(1, {c}))") for c in range(7))


@pytest.mark.parametrize("diners", [3, 4])
def test_dining_cryptographers(diners):
    end = through_all_actions(puzzles.dining_cryptographers(diners))[-1]
    assert end.holds("Kw_a paid_agency & (~paid_agency & ~paid_a -> ~K_a paid_b & ~K_a paid_c)")


def test_sally_and_anne():
    assert puzzles.sally_anne().holds("[anne_moves] (~basket & B_sally basket & K_anne B_sally basket)")


def test_the_command_line(kripke):
    assert [source["name"] for source in kripke("list", "--json").json["sources"]] == list(BUILT_IN)
    assert kripke("check", "muddy-children:4,1", "--after", "father", "K_a muddy_a", "--expect").status == 0
    assert "muddy-children[:CHILDREN,MUDDY]" in kripke("check", "muddy-children:x", "true").err


@pytest.mark.parametrize("name", ["muddy-children:1", "muddy-children", "sum-and-product:20", "cheryl",
    "russian-cards", "dining-cryptographers:2", "sally-anne"])  # fmt: skip
def test_each_puzzle_has_a_guide_that_is_saved_with_it(name, tmp_path):
    puzzle = games.load(name)
    guide = guide_of(puzzle)
    assert guide.story and guide.examples and list(guide.meanings) == list(puzzle.actions)
    assert guide_of(puzzle.update(next(iter(puzzle.actions)))) == guide
    puzzle.save(tmp_path / "puzzle.toml")
    assert guide_of(games.load(tmp_path / "puzzle.toml")) == guide


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"story": 3}, "the story must be text"),
        ({"meanings": {"peak": "looks"}}, "unknown action 'peak' in meanings; the nearest is 'peek'"),
        ({"examples": "p"}, "examples must be a list"),
        ({"examples": [["p"]]}, "an example must be text"),
    ],
)
def test_a_faulty_guide_is_an_error(keys, problem, kripke, three):
    assert problem in kripke("check", three.to_dict() | {"actions": {"peek": "! p"}} | keys, "p").err
