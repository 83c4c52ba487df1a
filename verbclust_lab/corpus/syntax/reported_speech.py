"""Find the verbs that report direct speech, in languages other than English.

Punctuation differs among languages, so it only confirms what a treebank says. A parser's
trees of dialogue are mostly wrong, so there the usual verbs of saying are found by their place.
"""

from verbclust_lab.corpus.trees import pronouns
from verbclust_lab.corpus.trees.nouns import describe
from verbclust_lab.corpus.trees.tree import SUBJECTS, Tree

_CLOSING = frozenset({"”", "’", "»", "''", "」", "』"})
_MARKS = _CLOSING | {'"', "'", "“", "‘", "«", "„", "‚", "``", "「", "『"}
_DASHES = frozenset({"—", "–", "―", "-", "--"})
_SIGNS = _MARKS | _DASHES
_SPEECH = ("ccomp", "parataxis")


def reporting_verbs(tree: Tree) -> set[int]:
    verbs = [word for word, tag in enumerate(tree.tags) if tag == "VERB"]
    is_report = _mended_as_report if tree.parsed else _has_bare_clause
    saying = tree.grammar.saying
    found = {v for v in verbs if saying and tree.lemma(v) in saying and is_report(tree, v)}
    if not _SIGNS.isdisjoint(tree.forms):
        found.update(verb for verb in verbs if _reports(tree, verb))
    return found


def _has_bare_clause(tree: Tree, verb: int) -> bool:
    """Recognise "il me dit, viens", which a transcript writes with no quotation marks."""
    return any(
        tree.child(clause, ("mark",)) is None
        and (tree.tags[clause] == "INTJ" or "PUNCT" in tree.tags[verb:clause])
        for clause in tree.dependents(verb, "ccomp")
    )


def _mended_as_report(tree: Tree, verb: int) -> bool:
    """Recognise "…, disse l'oste" and "l'oste disse:", and undo what a parser makes of them."""
    forms, relations, start = tree.forms, tree.relations, verb
    while start and (tree.tags[start - 1] == "AUX" or pronouns.kind_of(tree, start - 1)):
        start -= 1
    end = next((w for w in range(verb, len(forms)) if tree.tags[w] == "PUNCT"), len(forms))
    after = [child for child in tree.children[verb] if verb < child < end]
    speaker = next((c for c in after if relations[c] in SUBJECTS or _is_speaker(tree, c)), None)
    if any(relations[c] in ("obj", "ccomp", "xcomp") and c != speaker for c in after):
        return False
    pause = {forms[word] for word in _punctuation_before(tree, start)}
    # A parser ends the sentence at a question mark, so the next one starts in lower case.
    bare = speaker is not None or end == verb + 1
    set_off = not start or not pause <= {",", ";", ":"} or (pause == {","} and bare)
    finite = "Fin" in (tree.feature(word, "VerbForm") for word in range(start, verb + 1))
    if not (set_off and forms[start].islower() and (finite or speaker is not None)):
        colon = forms[end:][:1] == (":",) or (forms[-1] == ":" and "VERB" not in tree.tags[end:])
        return colon and tree.child(verb, ("obj",)) is None
    for child in tree.children[verb]:
        if child == speaker:
            relations[child] = "nsubj"
        elif child < start or (child > end and relations[child] in ("obj", "xcomp", *SUBJECTS)):
            relations[child] = "dep"
    return True


def _is_speaker(tree: Tree, word: int) -> bool:
    """Tell "disse il principe" and "dit-il" from "disse una parola"."""
    concept = describe(tree, word, {}).concept
    human = concept in ("HUMAN_ENTITY", "PRONOUN") or tree.forms[word].istitle()
    bare = tree.child(word, ("case",)) is None and not pronouns.kind_of(tree, word).endswith("obj")
    return tree.relations[word] in ("obj", "xcomp", "dep") and human and bare


def _reports(tree: Tree, verb: int) -> bool:
    clauses = [child for child in tree.children[verb] if tree.relations[child] in _SPEECH]
    if any(_is_enclosed(tree, c) or (c > verb and _is_introduced(tree, c)) for c in clauses):
        return True
    if any(tree.relations[c] in ("ccomp", "xcomp") for c in tree.children[verb] if c > verb):
        return False
    if tree.relations[verb] == "parataxis":
        # The speech may go on after the verb: "Domani — ha detto — partiamo".
        head = tree.heads[verb]
        clauses.append(head if head < verb else tree.first_word(head))
    return any(_follows_speech(tree, verb, clause) for clause in clauses if clause < verb)


def _is_enclosed(tree: Tree, clause: int) -> bool:
    """UD attaches the quotation marks around a complement to its head."""
    marks = [child for child in tree.children[clause] if tree.forms[child] in _MARKS]
    return tree.relations[clause] == "ccomp" and len(marks) > 1 and marks[0] < clause < marks[-1]


def _is_introduced(tree: Tree, clause: int) -> bool:
    """Recognise "disse: «Vieni»" and "disse: — Vieni"."""
    signs = [tree.forms[word] for word in _punctuation_before(tree, tree.first_word(clause))]
    return ":" in signs and signs[-1] in _SIGNS


def _follows_speech(tree: Tree, verb: int, speech: int) -> bool:
    """Recognise "«Vieni» disse lei", "Vieni — disse lei" and "— Viens, dit-elle"."""
    own = [c for c in tree.children[verb] if speech < c < verb and tree.relations[c] != "punct"]
    pause = _punctuation_before(tree, tree.first_word(own[0]) if own else verb)
    marks = [word for word in range(verb) if tree.forms[word] in _MARKS]
    if marks and marks[-1] in pause:
        # The speech itself must be what the marks enclose.
        if len(marks) > 1:
            return marks[-2] < speech
        return tree.forms[marks[0]] in _CLOSING or not tree.spaces[marks[0] - 1]
    subject = tree.child(verb, SUBJECTS)
    inverted = subject is not None and subject > verb
    dash = any(tree.forms[word] in _DASHES for word in pause)
    dialogue = tree.forms[0] in _DASHES
    signs = dialogue or inverted or tree.lemma(verb) in tree.grammar.saying
    return (dash and signs) or (bool(pause) and dialogue and inverted)


def _punctuation_before(tree: Tree, word: int) -> range:
    start = word
    while start and (tree.tags[start - 1] == "PUNCT" or tree.forms[start - 1] in _SIGNS):
        start -= 1
    return range(start, word)
