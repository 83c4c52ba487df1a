"""The work of one process: a piece of the corpus to counts, instances and examples."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from sys import intern

from verbclust_lab.corpus import parsing, treebanks
from verbclust_lab.corpus.features import features
from verbclust_lab.corpus.occurrences import occurrences
from verbclust_lab.corpus.roles import Rule, role_pairs
from verbclust_lab.corpus.spacy_labels import parsed_trees
from verbclust_lab.corpus.trees import Tree

EXAMPLES = 5
# A sentence of about this many tokens shows a verb's arguments and is still quick to read.
_BEST_LENGTH = 14
Instance = tuple[str, list[tuple[str, str, str]]]


@dataclass
class Tally:
    sentences: int = 0
    unlemmatised: int = 0
    occurrences: Counter[str] = field(default_factory=Counter)
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    instances: list[Instance] = field(default_factory=list)
    # Verb to frame to (distance from the best length, sentence).
    examples: dict[str, dict[str, tuple[int, str]]] = field(
        default_factory=lambda: defaultdict(dict)
    )

    def add(self, other: Tally) -> None:
        self.sentences += other.sentences
        self.unlemmatised += other.unlemmatised
        self.occurrences.update(other.occurrences)
        for verb, counted in other.counts.items():
            self.counts[verb].update(counted)
        self.instances += other.instances
        for verb, offered in other.examples.items():
            kept = self.examples[verb]
            for frame, example in offered.items():
                kept[frame] = min(example, kept.get(frame, example))

    def examples_of(self, verb: str) -> list[str]:
        """Give one sentence for each of the verb's commonest frames."""
        kept, counts = self.examples[verb], self.counts[verb]
        frames = sorted(kept, key=lambda frame: (-counts[frame], frame))
        return list(dict.fromkeys(kept[frame][1] for frame in frames))[:EXAMPLES]


def tally_trees(
    trees: Iterable[Tree], rules: tuple[Rule, ...], overrides: Mapping[str, str]
) -> Tally:
    tally = Tally()
    for tree in trees:
        tally.sentences += 1
        tally.unlemmatised += not tree.lemmatised and "VERB" in tree.tags
        distance, text = abs(len(tree.forms) - _BEST_LENGTH), ""
        for use in occurrences(tree, overrides):
            names = features(use)
            tally.counts[use.verb].update(names)
            if use.attributive:
                continue
            tally.occurrences[use.verb] += 1
            if rules and (pairs := role_pairs(use, rules)):
                tally.instances.append((intern(use.verb), pairs))
            kept, frame = tally.examples[use.verb], names[0]
            if frame not in kept or distance <= kept[frame][0]:
                text = text or tree.text()
                kept[frame] = min((distance, text), kept.get(frame, (distance, text)))
    return tally


def tally_text(
    passage: list[str],
    model: str,
    cache: Path,
    rules: tuple[Rule, ...],
    overrides: Mapping[str, str],
) -> Tally:
    return tally_trees(parsed_trees(parsing.parse(passage, model, cache)), rules, overrides)


def tally_treebank(
    batch: treebanks.Lines, in_english: bool, rules: tuple[Rule, ...], overrides: Mapping[str, str]
) -> Tally:
    return tally_trees(treebanks.read_trees(batch, in_english), rules, overrides)
