import json
import os
import shutil
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from unittest import mock

import hypothesis
import pytest
from hypothesis import HealthCheck, settings

from kripke import Model, cli
from kripke.explicit import arrays

settings.register_profile(
    "quick", max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("deep", settings.get_profile("quick"), max_examples=3000, derandomize=False)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def given(*strategies):
    """For properties whose examples are costly."""
    fewer = settings(max_examples=settings().max_examples // 4)
    return lambda test: fewer(hypothesis.given(*strategies)(test))


@contextmanager
def compiled_loops():
    """Send even the smallest model down the paths that are meant for the largest."""
    with (
        mock.patch.multiple(arrays, COMPILE_FROM=0, INTERPRET_BELOW=0),
        mock.patch("kripke.explicit.compiled._WORLDS_PER_THREAD", 1),
    ):
        yield


@pytest.fixture
def three():
    """u -a- v -b- w"""
    classes = {"a": [["u", "v"], ["w"]], "b": [["u"], ["v", "w"]]}
    return Model.from_classes({"u": ["p"], "v": ["p", "q"], "w": []}, classes, actual="u")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def kripke(capsys, monkeypatch, tmp_path):
    """Run the command in an empty folder. A dict among the words is saved as a file."""
    monkeypatch.chdir(tmp_path)

    def saved(document):
        (tmp_path / "source.json").write_text(json.dumps(document), encoding="utf-8")
        return "source.json"

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["kripke", *(saved(w) if isinstance(w, dict) else str(w) for w in words)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    names = [os.environ.get("KRIPKE_BROWSER", ""), "chromium", "chromium-browser", "google-chrome"]
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on the path, or named in KRIPKE_BROWSER")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tab(browser):
    page, problems = browser.new_page(), []
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "data:", "http://127.0.0.1:")) or problems.append(request),
    )
    yield page
    page.close()
    assert not problems
