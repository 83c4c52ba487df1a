"""One representation of a verb's use, whichever parser or treebank the tree came from.

Arguments are those of the active clause: the subject of a passive is its object.
"""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from verbclust_lab.corpus import clauses, english, prepositions, reasons
from verbclust_lab.corpus.nouns import Noun, describe
from verbclust_lab.corpus.quotations import mend_quotations
from verbclust_lab.corpus.trees import NOMINALS, SUBJECTS, Tree
from verbclust_lab.uses.codings import ADJUNCT, Coding, Part

_NOT_PREDICATES = frozenset({"aux", "aux:pass", "case", "compound", "cop", "fixed", "flat", "mark"})


class Argument(NamedTuple):
    relation: str  # subj, obj, iobj or obl
    marker: str  # the preposition or case of an obl
    noun: Noun
    adjunct: bool = False
    word: int = -1  # its position, or -1 if it is unspoken
    case: str = ""


@dataclass(slots=True)
class Occurrence:
    verb: str
    arguments: list[Argument] = field(default_factory=list)
    particle: str = ""
    complement: str = ""  # a clause or a predicate: S, WH, QUOTE, INF, BARE, ING, ADJ or PRED
    adverbs: list[str] = field(default_factory=list)
    conjuncts: list[str] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    reflexive: bool = False  # with a clitic that is part of the verb: "sich erinnern"
    attributive: bool = False  # "a broken cup": it has an argument, but no clause and no frame
    word: int = -1
    language: str = "en"

    def coding(self) -> str:
        """Write all that a frame could show."""
        if self.attributive:
            return str(Coding(self.language, (Part("attributive"),)))
        parts = [Part("refl")] if self.reflexive else []
        parts += [Part("prt", self.particle)] if self.particle else []
        for a in self.arguments:
            if a.relation == "obl":
                adjunct = a.adjunct or a.noun.concept == "TEMPORAL_ENTITY"
                word, _, case = a.marker.partition("+")
                word, case = ("", word) if word[0].isupper() else (word, case)
                parts.append(Part("obl", word, case, ADJUNCT if adjunct else ""))
            elif a.relation != "subj":
                parts.append(Part(a.relation))
        parts += [Part("comp", self.complement)] if self.complement else []
        return str(Coding(self.language, tuple(parts)))


def occurrences(
    tree: Tree, overrides: Mapping[str, str], left_out: Counter[str] | None = None
) -> Iterator[Occurrence]:
    """Yield each use of a lexical verb in the sentence. ``overrides`` maps nouns to types."""
    if "VERB" not in tree.tags:
        return
    reporting = mend_quotations(tree)
    verbs = {
        word: lemma
        for word, tag in enumerate(tree.tags)
        if tag == "VERB" and (lemma := _lexical_verb(tree, word))
    }
    if left_out is not None:
        left_out[reasons.AUXILIARY] += tree.tags.count("VERB") - len(verbs)
    for verb, lemma in verbs.items():
        use = Occurrence(lemma, word=verb, language=tree.language)
        passive = verb not in reporting and clauses.is_passive(tree, verb)
        if clauses.is_attributive(tree, verb):
            use.attributive = True
            if left_out is not None:
                left_out[reasons.ATTRIBUTIVE] += 1
            use.forms = ["attributive-passive" if passive else "attributive-active"]
            noun = describe(tree, tree.heads[verb], overrides)
            use.arguments = [
                Argument("obj" if passive else "subj", "", noun, word=tree.heads[verb])
            ]
        else:
            obliques = _read_modifiers(tree, verb, use)
            if verb in reporting:
                use.complement = "QUOTE"
            use.arguments = [
                Argument(
                    relation,
                    marker,
                    describe(tree, noun, overrides),
                    adjunct,
                    -1 if noun == verb else noun,
                )
                for relation, marker, noun, adjunct in _arguments(
                    tree, verb, obliques, passive, use
                )
            ]
            if tree.english and use.complement in ("S", "WH") and not _addressed(use):
                use.complement = ""
            use.forms = _forms(tree, verb, passive, verb in reporting) + use.forms
            use.conjuncts = [
                verbs[other]
                for other in clauses.conjuncts(tree, verb)
                if other != verb and other in verbs
            ]
        yield use


def _addressed(use: Occurrence) -> bool:
    """Tell whether a finite clause can follow the object: only a hearer allows that."""
    hearers = ("HUMAN_ENTITY", "")
    objects = [argument.noun for argument in use.arguments if argument.relation == "obj"]
    return all(noun.concept in hearers and noun.type != "PRONOUN" for noun in objects)


@lru_cache(maxsize=50_000)
def _is_word(lemma: str) -> bool:
    """Accept letters of any script, with their combining marks and inner joiners."""
    return lemma[:1].isalpha() and all(
        unicodedata.category(letter)[0] in "LM" or letter in "-_+' \u200c\u200d" for letter in lemma
    )


def _lexical_verb(tree: Tree, word: int) -> str:
    """Return the lemma, or "" for an auxiliary, a verb used as a preposition, or a stray sign."""
    lemma = tree.lemma(word)
    if tree.relations[word] in _NOT_PREDICATES or not _is_word(lemma):
        return ""
    if not tree.english:
        return lemma
    if lemma in english.AUXILIARIES or len(lemma) == 1:
        return ""
    if tree.forms[word].lower() in english.SEMI_AUXILIARIES and tree.forms[word + 1 : word + 2]:
        infinitive = tree.child(word, ("xcomp",))
        if (
            tree.lemma(word + 1) == "to"
            and tree.heads[word + 1] == infinitive
            and not clauses.is_passive(tree, word)
        ):
            return ""
    # In "turned round" a tagger may take the particle for a verb.
    if tree.forms[word] in english.PARTICLES and tree.child(word, ("aux", "mark", "nsubj")) is None:
        return ""
    return lemma


def _read_modifiers(tree: Tree, verb: int, use: Occurrence) -> list[tuple[str, int]]:
    """Fill in the particle, complement and adverbs. Return each oblique after its prefix."""
    obliques: list[tuple[str, int]] = []
    for child in tree.children[verb]:
        relation = tree.relations[child]
        if relation == "obl":
            obliques.append(("", child))
        elif relation in ("advmod", "compound:prt"):
            lemma = tree.lemma(child)
            below = [c for c in tree.children[child] if tree.relations[c] == "obl"]
            if relation == "compound:prt" or (
                tree.english and child > verb and lemma in english.PARTICLES
            ):
                if not use.particle and _is_word(lemma):
                    use.particle = prepositions.spelled(tree, [child])
                obliques += [("", oblique) for oblique in below]
            elif tree.english and lemma in english.PREPOSITIONAL_ADVERBS and below:
                obliques.append((f"{lemma}_", below[0]))
            elif tree.feature(child, "Polarity") == "Neg" or (
                tree.english and lemma in english.NEGATIONS
            ):
                use.forms = ["negated"]
            elif tree.tags[child] == "ADV" and _is_word(lemma):
                use.adverbs.append(lemma)
        elif relation in ("ccomp", "xcomp") and not use.complement:
            use.complement = _complement(tree, child)
        elif relation == "advcl" and tree.english and child > verb and not use.complement:
            mark = tree.child(child, ("mark",))
            if mark is not None and tree.inflection(mark + 1 if mark < child else child) == "ing":
                preposition = prepositions.spelled(tree, [mark])
                if preposition in english.GERUND_PREPOSITIONS:
                    use.complement = f"ING({preposition})"
        elif relation == "expl:pv":
            use.reflexive = True
    return obliques


def _complement(tree: Tree, clause: int) -> str:
    first = tree.first_word(clause)
    if tree.feature(first, "PronType") == "Int" or (
        tree.english and tree.lemma(first) in english.WH_WORDS and tree.relations[clause] == "ccomp"
    ):
        return "WH"
    if tree.relations[clause] == "ccomp":
        return "S"
    copula = tree.child(clause, ("cop", "aux", "aux:pass"))
    verbal = clause if copula is None else copula
    if tree.tags[verbal] not in ("VERB", "AUX"):
        return "PRED" if tree.tags[clause] in NOMINALS else "ADJ"
    if tree.english and tree.child(clause, ("mark",)) is not None:
        return "WH" if tree.lemma(first) in english.WH_WORDS else "INF"
    shapes = {"ing": "ING", "participle": "ADJ", "past": "ADJ"}
    return shapes.get(tree.inflection(verbal), "BARE" if tree.english else "INF")


def _arguments(
    tree: Tree, verb: int, obliques: list[tuple[str, int]], passive: bool, use: Occurrence
) -> list[tuple[str, str, int, bool]]:
    """List (relation, marker, noun, is an adjunct) as they would be in the active voice."""
    subject = clauses.surface_subject(tree, verb)
    objects = [c for c in tree.children[verb] if tree.relations[c] == "iobj"]
    objects += [c for c in tree.children[verb] if tree.relations[c] == "obj"]
    gap = clauses.relative_gap(tree, verb)
    if passive:
        # With no subject in sight, the verb itself stands for an object of unknown type.
        gap = verb if subject is None else subject
        subject = tree.child(verb, ("obl:agent",))
    marked = []
    for prefix, oblique in obliques:
        if prepositions.is_stranded(tree, oblique):
            noun = gap if gap is not None else clauses.antecedent(tree, verb)
            if gap is None and objects and objects[-1] < verb:
                noun = clauses.referent(tree, verb, objects.pop())
            marker, gap = prepositions.spelled(tree, [oblique]), None
            marked.append(("obl", marker, oblique if noun is None else noun, False))
            continue
        marker, noun = prepositions.marked_noun(tree, oblique)
        if marker:
            adjunct = prepositions.is_adjunct(tree, verb, noun, prefix + marker)
            marked.append(("obl", prefix + marker, clauses.referent(tree, verb, noun), adjunct))
    if passive and gap is not None:
        # In "it is said that she left" the subject only holds the clause's place.
        extraposed = use.complement == "S" and (gap == verb or tree.lemma(gap) == "it")
        impersonal = gap == verb and not tree.english
        if not (extraposed or impersonal):
            objects.insert(0, gap)
    elif not objects and not use.complement:
        missing = gap if gap is not None else clauses.shared_object(tree, verb)
        objects = [] if missing is None else [missing]
    if objects and not use.complement and clauses.is_free_relative(tree, objects[-1]):
        use.complement = "WH"
        objects.pop()
    found = [] if subject is None else [("subj", "", subject, False)]
    # A lone English object is direct. Elsewhere a treebank's iobj is a dative, and stays one.
    dative = not tree.english and len(objects) == 1 and tree.relations[objects[0]] == "iobj"
    relations = ["iobj"] if dative else ["iobj", "obj"][-len(objects) :]
    for relation, noun in zip(relations, objects[-2:], strict=False):
        found.append((relation, "", clauses.referent(tree, verb, noun), False))
    return found + marked


def _forms(tree: Tree, verb: int, passive: bool, reporting: bool) -> list[str]:
    """Name the voice, the tense or non-finite form, the aspect and the word order."""
    forms = ["passive" if passive else "active"]
    shape = tree.inflection(verb)
    host = clauses.auxiliary_host(tree, verb)
    auxiliaries = [c for c in tree.children[host] if tree.relations[c] in ("aux", "aux:pass")]
    subject = tree.child(host, SUBJECTS)
    tense = tree.inflection(auxiliaries[0]) if auxiliaries else shape
    if tree.english:
        lemmas = [tree.lemma(auxiliary) for auxiliary in auxiliaries]
        if auxiliaries and lemmas[0] != "be" and not tense:
            tense = "modal"
        elif tense == "participle" and not passive:
            tense = "past"
        elif tense == "base" and tree.child(host, ("mark",)) is None and subject is None:
            tense = "imperative" if tree.relations[host] in ("root", "parataxis") else tense
        if shape == "ing" and "be" in lemmas:
            forms.append("progressive")
        if not english.PERFECT_AUXILIARIES.isdisjoint(lemmas):
            forms.append("perfect")
    if tense:
        forms.append({"base": "infinitive", "ing": "ing-clause"}.get(tense, tense))
    if subject is not None and subject > verb and (reporting or tree.english):
        forms.append("quotative-inversion" if reporting else "inversion")
    if tree.child(verb, ("expl",)) is not None:
        forms.append("expletive")
    return forms
