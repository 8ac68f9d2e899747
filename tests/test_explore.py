"""kripke explore: its server, and its page in a real browser."""

import http.client
import json
import threading
from contextlib import contextmanager

import games
from kripke import Model, memory_limit
from viz.web.server import server_for

HOSTILE = "</script><img src=x onerror=alert(1)>&amp;$x$"


@contextmanager
def serving(situation, seconds=60):
    server = server_for(situation, HOSTILE, (), 0, seconds)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server.port
    finally:
        server.shutdown()


def post(port, body, path="/ask", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json", **headers})
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_exploring_a_model(tab):
    classes = {"a": [["u", HOSTILE], ["w"]], "b": [["u"], [HOSTILE, "w"]]}
    with serving(Model.from_classes({"u": ["p"], HOSTILE: ["p"], "w": []}, classes, actual="u")) as port:
        tab.goto(f"http://127.0.0.1:{port}/")
        tab.fill("#formula", "K_b (p & )")
        assert tab.inner_text(".error pre") == "K_b (p & )\n         ^"
        tab.fill("#formula", "K_b p")
        tab.wait_for_selector(".verdict .true")
        assert tab.locator("#diagram [role=button]:has-text('✓')").count() == 1
        tab.locator("#world1").press("Enter")
        tab.wait_for_selector(".verdict .false")
        assert HOSTILE in tab.inner_text("#answer")
        tab.fill("#formula", "p")
        tab.wait_for_selector(".verdict .true")
        tab.click("text=Announce it")
        tab.wait_for_selector("#world2", state="detached")
        tab.click("text=Undo")
        tab.wait_for_selector("#world2")


def test_exploring_a_record(tab):
    with serving(games.play("zwarte-pieten", 1).at_turn(2)) as port:
        tab.goto(f"http://127.0.0.1:{port}/#turn=1")
        tab.fill("#formula", "K_1 has(2, QS)")
        tab.wait_for_selector(".verdict .false")
        tab.click("text=Next")
        assert tab.wait_for_selector(".verdict .true").inner_text() == "true"


def test_a_history_can_be_made_actual():
    with serving(games.load("kuhn-poker").at_turn(1)) as port:
        steps = [{"at": "noop noop (deal king jack)"}, {"announce": "holds(ann, king)"}]
        assert [len(json.loads(post(port, {"steps": steps[:n]})[1])["worlds"]) for n in range(3)] == [6, 6, 2]


def test_the_server_answers_only_its_own_page(three):
    with serving(three) as port:
        assert post(port, {"formula": "p"}, Origin=f"http://127.0.0.1:{port}")[0] == 200
        for headers in (
            {"Host": "other.test"},
            {"Origin": "http://other.test"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "cross-site"},
        ):
            assert post(port, {"formula": "p"}, **headers)[0] == 403
        assert post(port, {}, "/static/pyproject.toml")[0] == 404
        assert post(port, {"formula": "p" * 200_000})[0] == 413
        for body in [], {"formula": 3}, {"source": "x"}, {"steps": [{"at": 1}]}, {"steps": [{}]}:
            assert post(port, body)[0] == 400


def test_each_request_keeps_to_the_limits():
    wide = " | ".join(f"has({seat % 4 + 1}, {rank}{suit})" for seat, rank in enumerate("AKQJ") for suit in "SHD")
    with memory_limit("1MB"), serving(games.load("ezelen-deals")) as port:
        assert "over the limit of 1 MB" in post(port, {"formula": f"C ({wide})"})[1]
    with serving(games.load("ezelen-deals"), seconds=0) as port:
        assert "no answer within 0 s" in post(port, {"formula": "K_1 has(2, AS)"})[1]
