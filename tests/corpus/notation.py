"""Trees written as form[=lemma]/TAG/relation/head, with heads counted from 1 and 0 for the root.

TAG is a Penn tag, or a universal tag with features after a colon. A form that ends in ~ has no
space after it.
"""

from verbclust_lab.corpus.formats.conllu import Batch
from verbclust_lab.corpus.parser.pipelines import pipeline_trees
from verbclust_lab.corpus.syntax.features import UseColumns
from verbclust_lab.corpus.syntax.occurrences import occurrences
from verbclust_lab.uses.frames.framing import frame_alone

UNIVERSAL = {
    "CC": "CCONJ", "CD": "NUM", "DT": "DET", "EX": "PRON", "IN": "ADP", "JJ": "ADJ", "MD": "AUX",
    "NN": "NOUN", "NNP": "PROPN", "NNS": "NOUN", "P": "PUNCT", "PRP": "PRON", "RB": "ADV",
    "RP": "ADP", "TO": "PART", "WP": "PRON",
}  # fmt: skip


def words(sentence):
    for word in sentence.split():
        spelled, tag, relation, head = word.split("/")
        form, _, lemma = spelled.partition("=")
        tag, _, features = tag.partition(":")
        universal = UNIVERSAL.get(tag, tag)
        if tag.startswith("VB"):
            universal = "AUX" if relation.startswith(("aux", "cop")) else "VERB"
        penn = "_" if universal == tag else tag
        bare = form.removesuffix("~")
        yield bare, lemma or bare, universal, penn, features, int(head), relation, bare == form


def conllu(*sentences):
    lines = []
    for sentence in sentences:
        for at, word in enumerate(words(sentence), 1):
            form, lemma, tag, penn, features, head, relation, space = word
            note = "_" if space else "SpaceAfter=No"
            cells = [at, form, lemma, tag, penn, features or "_", head, relation, "_", note]
            lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "\n".join(lines) + "\n"


def parsed(sentence):
    """The sentence as the parser's cache holds it."""
    return [
        (form, lemma, tag, penn, head - 1 if head else at, relation, space)
        for at, (form, lemma, tag, penn, _, head, relation, space) in enumerate(words(sentence))
    ]


def uses(sentence, english=True, overrides=None):
    language = {True: "en", False: "und"}.get(english, english)
    (tree,) = Batch("test", conllu(sentence).encode(), language).trees()
    return list(occurrences(tree, overrides or {}))


def parsed_uses(sentence, language):
    tokens = [
        (form, lemma, tag, "", head - 1 if head else at, label, space, features)
        for at, (form, lemma, tag, _, features, head, label, space) in enumerate(words(sentence))
    ]
    (tree,) = pipeline_trees([tokens], language, "mine")
    return occurrences(tree, {})


def frame(use):
    return frame_alone(use.coding())


def features(use):
    """What the use adds to its verb's counts."""
    others = UseColumns([use]).features()[1].array(object).tolist()
    return ([] if use.attributive else [frame(use)]) + others


PUT = (
    "Anne/NNP/nsubj/2 put/VBD/root/0 the/DT/det/4 letter/NN/obj/2 on/IN/case/7 the/DT/det/7 "
    "table~/NN/obl/2 ./P/punct/2"
)
SLEEP = "The/DT/det/2 children=child/NNS/nsubj/3 slept~=sleep/VBD/root/0 ./P/punct/3"
GERMAN = (
    "Sie=sie/PRON/nsubj/2 schreibt=schreiben/VERB:Tense=Pres|VerbForm=Fin/root/0 "
    "den=der/DET/det/4 Brief/NOUN/obj/2 mit/ADP/case/7 der/DET:Case=Dat/det/7 Hand/NOUN/obl/2 "
    "ab/ADP/compound:prt/2"
)
