"""``read_verbs``: a table that ``io`` reads, or that ``extract`` wrote with the uses behind it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.classes.gold import read_gold
from verbclust_lab.io.counts.roles import SHAPES
from verbclust_lab.io.counts.verbs import read_counts
from verbclust_lab.io.files.sources import Ambiguous, File, is_folder, load, members
from verbclust_lab.io.files.spreadsheet import unguarded
from verbclust_lab.io.tables.options import Column, Options
from verbclust_lab.steps.record import Step
from verbclust_lab.uses.folder import FILES, MANIFEST, read_uses
from verbclust_lab.verbdata import VerbData, classes_by_verb
from verbclust_lab.wording import plural, some

_COUNTS = "counts.csv"
_NO_LINES = (
    "An archive gives only the counts. For their lines and senses, unpack it, or on the page "
    "choose it under Corpus…"
)
_NO_DOCUMENTS = (
    "These counts do not say which documents they came from, so a verb from one text looks too "
    "sure. Read the whole folder of results, or a zip of it, or else the corpus again."
)


def read_verbs(
    source: Any,
    *,
    gold: Any = None,
    vectors: Any = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    header: bool | int | None = None,
    layout: str | None = None,
    verb_column: Column | None = None,
    frame_column: Column | None = None,
    count_column: Column | None = None,
    class_column: Column | None = None,
    ignore_columns: Iterable[Column] | None = None,
    roles: Mapping[Column, str] | None = None,
    fill_down: bool | None = None,
    signed: bool = False,
    relative: bool | None = None,
    drop_empty: bool = False,
    totals: bool | None = None,
    verbs: Iterable[str] | None = None,
    features: Iterable[str] | None = None,
) -> VerbData:
    """Read a table of verbs by frames. The result's ``notes`` say what each column was taken for.

    Most files need no option. Where one is needed, the error names it.

    Parameters
    ----------
    source
        A path, bytes or open file (CSV, TSV, text or xlsx, compressed or not); VALEX files; a
        folder made by ``extract``, which gives its ``.verbs``; or a DataFrame, array or sparse
        matrix.
    gold, vectors
        Gold classes, as ``read_gold`` takes them, and a signed table to put beside the counts.
    encoding, separator, decimal, sheet
        The encoding of all text files if not UTF-8, the character between cells (" " for any
        spaces), the decimal mark, and a workbook's sheet by name or by position from 0.
    header, layout
        The header's line number, or True or False; and "wide", "long" or "transposed".
    verb_column, frame_column, count_column, class_column, ignore_columns, roles
        Columns by name or by number from 1. ``count_column=False`` counts each row once.
        ``roles`` maps any column to "verb", "frame", "count", "value", "class" or "ignored".
    fill_down
        Whether an empty class, or verb in a long table, means the one above it.
    signed, relative
        Whether the numbers are ratings or embeddings; and whether they are relative frequencies.
    drop_empty
        Leave out verbs whose counts are all zero, or that lack a rating.
    totals
        Whether rows that add up other rows are totals, and so are left out.
    verbs, features
        Names for the rows and columns of an array or sparse matrix.

    Examples
    --------
    >>> data = vc.read_verbs(b"verb,NP,PP,total\\nmend,9,1,10\\nnap,0,4,4")
    >>> data.verbs, data.features
    (['mend', 'nap'], ['NP', 'PP'])
    """
    options = Options.among(locals())
    if layout not in (None, *SHAPES):
        raise Ambiguous(f"Unknown layout {layout!r}.", "layout", SHAPES)
    if isinstance(source, VerbData):
        data = source if relative is None else source.replace(relative=relative)
    elif isinstance(source, np.ndarray | list) or sparse.issparse(source):
        held: dict[str, Any] = {"vectors" if signed else "counts": source}
        data = VerbData(**held, verbs=verbs, features=features, relative=relative)
    elif verbs is not None or features is not None:
        raise ValueError("verbs= and features= name an array's axes. To keep some, use .select().")
    else:
        data = _read(source, options, own_classes=gold is None)
    data = data if vectors is None else _with_vectors(data, vectors, encoding)
    return data if gold is None else _with_gold(data, gold, encoding)


def _read(source: Any, options: Options, own_classes: bool) -> VerbData:
    steps = (options.step("read_verbs", source) or Step("made"),)
    framed = isinstance(source, pd.DataFrame | pd.Series)
    held = source if framed or is_folder(source) else load(source)
    if isinstance(held, File) and held.is_archive():
        with TemporaryDirectory(prefix="verbclust-") as scratch:
            for path, content in results_in(held).items():
                Path(scratch, path.name).write_bytes(content)
            data = _best_table(held, Path(scratch), options, own_classes)
            data.notes += (_NO_LINES,) * data.has_uses
            # The uses go with this folder, so the table keeps what they say of the documents.
            data = data.replace(uses=None, by_document=data.by_document)
    else:
        data = _best_table(held, _place(source), options, own_classes)
    data.steps = data.steps if data.has_uses else steps
    return data


def _place(source: Any) -> Path | None:
    """Find the folder of the counts.csv that a path leads to."""
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source).expanduser()
    found = [path] if path.name == _COUNTS else list(path.rglob(_COUNTS))
    return found[0].parent if len(found) == 1 else None


def results_in(archive: File) -> dict[PurePosixPath, bytes]:
    """Give the files of an archive's one folder of results, without those of earlier/."""
    files = {PurePosixPath(f.name): f.content for f in members(archive, FILES.__contains__)}
    places = [path.parent for path in files if path.name == _COUNTS]
    return {path: content for path, content in files.items() if [path.parent] == places}


def _best_table(source: Any, folder: Path | None, options: Options, own_classes: bool) -> VerbData:
    """Count the folder's uses, which know their documents, unless the user means other counts."""
    told = options.chosen() or options.signed or options.relative or options.count_column is False
    notes = []
    if folder and (folder / MANIFEST).exists() and not told:
        try:
            return _as_extracted(folder)
        except ValueError as error:
            notes.append(f"Read {_COUNTS} without its uses. {error}")
    data = read_counts(source, options, own_classes)
    if folder and (file := folder / "examples.csv").exists():
        try:
            table = _written(file, ["verb", "sentence"])
            data = data.replace(examples=table.groupby("verb")["sentence"].agg(list).to_dict())
        except ValueError as error:
            notes.append(f"Left out the sentences of {file.name}. {error}")
    # Types, heads and forms show that a table was counted from a corpus.
    if data.families().keys() - {"frame"}:
        notes.append(_NO_DOCUMENTS)
    data.notes += tuple(notes)
    return data


def _as_extracted(folder: Path) -> VerbData:
    """Count the uses, and check that counts.csv has not been edited to say otherwise."""
    data = read_uses(folder).verbs()
    cells = zip(*sparse.find(data.counts), strict=True)
    counted = [[data.verbs[row], data.features[at], f"{n:.0f}"] for row, at, n in cells]
    written = _written(folder / _COUNTS, ["verb", "feature", "count"]).to_numpy().tolist()
    if sorted(written) != sorted(counted):
        raise ValueError("It has been edited.")
    return data


def _written(file: Path, columns: list[str]) -> pd.DataFrame:
    """Read a table in just the form that ``extract`` gives it."""
    content = BytesIO(load(file).content)
    table = pd.read_csv(content, dtype=str, na_filter=False)
    if list(table) != columns:
        raise ValueError(f"Its columns are not {some(columns)}.")
    return table.map(unguarded)


@contextmanager
def _passed_in(call: str) -> Iterator[None]:
    """Say where another file's argument goes, since those of read_verbs describe the counts."""
    try:
        yield
    except Ambiguous as doubt:
        raise ValueError(f"{doubt} It goes in {call.format(doubt.argument)}.") from doubt


def _with_vectors(data: VerbData, source: Any, encoding: str | None) -> VerbData:
    if isinstance(source, np.ndarray):
        source = pd.DataFrame(source, data.verbs)
    with _passed_in("vectors=read_verbs(file, signed=True, {}=...)"):
        signed = read_verbs(source, signed=True, encoding=encoding)
    if signed.vectors is None:
        raise ValueError(f"{signed.name} was read as counts. Read it with signed=True.")
    notes = [*data.notes, *signed.notes]
    if extra := sorted(set(signed.verbs) - set(data.verbs)):
        which = f"{plural(len(extra), 'verb')} with no counts: {some(extra)}"
        notes.append(f"Left out the vectors of {which}.")
    changes = {"vectors": signed.vectors, "encoder": signed.encoder, "notes": notes}
    from_a_file = [step.call for step in signed.steps] == ["read_verbs"]
    return data.replace(
        Step("vectors", signed.steps[0].options) if from_a_file else None, **changes
    )


def _with_gold(data: VerbData, gold: Any, encoding: str | None = None) -> VerbData:
    """Return the data with these gold classes, and with notes on how far they cover it."""
    if isinstance(gold, list | np.ndarray) and all(np.ndim(label) == 0 for label in gold):
        if len(gold) != len(data):
            raise ValueError(f"gold has {len(gold)} classes for {len(data)} verbs.")
        gold = dict(zip(data.verbs, gold, strict=True))
    with _passed_in("gold=read_gold(file, {}=...)"):
        classes = read_gold(gold, verbs=data.verbs, encoding=encoding)
    matched = classes_by_verb(classes, data.verbs)
    covered = [verb for verb in data.verbs if verb in matched]
    if not covered:
        raise ValueError(
            f"The gold classes name none of the verbs. They list {some(classes) or 'nothing'}, "
            f"and the counts have {some(data.verbs)}. Check spelling and letter case."
        )
    notes = [*data.notes, *classes.notes]
    notes.append(f"Gold classes cover {len(covered):,} of {plural(len(data), 'verb')}.")
    if pronominal := [verb for verb in classes if verb not in matched]:
        notes.append(f"Matched to their bare verbs: {some(pronominal)}.")
    counted = set(covered)
    if absent := [verb for verb in matched if verb not in counted]:
        notes.append(f"Left out {plural(len(absent), 'gold verb')} with no counts: {some(absent)}.")
    if several := [verb for verb in covered if len(matched[verb]) > 1]:
        notes.append(
            f"Scores use the first class listed for {plural(len(several), 'verb')} with "
            f"several: {some(several)}."
        )
    return data.replace(classes.step or Step("gold"), gold=classes, notes=notes)
