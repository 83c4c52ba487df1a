"""The tables of verbs, instances and uses that ship with the package."""

from __future__ import annotations

import lzma
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.bundled.senses import with_senses
from verbclust_lab.bundled.vectors import verb_vectors
from verbclust_lab.steps.record import Step
from verbclust_lab.uses.backlink import linked_back
from verbclust_lab.uses.folder import open_folder
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData

VERB_SETS = ("levin17", "novels", "italian", "french")
INSTANCE_SETS = ("legal", "commercial", "italian")
_DATA = files("verbclust_lab.data")


def _table(name: str) -> pd.DataFrame:
    with _DATA.joinpath(name).open("rb") as stream:
        return pd.read_csv(stream, keep_default_na=False, dtype={"class": str})


def _unpacked(name: str) -> list[str]:
    return lzma.decompress(_DATA.joinpath(name).read_bytes()).decode().splitlines()


def _check_name(name: str, known: tuple[str, ...]) -> None:
    if name not in known:
        raise ValueError(f"There is no bundled set {name!r}. Choose {' or '.join(known)}.")


def load_classes(name: str) -> pd.Series:
    return _table(f"{name}_classes.csv").set_index("verb")["class"]


def verbs_of_the_novels() -> list[str]:
    return [line.partition("\t")[0] for line in _unpacked("novels.tsv.xz")[1:]]


def load_verbs(name: str = "levin17") -> VerbData:
    """Load counts, vectors and gold classes for the verbs of some novels.

    "levin17" has 12 verbs from each of 17 classes: a reconstruction of the set of Vlachos et al.
    (2009), not their verbs or counts. "novels" has every verb with 50 or more occurrences in the
    same 185 English novels. "italian" and "french" are from novels in those languages.

    >>> len(vc.load_verbs("levin17"))
    204
    """
    _check_name(name, VERB_SETS)
    gold, corpus = load_classes(name), "novels" if name == "levin17" else name
    # The first line names the features. Each other line is a verb, the steps from one of its
    # columns to the next, and its counts.
    header, *lines = _unpacked(f"{corpus}.tsv.xz")
    rows = {verb: cells for verb, *cells in (line.split("\t") for line in lines)}
    verbs = list(rows if name == corpus else gold.index)
    columns = [np.fromstring(rows[verb][0], dtype=np.int32, sep=" ").cumsum() for verb in verbs]
    counts = np.fromstring(" ".join(rows[verb][1] for verb in verbs), dtype=np.int32, sep=" ")
    used, indices = np.unique(np.concatenate(columns), return_inverse=True)
    starts = np.cumsum([0, *map(len, columns)])
    features = header.split("\t")
    vectors, encoder = verb_vectors(verbs, corpus)
    return VerbData(
        sparse.csr_array((counts, indices.astype(np.int32), starts.astype(np.int32))),
        verbs=verbs,
        features=[features[column] for column in used],
        gold=gold,
        name=name,
        vectors=vectors,
        encoder=encoder,
        uses=partial(load_uses, name),
        steps=(Step("load_verbs", {"name": name}),),
    )


def load_instances(name: str = "legal") -> pd.DataFrame:
    """Load uses of verbs from US statutes ("legal"), contracts ("commercial") or "italian" novels.

    The columns are instance, verb, role, type and head. Roles and types were assigned by rule.

    >>> list(vc.load_instances("legal"))
    ['instance', 'verb', 'role', 'type', 'head']
    """
    _check_name(name, INSTANCE_SETS)
    return linked_back(_table(f"{name}.csv"), name, partial(load_uses, name))


def load_uses(name: str = "novels") -> Uses:
    """Load a sample of the uses behind any set of ``load_verbs`` or ``load_instances``.

    Each use has its frame, its head words and its work's title, but not its sentence. Counts from
    a sample are not those of ``load_verbs``, which come from the whole corpus.

    >>> vc.load_uses("legal").select("pay")
    legal: a sample of ... uses of 1 verb in ...
    """
    _check_name(name, (*dict.fromkeys(VERB_SETS + INSTANCE_SETS),))
    return _sample(name)


@cache
def _sample(name: str) -> Uses:
    if name == "levin17":
        return _sample("novels").select(list(load_classes(name).index.unique()))
    folder = _DATA.joinpath(f"{name}_uses")
    read = open_folder(Path(str(folder)))
    return Uses(with_senses(read) if name == "novels" else read)
