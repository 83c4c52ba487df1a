"""``read_verbs``: a user's counts or ratings, in whatever form they come, as VerbData."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.classes.gold import gathered, read_gold
from verbclust_lab.io.classes.gold_tables import column_pairs
from verbclust_lab.io.counts.embeddings import read_embeddings
from verbclust_lab.io.counts.matrix import Matrix, follow
from verbclust_lab.io.counts.roles import ROLES, SHAPES, CountLayout
from verbclust_lab.io.counts.totals import SAMPLE_ROWS, examine
from verbclust_lab.io.counts.valex import is_valex, valex_table
from verbclust_lab.io.files.sources import Ambiguous, File, is_folder, load, members, plain_name
from verbclust_lab.io.tables.cells import read_cells
from verbclust_lab.io.tables.headings import FRAME, VERB, keyword
from verbclust_lab.io.tables.options import Column, Options
from verbclust_lab.io.tables.table import Row, Table, clean, frame_table
from verbclust_lab.steps.record import Step
from verbclust_lab.verbdata import VerbData, classes_by_verb
from verbclust_lab.wording import plural, some

_TREEBANK = re.compile(rb"^1(\t[^\t\n]+){2}\t[A-Z_]+\t\S+\t\S+\t\d+\t[a-z:]+\t", re.MULTILINE)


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
        folder made by ``extract``; or a DataFrame, array or sparse matrix.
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
        data.notes += _on_the_numbers(data)
        data.steps = (options.step("read_verbs", source) or Step("made"),)
    data = data if vectors is None else _with_vectors(data, vectors, encoding)
    return data if gold is None else _with_gold(data, gold, encoding)


def _read(source: Any, options: Options, own_classes: bool) -> VerbData:
    if isinstance(source, pd.Series):
        source = source.rename("count").reset_index()
    if isinstance(source, pd.DataFrame) and _holds_only_numbers(source):
        source = source.rename_axis("verb")
        if plain := _plain_counts(source, options):
            return plain
    given = source
    if not (isinstance(source, pd.DataFrame) or is_folder(source)):
        source = load(source)
        if (vectors := read_embeddings(source, options)) is not None:
            return VerbData(vectors=vectors, name=_name(source))
    table = _table(source, options)
    options = options._replace(header=True) if table.rows[0].line == 0 else options
    layout = CountLayout(table, ROLES, options)
    layout.propose()
    found = follow(layout)
    if own_classes and layout.taken("class"):
        found["gold"] = gathered(column_pairs(layout), [])
    found["examples"] = _examples(given, table.notes)
    return VerbData(**found, name=_name(source), notes=table.notes, relative=options.relative)


def _on_the_numbers(data: VerbData) -> tuple[str, ...]:
    values, notes = data.counts.data, []
    if data.relative and data.features:
        notes.append(
            "Took the rows for relative frequencies, so a rare verb looks as well attested as a "
            "common one; relative=False reads them as counts."
        )
    if len(values) == len(data) * len(data.features) > 15 and 1 <= min(values) < max(values) <= 7:
        notes.append("The numbers lie on a scale, as ratings do; signed=True reads ratings.")
    totals = data.counts.sum(axis=1)
    if not data.relative and len(data) > 2 and np.all(abs(totals - 100) <= 2):
        notes.append("Each row adds up to about 100; relative=True reads percentages.")
    return tuple(notes)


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


def _name(source: Any) -> str:
    if is_folder(source):
        return Path(source).expanduser().resolve().name
    return source.name if isinstance(source, File) and source.name != "the file" else "your data"


def _table(source: Any, options: Options) -> Table:
    if isinstance(source, pd.DataFrame):
        return frame_table(source, headed=True)
    if is_folder(source) or source.is_archive():
        entries = members(source, lambda member: member.endswith(".lex"))
        if first := next(entries, None):
            table = valex_table(chain([first], entries), _name(source), options.encoding)
            beside = members(source, lambda member: member.endswith((".csv", ".tsv", ".xlsx")))
            if tables := [file.name for file in beside]:
                table.notes.append(f"Left out {some(tables)}; pass one by itself to read it.")
            return table
        extracted = list(members(source, lambda member: member == "counts.csv"))
        source = extracted[0] if len(extracted) == 1 else source
    elif is_valex(source):
        return valex_table([source], source.name, options.encoding)
    elif _TREEBANK.search(source.content[:5000]):
        cause = f"{source.name} is a CoNLL-U treebank."
        raise ValueError(f"{cause} Count its frames with extract first.")
    return read_cells(source, options, prefer="counts|frames")


def _examples(source: Any, notes: list[str]) -> dict[str, list[str]]:
    """Pick up the example sentences that ``extract`` writes beside its counts."""
    beside: Iterable[Path | File] = ()
    if isinstance(source, str | Path):
        path = Path(source).expanduser()
        beside = (path.parent if plain_name(path.name) == "counts.csv" else path).glob(
            "examples.csv"
        )
    elif isinstance(source, File) and source.is_archive():
        beside = members(source, lambda member: member == "examples.csv")
    examples: dict[str, list[str]] = {}
    try:
        for head, *rows in (read_cells(file, Options(separator=",")).rows for file in beside):
            if [*map(keyword, head.cells)] == ["verb", "sentence"]:
                notes.append(f"Read {plural(len(rows), 'example sentence')} from examples.csv.")
                for verb, *sentence in (row.cells for row in rows):
                    examples.setdefault(verb, []).extend(filter(None, sentence[:1]))
    except ValueError as error:
        notes.append(f"Left out the example sentences. {error}")
    return examples


def _holds_only_numbers(frame: pd.DataFrame) -> bool:
    """Tell whether the verbs are in the index, since no column could hold them."""
    flat = frame.index.nlevels == frame.columns.nlevels == 1
    numeric = all(map(pd.api.types.is_numeric_dtype, frame.dtypes))
    return flat and numeric and not Row(0, [*map(str, frame.columns)]).names(VERB, FRAME)


def _plain_counts(frame: pd.DataFrame, options: Options) -> VerbData | None:
    """Take a DataFrame of nothing but counts as it is: turning it into cells is slow."""
    told = options.chosen() or options.signed or options.count_column is False
    if told or options.layout not in (None, "wide") or frame.empty or frame.index.hasnans:
        return None
    verbs, features = [*map(clean, frame.index)], [*map(clean, frame.columns)]
    values = frame.to_numpy(float, na_value=np.nan)
    if any(examine(features, values[:SAMPLE_ROWS], verbs[:SAMPLE_ROWS])) or (values < 0).any():
        return None
    table = Table("The DataFrame", [])
    found = Matrix(table, verbs, features, values).counts(options, "wide")
    return VerbData(**found, notes=table.notes, relative=options.relative)
