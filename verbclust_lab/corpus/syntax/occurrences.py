"""One representation of a verb's use, whichever parser or treebank the tree came from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
from verbclust_lab.corpus.trees.pronouns import spelling
from verbclust_lab.corpus.trees.tree import NOMINALS, Tree
from verbclust_lab.uses.frames.codings import Coding, Part

_NON_FINITE = {"base": "infinitive", "ing": "ing-clause"}


@dataclass(slots=True)
class Occurrence:
    verb: str
    word: int = -1
    language: str = "en"
    arguments: Sequence[Argument] = ()
    particle: str = ""
    complement: str = ""  # a clause or a predicate: S, WH, QUOTE, INF, BARE, ING, ADJ or PRED
    adverbs: Sequence[str] = ()
    conjuncts: Sequence[str] = ()
    forms: Sequence[str] = ()
    parts: Sequence[Part] = ()  # what its arguments and clitics add to a frame
    attributive: bool = False  # "a broken cup": it has an argument, but no clause and no frame
    particle_word: int = -1
    reflexive_word: int = -1

    def coding(self) -> str:
        """Write all that a frame could show."""
        return _coding(self.language, self.particle, self.complement, *self.parts)


@lru_cache(maxsize=100_000)
def _coding(language: str, particle: str, complement: str, *parts: Part) -> str:
    last = (Part("prt", particle), Part("comp", complement))
    return str(Coding(language, (*parts, *(part for part in last if part.word))))


def occurrences(
    tree: Tree, overrides: Mapping[str, str], left_out: Counter[str] | None = None
) -> list[Occurrence]:
    """List each use of a lexical verb in the sentence. ``overrides`` maps nouns to types.

    Each other token that is tagged VERB is counted in ``left_out`` under its reason. So is an
    attributive participle, which is listed for its argument.
    """
    left_out = Counter() if left_out is None else left_out
    reporting = mend_quotations(tree) if tree.english else reporting_verbs(tree)
    verbs = {}
    for word in [word for word, tag in enumerate(tree.tags) if tag == "VERB"]:
        if reason := predicates.reason_against(tree, word):
            left_out[reason] += 1
        else:
            verbs[word] = predicates.predicate(tree, word)
    uses = []
    for verb, lemma in verbs.items():
        uses.append(use := Occurrence(lemma, verb, tree.language))
        reports = verb in reporting
        passive = not (reports and tree.english) and is_passive(tree, verb)
        if predicates.is_attributive(tree, verb):
            left_out[reasons.ATTRIBUTIVE] += 1
            use.attributive, use.parts = True, [Part("attributive")]
            use.forms = ["attributive-passive" if passive else "attributive-active"]
            head = tree.heads[verb]
            noun = describe(tree, head, overrides)
            use.arguments = [Argument("obj" if passive else "subj", "", noun, word=head)]
            continue
        below = clauses.by_kind(tree, verb)
        use.forms = _forms(tree, verb, below, passive, reports)
        if lemma == morphemes.COPULA:
            use.complement = "PRED"
        obliques = _read_modifiers(tree, below["modifier"], use) if "modifier" in below else []
        complement = "QUOTE" if reports else use.complement
        if tree.english:
            clause = english_clause(tree, verb, below, obliques, passive, complement, overrides)
            use.arguments, use.parts, use.complement = clause
        else:
            marked = marked_clause(tree, verb, passive, complement, overrides)
            use.arguments, use.parts, use.complement, use.reflexive_word = marked
        if "conj" in below or tree.relations[verb] == "conj":
            neighbours = clauses.neighbours(tree, verb)
            use.conjuncts = list(filter(None, map(verbs.get, neighbours)))
    return uses


def _read_modifiers(tree: Tree, modifiers: list[int], use: Occurrence) -> list[tuple[str, int]]:
    """Fill in the particle, complement and adverbs. Return each oblique after its prefix."""
    obliques: list[tuple[str, int]] = []
    verb, adverbs, negated = use.word, [], False
    for child in modifiers:
        relation = tree.relations[child]
        if relation == "obl":
            obliques.append(("", child))
        elif relation in ("advmod", "compound:prt"):
            lemma = tree.lemma(child)
            below = tree.children[child] and tree.dependents(child, "obl")
            if relation == "compound:prt" or (
                tree.english and child > verb and lemma in english.PARTICLES
            ):
                if not use.particle and is_word(lemma):
                    use.particle, use.particle_word = _particle(tree, child), child
                obliques += [("", oblique) for oblique in below]
            elif below and tree.english and lemma in english.PREPOSITIONAL_ADVERBS:
                obliques.append((f"{lemma}_", below[0]))
            elif tree.feature(child, "Polarity") == "Neg" or (
                tree.english and lemma in english.NEGATIONS
            ):
                negated = True
            elif tree.tags[child] == "ADV" and is_word(lemma) and "+" not in lemma:
                adverbs.append(lemma)
        elif use.complement:
            continue
        elif relation != "advcl":
            use.complement = _complement(tree, child)
        elif tree.english and child > verb:
            mark = tree.child(child, ("mark",))
            if mark is not None and tree.inflection(mark + 1 if mark < child else child) == "ing":
                preposition = prepositions.spelled(tree, [mark])
                if preposition in english.GERUND_PREPOSITIONS:
                    use.complement = f"ING({preposition})"
    use.adverbs = adverbs
    if negated:
        use.forms = [*use.forms, "negated"]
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


def _forms(
    tree: Tree, verb: int, below: clauses.Dependents, passive: bool, reporting: bool
) -> list[str]:
    """Name the voice, the tense or non-finite form, the aspect and the word order."""
    forms = ["passive" if passive else "active"]
    tense = shape = tree.inflection(verb)
    host = clauses.auxiliary_host(tree, verb) if tree.relations[verb] == "conj" else verb
    shared = below if host == verb else clauses.of_host(tree, host)
    subject = shared["subject"][0] if "subject" in shared else None
    if auxiliaries := shared.get("auxiliary"):
        tense = tree.inflection(auxiliaries[0])
    if auxiliaries and tree.english:
        lemmas = [tree.lemmas[auxiliary].lower() for auxiliary in auxiliaries]
        # Before a participle, "'d" is "had".
        if shape == "participle" and len(lemmas) == 1 and tree.forms[auxiliaries[0]][1:] == "d":
            lemmas, tense = ["have"], "past"
        if not tense and lemmas[0] != "be":
            tense = "modal"
        if shape == "ing" and "be" in lemmas:
            forms.append("progressive")
        if not english.PERFECT_AUXILIARIES.isdisjoint(lemmas):
            forms.append("perfect")
    if tense == "participle" and tree.english and not passive:
        tense = "past"
    elif tense == "base" and tree.english and subject is None and _stands_alone(tree, host):
        tense = "imperative"
    if tense:
        forms.append(_NON_FINITE.get(tense, tense))
    if subject is not None:
        if subject > verb and (reporting or tree.english):
            forms.append("quotative-inversion" if reporting else "inversion")
        if not passive and _is_plural(tree, subject):
            forms.append("plural-subject")
    if "expl" in below and any(_is_dummy(tree, word) for word in below["expl"]):
        forms.append("expletive")
    return forms


def _stands_alone(tree: Tree, verb: int) -> bool:
    return tree.relations[verb] in ("root", "parataxis") and tree.child(verb, ("mark",)) is None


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
        and spelling(tree, word) not in tree.grammar.reflexive | tree.grammar.clitic
    )
