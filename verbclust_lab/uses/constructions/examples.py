"""What shows a reader that a verb alternates: the nouns of both variants, and a line for each."""

from __future__ import annotations

import numpy as np
import pandas as pd

from verbclust_lab.uses.constructions.variants import Variant, in_slots
from verbclust_lab.uses.lines import lines
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import Store, codes

_SHOWN_NOUNS = 5
_BEST_LENGTH = 10
_THINGS = ("GOODS", "MACHINE", "REAL_ESTATE", "DOCUMENT")


def examples(
    uses: Selected, pair: tuple[Variant, Variant], shown: list[np.ndarray], verbs: pd.Index
) -> pd.DataFrame:
    """Give the columns nouns, first_line and second_line, from the rows that show each variant."""
    store = uses.store
    first, second = (_nouns(store, rows, v) for rows, v in zip(shown, pair, strict=True))
    counts = [nouns.value_counts(["verb", "place", "head"]) for nouns in (first, second)]
    shared = pd.concat(counts, axis=1, join="inner").min(axis=1).sort_index().rename("shared")
    ranked = shared.sort_values(ascending=False, kind="stable").reset_index()
    ranked = ranked.drop_duplicates(["verb", "head"]).groupby("verb").head(_SHOWN_NOUNS)
    leading = ranked.drop_duplicates("verb").set_index("verb")["head"]
    heads = store.arguments["head"].cat.categories.take(ranked["head"].to_numpy())
    by_verb = {verb: some.tolist() for verb, some in heads.groupby(ranked["verb"]).items()}
    numbers = store.uses["verb"].cat.categories.get_indexer(verbs)
    columns = {"nouns": [by_verb.get(number, []) for number in numbers]}
    for column, rows, nouns in zip(("first", "second"), shown, (first, second), strict=True):
        nouns = nouns.join(shared, on=["verb", "place", "head"])
        nouns["leading"] = nouns["head"] == nouns["verb"].map(leading)
        rows = _plainest_first(store, rows, nouns)
        found, at = np.unique(codes(store.uses["verb"])[rows], return_index=True)
        chosen = lines(uses, rows[at][np.searchsorted(found, numbers)])
        columns[f"{column}_line"] = [one.text for one in chosen]
    return pd.DataFrame(columns, index=verbs)


def _nouns(store: Store, rows: np.ndarray, variant: Variant) -> pd.DataFrame:
    """List the common nouns in the variant's shared slots, with verbs and heads as codes."""
    slots = [
        in_slots(store, rows, slot).assign(place=place) for place, slot in enumerate(variant.shared)
    ]
    nouns = pd.concat(slots or [store.arguments_of(rows[:0]).assign(place=0)])
    nouns = nouns[nouns["head"] != ""]
    return nouns.assign(verb=codes(store.uses["verb"])[nouns["row"]], head=codes(nouns["head"]))


def _plainest_first(store: Store, rows: np.ndarray, nouns: pd.DataFrame) -> np.ndarray:
    """Prefer a short, finite, active clause, with the noun that both variants have most often."""
    arguments = store.arguments_of(rows)
    objects = arguments[(arguments["slot"] == "obj") & (arguments["head"] != "")]
    verbs = store.uses.take(objects["row"].to_numpy())
    times = objects.groupby([codes(verbs["verb"]), codes(objects["head"])])["row"].transform("size")
    # A bare noun right after its verb is often half of an idiom, as in "open fire".
    bare = objects["token"].to_numpy() == verbs["token"].to_numpy() + 1
    merit = 4.0 * store.having(["form:past", "form:present", "form:modal"])
    merit -= 2 * store.having(["form:passive", "form:negated", "form:inversion"])
    merit -= 3 * (store.uses["particle"] != "").to_numpy()
    nouns = nouns[nouns["concept"] != "HUMAN_ENTITY"]
    for table, worth in (
        (nouns, 1 + 2 * nouns["shared"].notna() + 2 * nouns["leading"]),
        (objects, np.where(bare, -6, np.log(times) / 2 + objects["concept"].isin(_THINGS))),
        (arguments, -1.0 * (arguments["slot"] == "obl")),
    ):
        merit += np.bincount(table["row"], worth, len(store))
    words = store.sentences["words"].to_numpy()[store.sentence_rows(rows)]
    return rows[np.argsort(np.abs(words - _BEST_LENGTH) / 8 - merit[rows], kind="stable")]
