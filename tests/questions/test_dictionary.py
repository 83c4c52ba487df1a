import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis
from tests.uses.sense_corpus import extracted

VILLAGE = Path(__file__).parents[2] / "notebooks/samples/village.conllu"
TEI, XML = {"": "http://www.tei-c.org/ns/1.0"}, "{http://www.w3.org/XML/1998/namespace}"
# What Lex-0's specification requires of the elements that we write: a pattern for the children,
# and one for each required attribute. Where it allows more, only what we use is listed.
LEX0 = {
    "TEI": ("teiHeader text ", {"type": "lex-0"}),
    "teiHeader": ("fileDesc profileDesc ", {}),
    "fileDesc": ("titleStmt publicationStmt ", {}),
    "titleStmt": ("(title )+", {}),
    "publicationStmt": ("(publisher )+availability ", {}),
    "availability": ("(licence )+", {}),
    "profileDesc": ("langUsage ", {}),
    "langUsage": ("(language )+", {}),
    "language": ("", {"ident": "[a-z]{2,3}", "role": "objectLanguage|workingLanguage"}),
    "text": ("body ", {}),
    "body": ("(entry )+", {}),
    "entry": ("((form|gramGrp|sense) )+", {"id": r"[a-z]\S*", "lang": ".+", "type": "mainEntry"}),
    "form": ("(orth )+", {}),
    "sense": ("((lbl|usg|note|gramGrp|cit) )*", {"id": r"[a-z]\S*"}),
    "gramGrp": ("((gram|usg) )*", {}),
    "gram": ("", {"type": "pos|valency"}),
    "usg": ("", {"type": "frequency|hint"}),
    "cit": ("((quote|bibl|gramGrp|note) )+", {"type": "example"}),
} | dict.fromkeys(
    ["title", "publisher", "licence", "orth", "lbl", "note", "quote", "bibl"], ("", {})
)


def both(study, folder):
    record = json.loads(study.export_lexicon(folder / "verbs.json").read_text("utf-8"))
    root = ElementTree.parse(study.export_lexicon(folder / "verbs.tei.xml")).getroot()
    for element in root.iter():
        tag, *inside = (each.tag.removeprefix(f"{{{TEI['']}}}") for each in (element, *element))
        children, required = LEX0[tag]
        assert re.fullmatch(children, "".join(f"{child} " for child in inside)), tag
        attributes = {name.removeprefix(XML): value for name, value in element.items()}
        assert all(re.fullmatch(required[name], attributes[name]) for name in required), tag
    return record, root


@pytest.mark.slow
def test_every_figure_and_example_is_the_corpuss_own(tmp_path):
    uses = vc.extract(VILLAGE).uses
    table, arguments = uses.to_frame(), uses.arguments
    verbs = table["verb"].value_counts().index[:4].tolist()
    record, root = both(vc.Analysis(uses.verbs().select(verbs)), tmp_path)
    assert [entry["lemma"] for entry in record["entries"]] == sorted(verbs)
    for entry, element in zip(record["entries"], root.iterfind(".//entry", TEI), strict=True):
        (sense,), own = entry["senses"], table[table["verb"] == entry["lemma"]]
        assert sense["uses"] == len(own) and sense["examples"] and sense["arguments"]
        assert all(f["uses"] == (own["frame"] == f["frame"]).sum() for f in sense["frames"])
        for example in sense["examples"]:
            lines = own[(own["text"] == example["text"]) & (own["frame"] == example["frame"])]
            assert any(example["source"].endswith(sentence) for sentence in lines["sentence"])
        heads = arguments[arguments["use"].isin(own["use"])]["head"].tolist()
        assert all(head in heads for slot in sense["arguments"].values() for head in slot["heads"])
        assert element.get(f"{XML}lang") == "en"
        assert element.findtext("form[@type='lemma']/orth", namespaces=TEI) == entry["lemma"]
        quotes = [quote.text for quote in element.iterfind("sense/cit[@type='example']/quote", TEI)]
        assert quotes == [example["text"] for example in sense["examples"]]


@pytest.mark.slow
def test_senses_stand_under_their_lemma_each_with_its_class(tmp_path):
    senses = vc.load_uses("levin17").select(verb=["look", "walk"]).senses().verbs(by="sense")
    study = vc.Analysis(senses)
    look = [row for row in senses.verbs if row.startswith("look")]
    study.annotate(look[-1:], name="<going> & co")
    record, root = both(study, tmp_path)
    assert [entry["lemma"] for entry in record["entries"]] == ["look", "walk"]
    classes = {sense["sense"]: sense["classes"] for sense in record["entries"][0]["senses"]}
    assert classes == {row: ["<going> & co"] * (row == look[-1]) for row in look} and len(look) > 1
    assert record["examples_are_skeletons"] and root.get("type") == "lex-0"
    assert [usg.text for usg in root.iterfind(".//usg[@subtype='class']", TEI)] == ["<going> & co"]
    ids = [e.attrib[f"{XML}id"] for t in ("entry", "sense") for e in root.iterfind(f".//{t}", TEI)]
    assert len({*ids}) == len(ids) == 2 + len(senses)


def test_a_sense_too_rare_for_a_row_is_in_the_dictionary(tmp_path):
    uses = extracted(tmp_path)
    study = vc.Analysis(uses.select("sleep").verbs())
    study.teach_senses(dict(zip(uses.select("sleep").ids, "aab", strict=True)))
    for by in ("verb", "sense"):
        study.rows_by(by)
        (entry,) = both(study, tmp_path)[0]["entries"]
        senses = {sense["sense"]: sense["uses"] for sense in entry["senses"]}
        assert senses == {"sleep (a)": 2, "sleep (b)": 1}


def test_a_taught_sense_is_illustrated_by_its_labelled_lines_and_by_no_guess(tmp_path):
    uses = extracted(tmp_path).select("run")
    study, lines = vc.Analysis(uses.verbs()), uses.to_frame().iloc[[0, -1]]
    study.teach_senses(dict(zip(lines["use"], "ab", strict=True)))
    (entry,) = both(study, tmp_path)[0]["entries"]
    shown = {s["sense"]: [each["text"] for each in s["examples"]] for s in entry["senses"]}
    assert shown == {"run (a)": [lines["text"].iloc[0]], "run (b)": [lines["text"].iloc[1]]}


def test_a_table_with_no_corpus_or_no_counts_makes_a_dictionary(tmp_path):
    record, root = both(analysis(), tmp_path)
    entries = {entry["lemma"]: entry["senses"][0] for entry in record["entries"]}
    assert entries["gaze"]["examples"][0]["text"] == "She <i>gazed</i> at it."
    assert "<b>x</b>" in root.itertext() and record["language"] == "und"
    rated = vc.VerbData(vectors=pd.DataFrame({"a": [1.0, 2.0]}, ["go\x07", "say"]))
    assert len(both(vc.Analysis(rated), tmp_path)[1].findall(".//entry", TEI)) == 2
    with pytest.raises(ValueError, match=r"\.tei\.xml"):
        analysis().export_lexicon(tmp_path / "verbs.txt")
