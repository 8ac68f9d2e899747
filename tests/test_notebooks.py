import os
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
COURSE = re.findall(r"\.\./notebooks/([\w-]+\.ipynb)", (ROOT / "docs/course.md").read_text("utf-8"))


def results(notebook):
    return [
        output["data"]["text/plain"]
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if "data" in output
    ]


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_what_it_was_saved_with(path, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), str(ROOT / "notebooks")]))
    notebook = nbformat.read(path, 4)
    saved = results(notebook)
    assert results(NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()) == saved


@pytest.mark.parametrize("name", COURSE)
def test_folded_solutions_pass_and_common_mistakes_get_their_evidence(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "notebooks")
    cells, names, exercises = nbformat.read(ROOT / "notebooks" / name, 4).cells, {}, 0
    for cell, following in pairwise(cells):
        if cell.cell_type != "code":
            continue
        exec(cell.source, names)
        if not cell.source.startswith("answer = "):
            continue
        exercises += 1
        check = cell.source.splitlines()[-1]
        assert eval(check, names).message.startswith("Your turn")
        assert following.source.startswith("<details>") and following.source.endswith("</details>")
        solution, mistake = re.findall(r"```python\n(.*?)```", following.source, re.DOTALL)
        exec(solution, names)
        assert eval(check, names).correct, solution
        exec(mistake, names)
        feedback = eval(check, names)
        assert feedback.correct is False and feedback.evidence is not None, mistake
    assert exercises >= 4


def test_each_notebook_of_the_course_leads_to_the_next():
    for name, following in pairwise(COURSE):
        assert f"]({following})" in nbformat.read(ROOT / "notebooks" / name, 4).cells[-1].source
