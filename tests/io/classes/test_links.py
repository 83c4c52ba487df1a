import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.io.workbooks import CASES, workbook
from verbclust_lab import Constraints, read_links
from verbclust_lab.io.classes.exported import links_table
from verbclust_lab.io.classes.links import parse_links
from verbclust_lab.io.files.sources import Ambiguous
from verbclust_lab.io.files.spreadsheet import csv_bytes

LINKS = Constraints(must=[("gaze", "stare")], cannot=[("charge", "null")])


@pytest.mark.parametrize(
    "source",
    [
        "gaze = stare\ncharge != null",
        "# mine\n- gaze=stare\n\n2. charge ≠ null  # doubtful",
        "must gaze stare\nCannot-link\tcharge\tnull",
        "must: gaze, stare\ncannot: charge null",
        "Must-links:\ngaze stare\nCannot-links:\ncharge, null\n",
        "gaze must stare\ncharge;null;different",
        "gaze,stare,1\ncharge,null,-1\n",
        "gaze,stare,ML\nstare,gaze,must\ncharge,null,CL\n",
        "\ufeffLinks\r\nType;Verb 1;Verb 2;Why\r\nMUST;gaze;stare;eyes\r\ncannot;charge;null;\r\n",
        'verb1,verb2,link,why\ngaze,stare,must,"both take\nat"\ncharge != null\n',
        LINKS.to_frame().to_csv().encode(),
        LINKS.to_frame().to_csv(sep=" ", index_label=False).encode(),
        LINKS.to_frame(),
        workbook(x=[[1, 2], [3, 4]], links=[["gaze", "stare", True], ["charge", "null", False]]),
        pd.DataFrame([("gaze", "stare", "must"), ("charge", "null", "cannot")]),
    ],
    ids=lambda source: source[:20] if isinstance(source, str) else type(source).__name__,
)
def test_every_form_gives_the_same_links(source):
    assert read_links(source) == LINKS


def test_a_path_is_read_but_pasted_text_is_never_a_path(tmp_path):
    path = tmp_path / "links.csv"
    with pytest.raises(ValueError, match="Cannot read"):
        read_links(str(path))
    LINKS.to_frame().to_csv(path, index=False)
    assert read_links(path) == read_links(str(path)) == LINKS
    with pytest.raises(ValueError, match="not a link"):
        parse_links(str(path))


def test_chains_verbs_with_spaces_and_the_verb_must():
    assert read_links("a = b = pick up").must == (("a", "b"), ("b", "pick up"))
    assert read_links("cannot,go,must\nmust,go,run").cannot == (("go", "must"),)
    assert read_links("must,go,cannot\ngo,run,must").cannot == (("must", "go"),)
    assert read_links("must != go").cannot == (("must", "go"),)


def test_bare_pairs_need_a_kind():
    with pytest.raises(Ambiguous, match="line 1.*kind='must' or kind='cannot'"):
        read_links("gaze, stare")
    assert read_links("gaze, stare", kind="must").must == LINKS.must


@pytest.mark.parametrize(
    "text, message",
    [
        ("gaze = stare\n\ngaze,run,maybe", "line 3: 'gaze run maybe' is not a link"),
        ("gaze =", "line 1.*not a link"),
        ("gaze = stare\ngaze = stair", "line 2: Unknown verb 'stair'. Nearest spellings: stare"),
        ("gaze = stare\nstare = run\ngaze != run", "gaze = stare = run"),
    ],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        read_links(text, verbs=["gaze", "stare", "run"])


def test_a_column_may_answer_whether_the_verbs_are_the_same():
    assert read_links("verb1,verb2,same\ngaze,stare,yes\ncharge,null,no\n") == LINKS
    with pytest.raises(ValueError, match=r"line 1.*either kind"):
        read_links("verb1,verb2,cannot\ngaze,stare,0\ncharge,null,1\n")


def test_links_have_no_weights():
    with pytest.raises(ValueError, match="no weights.*'weight'"):
        read_links(CASES / "weighted_links.csv")
    assert read_links(CASES / "weighted_links.csv", ignore_columns=["weight"]).must == LINKS.must
    with pytest.raises(ValueError, match="no weights.*'paino'"):
        read_links("verb1;verb2;paino;link\ngaze;stare;0,3;must\n")
    assert read_links("id,verb1,verb2,link,weight\n7,gaze,stare,must,1\n").must == LINKS.must


def test_columns_under_other_names_are_given_roles():
    text = "eka,laji,toka\ngaze,must,stare\ncharge,cannot,null\n"
    assert read_links(text, roles={"eka": "verb", "toka": "verb"}) == LINKS


@given(
    st.lists(
        st.text("ab;,=:#'\"- é", min_size=1).map(lambda text: text.strip() + "x"),
        min_size=7,
        max_size=7,
        unique=True,
    )
)
def test_exported_links_read_back(verbs):
    links = Constraints(must=[verbs[:2]], cannot=[verbs[2:4]], locked=[verbs[4:6], verbs[6:]])
    assert read_links(csv_bytes(links_table(links))) == links


def test_the_kind_of_link_is_not_picked_among_columns_that_disagree():
    text = b"source,target,rater,verdict\ngaze,stare,1,must\ngaze,put,1,cannot\n"
    with pytest.raises(Ambiguous, match="'rater'.*'verdict'"):
        read_links(text)
    assert read_links(text, roles={"verdict": "link"}).cannot == (("gaze", "put"),)
    with pytest.raises(ValueError, match="'distance', 1 or yes could mean either"):
        read_links(b"verb1,verb2,distance\ngaze,stare,0\ngaze,put,1\n")


@pytest.mark.parametrize(
    "head, line", [("", "a{0} = b{0}"), ("verb1,verb2,link", "a{0},b{0},must")]
)
def test_one_link_past_the_limit_is_refused(head, line, monkeypatch):
    monkeypatch.setattr("verbclust_lab.io.classes.links.MAX_LINKS", 50)
    lines = [head, *map(line.format, range(51))]
    assert len(read_links("\n".join(lines[:-1]))) == 50
    with pytest.raises(ValueError, match="limit of 50 links"):
        read_links("\n".join(lines))
