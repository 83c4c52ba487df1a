"""What a verb's clause leaves unsaid: shared subjects and objects, gaps, and voice."""

from __future__ import annotations

from verbclust_lab.corpus import english
from verbclust_lab.corpus.trees import NOMINALS, ROOT, SUBJECTS, Tree

_AUXILIARY = ("aux", "aux:pass")
_PASSIVE = ("aux:pass", "nsubj:pass", "csubj:pass", "expl:pass", "obl:agent")


def conjuncts(tree: Tree, verb: int) -> list[int]:
    """List the words coordinated with this one, itself included, left to right."""
    first = tree.heads[verb] if tree.relations[verb] == "conj" else verb
    return sorted([first, *(c for c in tree.children[first] if tree.relations[c] == "conj")])


def _earlier_conjunct(tree: Tree, verb: int) -> int:
    first = tree.heads[verb]
    earlier = [c for c in tree.children[first] if c < verb and tree.relations[c] == "conj"]
    return earlier[-1] if earlier else first


def antecedent(tree: Tree, verb: int) -> int | None:
    """Return the noun that the verb's relative clause modifies."""
    if tree.relations[verb] == "conj":
        verb = tree.heads[verb]
    if tree.relations[verb] != "acl:relcl" or tree.tags[tree.heads[verb]] not in NOMINALS:
        return None
    return tree.heads[verb]


def referent(tree: Tree, verb: int, noun: int) -> int:
    """Replace a relative pronoun by its antecedent."""
    if noun < verb and (
        tree.feature(noun, "PronType").endswith("Rel")
        or (tree.english and tree.lemma(noun) in english.RELATIVE_PRONOUNS)
    ):
        modified = antecedent(tree, verb)
        return noun if modified is None else modified
    return noun


def surface_subject(tree: Tree, verb: int) -> int | None:
    """Find the subject, through coordination, control and participial modifiers."""
    while True:
        own = tree.child(verb, SUBJECTS)
        if own is not None:
            return referent(tree, verb, own)
        relation, head = tree.relations[verb], tree.heads[verb]
        if head == ROOT or tree.child(verb, ("csubj", "csubj:pass")) is not None:
            return None
        if relation == "conj":
            verb = _earlier_conjunct(tree, verb)
        elif relation == "xcomp":
            controller = tree.child(head, ("obj", "iobj"))
            if controller is not None and tree.lemma(head) != "promise":
                return referent(tree, head, controller)
            verb = head
        elif relation == "advcl":
            verb = head
        elif relation in ("acl", "acl:relcl", "amod"):
            # "A wish to go" and "the art of painting" do not name who goes or paints.
            marked = tree.child(verb, ("mark",)) is not None
            return None if marked or tree.tags[head] not in NOMINALS else head
        else:
            return None


def auxiliary_host(tree: Tree, verb: int) -> int:
    """Return the conjunct whose auxiliaries this verb shares: "was seized and searched"."""
    while (
        tree.relations[verb] == "conj"
        and tree.child(verb, _AUXILIARY + SUBJECTS) is None
        and tree.inflection(verb) not in ("past", "present", "finite")
    ):
        verb = _earlier_conjunct(tree, verb)
    return verb


def is_passive(tree: Tree, verb: int) -> bool:
    voice = tree.feature(verb, "Voice")
    if voice:
        return voice == "Pass"
    shape = tree.inflection(verb)
    if tree.english and (
        shape not in ("participle", "past", "") or tree.lemma(verb) in english.BE_PERFECTS
    ):
        return False
    has_object = tree.child(verb, ("obj",)) is not None
    marker = tree.child(verb, _PASSIVE)
    if marker is not None:
        # "He's taken it": with an object, the clitic is "has".
        return not (has_object and any(f in ("'s", "’s") for f in tree.forms[marker:verb]))
    if shape != "participle" or has_object:
        return False
    host = auxiliary_host(tree, verb)
    if tree.child(host, _PASSIVE) is not None:
        return True
    return (
        tree.inflection(host) == "participle"
        and tree.relations[host] in ("acl", "advcl", "amod", "xcomp")
        and tree.child(host, ("aux", "nsubj")) is None
    )


def shared_object(tree: Tree, verb: int) -> int | None:
    """Find the object of "buys and sells goods" for the verb that it does not hang from."""
    coordinated = conjuncts(tree, verb)
    last = coordinated[-1]
    if len(coordinated) == 1:
        return None
    # UD hangs a shared object from the first verb, though it follows the last.
    shared = tree.child(coordinated[0], ("obj",))
    if shared is not None and shared > last:
        return shared
    # spaCy hangs it from the last, as it does in "smiled and took it", which shares nothing.
    if (
        tree.english
        and tree.inflection(verb) in ("base", "present")
        and tree.lemma(verb) not in english.PSEUDO_COORDINATORS
        and (len(coordinated) > 2 or tree.forms[verb + 1 : verb + 2] != (",",))
        and all(w in coordinated or tree.tags[w] in ("CCONJ", "PUNCT") for w in range(verb, last))
    ):
        return tree.child(last, ("obj",))
    return None


def relative_gap(tree: Tree, verb: int) -> int | None:
    """Return the noun missing from an English relative with no pronoun: "the man she loved"."""
    if not tree.english or tree.relations[verb] != "acl:relcl":
        return None
    noun, subject = antecedent(tree, verb), tree.child(verb, SUBJECTS)
    if noun is None or subject is None or tree.lemma(noun) in english.ADVERBIAL_ANTECEDENTS:
        return None
    for word in range(tree.first_word(verb), verb):
        lemma = tree.lemma(word)
        if lemma in english.WH_WORDS or (lemma == "that" and word == subject):
            return None
    return noun


def is_free_relative(tree: Tree, word: int) -> bool:
    """UD reads "knows what he did" as a noun with a relative clause, where spaCy sees a clause."""
    return tree.lemma(word) == "what" and tree.child(word, ("acl:relcl",)) is not None


def is_attributive(tree: Tree, verb: int) -> bool:
    """Tell whether a participle only modifies a noun: "a broken cup", "the officer concerned"."""
    if tree.relations[verb] == "amod":
        return True
    bare = tree.relations[verb] == "acl" and not tree.children[verb]
    return bare and tree.inflection(verb) == "participle"
