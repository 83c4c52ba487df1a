"""Recognise a treebank's scheme of labels, and bring it to the UD relations that the rules read."""

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import chain

from verbclust_lab.corpus.trees import infinitives, parser_errors, spacy_labels, sud, tiger
from verbclust_lab.corpus.trees.labels import label_sets, renaming
from verbclust_lab.corpus.trees.tree import CLAUSES, Tree

# The subtypes that the rules read, and the labels of version 1. Other subtypes are dropped.
_RELATIONS = renaming("UD")
_SETS, _UNREAD = label_sets("known"), label_sets("unread")
_KNOWN = frozenset(_RELATIONS).union(*_SETS.values())
_MOST_UNKNOWN = 0.1
_UNSETTLED = CLAUSES | {"advmod", "compound:prt", "expl:pass", "iobj", "mark"}


def to_universal(trees: Sequence[Tree], file: str, seen: Counter[str] | None = None) -> None:
    """Relabel the trees in place, or refuse them if their scheme is not one that we read.

    ``seen`` counts the labels of a longer stretch that they are from, to judge the scheme by.
    """
    seen = seen or Counter(chain.from_iterable(tree.relations for tree in trees))
    if not sud.LABELS.isdisjoint(map(sud.base, seen)) and _known(seen, _KNOWN | sud.LABELS):
        for tree in trees:
            sud.to_universal(tree)
    elif _from_tiger(seen):
        for tree in trees:
            tiger.to_universal(tree)
    elif not _known(seen, _KNOWN):
        raise ValueError(_refusal(file, seen))
    elif _from_spacy(trees, seen):
        for tree in trees:
            spacy_labels.to_universal(tree)
    for tree in trees:
        _simplify(tree)


def are_read(labels: Iterable[str]) -> bool:
    seen = Counter(labels)
    return _known(seen, _KNOWN | sud.LABELS) or _from_tiger(seen)


def is_universal(labels: Collection[str]) -> bool:
    """Tell whether any of the labels is one that spaCy's English models never give."""
    return any(label in _SETS["only UD"] or ":" in label for label in labels)


def _known(seen: Counter[str], known: Collection[str]) -> bool:
    unknown = sum(count for label, count in seen.items() if sud.base(label) not in known)
    return unknown <= _MOST_UNKNOWN * seen.total()


def _from_tiger(seen: Counter[str]) -> bool:
    lowered = Counter({label.lower(): count for label, count in seen.items()})
    return not _KNOWN.issuperset(lowered) and _known(lowered, tiger.LABELS)


def _from_spacy(trees: Sequence[Tree], seen: Collection[str]) -> bool:
    """spaCy writes ROOT whatever its model's scheme, so that label alone decides nothing."""
    if not _SETS["only spaCy"].isdisjoint(seen):
        return True
    if "ROOT" not in seen or not trees[0].english or is_universal(seen):
        return False
    return not any(
        relation in ("case", "mark") and tree.lemma(word) in ("to", "of", "in", "by")
        for tree in trees
        for word, relation in enumerate(tree.relations)
    )


def _refusal(file: str, seen: Counter[str]) -> str:
    unknown = [label for label, _ in seen.most_common() if sud.base(label) not in _KNOWN]
    if unknown == ["_"]:
        return f"{file} has no dependency labels in its DEPREL column."
    lowered = {label.lower() for label in unknown}
    scheme = max(_UNREAD, key=lambda name: len(_UNREAD[name] & lowered))
    named = f"those of {scheme}" if len(_UNREAD[scheme] & lowered) > 1 else "of an unknown scheme"
    return (
        f"{file} has the labels {', '.join(label[:20] for label in unknown[:6])}, which are "
        f"{named}. Only Universal Dependencies, SUD, TIGER and spaCy's English labels are read: "
        "convert the trees, or parse the text again with Stanza or UDPipe."
    )


@cache
def _relation(label: str) -> str:
    return sys.intern(_RELATIONS.get(label) or label.partition(":")[0])


@cache
def _english_relation(label: str) -> str:
    relation = _relation(label)
    return "obl" if relation in ("obl:arg", "obl:mod", "obl:tmod") else relation


def _simplify(tree: Tree) -> None:
    labels = tree.relations
    tree.relations = relations = list(map(_english_relation if tree.english else _relation, labels))
    for root in tree.roots:
        relations[root] = "root"
    word = -1
    for _ in range(relations.count("nmod")):
        word = relations.index("nmod", word + 1)
        # Version 1 of UD has no obl.
        if tree.tags[tree.heads[word]] == "VERB":
            if not tree.english and labels[word] == "nmod:tmod":
                relations[word] = "obl:tmod"
            elif tree.english or _is_flagged(tree, word):
                relations[word] = "obl"
    if not tree.english:
        _raise_light_verbs(tree)
        _mend_labels(tree)
        # Where lemmas are missing, a note says that forms stand in.
        if tree.grammar.ending and (tree.parsed or not tree.unlemmatised):
            infinitives.name_verbs(tree)
        if tree.parsed and tree.grammar.linker:
            parser_errors.mend(tree)


def _is_flagged(tree: Tree, noun: int) -> bool:
    return tree.child(noun, ("case",)) is not None or tree.feature(noun, "Case") not in ("", "Gen")


def _raise_light_verbs(tree: Tree) -> None:
    """Persian and Turkish treebanks may hang a light verb from its noun. Make it the head."""
    tags = tree.tags
    for verb in [word for word, tag in enumerate(tags) if tag in ("VERB", "AUX")]:
        relation, noun = tree.relations[verb], tree.heads[verb]
        nominal, follows = tags[noun] in ("NOUN", "ADJ", "ADV", "X"), verb > noun
        if relation == "compound:lvc":
            light = nominal or (follows and "light-verb-first" not in tree.grammar.traits)
        else:
            clausal = relation == "compound" and tree.relations[noun] in CLAUSES
            light = clausal and nominal and follows and tags[verb] == "VERB"
        if light:
            tags[verb] = "VERB"
            tree.promote(verb, "compound:lvc", ("amod", "det", "case", "nmod:poss"))


def _mend_labels(tree: Tree) -> None:
    """Settle what treebanks label in several ways."""
    relations, tags = tree.relations, tree.tags
    for word, relation in enumerate(relations):
        if relation not in _UNSETTLED:
            continue
        head = tree.heads[word]
        if relation == "compound:prt" and (tags[word] == "PRON" or tree.feature(word, "Reflex")):
            relations[word] = "expl:pv"
        elif relation == "expl:pass" and "middle-voice" in tree.grammar.traits:
            relations[word] = "expl:pv" if tree.dependents(head, "nsubj") else relation
        elif relation in ("mark", "advmod") and tree.penn[word] in tree.grammar.preverb:
            relations[word] = "compound:prt"
        # German "darauf" is "auf das".
        elif relation == "advmod" and tree.forms[word].lower() in tree.grammar.fused:
            relations[word] = "obl" if tree.tags[head] == "VERB" else relation
        elif relation == "advmod" and tree.forms[word].lower() in tree.grammar.locative:
            _raise_noun(tree, word)
        elif relation == "acl" and tree.feature(word, "VerbForm") == "Inf":
            relations[word] = "xcomp" if tags[head] == "VERB" else relation
        # The clause of "bisogna partire" is a subject to some, and a complement to others.
        elif relation == "csubj" and word > head and tree.lemma(head) in tree.grammar.intransitive:
            relations[word] = "ccomp"
        # Polish treebanks keep obj for objects that can become the subject of a passive.
        elif relation == "iobj" and _has_direct_case(tree, word):
            relations[word] = "obj" if tree.child(head, ("obj",)) is None else relation
        elif tags[word] == "NOUN" and relation in CLAUSES and "verbal-nouns" in tree.grammar.traits:
            tags[word] = "VERB" if tree.feature(word, "VerbForm") in ("Vnoun", "Inf") else "NOUN"
        elif tags[word] == "ADJ" and "adjectival-passives" in tree.grammar.traits:
            passive = relation in CLAUSES and tree.feature(word, "Voice") == "Pass"
            tags[word] = "VERB" if passive and tree.child(word, ("cop",)) is None else "ADJ"


def _raise_noun(tree: Tree, adverb: int) -> None:
    """Make "autour de la table" a phrase of "table"."""
    for noun in tree.children[adverb]:
        if noun > adverb and tree.child(noun, ("case",)) is not None:
            tree.promote(noun, "case", ())
            tree.relations[noun] = "obl"
            return


def _has_direct_case(tree: Tree, noun: int) -> bool:
    """Where a preposition marks the dative, a pronoun's case is often tagged by its shape alone."""
    bare = tree.child(noun, ("case",)) is None and not tree.grammar.dative
    return bare and tree.feature(noun, "Case") in ("Acc", "Gen", "Ins", "Par")
