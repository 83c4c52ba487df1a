"""Do classes of a few verbs find their other members, leave outsiders out, and know how sure?

    python -m benchmarks.classify [--fit] [--treebank UD_ENGLISH_EWT [--encode] [--cache FOLDER]]

--fit prints the weights of ``questions.classify``, from the tuning pool of classes alone.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.metrics import roc_auc_score

import verbclust_lab as vc
from verbclust_lab.questions.classify import WEIGHTS, Classifier

COUNTS = ("frame", "type", "head")


class Trial(NamedTuple):
    """Each class's given verbs, the other verbs of their table, and the verbs to classify.

    ``truth`` has the class of each of those, or "" for an outsider.
    """

    classes: dict[str, list[str]]
    company: list[str]
    truth: pd.Series


def pools() -> dict[str, pd.Series]:
    """Give the class of each verb in the pools "tuning" and "held-out", and in levin17."""
    listed = pd.read_csv(Path(__file__).with_name("class_sets.csv")).drop_duplicates(
        ["pool", "verb"]
    )
    found = {str(pool): rows.set_index("verb")["class"] for pool, rows in listed.groupby("pool")}
    return found | {"levin17": vc.load_verbs("levin17").gold}


def trial(
    novels: vc.VerbData, pool: pd.Series, rng: np.random.Generator, *shape: int, grouped: bool
) -> Trial:
    """Draw so many classes, given and sought verbs of each, outsiders, and verbs for company.

    Outsiders are whole other classes of the pool, or else any verbs that have a class.
    """
    classes, given, sought, outsiders, company = shape
    members = {str(name): rng.permutation(own.index).tolist() for name, own in pool.groupby(pool)}
    order = rng.permutation(list(members)).tolist()
    named = [name for name in order if len(members[name]) >= given + 2][:classes]
    anyone = rng.permutation(list(novels.classes)).tolist()
    others = [verb for name in order for verb in members[name]] if grouped else anyone
    others = [verb for verb in others if not {*novels.classes[verb]} & {*named}][:outsiders]
    truth = {verb: name for name in named for verb in members[name][given : given + sought]}
    truth |= dict.fromkeys(others, "")
    return Trial(
        {name: members[name][:given] for name in named}, anyone[:company], pd.Series(truth)
    )


def varied(novels: vc.VerbData, pool: pd.Series, count: int) -> Iterator[Trial]:
    rng = np.random.default_rng(0)
    sizes = [1, 3, 6, 6, 12], [1, 3, 6, 6, 10], [1, 3, 6, 6, 12], [4, 24, 48, 48, 300], [0, 0, 150]
    for _ in range(count):
        yield trial(novels, pool, rng, *map(rng.choice, sizes), grouped=rng.random() < 0.5)


def throughout(novels: vc.VerbData, each: Trial) -> pd.Series:
    """Give every verb that VerbNet lists its class in a trial, however marginal a member it is."""
    listed = {
        v: [*(c for c in own if c in each.classes), ""][0] for v, own in novels.classes.items()
    }
    return pd.Series(listed).drop(sum(each.classes.values(), []))


def sixes(novels: vc.VerbData, pool: pd.Series, count: int) -> list[Trial]:
    rng = np.random.default_rng(1)
    return [trial(novels, pool, rng, 6, 6, 6, 48, 0, grouped=True) for _ in range(count)]


def placed(novels: vc.VerbData, each: Trial, evidence: Any) -> Classifier:
    source = novels.select(sum(each.classes.values(), each.company))
    return Classifier(novels.select(each.truth.index), source, evidence)


def fit(novels: vc.VerbData) -> None:
    """Maximise the likelihood of the true classes, given their shares, per member of a trial."""
    pool, cases = pools()["tuning"], []

    def add(cues: np.ndarray, each: Trial) -> None:
        truth = pd.Index([*each.classes, ""]).get_indexer(each.truth)
        cases.append((np.pad(cues, [(0, 0), (0, 1), (0, 0)]), np.bincount(truth) + 1, truth))

    for number, each in enumerate(varied(novels, pool, 50)):
        add(placed(novels, each, (None, COUNTS)[number % 2]).cues(each.classes)[0], each)
    for evidence in (None, COUNTS):
        whole = Classifier(novels, novels, evidence)
        for each in sixes(novels, pool, 15):
            add(whole.cues(each.classes)[0][list(map(novels.row, each.truth.index))], each)

    def loss(weights: np.ndarray) -> float:
        return -sum(
            log_softmax(cues @ weights + np.log(sizes), axis=1)[np.arange(len(truth)), truth].sum()
            / max(sizes[:-1].sum(), 12)
            for cues, sizes, truth in cases
        )

    print(minimize(loss, WEIGHTS, tol=0.01).x.round(2).tolist())


def figures(novels: vc.VerbData, found: list[tuple[Trial, pd.DataFrame]]) -> dict[str, float]:
    """The first three are over each trial's verbs, and the others over all that VerbNet lists.

    The error is the mean gap between probability and truth, in ten bins, from .1 upwards.
    """
    asked = pd.concat(table.assign(truth=t.truth).dropna(subset="truth") for t, table in found)
    member = asked["truth"] != ""
    every = pd.concat(
        table.assign(truth=t.truth.combine_first(throughout(novels, t))).dropna(subset="truth")
        for t, table in found
    )
    right, chance = (every["likeliest"] == every["truth"]).to_numpy(), every["probability"].values
    gaps = np.bincount((chance * 10).astype(int).clip(max=9), chance - right)[1:]
    return {
        "get their class": (asked["class"] == asked["truth"])[member].mean(),
        "get none": asked["class"][~member].isna().mean(),
        "AUC": roc_auc_score(member, asked["probability"]),
        "proposals right": right[every["class"].notna()].mean(),
        "right at .5": right[chance >= 0.5].mean(),
        "error": np.abs(gaps).sum() / (chance >= 0.1).sum(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--treebank", help="also classify its verbs with 5 uses, by their counts")
    parser.add_argument("--encode", action="store_true", help="and with 10 uses of each encoded")
    parser.add_argument("--cache", help="where vectors are kept")
    options = parser.parse_args()
    novels = vc.load_verbs("novels")
    if options.fit:
        return fit(novels)
    wholes = {"all of novels": Classifier(novels, novels)}
    if options.treebank:
        uses = vc.extract(options.treebank, jobs=1, progress=False).uses
        wholes["all of the treebank"] = Classifier(uses.verbs(5), novels)
        if options.encode:
            common = uses.select(uses.verbs(5).verbs)
            encoded = common.encode(per_verb=10, cache=options.cache, progress=False)
            wholes["the treebank, encoded"] = Classifier(encoded.verbs(5), novels)
    rows = {}
    for name in ("levin17", "held-out"):
        trials = sixes(novels, pools()[name], 30)
        for kind, evidence in (("a list", None), ("a list, counts alone", COUNTS)):
            found = [(t, placed(novels, t, evidence).table(t.classes)) for t in trials]
            rows[name, kind] = figures(novels, found)
        for kind, whole in wholes.items():
            rows[name, kind] = figures(novels, [(t, whole.table(t.classes)) for t in trials])
    print(pd.DataFrame(rows).T.round(3).to_string())


if __name__ == "__main__":
    main()
