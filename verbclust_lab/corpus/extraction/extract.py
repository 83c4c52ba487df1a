"""``extract``: its options, and its steps in order."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from inspect import signature
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from joblib import cpu_count
from platformdirs import user_cache_path

from verbclust_lab.corpus.extraction.assembly import Assembly
from verbclust_lab.corpus.extraction.destination import Destination
from verbclust_lab.corpus.extraction.metadata import described, read_metadata
from verbclust_lab.corpus.extraction.notes import notes_on
from verbclust_lab.corpus.extraction.parts import Parts
from verbclust_lab.corpus.extraction.reading import Reading
from verbclust_lab.corpus.extraction.results import Extraction, write_tables
from verbclust_lab.corpus.extraction.runs import Runs
from verbclust_lab.corpus.extraction.sources import Reader
from verbclust_lab.corpus.formats import endings
from verbclust_lab.corpus.parser.parsing import MODEL, Parser, located
from verbclust_lab.corpus.progress import Progress, reporting
from verbclust_lab.corpus.roles.rule_tables import read_noun_types, read_rules
from verbclust_lab.corpus.roles.rules import SYNTACTIC_RULES
from verbclust_lab.corpus.trees import languages
from verbclust_lab.steps.record import plain
from verbclust_lab.uses import index
from verbclust_lab.uses.encoder import encoding as encoder
from verbclust_lab.uses.file_set import HIDDEN, drafting, finish
from verbclust_lab.uses.folder import FILES, open_folder, open_tables, versions, write_description
from verbclust_lab.uses.frames.framing import Framing
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import Store
from verbclust_lab.uses.table import Uses, check_min_count
from verbclust_lab.wording import plural, some

_Path = str | os.PathLike[str]
# The other options do not bear on the result, so the record of the call leaves them out.
_UNRECORDED = ("paths", "replace", "cache", "jobs", "progress")


def extract(
    paths: _Path | Iterable[_Path],
    out: _Path | None = None,
    *,
    min_count: int = 1,
    model: _Path = MODEL,
    language: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    drop_repeats: bool | int = False,
    roles: _Path | pd.DataFrame | None = None,
    noun_types: _Path | pd.DataFrame | Mapping[str, str] | None = None,
    metadata: _Path | pd.DataFrame | None = None,
    particles: str | None = None,
    obliques: str | None = None,
    case: bool = True,
    pool: int | None = None,
    encode: bool | _Path = False,
    replace: bool | None = None,
    cache: _Path | None = None,
    jobs: int = -1,
    progress: bool | Progress = True,
) -> Extraction:
    """Find each use of a verb in a corpus, and from them its counts and CIAULA's instances.

    Parameters
    ----------
    paths
        Files, folders, or tar or zip archives. docs/uses.md lists the formats.
    out
        A folder to write the results into: the uses, which ``read_uses`` reopens, and counts.csv,
        instances.csv and examples.csv. A later call reads only the files that have changed.
    min_count
        Leave out verbs with fewer occurrences.
    model
        The name or folder of the spaCy model that parses text with no trees.
    language
        A code such as "de". By default a treebank is judged by its words, and a text is refused
        if it is not in the model's language.
    format
        Read every file as this format, such as "vertical", whatever its ending.
    encoding
        Of the corpus files. The default is UTF-8.
    drop_repeats
        Leave out each sentence that repeats an earlier one. A number leaves out only the repeats
        of so many words or more.
    roles
        A table with the columns relation, preposition, type and role, to replace the built-in
        selectional rules.
    noun_types
        Noun to type, as a mapping or a table with those two columns. It overrides WordNet.
    metadata
        A table with a column that names documents or their files, and a column for each fact
        about them, such as genre. ``uses.select`` can filter by those.
    particles, obliques, case, pool
        What a frame shows: "lemma" or "frame"; "all", "most", "arguments" or "none"; whether it
        has case; and the count below which frames are pooled. ``uses.reframe`` changes them.
    encode
        True, or a Hugging Face model's name or folder, to give the uses contextual vectors.
    replace
        Write to ``out`` though it holds another corpus, or other files by the same names.
    cache
        Where parses are kept. The default is ``out``/parses, or else the user's cache folder.
    jobs
        The number of processes; -1 is one for each core.
    progress
        Show a progress bar once the run has taken two seconds. A function is instead called with
        the share done and a few words, and may raise an exception to stop the run.

    Examples
    --------
    >>> from pathlib import Path
    >>> rows = ["1 Dogs dog NOUN _ _ 2 nsubj _ _", "2 bark bark VERB _ _ 0 root _ _"]
    >>> _ = Path("dogs.conllu").write_text("\\n".join(rows))
    >>> vc.extract("dogs.conllu").uses.to_frame()[["verb", "frame", "text"]]
       verb    frame       text
    0  bark  INTRANS  Dogs bark
    """
    options = dict(locals())
    _check(min_count, drop_repeats, jobs, encode)
    framing = Framing(particles, obliques, case, pool)
    given: Any = paths if isinstance(paths, str | os.PathLike) else list(paths)
    listed = [_path(path) for path in (given if isinstance(given, list) else [given])]
    folder = None if out is None else _path(out).resolve()
    destination = folder and Destination(folder, listed, bool(encode), bool(replace))
    if folder:
        finish(folder)
    cache = _path(cache or (folder or user_cache_path("verbclust-lab")) / "parses").resolve()
    facts = None if metadata is None else read_metadata(metadata)
    types = read_noun_types(noun_types)
    rules = read_rules(roles, types.values())
    parser = Parser(located(model), cache)
    reader = Reader(parser, endings.checked(format), encoding, languages.checked(language))
    reading = Reading(reader, rules, SYNTACTIC_RULES if roles is None else rules, types)
    sources, skipped = reader.sources(listed, _no_corpus(folder, cache, metadata))
    if destination:
        destination.check()

    # Arrow works without Python's lock, so the join needs only threads.
    cores = jobs if jobs > 0 else max(cpu_count() + 1 + jobs, 1)
    with _draft(folder) as draft, reporting(progress) as report:
        parts = Parts(draft / "parts", folder and folder / HIDDEN / "parts")
        runs = Runs(draft / "runs", int(drop_repeats))
        reading.run(sources, parts, runs, jobs, report)
        report(None, "Counting the uses…")
        found = Assembly(runs, framing, int(min_count))
        notes = list(notes_on(found, [skipped, *parts.remarks], min_count))
        if not found.kept:
            tagged = found.counts["verbs"]
            fault = "No verb is left" if tagged else "Found no word that is tagged VERB"
            raise ValueError(
                " ".join([f"{fault} in {some(path.name or str(path) for path in listed)}.", *notes])
            )
        documents, unmatched = (
            (found.documents, []) if facts is None else described(found.documents, facts)
        )
        verbs, stamp = found.write(draft, cores), found.stamp
        name = listed[0].resolve().name.partition(".")[0] if len(listed) == 1 else ""
        store = Store(
            documents,
            **open_tables(draft, stamp),
            framing=framing,
            min_count=int(min_count),
            name=name or Store.name,
            notes=(*notes, *unmatched),
            source=_record(given, options, folder),
        )
        uses = _encoded(Selected(store), encode, progress) if encode else Selected(store)
        if destination:
            report(None, "Saving the uses…")
            write_tables(store, verbs, found.verbs, draft, cores)
            parts.keep()
            index.keep(draft / "index", index.place(destination.folder, stamp, store.fingerprint))
            destination.commit(draft, write_description(uses, draft, stamp))
            uses = open_folder(destination.folder)
    return Extraction(Uses(uses))


def _check(min_count: int, drop_repeats: int, jobs: int, encode: object) -> None:
    check_min_count(min_count)
    if not isinstance(drop_repeats, Integral) or drop_repeats < 0:
        raise ValueError(
            f"drop_repeats must be True, False or a number of words, not {drop_repeats!r}."
        )
    if not isinstance(jobs, Integral) or jobs == 0:
        raise ValueError(f"jobs must be a number of processes, or -1 for all, not {jobs!r}.")
    if encode:
        encoder.check_installed()


def _path(path: _Path) -> Path:
    return Path(path).expanduser()


def _no_corpus(folder: Path | None, cache: Path, metadata: object) -> list[Path]:
    """List what may lie in the corpus's folder, and is no part of it."""
    facts = [_path(metadata).resolve()] if isinstance(metadata, str | os.PathLike) else []
    results = [*(folder / name for name in FILES), *versions(folder)[1:]] if folder else []
    return [cache, *facts, *results]


@contextmanager
def _draft(folder: Path | None) -> Iterator[Path]:
    """With no folder for them, the tables are deleted once they are open."""
    with drafting(folder) if folder else TemporaryDirectory(prefix="verbclust-") as draft:
        yield Path(draft)


def _record(paths: object, options: dict[str, Any], folder: Path | None) -> dict[str, Any]:
    """Write the call down in plain values, without its defaults."""
    usual = signature(extract).parameters
    asked = plain({name: options[name] for name in usual if name not in _UNRECORDED})
    changed = {name: value for name, value in asked.items() if value != usual[name].default}
    return {"paths": plain(paths), "options": changed} | ({"folder": str(folder)} if folder else {})


def _encoded(uses: Selected, encode: bool | _Path, progress: bool | Progress) -> Selected:
    def report(done: int, total: int) -> None:
        if callable(progress):
            progress(done / max(total, 1), f"Encoded {done:,} of {plural(total, 'use')}")

    model = None if isinstance(encode, bool) else os.fspath(encode)
    return encoder.encode(uses, model, progress=report if callable(progress) else progress)
