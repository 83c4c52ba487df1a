"""What a weak pronoun stands for, and the person of a verb's subject, which makes it reflexive."""

from collections.abc import Sequence

from verbclust_lab.corpus.trees.tree import SUBJECTS, Tree


def spelling(tree: Tree, word: int) -> str:
    """Spell a function word as the tables do."""
    return tree.forms[word].lower().replace("’", "'").lstrip("-")


def kind_of(tree: Tree, word: int) -> str:
    """Give obj, iobj, either, refl, clitic, a person such as 1Sing, or "" if it is not listed."""
    return tree.grammar.pronoun.get(spelling(tree, word), "")


def is_reflexive(tree: Tree, verb: int, word: int) -> bool:
    if tree.feature(word, "Reflex"):
        return not tree.feature(word, "Poss")
    if spelling(tree, word) in tree.grammar.reflexive:
        return True
    # "Ich freue mich": the first and second persons have no reflexive of their own.
    weak = tree.tags[word] == "PRON" and tree.relations[word] not in SUBJECTS
    own = own_person(tree, word) if weak else ""
    return own.startswith(("1", "2")) and own == person(tree, verb)


def has_reflexive(tree: Tree, verb: int) -> bool:
    return any(is_reflexive(tree, verb, child) for child in tree.children[verb])


def hides_a_dative(tree: Tree, verb: int, words: Sequence[str], at: int) -> bool:
    """Tell "se lo dio", where "se" stands for "le", from "se lo comió"."""
    return (
        "dative-reflexive" in tree.grammar.traits
        and tree.lemma(verb) in tree.grammar.addressing
        and [tree.grammar.pronoun.get(w.lower()) for w in words[at : at + 2]] == ["refl", "obj"]
    )


def goes_with_the_object(tree: Tree, word: int) -> bool:
    """Recognise the "la" of "a Ana la vi", and the "en" of "il en mange deux"."""
    weak = kind_of(tree, word) == "obj" or spelling(tree, word) in tree.grammar.partitive
    return weak and any(not kind_of(tree, o) for o in tree.dependents(tree.heads[word], "obj"))


def is_dative(tree: Tree, verb: int, kind: str, has_theme: bool) -> bool:
    """Tell "mi parla" and "mi dice che…" from "mi vede"."""
    listed = tree.lemma(verb) in tree.grammar.addressing | tree.grammar.intransitive
    return kind == "iobj" or (kind != "obj" and (has_theme or listed))


def own_person(tree: Tree, word: int) -> str:
    if tree.tags[word] == "PRON":
        listed = tree.grammar.speaker.get(spelling(tree, word)) or kind_of(tree, word)
        if listed.startswith(("1", "2")):
            return listed
    return (number := tree.feature(word, "Person")) and number + tree.feature(word, "Number")


def person(tree: Tree, verb: int) -> str:
    """Give the person that the verb's subject, the verb or an auxiliary shows, or else ""."""
    for word in (*tree.dependents(verb, "nsubj"), verb, *tree.dependents(verb, "aux")):
        if shown := own_person(tree, word):
            return shown
    # "Je dois me taire": with no object, the governing verb lends its subject.
    head = tree.heads[verb]
    if tree.relations[verb] == "xcomp" and tree.relations[head] != "xcomp":
        return person(tree, head) if tree.child(head, ("obj", "iobj")) is None else ""
    return ""
