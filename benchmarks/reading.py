"""Reading CoNLL-U: its speed beside other readers, and a large corpus to measure.

python -m benchmarks.reading speed CORPUS [--other PYTHON]   words a second, in turns
python -m benchmarks.reading build SOURCE OUT --words N      repeat a corpus, with new ids

SOURCE is a folder of CoNLL-U, or of extract's cached parses of English. PYTHON has another release.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from verbclust_lab.corpus.trees.spacy_labels import parsed_trees

# What is left of spaCy's labels, which would have the file read as spaCy's once more.
_NOT_UD = ("pobj", "pcomp", "prep", "agent")
_WORD = re.compile(r"^\d+\t", re.MULTILINE)
# Each reader's imports, and then the line that is timed.
_READERS = {
    "a bare split loop": ("", "all(line.split('\\t') for f in files for line in open(f))"),
    "udapi": ("from udapi import Document", "all(Document(f).bundles for f in files)"),
    "extract": (
        "from verbclust_lab import extract",
        "extract(files, 'out', jobs={}, progress=False)",
    ),
}
_TIMED = """import sys, time
files = sys.argv[1:]
{}
cpu, wall = time.process_time(), time.perf_counter()
{}
print(time.process_time() - cpu, time.perf_counter() - wall)
"""


def speed(options: argparse.Namespace) -> None:
    files = sorted(options.corpus.resolve().glob("*.conllu"))
    words = sum(len(_WORD.findall(file.read_text("utf-8"))) for file in files)
    runs = [(name, sys.executable, name, 1) for name in _READERS]
    runs += [("the other release", options.other, "extract", 1)] * bool(options.other)
    runs += [("extract, two processes", sys.executable, "extract", 2)]
    print(f"{words:,} words. With two processes, the CPU time is the main one's share alone.")
    for label, python, reader, jobs in runs * options.turns:
        imports, line = _READERS[reader]
        with tempfile.TemporaryDirectory() as folder:
            script = _TIMED.format(imports, line.format(jobs))
            printed = subprocess.check_output([python, "-c", script, *files], cwd=folder)
        cpu, wall = map(float, printed.split())
        print(
            f"{label}: {cpu:.2f} s of CPU, {words / cpu:,.0f} words a second; {wall:.1f} s in all"
        )


def build(options: argparse.Namespace) -> None:
    options.out.mkdir(parents=True)
    words = 0
    sized = ((text, len(_WORD.findall(text))) for text in _texts(options.source))
    for number, (text, size) in enumerate(cycle(sized)):
        for key in ("# sent_id = ", "# newdoc id = "):
            text = text.replace(key, f"{key}{number}-")
        (options.out / f"{number:05}.conllu").write_text(text, "utf-8")
        if (words := words + size) >= options.words:
            break
    print(f"{words:,} words in {number + 1:,} files")


def _texts(source: Path) -> Iterator[str]:
    yield from (file.read_text("utf-8") for file in sorted(source.glob("*.conllu")))
    parses = (json.loads(gzip.decompress(f.read_bytes())) for f in sorted(source.glob("*.json.gz")))
    # In other languages a token has an eighth field, its morphology.
    english = (passage for passage in parses if len(passage[0][0]) == 7)
    # Four passages are about as long as a novel.
    while passages := list(islice(english, 4)):
        yield "".join(_conllu([sentence for passage in passages for sentence in passage]))


def _conllu(sentences: list[list[list[object]]]) -> Iterator[str]:
    for number, tree in enumerate(parsed_trees(sentences), 1):
        yield f"# sent_id = {number}\n# text = {tree.text()}\n"
        labels = ["dep" if label in _NOT_UD else label for label in tree.relations]
        for word, form in enumerate(tree.forms):
            cells = (word + 1, form, tree.lemmas[word], tree.tags[word], tree.penn[word], "_")
            note = "_" if tree.spaces[word] else "SpaceAfter=No"
            cells += (tree.heads[word] + 1, labels[word], "_", note)
            yield "\t".join(map(str, cells)) + "\n"
        yield "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    timing, building = commands.add_parser("speed"), commands.add_parser("build")
    timing.add_argument("corpus", type=Path)
    timing.add_argument("--other", help="the Python of another release")
    timing.add_argument("--turns", type=int, default=1)
    timing.set_defaults(run=speed)
    building.add_argument("source", type=Path)
    building.add_argument("out", type=Path)
    building.add_argument("--words", type=float, required=True)
    building.set_defaults(run=build)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
