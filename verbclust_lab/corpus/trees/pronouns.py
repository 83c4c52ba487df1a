"""What a weak pronoun stands for, and the person of a verb's subject, which makes it reflexive."""

from verbclust_lab.corpus.trees.tree import Tree


def spelling(tree: Tree, word: int) -> str:
    """Spell a function word as the tables do."""
    return tree.forms[word].lower().replace("’", "'").lstrip("-")


def kind_of(tree: Tree, word: int) -> str:
    """Give obj, iobj, either, refl, clitic, a person such as 1Sing, or "" if it is not listed."""
    return tree.grammar.pronoun.get(spelling(tree, word), "")


def repeats_the_object(tree: Tree, word: int) -> bool:
    """Recognise the "la" of "a Ana la vi"."""
    return kind_of(tree, word) == "obj" and any(
        not kind_of(tree, other) for other in tree.dependents(tree.heads[word], "obj")
    )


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
