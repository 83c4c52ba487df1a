"""Rewrite a tree from the labels of spaCy's English models (ClearNLP) to those of UD.

Only what the rules for verbs read is rewritten. A copula stays the head of its clause, since
it is not counted under either analysis.
"""

from collections.abc import Iterable, Iterator, Sequence

from verbclust_lab.corpus.parser.parsing import ParsedToken
from verbclust_lab.corpus.trees.labels import renaming
from verbclust_lab.corpus.trees.lemmas import mended_lemma
from verbclust_lab.corpus.trees.nouns import describe
from verbclust_lab.corpus.trees.tree import NOMINALS, ROOT, Tree

_RENAMED = renaming("spaCy")
# After "'d" the tagger expects a base form, even where the word can only be a participle.
_PARTICIPLES = frozenset({"eaten", "given", "gone", "known", "seen", "taken"})
_CLAUSE_BREAKS = frozenset({";", ":", "—", "-", "(", "."})
_SUBORDINATORS = frozenset({"although", "because", "since", "though", "till", "unless", "until"})
# "I suggest he go" has the shape of "I saw him go", but a finite complement.
_NOMINATIVES = frozenset({"i", "he", "she", "we", "they"})
_BARE_INFINITIVE_VERBS = frozenset(
    {"bid", "feel", "have", "hear", "help", "let", "make", "notice", "observe", "see", "watch"}
)


def parsed_trees(sentences: Iterable[Sequence[ParsedToken]]) -> Iterator[Tree]:
    """Turn the parser's sentences into UD trees."""
    previous_word = ""
    for tokens in sentences:
        forms, lemmas, tags, penn, parents, labels, spaces = zip(*tokens, strict=True)
        if not _PARTICIPLES.isdisjoint(forms):
            penn = tuple(
                "VBN" if f in _PARTICIPLES else t for f, t in zip(forms, penn, strict=True)
            )
        heads = [ROOT if head == word else head for word, head in enumerate(parents)]
        tree = Tree(forms, list(lemmas), list(tags), penn, heads, list(labels), spaces, parsed=True)
        # UD tags the "be" of "there is" as a verb, and the tagger wavers.
        for head, label in zip(heads, labels, strict=True) if "expl" in labels else ():
            if label == "expl" and lemmas[head] == "be":
                tree.tags[head] = "VERB"
        tree.previous_word, previous_word = previous_word, forms[-1]
        to_universal(tree)
        tree.lemmas = [
            mended_lemma(tree, word) if tag == "VERB" else lemmas[word]
            for word, tag in enumerate(tree.tags)
        ]
        yield tree


def to_universal(tree: Tree) -> None:
    """Relabel the tree in place, and make nouns the heads of their prepositions."""
    labels = tree.relations
    tree.relations = relations = [_RENAMED.get(label, label) for label in labels]
    heads = tree.heads
    for word, label in enumerate(labels):
        head = heads[word]
        if head == ROOT:
            continue
        if label in ("prep", "agent") or (label == "dative" and tree.tags[word] == "ADP"):
            if relations[word] not in ("case", "mark"):
                _demote_preposition(tree, labels, word)
        elif label == "conj" and relations[head] == "conj":
            heads[word] = heads[head]
        elif label == "attr" and any(labels[child] == "expl" for child in tree.children[head]):
            relations[word] = "nsubj"
        elif label == "nsubj" and labels[head] == "aux":
            heads[word] = heads[head]
        elif label == "aux" and tree.lemma(word) == "to":
            relations[word] = "mark"
        elif label == "ccomp" and _runs_on(tree, word):
            relations[word] = "parataxis"
        elif label == "ccomp" and word > head:
            _raise_subject(tree, labels, word)
        elif label == "xcomp" and _states_purpose(tree, labels, word):
            relations[word] = "advcl"
        elif label == "dobj" and _is_second_object(tree, labels, word):
            relations[word] = "dep"
    tree.index_children()


def _demote_preposition(tree: Tree, labels: list[str], preposition: int) -> None:
    heads, relations = tree.heads, tree.relations
    governor = heads[preposition]
    # "from the door to the window": the second phrase hangs from the first preposition.
    if labels[governor] == "prep" and relations[governor] == "case":
        governor = heads[heads[governor]]
    chain, complement = [preposition], None
    while complement is None:
        last = chain[-1]
        below = {labels[child]: child for child in reversed(tree.children[last])}
        if "pobj" in below:
            complement = below["pobj"]
        elif last + 1 in (below.get("prep"), below.get("pcomp")) and tree.tags[last + 1] == "ADP":
            chain.append(last + 1)
        elif "pcomp" in below:
            complement = below["pcomp"]
        else:
            # UD promotes a stranded preposition to the place of its noun.
            complement = chain.pop(0)
    clausal = labels[complement] == "pcomp" and tree.tags[complement] in ("VERB", "AUX")
    if tree.tags[governor] in NOMINALS:
        relations[complement] = "acl" if clausal else "nmod"
    elif clausal:
        relations[complement] = "advcl"
    else:
        relations[complement] = "obl:agent" if labels[preposition] == "agent" else "obl"
    heads[complement] = governor
    for word in chain:
        heads[word], relations[word] = complement, "mark" if clausal else "case"


def _raise_subject(tree: Tree, labels: list[str], clause: int) -> None:
    """Read "wants him to go" and "made her happy" as an object and an open complement."""
    below = {labels[child]: child for child in tree.children[clause]}
    subject = below.get("nsubj", below.get("nsubjpass"))
    verb = tree.heads[clause]
    if subject is None or "mark" in below or tree.forms[subject].lower() in _NOMINATIVES:
        return
    auxiliaries = [c for c in tree.children[clause] if labels[c] in ("aux", "auxpass", "cop")]
    if auxiliaries and tree.lemma(auxiliaries[0]) == "to":
        nonfinite = True
    elif tree.inflection(auxiliaries[0] if auxiliaries else clause) == "base":
        nonfinite = tree.lemma(verb) in _BARE_INFINITIVE_VERBS
    else:
        verbless = tree.tags[clause] not in ("VERB", "AUX")
        nonfinite = not auxiliaries and (
            verbless or tree.inflection(clause) in ("ing", "participle")
        )
    if nonfinite:
        tree.heads[subject], tree.relations[subject] = verb, "obj"
        tree.relations[clause] = "xcomp"


def _is_person(tree: Tree, noun: int) -> bool:
    described = describe(tree, noun, {})
    return described.concept == "HUMAN_ENTITY" or described.type in ("PLURAL_PRONOUN", "REFLEXIVE")


def _states_purpose(tree: Tree, labels: list[str], clause: int) -> bool:
    """Tell "sold the farm to pay" from "urged the man to pay": a thing controls no infinitive."""
    objects = [c for c in tree.children[tree.heads[clause]] if labels[c] == "dobj" and c < clause]
    return (
        bool(objects)
        and objects[0] > tree.heads[clause]
        and tree.lemma(tree.first_word(clause)) == "to"
        and not _is_person(tree, objects[0])
    )


def _is_second_object(tree: Tree, labels: list[str], noun: int) -> bool:
    """The parser gives a verb two direct objects in error, unless the first is a recipient."""
    verb = tree.heads[noun]
    earlier = [c for c in tree.children[verb] if labels[c] == "dobj" and verb < c < noun]
    return bool(earlier) and ("," in tree.forms[verb:noun] or not _is_person(tree, earlier[0]))


def _runs_on(tree: Tree, clause: int) -> bool:
    """Tell "He left; she stayed" from "He left, she thought": spaCy calls both ccomp."""
    verb = tree.heads[clause]
    if clause > verb:
        start = tree.first_word(clause)
        return ";" in tree.forms[verb:start] or tree.lemma(start) in _SUBORDINATORS
    if not _CLAUSE_BREAKS.isdisjoint(tree.forms[clause:verb]):
        return True
    return any(
        child > verb and tree.relations[child] in ("obj", "xcomp", "ccomp", "prep", "compound:prt")
        for child in tree.children[verb]
    )
