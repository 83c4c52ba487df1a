"""Find the English verbs that report direct speech.

Parsers attach a quotation in many ways, and take the speaker of '"No," said Anne' for an object.
The punctuation is more reliable than the tree, so the tree is mended to fit it.
"""

from verbclust_lab.corpus.trees.tree import NOMINALS, SUBJECTS, Tree

_STRAIGHT = frozenset("\"'")
_OPENING = frozenset({"“", "‘", "«", "„", "``", "`"})
_CLOSING = frozenset({"”", "’", "»", "''", "´"})
_MARKS = _STRAIGHT | _OPENING | _CLOSING
_PAUSES = frozenset({",", "!", "?", "—", "...", "…"})
_LONGEST_SPEAKER = 8


def mend_quotations(tree: Tree) -> set[int]:
    """Return the reporting verbs, after cutting the quoted words loose from them."""
    signs = _MARKS
    if "´" in "".join(tree.forms):
        signs |= {form for form in tree.forms if form.endswith("´")}
    if signs.isdisjoint(tree.forms) and tree.previous_word not in _MARKS:
        return set()
    marks = [word for word, form in enumerate(tree.forms) if form in signs]
    starts = [start for mark in marks if (start := _after_speech(tree, mark)) is not None]
    if tree.previous_word in _MARKS and tree.forms[0].islower():
        starts.append(0)
    reporting = set()
    for start in starts:
        verb = _reporting_verb(tree, start)
        if verb is not None:
            _isolate(tree, verb, start, next((m for m in marks if m > verb), len(tree.forms)))
            reporting.add(verb)
    for before, mark in zip([-1, *marks], marks, strict=False):
        verb = _introducing_verb(tree, mark)
        # In '"No," said Anne, smiling, "never"' the speech only resumes.
        if verb is not None and not any(before < v < mark for v in reporting):
            _isolate(tree, verb, 0, mark)
            reporting.add(verb)
    return reporting


def _closes(tree: Tree, mark: int) -> bool:
    if tree.forms[mark] not in _STRAIGHT:
        return tree.forms[mark] not in _OPENING
    set_apart = mark > 0 and tree.spaces[mark - 1] and tree.forms[mark - 1] != "—"
    return tree.spaces[mark] and (not set_apart or tree.penn[mark] == "''")


def _after_speech(tree: Tree, mark: int) -> int | None:
    """Return where a reporting clause would start, if speech ends at this mark."""
    forms = tree.forms
    if mark + 1 == len(forms):
        return None
    # Some editions close speech with an acute accent, which a tokenizer leaves on the last word.
    if forms[mark].endswith((",´", "!´", "?´")):
        return mark + 1 if forms[mark][-2] == "," or forms[mark + 1].islower() else None
    if forms[mark + 1] == ",":
        return None
    before = forms[mark - 1] if mark else tree.previous_word
    if before not in _PAUSES or not _closes(tree, mark):
        return None
    # After "!" or "?", a capital may as well begin a new sentence.
    return mark + 1 if before == "," or forms[mark + 1].islower() else None


def _reporting_verb(tree: Tree, start: int) -> int | None:
    for word in range(start, min(start + _LONGEST_SPEAKER, len(tree.forms))):
        if tree.tags[word] in ("PUNCT", "CCONJ", "SCONJ") and tree.forms[word] != "-":
            return None
        if tree.tags[word] != "VERB":
            continue
        if word > start:
            spoken = any(
                start <= child < word and tree.relations[child] == "nsubj"
                for child in tree.children[word]
            )
            return word if spoken else None
        # In the present, this order is mostly a definition: 'the term "State," includes'.
        narrated = tree.inflection(word) in ("past", "participle") or tree.lemma(word) == "say"
        return word if narrated else None
    return None


def _introducing_verb(tree: Tree, mark: int) -> int | None:
    """Find the verb of 'Anne said, "No"'."""
    if mark < 2 or tree.forms[mark - 1] not in (",", ":", "—") or _closes(tree, mark):
        return None
    for word in range(mark - 2, max(mark - 2 - _LONGEST_SPEAKER, -1), -1):
        if tree.forms[word] in _MARKS:
            return None
        if tree.tags[word] == "VERB":
            complements = [c for c in tree.children[word] if tree.relations[c] in ("obj", "ccomp")]
            if complements:
                return word if complements[0] > mark else None
            return word if word == mark - 2 and tree.forms[mark - 1] != "—" else None
    return None


def _isolate(tree: Tree, verb: int, start: int, end: int) -> None:
    """Cut the verb's clause down to these words."""
    relations = tree.relations
    for child in tree.children[verb]:
        if not start <= child < end or relations[child] == "ccomp":
            relations[child] = "parataxis"
    if not start <= tree.heads[verb] < end:
        relations[verb] = "parataxis"
    if verb == start and tree.child(verb, SUBJECTS) is None:
        for child in tree.children[verb]:
            if verb < child < end and tree.tags[child] in NOMINALS and relations[child] != "obl":
                relations[child] = "nsubj"
                break
