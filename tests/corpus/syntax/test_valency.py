"""What the rows about verbs and adjuncts settle in German, French and Italian."""

import pytest

from tests.corpus.notation import frame, parsed_uses, uses
from verbclust_lab.corpus.parser.pipelines import pipeline_trees
from verbclust_lab.corpus.syntax.occurrences import occurrences
from verbclust_lab.corpus.trees import languages

FIN, INF, PART = (f"VERB:VerbForm={shape}" for shape in ("Fin", "Inf", "Part"))
# The expected frames, and a treebank's sentence.
ANNOTATED = {
    "de": [
        ("rudern INTRANS", "rudern/VERB/root/0 vor/ADP/case/3 allem/PRON/obl/1"),
        ("rudern INTRANS", "rudern/VERB/root/0 nach/ADP/case/3 Ansicht/NOUN/obl/1"),
        ("lachen PP(über)", "lachen/VERB/root/0 über/ADP/case/3 Ansicht/NOUN/obl/1"),
        ("rudern INTRANS", "rudern/VERB/root/0 nach/ADP/case/3 Beratung/NOUN/obl/1"),
        ("rudern PP(nach+Dat)", "rudern/VERB/root/0 nach/ADP/case/3 Kiel/PROPN/obl/1"),
        ("fragen PP(nach+Dat)", "fragen/VERB/root/0 nach/ADP/case/3 Beratung/NOUN/obl/1"),
        ("fragen INTRANS", "fragen/VERB/root/0 nach/ADP/case/3 Stunden=Stunde/NOUN/obl/1"),
        ("sein PP(gegen+Acc)", "sein/VERB/root/0 gegen/ADP/case/4 den/DET/det/4 Montag/NOUN/obl/1"),
        ("rudern INTRANS", "bei/ADP/case/2 Anna/PROPN/obl/3 rudern/VERB/root/0"),
        ("warten PP(auf)", "auf/ADP/case/2 Anna/PROPN/obl/3 warten/VERB/root/0"),
        ("rechnen PP(mit+Dat)", "rechnen/VERB/root/0 damit/ADV/advmod/1"),
        ("rudern INTRANS", "rudern/VERB/root/0 damit/ADV/advmod/1"),
        (
            "sein INF; flicken NP",
            f"Netz/NOUN/nsubj/2 ist=sein/VERB/root/0 zu/PART/mark/4 flicken/{INF}/acl/2",
        ),
        ("sein INF; rudern INTRANS", f"ist=sein/VERB/root/0 rudern/{INF}/xcomp/1"),
        ("aufhören INTRANS", "aufgehört=auf+hören/VERB/root/0"),
        ("gelten PP(als)", "gelten/VERB/root/0 als/ADP/case/3 Held/NOUN:Case=Acc/obl/1"),
        ("geben NP", "Anna/PROPN/nsubj/2 geben/VERB/root/0 es/PRON/obj/2"),
        (
            "flicken NP; lassen REFL-INF",
            f"sich/PRON/obj/3 flicken/{INF}/xcomp/3 lassen/VERB/root/0",
        ),
        ("rudern INTRANS; lassen INF", f"rudern/{INF}/xcomp/2 lassen/VERB/root/0"),
        ("flicken NP", f"nichts/PRON/root/0 zu/PART/mark/3 flicken/{INF}/acl/1"),
    ],
    "fi": [("soutaa INTRANS", f"soudettaessa=soutaa/{INF}|Voice=Pass/root/0")],
    "es": [
        ("dar NP-PP(a)", "se/PRON:Reflex=Yes/iobj/3 lo/PRON/obj/3 dio=dar/VERB/root/0"),
        ("dar NP-PP(a)", "Se/PRON/expl:pv/3 lo/PRON/obj/3 dio=dar/VERB/root/0"),
        ("dar NP-PP(a)", f"dárselo=dar/{INF}/root/0"),
        ("dar REFL-NP", "se/PRON/expl:pv/2 dio=dar/VERB/root/0 prisa/NOUN/obj/2"),
        ("comer REFL-NP", "se/PRON/expl:pv/3 lo/PRON/obj/3 comió=comer/VERB/root/0"),
    ],
    "it": [
        ("remare INTRANS", "sul/ADP/case/2 lago/NOUN/obl/4 Anna/PROPN/nsubj/4 remare/VERB/root/0"),
        ("remare PP(su)", "sul/ADP/case/2 lago/NOUN/obl/3 remare/VERB/root/0 Anna/PROPN/nsubj/3"),
        ("scrivere PP(a)", "a/ADP/case/2 Anna/PROPN/obl/3 scrivere/VERB/root/0"),
        ("remare INTRANS", "remare/VERB/root/0 di/ADP/case/3 nuovo/ADJ/obl/1"),
        ("remare INTRANS", "anno/NOUN/root/0 in/ADP/case/3 cui/PRON:PronType=Rel/obl/4 "
         "remare/VERB/acl:relcl/1"),
        ("arrivare INTRANS", f"barca/NOUN/root/0 arrivata=arrivare/{PART}/acl/1"),
        ("riparare NP", f"barca/NOUN/root/0 da/ADP/mark/3 riparare/{INF}/acl/1"),
        ("remare INTRANS", f"voglia/NOUN/root/0 di/ADP/mark/3 remare/{INF}/acl/1"),
        ("bisognare INF; remare INTRANS", f"bisognare/VERB/root/0 remare/{INF}/csubj/1"),
        ("alzare REFL", f"alzar=alzare/{INF}/root/0 mi/PRON/expl/1"),
        ("parlare PP(a)", "parlarmi/VERB:PronType=Prs/root/0"),
        ("dire REFL-NP", "se/PRON/expl/3 lo/PRON/obj/3 dire/VERB/root/0"),
        ("remare INTRANS", "remare/VERB/root/0 ,/P/punct/4 sul/ADP/case/4 lago/NOUN/obl/1"),
        (
            "cadere PP(su)",
            "cadere/VERB/root/0 ,/P/punct/3 poi/ADV/advmod/1 ,/P/punct/3 sul/ADP/case/6 "
            "prato/NOUN/obl/1",
        ),
        ("comprare NP", "ne/PRON/iobj/2 comprare/VERB/root/0 due/NUM/obj/2"),
        ("uscire PP(di)", "ne/PRON/iobj/2 uscire/VERB/root/0"),
        (
            "lavare NP; comprare NP; vendere NP",
            f"lavare/{INF}/root/0 barche/NOUN/obj/1 e/CCONJ/cc/4 comprare/{INF}/conj/1 "
            f"e/CCONJ/cc/6 vendere/{INF}/conj/4 reti/NOUN/obj/6",
        ),
        (
            "uscire INTRANS; vendere NP",
            f"uscire/{INF}/root/0 e/CCONJ/cc/3 vendere/{INF}/conj/1 reti/NOUN/obj/3",
        ),
        (
            "alzare REFL; vendere NP",
            f"si/PRON/expl/2 alzare/{FIN}/root/0 e/CCONJ/cc/4 vendere/{FIN}/conj/2 reti/NOUN/obj/4",
        ),
        (
            "dire QUOTE; remare INTRANS",
            "Domani/ADV/advmod/6 —/P/punct/4 ha/AUX/aux/4 detto=dire/VERB/parataxis/6 "
            "—/P/punct/4 remare/VERB/root/0",
        ),
    ],
    "fr": [
        ("poser PP(sur)", "poser/VERB/root/0 sur/ADP/case/3 table/NOUN/obl:arg/1"),
        ("chanter INTRANS", "chanter/VERB/root/0 sur/ADP/case/3 table/NOUN/obl:mod/1"),
        ("ouvrir REFL", "porte/NOUN/nsubj/3 s'/PRON/expl:pass/3 ouvrir/VERB/root/0"),
        ("vendre NP", "pain/NOUN/nsubj:pass/3 se/PRON/expl:pass/3 vendre/VERB/root/0"),
        ("taire REFL", f"s'/PRON/expl:pv/3 est/AUX/aux:pass/3 tu=taire/{PART}/root/0"),
        ("fermer NP", f"porte/NOUN/nsubj/3 est/AUX/cop/3 fermée=fermer/{PART}/root/0"),
        ("ouvrir NP", f"facile/ADJ/root/0 à/ADP/mark/3 ouvrir/{INF}/xcomp/1"),
        ("ramer INTRANS", f"prêt/ADJ/root/0 à/ADP/mark/3 ramer/{INF}/xcomp/1"),
        ("avoir CL(y)-NP", "y/PRON/iobj/2 avoir/VERB/root/0 pain/NOUN/obj/2"),
        ("avoir CL(y)-NP", "y/PRON/obj/2 avoir/VERB/root/0 pain/NOUN/obj/2"),
        ("aller PP(à)", "Anne/PROPN/nsubj/3 y/ADV/advmod/3 aller/VERB/root/0"),
        ("prier NP-PP(de)", "t'/PRON/obj/3 en/PRON/iobj/3 prier/VERB/root/0"),
        ("ramer PP(près_de)", "ramer/VERB/root/0 près/ADV/advmod/1 de/ADP/case/4 Lyon/PROPN/obl/2"),
        # The rest are in SUD.
        ("aller OBL", "aller/VERB/root/0 quelque/DET/det/3 part/NOUN/comp:obl/1"),
        ("parler PP(à)", "lui/PRON/comp:obl/2 parler/VERB/root/0"),
        ("boire NP", "boire/VERB/root/0 de/ADP/comp:obj/1 eau/NOUN/comp:obj/2"),
        (
            "couper NP",
            "ai/AUX/root/0 couper/VERB/comp:aux/1 ai/AUX/conj:dicto/1 couper/VERB/comp:aux/3 "
            "pain/NOUN/comp:obj/4",
        ),
        ("manger NP", "manger/VERB/root/0 trop/ADV/comp:obj/1 de/ADP/udep/2 pain/NOUN/comp:obj/3"),
        (
            "couper NP",
            "je/PRON/subj/2 couper/VERB/root/0 je/PRON/subj/4 couper/VERB/repair/2 "
            "pain/NOUN/comp:obj/4",
        ),
        (
            "couper NP; trancher NP",
            "couper/VERB/root/0 pain/NOUN/comp:obj/1 trancher/VERB/conj:dicto/1 "
            "miche/NOUN/comp:obj/3",
        ),
        (
            "avoir besoin PP(de)",
            "avoir/VERB/root/0 besoin/NOUN/comp:obj@lvc/1 de/ADP/comp:obl/2 pain/NOUN/comp:obj/3",
        ),
        ("dire QUOTE; ramer INTRANS", f"dire/VERB/root/0 ,/P/punct/3 ramer/{FIN}/comp:obj/1"),
        (
            "dire QUOTE; ramer INTRANS",
            f"dire/VERB/root/0 oh/INTJ/discourse/4 ,/P/punct/2 ramer/{FIN}/comp:obj/1",
        ),
        (
            "avoir droit INF; ramer INTRANS",
            f"avoir/VERB/root/0 droit/NOUN/comp:obj@lvc/1 de/ADP/mod/2 ramer/{INF}/comp:obj/3",
        ),
        ("dire QUOTE", "dire/VERB/root/0 oui/INTJ/comp:obj/1"),
        ("rire NP", "faire/AUX/root/0 rire/VERB/comp:aux@caus/1 Anne/PROPN/comp:obj@agent/2"),
    ],
}  # fmt: skip
# The language, the expected frames, and a sentence with the errors that spaCy makes.
MISPARSED = [
    ("it", "amare NP", f"mi/PRON/iobj/2 ama/{FIN}/ROOT/0"),
    ("it", "parlare PP(a)", f"mi/PRON/obj/2 parla/{FIN}/ROOT/0"),
    ("it", "rispondere PP(a)", f"Anna/PROPN/nsubj/3 le/PRON/obj/3 risponde/{FIN}/ROOT/0"),
    ("it", "baciare NP-PP(a)", f"le/PRON/obj/2 bacia/{FIN}/ROOT/0 mani/NOUN/obj/2"),
    ("it", "stringere NP-PP(a)", f"me/PRON/obj/3 le/PRON/obj/3 stringe/{FIN}/ROOT/0"),
    ("es", "hablar PP(a)", f"me/PRON/iobj/2 habla/{FIN}/ROOT/0"),
    ("it", "nascere INTRANS", f"nasce/{FIN}/ROOT/0 vitello/NOUN/obj/1"),
    ("fr", "tomber INTRANS", f"il/PRON/nsubj:pass/3 est/AUX/aux:pass/3 tombé/{PART}/ROOT/0"),
    ("fr", "devenir PRED", f"il/PRON/nsubj/2 devient/{FIN}/ROOT/0 marin/NOUN/obj/2"),
    ("fr", "sembler ADJ", f"semble/{FIN}/ROOT/0 las/ADJ/obj/1"),
    ("fr", "ramer INTRANS", f"rame/{FIN}/ROOT/0 las/ADJ/xcomp/1"),
    ("fr", "pousser NP", f"pousse/{FIN}/ROOT/0 les/DET/det/3 autres/ADJ/obj/1"),
    ("fr", "ramer INTRANS", f"où/PRON/iobj/2 rame/{FIN}/ROOT/0"),
    ("fr", "crier QUOTE", f"Cria/{FIN}/ROOT/0 ,/P/punct/1 las/ADJ/advmod/1 :/P/punct/1"),
]  # fmt: skip


def frames(found):
    return "; ".join(f"{use.verb} {frame(use)}" for use in found)


@pytest.mark.parametrize(
    ("language", "expected", "sentence"),
    [(language, *case) for language, cases in ANNOTATED.items() for case in cases],
)
def test_a_treebank(language, expected, sentence):
    assert frames(uses(sentence, language)) == expected


@pytest.mark.parametrize(("language", "expected", "sentence"), MISPARSED)
def test_a_parse(language, expected, sentence):
    assert frames(parsed_uses(sentence, language)) == expected


def test_a_particle_is_known_by_its_tag_under_any_label():
    tokens = [
        ("taucht", "tauchen", "VERB", "VVFIN", 0, "ROOT", True, ""),
        ("unter", "unter", "ADV", "PTKVZ", 0, "mark", False, ""),
    ]
    (tree,) = pipeline_trees([tokens], "de", "mine")
    assert frames(occurrences(tree, {})) == "tauchen PRT(unter)"


def test_no_verb_is_listed_twice_among_those_that_select():
    for rows in languages._table().values():
        verbs = [v for cell in rows.get("selects", ()) for v in cell.split("=")[0].split("/")]
        assert sorted(verbs) == sorted(set(verbs))
