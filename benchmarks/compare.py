"""Does the comparison of corpora find what is there, and nothing else?

    python -m benchmarks.compare UD_ENGLISH_EWT [--splits 10] [--bundled]

Random parts of one corpus, equal or not, should flag next to no verb. Two verbs that change places
in one part should both be found. Last, the treebank's reviews are set against its weblogs.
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


def parts(uses: Uses, share: float, rng: np.random.Generator) -> tuple[Uses, Uses]:
    names = rng.permutation(uses.documents.index.to_numpy(dtype=object))
    first = round(share * len(names))
    return uses.select(documents=names[:first]), uses.select(documents=names[first:])


def swapped(uses: Uses, first: str, second: str) -> Uses:
    store, trade = uses._store, {first: second, second: first}
    lemmas = store.uses["lemma"].cat.rename_categories(lambda lemma: trade.get(lemma, lemma))
    traded = replace(store, uses=store.uses.assign(lemma=lemmas)).reframed(store.framing)
    return replace(uses, _selected=replace(uses._selected, store=traded))


def trials(uses: Uses, share: float, splits: int) -> None:
    rng = np.random.default_rng(0)
    flagged, tested, found, others = [], [], [], []
    start = time.process_time()
    for _ in range(splits):
        a, b = parts(uses, share, rng)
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
    print(
        f"  a random {share:.0%} against the rest: {sum(flagged)} verbs flagged, "
        f"in {spoilt} of {splits} splits"
    )
    print(
        f"  two verbs with 25 uses a side swapped: {sum(found)} of {2 * splits} found, "
        f"and {sum(others)} others flagged"
    )


def reviews_against_weblogs(uses: Uses) -> None:
    names = uses.documents.index
    sides = (names[names.str.startswith(genre)] for genre in ("reviews", "weblog"))
    table = compare(*(uses.select(documents=side) for side in sides))
    tested = table[table["note"] == ""]
    print(f"\nReviews (a) against weblogs (b), in {table.attrs['documents']} documents:")
    print(f"{table['changed'].sum()} of {len(tested)} verbs changed")
    with pd.option_context("display.width", 250, "display.max_colwidth", 70):
        print(tested.head(8).drop(columns="note").round(3).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--bundled", action="store_true", help="also halve the sample of novels")
    options = parser.parse_args()
    uses = vc.extract(options.treebank, language="en", jobs=1, progress=False).uses
    for share in (0.5, 0.15):
        trials(uses, share, options.splits)
    if options.bundled:
        trials(vc.load_uses("novels"), 0.5, max(options.splits // 5, 1))
    reviews_against_weblogs(uses)


if __name__ == "__main__":
    main()
