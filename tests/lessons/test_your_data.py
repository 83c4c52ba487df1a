"""Lesson 8 tells students to change its first cell and run it again."""

import json
import re
from pathlib import Path

import altair as alt
import pytest

from tests.uses.corpora import write_corpus

pytestmark = pytest.mark.slow

LESSON = Path(__file__).parents[2] / "notebooks" / "08_your_data.ipynb"
SETTINGS = 'CORPUS = "mine"\nTABLE = "mine.csv"\nDECIMAL = None\nCLASSES = None'


def test_the_lesson_and_its_answers_run_on_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(tmp_path / "mine")
    Path("mine.csv").write_text("verb,A,B\nlaufen,30,1\nrennen,28,2\nessen,2,40\ntrinken,1,35\n")
    cells = [
        (c["cell_type"], "".join(c["source"])) for c in json.loads(LESSON.read_bytes())["cells"]
    ]
    settings, *code = (text for kind, text in cells if kind == "code")
    answers = re.findall(r"```python\n(.*?)```", cells[-1][1], re.DOTALL)
    assert re.findall(r"(?m)^\w+", settings) == re.findall(r"(?m)^\w+", SETTINGS) and answers

    names = {}
    with alt.renderers.enable(alt.renderers.active):
        for cell in [SETTINGS, *code, *answers]:
            exec(cell, names)
    assert names["best"].document in ("diary", "news")
    assert names["again"].named()["name"].tolist() == ["like laufen"]
    names["village"].close()
