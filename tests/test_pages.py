"""The replay page, in a real browser."""

import json
import re
from functools import cache

import pytest

import games
import viz
from games.cards.events import Picked, Played
from games.cards.steps import CardStep
from kripke import InputError
from tests.small_games import Forehead
from viz.web.replay.page import replay_page

HOSTILE = "</script><img src=x onerror=alert(1)>&amp;$x$"
PROJECTOR, LAPTOP, PHONE = (1920, 1080), (1024, 768), (390, 844)


def opened(tab, page, folder, link="", size=PHONE):
    """On a phone the page opens fastest, since it is not fitted to the window."""
    tab.set_viewport_size({"width": size[0], "height": size[1]})
    page.save(path := folder / f"{len(list(folder.iterdir()))}.html")
    tab.goto(path.as_uri() + link)


def data_in(page):
    return json.loads(re.search('id="data">(.*?)</script>', page.html)[1])


def each(tab, selector, value="node.textContent"):
    return tab.locator(selector).evaluate_all(f"nodes => nodes.map(node => {value})")


def hand(tab, seat):
    return each(tab, f".seat{seat} .card", "node.ariaLabel")


def see(tab, player):
    tab.click(f".eyes [value='{player}']")


def go_to(tab, turn):
    tab.fill("input[type=range]", str(turn))


def covered_corners(tab):
    """The cards whose rank another card hides or touches."""
    return tab.evaluate("""() => [...document.querySelectorAll(".hand")].flatMap((hand) => {
        const cards = [...hand.querySelectorAll(".card")];
        return cards.filter((card, n) => {
            const [rank, next] = [card.querySelector(".corner"), cards[n + 1]].map((e) => e?.getBoundingClientRect());
            return rank && next && next.top < rank.bottom && next.left < rank.right + 1;
        }).map((card) => card.title);
    })""")


@cache
def pieten():
    return viz.replay(games.play("zwarte-pieten", 1).at_turn(3), "K_3 has(2, QS)", "K_1 has(2, QS)")


@cache
def dou_dizhu():
    """1 takes the kitty 8 8 A, and leads three tens, on which both others pass."""
    hands, moves = ["3TTTTJJK", "34455667", "345799QQ"], ["bid 1", "pass", "pass", "TTT3", "pass", "pass", "88"]
    game = games.DouDizhu(cards="".join(hands) + "88A")
    return viz.replay(game.record(moves, hands=hands, kitty="88A"))


def test_stepping_through_a_game(tab, tmp_path):
    opened(tab, pieten(), tmp_path, "#turn=1")
    tab.keyboard.press("ArrowRight")
    assert (tab.inner_text(".words"), tab.url.endswith("#turn=2")) == ("2 draws Q♠ from 1", True)
    assert hand(tab, 2) == ["AS", "KD", "QS, received", "JS", "9H"]
    assert tab.locator(".grid >> nth=0").locator("td.known").all_inner_texts() == ["✓new"]

    see(tab, 3)
    assert (tab.inner_text(".words"), set(hand(tab, 2))) == ("2 draws a card from 1", {"a hidden card"})
    see(tab, 1)
    assert hand(tab, 2)[-1] == "QS, known, new"

    tab.click(".timeline button >> nth=2")
    assert tab.is_hidden("#why .world >> nth=0")
    tab.click("#why summary")
    assert (tab.locator("#why .world").count(), tab.inner_text("#why .arrow").split()[0]) == (2, "3")
    tab.click("[aria-label=Next]")
    tab.keyboard.press("ArrowRight")
    assert tab.inner_text("nav a") == "Turn 3 of 3"
    go_to(tab, 0)
    assert tab.inner_text(".words").startswith("the deal")


def test_the_keys_step_wherever_the_focus_is(tab, tmp_path):
    opened(tab, pieten(), tmp_path)
    see(tab, 2)
    for key in "ArrowRight", "ArrowDown", "PageDown", "End", "PageUp":
        tab.keyboard.press(key)
    assert tab.url.endswith("#turn=2&view=2")
    tab.press("input[type=range]", "PageDown")
    assert tab.url.endswith("#turn=3&view=2")


def test_the_timeline_is_one_tab_stop_with_turn_numbers(tab, tmp_path):
    opened(tab, pieten(), tmp_path, "#turn=1")
    assert each(tab, ".timeline .number") == ["turn", "0", "1", "2", "3"]
    tab.focus(".eyes [value='4']")
    for key in "Tab", "ArrowRight", "ArrowDown":
        tab.keyboard.press(key)
    assert each(tab, ":focus", "node.ariaLabel") == ["K_1 has(2, QS) at turn 2: true"]
    tab.keyboard.press("Tab")
    assert tab.locator(".timeline :focus").count() == 0
    tab.reload()
    assert (tab.url.endswith("#turn=2&watch=2"), tab.inner_text("#why .verdict b")) == (True, "true")


def test_a_watched_formula_is_typeset_and_its_move_shows_cards(tab, tmp_path):
    page = viz.replay(games.play("zwarte-pieten", 1).at_turn(2), "K_1 ~has(2, QH)")
    opened(tab, page, tmp_path, "#turn=2")
    assert each(tab, ".timeline code sub", "getComputedStyle(node).display") == ["inline"]
    assert tab.inner_text(".since p >> nth=0").endswith("since turn 2: 2 draws Q♠ from 1")


def test_the_live_page_keeps_its_formula_in_the_address(tab, tmp_path):
    opened(tab, replay_page(games.play(Plain()), (), live=True), tmp_path)
    tab.fill("#formula", "has(1, AS) & true")
    for key in "ArrowLeft", "PageDown":
        tab.keyboard.press(key)
    tab.reload()
    assert (tab.input_value("#formula"), tab.inner_text("nav a")) == ("has(1, AS) & true", "Turn 1 of 2")


def test_the_plays_of_dou_dizhu(tab, tmp_path):
    for size in PHONE, PROJECTOR:
        opened(tab, dou_dizhu(), tmp_path, "#turn=4", size)
        assert (each(tab, ".play .card", "node.title"), covered_corners(tab)) == (["3", "T", "T", "T"], [])
    assert (tab.inner_text(".words"), each(tab, ".words .chip")) == ("1 plays 3 10 10 10", ["3", "10", "10", "10"])
    go_to(tab, 5)
    assert (tab.locator(".play .card").count(), each(tab, ".seat2 .badge")) == (4, ["farmer", "passed"])
    go_to(tab, 6)
    assert (tab.locator(".play").count(), each(tab, ".seat1 .badge")) == (0, ["to move", "landlord", "leads"])
    assert each(tab, ".pile .chip") == ["3", "10", "10", "10"]
    go_to(tab, 1)
    assert (each(tab, ".seat1 .badge"), tab.inner_text(".stock figcaption")) == (["bid 1"], "kitty")
    assert each(tab, ".grid >> nth=0 >> th[scope=col]") == ["with 2", "with 3", "kitty"]


def test_every_known_copy_of_a_card_is_shown(tab, tmp_path):
    opened(tab, dou_dizhu(), tmp_path, "#turn=3&view=2")
    assert hand(tab, 1)[-3:] == ["8, known, new", "8, known, new", "A, known, new"]
    assert hand(tab, 1).count("a hidden card") == 8 and "new 1 holds 88A" in each(tab, ".claim")
    go_to(tab, 7)
    assert [label for label in hand(tab, 1) if "known" in label] == ["A, known"]


def test_new_common_knowledge_is_marked(tab, tmp_path):
    hands = "a1 b1 c1 c2 | a3 a2 b2 b4 | a4 b3 c3 c4"
    record = games.Kwartet(3, sets=3).record([("2", "a3"), ("3", "b2")], hands=hands)
    opened(tab, viz.replay(record), tmp_path, "#turn=1")
    assert (each(tab, ".claim"), each(tab, ".words .chip")) == (["new 1 holds a3"], ["a3", "a3"])
    go_to(tab, 2)
    assert each(tab, ".claim") == ["new 2 holds b2", "1 holds a3"]


def test_new_facts_are_marked_in_a_game_without_cards(tab, tmp_path):
    record = games.play("kuhn-poker", 1)
    opened(tab, viz.replay(record), tmp_path, "#turn=1")
    gained = set(record.game.facts(record.at_turn(1).state)) - set(record.game.facts(record.game.start()))
    assert set(each(tab, ".facts .new")) == gained
    tab.keyboard.press("End")
    assert each(tab, ".seat.wins", "node.ariaLabel") == [max(record.payoffs, key=record.payoffs.get)]
    see(tab, "ann")
    assert tab.locator(".wins").count() == 0


def test_the_winners_are_marked(tab, tmp_path):
    game = games.ZwartePieten(cards="JS AS AH", sizes=[1, 2])
    opened(tab, viz.replay(game.record(["AH"], hands=["AS", "JS AH"])), tmp_path)
    assert each(tab, ".seat .badge") == []
    tab.keyboard.press("End")
    assert (each(tab, ".seat1 .badge"), each(tab, ".seat2 .badge")) == (["★ wins"], ["loses"])


def test_a_taken_trick_leaves_the_centre():
    game = games.Crew(2, cards="P1 P2 P3 B1 B2 R4")
    record = game.record(
        ["P1", "P2", {"player": 2, "show": "P3", "as": "only"}], hands=["P1 B2 R4", "P2 P3 B1"], tasks=[]
    )
    assert record.at_turn(2).replay_scene().centre == [("1 played", ["P1"]), ("2 takes it", ["P2"])]
    assert record.replay_scene().centre == []


def test_only_collectors_have_targets_and_beliefs(tab, tmp_path):
    record = games.play(games.Ezelen(3), 35, agents="collector,collector,random").at_turn(3)
    opened(tab, viz.replay(record), tmp_path)
    assert [len(each(tab, f".seat{seat} .badge")) for seat in (1, 2, 3)] == [1, 1, 0]
    assert each(tab, ".states .here") == ["TTT", "TTT"]
    go_to(tab, 1)
    assert f"nobody else collects {record.moves[0][2][0]}." in tab.inner_text(".grid p >> nth=0")
    go_to(tab, 3)
    assert each(tab, ".states .here")[0] == "FFF" and "rules out none" in tab.inner_text(".grid p >> nth=0")


def test_exact_odds_need_no_mouse(tab, tmp_path):
    opened(tab, pieten(), tmp_path, "#turn=3&view=2")
    cell = tab.locator("tr:has([title=QH]) td >> nth=1")
    cell.click()
    assert re.fullmatch(r"For Player 2, .*Q♥.* \(with 3\): probability 31/42", tab.inner_text("#odds"))
    tab.press(".switch input", "Space")
    assert cell.inner_text().split()[:2] == ["31", "42"]
    assert tab.evaluate("roundedOdds(`1${'0'.repeat(400)}/3${'0'.repeat(400)}`)") == "33%"


CROWDED = {
    "zwarte-pieten": lambda: games.ZwartePieten(6, cards="AS AH KS KH QS QH JS TS TH TD TC 9S 9H"),
    "ezelen": games.Ezelen,
    "dou-dizhu": games.DouDizhu,
    "crew": lambda: games.Crew(5),
    "cluedo": lambda: games.Cluedo(6),
    "kwartet": lambda: games.Kwartet(6, sets=8),
    "hanabi": lambda: games.Hanabi(5),
}


@pytest.mark.parametrize("name", CROWDED)
def test_each_game_fills_a_projector_and_fits_a_laptop_and_a_phone(tab, tmp_path, name):
    record = games.play(CROWDED[name](), 0).at_turn(1)
    page = viz.replay(record)
    for width, height in PROJECTOR, LAPTOP, PHONE:
        opened(tab, page, tmp_path, "#turn=1", (width, height))
        assert [label.split(",")[0] for label in hand(tab, 1)] == list(record.hands["1"])
        assert not any(each(tab, "html, .grid, .felt", "node.scrollWidth > node.clientWidth"))
        assert covered_corners(tab) == []
        if (width, height) == PROJECTOR:
            stage = tab.locator(".stage").bounding_box()
            assert (stage["width"] > 0.95 * width, tab.evaluate("document.body.scrollHeight")) == (True, height)
            assert name == "cluedo" or tab.locator(".grid h3 >> nth=0").bounding_box()["height"] > 22  # 16 px and more
    tab.locator(".key").scroll_into_view_if_needed()
    assert all(0 <= top < 150 for top in each(tab, "header button", "node.getBoundingClientRect().top"))


def test_six_notebooks_fit_a_projector_late_in_the_game(tab, tmp_path):
    opened(tab, viz.replay(games.play(games.Cluedo(6), 1).at_turn(20)), tmp_path, "#turn=20", PROJECTOR)
    assert tab.evaluate("document.body.scrollHeight") == PROJECTOR[1]


def test_the_page_of_hanabi_shows_three_levels_of_knowledge(tab, tmp_path):
    record = games.Hanabi(2).record(
        [("clue", "2", "5"), ("discard", 5), "R1"], hands=["R5 R2 G3 B4 P5", "Y2 Y5 G4 B3 P2"]
    )
    opened(tab, viz.replay(record), tmp_path, "#turn=1&view=2")
    assert each(tab, "#others-2-2") == ["What 2 knows that the others know of their own slots"]
    titles = each(tab, 'figure[aria-label="slot 2.2"] .yes', "node.title")
    assert titles == ["Y5: 1/3", "G5: 1/3", "B5: 1/3", "R5", "Y5", "G5", "B5", "P5"]  # 2's odds, then what is common
    assert tab.locator('figure[aria-label="slot 1.1"]').count() == 2 and hand(tab, 2) == ["a hidden card"] * 5
    assert tab.locator(".seat1 .card.red").count() == 2 and "◆" in viz.draw(record).dot
    assert each(tab, '.with-odds[aria-label="slot 2.1"] .gone', "node.title") == ["not Y5", "not G5", "not B5"]
    tab.click('.with-odds[aria-label="slot 2.2"]')
    assert "1/3 each for" in tab.inner_text("#odds")
    go_to(tab, 2)  # the cards move up a slot, which rules out nothing
    assert tab.locator(".gone").count() == 0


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
    tab.frame_locator("iframe").locator("[aria-label=Next]").click()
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
    assert tab.locator(".seat .badge").all_text_contents() == [HOSTILE, "first Q♠", "taskA♠7"]
    assert each(tab, ".centre .badge, figcaption") == [HOSTILE, "stock", f"done ✓K♠{HOSTILE}"]
    assert (tab.inner_text(".grid p"), tab.text_content(".states .here")) == (HOSTILE, "TF")
    assert (tab.inner_text(".words .badge"), tab.locator("img, .pile").count()) == ("no result after 1 move", 0)
    see(tab, 1)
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
    see(tab, 1)
    assert (hand(tab, 1), hand(tab, 2)) == (["a hidden card", "AS, known"], ["KS"])
    assert tab.inner_text(".words") == "1 draws a card from stock"
    see(tab, 3)
    go_to(tab, 0)
    assert each(tab, ".stock .card", "node.title") == ["AH", "KH"]


class Slip(CardStep):
    """Chance slips a card into the hand of player 1, who is not told."""

    movers = (games.CHANCE,)

    def options(self, game, hands, mover):
        return hands["stock"]

    def run(self, game, hands, move):
        return [Picked("draws", "stock", "1", move, witnesses=frozenset())], None


class Slipping(games.CardGame):
    def __init__(self):
        super().__init__("AS KS", [2, 1], copies={"AS": 3, "KS": 3})

    def rules(self, sizes):
        yield Slip()


@pytest.mark.parametrize("card", ["AS", "KS"])
def test_a_view_hides_a_copy_that_came_unseen(tab, tmp_path, card):
    opened(tab, viz.replay(Slipping().record([card], hands=["AS KS", "AS"])), tmp_path, "#turn=1&view=1")
    assert sorted(hand(tab, 1)) == ["AS, known", "KS, known", "a hidden card"]


def test_a_games_own_words_and_sights(tab, tmp_path):
    opened(tab, viz.replay(Telling().record(["KS"], hands=["AS", "KS QS"])), tmp_path, "#turn=1")
    assert (tab.inner_text(".words"), tab.inner_text("figcaption")) == ("all about K♠", "2 played")
    opened(tab, viz.replay(FaceDown().record(["KS"], hands=["AS", "KS QS"])), tmp_path, "#turn=1&view=1")
    assert (tab.inner_text(".words"), hand(tab, 1), hand(tab, 2)) == ("1 sees 0", ["AS, known"], [])
    assert tab.locator(".centre .card, .centre .chip, .common").count() == 0


@pytest.mark.parametrize("game", [Forehead(), Staged(), Telling(), FaceDown(), Blindfolded(), "kuhn-poker"])
def test_histories_that_a_player_cannot_tell_apart_look_the_same_to_them(game):
    shown, repeats = {}, 0
    for record in (games.play(game, seed) for seed in range(8)):
        data = data_in(viz.replay(record))
        for number, turn in enumerate(data["turns"]):
            for player in record.agents:
                sights = player, *record.at_turn(number).seen_by(player)
                view = turn["views"][player], turn["grids"][player], data["ownSight"] or turn["common"]
                repeats += sights in shown
                assert shown.setdefault(sights, view) == view
    assert repeats


def test_the_command(kripke, tmp_path):
    assert kripke("replay", "ezelen", "--seed", 4, "--watch", "K_1 has(2, AC)", "-o", "page.html").status == 0
    assert "K_1 has(2, AC)" in (tmp_path / "page.html").read_text("utf-8")
    assert "kripke explore" in kripke("replay", "cheryl").err


def test_the_command_takes_the_model_that_it_advises(kripke, tab, tmp_path):
    words = "replay", "ezelen", "--players", 3, "--watch", "B_1 collects(1, A)"
    assert "--model beliefs" in kripke(*words).err
    assert kripke(*words, "--model", "beliefs").status == 0
    tab.goto((tmp_path / "replay.html").as_uri() + "#watch=1")
    truths = games.play(games.Ezelen(3)).beliefs.timeline(words[-1])[words[-1]]
    assert each(tab, ".timeline button") == ["✓" if true else "✗" for true in truths]
    assert "about the model of beliefs" in tab.inner_text(".scene")
    assert "needs a record of ezelen" in kripke("replay", "kuhn-poker", "--model", "beliefs").err
