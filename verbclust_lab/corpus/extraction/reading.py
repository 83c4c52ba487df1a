"""The sources of a corpus to their parts, on every core. An unchanged source is not read again."""

from __future__ import annotations

import hashlib
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from tqdm import tqdm

from verbclust_lab.corpus.extraction.parts import Parts
from verbclust_lab.corpus.extraction.sources import Reader, Source
from verbclust_lab.corpus.extraction.tallies import tally
from verbclust_lab.corpus.parser.parsing import identity
from verbclust_lab.corpus.roles.rule_tables import built_in_rules
from verbclust_lab.corpus.roles.rules import SYNTACTIC_RULES, Rule
from verbclust_lab.wording import plural

Progress = Callable[[float | None, str], object]
# spaCy's vocabulary grows as it reads, so joblib replaces a worker now and then. Nothing is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given", UserWarning)


@dataclass(frozen=True)
class Reading:
    """All that decides what a source gives."""

    reader: Reader
    english_rules: tuple[Rule, ...]
    other_rules: tuple[Rule, ...]
    noun_types: Mapping[str, str]

    def run(
        self, sources: Sequence[Source], parts: Parts, jobs: int, progress: bool | Progress
    ) -> None:
        # For each task that is not yet done: its part, its file, and the bytes read up to its end.
        pending: deque[tuple[str, dict[str, Any], int]] = deque()
        sizes, sentences = [source.path.stat().st_size for source in sources], 0
        with _progress_bar(sum(sizes), progress) as advance, closing(parts):
            tasks = self._tasks(sources, sizes, parts, pending)
            # Starting the workers takes longer than a single task does.
            first = list(islice(tasks, 2))
            parallel = Parallel(jobs if len(first) > 1 else 1, return_as="generator", batch_size=1)
            with closing(parallel(chain(first, tasks))) as tallies:
                for found in tallies:
                    key, about, position = pending.popleft()
                    sentences += found.counts["sentences"]
                    try:
                        parts.add(key, found, **about)
                        advance(position, sentences)
                    except BaseException as stop:
                        # Thrown in, it ends the workers at once, and joblib does not warn of them.
                        tallies.throw(stop)

    def _tasks(
        self, sources: Sequence[Source], sizes: list[int], parts: Parts, pending: deque[Any]
    ) -> Iterator[Any]:
        done = 0
        for source, size in zip(sources, sizes, strict=True):
            if (remarks := parts.begin(key := self._key(source))) is not None:
                for piece, number, file, position in self.reader.pieces(source, remarks):
                    about = {"file": file, "id": f"{key} {number}", "language": piece.language}
                    pending.append((key, about, done + position))
                    yield delayed(tally)(piece, self._rules(piece.language), self.noun_types)
            done += size

    def _rules(self, language: str) -> tuple[Rule, ...]:
        if language == "en":
            return self.english_rules
        return built_in_rules(language) if self.other_rules is SYNTACTIC_RULES else self.other_rules

    def _key(self, source: Source) -> str:
        """Know a file as Git does, without opening it: by its place, its size and its times."""
        stat = source.path.stat()
        marks = (str(source.path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        return _hashed(self._settings, source.name, source.named, marks)

    @cached_property
    def _settings(self) -> str:
        reader = self.reader
        rules = [
            [sorted(cell) if isinstance(cell, frozenset) else cell for cell in rule]
            for rule in (*self.english_rules, *self.other_rules)
        ]
        options = (reader.format, reader.encoding, reader.language, identity(reader.parser.model))
        return _hashed(_rules_of_this_release(), options, rules, sorted(self.noun_types.items()))


@cache
def _rules_of_this_release() -> str:
    """Hash the code that reads a corpus, so that no part outlives a change to it."""
    package = Path(__file__).parents[2]
    files = [*(package / "corpus").rglob("*"), *(package / "uses" / "frames").glob("*")]
    return _hashed([file.read_bytes() for file in sorted(files) if file.suffix in (".py", ".csv")])


def _hashed(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:24]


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
