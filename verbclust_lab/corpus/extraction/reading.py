"""The sources of a corpus to runs, on every core. An unchanged source is not read again."""

from __future__ import annotations

import hashlib
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed

from verbclust_lab.corpus.batching import in_batches
from verbclust_lab.corpus.extraction.parts import Parts
from verbclust_lab.corpus.extraction.runs import Runs
from verbclust_lab.corpus.extraction.sources import Reader, Source
from verbclust_lab.corpus.extraction.tallies import Task, tally_each
from verbclust_lab.corpus.formats.conllu import Batch
from verbclust_lab.corpus.formats.endings import by_ending
from verbclust_lab.corpus.parser.parsing import identity
from verbclust_lab.corpus.progress import Progress
from verbclust_lab.corpus.roles.rule_tables import built_in_rules
from verbclust_lab.corpus.roles.rules import SYNTACTIC_RULES, Rule
from verbclust_lab.wording import plural

_FEW_BYTES = 3_000_000
_BYTES_SENT_AT_ONCE = 1_000_000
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
        self, sources: Sequence[Source], parts: Parts, runs: Runs, jobs: int, report: Progress
    ) -> None:
        def add_unchanged() -> None:
            while pending and isinstance(pending[0], str):
                for piece in parts.pieces(pending.popleft()):
                    runs.add(*piece)

        report(None, "Reading…")
        # What is yet to be added, in order. An unchanged source is its part. A task is its part,
        # its file, and the share read up to its end.
        pending: deque[Any] = deque()
        tasks, sentences = self._tasks(sources, parts, pending), 0
        # Starting the workers takes longer than a single task does, or a few trees.
        first = list(islice(tasks, 2))
        alone = len(first) < 2 or (jobs == -1 and _are_few_trees(sources))
        parallel = Parallel(1 if alone else jobs, return_as="generator", batch_size=1)
        batches = _batched(chain(first, tasks))
        with closing(parallel(map(delayed(tally_each), batches))) as tallies:
            for found in chain.from_iterable(tallies):
                try:
                    add_unchanged()
                    key, about, share = pending.popleft()
                    runs.add(*parts.add(key, found, **about))
                    sentences += found.counts["sentences"]
                    report(share, f"Read {plural(sentences, 'sentence')}")
                except BaseException as stop:
                    # Thrown in, it ends the workers at once, and joblib does not warn of them.
                    tallies.throw(stop)
        add_unchanged()

    def _tasks(
        self, sources: Sequence[Source], parts: Parts, pending: deque[Any]
    ) -> Iterator[Task]:
        sizes = [source.path.stat().st_size for source in sources]
        done, total = 0, max(sum(sizes), 1)
        for source, size in zip(sources, sizes, strict=True):
            if (remarks := parts.begin(key := self._key(source))) is None:
                pending.append(key)
            else:
                for piece, number, file, position in self.reader.pieces(source, remarks):
                    about = {"file": file, "id": f"{key} {number}", "language": piece.language}
                    pending.append((key, about, (done + position) / total))
                    yield piece, self._rules(piece.language), self.noun_types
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
        reader, rules = self.reader, (self.english_rules, self.other_rules)
        options = (reader.format, reader.encoding, reader.language, identity(reader.parser.model))
        return _hashed(_rules_of_this_release(), options, rules, sorted(self.noun_types.items()))


def _batched(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    return in_batches(tasks, size=_BYTES_SENT_AT_ONCE, size_of=_load)


def _load(task: Task) -> int:
    """Send the trees of small files together, and the rules with them only once."""
    return len(task[0].text) if isinstance(task[0], Batch) else _BYTES_SENT_AT_ONCE


def _are_few_trees(sources: Sequence[Source]) -> bool:
    trees = all(by_ending(source.name) == "conllu" for source in sources)
    return trees and sum(source.path.stat().st_size for source in sources) < _FEW_BYTES


@cache
def _rules_of_this_release() -> str:
    """Hash the code that reads a corpus, so that no part outlives a change to it."""
    package = Path(__file__).parents[2]
    files = [*(package / "corpus").rglob("*"), *(package / "uses" / "frames").glob("*")]
    code = (file.read_bytes() for file in sorted(files) if file.suffix in (".py", ".csv"))
    return hashlib.sha256(b"".join(code)).hexdigest()


def _hashed(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:24]
