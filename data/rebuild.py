"""Rebuild the bundled tables from their sources, by the rules in README.md beside this file."""

from __future__ import annotations

import argparse
import gzip
import lzma
import re
from collections.abc import Collection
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
from verbclust_lab.uses.verb_tables import read_verbs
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


class Language(NamedTuple):
    model: str
    instances: int


LANGUAGES = {
    "italian": Language("it_core_news_md", instances=4000),
    "french": Language("fr_core_news_md", instances=0),
}
# These corpora are a fifth the size of the English one.
FEWER_FEATURE_COUNT = 10
ENCODED_USES = 32
# The sources have no titles but what their files are called.
_TITLES = {
    r"eltec_(ENG(\d{4})\d+)_(.+)": r"\3 \2 (ELTeC \1)",
    r"stylo_([^_]+)_(.+)_(\d{4})": r"\1 \3, \2",
    r"title_0*(\w+)": r"US Code, title \1",
    r"(IT(\d{4})\d)_([^_]+)_.+": r"\3 \2 (ELTeC \1)",
    r"(FRA\d+)_(.+)": r"\2 (ELTeC \1)",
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
    found = extract(files, out, cache=options.cache, **{"model": options.model} | rules)
    print(*found.uses.notes)
    return found.uses


def write_noun_types(wordnet_folder: Path) -> None:
    nouns: dict[str, list[str]] = {}
    for noun, kind in sorted(wordnet.noun_types(wordnet_folder).items()):
        nouns.setdefault(kind, []).append(noun)
    text = "".join(f"{kind}\t{' '.join(nouns[kind])}\n" for kind in sorted(nouns))
    write_atomically(HERE / "noun_types.tsv.gz", gzip.compress(text.encode(), mtime=0))


def frequent_features(data: VerbData, nouns: Collection[str], least: int) -> VerbData:
    """Keep the frequent features. Rare frames are pooled, so frames still sum to occurrences."""
    counts = data.counts.tocsc()
    frequent = (counts.sum(axis=0) >= least) & (np.diff(counts.indptr) >= MIN_FEATURE_VERBS)
    names = np.array(data.features, dtype=object)
    frames = data.families()["frame"]
    names[frames[~frequent[frames]]] = "OTHER"
    frequent[frames] = True
    for column in data.families()["head"]:
        slot, _, word = names[column].removeprefix("head:").partition("=")
        # A tagger takes some names for common nouns.
        frequent[column] &= slot in ("adverb", "conj", "particle") or word in nouns
    cells = counts[:, frequent].tocoo()
    columns, features = pd.factorize(names[frequent])
    pooled = sparse.coo_array((cells.data, (cells.row, columns[cells.col])))
    return VerbData(pooled, verbs=data.verbs, features=features, gold=data.classes)


def write_counts(name: str, data: VerbData) -> None:
    """Write the layout that bundled/tables.py reads: small steps between columns compress well."""
    lines = ["\t".join(data.features)]
    counts = data.counts
    for verb, start, end in zip(data.verbs, counts.indptr, counts.indptr[1:], strict=False):
        steps = " ".join(map(str, np.diff(counts.indices[start:end], prepend=0)))
        lines.append(f"{verb}\t{steps}\t{' '.join(map(str, counts.data[start:end].astype(int)))}")
    write_atomically(HERE / f"{name}.tsv.xz", lzma.compress("\n".join(lines).encode()))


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
        counted = uses.select(verbs).verbs().replace(None, gold=classes)
        novels = frequent_features(counted, wordnet_types(), MIN_FEATURE_COUNT)
        write_counts("novels", novels)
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
    nouns = instance_sample.common_nouns(files)
    chosen = instance_sample.choose(uses, nouns, known_verbs, domain.verbs, domain.instances)
    verbs = uses._store.uses["verb"]
    drawn = verbs.cat.categories[np.unique(codes(verbs)[np.asarray(chosen) - 1])]
    sample = use_sample.draw(uses, drawn, first=chosen)
    skeleton = use_sample.skeleton(sample, name, titles(uses), nouns, known_verbs)
    use_sample.write(skeleton, HERE)
    write_instances(skeleton, len(chosen))


def write_instances(skeleton: Uses, count: int) -> None:
    instances = skeleton.select(use=range(1, count + 1)).instances
    write_atomically(HERE / f"{skeleton.name}.csv", csv_text(instances))


def write_language(name: str, options: argparse.Namespace) -> None:
    language = LANGUAGES[name]
    files = sorted((options.sources / name).glob("*.xml"))
    model = options.models / language.model if options.models else language.model
    uses = extracted(name, files, options, model=model)
    words = instance_sample.lower_case_words(uses)
    counted = read_verbs(uses.verbs(MIN_OCCURRENCES), gold=options.gold / f"{name}-classes.csv")
    # A lemmatiser may make up a verb. A real one is listed, or has its infinitive in the text.
    verbs = [verb for verb in counted.verbs if verb in counted.classes or verb in words]
    table = frequent_features(counted.select(verbs), words, FEWER_FEATURE_COUNT)
    write_counts(name, table)
    write_classes(name, table)
    chosen = []
    if language.instances:
        chosen = instance_sample.choose(uses, words, {*verbs}, 400, language.instances)
    sample = use_sample.draw(uses, verbs, first=chosen)
    skeleton = use_sample.skeleton(sample, name, titles(uses), words, verbs, table.features)
    use_sample.write(skeleton, HERE)
    if chosen:
        write_instances(skeleton, len(chosen))
    vectors.write_verbs(uses.select(verbs), name, ENCODED_USES, HERE, options.vector_cache)


def main() -> None:
    tables = ["nouns", "roles", *DOMAINS, "novels", "vectors", *LANGUAGES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="holds a folder for each corpus, and verbnet")
    parser.add_argument("--wordnet", type=Path, help="WordNet 3.0's dict folder, for English")
    parser.add_argument(
        "--gold", type=Path, help="holds italian-classes.csv and french-classes.csv"
    )
    parser.add_argument("--models", type=Path, help="holds their spaCy models, if not installed")
    parser.add_argument("--model", default="en_core_web_sm", help="spaCy model's name or folder")
    parser.add_argument("--cache", type=Path, help="where parses are kept")
    parser.add_argument("--vector-cache", type=Path, help="where the encoder's vectors are kept")
    parser.add_argument("--results", type=Path, help="keep whole extractions here, and reuse them")
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    options = parser.parse_args()
    english = set(options.only) - set(LANGUAGES)
    if (english and not options.wordnet) or (english != set(options.only) and not options.gold):
        parser.error("The English tables need --wordnet, and the others need --gold.")
    for name in LANGUAGES:
        if name in options.only:
            write_language(name, options)
    if not english:
        return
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
