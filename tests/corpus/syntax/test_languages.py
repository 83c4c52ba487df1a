from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verbclust_lab as vc
from tests.corpus.notation import PUT, conllu, frame, parsed_uses, uses
from tests.corpus.syntax.test_occurrences import any_tree, summary
from verbclust_lab.corpus.formats.conllu import Batch
from verbclust_lab.corpus.parser.pipelines import pipeline_trees
from verbclust_lab.corpus.roles.noun_classes import induced
from verbclust_lab.corpus.syntax import clauses
from verbclust_lab.corpus.syntax.occurrences import occurrences
from verbclust_lab.corpus.trees import languages

# The language, the expected reading, and the sentence.
READINGS = {
    "a passive by morphology, with an agent by its postposition": (
        "tr",
        "aç NP subj=çocuk obj=kapı",
        "kapı/NOUN:Case=Nom/nsubj/4 çocuk/NOUN/obl/4 tarafından/ADP/case/2 "
        "açıldı=aç/VERB:Voice=Pass/root/0",
    ),
    "an instrumental agent": (
        "ru",
        "строить NP subj=рабочий obj=дом",
        "дом/NOUN/nsubj:pass/2 строится=строить/VERB/root/0 "
        "рабочим=рабочий/NOUN:Animacy=Anim|Case=Ins/obl/2",
    ),
    "an instrument is no agent": (
        "ru",
        "резать NP-NP(Ins) obj=хлеб Ins=нож",
        "хлеб/NOUN/nsubj:pass/2 режется=резать/VERB/root/0 ножом=нож/NOUN:Case=Ins/obl/2",
    ),
    "a deponent of a language with no rows": (
        "xx",
        "loquor INTRANS subj=rex",
        "rex/NOUN/nsubj/2 loquitur=loquor/VERB:Voice=Pass/root/0",
    ),
    "an impersonal passive with a partitive": (
        "fi",
        "lukea NP(Par) obj=kirja",
        "kirjaa=kirja/NOUN:Case=Par/obj/2 luetaan=lukea/VERB:Voice=Pass/root/0",
    ),
    "a total object": (
        "fi",
        "lukea NP subj=PERSONAL_PRONOUN obj=kirja",
        "luin=lukea/VERB:Person=1/root/0 kirjan=kirja/NOUN:Case=Gen/obj/1",
    ),
    "an agent participle": (
        "fi",
        "maalata NP subj=isä obj=talo",
        "isän=isä/NOUN:Case=Gen/nsubj/2 maalaama=maalata/VERB:PartForm=Agt/acl/3 talo/NOUN/root/0",
    ),
    "an impersonal passive": (
        "de",
        "tanzen INTRANS",
        "hier/ADV/advmod/3 wird/AUX/aux:pass/3 getanzt=tanzen/VERB/root/0",
    ),
    "a passive that drops its subject": (
        "es",
        "vender NP obj=NOUN",
        "fue/AUX/aux:pass/2 vendido=vender/VERB/root/0",
    ),
    "a dative subject": (
        "is",
        "líka SUBJ(Dat)-NP subj=barn obj=bók",
        "barni=barn/NOUN:Case=Dat/nsubj/2 líkar=líka/VERB/root/0 bók/NOUN:Case=Nom/obj/2",
    ),
    "case from the determiner": (
        "de",
        "helfen NP(Dat) iobj=kind",
        "hilf=helfen/VERB/root/0 dem/DET:Case=Dat/det/3 Kind/NOUN/obj/1",
    ),
    "the one case that a preposition governs": (
        "de",
        "reden PP(mit+Dat) mit+Dat=NAME",
        "rede=reden/VERB/root/0 mit/ADP/case/3 Anna/PROPN/obl/1",
    ),
    "a preposition of two cases gets neither by guess": (
        "de",
        "warten PP(auf) auf=NAME",
        "warte=warten/VERB/root/0 auf/ADP/case/3 Anna/PROPN/obl/1",
    ),
    "a pronoun's case in a language with no rows": (
        "gl",
        "depender PP(de) de=PRONOUN",
        "depende=depender/VERB/root/0 de/ADP/case/3 el/PRON:Case=Acc/obl/1",
    ),
    "a noun's case in a language with no rows": (
        "be",
        "жыць PP(у+Loc) у+Loc=горад",
        "жыве=жыць/VERB/root/0 у/ADP/case/3 горадзе=горад/NOUN:Case=Loc/obl/1",
    ),
    "a phrase of time, and one that no verb selects": (
        "de",
        "fahren INTRANS in=mai trotz=sturm",
        "fährt=fahren/VERB/root/0 in/ADP/case/3 Mai/NOUN/obl/1 trotz/ADP/case/5 Sturm/NOUN/obl/1",
    ),
    "a numeral that governs the genitive": (
        "cs",
        "vidět NP obj=muž",
        "vidí=vidět/VERB/root/0 pět/NUM:Case=Acc/nummod:gov/3 mužů=muž/NOUN:Case=Gen/obj/1",
    ),
    "a marked object": (
        "es",
        "ver NP obj=niño",
        "ve=ver/VERB/root/0 a/ADP/case/3 niño/NOUN/obj/1",
    ),
    "a dative clitic": (
        "fr",
        "parler PP(à) à=PRONOUN",
        "lui/PRON/iobj/2 parle=parler/VERB/root/0",
    ),
    "the same dative as a phrase": (
        "fr",
        "parler PP(à) à=chat",
        "parle=parler/VERB/root/0 à/ADP/case/3 chat/NOUN/obl:arg/1",
    ),
    "a topic particle": (
        "ja",
        "行く PP(へ) subj=犬 へ=町",
        "犬/NOUN/nsubj/6 も/ADP/case/1 町/NOUN/obl/6 へ/ADP/case/3 は/ADP/case/3 行く/VERB/root/0",
    ),
    "an ergative": (
        "hi",
        "काम करना INTRANS subj=लड़का",
        "लड़के=लड़का/NOUN:Case=Acc/nsubj/4 ने/ADP/case/1 काम/NOUN/compound/4 किया=करना/VERB/root/0",
    ),
    "a light verb after which its noun stands": (
        "tr",
        "yardım et INTRANS",
        "etti=et/VERB/root/0 yardım/NOUN/compound:lvc/1",
    ),
    "a light verb that hangs from its noun": (
        "fa",
        "اعلام کرد NP obj=خبر",
        "خبر/NOUN/nsubj/2 اعلام/NOUN/root/0 شد=کرد#کن/VERB/compound/2",
    ),
    "a reflexive of the first person": (
        "de",
        "freuen REFL subj=PERSONAL_PRONOUN",
        "ich/PRON:Number=Sing|Person=1/nsubj/2 freue=freuen/VERB/root/0 "
        "mich/PRON:Case=Acc|Number=Sing|Person=1/obj/2",
    ),
    "an impersonal reflexive": (
        "pl",
        "czytać NP obj=książka",
        "czyta=czytać/VERB/root/0 się/PRON:Reflex=Yes/expl:impers/1 książkę=książka/NOUN/obj/1",
    ),
    "an inherent clitic": (
        "fr",
        "aller REFL-CL(en)",
        "s'=se/PRON/expl:pv/3 en/PRON/expl:pv/3 va=aller/VERB/root/0",
    ),
    "a question with a conjunction": (
        "de",
        "fragen WH; regnen INTRANS",
        "frag=fragen/VERB/root/0 ob/SCONJ/mark/3 regnet=regnen/VERB/ccomp/1",
    ),
    "a relative whose subject is dropped": (
        "el",
        "γράφω NP obj=έργο",
        "έργο/NOUN/root/0 που/PRON:PronType=Rel/obj/3 γράφει=γράφω/VERB/acl:relcl/1",
    ),
    "an enclitic object and a merged preposition": (
        "it",
        "aprire NP-PP(con) obj=PRONOUN con=chiave",
        "aprirla=aprirlare/VERB:PronType=Prs/root/0 colla/ADP/case/3 chiave/NOUN/obl/1",
    ),
    "two enclitics": (
        "it",
        "dare NP-PP(a) a=PRONOUN obj=PRONOUN",
        "darglielo=darglieloe/VERB:PronType=Prs/root/0",
    ),
    "a reflexive enclitic before another": (
        "it",
        "accorgere REFL-CL(ne)",
        "accorgersene/VERB:PronType=Prs/root/0",
    ),
    "an enclitic of the subject's person": (
        "it",
        "alzare REFL subj=PERSONAL_PRONOUN",
        "devo/AUX:Number=Sing|Person=1/aux/2 alzarmi/VERB:Person=1|PronType=Prs/root/0",
    ),
    "an enclitic of another person": (
        "it",
        "vedere NP obj=PERSONAL_PRONOUN",
        "vuole/AUX:Number=Sing|Person=3/aux/2 vedermi/VERB:Person=1|PronType=Prs/root/0",
    ),
    "a clitic that stands for a phrase": (
        "fr",
        "parler PP(de) de=PRONOUN",
        "en/PRON/iobj/2 parle=parler/VERB/root/0",
    ),
    "a pronominal adverb": (
        "de",
        "warten PP(auf) auf=NOUN",
        "warte=warten/VERB/root/0 darauf/ADV/advmod/1",
    ),
    "the last two of three obliques": (
        "de",
        "kommen PP(an)-PP(in) durch+Acc=NAME in=NAME an=NAME",
        "kam=kommen/VERB/root/0 durch/ADP/case/3 Kohl/PROPN/obl/1 in/ADP/case/5 Kiel/PROPN/obl/1 "
        "an/ADP/case/7 Bord/PROPN/obl/1",
    ),
    "a reflexive of the controller's person": (
        "fr",
        "devoir INF subj=PRONOUN; taire REFL subj=PERSONAL_PRONOUN",
        "je/PRON/nsubj/2 dois=devoir/VERB/root/0 me/PRON/obj/4 taire/VERB/xcomp/2",
    ),
    "a treebank's lemma that is no infinitive": ("de", "betreten INTRANS", "betretet/VERB/root/0"),
    "a clause that belongs to the object": (
        "de",
        "äußern NP obj=hoffnung; regnen INTRANS",
        "äußert=äußern/VERB/root/0 Hoffnung/NOUN/obj/1 regnet=regnen/VERB/ccomp/1",
    ),
    "SUD's clause under two function words": (
        "fr",
        "falloir S; payer NP obj=pain",
        "faut=falloir/VERB/root/0 que/SCONJ/comp:obj/1 pain/NOUN/subj@pass/4 "
        "soit=être/AUX/comp:obj/2 payé=payer/VERB/comp:aux@pass/4",
    ),
    "speech after a dash, with only a comma to end it": (
        "fr",
        "venir INTRANS; dire QUOTE subj=PRONOUN",
        "—/P/punct/2 Viens=venir/VERB/root/0 ,/P/punct/4 dit=dire/VERB/parataxis/2 il/PRON/nsubj/4",
    ),
    "speech after a colon": (
        "it",
        "dire QUOTE; venire INTRANS",
        "disse=dire/VERB/root/0 :/P/punct/1 —/P/punct/4 vieni=venire/VERB/parataxis/1",
    ),
    "a quoted word is no speech": (
        "de",
        "lesen NP obj=NAME; schlafen INTRANS subj=kind",
        'lies=lesen/VERB/root/0 "~/P/punct/3 Emma~/PROPN/obj/1 "~/P/punct/3 ,/P/punct/7 '
        "Kind/NOUN/nsubj/7 schläft=schlafen/VERB/parataxis/1",
    ),
    "TIGER's perfect passive": (
        "de",
        "flicken NP subj=mann obj=seil",
        "Seil/NOUN/sb/2 ist=sein/AUX/ROOT/0 vom/ADP/sbp/5 Mann/NOUN/nk/3 "
        "geflickt=flicken/VERB:VerbForm=Part/oc/6 worden=werden/AUX:VerbForm=Part/oc/2",
    ),
    "TIGER's future, prepositional object and conjuncts": (
        "de",
        "warten PP(auf+Acc) subj=gast auf+Acc=boot; lesen INTRANS subj=gast",
        "Gast/NOUN/sb/2 wird=werden/AUX/ROOT/0 auf/ADP/op/6 das/DET:Case=Acc/nk/5 Boot/NOUN/nk/3 "
        "warten/VERB:VerbForm=Inf/oc/2 und/CCONJ/cd/6 lesen/VERB:VerbForm=Inf/cj/7",
    ),
    "TIGER's copula, and haben as a main verb": (
        "de",
        "sagen S; haben NP obj=zeit",
        "sag=sagen/VERB/ROOT/0 dass/SCONJ/cp/4 klug/ADV/pd/4 ist=sein/AUX:VerbForm=Fin/oc/1 "
        "und/CCONJ/cd/1 hab=haben/AUX/cj/5 Zeit/NOUN/oa/6",
    ),
    "SUD's auxiliaries and agent": (
        "fr",
        "manger NP subj=chat obj=pain",
        "pain/NOUN/subj@pass/2 a/AUX/root/0 été/AUX/comp:aux@tense/2 "
        "mangé=manger/VERB/comp:aux@pass/3 par/ADP/comp:obl@agent/4 chat/NOUN/comp:obj/5",
    ),
    "SUD's subordinators": (
        "fr",
        "dire S; dormir INTRANS subj=chat",
        "dis=dire/VERB/root/0 que/SCONJ/comp:obj/1 chat/NOUN/subj/4 dort=dormir/VERB/comp:obj/2",
    ),
    "spaCy's ROOT on a UD tree": (
        "en",
        "think S subj=NAME",
        "Anne/NNP/nsubj/2 thought=think/VBD/ROOT/0 dogs=dog/NNS/nsubj/5 being=be/VBG/cop/5 "
        "happy/JJ/ccomp/2",
    ),
    "a time is no agent": (
        "en",
        "pay NP obj=bill by=noon",
        "bill/NN/nsubj:pass/2 paid=pay/VBN/root/0 by/IN/case/4 noon/NN/obl/2",
    ),
    "a means is no agent": (
        "en",
        "send NP-PP(by) obj=bill by=mail",
        "bill/NN/nsubj:pass/2 sent=send/VBN/root/0 by/IN/case/4 mail/NN/obl/2",
    ),
    "existential be": (
        "en",
        "be INTRANS subj=hole in=roof",
        "there/EX/expl/2 is=be/VBZ/root/0 hole/NN/nsubj/2 in/IN/case/5 roof/NN/obl/2",
    ),
}


@pytest.mark.parametrize("construction", READINGS)
def test_constructions(construction):
    language, expected, sentence = READINGS[construction]
    assert summary(uses(sentence, language)) == expected


FIN = "VERB:VerbForm=Fin"
# The language, the expected frames, and a sentence with the errors that spaCy makes.
MISPARSED = [
    ("it", "volere INTRANS", "volle/VERB/ROOT/0"),
    ("it", "alzare INTRANS", "alzò=alzòre/VERB/ROOT/0"),
    ("it", "trovare NP", "trovar/VERB/ROOT/0 pane/NOUN/obj/1"),
    ("it", "trovare REFL", "trovavasi/VERB/ROOT/0"),
    ("it", "coprire INTRANS", "coperti=coperto/VERB/ROOT/0"),
    ("it", "sfrenellare INTRANS", "sfrenella=sfrenellare/VERB/ROOT/0"),
    ("it", "", "contessa=contessare/VERB/ROOT/0"),
    ("fr", "donner INTRANS", "donne/VERB/ROOT/0"),
    ("es", "abrir NP", "abrirla/VERB:PronType=Prs/ROOT/0"),
    ("it", "aprire REFL", f"porta/NOUN/nsubj:pass/3 s’/PRON/expl:pass/3 aprì/{FIN}/ROOT/0"),
    ("it", "vendere NP", f"si/PRON/expl:pass/2 vendono/{FIN}/ROOT/0 case/NOUN/nsubj:pass/2"),
    ("it", "promettere NP-PP(a)", f"te/PRON/nsubj/3 lo/DET/det/3 prometto/{FIN}/ROOT/0"),
    ("it", "dare NP-PP(a)", f"mi/PRON/obj/2 dà/{FIN}/ROOT/0 pane/NOUN/obj/2"),
    ("fr", "taire REFL", f"nous/PRON/nsubj/3 nous/PRON/nsubj/3 taisons/{FIN}/ROOT/0"),
    ("it", "accorgere REFL", f"si/PRON/expl/2 accorse=accorrere/{FIN}/ROOT/0"),
    ("it", "alzare REFL", "dobbiamo/AUX:Number=Plur|Person=1/aux/2 alzarci/VERB/ROOT/0"),
    ("fr", "rêver PP(de)", "rêve/VERB/ROOT/0 de/ADP/case/4 ce/DET/det/4 jour/NOUN/obl/1"),
    ("fr", "rêver INTRANS", "rêve/VERB/ROOT/0 de/ADP/case/3 jour/NOUN/obl/1"),
    ("fr", "dîner PP(chez)", f"dîne/{FIN}/ROOT/0 chez/ADP/case/3 Anne/PROPN/obl:mod/1"),
    ("fr", "pardonner INTRANS", f"pardonnez/{FIN}/ROOT/0 ,/P/punct/3 mère/NOUN/obj/1"),
    ("fr", "voir NP", f"voit/{FIN}/ROOT/0 que/SCONJ/mark/3 ombres/NOUN/ccomp/1"),
    (
        "fr",
        "rentrer INTRANS; dormir INTRANS",
        f"rentre/{FIN}/ROOT/0 pour/ADP/mark/3 dormir/VERB/xcomp/1",
    ),
    ("it", "dire QUOTE", f"No/INTJ/obj/3 »/P/punct/1 disse/{FIN}/ROOT/0 uomo/NOUN/obj/3"),
    ("it", "dire NP", f"poi/ADV/advmod/3 ,/P/punct/1 disse/{FIN}/ROOT/0 parola/NOUN/obj/3"),
    ("fr", "répondre QUOTE", f"Il/PRON/nsubj/2 répondit/{FIN}/ROOT/0 :/P/punct/2"),
]


@pytest.mark.parametrize(("language", "expected", "sentence"), MISPARSED)
def test_a_parsers_common_errors_are_mended(language, expected, sentence):
    found = parsed_uses(sentence, language)
    assert "; ".join(f"{use.verb} {frame(use)}" for use in found) == expected


def test_a_plain_subject_is_active_in_a_language_with_a_middle_voice():
    middle = "πόρτα/NOUN/nsubj/2 βρίσκεται=βρίσκω/VERB:Voice=Pass/root/0"
    lines = conllu(middle, middle.replace("nsubj", "nsubj:pass")).splitlines()
    trees = Batch("a", "\n".join(lines).encode(), "el").trees()
    assert [use.forms[0] for tree in trees for use in occurrences(tree, {})] == [
        "active",
        "passive",
    ]


@given(any_tree(), st.sampled_from(["en", "de", "ja", "ko", "fi", "xx"]))
def test_every_verb_is_a_use_or_has_a_reason(sentence, language):
    (tree,) = Batch("a", conllu(sentence).encode(), language).trees()
    left_out = Counter()
    found = [use for use in occurrences(tree, {}, left_out) if not use.attributive]
    assert len(found) + left_out.total() == tree.tags.count("VERB")


def test_the_notes_count_what_was_left_out(tmp_path):
    others = "broken=break/VBN/amod/2 cup/NN/root/0 including=include/VBG/case/4 lid/NN/nmod/2"
    (tmp_path / "a.conllu").write_text(conllu(PUT, others))
    notes = " ".join(vc.extract(tmp_path / "a.conllu", language="en-US").verbs.notes)
    assert "only modify a noun, 1" in notes and "fixed phrase, 1" in notes
    assert "not English" not in notes


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ("en-US", "en"),
        ("EN_gb", "en"),
        ("English", "en"),
        ("deu", "de"),
        ("nb", "no"),
        ("yo", "yo"),
        ("Yoruba", "yo"),
        ("bxr", "bxr"),
    ],
)
def test_codes(given, code):
    assert languages.checked(given) == code


@pytest.mark.parametrize(
    ("given", "advice"),
    [("ge", "'de' for German"), ("jp", "'ja'"), ("Itallian", "'it'"), ("zz", "ISO"), (3, "'de'")],
)
def test_a_code_that_is_none_is_refused_with_the_likely_one(given, advice):
    with pytest.raises(ValueError, match=advice):
        languages.checked(given)


def test_every_row_of_the_table_is_of_a_kind_that_is_read():
    kinds = {field.replace("_", " ") for field in languages.Grammar._fields} | {"name", "common"}
    assert {kind for rows in languages._table().values() for kind in rows} == kinds


def test_conjoined_verbs_take_linear_work(monkeypatch):
    words = ["dogs/NNS/nsubj/2", "run/VB/root/0", *["jump/VB/conj/2"] * 799]
    calls, earlier = Counter(), clauses._earlier_conjunct
    monkeypatch.setattr(clauses, "_earlier_conjunct", lambda *a: calls.update("x") or earlier(*a))
    found = uses(" ".join(words))
    assert len(found) == 800 and found[-1].arguments[0].word == 0
    assert calls.total() <= 2 * 800 and max(len(use.conjuncts) for use in found) == 24


def test_a_pipeline_with_universal_labels_is_read_and_another_refused():
    tokens = [
        ("Hjälp", "hjälpa", "VERB", "", 0, "ROOT", True, ""),
        ("barn", "barn", "NOUN", "", 0, "obj", False, "Case=Dat"),
    ]
    (tree,) = pipeline_trees([tokens], "sv", "mine")
    assert summary(occurrences(tree, {})) == "hjälpa NP(Dat) iobj=barn"
    alpino = [tokens[0], *((*tokens[1][:5], label, False, "") for label in ("su", "obj1"))]
    with pytest.raises(ValueError, match="The model 'mine' .* Alpino"):
        pipeline_trees([alpino], "nl", "mine")


def test_nouns_that_keep_the_same_company_share_a_class():
    rows = [
        (verb, slot, f"{kind}{noun}")
        for kind, slot, verbs in (("food", "obj", "eat cook buy"), ("town", "in", "live stay work"))
        for noun in range(9)
        for verb in verbs.split()
    ]
    classes = induced(*zip(*rows, strict=True))
    assert {noun: name[:4] for noun, name in classes.items()} == {
        r[2]: r[2][:4].upper() for r in rows
    }
    assert induced(*zip(*rows[::-1], strict=True)) == classes
    assert induced(["eat"], ["obj"], ["bread"]) == {}


def test_ciaula_gets_types_from_the_morphology():
    (use,) = uses(
        "my/PRON:Person=1/nsubj/2 dali=dát/VERB/root/0 muži=muž/NOUN:Animacy=Anim|Case=Dat/iobj/2 "
        "pět/NUM/obj/2 v/ADP/case/6 Praze/PROPN:NameType=Geo/obl/2 včera/NOUN/obl:tmod/2",
        "cs",
    )
    concepts = [argument.noun.concept for argument in use.arguments]
    assert concepts == ["HUMAN_ENTITY", "HUMAN_ENTITY", "AMOUNT", "PLACE", "TEMPORAL_ENTITY"]


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        (
            "it",
            "donna/NOUN/nsubj/2 taglia=tagliare/VERB/root/0 pane/NOUN/obj/2 col/ADP/case/5 "
            "coltello/NOUN/obl/2 in/ADP/case/7 cucina/NOUN/obl/2",
            "AGENT:HUMAN_ENTITY OBJECT:GOODS INSTRUMENT:MACHINE LOCATION:REAL_ESTATE",
        ),
        (
            "fr",
            "eau/NOUN/nsubj/2 sort=sortir/VERB/root/0 du/ADP/case/4 lac/NOUN/obl/2",
            "THEME:GOODS SOURCE:PLACE",
        ),
        (
            "de",
            "Fährmann/NOUN/nsubj/2 wohnt=wohnen/VERB/root/0 in/ADP/case/4 Bootshaus/NOUN/obl/2",
            "AGENT:HUMAN_ENTITY IN:REAL_ESTATE",
        ),
    ],
)
def test_nouns_have_types_and_prepositions_roles(tmp_path, language, sentence, expected):
    (tmp_path / "a.conllu").write_text(conllu(sentence), encoding="utf-8")
    found = vc.extract(tmp_path / "a.conllu", language=language).instances
    assert " ".join(found["role"] + ":" + found["type"]) == expected


@pytest.mark.parametrize(
    ("language", "expected", "sentence"),
    [
        ("it", "andare REFL-CL(ne)", "Se/PRON/expl/3 ne/PRON/expl/3 va=andare/VERB/root/0"),
        ("it", "aprire NP", "aprirla=aprire/VERB:VerbForm=Inf/root/0"),
        ("it", "parlare INTRANS", "parla=parlare/VERB:VerbForm=Fin/root/0"),
        ("fr", "habiller REFL", "s’=se/PRON/obj/2 habille=habiller/VERB/root/0"),
        ("fr", "parler PP(de)", "parle=parler/VERB/root/0 -en=en/PRON/iobj/1"),
        ("fr", "penser PP(à)", "auquel/PRON/obl:arg/2 pense=penser/VERB/root/0"),
        ("de", "reden PP(über)", "reden/VERB/root/0 übers/ADP/case/3 Boot/NOUN/obl/1"),
        ("es", "quejar REFL", "quejándose=quejar/VERB:VerbForm=Ger/root/0"),
        ("es", "ver NP", "a/ADP/case/2 Ana/PROPN/obj/4 la/PRON/obj/4 vi=ver/VERB/root/0"),
        ("es", "comer REFL-NP", "se/PRON/obj/3 lo/PRON/obj/3 come=comer/VERB/root/0"),
        ("es", "tener lugar INTRANS", "tuvo=tener/VERB/root/0 lugar/NOUN/compound/1"),
        ("pt", "queixar REFL", "queixou=queixar/VERB/root/0 -se=se/PRON/obj/1"),
        ("pt", "vender NP", "vendê-lo=vender/VERB/root/0"),
        ("pt", "vender INTRANS", "vendendo=vender/VERB:VerbForm=Ger/root/0"),
        ("pt", "gostar PP(de)", "gosta=gostar/VERB/root/0 dele=ele/PRON/obl/1"),
        ("ru", "думать PP(о)", "думать/VERB/root/0 об/ADP/case/3 этом/PRON/obl/1"),
        ("tr", "yardım et INTRANS", "yardım/VERB/root/0 etti=et/VERB/compound:lvc/1"),
        ("tr", "yardım et INTRANS", "yardım/NOUN/root/0 etti=et/AUX/compound:lvc/1"),
        ("tr", "izle INTRANS", "İzledi=İzle/VERB/root/0"),
        ("pl", "malować NP", "dom/NOUN/nsubj:pass/2 malowany=malować/ADJ:Voice=Pass/root/0"),
    ],
)
def test_a_frame_does_not_depend_on_how_a_treebank_spells_or_tags(language, expected, sentence):
    assert [f"{use.verb} {frame(use)}" for use in uses(sentence, language)] == [expected]


def test_a_czech_passive_is_a_use_of_the_verb_that_it_is_from(tmp_path):
    passive = "1 dům dům NOUN _ _ 2 nsubj:pass _ _\n2 opraven opravený ADJ _ Voice=Pass 0 root _ "
    (tmp_path / "a.conllu").write_text(f"{passive}LDeriv=opravit\n\n{passive}_\n", encoding="utf-8")
    found = vc.extract(tmp_path / "a.conllu", language="cs").uses
    assert found.to_frame()[["verb", "frame"]].to_numpy().tolist() == [["opravit", "NP"]]
    assert "no infinitive was found, 1" in " ".join(found.notes)
