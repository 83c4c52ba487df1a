"""Where the words of many sentences stand in their texts."""

import numpy as np

from verbclust_lab.corpus.trees.tree import Tree


class Spans:
    """Most texts are their words with spaces among them, so counting signs finds each word."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._forms: list[str] = []
        self._sizes: list[int] = []
        # The spans of any other sentence, by its first word.
        self._searched: dict[int, list[tuple[int, int]]] = {}

    def add(self, tree: Tree) -> None:
        text = tree.text()
        if text.replace(" ", "") != "".join(tree.forms) or not all(tree.forms):
            self._searched[len(self._forms)] = tree.spans()
        self.texts.append(text)
        self._forms += tree.forms
        self._sizes.append(len(tree.forms))

    def located(self) -> np.ndarray:
        """Give a row of starts and a row of ends, with a column for each word."""
        signs = np.frombuffer(("".join(self.texts) + ".").encode("utf-32-le"), np.uint32)
        solid, sizes = np.flatnonzero(signs != ord(" ")), np.array(self._sizes, int)
        letters = np.fromiter(map(len, self._forms), int)
        texts, before = _starts(np.fromiter(map(len, self.texts), int)), _starts(letters)
        first = before + np.repeat(np.searchsorted(solid, texts) - before[_starts(sizes)], sizes)
        spans = solid.take([first, first + letters - 1], mode="clip") + [[0], [1]]
        spans -= np.repeat(texts, sizes)
        for word, found in self._searched.items():
            spans.T[word : word + len(found)] = found
        return spans.astype(np.int32)


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.cumsum(sizes) - sizes
