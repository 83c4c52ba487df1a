"""``Uses.encode``: contextual vectors for a sample of each verb's uses."""

from __future__ import annotations

import os
import platform
import warnings
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from tqdm.auto import tqdm

from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import Store, Vectors, codes
from verbclust_lab.wording import plural

ENGLISH = "google-bert/bert-base-uncased"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
# Of three models, these best told apart the classes of half of each language's gold verbs.
_BY_LANGUAGE = {
    "en": ENGLISH,
    "fr": "sentence-transformers/LaBSE",
    "it": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
}
# A saved step may give this revision of a default model without the model's name.
_BY_REVISION: dict[str | None, str] = {
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )
}
PER_VERB = 100
# So many uses of so many of a corpus's commonest verbs are its reference.
REFERENCE_USES, REFERENCE_VERBS = 16, 50
# Uses are cut into windows, and those sorted by length, in rounds of this many.
_ROUND = 20_000
_NOTE = "The encoder"
_Path = str | os.PathLike[str]
_Progress = bool | Callable[[int, int], object]


def check_installed() -> None:
    """Refuse at once, and not after an hour of parsing, if the encoder's libraries are missing."""
    if find_spec("torch") and find_spec("transformers"):
        return
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        raise ValueError(
            "The encoder needs PyTorch, which has no build for Intel Macs. Run extract with "
            "encode=True and out= on another machine: its folder opens here with the vectors."
        )
    raise ValueError(
        "The encoder needs two more libraries. Install them with: pip install torch "
        'transformers (they are the extra "encoder" of verbclust-lab).'
    )


def default_model(uses: Selected) -> str:
    models = {_BY_LANGUAGE.get(language, MULTILINGUAL) for language in uses.languages}
    return models.pop() if len(models) == 1 else MULTILINGUAL


def reference_rows(store: Store, per_verb: int = REFERENCE_USES) -> np.ndarray:
    """Sample the whole corpus. These rows are encoded with any selection, and give it a scale."""
    clauses = np.flatnonzero(~store.attributive)
    lemmas = codes(store.uses["lemma"])[clauses]
    names = store.uses["lemma"].cat.categories
    commonest = np.lexsort((names, -np.bincount(lemmas, minlength=len(names))))[:REFERENCE_VERBS]
    lots, rows = store.uses["lot"].to_numpy(), []
    for own in (clauses[lemmas == lemma] for lemma in commonest):
        rows += own[np.argsort(lots[own], kind="stable")[: min(per_verb, REFERENCE_USES)]].tolist()
    return np.sort(rows)


def encode(
    uses: Selected,
    model: _Path | None = None,
    *,
    revision: str | None = None,
    per_verb: int | None = PER_VERB,
    cache: _Path | None = None,
    progress: _Progress = True,
) -> Selected:
    """Give up to ``per_verb`` uses of each verb a vector; None is all of them.

    ``progress`` may be a function of the uses done and their total, which may raise to stop.
    """
    if per_verb is not None and (not isinstance(per_verb, Integral) or per_verb < 1):
        raise ValueError(f"per_verb must be a whole number of at least 1, not {per_verb!r}.")
    if uses.is_sample:
        raise ValueError(
            f"The bundled sample of {uses.store.name} has no sentences for an encoder to read. "
            "The verbs of novels come with vectors already."
        )
    rows = uses.lowest_lots(len(uses.rows) if per_verb is None else int(per_verb))
    if not len(rows):
        raise ValueError("No use is selected, so there is nothing to encode.")
    name = os.path.expanduser(model or _BY_REVISION.get(revision) or default_model(uses))
    every = np.union1d(rows, reference_rows(uses.store, per_verb or REFERENCE_USES))
    with tqdm(
        desc="Encoding", total=len(every), unit=" uses", delay=2, disable=progress is not True
    ) as bar:
        report = progress if callable(progress) else lambda done, _: bar.update(done - bar.n)
        vectors = encoded_rows(uses.store, every, name, revision, cache, report)
    notes = [note for note in uses.store.notes if not note.startswith(_NOTE)]
    if vectors.revision:
        notes.append(f"{_NOTE} was {name}, at revision {vectors.revision}.")
    if not len(spelt := np.intersect1d(rows, vectors.rows)):
        raise ValueError(f"The encoder {name!r} has no word pieces for these verbs.")
    if len(spelt) < len(rows):
        notes.append(_unspelt(uses.store, rows, spelt))
        warnings.warn(notes[-1], stacklevel=3)
    return replace(uses, store=replace(uses.store, notes=tuple(notes)), vectors=vectors)


def _unspelt(store: Store, rows: np.ndarray, spelt: np.ndarray) -> str:
    verbs = store.uses["verb"].array
    lost = sorted({*verbs[rows]} - {*verbs[spelt]})
    named = f" {plural(len(lost), 'verb')}, such as {', '.join(lost[:3])}, got none at all."
    return (
        f"{_NOTE} has no word pieces for the verb in {len(rows) - len(spelt):,} of "
        f"{plural(len(rows), 'use')}, which got no vector.{named * bool(lost)} "
        "A model trained on this language would know more."
    )


def encoded_rows(
    store: Store,
    rows: np.ndarray,
    name: str,
    revision: str | None,
    cache: _Path | None,
    report: Callable[[int, int], object],
) -> Vectors:
    """Encode those of these sorted rows whose verb the model can spell."""
    report(0, len(rows))
    check_installed()
    # Both need torch.
    from verbclust_lab.uses.encoder.cache import read_windows
    from verbclust_lab.uses.encoder.model import Encoder, Window

    folder = user_cache_path("verbclust-lab") / "vectors" if cache is None else Path(cache)
    encoder = Encoder(name, revision)
    values, spelt = np.empty((len(rows), encoder.width), np.float16), np.zeros(len(rows), bool)
    for first in range(0, len(rows), _ROUND):
        part = rows[first : first + _ROUND]
        edges = (store.uses[edge].to_numpy()[part].tolist() for edge in ("start", "end"))
        places: dict[Window, list[int]] = {}
        for at, window in enumerate(map(encoder.window, store.texts(part), *edges), first):
            if window:
                places.setdefault(window, []).append(at)
        done = first + len(part) - sum(map(len, places.values()))
        for read in read_windows(encoder, list(places), folder.expanduser()):
            for window, vector in read.items():
                values[places[window]], spelt[places[window]] = vector, True
                done += len(places[window])
            report(done, len(rows))
    return Vectors(rows[spelt], values[spelt], name, revision=encoder.revision)
