"""Lemmas that mark their own parts: "가+았+다", "meg+néz", "esi#lämmittää"."""

from itertools import takewhile

from verbclust_lab.corpus.trees.tree import Tree

# Korean tags (Sejong and KAIST): endings, particles, the copula, and auxiliary verbs.
_ENDING, _PARTICLE, _COPULA, _AUXILIARY = "E", "J", ("VCP", "JP"), ("VX", "PX")
_ADVERBIAL = ("JKB", "JCA")
_VERBALISERS = ("하", "되", "시키")
COPULA = "이다"


def _chain(tree: Tree, word: int) -> list[tuple[str, str]]:
    """Pair each morpheme with its tag, which is "" where the treebank gives none."""
    lemma = tree.lemma(word)
    morphemes = lemma.split("+") if all(lemma.split("+")) else [lemma]
    tags = tree.penn[word].upper().split("+")
    aligned = len(tags) == len(morphemes) and tags != ["_"]
    return list(zip(morphemes, tags if aligned else [""] * len(morphemes), strict=True))


def _unmarked(tree: Tree, lemma: str) -> str:
    # Persian lemmas give the past and the present stem; Finnish ones mark a compound's seam.
    two_stems = "two-stems" in tree.grammar.traits
    lemma = lemma.replace("İ".lower(), "i")  # Lower case leaves Turkish İ a second dot.
    return (lemma.partition("#")[0] if two_stems else lemma.replace("#", "")) or lemma


def verb_stem(tree: Tree, word: int) -> str:
    """Give one name to every inflected form of a verb."""
    if "+" not in (lemma := tree.lemma(word)) or len(chain := _chain(tree, word)) == 1:
        return _unmarked(tree, lemma)
    morphemes = [morpheme for morpheme, _ in chain]
    if morphemes[0] in tree.grammar.preverb or morphemes[-1].endswith(tree.grammar.infinitive):
        return "".join(morphemes)
    if tree.language != "ko":
        return next((morpheme for morpheme, tag in chain if tag.startswith("V")), morphemes[0])
    if not chain[0][1]:
        return "".join(morphemes[: 2 if morphemes[1] in _VERBALISERS else 1]) + "다"
    stem = [chain[0], *takewhile(lambda pair: not pair[1].startswith(_ENDING), chain[1:])]
    if stem[-1][1] in _COPULA:
        return COPULA
    if len(stem) > 1 and stem[-1][0] == "되" and tree.child(word, ("nsubj:pass",)) is not None:
        stem[-1] = ("하", "")
    return "".join(morpheme for morpheme, _ in stem) + "다"


def is_auxiliary(tree: Tree, word: int) -> bool:
    return tree.language == "ko" and tree.penn[word].upper().startswith(_AUXILIARY)


def noun_and_particles(tree: Tree, word: int) -> tuple[str, list[str]]:
    """Part a noun from the case particles that its lemma ends in."""
    if "+" not in tree.lemmas[word]:
        return _unmarked(tree, tree.lemma(word)), []
    chain = _chain(tree, word)
    if tree.language != "ko":
        return chain[0][0], []
    grammar = tree.grammar
    listed = (grammar.subject, grammar.object, grammar.topic, grammar.postposition)
    particles: list[str] = []
    while len(chain) > 1:
        morpheme, tag = chain[-1]
        if not (tag.startswith(_PARTICLE) if tag else any(morpheme in words for words in listed)):
            break
        particles.insert(0, chain.pop()[0])
    if len(chain) > 1 and chain[-1][0] == "들":
        chain.pop()
    return "".join(morpheme for morpheme, _ in chain), particles


def is_adverbial_noun(tree: Tree, word: int) -> bool:
    """Korean treebanks often attach a noun with an adverbial case particle as an adverb."""
    return tree.language == "ko" and any(tag in _ADVERBIAL for _, tag in _chain(tree, word))
