import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from tests.analysis.sittings import afternoon
from verbclust_lab import Analysis, VerbData, read_gold, read_links
from verbclust_lab.io.tables.cells import read_cells

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def analysis():
    return afternoon()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_exports_hold_the_numbers_on_the_page_and_read_back(analysis, suffix, tmp_path):
    path = analysis.export(tmp_path / f"clusters{suffix}")
    head, *rows = (row.cells for row in read_cells(path).rows)
    table = {row[0]: dict(zip(head, row, strict=True)) for row in rows}
    assert {v: int(row["cluster"]) for v, row in table.items() if row["cluster"]} == dict(
        analysis.clusters()
    )
    assert table["=1+1"]["name"] == "@look <script>"
    assert table["=1+1"]["note"] == 'Says "look",\nthen -ish'
    assert read_gold(path, class_column="gold")["put"] == ("9.10",)
    assert (
        read_links(analysis.export(tmp_path / f"l{suffix}", what="links")) == analysis.constraints
    )


def test_one_workbook_holds_clusters_and_links(analysis, tmp_path):
    assert read_links(analysis.export(tmp_path / "both.xlsx")) == analysis.constraints


def test_an_unknown_format_writes_nothing(analysis, tmp_path):
    with pytest.raises(ValueError, match="'.ods'"):
        analysis.export(tmp_path / "clusters.ods")
    with pytest.raises(ValueError, match="'draws'"):
        analysis.export(tmp_path / "draws.csv", what="draws")
    assert not any(tmp_path.iterdir())


PIECES = ["bring (out)", "blow up", "look; see", "a, b", '"', "'", "=", "# ", "9.10", "NA", " - "]
PIECES += [":", "|", "?", "verbs", "é", "字", "<&>", "_x0041_", "1/2/3", ".v", "\t", "\\"]
AWKWARD = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join).filter(str.strip)


CHOSEN = ["bring (out)", "blow up", "run (down)", "?x", "go (off)", "look; see", "9.10"]


@settings(max_examples=3, phases=[Phase.explicit, Phase.generate])
@given(st.lists(AWKWARD.map(str.strip), min_size=31, max_size=31, unique=True))
@example(CHOSEN)
def test_every_export_reads_back_as_itself(tmp_path_factory, words):
    """Of each three words, two are the verbs of a class and one its name. One more is alone."""
    size, folder = len(words) // 3, tmp_path_factory.mktemp("exports")
    verbs, names = words[:-size], words[-size:]
    counts = pd.DataFrame(50 * np.eye(size + 1).repeat(2, axis=0)[:-1], verbs).add_prefix("f")
    study = Analysis(VerbData(counts), recipe="raw", chains=1, burn_in=5, draws=5, alpha=0.5)
    for at, name in enumerate(names):
        note = "" if at else "a; b\nc; d\ne; f\ng; h\ni; j\nk; l\nm; n"
        study.annotate(verbs[2 * at : 2 * at + 2], name=name, note=note)
    study.lock(study.clusters()[verbs[0]])
    study.must_link(*verbs[2:4])
    study.cannot_link(verbs[2], verbs[-1])
    named = {verb: (names[at // 2],) for at, verb in enumerate(verbs[:-1])}
    for suffix in ("xlsx", "xml"):
        assert read_gold(study.export_lexicon(folder / f"lexicon.{suffix}")) == named
    for suffix in ("csv", "xlsx"):
        clusters, links, classes = (
            study.export(folder / f"{what}.{suffix}", what=what)
            for what in ("clusters", "links", "names")
        )
        assert read_gold(classes) == named and read_links(links) == study.constraints
        assert read_gold(clusters) == named | {verbs[-1]: (str(study.clusters()[verbs[-1]]),)}
