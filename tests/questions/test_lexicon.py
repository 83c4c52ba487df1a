from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import verbclust_lab as vc
from verbclust_lab.questions.lexicon import lexicon_bytes

VILLAGE = Path(__file__).parents[2] / "notebooks/samples/village.conllu"
TABLE = pd.DataFrame([[9, 1], [10, 30], [0, 5]], ["créer", "pick up", "gaze"], ["NP", "PP"])


def named(*classes):
    return pd.DataFrame(classes, columns=["name", "note", "verbs"])


@pytest.mark.parametrize("kind", ["xlsx", "xml", "zip", "mine-1.xml"])
def test_a_lexicon_reads_back_as_gold_classes(kind):
    classes = named(
        ("=<make> & do", "a\x07note", ["créer", "pick up"]),
        ("9.10", "", ["gaze", "absent", "run (a (b))", "pick up"]),
        ("", "only a note", ["gaze"]),
    )
    gold = vc.read_gold(lexicon_bytes(vc.VerbData(TABLE), classes, kind))
    assert {verb: set(names) for verb, names in gold.items()} == {
        "créer": {"=<make> & do"},
        "pick up": {"=<make> & do", "9.10"},
        "gaze": {"9.10"},
        "absent": {"9.10"},
        "run (a (b))": {"9.10"},
    }


def test_each_member_weighs_alike_in_a_frames_share():
    content = lexicon_bytes(vc.VerbData(TABLE), named(("make", "", ["créer", "pick up"])), "xlsx")
    frames = pd.read_excel(BytesIO(content), "frames")
    assert frames.iloc[:, 1:4].to_numpy().tolist() == [["NP", 0.575, 19], ["PP", 0.425, 31]]


def test_examples_are_sentences_of_the_members_in_that_frame():
    uses = vc.extract(VILLAGE).uses
    table = uses.to_frame()
    verbs = list(table["verb"].value_counts().index[:3])
    root = ElementTree.fromstring(lexicon_bytes(uses.verbs(), named(("c", "", verbs)), "xml"))
    assert len(frames := root.findall("VNCLASS/FRAMES/FRAME")) > 1
    for frame in frames:
        described = frame.find("DESCRIPTION").attrib
        own = table[table["verb"].isin(verbs) & (table["frame"] == described["primary"])]
        examples = [example.text for example in frame.iter("EXAMPLE")]
        assert examples and set(examples) <= set(own["text"]) and int(described["uses"]) == len(own)


def test_there_must_be_a_named_class():
    with pytest.raises(ValueError, match="Name one first"):
        lexicon_bytes(vc.VerbData(TABLE), named(), "xml")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "root", "ids"),
    [
        ("mine.zip", "mine.zip/verbnet/", ["Creer_faire-1", "class-2"]),
        ("mine-7.1.xml", "", ["Creer_faire-7.1-1", "class-7.1-2", "mine-7.1"]),
    ],
)
def test_nltk_reads_the_verbnet_exports(tmp_path, monkeypatch, file, root, ids):
    import nltk

    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    analysis = vc.Analysis(TABLE.rename({"gaze": "gaze (at)"}))
    analysis.annotate(["créer", "pick up"], name="Créer; faire 2", note="a note")
    analysis.annotate(["gaze (at)"], name="看")
    analysis.export_lexicon(tmp_path / file)
    verbnet = nltk.corpus.reader.VerbnetCorpusReader(f"{tmp_path}/{root}", r".*\.xml")
    assert verbnet.classids() == ids
    assert verbnet.lemmas() == ["créer", "gaze", "pick up"]
    assert verbnet.classids(lemma="gaze") == [ids[1]]
    frames = verbnet.frames(verbnet.shortid(ids[0]))
    assert [frame["description"]["primary"] for frame in frames] == ["NP", "PP"]
    assert "pick up" in "".join(map(verbnet.pprint, ids))
