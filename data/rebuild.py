"""Rebuild the bundled tables from their sources, by the rules in README.md beside this file."""

from __future__ import annotations

import argparse
import gzip
import lzma
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from verbclust_lab.data import wordnet

from verbclust_lab.corpus.extraction import extract
from verbclust_lab.corpus.nouns import wordnet_types
from verbclust_lab.evaluation.class_sets import LEVIN17, class_set
from verbclust_lab.io.atomic import write_atomically
from verbclust_lab.io.spreadsheet import csv_text
from verbclust_lab.io.verbnet import read_verbnet
from verbclust_lab.verbdata import VerbData

HERE = Path(__file__).parent
MIN_OCCURRENCES = 50
MIN_FEATURE_COUNT, MIN_FEATURE_VERBS = 30, 5
MIN_LOWER_CASE = 5


class Domain(NamedTuple):
    folder: str
    files: int
    verbs: int
    instances: int


DOMAINS = {
    "legal": Domain("statutes", files=27, verbs=400, instances=6000),
    "commercial": Domain("contracts", files=120, verbs=150, instances=3000),
}


def write_noun_types(wordnet_folder: Path) -> None:
    nouns: dict[str, list[str]] = {}
    for noun, kind in sorted(wordnet.noun_types(wordnet_folder).items()):
        nouns.setdefault(kind, []).append(noun)
    text = "".join(f"{kind}\t{' '.join(nouns[kind])}\n" for kind in sorted(nouns))
    write_atomically(HERE / "noun_types.tsv.gz", gzip.compress(text.encode(), mtime=0))


def frequent_features(data: VerbData, verbs: list[str], classes: dict[str, Any]) -> VerbData:
    """Keep the frequent features. Rare frames are pooled, so frames still sum to occurrences."""
    data = data.select(verbs)
    counts = data.counts.tocsc()
    frequent = (counts.sum(axis=0) >= MIN_FEATURE_COUNT) & (
        np.diff(counts.indptr) >= MIN_FEATURE_VERBS
    )
    names = np.array(data.features, dtype=object)
    frames = data.families()["frame"]
    names[frames[~frequent[frames]]] = "OTHER"
    frequent[frames] = True
    for column in data.families()["head"]:
        slot, _, word = names[column].removeprefix("head:").partition("=")
        # A tagger takes some names for common nouns; WordNet does not.
        frequent[column] &= slot in ("adverb", "conj", "particle") or word in wordnet_types()
    cells = counts[:, frequent].tocoo()
    columns, features = pd.factorize(names[frequent])
    pooled = sparse.coo_array((cells.data, (cells.row, columns[cells.col])))
    return VerbData(pooled, verbs=verbs, features=features, gold=classes)


def write_counts(data: VerbData) -> None:
    """Write the layout that io/bundled.py reads: small steps between columns compress well."""
    lines = ["\t".join(data.features)]
    counts = data.counts
    for verb, start, end in zip(data.verbs, counts.indptr, counts.indptr[1:], strict=False):
        steps = " ".join(map(str, np.diff(counts.indices[start:end], prepend=0)))
        lines.append(f"{verb}\t{steps}\t{' '.join(map(str, counts.data[start:end].astype(int)))}")
    write_atomically(HERE / "novels.tsv.xz", lzma.compress("\n".join(lines).encode()))


def write_classes(name: str, data: VerbData) -> None:
    pairs = [(verb, gold) for verb, classes in data.classes.items() for gold in classes]
    table = pd.DataFrame(pairs, columns=["verb", "class"])
    write_atomically(HERE / f"{name}_classes.csv", csv_text(table))


def write_novels(counted: VerbData, verbnet: Path, known_verbs: set[str]) -> None:
    classes = read_verbnet(verbnet)
    verbs = [verb for verb in counted.verbs if verb in known_verbs or verb in classes]
    novels = frequent_features(counted, verbs, classes)
    levin17 = class_set(novels, LEVIN17, 12)
    write_counts(novels)
    write_classes("novels", novels)
    write_classes("levin17", levin17)


def common_nouns(files: list[Path]) -> set[str]:
    """Return WordNet's common nouns that the corpus itself writes in lower case."""
    words: Counter[str] = Counter()
    for file in files:
        words.update(re.findall(r"(?<= )[a-z]+(?=[ ,;])", file.read_text(encoding="utf-8")))
    return {noun for noun in wordnet_types() if words[noun] + words[noun + "s"] >= MIN_LOWER_CASE}


def sample_instances(
    uses: pd.DataFrame, nouns: set[str], known_verbs: set[str], verbs: int, size: int
) -> pd.DataFrame:
    """Draw from the uses of the commonest verbs that have two or more roles, all common nouns."""
    by_use = uses.assign(common=uses["head"].isin(nouns)).groupby("instance")
    summary = by_use.agg(verb=("verb", "first"), roles=("role", "size"), common=("common", "all"))
    eligible = summary[summary.common & (summary.roles >= 2) & summary.verb.isin(known_verbs)]
    frequency = (
        eligible.verb.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    )
    eligible = eligible[eligible.verb.isin(frequency.index[:verbs])]
    drawn = np.random.default_rng(0).permutation(eligible.index)[:size]
    numbers = pd.Series(range(1, size + 1), index=drawn)
    sample = uses[uses.instance.isin(numbers.index)]
    sample = sample.assign(instance=sample.instance.map(numbers))
    return sample.sort_values("instance", kind="stable")


def main() -> None:
    tables = ["nouns", "novels", *DOMAINS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="holds novels, statutes, contracts, verbnet")
    parser.add_argument("--wordnet", type=Path, required=True, help="WordNet 3.0's dict folder")
    parser.add_argument("--model", default="en_core_web_sm", help="spaCy model's name or folder")
    parser.add_argument("--cache", type=Path, help="where parses are kept")
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    options = parser.parse_args()
    parsing = {"model": options.model, "cache": options.cache}
    known_verbs = wordnet.verb_lemmas(options.wordnet)
    if "nouns" in options.only:
        write_noun_types(options.wordnet)
    if "novels" in options.only:
        no_rules = pd.DataFrame(columns=["relation", "preposition", "type", "role"])
        novels = options.sources / "novels"
        counted = extract(novels, min_count=MIN_OCCURRENCES, roles=no_rules, **parsing).verbs
        print(*counted.notes)
        write_novels(counted, options.sources / "verbnet" / "2.1", known_verbs)
    for name, (corpus, count, verbs, size) in DOMAINS.items():
        if name in options.only:
            files = sorted((options.sources / corpus).glob("*.txt"))[:count]
            uses = extract(files, noun_types=HERE / "domain_types.csv", **parsing).instances
            sample = sample_instances(uses, common_nouns(files), known_verbs, verbs, size)
            write_atomically(HERE / f"{name}.csv", csv_text(sample))


if __name__ == "__main__":
    main()
