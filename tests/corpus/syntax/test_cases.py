"""Small inputs, each written after a fault seen on a real treebank."""

import os
from pathlib import Path

import pytest

import verbclust_lab as vc
from tests.corpus.notation import conllu

CASES = Path(__file__).parents[1] / "cases"
# Each use as its verb, its frame, and the slot of each argument that is a common noun.
READINGS = {
    "agent_plain_obl_en": ["break NP subj=boy obj=cup"],
    "bare_obl_zh": ["住 OBL"],
    "clitic_it": ["pentire REFL"],
    "compound_verb": ["먹다 NP obj=사과", "시작하다 INTRANS"],
    "dative_de": [
        "helfen NP(Dat) iobj=kind",
        "danken NP(Dat) iobj=kind",
        "folgen NP(Dat) iobj=kind",
        "sehen NP obj=kind",
    ],
    "de_es_gibt": ["geben CL(es)-NP obj=fähre", "geben NP subj=kuh obj=milch"],
    "deponent_el": ["επισκέπτομαι NP subj=υπουργός obj=νησί", "έρχομαι INTRANS subj=γιατρός"],
    "es_se": ["quejar REFL subj=vecino", "dormir REFL subj=niña", "dormir INTRANS subj=gato"],
    "eu_participle": ["konpondu NP subj=arrantzale obj=sare", "nahi ukan INF"],
    "ga_verbal_noun": ["bí INF subj=fear", "deisiú NP subj=fear obj=bád"],
    "he_demonstrative": ["טיפל PP(ב) subj=רופא ב=ילד", "טיפל PP(ב) subj=אחות ב=תינוק"],
    "it_pronoun_case": ["dipendere PP(da)", "dipendere PP(da) subj=raccolto da=pioggia"],
    "it_reported": ["dire QUOTE subj=ragazzo", "dire QUOTE subj=donna"],
    "ko_compound": [
        "수리하다 NP subj=동생 obj=그물",
        "수리하다 NP subj=형 obj=배",
        "이다 PRED subj=형",
    ],
    "korean": ["가다 PP(에) 에=학교"] * 2,
    "lemma_marks": ["netejar NP obj=forn", "instal·lar NP obj=forn", "esilämmittää NP obj=forn"],
    "light_verb_tr": ["kontrol et NP obj=otobüs"],
    "passive_ja": ["読む NP obj=本"],
    "pl_iobj": ["mieć NP subj=sąsiad obj=łódka", "malować NP subj=sąsiad obj=łódka"],
    "plus_columns": ["mend NP obj=net"],
    "reflexive_de": ["freuen REFL"],
    "reflexive_passive_cs": ["stavět NP obj=dům"],
    "separable_de": ["aufhören INTRANS"] * 2,
    "spacy_newline": ["mend NP obj=net"],
    "sud_labels": ["ranger NP-PP(dans) obj=tasse dans=placard"],
    "sv_nominative": ["vänta PP(på) subj=flicka på=färja", "vänta PP(på) subj=pojke"],
    "tiger_de": ["geben NP-NP(Dat) subj=mann iobj=kind obj=buch"],
    "tr_noun_heads": ["tamir et NP subj=usta obj=çatı", "uyu INTRANS subj=çocuk"],
    "ud1_en": [
        "break NP subj=boy obj=cup",
        "leave INTRANS because_of=rain",
        "fail INTRANS due_to=rain",
    ],
    "wh_cs": ["vědět WH", "přijít INTRANS"],
}
PASSIVE = {"agent_plain_obl_en", "passive_ja", "reflexive_passive_cs", "ud1_en"}


def readings(uses):
    found = []
    for use in uses.to_frame().itertuples():
        arguments = uses._store.arguments_of([use.use - 1]).itertuples()
        slots = [f"{a.marker or a.slot}={a.head}" for a in arguments if a.head]
        found.append(" ".join([use.verb, use.frame, *slots]))
    return found


@pytest.mark.parametrize("case", READINGS)
def test_a_treebank_is_read_as_its_linguists_would(case):
    (path,) = CASES.glob(f"{case}[.-]*")
    found = vc.extract(path, progress=False)
    assert readings(found.uses) == READINGS[case]
    assert ("form:passive" in found.verbs.features) == (case in PASSIVE)


def test_another_scheme_is_refused_by_name(tmp_path):
    prague = "Pes/NOUN/Sb/2 spí=spát/VERB/Pred/0 v/ADP/AuxP/2 boudě/NOUN/Adv/3"
    (tmp_path / "a.conllu").write_text(conllu(prague), encoding="utf-8")
    with pytest.raises(ValueError, match="a.conllu has the labels .* Prague"):
        vc.extract(tmp_path / "a.conllu")


@pytest.fixture
def parse(tmp_path):
    model = os.environ.get("VERBCLUST_TEST_MODEL")
    if not model:
        pytest.skip("VERBCLUST_TEST_MODEL names no spaCy model.")
    return lambda case: vc.extract(CASES / case, model=model, cache=tmp_path, progress=False).uses


@pytest.mark.slow
def test_a_hyphenated_verb_is_one_verb(parse):
    verbs = parse("hyphen_verbs.txt").to_frame()["verb"].tolist()
    assert verbs == ["re-read", "co-write", "re-examine", "pre-empt", "cross-examine"]


@pytest.mark.slow
def test_a_clitic_with_a_curly_apostrophe_is_an_auxiliary(parse):
    uses = parse("curly_clitics.txt")
    for form, verbs in (("progressive", ["leave", "sing", "write"]), ("perfect", ["eat"])):
        assert uses.select(feature=f"form:{form}").to_frame()["verb"].tolist() == verbs


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "model", "expected"),
    [
        ("german.txt", "de_core_news_md", "reparieren NP; helfen NP(Dat); warten PP(auf+Acc)"),
        (
            "enclitics_it.txt",
            "it_core_news_md",
            "aprire NP; chiudere NP; riuscire INF; aprire NP; alzare REFL; dipendere PP(da); "
            "dipendere PP(da)",
        ),
    ],
    ids=["german", "italian"],
)
def test_text_in_another_language(tmp_path, case, model, expected):
    english = Path(os.environ.get("VERBCLUST_TEST_MODEL", ".")).resolve()
    # conda keeps each model in a folder named after its version, inside its package's.
    folders = [*english.parent.glob(model), *english.parent.parent.glob(f"{model}/{model}-*")]
    if not (folder := next(iter(folders), None)):
        pytest.skip(f"{model} is not beside VERBCLUST_TEST_MODEL.")
    table = vc.extract(CASES / case, model=folder, cache=tmp_path, progress=False).uses.to_frame()
    assert "; ".join(table["verb"] + " " + table["frame"]) == expected


def test_forms_that_stand_in_for_some_lemmas_are_counted():
    notes = vc.extract(CASES / "pt_some_lemmas-ud-test.conllu").uses.notes
    assert "Found no lemmas for 2 of 3 verbs: word forms stand in." in notes
