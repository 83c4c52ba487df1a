"""One representation of a verb's use, whichever parser or treebank the tree came from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from verbclust_lab.corpus.syntax import clauses, predicates, prepositions, reasons
from verbclust_lab.corpus.syntax.arguments import Argument, english_clause
from verbclust_lab.corpus.syntax.marked_arguments import marked_clause
from verbclust_lab.corpus.syntax.predicates import is_word
from verbclust_lab.corpus.syntax.quotations import mend_quotations
from verbclust_lab.corpus.syntax.reported_speech import reporting_verbs
from verbclust_lab.corpus.syntax.voice import is_passive
from verbclust_lab.corpus.trees import english, morphemes
from verbclust_lab.corpus.trees.nouns import describe
from verbclust_lab.corpus.trees.tree import NOMINALS, Tree
from verbclust_lab.uses.frames.codings import Coding, Part

_MODIFIERS = frozenset({"obl", "advmod", "compound:prt", "ccomp", "xcomp", "csubj:pass", "advcl"})
_NON_FINITE = {"base": "infinitive", "ing": "ing-clause"}


@dataclass(slots=True)
class Occurrence:
    verb: str
    arguments: list[Argument] = field(default_factory=list)
    particle: str = ""
    complement: str = ""  # a clause or a predicate: S, WH, QUOTE, INF, BARE, ING, ADJ or PRED
    adverbs: list[str] = field(default_factory=list)
    conjuncts: list[str] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)  # what its arguments and clitics add to a frame
    attributive: bool = False  # "a broken cup": it has an argument, but no clause and no frame
    word: int = -1
    language: str = "en"
    particle_word: int = -1
    reflexive_word: int = -1

    def coding(self) -> str:
        """Write all that a frame could show."""
        parts = [Part("attributive")] if self.attributive else self.parts
        return _coding(self.language, self.particle, self.complement, *parts)


@lru_cache(maxsize=100_000)
def _coding(language: str, particle: str, complement: str, *parts: Part) -> str:
    last = (Part("prt", particle), Part("comp", complement))
    return str(Coding(language, (*parts, *(part for part in last if part.word))))


def occurrences(
    tree: Tree, overrides: Mapping[str, str], left_out: Counter[str] | None = None
) -> Iterator[Occurrence]:
    """Yield each use of a lexical verb in the sentence. ``overrides`` maps nouns to types.

    Each other token that is tagged VERB is counted in ``left_out`` under its reason. So is an
    attributive participle, which is yielded for its argument.
    """
    if "VERB" not in tree.tags:
        return
    left_out = Counter() if left_out is None else left_out
    reporting = mend_quotations(tree) if tree.english else reporting_verbs(tree)
    verbs = {}
    for word, tag in enumerate(tree.tags):
        if tag == "VERB":
            if reason := predicates.reason_against(tree, word):
                left_out[reason] += 1
            else:
                verbs[word] = predicates.predicate(tree, word)
    for verb, lemma in verbs.items():
        use = Occurrence(lemma, word=verb, language=tree.language)
        passive = not (tree.english and verb in reporting) and is_passive(tree, verb)
        if predicates.is_attributive(tree, verb):
            left_out[reasons.ATTRIBUTIVE] += 1
            use.attributive = True
            use.forms = ["attributive-passive" if passive else "attributive-active"]
            head = tree.heads[verb]
            noun = describe(tree, head, overrides)
            use.arguments = [Argument("obj" if passive else "subj", "", noun, word=head)]
        else:
            obliques = _read_modifiers(tree, verb, use)
            complement = "QUOTE" if verb in reporting else use.complement
            use.arguments, use.parts, use.complement, use.reflexive_word = (
                english_clause(tree, verb, obliques, passive, complement, overrides)
                if tree.english
                else marked_clause(tree, verb, passive, complement, overrides)
            )
            use.forms = _forms(tree, verb, passive, verb in reporting) + use.forms
            if len(verbs) > 1 and (neighbours := clauses.neighbours(tree, verb)):
                use.conjuncts = [verbs[word] for word in neighbours if word in verbs]
        yield use


def _read_modifiers(tree: Tree, verb: int, use: Occurrence) -> list[tuple[str, int]]:
    """Fill in the particle, complement and adverbs. Return each oblique after its prefix."""
    obliques: list[tuple[str, int]] = []
    if use.verb == morphemes.COPULA:
        use.complement = "PRED"
    for child in tree.children[verb]:
        relation = tree.relations[child]
        if relation not in _MODIFIERS:
            continue
        if relation == "obl":
            obliques.append(("", child))
        elif relation in ("advmod", "compound:prt"):
            lemma = tree.lemma(child)
            below = tree.dependents(child, "obl")
            if relation == "compound:prt" or (
                tree.english and child > verb and lemma in english.PARTICLES
            ):
                if not use.particle and is_word(lemma):
                    use.particle, use.particle_word = _particle(tree, child), child
                obliques += [("", oblique) for oblique in below]
            elif tree.english and lemma in english.PREPOSITIONAL_ADVERBS and below:
                obliques.append((f"{lemma}_", below[0]))
            elif tree.feature(child, "Polarity") == "Neg" or (
                tree.english and lemma in english.NEGATIONS
            ):
                use.forms = ["negated"]
            elif tree.tags[child] == "ADV" and is_word(lemma) and "+" not in lemma:
                use.adverbs.append(lemma)
        elif relation in ("ccomp", "xcomp", "csubj:pass") and not use.complement:
            use.complement = _complement(tree, child)
        elif relation == "advcl" and tree.english and child > verb and not use.complement:
            mark = tree.child(child, ("mark",))
            if mark is not None and tree.inflection(mark + 1 if mark < child else child) == "ing":
                preposition = prepositions.spelled(tree, [mark])
                if preposition in english.GERUND_PREPOSITIONS:
                    use.complement = f"ING({preposition})"
    return obliques


def _particle(tree: Tree, word: int) -> str:
    # A particle does not inflect, and its lemma may be that of the noun that it once was.
    return prepositions.spelled(tree, [word]) if tree.english else tree.forms[word].lower()


def _complement(tree: Tree, clause: int) -> str:
    closed = tree.relations[clause] != "xcomp"
    first = tree.first_word(clause)
    if _is_question(tree, clause, first, closed):
        return "WH"
    copula = tree.child(clause, ("cop", "aux", "aux:pass"))
    verbal = clause if copula is None else copula
    if closed:
        return "INF" if not tree.english and tree.feature(verbal, "VerbForm") == "Inf" else "S"
    if tree.tags[verbal] not in ("VERB", "AUX"):
        return "PRED" if tree.tags[clause] in NOMINALS else "ADJ"
    if not tree.english:
        if "participle-infinitives" in tree.grammar.traits:
            return "INF"
        return {"ing": "ING", "participle": "ADJ"}.get(tree.inflection(verbal), "INF")
    if tree.child(clause, ("mark",)) is not None:
        return "WH" if tree.lemma(first) in english.WH_WORDS else "INF"
    return {"ing": "ING", "participle": "ADJ", "past": "ADJ"}.get(tree.inflection(verbal), "BARE")


def _is_question(tree: Tree, clause: int, first: int, closed: bool) -> bool:
    if tree.english:
        return tree.feature(first, "PronType") == "Int" or (
            closed and tree.lemma(first) in english.WH_WORDS
        )
    # The question word may follow a preposition, or stay where its answer would stand.
    words = [first, *tree.children[clause]] if closed else [first]
    words += [first + 1] if tree.tags[first] == "ADP" and first < clause else []
    asking = tree.grammar.question
    return any(
        "Int" in tree.feature(word, "PronType")
        or (tree.relations[word] in ("mark", "advmod") and tree.lemma(word) in asking)
        for word in words
    )


def _forms(tree: Tree, verb: int, passive: bool, reporting: bool) -> list[str]:
    """Name the voice, the tense or non-finite form, the aspect and the word order."""
    forms = ["passive" if passive else "active"]
    shape = tree.inflection(verb)
    host = clauses.auxiliary_host(tree, verb)
    auxiliaries, subject = clauses.auxiliaries_and_subject(tree, host)
    tense = tree.inflection(auxiliaries[0]) if auxiliaries else shape
    if tree.english:
        lemmas = list(map(tree.lemma, auxiliaries))
        # Before a participle, "'d" is "had".
        if shape == "participle" and [tree.forms[a][1:] for a in auxiliaries] == ["d"]:
            lemmas, tense = ["have"], "past"
        if auxiliaries and lemmas[0] != "be" and not tense:
            tense = "modal"
        elif tense == "participle" and not passive:
            tense = "past"
        elif tense == "base" and subject is None and tree.child(host, ("mark",)) is None:
            tense = "imperative" if tree.relations[host] in ("root", "parataxis") else tense
        if shape == "ing" and "be" in lemmas:
            forms.append("progressive")
        if not english.PERFECT_AUXILIARIES.isdisjoint(lemmas):
            forms.append("perfect")
    if tense:
        forms.append(_NON_FINITE.get(tense, tense))
    if subject is not None and subject > verb and (reporting or tree.english):
        forms.append("quotative-inversion" if reporting else "inversion")
    if subject is not None and not passive and _is_plural(tree, subject):
        forms.append("plural-subject")
    if (dummies := tree.dependents(verb, "expl")) and any(_is_dummy(tree, d) for d in dummies):
        forms.append("expletive")
    return forms


def _is_plural(tree: Tree, noun: int) -> bool:
    return (
        tree.penn[noun] in ("NNS", "NNPS")
        or (tree.english and tree.forms[noun].lower() in ("we", "they"))
        or tree.feature(noun, "Number") in ("Plur", "Dual")
        or tree.child(noun, ("conj",)) is not None
    )


def _is_dummy(tree: Tree, word: int) -> bool:
    """Tell German "es" and French "il" from a clitic, which UD also calls expl."""
    return (
        not (tree.feature(word, "Reflex") or tree.feature(word, "Clitic"))
        and tree.forms[word].lower() not in tree.grammar.reflexive | tree.grammar.clitic
    )
