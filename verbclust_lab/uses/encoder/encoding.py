"""``Uses.encode``: contextual vectors for a sample of each verb's uses."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from tqdm.auto import tqdm

from verbclust_lab.uses.encoder.cache import read_windows
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import Vectors

ENGLISH = "google-bert/bert-base-uncased"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
PER_VERB = 100
# Uses are cut into windows, and those sorted by length, in rounds of this many.
_ROUND = 4096
_Path = str | os.PathLike[str]
_Progress = bool | Callable[[int, int], object]


def check_installed() -> None:
    """Refuse at once, and not after an hour of parsing, if the encoder's libraries are missing."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise ValueError(
            "The encoder needs two more libraries. Install them with: pip install torch "
            'transformers (they are the extra "encoder" of verbclust-lab).'
        )


def default_model(uses: Selected) -> str:
    languages = uses.store.documents["language"].iloc[
        np.unique(uses.store.document_rows(uses.rows))
    ]
    return ENGLISH if set(languages) == {"en"} else MULTILINGUAL


def encode(
    uses: Selected,
    model: _Path | None = None,
    *,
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
    name = default_model(uses) if model is None else os.path.expanduser(model)
    return replace(uses, vectors=encoded_rows(uses, rows, name, cache, progress))


def encoded_rows(
    uses: Selected, rows: np.ndarray, name: str, cache: _Path | None, progress: _Progress
) -> Vectors:
    """Encode these rows of the store, which must be sorted."""
    folder = user_cache_path("verbclust-lab") / "vectors" if cache is None else Path(cache)
    shown = bool(progress) and not callable(progress)
    with tqdm(desc="Encoding", total=len(rows), unit=" uses", delay=2, disable=not shown) as bar:
        done = 0

        def advance(step: int) -> None:
            nonlocal done
            done += step
            bar.update(step)
            if callable(progress):
                progress(done, len(rows))

        advance(0)
        return _vectors(uses, rows, name, folder.expanduser(), advance)


def _vectors(
    uses: Selected, rows: np.ndarray, name: str, folder: Path, advance: Callable[[int], None]
) -> Vectors:
    check_installed()
    from verbclust_lab.uses.encoder.model import Encoder

    encoder, store = Encoder(name), uses.store
    values = np.empty((len(rows), encoder.width), np.float16)
    kept: list[int] = []
    for first in range(0, len(rows), _ROUND):
        part = rows[first : first + _ROUND]
        starts, ends = (store.uses[edge].to_numpy()[part].tolist() for edge in ("start", "end"))
        cut = encoder.windows(list(zip(store.texts(part), starts, ends, strict=True)))
        windows = [window for window in cut if window]
        advance(len(cut) - len(windows))
        layers = read_windows(encoder, windows, folder, advance)
        values[len(kept) : len(kept) + len(layers)] = layers.mean(axis=1, dtype=np.float32)
        kept += [row for row, window in zip(part, cut, strict=True) if window]
    if not kept:
        raise ValueError(f"The encoder {name!r} has no word pieces for these verbs.")
    return Vectors(np.array(kept), values[: len(kept)], name)
