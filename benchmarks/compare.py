"""Does the comparison of corpora find what is there, and nothing else?

    python -m benchmarks.compare GUM_FOLDER_OR_ARCHIVE [--splits 20] [--bundled]

Random halves of one corpus should flag next to no verb. Two verbs that change places in one half
should both be found. Last, GUM's speech is set against its writing.
"""

from __future__ import annotations

import argparse
import time
from dataclasses import replace

import numpy as np
import pandas as pd

import verbclust_lab as vc
from verbclust_lab.questions.compare import compare
from verbclust_lab.uses.table import Uses

# GUM names a document GUM_genre_title.
SPOKEN = ("conversation", "court", "interview", "podcast", "speech", "vlog")


def halves(uses: Uses, rng: np.random.Generator) -> tuple[Uses, Uses]:
    names = rng.permutation(uses.documents.index.to_numpy(dtype=object))
    return uses.select(documents=names[::2]), uses.select(documents=names[1::2])


def swapped(uses: Uses, first: str, second: str) -> Uses:
    store, trade = uses._store, {first: second, second: first}
    lemmas = store.uses["lemma"].cat.rename_categories(lambda lemma: trade.get(lemma, lemma))
    traded = replace(store, uses=store.uses.assign(lemma=lemmas)).reframed(store.framing)
    return replace(uses, _selected=replace(uses._selected, store=traded))


def trials(uses: Uses, splits: int) -> None:
    rng = np.random.default_rng(0)
    flagged, tested, found, others = [], [], [], []
    start = time.process_time()
    for _ in range(splits):
        a, b = halves(uses, rng)
        table = compare(a, b)
        flagged.append(table["changed"].sum())
        tested.append((table["note"] == "").sum())
        common = table.index[table[["uses_a", "uses_b"]].min(axis=1) >= 25]
        pair = rng.choice(common.to_numpy(dtype=object), 2, replace=False)
        changed = compare(a, swapped(b, *pair))["changed"]
        found.append(changed[pair].sum())
        others.append(changed.drop(pair).sum())
    seconds = (time.process_time() - start) / splits / 2
    print(f"{uses!r}; {np.mean(tested):.0f} verbs tested; {seconds:.1f} s of CPU a comparison")
    spoilt = np.count_nonzero(flagged)
    print(f"  random halves: {sum(flagged)} verbs flagged, in {spoilt} of {splits} splits")
    print(
        f"  two verbs with 25 uses a half swapped: {sum(found)} of {2 * splits} found, "
        f"and {sum(others)} others flagged"
    )


def speech_against_writing(uses: Uses) -> None:
    names = uses.documents.index
    spoken = names.str.split("_").str[1].isin(SPOKEN)
    table = compare(uses.select(documents=names[spoken]), uses.select(documents=names[~spoken]))
    tested = table[table["note"] == ""]
    print(f"\nSpeech (a, {spoken.sum()} documents) against writing (b, {(~spoken).sum()}):")
    print(f"{table['changed'].sum()} of {len(tested)} verbs changed")
    with pd.option_context("display.width", 250, "display.max_colwidth", 70):
        print(tested.head(8).drop(columns="note").round(3).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum")
    parser.add_argument("--splits", type=int, default=20)
    parser.add_argument("--bundled", action="store_true", help="also halve the sample of novels")
    options = parser.parse_args()
    uses = vc.extract(options.gum, language="en", jobs=1, progress=False).uses
    uses = uses.select(documents=[n for n in uses.documents.index if n.startswith("GUM_")])
    trials(uses, options.splits)
    if options.bundled:
        trials(vc.load_uses("novels"), max(options.splits // 4, 1))
    speech_against_writing(uses)


if __name__ == "__main__":
    main()
