"""The sentences of any spaCy pipeline as UD trees."""

from collections.abc import Iterable, Sequence
from typing import Any

from verbclust_lab.corpus.trees import schemes
from verbclust_lab.corpus.trees.spacy_labels import parsed_trees
from verbclust_lab.corpus.trees.tree import ROOT, Tree, morphology


def pipeline_trees(sentences: Sequence[Sequence[Any]], language: str, model: str) -> Iterable[Tree]:
    """Read a parsed passage. A pipeline whose labels are neither UD's nor ClearNLP's is refused."""
    labels = {token[5] for tokens in sentences for token in tokens}
    if language == "en" and not schemes.is_universal(labels):
        return parsed_trees(sentences)
    trees = [_tree(tokens, language) for tokens in sentences]
    schemes.to_universal(trees, f"The model {model!r}")
    return trees


def _tree(tokens: Sequence[Any], language: str) -> Tree:
    forms, lemmas, tags, penn, parents, labels, spaces, *features = zip(*tokens, strict=True)
    heads = [ROOT if head == word else head for word, head in enumerate(parents)]
    relations = ["root" if label == "ROOT" else label for label in labels]
    cells = [morphology(cell) for cell in (features[0] if features else [""] * len(forms))]
    words = forms, list(lemmas), list(tags), penn
    tree = Tree(*words, heads, relations, spaces, cells, language, parsed=True)
    tree.fill_lemmas()
    return tree
