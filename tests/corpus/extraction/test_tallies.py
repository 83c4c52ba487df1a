"""What is found by column is what a plain search finds."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpus.notation import PUT, conllu
from verbclust_lab.corpus.extraction.repeats import Seen
from verbclust_lab.corpus.extraction.spans import Spans
from verbclust_lab.corpus.trees.tree import Tree

WORDS = st.lists(st.tuples(st.text("aé😀 ", max_size=3), st.booleans()), min_size=1, max_size=5)


@given(st.lists(st.lists(st.integers(-20, 20), max_size=12), max_size=12))
def test_a_repeat_is_a_digest_that_came_before(runs):
    seen, whole = Seen(), [digest for run in runs for digest in run]
    found = [flag for run in runs for flag in seen.repeats(np.array(run, np.int64))]
    assert found == [digest in whole[:at] for at, digest in enumerate(whole)]


@given(st.lists(st.tuples(WORDS, st.sampled_from(["", "a é"])), max_size=4))
def test_words_are_located_as_a_search_of_each_text_finds_them(sentences):
    spans, searched = Spans(), []
    for words, written in sentences:
        forms, spaces = zip(*words, strict=True)
        heads, labels = [-1] * len(forms), ["root"] * len(forms)
        spans.add(
            tree := Tree(forms, forms, labels, labels, heads, labels, spaces, written=written)
        )
        searched += map(list, tree.spans())
    assert spans.located().T.tolist() == searched


@pytest.mark.slow
def test_a_worker_starts_without_pandas_or_scipy():
    script = f"""import sys
from verbclust_lab.corpus.extraction.tallies import Rule, tally_each
from verbclust_lab.corpus.formats.conllu import Batch
task = Batch("a", {conllu(PUT).encode()}, "en"), (Rule("obj", "VERBNET"),), {{}}
(found,) = tally_each([task])
print(found.counts["verbs"], *{{"pandas", "scipy"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1"]
