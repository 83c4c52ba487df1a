"""Which tokens that are tagged VERB are uses, and of which verb."""

import unicodedata
from functools import lru_cache

from verbclust_lab.corpus.syntax import reasons, voice
from verbclust_lab.corpus.trees import english, morphemes
from verbclust_lab.corpus.trees.tree import AUXILIARIES, Tree

_FUNCTION_WORD = frozenset({"case", "fixed", "mark"})
_JOINED = frozenset({"compound", "compound:lvc", "compound:prt", "flat"})
_LIGHT_VERB_PARTS = frozenset({"NOUN", "ADJ", "ADV", "X"})


@lru_cache(maxsize=50_000)
def is_word(lemma: str) -> bool:
    """Accept letters of any script, with their combining marks and inner joiners."""
    return lemma[:1].isalpha() and all(
        unicodedata.category(letter)[0] in "LM" or letter in "-_+' \u200c\u200d" for letter in lemma
    )


def reason_against(tree: Tree, word: int) -> str:
    """Say why the token is no verb of its own, or give "" if it is one."""
    relation, lemma = tree.relations[word], tree.lemma(word)
    if relation in AUXILIARIES:
        return reasons.AUXILIARY
    if relation in _FUNCTION_WORD:
        return reasons.FUNCTION_WORD
    if relation == "reparandum" and not tree.english:
        return reasons.FALSE_START
    if relation in _JOINED:
        if morphemes.is_auxiliary(tree, word):
            return reasons.AUXILIARY
        if not is_serial(tree, word):
            return reasons.COMPOUND
    # A treebank's VERB is believed, however it is spelled. A tagger's may be any stray sign.
    if tree.english and tree.parsed:
        spelled = len(lemma) > 1 and is_word(lemma)
    else:
        spelled = any(map(str.isalpha, lemma))
    if not spelled:
        return reasons.NOT_A_WORD
    if tree.grammar.infinitive and not lemma.endswith(tree.grammar.infinitive):
        adjectival = "adjectival-passives" in tree.grammar.traits
        if tree.feature(word, "Voice") == "Pass" if adjectival else tree.parsed:
            return reasons.NO_VERB
    return _english_reason(tree, word, lemma) if tree.english else ""


def _english_reason(tree: Tree, word: int, lemma: str) -> str:
    if lemma in english.AUXILIARIES:
        existential = lemma == "be" and tree.child(word, ("expl",)) is not None
        return "" if existential else reasons.AUXILIARY
    if tree.forms[word].lower() in english.SEMI_AUXILIARIES and tree.forms[word + 1 : word + 2]:
        infinitive = tree.child(word, ("xcomp",))
        if (
            tree.lemma(word + 1) == "to"
            and tree.heads[word + 1] == infinitive
            and not voice.is_passive(tree, word)
        ):
            return reasons.AUXILIARY
    # In "turned round" a tagger may take the particle for a verb.
    if tree.forms[word] in english.PARTICLES and tree.child(word, ("aux", "mark", "nsubj")) is None:
        return reasons.FUNCTION_WORD
    return ""


def is_serial(tree: Tree, word: int) -> bool:
    """Tell whether this verb forms a compound or a series with the verb that it hangs from."""
    return (
        not tree.english
        and tree.relations[word] in ("compound", "flat")
        and tree.tags[tree.heads[word]] in ("VERB", "AUX")
    )


def is_attributive(tree: Tree, verb: int) -> bool:
    """Tell whether a participle only modifies a noun: "a broken cup", "the officer concerned"."""
    relation = tree.relations[verb]
    if not tree.english:
        return relation == "amod" and tree.child(verb, ("nsubj", "obj", "obl")) is None
    if relation == "amod":
        return True
    return relation == "acl" and not tree.children[verb] and tree.inflection(verb) == "participle"


def predicate(tree: Tree, verb: int) -> str:
    """Name the verb. A light verb is named with its noun, in one order whatever the sentence's."""
    lemma = tree.lemma(verb)
    if tree.english and (
        tree.parsed or (lemma.isalpha() and tree.child(verb, ("compound:lvc",)) is None)
    ):
        return lemma
    traits = tree.grammar.traits
    # Hindi, Urdu and Basque treebanks, among others, use plain compound for light verbs.
    plain = not tree.english and "plain-compounds" not in traits
    nouns = [
        morphemes.noun_and_particles(tree, child)[0]
        for child in tree.children[verb]
        if tree.relations[child] == "compound:lvc"
        or (plain and tree.relations[child] == "compound" and tree.tags[child] in _LIGHT_VERB_PARTS)
    ]
    stem = morphemes.verb_stem(tree, verb)
    return " ".join([stem, *nouns] if "light-verb-first" in traits else [*nouns, stem])
