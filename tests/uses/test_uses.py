import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verbclust_lab as vc
from tests.corpus.notation import PUT, SLEEP, conllu, features
from tests.corpus.notation import uses as occurrences
from tests.uses.corpora import BREAK, SENTENCES, attached, document, write_corpus
from verbclust_lab.corpus.formats import conllu as conllu_format
from verbclust_lab.uses.store import Vectors
from verbclust_lab.uses.table import uses_of


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    return vc.extract(write_corpus(tmp_path_factory.mktemp("corpus"))).uses


def cells(data):
    counts = data.to_frame().stack()
    return counts[counts > 0].astype(int).to_dict()


def test_a_use_has_its_place_in_the_corpus(uses):
    table = uses.to_frame()
    assert table.columns.tolist() == [
        "use",
        "verb",
        "document",
        "sentence",
        "token",
        "frame",
        "text",
    ]
    assert table.iloc[1].tolist() == [
        2,
        "break",
        "diary",
        "diary-3",
        3,
        "NP",
        "A boy broke the cup",
    ]
    assert table["use"].tolist() == list(range(1, len(uses) + 1))
    assert repr(uses) == "corpus: 8 uses of 6 verbs in 2 documents"
    assert uses.verbs().uses is uses
    last = uses.select("put").arguments.iloc[-1]
    assert last[["use", "slot", "marker", "head", "token"]].tolist() == [1, "obl", "on", "table", 7]


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(SENTENCES), max_size=6), min_size=1, max_size=3),
    st.integers(1, 2),
    st.sampled_from(["frame", "lemma"]),
)
@pytest.mark.slow
def test_every_count_is_the_number_of_its_lines(tmp_path_factory, documents, least, particles):
    documents[0] = [BREAK, BREAK, *documents[0]]
    text = "".join(document(f"d{at}", *trees) for at, trees in enumerate(documents) if trees)
    path = write_corpus(tmp_path_factory.mktemp("random"), text)
    found = vc.extract(path, min_count=least, particles=particles)
    for uses in (found.uses, found.uses.select(documents="d0")):
        data, table = uses.verbs(), uses.to_frame()
        for (verb, feature), count in cells(data).items():
            assert len(uses.select(verb=verb, feature=feature)) == count
        assert cells(data.select(family="frame")) == table.value_counts(["verb", "frame"]).to_dict()
        verb_of_use = table.set_index("use")["verb"]
        assert verb_of_use[uses.instances["instance"]].tolist() == uses.instances["verb"].tolist()
        for verb, examples in data.examples.items():
            assert set(examples) <= set(table["text"][table["verb"] == verb])
    if particles == "frame":
        plain = Counter(
            (use.verb, name)
            for trees in documents
            for tree in trees
            for use in occurrences(tree)
            for name in set(features(use))
        )
        assert cells(found.verbs) == {k: n for k, n in plain.items() if k[0] in found.verbs.verbs}


def test_an_attributive_participle_is_no_use_but_is_a_line_of_its_features(uses):
    assert len(uses.select("break")) == 2
    lines = uses.select("break", "head:obj=cup")
    assert lines.to_frame()["frame"].tolist() == ["NP", "ATTRIBUTIVE", "NP"]
    assert len(lines.select(documents="diary")) == 2


def test_select_takes_one_value_or_any_of_several(uses):
    assert len(uses.select(verb=["give", "put"])) == 3
    assert len(uses.select(feature=["INTRANS", "NP-NP"])) == 3
    assert len(uses.select(documents="corpus.conllu")) == 8
    assert len(uses.select(genre="private")) == len(uses.select(metadata={"year": 1850})) == 3
    assert uses.select(use=np.array([3, 1])).to_frame()["use"].tolist() == [1, 3]
    nothing = uses.select("put", year=[1900])
    assert (len(nothing), len(nothing.to_frame()), len(nothing.instances)) == (0, 0, 0)
    assert len(uses.select(verb=[])) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda u: u.select("brake"), "Unknown verb 'brake'.*break"),
        (lambda u: u.select(feature="NP-PP(no)"), r"NP-PP\(on\)"),
        (lambda u: u.select(documents=["diary", "dairy"]), "Unknown document 'dairy'"),
        (lambda u: u.select(genra="x"), "no metadata called 'genra'.*genre"),
        (lambda u: u.select(genre="x"), "private.*public"),
        (lambda u: u.select(use=0), "from 1 to"),
        (lambda u: u.verbs(3), "the commonest has 2"),
        (lambda u: u.verbs(by="sense"), r"senses\(\) first"),
        (lambda u: u.reframe(particle="lemma"), "particles"),
    ],
)
def test_a_slip_is_named(uses, call, message):
    with pytest.raises(ValueError, match=message):
        call(uses)


def test_reframing_gives_what_extracting_gives(tmp_path):
    path = write_corpus(tmp_path)
    reframed = vc.extract(path, min_count=2, particles="lemma").uses.reframe(particles="frame")
    assert cells(reframed.verbs()) == cells(vc.extract(path, min_count=2).verbs)
    assert reframed.verbs().verbs == ["break", "give"]


def test_documents_and_numbers_run_on_across_pieces_and_stay_apart(tmp_path, monkeypatch, uses):
    monkeypatch.setattr(conllu_format, "BATCH_CHARACTERS", 100)
    write_corpus(tmp_path / "a")
    pd.testing.assert_frame_equal(vc.extract(tmp_path, jobs=1).uses.to_frame(), uses.to_frame())
    write_corpus(tmp_path / "b", document("news", PUT))
    write_corpus(tmp_path / "c", conllu(PUT, SLEEP) + "# newdoc\n" + conllu(PUT))
    table = vc.extract(tmp_path, jobs=1).uses.to_frame()
    assert table[["document", "sentence"]].tail(5).to_numpy().tolist() == [
        ["a/corpus.conllu: news", "news-5"],
        ["b/corpus.conllu: news", "news-1"],
        ["c/corpus.conllu #1", "1"],
        ["c/corpus.conllu #1", "2"],
        ["c/corpus.conllu #2", "3"],
    ]


def test_a_table_describes_documents_by_their_id_or_their_file(tmp_path):
    folder = write_corpus(tmp_path / "in").parent
    write_corpus(folder, conllu(SLEEP), "letter.conllu")
    typed = (
        "\ufeffMy corpus\r\n\r\nAuthor;File;year\r\nAda;letter;1901\r\nBo;news;\r\nCy;lost;1\r\n"
    )
    frame = pd.DataFrame({"Author": ["Ada", "Bo", "Cy"], "year": [1901, None, 1]})
    frame.index = ["letter.conllu", "news", "lost"]
    for table in (write_corpus(tmp_path, typed, "facts.csv"), frame):
        uses = vc.extract(folder, metadata=table, jobs=1).uses
        assert uses.documents["year"].tolist() == ["1850", "1900", "1901"]
        assert uses.select(Author="Ada").to_frame()["verb"].tolist() == ["sleep"]
        assert "not read: 'lost'" in uses.notes[-2] and "'diary'" in uses.notes[-1]
    with pytest.raises(ValueError, match="the documents are called 'diary'"):
        vc.extract(folder, metadata=frame.tail(1), jobs=1)
    with pytest.raises(ValueError, match="line 2 has 4 cells.*Put quotes"):
        vc.extract(folder, metadata=b"file,author,year\nletter,Day, Ada,1901\nnews,Bo,1900\n")


def test_vectors_and_senses_follow_a_selection(uses):
    labels = [None] * len(uses._store)
    labels[4:6] = ["give: a thing", "give: up"]
    vectors = Vectors(np.array([1, 4, 5, 6]), np.eye(4, dtype=np.float16), "a model")
    rich = attached(uses, vectors=vectors, senses=pd.Categorical(labels)).select(["give", "break"])
    assert rich.verbs().vectors.loc["give"].tolist() == [0, 0.5, 0.5, 0]
    assert rich.verbs(by="sense").verbs == ["break", "give: a thing", "give: up"]
    assert rich.select("give: up").to_frame()["frame"].tolist() == ["PRT(up)-NP"]


def test_instances_lead_back_to_their_uses_until_they_are_renumbered(uses, tmp_path):
    table = uses.instances
    assert uses_of(table[table["verb"] == "give"].copy()) is uses
    assert uses_of(table.assign(instance=table["instance"][::-1].to_numpy())) is None
    table.to_parquet(tmp_path / "instances.parquet")
    assert uses_of(pickle.loads(pickle.dumps(table))) is None
