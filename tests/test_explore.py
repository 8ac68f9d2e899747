"""kripke explore: its server, and its page in a real browser."""

import http.client
import json
import threading
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

import games
from kripke import Model, Refusal, memory_limit
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import if_it_fits
from viz.web.explore import workbench
from viz.web.explore.server import server_for

HOSTILE = "</script><img src=x onerror=alert(1)>&amp;$x$"
README = "count(1, A) = 3 & has(2, A) -> K_1 K_2 count(3, A) < 4"
PATIENCE = 20  # seconds after which a test gives up waiting


@contextmanager
def serving(situation, seconds=60, **options):
    server = server_for(situation, HOSTILE, (), 0, seconds, **options)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield server.port
    finally:
        server.shutdown()


def post(port, body, path="/ask", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json", **headers})
    response = connection.getresponse()
    return response.status, response.read().decode()


def settled(tab):
    tab.wait_for_function("() => document.querySelector('main:has(#answer):not(:has([aria-busy], .working))')")


@pytest.fixture
def explore(tab):
    """Serve a situation and open its page."""
    with ExitStack() as servers:

        def opened(situation, link="", **options):
            port = servers.enter_context(serving(situation, **options))
            tab.goto(f"http://127.0.0.1:{port}/{link}")
            settled(tab)
            return port

        yield opened


def click(tab, name, **how):
    tab.get_by_role("button", name=name, exact=True).click(**how)
    settled(tab)


def verdict(tab, formula=None):
    if formula is not None:
        tab.fill("#formula", formula)
        tab.press("#formula", "Enter")
    settled(tab)
    return tab.inner_text(".verdict b") if tab.locator(".verdict").count() else None


def worlds(tab):
    return tab.locator("[data-world]").evaluate_all("all => all.map((node) => node.dataset.world)")


def world(tab, name):
    return tab.locator(f'[data-world="{name}"]')


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(tab, start, end):
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(*end, steps=3)
    tab.mouse.up()
    settled(tab)


def downloaded(tab, format, folder):
    tab.click("summary:text('Download')")
    with tab.expect_download() as download:
        click(tab, f".{format}")
    download.value.save_as(path := folder / f"download.{format}")
    return path


@pytest.fixture
def endless(monkeypatch):
    """A formula with `false` in it takes for ever, except at turn 1. Like an engine, it goes on after a refusal."""
    work, answer_data = SimpleNamespace(started=threading.Event(), stopped=threading.Event()), workbench.answer_data

    def slowly(situation, formula):
        if "false" not in str(formula) or getattr(situation, "turn", 0) == 1:
            return answer_data(situation, formula)
        work.started.set()
        try:
            while not threading.Event().wait(0.005):
                with if_it_fits():
                    checkpoint()
        finally:
            work.stopped.set()

    monkeypatch.setattr(workbench, "answer_data", slowly)
    return work


def test_exploring_a_model(tab, explore):
    classes = {"a": [["u", HOSTILE], ["w"]], "b": [["u"], [HOSTILE, "w"]]}
    model = Model.from_classes({"u": ["p"], HOSTILE: ["p"], "w": []}, classes, actual="u").to_dict()
    guide = {"story": HOSTILE, "actions": {HOSTILE: "! p"}, "meanings": {HOSTILE: HOSTILE}, "examples": {"p": HOSTILE}}
    explore(Model.from_dict(model | guide))
    assert tab.inner_text("#side").count(HOSTILE) == 4
    tab.fill("#formula", "K_b p")
    assert verdict(tab) == "true"
    assert tab.locator("#diagram [role=button]:has-text('✓')").count() == 1
    tab.locator("#world1").press("Enter")
    assert (verdict(tab), tab.inner_text("#actual")) == ("false", HOSTILE)
    click(tab, "Undo")
    assert (verdict(tab), tab.inner_text("#actual")) == ("true", "u")
    click(tab, "Announce it")
    assert worlds(tab) == ["u"]
    tab.keyboard.press("Control+z")
    settled(tab)
    click(tab, HOSTILE)
    click(tab, "Edit")
    assert worlds(tab) == ["u", HOSTILE]


def test_a_puzzle_tells_its_story_and_the_address_keeps_the_state(tab, explore):
    port = explore(games.load("cheryl"))
    assert "When is it?" in tab.inner_text(".story")
    assert "Bernard: “Now I know.”" in tab.inner_text(".named-actions")
    click(tab, "albert_doubts")
    click(tab, "Kv_bernard month")
    assert "about one where it is false" in tab.inner_text(".asked") and "July 14" in tab.inner_text(".reason")
    click(tab, "make July 16 actual")
    tab.reload()
    assert (verdict(tab), len(worlds(tab)), tab.inner_text("#actual")) == ("true", 5, "July 16")
    click(tab, "Undo")
    click(tab, "Undo")
    assert len(worlds(tab)) == 10
    for steps, problem in ('[{"action":"gone"}]', "unknown action 'gone'"), ("[{", "incomplete"):
        tab.goto(f"http://127.0.0.1:{port}/#formula=day=14&steps={steps}")
        tab.wait_for_selector(f'#notice:has-text("this is the start"):has-text("{problem}")')
        assert (verdict(tab), len(worlds(tab))) == ("false", 10)


def test_an_action_is_applied_once_and_only_if_it_can_happen(tab, explore):
    explore(games.load("muddy-children"))
    assert verdict(tab, "K_a (muddy_a &") is None
    click(tab, "father")
    assert len(worlds(tab)) == 7
    action = tab.get_by_role("button", name="nobody_knows")
    action.evaluate("(button) => { button.click(); button.click(); }")
    settled(tab)
    action.dispatch_event("click", {"detail": 2})  # a double click's second, late
    settled(tab)
    assert tab.locator(".past li").all_inner_texts() == ["father", "nobody_knows"]
    click(tab, "nobody_knows")
    click(tab, "nobody_knows", force=True)
    assert "cannot happen" in tab.inner_text("#notice") and tab.get_by_title("cannot happen now").count() == 1
    verdict(tab, "~muddy_a")
    click(tab, "Announce it")
    assert "cannot be truthfully announced" in tab.inner_text("#notice")
    assert (tab.locator(".past li").count(), len(worlds(tab))) == (3, 1)


def test_the_keyboard_and_a_typo_on_a_phone(tab, explore, three):
    tab.set_viewport_size({"width": 360, "height": 700})
    explore(three)
    world(tab, "u").press("Tab")
    assert tab.evaluate("document.activeElement.dataset.world") == "v"
    verdict(tab, "K_b p & " * 40 + ") & p")
    mark, pane = tab.locator(".error mark").bounding_box(), tab.locator("#reply").bounding_box()
    assert tab.inner_text(".error mark") == ")"
    assert pane["x"] < mark["x"] < pane["x"] + pane["width"] and pane["y"] < mark["y"] < pane["y"] + pane["height"]
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_text_is_readable_at_first_sight_and_the_picture_pans_and_zooms(tab, explore):
    def smallest():
        size = "(text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
        return tab.locator("#diagram text").evaluate_all(f"all => Math.min(...all.map({size}))")

    tab.set_viewport_size({"width": 420, "height": 700})
    explore(games.load("ezelen-deals"), f"#formula={README.replace('&', '%26')}")
    first, (x, y), (left, top) = smallest(), middle(tab.locator("#diagram")), middle(tab.locator("#world0"))
    assert first >= 10 and tab.is_visible(".clipped")
    assert middle(tab.locator("#diagram [role=button]:not(:has-text('✓'))")) == pytest.approx((x, y), abs=140)
    drag(tab, (x, y), (x + 50, y + 30))
    tab.press("#diagram", "ArrowRight")
    assert middle(tab.locator("#world0")) == pytest.approx((left + 50 - 60, top + 30), abs=1)
    assert not tab.is_visible(".chooser")
    tab.press("#diagram", "+")
    assert smallest() == pytest.approx(first * 1.3, rel=0.01)
    tab.mouse.wheel(0, 100)
    tab.wait_for_function("() => document.querySelector('#diagram > svg > g').getScreenCTM().a < " + str(first * 0.125))
    touch, before = tab.context.new_cdp_session(tab), smallest()
    for kind, spread in ("touchStart", 30), ("touchMove", 60), ("touchEnd", 0):
        fingers = [{"x": x + side * spread, "y": y, "id": side + 1} for side in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert smallest() == pytest.approx(2 * before, rel=0.01)
    click(tab, "Fit")
    assert not tab.is_visible(".clipped")


def test_a_merged_box_asks_which_world_is_meant(tab, explore):
    deal = games.Deal(["AS AH", "KS KH", "QS QH"])
    explore(deal, "#formula=has(2, AS)")
    tab.locator("#diagram [role=button]:has-text('✓')").first.click()
    assert "stands for 30 worlds" in tab.inner_text(".chooser") and not tab.locator(".past li").count()
    tab.get_by_label("a world", exact=True).fill("KS KH | AS QS | AH QH")
    click(tab, "Make actual")
    assert (verdict(tab), tab.inner_text("#actual")) == ("true", deal.at("KS KH | AS QS | AH QH").actual[0])


def test_any_world_can_be_chosen_after_a_private_action_on_a_deal(tab, explore):
    explore(games.Deal(["AS", "KS", "QS"]), "#formula=B_1 has(2, KS)")
    tab.get_by_label("another action").fill("private{1} has(2, KS)")
    click(tab, "Apply")
    assert verdict(tab) == "true"
    world(tab, "1: AS | 2: KS | 3: QS/nothing").press("Enter")
    assert (verdict(tab), tab.inner_text("#actual")) == ("false", "1: AS | 2: KS | 3: QS/nothing")


def test_histories_go_by_turn_and_one_can_be_made_actual(tab, explore):
    explore(games.load("kuhn-poker"))
    click(tab, "later turn")
    assert len(worlds(tab)) == 6
    world(tab, "noop noop (deal king jack)").press("Enter")
    assert verdict(tab, "holds(ann, king)") == "true"
    click(tab, "Announce it")
    assert len(worlds(tab)) == 2


def test_the_number_of_worlds_drawn(tab, explore):
    explore(games.load("muddy-children:4"), max_worlds=8)
    assert len(worlds(tab)) <= 8
    assert "Setting “max worlds” to 16 shows all" in tab.inner_text("#diagram + .key")
    tab.get_by_label("max worlds").fill("16")
    tab.keyboard.press("Enter")
    settled(tab)
    assert len(worlds(tab)) == 16


def test_superseded_work_stops_and_no_old_answer_stays(tab, explore, endless):
    explore(games.play("zwarte-pieten", 1).at_turn(2), "#turn=1")
    assert verdict(tab, "K_1 has(2, QS) | false") == "false"
    tab.click("text=Next")
    tab.wait_for_selector(".working")
    assert endless.started.wait(PATIENCE) and not tab.locator(".verdict").count()
    assert verdict(tab, "K_1 has(2, QS)") == "true"
    assert endless.stopped.is_set()


def test_work_stops_on_request_or_when_the_page_goes(tab, explore, endless, three):
    explore(three)
    tab.fill("#formula", "false")
    click(tab, "Stop")
    assert endless.stopped.wait(PATIENCE) and "stopped" in tab.inner_text("#answer") and len(worlds(tab)) == 3
    endless.stopped.clear()
    tab.press("#formula", "Enter")
    tab.wait_for_selector(".working")
    tab.goto("data:,")
    assert endless.stopped.wait(PATIENCE)


def test_a_verdict_outlives_a_picture_that_is_refused(tab, explore, three, monkeypatch):
    def plain_only(situation, formula, draw=workbench.draw, **looks):
        if formula is not None:
            raise Refusal("too large")
        return draw(situation, **looks)

    monkeypatch.setattr(workbench, "draw", plain_only)
    explore(three, "#formula=p")
    assert (verdict(tab), len(worlds(tab))) == ("true", 3)
    assert "not shaded: refused: too large" in tab.inner_text(".key")
    monkeypatch.undo()
    explore(games.load("cheryl"), "#formula=day > 1&layout=cube")
    assert verdict(tab) == "true" and "the layout 'cube' needs" in tab.inner_text(".key")


def test_a_model_built_in_the_page_checks_the_same_on_the_command_line(tab, explore, kripke, tmp_path):
    def write(label, text):
        tab.get_by_label(label, exact=True).fill(text)
        tab.keyboard.press("Enter")
        settled(tab)

    def tick(label):
        tab.get_by_label(label, exact=True).click()
        settled(tab)

    def systems():
        return tab.locator(".systems td").all_inner_texts()

    explore(None)
    click(tab, "Add a world")
    tick("p")
    write("name of the world", "2")
    corner = tab.locator("#canvas").bounding_box()
    tab.mouse.dblclick(corner["x"] + 90, corner["y"] + 90)
    settled(tab)
    write("new atom", "rain")
    tick("rain")
    tick("actual")
    write("name of the world", "2")
    assert "taken" in tab.inner_text("#notice") and worlds(tab) == ["w1", "2", "w2"]
    assert tab.get_by_label("name of the world").input_value() == "w2"
    write("name of agent b", "bob")
    click(tab, "remove atom q")
    before = middle(world(tab, "w2"))
    drag(tab, before, (before[0] + 200, before[1]))
    assert middle(world(tab, "w2")) == pytest.approx((before[0] + 200, before[1]), abs=15)

    tick("arrows of a")
    drag(tab, middle(world(tab, "w2")), middle(world(tab, "2")))
    assert tab.locator("[data-axiom=D] td").first.inner_text() == "✗ w1, 2"
    click(tab, "close to KD45")
    tick("arrows of bob")
    world(tab, "w1").press("Enter")
    world(tab, "w2").press("Enter")
    click(tab, "close to S5")
    assert systems() == ["KD45", "S5"]
    world(tab, "w1").press("Delete")
    settled(tab)
    assert worlds(tab) == ["2", "w2"]
    click(tab, "Undo")
    tab.locator(".link:has-text('bob') polygon").first.click()
    click(tab, "Remove for bob")
    assert systems()[1] != "S5"
    click(tab, "Undo")
    tab.reload()
    settled(tab)
    assert (systems(), worlds(tab)) == (["KD45", "S5"], ["w1", "2", "w2"])

    formulas = {"B_a p & ~p": "true", "K_bob rain": "false", "M_bob B_a ~p": "true", "C ~rain": "false"}
    assert {formula: verdict(tab, formula) for formula in formulas} == formulas
    assert tab.locator(".sketched.shaded").get_attribute("data-world") == "2"
    for format in "json", "toml":
        results = kripke("check", downloaded(tab, format, tmp_path), *formulas, "--json").json["results"]
        assert [str(result["holds"]).lower() for result in results] == list(formulas.values())
    positions = json.loads((tmp_path / "download.json").read_text())["drawing"]["positions"]
    assert positions["w2"][1] > positions["w1"][1]
    assert downloaded(tab, "png", tmp_path).read_bytes().startswith(b"\x89PNG")
    click(tab, "Done")
    assert tab.locator("#diagram [data-world]").count() == 3


def edited(port, *edits, **state):
    for edit in edits:
        status, text = post(port, state | {"edit": edit}, "/edit")
        if status != 200:
            return json.loads(text)["error"]
        state = {"model": json.loads(text)["model"]}
    return Model.from_dict(json.loads(state["model"]))


def test_the_reason_has_the_room_that_the_editor_leaves(tab, explore):
    tab.set_viewport_size({"width": 1366, "height": 768})
    explore(None)
    assert verdict(tab, "K_a p & ~q") == "true"
    assert tab.locator("#side, #reply").evaluate_all("all => all.every((n) => n.scrollHeight <= n.clientHeight)")


def test_renaming_reaches_actions_examples_and_all_else():
    with serving(games.load("sally-anne")) as port:
        model = edited(port, ["rename_agent", "sally", "s"], ["rename_atom", "basket", "in(basket)"])
        assert model.holds("[anne_moves] (B_s in(basket) & ~in(basket))")
        assert "B_s in(basket)" in model.to_dict()["examples"]
        assert "action 'anne_moves'" in edited(port, ["remove_atom", "basket"])
        assert list(edited(port, ["remove_agent", "sally"]).to_dict()["examples"]) == ["basket"]
        assert edited(port, ["remove_action", "anne_moves"], ["remove_atom", "basket"]).atoms == ()
    with serving(games.load("cheryl")) as port:
        model = edited(
            port, ["rename_atom", "day", "d"], ["set_value", "May 19", "d", "14"], ["add_world", "x", [9, 9]]
        )
        assert (model.count("d = 14"), len(model), "Kv_albert d" in str(model.to_dict()["actions"])) == (3, 11, True)
        assert "whole number" in edited(port, ["set_value", "May 19", "day", "soon"])
    file = {"worlds": {"u": [], "v": []}, "relations": {}, "weights": {"u": 3}, "regions": {"left": ["u"]}}
    with serving(Model.from_dict(file | {"drawing": {"labels": {"u": "you"}}})) as port:
        file = edited(port, ["rename_world", "u", "x"], ["remove_world", "v"]).to_dict()
        assert (file["weights"], file["regions"], file["drawing"]["labels"]) == (
            {"x": 3},
            {"left": ["x"]},
            {"x": "you"},
        )


def test_what_can_be_edited_and_downloaded():
    deal = games.Deal(["AS", "KS", "QS"]).with_actions({"boast": "! count(1, A) = 1"})
    with serving(games.load("kuhn-poker")) as port:
        state = {"turn": 1, "steps": [{"announce": "~holds(bob, king)"}], "format": "json"}
        assert Model.from_dict(json.loads(post(port, state, "/download")[1])).count("K_ann holds(bob, jack)") == 1
    with serving(deal) as port:
        model = edited(port, ["set_story", "Three cards"], steps=[{"action": "private{1} has(2, KS)"}])
        assert len(model) == 8 and model.holds("B_1 has(2, KS) & B_2 ~Kw_1 has(2, KS) & <boast> true")
        assert json.loads(post(port, {"format": "json"}, "/download")[1]) == deal.to_dict()
        assert "tikzpicture" in post(port, {"format": "tex"}, "/download")[1]
    with serving(games.load("ezelen-deals")) as port:
        assert edited(port, ["add_atom", "p"]) == "the editor holds 40 worlds, and this model has 63,063,000"
    with serving(deal.model("has(1, AS)")) as port:
        assert "stands for several" in edited(port, ["add_atom", "p"])


def test_the_server_answers_only_its_own_page(three):
    foreign = [{"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "null"}]
    with serving(three) as port:
        assert post(port, {"formula": "p"}, Origin=f"http://127.0.0.1:{port}")[0] == 200
        for path in "/ask", "/stage", "/edit", "/download":
            for headers in [*foreign, {"Sec-Fetch-Site": "cross-site"}]:
                assert post(port, {"formula": "p"}, path, **headers)[0] == 403
        assert post(port, {}, "/static/pyproject.toml")[0] == 404
        assert post(port, {"formula": "p" * 200_000})[0] == 413


def test_bad_requests_name_their_cause(three):
    bodies = [[], {"formula": 3}, {"source": "x"}, {"steps": [{"at": 1}]}, {"steps": [{}]}, {"steps": 1}]
    bodies += [{"model": "pyproject.toml"}, {"model": {}}, {"model": "[]"}, {"max_worlds": 0}, {"layout": []}]
    edits = [[], [[]], ["finished"], ["move", "u"], ["move", "u", "far"], ["add_atom", "p"], ["add_atom", "r, s"]]
    edits += [["close", "S6", None], ["set_arrows", "a", [["u"]], True], ["set_story", 1], ["add_agent", " "]]
    with serving(three) as port:
        assert [body for body in bodies if post(port, body)[0] != 400] == []
        assert [edit for edit in edits if post(port, {"edit": edit}, "/edit")[0] != 400] == []
        assert "at least one world" in edited(port, *(["remove_world", world] for world in "uvw"))
        assert "there are json, toml" in post(port, {"format": "exe"}, "/download")[1]


def test_each_request_keeps_to_the_limits(endless, three):
    wide = " | ".join(f"has({seat % 4 + 1}, {rank}{suit})" for seat, rank in enumerate("AKQJ") for suit in "SHD")
    with memory_limit("1MB"), serving(games.load("ezelen-deals")) as port:
        assert "over the limit of 1 MB" in post(port, {"formula": f"C ({wide})"})[1]
    with serving(three, seconds=0.1) as port:
        assert "no answer within 0.1 s" in post(port, {"formula": "false"})[1]


def test_the_command(kripke, monkeypatch):
    served = []
    server = SimpleNamespace(port=1234, serve_forever=lambda: None)
    monkeypatch.setattr("kripke.cli.explore.server_for", lambda *given: served.append(given) or server)
    assert kripke("explore", "--max-worlds", 7).out == "http://127.0.0.1:1234/\n"
    assert served == [(None, "New model", (), 0, 60, 7)]
    assert "--after needs a SOURCE" in kripke("explore", "--after", "! p").err
