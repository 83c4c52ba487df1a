"""A corpus to the uses of its verbs, on every core."""

from __future__ import annotations

import dataclasses
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from inspect import signature
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from platformdirs import user_cache_path
from tqdm import tqdm

from verbclust_lab.corpus.extraction.assembly import Assembly, Source
from verbclust_lab.corpus.extraction.destination import Destination
from verbclust_lab.corpus.extraction.metadata import described, read_metadata
from verbclust_lab.corpus.extraction.results import Extraction, write_results
from verbclust_lab.corpus.extraction.tallies import tally_text, tally_treebank
from verbclust_lab.corpus.formats import parsing, treebanks
from verbclust_lab.corpus.formats.documents import TREEBANK_SUFFIXES, Document, Documents
from verbclust_lab.corpus.roles.rule_tables import read_noun_types, read_rules
from verbclust_lab.corpus.roles.rules import SYNTACTIC_RULES, Rule
from verbclust_lab.corpus.syntax import reasons
from verbclust_lab.corpus.trees import english, languages
from verbclust_lab.io.files.sources import plain_name
from verbclust_lab.steps.record import plain
from verbclust_lab.uses.encoder import encoding as encoder
from verbclust_lab.uses.file_set import drafting, finish
from verbclust_lab.uses.folder import FILES
from verbclust_lab.uses.frames.framing import Framing
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import Store, codes
from verbclust_lab.uses.table import Uses, check_min_count
from verbclust_lab.wording import plural, some

_Path = str | os.PathLike[str]
Progress = Callable[[float | None, str], object]
# spaCy's vocabulary grows as it reads, so joblib replaces a worker now and then. Nothing is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given", UserWarning)


@dataclass
class _Plan:
    """Cuts documents into tasks, and remembers what it took each document for."""

    model: str
    cache: Path
    language: str | None
    english_rules: tuple[Rule, ...]
    other_rules: tuple[Rule, ...]
    overrides: Mapping[str, str]
    not_english: dict[str, list[str]] = field(default_factory=dict)
    doubtful: list[str] = field(default_factory=list)
    # For each task that is not yet done: its file, and the bytes read up to its end.
    pending: deque[tuple[Source, int]] = field(default_factory=deque)

    def tasks(self, documents: Documents) -> Iterator[Any]:
        for number, document in enumerate(documents):
            start = _first_lines(document.lines)
            treebank = plain_name(document.name).endswith(TREEBANK_SUFFIXES)
            cut = self._treebank if treebank or treebanks.looks_like_treebank(start) else self._text
            for language, task in cut(document, chain(start, document.lines)):
                source = Source(number, document.short_name, language)
                self.pending.append((source, document.bytes_read()))
                yield task

    def _rules(self, language: str) -> tuple[Rule, ...]:
        return self.english_rules if language == "en" else self.other_rules

    def _text(self, document: Document, lines: Iterable[str]) -> Iterator[tuple[str, Any]]:
        language = languages.code(parsing.language_of(self.model)) or "en"
        if self.language and language == languages.UNKNOWN:
            language = self.language
        if self.language not in (None, language):
            raise ValueError(
                f"{document.name} is plain text, which must be "
                f"{languages.name(language)} for this "
                f"model. Name a spaCy model for {self.language!r}, or pass CoNLL-U."
            )
        for number, passage in enumerate(parsing.passages(lines)):
            unsure = not (number or self.language) and language == "en"
            if unsure and not english.reads_as_english(" ".join(passage)):
                self.doubtful.append(Path(document.name).name)
            rules = self._rules(language)
            yield (
                language,
                delayed(tally_text)(
                    passage, language, self.model, self.cache, rules, self.overrides
                ),
            )

    def _treebank(self, document: Document, lines: Iterable[str]) -> Iterator[tuple[str, Any]]:
        language = self.language
        for batch in treebanks.batches(document.name, lines):
            if language is None:
                language = treebanks.language_of(batch)
                if language != "en":
                    self.not_english.setdefault(language, []).append(Path(document.name).name)
            rules = self._rules(language)
            yield language, delayed(tally_treebank)(batch, language, rules, self.overrides)


def _first_lines(lines: Iterator[str]) -> list[str]:
    """Take enough to tell CoNLL-U from text, but no more than a passage."""
    start, size = [], 0
    for line in islice(lines, 200):
        start.append(line)
        if (size := size + len(line)) > parsing.PASSAGE_CHARACTERS:
            break
    return start


def extract(
    paths: _Path | Iterable[_Path],
    out: _Path | None = None,
    *,
    min_count: int = 1,
    model: _Path = parsing.MODEL,
    language: str | None = None,
    encoding: str | None = None,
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
        Text or CoNLL-U: files, folders, or tar or zip archives.
    out
        A folder to write the results into: the uses, which ``read_uses`` reopens, and counts.csv,
        instances.csv and examples.csv.
    min_count
        Leave out verbs with fewer occurrences.
    model
        The name or folder of the spaCy model that parses plain text. One for another language than
        English must have the labels of Universal Dependencies.
    language
        "en", or the code of another language. By default each CoNLL-U file is judged by its words.
    encoding
        Of the corpus files. The default is UTF-8.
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
        has case; and the count below which frames are pooled. The defaults suit the language, and
        ``uses.reframe`` changes them afterwards.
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
    """
    check_min_count(min_count)
    if not isinstance(jobs, Integral) or jobs == 0:
        raise ValueError(f"jobs must be a number of processes, or -1 for all, not {jobs!r}.")
    if encode:
        encoder.check_installed()
    framing = Framing(particles, obliques, case, pool)
    one = isinstance(paths, str | os.PathLike)
    given: list[Any] = [paths] if one else list(paths)  # type: ignore[arg-type]
    options = {
        "min_count": int(min_count),
        "model": model,
        "language": language,
        "encoding": encoding,
    }
    options |= dict(roles=roles, noun_types=noun_types, metadata=metadata, **asdict(framing))
    asked, usual = plain({"out": out, **options, "encode": encode}), signature(extract).parameters
    changed = {name: value for name, value in asked.items() if value != usual[name].default}
    source = {"paths": plain(given[0] if one else given), "options": changed}
    listed = [_path(path) for path in given]
    folder = None if out is None else _path(out).resolve()
    destination = folder and Destination(folder, listed, bool(encode), bool(replace))
    if destination:
        finish(destination.folder)
        destination.check()
    if cache is None:
        cache = (folder or user_cache_path("verbclust-lab")) / "parses"
    facts = None if metadata is None else read_metadata(metadata)
    overrides = read_noun_types(noun_types)
    rules = read_rules(roles, overrides.values())
    plan = _Plan(
        parsing.located(model),
        _path(cache).resolve(),
        languages.code(language),
        rules,
        SYNTACTIC_RULES if roles is None else rules,
        overrides,
    )
    written = [folder / name for name in FILES] if folder else []
    documents = Documents(listed, encoding or "utf-8", [plan.cache, *written])
    report = progress if callable(progress) else lambda share, text: None
    found = _run(plan, documents, jobs, progress)
    report(None, "Counting the uses…")
    store = None if found.is_empty() else found.store(framing, int(min_count))
    notes = _notes(store, found, plan, documents)
    if store is None or not store.frequent().any():
        fault = "No verb is left." if store or found.left_out else ""
        raise ValueError(" ".join([fault or "Found no word that is tagged VERB.", *notes]))
    if facts is not None:
        table, unmatched = described(store.documents, facts)
        store, notes = dataclasses.replace(store, documents=table), notes + unmatched
    name = listed[0].resolve().name.partition(".")[0] if len(listed) == 1 else ""
    source |= {"folder": str(folder)} if folder else {}
    store = dataclasses.replace(store, name=name or store.name, notes=tuple(notes), source=source)
    uses = Selected(store)
    if encode:
        uses = _encoded(uses, None if encode is True else os.fspath(encode), progress)
    result = Extraction(Uses(uses))
    if destination:
        report(None, "Saving the uses…")
        with drafting(destination.folder) as draft:
            destination.commit(draft, write_results(result, draft))
    return result


def _encoded(uses: Selected, model: str | None, progress: bool | Progress) -> Selected:
    def report(done: int, total: int) -> None:
        if callable(progress):
            progress(done / max(total, 1), f"Encoded {done:,} of {plural(total, 'use')}")

    return encoder.encode(uses, model, progress=report if callable(progress) else progress)


def _path(path: _Path) -> Path:
    return Path(path).expanduser()


@contextmanager
def _progress_bar(size: int, progress: bool | Progress) -> Iterator[Callable[[int, int], object]]:
    """Give a function that takes the bytes and the sentences read so far."""
    if callable(progress):
        progress(None, "Reading…")
        yield lambda done, sentences: progress(
            done / max(size, 1), f"Read {plural(sentences, 'sentence')}"
        )
        return
    with tqdm(
        desc="Reading", total=size, unit="B", unit_scale=True, delay=2, disable=not progress
    ) as bar:
        yield lambda done, sentences: bar.update(max(done - bar.n, 0))
        bar.update(max(size - bar.n, 0))


def _run(plan: _Plan, documents: Documents, jobs: int, progress: bool | Progress) -> Assembly:
    found = Assembly()
    with _progress_bar(documents.size, progress) as advance:
        tasks = plan.tasks(documents)
        # Starting the workers takes longer than a single task does.
        first = list(islice(tasks, 2))
        parallel = Parallel(jobs if len(first) > 1 else 1, return_as="generator", batch_size=1)
        with closing(parallel(chain(first, tasks))) as tallies:
            for tally in tallies:
                source, position = plan.pending.popleft()
                found.add(source, tally)
                try:
                    advance(position, found.sentences)
                except BaseException as stop:
                    # Thrown in, it ends the workers at once, and joblib does not warn of them.
                    tallies.throw(stop)
    return found


def _notes(store: Store | None, found: Assembly, plan: _Plan, documents: Documents) -> list[str]:
    sizes = np.bincount(codes(store.uses["verb"])[~store.attributive]) if store else np.zeros(0)
    uses = plural(int(sizes.sum()), "use")
    notes = [f"Read {plural(found.sentences, 'sentence')} with {uses} of verbs."]
    if found.left_out:
        notes.append(reasons.note(found.left_out))
    if documents.skipped:
        notes.append(f"Skipped as not corpus text or CoNLL-U: {some(documents.skipped)}.")
    if store and (rare := sizes[(sizes > 0) & (sizes < store.min_count)]).size:
        notes.append(
            f"Left out {plural(len(rare), 'verb')} with fewer than {store.min_count} occurrences "
            f"({plural(int(rare.sum()), 'use')})."
        )
    for code, files in plan.not_english.items():
        language = "" if code == languages.UNKNOWN else f"{languages.name(code)}, "
        notes.append(
            f"Read as {language}not English, so without WordNet's types: {some(files)}. "
            "If that is wrong, name the language, such as 'en'."
        )
    if plan.doubtful:
        notes.append(
            f"Parsed as English, but does not look it: {some(plan.doubtful)}. "
            "Other languages need CoNLL-U, or a model of their own."
        )
    if found.unlemmatised:
        notes.append(
            f"Found no lemmas in {plural(found.unlemmatised, 'sentence')}: word forms stand in."
        )
    return notes
