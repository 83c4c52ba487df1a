"""What becomes of the verbs of each treebank?

    python -m benchmarks.treebanks FOLDER_OR_ARCHIVE [--sample N]

The files of one folder are one treebank. With --sample, N uses of each are drawn at random and
printed beside their trees, for reading.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from verbclust_lab.corpus.extraction.sources import Reader
from verbclust_lab.corpus.syntax.occurrences import Occurrence, occurrences
from verbclust_lab.corpus.trees import languages
from verbclust_lab.corpus.trees.tree import CLAUSES, Tree
from verbclust_lab.uses.frames.framing import Framing, framed


@dataclass
class Treebank:
    tagged: int = 0
    clauses: int = 0
    clauses_used: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    uses: list[tuple[Tree, Occurrence]] = field(default_factory=list)

    def add(self, tree: Tree) -> None:
        verbs = [word for word, tag in enumerate(tree.tags) if tag == "VERB"]
        heads = {verb for verb in verbs if tree.relations[verb] in CLAUSES}
        found = [use for use in occurrences(tree, {}, self.left_out) if not use.attributive]
        self.tagged += len(verbs)
        self.clauses += len(heads)
        self.clauses_used += sum(use.word in heads for use in found)
        self.uses += [(tree, use) for use in found]

    def frames(self, framing: Framing) -> tuple[list[str], list[str]]:
        uses = [use for _, use in self.uses]
        verbs, frames = framed([use.verb for use in uses], [use.coding() for use in uses], framing)
        return list(verbs), list(frames)


def read(path: Path) -> dict[str, Treebank]:
    found: dict[str, Treebank] = defaultdict(Treebank)
    for file, tree in Reader().trees(path):
        found[Path(file).parent.name or path.name].add(tree)
    return dict(sorted(found.items()))


def report(name: str, treebank: Treebank) -> None:
    verbs, frames = treebank.frames(Framing())
    counts = Counter(frames)
    unpruned = Counter(treebank.frames(Framing(obliques="all", pool=1))[1])
    print(f"\n{name}, read as {languages.name(treebank.uses[0][1].language)}")
    print(f"  tagged VERB           {treebank.tagged:,}")
    print(
        f"  became uses           {len(frames) / treebank.tagged:.1%}, of {len(set(verbs)):,} verbs"
    )
    print(f"  of those that head a clause  {treebank.clauses_used / treebank.clauses:.1%}")
    for reason, count in treebank.left_out.most_common():
        print(f"  {count:>6,} {reason}")
    for label, counted in (("frames", counts), ("with all obliques", unpruned)):
        once = sum(count == 1 for count in counted.values())
        print(f"  {label:<21} {len(counted):,}, of which {once:,} seen once")
    print("  " + ", ".join(f"{frame} {count}" for frame, count in counts.most_common(10)))


def show_sample(treebank: Treebank, size: int, seed: int) -> None:
    verbs, frames = treebank.frames(Framing())
    for at in random.Random(seed).sample(range(len(frames)), min(size, len(frames))):
        tree, use = treebank.uses[at]
        arguments = [
            f"{a.relation}{a.marker and ':'}{a.marker}={tree.forms[a.word] if a.word >= 0 else '∅'}"
            for a in use.arguments
        ]
        below = [
            f"{tree.relations[child]}({tree.forms[child]})"
            for child in tree.children[use.word]
            if tree.relations[child] != "punct"
        ]
        start, end = tree.spans()[use.word]
        text = tree.text()
        print(f"\n  {text[max(start - 70, 0) : start]}[{text[start:end]}]{text[end : end + 60]}")
        print(f"    tree: {tree.relations[use.word]} > {' '.join(below)}")
        print(f"    read: {verbs[at]} {frames[at]} {use.forms[0]} {' '.join(arguments)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name, treebank in read(options.treebanks).items():
        report(name, treebank)
        show_sample(treebank, options.sample, options.seed)


if __name__ == "__main__":
    main()
