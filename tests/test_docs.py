"""Every example in the README and the docs runs, and prints what the page says."""

import doctest
import os
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ kripke ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def words_of(command):
    return shlex.split(command.replace("\\\n", " "))


def drawn_in(svg):
    """Its letters and its parts, which are the same in every version of Graphviz."""
    parts = list(ElementTree.parse(svg).iter())
    letters = "".join(text for part in parts if part.tag.endswith("}text") for text in part.itertext())
    return sorted("".join(letters.split())), sorted(
        part.get("id") for part in parts if part.get("class") in ("node", "edge")
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples(page, kripke, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    for language, file, text in BLOCK.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "pycon":
            example, report = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0), []
            doctest.DocTestRunner(optionflags=FLAGS).run(example, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names = example.globs
        elif language == "console":
            for command, expected in COMMAND.findall(text):
                done = kripke(*words_of(command))
                assert doctest.OutputChecker().check_output(expected, done.out + done.err, FLAGS), done.out + done.err
    for picture in re.findall(r"\(gallery/(.*?)\)", page.read_text("utf-8")) if page.stem == "gallery" else ():
        if os.environ.get("KRIPKE_REDRAW"):
            shutil.copy(picture, page.parent / "gallery")
        assert drawn_in(Path(picture)) == drawn_in(page.parent / "gallery" / picture), "set KRIPKE_REDRAW=1"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_commands(kripke):
    run, test = [text for language, _, text in BLOCK.findall(PAGES[0].read_text("utf-8")) if language == "sh"][:2]
    done = kripke(*words_of(run.partition(".venv/bin/kripke")[2]))
    assert re.findall(r"^(true|false) ", done.out, re.MULTILINE) == ["true", "false"]
    assert "<svg" in Path("why.svg").read_text("utf-8")
    assert test in (ROOT / ".ci/run").read_text("utf-8")
