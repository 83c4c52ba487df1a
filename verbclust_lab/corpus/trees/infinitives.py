"""Name a verb by its infinitive, and part it from the pronouns that are written on it.

spaCy's lemmatisers were trained on the news. In Italian novels they spoil a quarter of the verbs:
"alzòre", "volle", "aprire la". simplemma's dictionaries tell which lemmas are real.
"""

from collections.abc import Iterator
from functools import lru_cache

from verbclust_lab.corpus.trees.languages import grammar
from verbclust_lab.corpus.trees.tree import Tree

_MOST_ENCLITICS = 2


def name_verbs(tree: Tree) -> None:
    """Mend the lemmas in place. A verb gets the feature Enclitics, such as "glie lo"."""
    lemmas, features = tree.lemmas, tree.morphology
    for word, tag in enumerate(tree.tags):
        if tag not in ("VERB", "AUX"):
            continue
        form, lemma = tree.forms[word].lower(), tree.lemma(word)
        joined = " " in lemma or bool(tree.feature(word, "PronType"))
        # A treebank may leave "aprirla" whole, with no sign of the pronoun but in its form.
        if not tree.parsed and form != lemma and form.endswith(tree.grammar.enclitic):
            joined |= "-" in form or tree.feature(word, "VerbForm") in ("Inf", "Ger")
        # A treebank's lemma is believed if it has the shape of an infinitive.
        if tree.parsed or joined or not lemma.endswith(tree.grammar.infinitive):
            lemmas[word], enclitics = _named(tree.language, form, lemma, joined)
            if enclitics:
                features[word] = {"Enclitics": enclitics, **_verbal(tree, word)}
            elif not lemmas[word]:
                lemmas[word] = tree.forms[word] if tree.parsed else lemma


def _verbal(tree: Tree, word: int) -> dict[str, str]:
    """A tagger gives such a token the person and number of its enclitic."""
    return {name: tree.feature(word, name) for name in ("VerbForm", "Mood", "Tense")}


@lru_cache(maxsize=100_000)
def _named(language: str, form: str, lemma: str, joined: bool) -> tuple[str, str]:
    """Give the infinitive and the enclitics. The infinitive is "" for a word that is no verb."""
    hosts, guess = list(_hosts(language, form)), lemma.partition(" ")[0]
    if not joined and _is_listed(language, lemma):
        return lemma, ""
    for host, enclitics in [*hosts, (form, "")] if joined else [(form, ""), *hosts]:
        for infinitive in _readings(language, host):
            if _is_listed(language, infinitive):
                return infinitive, enclitics
    if " " in lemma:
        return (guess, hosts[0][1]) if hosts and _is_listed(language, guess) else (lemma, "")
    # A rare verb is missing from the dictionary in all its forms, and an adjective is not.
    return "" if _entry(language, form) else lemma, ""


def _hosts(language: str, form: str) -> Iterator[tuple[str, str]]:
    """Take pronouns off the end, one by one: "darglie" with "lo", then "dar" with "glie lo"."""
    found: list[str] = []
    for _ in range(_MOST_ENCLITICS):
        if not (ends := [clitic for clitic in grammar(language).enclitic if form.endswith(clitic)]):
            return
        found.insert(0, max(ends, key=len).lstrip("-"))
        form = form.removesuffix(found[0]).rstrip("-")
        yield form, " ".join(found)


def _readings(language: str, form: str) -> Iterator[str]:
    """The dictionary has one lemma for a form, and no clipped ones, so endings give others."""
    yield (entry := _entry(language, form))
    for spelling in (form, entry):
        for start in range(len(spelling)):
            if ending := grammar(language).ending.get(spelling[start:]):
                yield _entry(language, spelling[:start] + ending)


def _is_listed(language: str, lemma: str) -> bool:
    return lemma.endswith(grammar(language).infinitive) and _entry(language, lemma) == lemma


def _entry(language: str, form: str) -> str:
    from simplemma.strategies import LOW_MEMORY_DICTIONARY_FACTORY

    return LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(language).get(form, "")
