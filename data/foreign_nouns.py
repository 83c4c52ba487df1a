"""Type the nouns of another language by the English nouns that are nearest in meaning.

    python -m data.foreign_nouns LANGUAGE NOUNS [LANGUAGE NOUNS ...]

NOUNS is a folder that ``extract`` wrote, or a text file with a noun on each line. The table is
written to data/noun_types_LANGUAGE.tsv.gz, where the package finds it. It needs an encoder.
"""

from __future__ import annotations

import gzip
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

import verbclust_lab as vc
from verbclust_lab.corpus.trees.nouns import CONCEPTS, wordnet_types

DATA = Path(__file__).parent
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NEIGHBOURS, SHARPNESS, BATCH = 8, 30, 256
# A noun with no close translation, or whose translations disagree, stays untyped.
LEAST_COSINE, LEAST_SHARE = 0.75, 0.6


def nouns_of(uses: vc.Uses, least: int) -> list[str]:
    counts = uses.arguments["head"].value_counts().drop("", errors="ignore")
    return counts.index[counts >= least].tolist()


def embedded(words: list[str]) -> np.ndarray:
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    order = np.argsort([len(ids) for ids in tokenizer(words)["input_ids"]], kind="stable")
    vectors = np.zeros((len(words), model.config.hidden_size), dtype=np.float32)
    for start in range(0, len(words), BATCH):
        rows = order[start : start + BATCH]
        batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**batch).last_hidden_state
        vectors[rows] = (states * batch["attention_mask"][..., None]).sum(dim=1).numpy()
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def voted(cosines: np.ndarray, types: list[str]) -> str:
    nearest = np.argpartition(-cosines, NEIGHBOURS)[:NEIGHBOURS]
    weights = np.exp(SHARPNESS * (cosines[nearest] - 1))
    votes: Counter[str] = Counter()
    for at, weight in zip(nearest, weights / weights.sum(), strict=True):
        votes[types[at]] += weight
    best = max(votes, key=votes.__getitem__)
    share = sum(vote for kind, vote in votes.items() if CONCEPTS[kind] == CONCEPTS[best])
    return best if cosines.max() >= LEAST_COSINE and share >= LEAST_SHARE else ""


def corrections(language: str) -> dict[str, str]:
    """The encoder mistakes many everyday nouns, so the commonest are listed, model-labelled."""
    lines = (DATA / "foreign_nouns.tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    return {noun: kind for code, kind, nouns in rows if code == language for noun in nouns.split()}


def write(language: str, types: dict[str, str]) -> None:
    by_type = defaultdict(list)
    for noun, kind in sorted((types | corrections(language)).items()):
        by_type[kind].append(noun)
    text = "".join(f"{kind}\t{' '.join(by_type[kind])}\n" for kind in sorted(by_type) if kind)
    (DATA / f"noun_types_{language}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def main(arguments: list[str]) -> None:
    english = [noun for noun in nouns_of(vc.load_uses("novels"), 3) if noun in wordnet_types()]
    anchors, types = embedded(english), [wordnet_types()[noun] for noun in english]
    for language, source in zip(arguments[::2], map(Path, arguments[1::2]), strict=True):
        if source.is_dir():
            nouns = nouns_of(vc.read_uses(source), 2)
        else:
            nouns = source.read_text(encoding="utf-8").split()
        found = (voted(anchors @ vector, types) for vector in embedded(nouns))
        write(language, {noun.lower(): kind for noun, kind in zip(nouns, found, strict=True)})


if __name__ == "__main__":
    main(sys.argv[1:])
