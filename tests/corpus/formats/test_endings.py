import gzip
import shutil

import pytest

import verbclust_lab as vc
from tests.corpus.formats.reading import CASES, frames, saved, texts
from tests.corpus.notation import PUT, SLEEP, conllu
from verbclust_lab.corpus.formats.endings import checked

BRACKETS = "( (S (NP (NNP Ann))\n  (VP (VBD mended) (NP (DT the) (NN rope)))))"
SUBTITLES = "1\n00:00:01,000 --> 00:00:02,000\nAnn mended the rope.\n"


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.mrg", BRACKETS, "bracketed trees"),
        ("a.txt", BRACKETS, "bracketed trees"),
        ("a.srt", SUBTITLES, "subtitles"),
        ("a", SUBTITLES, "subtitles"),
        ("a.txt", r"{\rtf1 Ann mended it.}", "RTF"),
        ("a.txt", '{"text": "Ann mended it."}', "JSON"),
        ("ca01", "The/at jury/nn said/vbd it/pps did/dod find/vb that/cs many/ap ./.", "word/TAG"),
        ("a.txt", "Ann_NP mended_VVD it_PP ._SENT\n" * 3, "word/TAG"),
        ("a.txt", "id\ttext\tlabel\n1\tAnn left.\tlike\n2\tWe sang.\tlike\n", "a table"),
        ("a.txt", "<#1> <$A> I mended <,> the net\n", "ICE"),
        ("a.txt", "<p>Ann mended it.</p>", "HTML.*format='html'"),
        ("a.txt", "tei.xml", "XML.*format='tei'"),
        ("a.txt", "vertical.vrt", "vertical"),
        ("a.txt", "chat.cha", "CHAT"),
        ("a.txt", "elan.eaf", "ELAN"),
        ("a.txt", "udpipe_table.csv", "table of tokens"),
        ("a.txt", "letter.pdf", "PDF"),
        ("a.txt", "conll2009.conll", "CoNLL-2009"),
        ("a.odt", "letter.docx", "OpenDocument"),
        ("a.story", "Ann mended it.", r"\.story.*format='text'"),
        ("a.xml", "<corpus><s>Ann mended it.</s></corpus>", "XML, but not TEI"),
        ("a.csv", "verb,NP\nmend,1\n", "not udpipe's table"),
        ("a.docx", "Ann mended it.", "no Word document"),
        ("a.pdf", "%PDF-1.4 cut", "PDF that cannot be read"),
        ("a.cha", "Ann mended it.", "CHAT"),
        ("a.eaf", "tei.xml", "not ELAN"),
    ],
)
def test_nothing_else_is_parsed_as_prose(tmp_path, name, content, named):
    case = CASES / content if " " not in content and "\n" not in content else None
    with pytest.raises(ValueError, match=f"{name}.*{named}"):
        texts(saved(tmp_path / name, case.read_bytes() if case else content))


def test_format_overrules_the_ending(tmp_path):
    file = saved(tmp_path / "a.dat", (CASES / "vertical.vrt").read_bytes())
    for path, format in ((file, "vertical"), (tmp_path, ".vrt")):
        assert texts(path, format=checked(format))[0].startswith("The f")
    assert frames(vc.extract(saved(tmp_path / "b.xml", conllu(SLEEP)), format="CoNLL-U").uses)
    with pytest.raises(ValueError, match="format must be one of conllu"):
        vc.extract(file, format="penn")


@pytest.mark.parametrize("given", ["folder", "zip", "xztar", "each file"])
def test_a_release_of_ud_is_counted_once(tmp_path, given):
    folder = tmp_path / "UD_English-Toy"
    for name in ("en_toy-ud-test.conllu", "not-to-release/sources/a.conllu"):
        saved(folder / name, conllu(SLEEP))
    for name in ("en_toy-ud-test.txt", "README.md", "stats.xml", "eval.log"):
        saved(folder / name, "The children slept.")
    paths = {"folder": folder, "each file": sorted(folder.iterdir())}
    path = paths.get(given) or shutil.make_archive(tmp_path / "ud", given, tmp_path, folder.name)
    uses = vc.extract(path, model="no_such_model").uses
    assert len(uses) == 1
    assert "not-to-release/" in " ".join(uses.notes) and "bare text" in " ".join(uses.notes)


@pytest.mark.parametrize("kind", ["zip", "gztar", "gz"])
def test_an_archive_beside_its_unpacked_copy_is_counted_once(tmp_path, kind):
    file = saved(tmp_path / "texts" / "a.conllu", conllu(SLEEP))
    if kind == "gz":
        saved(tmp_path / "a.conllu.gz", gzip.compress(file.read_bytes()))
    else:
        shutil.make_archive(tmp_path / "release", kind, file.parent)
    for given in (tmp_path, sorted(tmp_path.iterdir())):
        uses = vc.extract(given).uses
        assert len(uses) == 1 and "unpacked copy" in uses.notes[-1]
    saved(file, conllu(PUT))
    assert vc.extract(tmp_path).verbs.verbs == ["put", "sleep"]


def test_a_folder_names_what_it_skips(tmp_path):
    for name, content in {"a.srt": SUBTITLES, "b.xml": "<a/>", "c.csv": "verb,NP\n"}.items():
        saved(tmp_path / name, content)
    with pytest.raises(ValueError, match="subtitles.*'a.srt'.*'b.xml', 'c.csv'"):
        vc.extract(tmp_path)


@pytest.mark.parametrize("name", ["README_en.txt", "00README", "LICENSE-CC-BY.txt", "a.html"])
def test_what_describes_or_repeats_a_treebank_is_not_parsed(tmp_path, name):
    saved(tmp_path / "a.conllu", conllu(SLEEP))
    saved(tmp_path / name, "Please cite this corpus.")
    uses = vc.extract(tmp_path, model="no_such_model").uses
    assert len(uses) == 1 and name in uses.notes[-1]
