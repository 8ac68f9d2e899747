"""The pages, in a real browser, and the server behind `kripke explore`."""

import json
import re

import pytest

import games
import viz
from games.cards.events import Played
from kripke import InputError
from tests.small_games import Forehead

HOSTILE = "</script><img src=x onerror=alert(1)>&amp;$x$"


def opened(tab, page, folder, link=""):
    page.save(folder / "page.html")
    tab.goto((folder / "page.html").as_uri() + link)


def hand(tab, seat):
    return tab.locator(f".seat{seat} .card").evaluate_all("cards => cards.map(card => card.ariaLabel)")


def test_stepping_through_a_game(tab, tmp_path):
    record = games.play("zwarte-pieten", 1).at_turn(3)
    opened(tab, viz.replay(record, "K_3 has(2, QS)"), tmp_path, "#turn=1")
    tab.keyboard.press("ArrowRight")
    assert (tab.inner_text(".words"), tab.url.endswith("#turn=2")) == ("2 draws QS from 1", True)
    assert hand(tab, 2) == ["AS", "KD", "QS, received", "JS", "9H"]
    assert tab.locator(".grid >> nth=0").locator("td.known").all_inner_texts() == ["✓new"]

    tab.select_option("select", "3")
    assert (tab.inner_text(".words"), set(hand(tab, 2))) == ("2 draws a card from 1", {"a hidden card"})
    tab.select_option("select", "1")
    assert hand(tab, 2)[-1] == "QS, known"

    tab.click(".timeline button >> nth=2")
    assert tab.is_hidden("#why .world >> nth=0")
    tab.click("#why summary")
    assert (tab.locator("#why .world").count(), tab.inner_text("#why .arrow").split()[0]) == (2, "3")
    tab.click("text=Next")
    tab.keyboard.press("ArrowRight")
    assert tab.inner_text("nav a") == "Turn 3 of 3"
    tab.fill("input[type=range]", "0")
    assert tab.inner_text(".words").startswith("the deal")


@pytest.mark.parametrize("name", ["zwarte-pieten", "ezelen", "dou-dizhu", "crew", "cluedo", "kwartet", "hanabi"])
def test_each_game_fits_a_phone_and_a_laptop(tab, tmp_path, name):
    record = games.play(name, 0, agents=() if name == "cluedo" else "random").at_turn(3)
    opened(tab, viz.replay(record), tmp_path, "#turn=3")
    assert [label.split(",")[0] for label in hand(tab, 1)] == list(record.hands["1"])
    assert tab.locator(".states .here").count() == 4 * (name == "ezelen")
    for width in 360, 1280:
        tab.set_viewport_size({"width": width, "height": 700})
        assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_the_page_of_hanabi_shows_three_levels_of_knowledge(tab, tmp_path):
    record = games.Hanabi(2).record([("clue", "2", "5")], hands=["R5 R2 G3 B4 P5", "Y2 Y5 G4 B3 P2"])
    opened(tab, viz.replay(record), tmp_path, "#turn=1&view=2")
    titles = tab.locator('figure[aria-label="slot 2.2"] .yes').evaluate_all("cells => cells.map(cell => cell.title)")
    assert titles == ["Y5: 1/3", "G5: 1/3", "B5: 1/3", "R5", "Y5", "G5", "B5", "P5"]  # 2's odds, then what is common
    assert tab.locator('figure[aria-label="slot 1.1"]').count() == 2 and hand(tab, 2) == ["a hidden card"] * 5
    assert tab.locator(".seat1 .card.red").count() == 2 and "◆" in viz.draw(record).dot


def test_the_page_of_cluedo_is_a_notebook(tab, tmp_path):
    opened(tab, viz.replay(games.play("cluedo", 1).at_turn(2).view(1)), tmp_path, "#turn=2")
    assert tab.locator("th[scope=col]").all_inner_texts() == ["envelope", "with 2", "with 3", "with 4"]
    assert tab.locator("th[scope=row]").count() == 16 and "picks one evenly" in tab.locator(".common").inner_text()


def test_names_stay_text_in_a_page_and_in_a_notebook(tab, tmp_path):
    class Own(games.CardGame):
        name = HOSTILE

        def rules(self, sizes):
            yield games.Say("1", [HOSTILE])

    page = viz.replay(games.play(Own([HOSTILE, "b"], [1, 1])), f"K_1 has(1, '{HOSTILE}')")
    opened(tab, page, tmp_path, "#turn=1")
    assert (tab.inner_text(".words").startswith(f"1 says {HOSTILE}"), tab.locator("img").count()) == (True, 0)
    tab.goto("about:blank")
    tab.set_content(page._repr_mimebundle_()["text/html"])
    tab.frame_locator("iframe").locator("text=Next").click()
    assert HOSTILE in tab.frame_locator("iframe").locator(".words").inner_text()


class Marked(games.CardRecord):
    def replay_scene(self):
        return games.Scene(
            badges={1: [HOSTILE]},
            tasks=[("AS", 2, 7, False), ("KS", None, HOSTILE, True)],
            centre=[(HOSTILE, self.hands["table"])],
            decided=True,
            secret_badges={"2": f"first {self.hands['2'][0]}"},
            notes={2: HOSTILE},
            belief_states={2: "TF"},
        )


class Plain(games.CardGame):
    def __init__(self):
        super().__init__("AS KS QS JS", [1, 2])

    def rules(self, sizes):
        yield games.Play("2")
        yield games.Draw("1", "stock")
        return {"1": 1}


class Staged(Plain):
    record_type = Marked


class Telling(Plain):
    def describe(self, state, move):
        return f"all about {move}"

    def payoffs(self, state):
        return {"2": int("AS" in state.hands["1"])}


class FaceDown(Staged):
    """Others only hear that a card is played."""

    def sees(self, state, move, player):
        events = super().sees(state, move, player)
        return 0 if isinstance(events[0], Played) and events[0].source != player else events


class Blindfolded(Plain):
    def sees(self, state, move, player):
        return None


def test_a_game_of_ones_own_sets_the_scene(tab, tmp_path):
    opened(tab, viz.replay(Staged().record(["KS"], hands=["AS", "KS QS"])), tmp_path, "#turn=1")
    assert tab.locator(".seat .badge").all_text_contents() == [HOSTILE, "first QS", "taskA♠7"]
    assert tab.locator(".centre .badge, figcaption").all_text_contents() == [HOSTILE, f"done ✓K♠{HOSTILE}"]
    assert (tab.inner_text(".grid p"), tab.text_content(".states .here")) == (HOSTILE, "TF")
    assert (tab.inner_text(".words .badge"), tab.locator("img, .pile").count()) == ("no result after 1 move", 0)
    tab.select_option("select", "1")
    assert tab.locator(".seat .badge").all_text_contents() == [HOSTILE, "taskA♠7"]
    assert tab.locator(".grid p, .states").count() == 0


@pytest.mark.parametrize(
    ("scene", "problem"),
    [
        ({}, "must return a games.Scene"),
        (games.Scene(badges={3: ["dealer"]}), "player '3'"),
        (games.Scene(belief_states={1: "maybe"}), "letters T and F"),
    ],
)
def test_a_slip_in_a_scene_is_named(scene, problem, monkeypatch):
    monkeypatch.setattr(Marked, "replay_scene", lambda record: scene)
    with pytest.raises(InputError, match=f"replay_scene.*{problem}"):
        viz.replay(games.play(Staged()))


def test_a_view_follows_the_watchers(tab, tmp_path):
    record = Forehead().record(["QS", "KH", "AH"], hands=["AS", "KS", "QS"])
    opened(tab, viz.replay(record), tmp_path, "#turn=3&view=2")
    assert (hand(tab, 1), hand(tab, 2)) == (["AS", "AH, received"], ["a hidden card"])
    tab.select_option("select", "1")
    assert (hand(tab, 1), hand(tab, 2)) == (["a hidden card", "AS, known"], ["KS"])
    assert tab.inner_text(".words") == "1 draws a card from stock"
    tab.select_option("select", "3")
    tab.fill("input[type=range]", "0")
    assert hand(tab, 4) == ["AH", "KH"]


def test_a_games_own_words_and_sights(tab, tmp_path):
    opened(tab, viz.replay(Telling().record(["KS"], hands=["AS", "KS QS"])), tmp_path, "#turn=1")
    assert (tab.inner_text(".words"), tab.inner_text("figcaption")) == ("all about KS", "2 played")
    tab.goto("about:blank")
    opened(tab, viz.replay(FaceDown().record(["KS"], hands=["AS", "KS QS"])), tmp_path, "#turn=1&view=1")
    assert (tab.inner_text(".words"), hand(tab, 1), hand(tab, 2)) == ("1 sees 0", ["AS, known"], [])
    assert tab.locator(".centre .card, .centre .chip, .common").count() == 0


@pytest.mark.parametrize("game", [Forehead(), Staged(), Telling(), FaceDown(), Blindfolded(), "kuhn-poker"])
def test_histories_that_a_player_cannot_tell_apart_look_the_same_to_them(game):
    shown, repeats = {}, 0
    for record in (games.play(game, seed) for seed in range(8)):
        turns = json.loads(re.search('id="data">(.*?)</script>', viz.replay(record).html)[1])["turns"]
        for number, turn in enumerate(turns):
            for player in record.agents:
                sights = player, *record.at_turn(number).seen_by(player)
                view = turn["views"][player], turn["grids"][player], turn["ownSight"] or turn["common"]
                repeats += sights in shown
                assert shown.setdefault(sights, view) == view
    assert repeats


def test_the_command(kripke, tmp_path):
    assert kripke("replay", "ezelen", "--seed", 4, "--watch", "K_1 has(2, AC)", "-o", "page.html").status == 0
    assert "K_1 has(2, AC)" in (tmp_path / "page.html").read_text("utf-8")
    assert "kripke explore" in kripke("replay", "cheryl").err
