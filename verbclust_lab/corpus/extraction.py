"""A corpus to verbs by features and to CIAULA's instances, on every core."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed
from platformdirs import user_cache_path
from tqdm import tqdm

from verbclust_lab.corpus import english, parsing, treebanks
from verbclust_lab.corpus.documents import TREEBANK_SUFFIXES, Documents
from verbclust_lab.corpus.results import Extraction, instance_table, verb_table, write_tables
from verbclust_lab.corpus.roles import SYNTACTIC_RULES, Rule
from verbclust_lab.corpus.rule_tables import read_noun_types, read_rules
from verbclust_lab.corpus.tallies import Tally, tally_text, tally_treebank
from verbclust_lab.io.sources import plain_name
from verbclust_lab.io.table import plural, some

_Path = str | os.PathLike[str]


@dataclass
class _Plan:
    """Cuts documents into tasks, and remembers what it took each document for."""

    model: str
    cache: Path
    language: str | None
    english_rules: tuple[Rule, ...]
    other_rules: tuple[Rule, ...]
    overrides: Mapping[str, str]
    not_english: list[str] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)
    positions: deque[int] = field(default_factory=deque)

    def tasks(self, documents: Documents) -> Iterator[Any]:
        for name, lines, bytes_read in documents:
            start = list(islice(lines, 200))
            treebank = plain_name(name).endswith(TREEBANK_SUFFIXES)
            cut = self._treebank if treebank or treebanks.looks_like_treebank(start) else self._text
            for task in cut(name, chain(start, lines)):
                self.positions.append(bytes_read())
                yield task

    def _text(self, name: str, lines: Iterable[str]) -> Iterator[Any]:
        if self.language not in (None, "en"):
            raise ValueError(f"{name} is plain text, which must be English. Pass CoNLL-U instead.")
        for number, passage in enumerate(parsing.passages(lines)):
            if not (number or self.language or english.reads_as_english(" ".join(passage))):
                self.doubtful.append(Path(name).name)
            yield delayed(tally_text)(
                passage, self.model, self.cache, self.english_rules, self.overrides
            )

    def _treebank(self, name: str, lines: Iterable[str]) -> Iterator[Any]:
        in_english = self.language == "en"
        for batch in treebanks.batches(name, lines):
            if self.language is None and batch.first_line == 1:
                in_english = treebanks.is_english(batch)
                self.not_english += [] if in_english else [Path(name).name]
            rules = self.english_rules if in_english else self.other_rules
            yield delayed(tally_treebank)(batch, in_english, rules, self.overrides)


def extract(
    paths: _Path | Iterable[_Path],
    out: _Path | None = None,
    *,
    min_count: int = 1,
    model: _Path = "en_core_web_sm",
    language: str | None = None,
    encoding: str | None = None,
    roles: _Path | pd.DataFrame | None = None,
    noun_types: _Path | pd.DataFrame | Mapping[str, str] | None = None,
    cache: _Path | None = None,
    jobs: int = -1,
    progress: bool = True,
) -> Extraction:
    """Count each verb's frames and arguments in a corpus, and list its uses for CIAULA.

    Parameters
    ----------
    paths
        English text or CoNLL-U in any language: files, folders, or tar or zip archives.
    out
        A folder to write counts.csv, instances.csv and examples.csv into.
    min_count
        Leave out verbs with fewer occurrences.
    model
        The name or folder of the spaCy model that parses plain text.
    language
        "en", or the code of another language. By default each CoNLL-U file is judged by its words.
    encoding
        Of the corpus files. The default is UTF-8.
    roles
        A table with the columns relation, preposition, type and role, to replace the built-in
        selectional rules.
    noun_types
        Noun to type, as a mapping or a table with those two columns. It overrides WordNet.
    cache
        Where parses are kept. The default is ``out``/parses, or else the user's cache folder.
    jobs
        The number of processes; -1 is one for each core.
    progress
        Show a progress bar once the run has taken two seconds.
    """
    if not isinstance(min_count, Integral) or min_count < 1:
        raise ValueError(f"min_count must be a whole number of at least 1, not {min_count!r}.")
    if not isinstance(jobs, Integral) or jobs == 0:
        raise ValueError(f"jobs must be a number of processes, or -1 for all, not {jobs!r}.")
    listed = [_path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    folder = None if out is None else _output_folder(_path(out))
    if cache is None:
        cache = (folder or user_cache_path("verbclust-lab")) / "parses"
    overrides = read_noun_types(noun_types)
    rules = read_rules(roles, overrides.values())
    plan = _Plan(
        os.path.expanduser(model),
        _path(cache).resolve(),
        language and ("en" if language.lower() in ("en", "eng", "english") else language),
        rules,
        SYNTACTIC_RULES if roles is None else rules,
        overrides,
    )
    documents = Documents(listed, encoding or "utf-8", [plan.cache])
    tally = _run(plan, documents, jobs, progress)
    notes = _notes(tally, plan, documents, min_count)
    verbs = sorted(verb for verb, count in tally.occurrences.items() if count >= min_count)
    if not verbs:
        fault = "No verb is left." if tally.occurrences else "Found no word that is tagged VERB."
        raise ValueError(" ".join([fault, *notes]))
    name = listed[0].resolve().name.partition(".")[0] if len(listed) == 1 else ""
    result = Extraction(
        verb_table(tally, verbs, name or "your corpus", notes), instance_table(tally, verbs)
    )
    if folder is not None:
        write_tables(result, folder)
    return result


def _path(path: _Path) -> Path:
    return Path(path).expanduser()


def _output_folder(folder: Path) -> Path:
    """Refuse a folder that cannot be made now, and not after an hour of parsing."""
    existing = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise ValueError(f"Cannot write to {folder}: {existing} is not a writable folder.")
    return folder


def _run(plan: _Plan, documents: Documents, jobs: int, progress: bool) -> Tally:
    tasks = plan.tasks(documents)
    # Starting the workers takes longer than a single task does.
    first = list(islice(tasks, 2))
    parallel = Parallel(jobs if len(first) > 1 else 1, return_as="generator", batch_size=1)
    total = Tally()
    with tqdm(
        desc="Reading",
        total=documents.size,
        unit="B",
        unit_scale=True,
        delay=2,
        disable=not progress,
    ) as bar:
        for tally in parallel(chain(first, tasks)):
            total.add(tally)
            bar.update(max(plan.positions.popleft() - bar.n, 0))
        bar.update(max(documents.size - bar.n, 0))
    return total


def _notes(tally: Tally, plan: _Plan, documents: Documents, min_count: int) -> list[str]:
    uses = plural(tally.occurrences.total(), "use")
    notes = [f"Read {plural(tally.sentences, 'sentence')} with {uses} of verbs."]
    if documents.skipped:
        notes.append(f"Skipped as not corpus text or CoNLL-U: {some(documents.skipped)}.")
    if rare := sum(count < min_count for count in tally.occurrences.values()):
        notes.append(f"Left out {plural(rare, 'verb')} with fewer than {min_count} occurrences.")
    if plan.not_english:
        notes.append(
            f"Read as not English, so without WordNet's types: {some(plan.not_english)}. "
            "If that is wrong, set language to 'en'."
        )
    if plan.doubtful:
        notes.append(
            f"Parsed as English, but does not look it: {some(plan.doubtful)}. "
            "Other languages need CoNLL-U."
        )
    if tally.unlemmatised:
        notes.append(
            f"Found no lemmas in {plural(tally.unlemmatised, 'sentence')}: word forms stand in."
        )
    return notes
