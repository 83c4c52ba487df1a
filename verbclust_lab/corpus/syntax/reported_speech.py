"""Find the verbs that report direct speech, in languages other than English.

Punctuation differs among languages, so here it only confirms what the tree says.
"""

from __future__ import annotations

from verbclust_lab.corpus.trees.tree import SUBJECTS, Tree

_CLOSING = frozenset({"”", "’", "»", "''", "」", "』"})
_MARKS = _CLOSING | {'"', "'", "“", "‘", "«", "„", "‚", "``", "「", "『"}
_DASHES = frozenset({"—", "–", "―", "-", "--"})
_SIGNS = _MARKS | _DASHES
_SPEECH = ("ccomp", "parataxis")


def reporting_verbs(tree: Tree) -> set[int]:
    if _SIGNS.isdisjoint(tree.forms):
        return set()
    return {word for word, tag in enumerate(tree.tags) if tag == "VERB" and _reports(tree, word)}


def _reports(tree: Tree, verb: int) -> bool:
    clauses = [child for child in tree.children[verb] if tree.relations[child] in _SPEECH]
    if any(_is_enclosed(tree, c) or (c > verb and _is_introduced(tree, c)) for c in clauses):
        return True
    if any(tree.relations[c] in ("ccomp", "xcomp") for c in tree.children[verb] if c > verb):
        return False
    if tree.relations[verb] == "parataxis":
        clauses.append(tree.heads[verb])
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
    return (dash and (dialogue or inverted)) or (bool(pause) and dialogue and inverted)


def _punctuation_before(tree: Tree, word: int) -> range:
    start = word
    while start and (tree.tags[start - 1] == "PUNCT" or tree.forms[start - 1] in _SIGNS):
        start -= 1
    return range(start, word)
