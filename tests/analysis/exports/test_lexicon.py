"""A class is exported whole, whether it was named on verbs or on senses."""

import pandas as pd
import pytest

from tests.analysis.tiny import analysis
from tests.uses.sense_corpus import extracted


@pytest.mark.slow
def test_the_lexicon_is_the_same_under_either_kind_of_rows(tmp_path):
    uses = extracted(tmp_path)
    sitting = analysis(uses.verbs())
    sitting.annotate(["run", "eat"], name="verbs")
    sitting.rows_by("sense")
    senses = [row for row in sitting.data.verbs if row.startswith("run (")]
    sitting.annotate(senses, name="senses")
    books = []
    for by in ("sense", "verb"):
        sitting.rows_by(by)
        books.append(pd.read_excel(sitting.export_lexicon(tmp_path / "l.xlsx"), sheet_name=None))
        described = sitting.class_table().set_index("name").loc[["verbs", "senses"]]
        assert described["frames"].all() and described["example"].all()
    counted = books[0]["classes"].set_index("verb")["uses"]
    assert counted["run"] == len(uses.select("run")) >= counted[senses].sum()
    assert counted[senses].min() > 0
    for sheet in ("classes", "frames", "examples"):
        assert set(books[0][sheet]["class"]) == {"verbs", "senses"}
        assert books[1][sheet].equals(books[0][sheet])
