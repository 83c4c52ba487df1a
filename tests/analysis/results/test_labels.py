import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.analysis.tiny import GROUPS, analysis, table
from verbclust_lab.analysis.results.draws import cluster_labels
from verbclust_lab.analysis.results.features import Profiles

LOOK = GROUPS["look"][0]


@pytest.mark.slow
def test_a_label_is_the_same_everywhere(tmp_path):
    sitting = analysis()
    labels = {card.number: card.label for card in sitting.cards()}
    assert labels[sitting.clusters()["gaze"]].endswith(": PP-at")
    assert cluster_labels(sitting.posterior(), sitting.clusters(), sitting.data) == labels
    exported = pd.read_csv(sitting.export(tmp_path / "clusters.csv")).dropna(subset="cluster")
    for rows in (sitting.to_frame().dropna(subset="cluster"), sitting.class_table(), exported):
        assert dict(zip(rows["cluster"], rows["label"], strict=True)) == labels
    for chart in (vc.charts.verb_map, vc.charts.class_tree):
        drawn = chart(sitting.posterior(), sitting.clusters(), data=sitting.data, width=600)
        assert labels[sitting.clusters()["gaze"]] in drawn.to_json()


def test_labels_stay_unique_among_classes_of_the_same_verbs():
    sitting = analysis()
    sitting.set_classes(vc.VerbClass(verbs, note="x") for verbs in (LOOK, LOOK, ["gone"], ["lost"]))
    labels = [card.label for card in sitting.cards()]
    assert len(set(labels)) == len(labels) and all(labels)


def test_ratings_are_labelled_by_their_level():
    ratings = vc.VerbData(vectors=table() - 5.0)
    sitting = vc.Analysis(ratings, chains=1, burn_in=2, draws=2)
    sitting.annotate(LOOK, note="x")
    assert sitting.class_table()["label"][0].endswith(": high PP-at")


def test_the_class_table_has_what_a_paper_needs():
    sitting = analysis()
    sitting.annotate(["wander", *LOOK, "gone"], name="looking", check=False)
    row = sitting.class_table().set_index("name").loc["looking"]
    shares = sitting.posterior().link_probabilities([*LOOK, "wander"])["wander"]
    assert (row["label"], row["size"], row["gold"]) == ("looking", 6, "look")
    assert row["verbs"][-2:] == ["wander", "gone"] and np.isnan(row["sureness"][-1])
    assert row["sureness"][-2] == pytest.approx(shares[LOOK].mean(), abs=1e-3)
    assert row["frames"] == [("PP-at", round((4 * 30 / 33 + 0.5) / 5, 3))]
    assert row["example"] == "She <i>gazed</i> at it."


def test_centrality_matches_a_plain_twin():
    counts = np.random.default_rng(0).poisson(1, (9, 6)) + np.eye(9, 6)[:, ::-1] + np.eye(9, 6, -3)
    roots = np.sqrt(counts / counts.sum(axis=1, keepdims=True))
    profiles, clusters = Profiles(vc.VerbData(counts)), [("4", "1", "7"), ("0", "8")]
    profiles.distinctive(clusters)
    for cluster in clusters:
        own = roots[[*map(int, cluster)]]
        assert [*profiles.centrality(cluster).values()] == pytest.approx((own @ own.T).mean(axis=1))
