"""Twelve verbs in three plain groups, and one that lies between two of them."""

import pandas as pd

import verbclust_lab as vc

GROUPS = {
    "look": (["gaze", "stare", "peer", "glance"], [30, 1, 1, 1]),
    "move": (["run", "walk", "stroll", "<b>x</b>"], [1, 30, 1, 1]),
    "say": (["say", "state", "claim", "$remark$"], [1, 1, 30, 1]),
}


def table():
    rows = {verb: counts for verbs, counts in GROUPS.values() for verb in verbs}
    rows["wander"] = [1, 1, 0, 0]
    return pd.DataFrame.from_dict(rows, orient="index", columns=["PP-at", "PP-to", "that", "NP"])


def verb_data():
    gold = {verb: name for name, (verbs, _) in GROUPS.items() for verb in verbs}
    return vc.VerbData(table(), gold=gold, examples={"gaze": ["She <i>gazed</i> at it."]})


def analysis(data=None, **options):
    settings = {"recipe": "raw", "chains": 3, "burn_in": 20, "lag": 2, "alpha": 0.5}
    thresholds = {"prob_link": 0.8, "prob_single": 0.1}
    return vc.Analysis(verb_data() if data is None else data, **settings | thresholds | options)
