"""How often do frames from spaCy's parse agree with frames from trees that people annotated?

    python -m benchmarks.frame_agreement FOLDER_OR_ARCHIVE [--model MODEL]

Each sentence of a treebank in the model's language is parsed again from its raw text. Uses are
paired within a sentence by their lemma and order, so a wrong tag or lemma counts as a missed use.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from platformdirs import user_cache_path

from verbclust_lab.corpus.extraction.sources import Reader
from verbclust_lab.corpus.parser import parsing
from verbclust_lab.corpus.parser.pipelines import pipeline_trees
from verbclust_lab.corpus.syntax.occurrences import occurrences
from verbclust_lab.corpus.trees.tree import Tree
from verbclust_lab.uses.frames.framing import frame_alone

Frames = dict[tuple[int, str, int], str]


def frames(trees: Iterable[tuple[int, Tree]]) -> Frames:
    """Map (sentence, lemma, its rank among that sentence's uses of the lemma) to the frame."""
    seen: Counter[tuple[int, str]] = Counter()
    found = {}
    for sentence, tree in trees:
        for use in occurrences(tree, {}):
            if not use.attributive:
                seen[sentence, use.verb] += 1
                found[sentence, use.verb, seen[sentence, use.verb]] = frame_alone(use.coding())
    return found


def reparsed(texts: list[str], model: str, cache: Path) -> Iterable[tuple[int, Tree]]:
    """Parse the texts. The parser may cut one into several trees, which keep its number."""
    sentence, left = -1, 0
    parsed = parsing.parse(texts, model, cache)
    for tree in pipeline_trees(parsed, parsing.language_of(model), model):
        if left <= 0:
            sentence += 1
            left = len(texts[sentence].replace(" ", ""))
        left -= sum(len(form) for form in tree.forms)
        yield sentence, tree


def paired_frames(treebank: Path, model: str, cache: Path) -> pd.DataFrame:
    pieces = []
    reader = Reader(language=parsing.language_of(model))
    for source in reader.sources([treebank])[0]:
        for found in reader.pieces(source, {}):
            trees = list(found.piece.trees())
            texts = [" ".join(tree.text().split()) for tree in trees]
            routes = {"gold": enumerate(trees), "spacy": reparsed(texts, model, cache)}
            pieces.append(pd.DataFrame({key: pd.Series(frames(r)) for key, r in routes.items()}))
    return pd.concat(pieces).rename_axis(["sentence", "verb", "rank"]).reset_index()


def without_phrases(name: str) -> str:
    return "-".join(part for part in name.split("-") if not re.match(r"PP\(|INTRANS", part))


def report(pairs: pd.DataFrame) -> None:
    both = pairs.dropna()
    same = both.gold == both.spacy
    core = both.gold.map(without_phrases) == both.spacy.map(without_phrases)
    overlaps = [
        (uses.gold.value_counts(normalize=True))
        .combine(uses.spacy.value_counts(normalize=True), min, fill_value=0)
        .sum()
        for _, uses in pairs.groupby("verb")
        if uses.gold.count() >= 50
    ]
    print(f"uses in the annotated trees       {pairs.gold.count():,}")
    print(f"  also found through spaCy        {len(both) / pairs.gold.count():.1%}")
    print(f"uses found through spaCy          {pairs.spacy.count():,}")
    print(f"  also in the annotated trees     {len(both) / pairs.spacy.count():.1%}")
    print(f"same frame, of the uses in both   {same.mean():.1%}")
    print(f"  prepositional phrases aside     {core.mean():.1%}")
    print(f"same frame, of all annotated uses {same.sum() / pairs.gold.count():.1%}")
    print(
        f"overlap of frame distributions    {pd.Series(overlaps).median():.1%} "
        f"(median of {len(overlaps)} verbs with 50 or more uses)"
    )
    print("\nCommonest disagreements")
    print(both[~same].value_counts(["gold", "spacy"]).head(15).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--model", default="en_core_web_sm")
    parser.add_argument("--cache", type=Path, default=user_cache_path("verbclust-lab") / "parses")
    options = parser.parse_args()
    report(paired_frames(options.treebank, options.model, options.cache))


if __name__ == "__main__":
    main()
