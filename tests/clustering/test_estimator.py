import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import verbclust_lab as vc
from tests.dpmm.tables import planted
from verbclust_lab.recipes.table import RECIPES

pytestmark = pytest.mark.slow


@pytest.mark.filterwarnings("ignore:Row .* has only zeros")
@parametrize_with_checks(
    [vc.VerbClusterer(chains=2, burn_in=5, draws=3, lag=1)],
    expected_failed_checks=lambda _: {"check_clustering": "Its data is negative, so not counts."},
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("recipe", RECIPES)
def test_unseen_verbs_join_their_class(recipe):
    data = planted(size=12)
    seen, unseen = data.select(data.verbs[:36]), data.select(data.verbs[36:])
    model = vc.VerbClusterer(recipe).fit(seen)
    assert adjusted_rand_score(data.gold, np.r_[model.labels_, model.predict(unseen)]) == 1


def test_links_name_the_rows_of_a_data_frame():
    table = planted().to_frame()
    labels = vc.VerbClusterer().fit_predict(table)
    stranger = int(np.argmax(labels != labels[0]))
    links = vc.Constraints(must=[("v0", table.index[stranger])])
    linked = vc.VerbClusterer(constraints=links).fit_predict(table)
    assert linked[0] == linked[stranger]


def test_a_row_of_zeros_is_labelled_minus_one():
    with pytest.warns(UserWarning, match="Row 1"):
        assert vc.VerbClusterer().fit_predict([[5, 1], [0, 0], [5, 1]]).tolist() == [0, -1, 0]
