"""Rebuild the bundled tables from their sources, by the rules in README.md beside this file."""

from __future__ import annotations

import argparse
import gzip
import lzma
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.bundled.tables import load_classes, verbs_of_the_novels
from verbclust_lab.corpus.extraction.extract import extract
from verbclust_lab.corpus.trees.nouns import wordnet_types
from verbclust_lab.data import gold, instance_sample, use_sample, vectors, verbnet_roles, wordnet
from verbclust_lab.io.files.spreadsheet import csv_text
from verbclust_lab.io.files.writer import write_atomically
from verbclust_lab.uses.folder import MANIFEST, read_uses
from verbclust_lab.uses.store import codes
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData

HERE = Path(__file__).parent
MIN_OCCURRENCES = 50
MIN_FEATURE_COUNT, MIN_FEATURE_VERBS = 30, 5
# A verb with n uses in the novels has this many times the root of n in their sample.
MORE_FOR_COMMON_VERBS = 6
VERBS_WITH_SENSES = 300


class Domain(NamedTuple):
    folder: str
    files: int
    verbs: int
    instances: int


DOMAINS = {
    "legal": Domain("statutes", files=27, verbs=400, instances=6000),
    "commercial": Domain("contracts", files=120, verbs=300, instances=5000),
}
# The sources have no titles but what their files are called.
_TITLES = {
    r"eltec_(ENG(\d{4})\d+)_(.+)": r"\3 \2 (ELTeC \1)",
    r"stylo_([^_]+)_(.+)_(\d{4})": r"\1 \3, \2",
    r"title_0*(\w+)": r"US Code, title \1",
    r"contract_0*(\d+)": r"Contract \1",
}


def titles(uses: Uses) -> dict[str, str]:
    named = {}
    for file in uses._store.documents.index:
        stem = Path(file).stem
        matches = ((re.fullmatch(pattern, stem), title) for pattern, title in _TITLES.items())
        named[file] = next((match.expand(title) for match, title in matches if match), stem)
    return named


def extracted(name: str, files: list[Path], options: argparse.Namespace, **rules: Any) -> Uses:
    out = options.results and options.results / name
    if out and (out / MANIFEST).exists():
        return read_uses(out)
    found = extract(files, out, model=options.model, cache=options.cache, **rules)
    print(*found.uses.notes)
    return found.uses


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


def write_novels(options: argparse.Namespace, known_verbs: set[str], tables: list[str]) -> None:
    files = sorted((options.sources / "novels").glob("*.txt"))
    uses = extracted("novels", files, options)
    classes = gold.commonest_first(options.sources / "verbnet" / "2.1", options.wordnet)
    sizes = uses._store.uses["verb"].take(uses._rows).value_counts().sort_index()
    sizes.index = sizes.index.astype(str)
    real = known_verbs | set(classes)
    # Users' programs name the verbs of the table that is being replaced.
    bundled = sizes.index.isin(verbs_of_the_novels()) & (sizes > 0)
    verbs = sizes.index[bundled | (sizes.index.isin(real) & (sizes >= MIN_OCCURRENCES))].tolist()
    sample = use_sample.draw(uses, verbs, more=MORE_FOR_COMMON_VERBS)
    if "novels" in tables:
        novels = frequent_features(uses.select(verbs).verbs(), verbs, classes)
        write_counts(novels)
        write_classes("novels", novels)
        nouns = instance_sample.common_nouns(files)
        skeleton = use_sample.skeleton(sample, "novels", titles(uses), nouns, real, novels.features)
        use_sample.write(skeleton, HERE)
    if "vectors" in tables:
        common = {*load_classes("levin17").index, *sizes[verbs].nlargest(VERBS_WITH_SENSES).index}
        vectors.write(sample, common, HERE, options.vector_cache)


def write_domain(name: str, options: argparse.Namespace, known_verbs: set[str]) -> None:
    domain = DOMAINS[name]
    files = sorted((options.sources / domain.folder).glob("*.txt"))[: domain.files]
    uses = extracted(name, files, options, noun_types=HERE / "domain_types.csv")
    chosen = instance_sample.choose(uses, files, known_verbs, domain.verbs, domain.instances)
    verbs = uses._store.uses["verb"]
    drawn = verbs.cat.categories[np.unique(codes(verbs)[np.asarray(chosen) - 1])]
    sample = use_sample.draw(uses, drawn, first=chosen)
    nouns = instance_sample.common_nouns(files)
    skeleton = use_sample.skeleton(sample, name, titles(uses), nouns, known_verbs)
    use_sample.write(skeleton, HERE)
    instances = skeleton.select(use=range(1, len(chosen) + 1)).instances
    write_atomically(HERE / f"{name}.csv", csv_text(instances))


def main() -> None:
    tables = ["nouns", "roles", *DOMAINS, "novels", "vectors"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="holds novels, statutes, contracts, verbnet")
    parser.add_argument("--wordnet", type=Path, required=True, help="WordNet 3.0's dict folder")
    parser.add_argument("--model", default="en_core_web_sm", help="spaCy model's name or folder")
    parser.add_argument("--cache", type=Path, help="where parses are kept")
    parser.add_argument("--vector-cache", type=Path, help="where the encoder's vectors are kept")
    parser.add_argument("--results", type=Path, help="keep whole extractions here, and reuse them")
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    options = parser.parse_args()
    known_verbs = wordnet.verb_lemmas(options.wordnet)
    if "nouns" in options.only:
        write_noun_types(options.wordnet)
    if "roles" in options.only:
        verbnet_roles.write(options.sources / "verbnet" / "3.4", options.wordnet, HERE)
    for name in DOMAINS:
        if name in options.only:
            write_domain(name, options, known_verbs)
    if {"novels", "vectors"} & set(options.only):
        write_novels(options, known_verbs, options.only)


if __name__ == "__main__":
    main()
