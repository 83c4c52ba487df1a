"""What a verb's clause leaves unsaid: shared subjects and objects, and gaps."""

from typing import NamedTuple

from verbclust_lab.corpus.trees import english
from verbclust_lab.corpus.trees.pronouns import has_reflexive
from verbclust_lab.corpus.trees.tree import NOMINALS, ROOT, SUBJECTS, Tree

_AUXILIARY = ("aux", "aux:pass")
_JOINING = ("CCONJ", "PUNCT")
# A list of hundreds of verbs would otherwise give each of them hundreds of features.
_NEAREST_CONJUNCTS = 12
_DEEPEST_GAP = 4
_MODIFIERS = ("obl", "advmod", "compound:prt", "ccomp", "xcomp", "csubj:pass", "advcl")
_KINDS = (
    dict.fromkeys(SUBJECTS, "subject")
    | dict.fromkeys(_AUXILIARY, "auxiliary")
    | dict.fromkeys(_MODIFIERS, "modifier")
    | {relation: relation for relation in ("obj", "iobj", "expl", "conj")}
)
Dependents = dict[str, list[int]]


def by_kind(tree: Tree, verb: int) -> Dependents:
    """Sort a verb's dependents in one pass, so that the rules need not search them in turn."""
    found: Dependents = {}
    relations = tree.relations
    for child in tree.children[verb]:
        if (kind := _KINDS.get(relations[child])) in found:
            found[kind].append(child)
        elif kind:
            found[kind] = [child]
    return found


class _Coordination(NamedTuple):
    words: list[int]
    place: dict[int, int]
    # The object that UD hangs from the first verb, though it follows the last.
    shared_object: int | None
    # From here to the last conjunct there are only conjuncts, conjunctions and punctuation.
    bare_from: int


def _coordination(tree: Tree, verb: int) -> _Coordination | None:
    first = tree.heads[verb] if tree.relations[verb] == "conj" else verb
    if first == verb and tree.child(verb, ("conj",)) is None:
        return None
    key = ("coordination", first)
    if key not in tree.memo:
        words = sorted([first, *tree.dependents(first, "conj")])
        place = {word: at for at, word in enumerate(words)}
        shared, start = tree.child(first, ("obj",)), words[-1]
        while start > words[0] and (start - 1 in place or tree.tags[start - 1] in _JOINING):
            start -= 1
        follows = shared is not None and shared > words[-1]
        tree.memo[key] = _Coordination(words, place, shared if follows else None, start)
    return tree.memo[key]


def neighbours(tree: Tree, verb: int) -> list[int]:
    """List the words coordinated with this one, left to right."""
    coordination = _coordination(tree, verb)
    if coordination is None:
        return []
    words, at = coordination.words, coordination.place[verb]
    return words[max(at - _NEAREST_CONJUNCTS, 0) : at] + words[at + 1 : at + 1 + _NEAREST_CONJUNCTS]


def _earlier_conjunct(tree: Tree, verb: int) -> int:
    coordination, first = _coordination(tree, verb), tree.heads[verb]
    assert coordination is not None
    at = coordination.place[verb]
    return coordination.words[at - 1] if at and first < verb else first


def antecedent(tree: Tree, verb: int) -> int | None:
    """Return the noun that the verb's relative clause modifies."""
    if (relation := tree.relations[verb]) == "conj":
        relation = tree.relations[verb := tree.heads[verb]]
    # Some treebanks have no subtype for relative clauses.
    if relation == "acl:relcl" or (relation == "acl" and not tree.english):
        return tree.heads[verb] if tree.tags[tree.heads[verb]] in NOMINALS else None
    return None


def referent(tree: Tree, verb: int, noun: int) -> int:
    """Replace a relative pronoun by its antecedent."""
    if noun < verb and (modified := antecedent(tree, verb)) is not None:
        relative = tree.feature(noun, "PronType").endswith("Rel")
        if relative or (tree.english and tree.lemma(noun) in english.RELATIVE_PRONOUNS):
            return modified
    return noun


def surface_subject(tree: Tree, verb: int) -> int | None:
    """Find the subject, through coordination, control and participial modifiers."""
    passed, subject = [], None
    source: int | None = verb
    while source is not None:
        if (key := ("subject", source)) in tree.memo:
            subject = tree.memo[key]
            break
        passed.append(key)
        source, subject = _subject_or_source(tree, source)
    for key in passed:
        tree.memo[key] = subject
    return subject


def _subject_or_source(tree: Tree, verb: int) -> tuple[int | None, int | None]:
    """Give the word whose subject the verb shares, or else None and the verb's subject."""
    own = tree.child(verb, SUBJECTS)
    if own is not None:
        return None, referent(tree, verb, own)
    relation, head = tree.relations[verb], tree.heads[verb]
    if head == ROOT or tree.child(verb, ("csubj", "csubj:pass")) is not None:
        return None, None
    if relation == "conj":
        return _earlier_conjunct(tree, verb), None
    if relation == "xcomp":
        controller = tree.child(head, ("obj", "iobj"))
        if controller is not None and tree.lemma(head) != "promise":
            return None, referent(tree, head, controller)
    if relation in ("xcomp", "advcl"):
        return head, None
    # "A wish to go" and "the art of painting" do not name who goes or paints.
    if relation in ("acl", "acl:relcl", "amod") and tree.tags[head] in NOMINALS:
        relative = relation == "acl:relcl" and not tree.english
        return None, head if relative or tree.child(verb, ("mark",)) is None else None
    return None, None


def auxiliary_host(tree: Tree, verb: int) -> int:
    """Return the conjunct whose auxiliaries this verb shares: "was seized and searched"."""
    passed = []
    while (
        tree.relations[verb] == "conj"
        and tree.child(verb, _AUXILIARY + SUBJECTS) is None
        and tree.inflection(verb) not in ("past", "present", "finite")
    ):
        key = ("host", verb)
        passed.append(key)
        verb = tree.memo[key] if key in tree.memo else _earlier_conjunct(tree, verb)
    for key in passed:
        tree.memo[key] = verb
    return verb


def of_host(tree: Tree, host: int) -> Dependents:
    """As ``by_kind``, for a word that many conjuncts may ask about."""
    if (key := ("dependents", host)) not in tree.memo:
        tree.memo[key] = by_kind(tree, host)
    return tree.memo[key]


def shared_object(tree: Tree, verb: int) -> int | None:
    """Find the object of "buys and sells goods" for the verb that it does not hang from."""
    coordination = _coordination(tree, verb)
    if coordination is None:
        return None
    if coordination.shared_object is not None:
        return coordination.shared_object
    if not tree.english:
        return _object_of_next(tree, verb)
    # spaCy hangs it from the last, as it does in "smiled and took it", which shares nothing.
    if (
        verb >= coordination.bare_from
        and tree.inflection(verb) in ("base", "present")
        and tree.lemma(verb) not in english.PSEUDO_COORDINATORS
        and (len(coordination.words) > 2 or tree.forms[verb + 1 : verb + 2] != (",",))
    ):
        return tree.child(coordination.words[-1], ("obj",))
    return None


def _object_of_next(tree: Tree, verb: int) -> int | None:
    """Find it in "compra e vende reti", in a language whose intransitive verbs are listed."""
    intransitive, relations = tree.grammar.intransitive, tree.relations
    later = (w for w in range(verb + 1, len(relations)) if relations[w] not in ("cc", "mark"))
    other = next(later, verb)
    if not intransitive or tree.lemma(verb) in intransitive or has_reflexive(tree, verb):
        return None
    joined = relations[other] == "conj" and tree.heads[other] in (verb, tree.heads[verb])
    alike = joined and tree.inflection(other) == tree.inflection(verb)
    return tree.child(other, ("obj",)) if alike else None


def relative_gap(tree: Tree, verb: int) -> int | None:
    """Return the noun missing from an English relative with no pronoun: "the man she loved"."""
    if tree.relations[verb] != "acl:relcl":
        return None
    noun, subject = antecedent(tree, verb), tree.child(verb, SUBJECTS)
    if noun is None or subject is None or tree.lemma(noun) in english.ADVERBIAL_ANTECEDENTS:
        return None
    for word in range(tree.first_word(verb), verb):
        lemma = tree.lemma(word)
        if lemma in english.WH_WORDS or (lemma == "that" and word == subject):
            return None
    return noun


def may_have_gap(tree: Tree, verb: int) -> bool:
    """Tell whether an English verb may have lost its object to a higher clause.

    So it has in "the man she said she loved", "more than she ate" and "easy to break".
    """
    relations, clause = tree.relations, verb
    for _ in range(_DEEPEST_GAP):
        if relations[clause] not in ("xcomp", "ccomp", "conj"):
            break
        clause = tree.heads[clause]
    subject, first = tree.child(clause, SUBJECTS), tree.first_word(clause)
    if relations[clause] in ("acl", "acl:relcl"):
        return subject is not None and tree.lemma(subject) not in english.RELATIVE_PRONOUNS
    if first != subject and tree.lemma(first) in english.GAP_OPENERS:
        return True
    head = tree.heads[verb]
    return head != ROOT and tree.tags[head] == "ADJ" and tree.lemma(verb - 1) == "to"


def is_free_relative(tree: Tree, word: int) -> bool:
    """UD reads "knows what he did" as a noun with a relative clause, where spaCy sees a clause."""
    return tree.lemma(word) == "what" and tree.child(word, ("acl:relcl",)) is not None
