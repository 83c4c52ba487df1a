import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpus.notation import GERMAN, PUT, features, frame, parsed, uses
from verbclust_lab.corpus.syntax.occurrences import occurrences
from verbclust_lab.corpus.trees.spacy_labels import parsed_trees


def summary(found):
    return "; ".join(
        " ".join(
            [use.verb, frame(use)]
            + [f"{a.marker or a.relation}={a.noun.head or a.noun.type}" for a in use.arguments]
        )
        for use in found
    )


def from_parser(*sentences):
    return [u for tree in parsed_trees(map(parsed, sentences)) for u in occurrences(tree, {})]


# The expected reading, the sentence in UD, and the same sentence with spaCy's labels.
BOTH_ROUTES = {
    "preposition": (
        "put NP-PP(on) subj=NAME obj=letter on=table",
        PUT,
        "Anne/NNP/nsubj/2 put/VBD/ROOT/0 the/DT/det/4 letter/NN/dobj/2 upon/IN/prep/2 "
        "the/DT/det/7 table/NN/pobj/5",
    ),
    "two-word preposition": (
        "run PP(out_of) subj=dog out_of=house",
        "dogs=dog/NNS/nsubj/2 run/VBP/root/0 out/IN/case/5 of/IN/fixed/3 houses=house/NNS/obl/2",
        "dogs=dog/NNS/nsubj/2 run/VBP/ROOT/0 out/IN/prep/2 of/IN/prep/3 houses=house/NNS/pobj/4",
    ),
    "passive": (
        "break NP subj=boy obj=cup",
        "cups=cup/NNS/nsubj:pass/3 were=be/VBD/aux:pass/3 broken=break/VBN/root/0 by/IN/case/5 "
        "boys=boy/NNS/obl:agent/3",
        "cups=cup/NNS/nsubjpass/3 were=be/VBD/auxpass/3 broken=break/VBN/ROOT/0 by/IN/agent/3 "
        "boys=boy/NNS/pobj/4",
    ),
    "passive of a ditransitive": (
        "give NP-NP iobj=boy obj=book",
        "boys=boy/NNS/nsubj:pass/3 were=be/VBD/aux:pass/3 given=give/VBN/root/0 "
        "books=book/NNS/obj/3",
        "boys=boy/NNS/nsubjpass/3 were=be/VBD/auxpass/3 given=give/VBN/ROOT/0 "
        "books=book/NNS/dobj/3",
    ),
    "prepositional passive": (
        "laugh PP(at) at=boy",
        "boys=boy/NNS/nsubj:pass/3 were=be/VBD/aux:pass/3 laughed=laugh/VBN/root/0 at/IN/obl/3",
        "boys=boy/NNS/nsubjpass/3 were=be/VBD/auxpass/3 laughed=laugh/VBN/ROOT/0 at/IN/prep/3",
    ),
    "conjoined passives": (
        "seize NP obj=ship; search NP obj=ship",
        "ships=ship/NNS/nsubj:pass/3 were=be/VBD/aux:pass/3 seized=seize/VBN/root/0 and/CC/cc/5 "
        "searched=search/VBN/conj/3",
        "ships=ship/NNS/nsubjpass/3 were=be/VBD/auxpass/3 seized=seize/VBN/ROOT/0 and/CC/cc/3 "
        "searched=search/VBN/conj/3",
    ),
    "particle": (
        "throw PRT(away)-NP subj=PERSONAL_PRONOUN obj=PRONOUN",
        "she/PRP/nsubj/2 threw=throw/VBD/root/0 it/PRP/obj/2 away/RP/compound:prt/2",
        "she/PRP/nsubj/2 threw=throw/VBD/ROOT/0 it/PRP/dobj/2 away/RB/advmod/2",
    ),
    "shared subject and object": (
        "buy NP subj=firm obj=coal; sell NP subj=firm obj=coal",
        "firms=firm/NNS/nsubj/2 buy/VBP/root/0 and/CC/cc/4 sell/VBP/conj/2 coal/NN/obj/2",
        "firms=firm/NNS/nsubj/2 buy/VBP/ROOT/0 and/CC/cc/2 sell/VBP/conj/2 coal/NN/dobj/4",
    ),
    "unshared object": (
        "smile INTRANS subj=NAME; take NP subj=NAME obj=tea",
        "Anne/NNP/nsubj/2 smiled=smile/VBD/root/0 and/CC/cc/4 took=take/VBD/conj/2 tea/NN/obj/4",
        "Anne/NNP/nsubj/2 smiled=smile/VBD/ROOT/0 and/CC/cc/2 took=take/VBD/conj/2 tea/NN/dobj/4",
    ),
    "object control": (
        "want NP-INF subj=NAME obj=dog; bark INTRANS subj=dog",
        "Anne/NNP/nsubj/2 wants=want/VBZ/root/0 dogs=dog/NNS/obj/2 to/TO/mark/5 bark/VB/xcomp/2",
        "Anne/NNP/nsubj/2 wants=want/VBZ/ROOT/0 dogs=dog/NNS/nsubj/5 to/TO/aux/5 bark/VB/ccomp/2",
    ),
    "small clause": (
        "make NP-ADJ subj=tea obj=NAME",
        "tea/NN/nsubj/2 made=make/VBD/root/0 Anne/NNP/obj/2 happy/JJ/xcomp/2",
        "tea/NN/nsubj/2 made=make/VBD/ROOT/0 Anne/NNP/nsubj/4 happy/JJ/ccomp/2",
    ),
    "finite clause": (
        "know S subj=NAME; bark INTRANS subj=dog",
        "Anne/NNP/nsubj/2 knows=know/VBZ/root/0 dogs=dog/NNS/nsubj/4 bark/VBP/ccomp/2",
        "Anne/NNP/nsubj/2 knows=know/VBZ/ROOT/0 dogs=dog/NNS/nsubj/4 bark/VBP/ccomp/2",
    ),
    "gerund after a preposition": (
        "insist ING(on) subj=NAME; pay INTRANS subj=NAME",
        "Anne/NNP/nsubj/2 insists=insist/VBZ/root/0 on/IN/mark/4 paying=pay/VBG/advcl/2",
        "Anne/NNP/nsubj/2 insists=insist/VBZ/ROOT/0 on/IN/prep/2 paying=pay/VBG/pcomp/3",
    ),
    "relative gap": (
        "love NP subj=NAME obj=man",
        "the/DT/det/2 man/NN/root/0 Anne/NNP/nsubj/4 loved=love/VBD/acl:relcl/2",
        "the/DT/det/2 man/NN/ROOT/0 Anne/NNP/nsubj/4 loved=love/VBD/relcl/2",
    ),
    "relative pronoun": (
        "sleep INTRANS subj=man",
        "the/DT/det/2 man/NN/root/0 who/WP/nsubj/4 slept=sleep/VBD/acl:relcl/2",
        "the/DT/det/2 man/NN/ROOT/0 who/WP/nsubj/4 slept=sleep/VBD/relcl/2",
    ),
    "reduced relative": (
        "write NP-PP(in) obj=letter in=ink",
        "letters=letter/NNS/root/0 written=write/VBN/acl/1 in/IN/case/4 ink/NN/obl/2",
        "letters=letter/NNS/ROOT/0 written=write/VBN/acl/1 in/IN/prep/2 ink/NN/pobj/3",
    ),
    "auxiliaries": (
        "leave INTRANS subj=NAME",
        "Anne/NNP/nsubj/3 is=be/VBZ/aux/3 going=go/VBG/root/0 to/TO/mark/5 leave/VB/xcomp/3",
        "Anne/NNP/nsubj/3 is=be/VBZ/aux/3 going=go/VBG/ROOT/0 to/TO/aux/5 leave/VB/xcomp/3",
    ),
    "inverted quotation": (
        "wait INTRANS; reply QUOTE subj=wife",
        "“~/P/punct/2 Wait~=wait/VB/ccomp/5 ,~/P/punct/2 ”/P/punct/2 replied=reply/VBD/root/0 "
        "the/DT/det/7 wife/NN/nsubj/5",
        '"~/P/punct/5 Wait~=wait/VB/ROOT/0 ,~/P/punct/5 "/P/punct/5 replied=reply/VBD/conj/2 '
        "the/DT/det/7 wife/NN/dobj/5",
    ),
    "introduced quotation": (
        "say QUOTE subj=NAME",
        "Anne/NNP/nsubj/2 said~=say/VBD/root/0 ,/P/punct/2 “~/P/punct/5 Nonsense/NN/ccomp/2",
        "Anne/NNP/nsubj/2 said~=say/VBD/ROOT/0 ,/P/punct/2 “~/P/punct/5 Nonsense/NN/dobj/2",
    ),
    "run-on clauses": (
        "sing INTRANS subj=NAME; dance INTRANS subj=boy",
        "Anne/NNP/nsubj/2 sang=sing/VBD/root/0 ;/P/punct/5 boys=boy/NNS/nsubj/5 "
        "danced=dance/VBD/parataxis/2",
        "Anne/NNP/nsubj/2 sang=sing/VBD/ccomp/5 ;/P/punct/5 boys=boy/NNS/nsubj/5 "
        "danced=dance/VBD/ROOT/0",
    ),
    "adjuncts": (
        "sleep INTRANS subj=boy in=town at=night",
        "in/IN/case/2 town/NN/obl/4 boys=boy/NNS/nsubj/4 sleep/VBP/root/0 at/IN/case/6 "
        "night/NN/obl/4",
        "in/IN/prep/4 town/NN/pobj/1 boys=boy/NNS/nsubj/4 sleep/VBP/ROOT/0 at/IN/prep/4 "
        "night/NN/pobj/5",
    ),
    "complex preposition": (
        "act INTRANS on_behalf_of=owner",
        "act/VB/root/0 on/IN/case/3 behalf/NN/obl/1 of/IN/case/5 owners=owner/NNS/nmod/3",
        "act/VB/ROOT/0 on/IN/prep/1 behalf/NN/pobj/2 of/IN/prep/3 owners=owner/NNS/pobj/4",
    ),
    "partitive": (
        "read NP obj=letter",
        "read/VB/root/0 some/DT/obj/1 of/IN/case/5 the/DT/det/5 letters=letter/NNS/nmod/2",
        "read/VB/ROOT/0 some/DT/dobj/1 of/IN/prep/2 the/DT/det/5 letters=letter/NNS/pobj/3",
    ),
}


@pytest.mark.parametrize("construction", BOTH_ROUTES)
def test_both_sets_of_labels_give_one_reading(construction):
    expected, universal, spacy = BOTH_ROUTES[construction]
    assert summary(uses(universal)) == expected
    assert summary(from_parser(spacy)) == expected
    assert summary(uses(spacy)) == expected


def test_features_of_every_family():
    first, _ = uses(
        "Anne/NNP/nsubj/4 had=have/VBD/aux/4 quietly/RB/advmod/4 picked=pick/VBN/root/0 "
        "up/RP/compound:prt/4 hats=hat/NNS/obj/4 and/CC/cc/8 left=leave/VBN/conj/4"
    )
    assert features(first) == [
        "PRT(up)-NP",
        "type:subj=NAME",
        "type:obj=CLOTHING",
        "head:obj=hat",
        "head:particle=up",
        "head:adverb=quietly",
        "head:conj=leave",
        "form:active",
        "form:perfect",
        "form:past",
    ]


def test_an_attributive_participle_has_an_argument_but_no_frame():
    (use,) = uses("a/DT/det/3 broken=break/VBN/amod/3 cup/NN/root/0")
    assert features(use) == ["type:obj=CONTAINER", "head:obj=cup", "form:attributive-passive"]


def test_a_perfect_with_be_is_not_passive():
    (use,) = from_parser("Anne/NNP/nsubjpass/3 is=be/VBZ/auxpass/3 gone=go/VBN/ROOT/0")
    assert summary([use]) == "go INTRANS subj=NAME"


def test_a_reporting_clause_cut_off_by_the_parser():
    (use,) = from_parser(
        "“~/P/punct/2 Who~/WP/ROOT/0 ?~/P/punct/2 ”/P/punct/2",
        "asked=ask/VBD/ROOT/0 Anne/NNP/dobj/1",
    )
    assert summary([use]) == "ask QUOTE subj=NAME"
    assert "quotative-inversion" in use.forms


def test_a_new_sentence_after_speech_reports_nothing():
    (use,) = from_parser(
        "“~/P/punct/2 No~/RB/intj/6 !~/P/punct/2 ”/P/punct/2 She/PRP/nsubj/6 left=leave/VBD/ROOT/0"
    )
    assert frame(use) == "INTRANS"


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("singing=singe/VBG", "sing"),
        ("singed=singe/VBD", "singe"),
        ("hoping=hop/VBG", "hope"),
        ("hopping=hop/VBG", "hop"),
        ("wound/VBD", "wind"),
        ("wound/VB", "wound"),
        ("lay/VBD", "lie"),
    ],
)
def test_the_parsers_lemmas_are_mended(word, lemma):
    assert from_parser(f"she/PRP/nsubj/2 {word}/ROOT/0")[0].verb == lemma


def test_german_takes_case_from_the_article_and_no_english_types():
    (use,) = uses(GERMAN, english=False)
    assert frame(use) == "PRT(ab)-NP-PP(mit+Dat)"
    # "Brief" and "Hand" are English nouns too.
    assert [name for name in features(use) if name.startswith("type:")] == ["type:subj=PRONOUN"]
    assert "head:mit+Dat=hand" in features(use)


def test_a_bare_case_marks_an_oblique_wherever_it_stands():
    (use,) = uses("ножом=нож/NOUN:Case=Ins/obl/2 режет=резать/VERB/root/0", english=False)
    assert summary([use]) == "резать NP(Ins) Ins=нож"


def test_a_verb_with_combining_marks_is_a_word():
    assert uses("लिखा=लिखना/VERB/root/0", english=False)[0].verb == "लिखना"


@st.composite
def any_tree(draw):
    forms = st.sampled_from(
        ['"', "”", ",", "to", "of", "what", "that", "going", "lay", "dog", "up"]
    )
    tags = st.sampled_from(["VB", "VBD", "VBG", "VBN", "IN", "NN", "NNP", "PRP", "P", "RB"])
    listed = (
        "nsubj nsubjpass dobj dative prep pobj pcomp agent conj ccomp xcomp advcl relcl acl amod "
        "aux auxpass mark prt advmod obl case nmod obj"
    )
    labels = st.sampled_from(listed.split())
    order = draw(st.permutations(range(1, draw(st.integers(1, 9)) + 1)))
    heads = {word: draw(st.sampled_from(order[:at])) if at else 0 for at, word in enumerate(order)}
    return " ".join(
        f"{draw(forms)}/{draw(tags)}/{draw(labels) if heads[w] else 'ROOT'}/{heads[w]}"
        for w in sorted(heads)
    )


@given(st.lists(any_tree(), min_size=4, max_size=4), st.booleans())
@pytest.mark.slow
def test_any_tree_gives_each_use_at_most_one_frame(sentences, english):
    found = [use for s in sentences for use in uses(s, english)] + from_parser(*sentences)
    for use in found:
        frames = [n for n in features(use) if not n.startswith(("type:", "head:", "form:"))]
        assert len(frames) == (0 if use.attributive else 1)
