"""The figures printed in Vlachos, Korhonen and Ghahramani (2009), for 204 verbs from VALEX."""

import pandas as pd

TABLE_1 = pd.DataFrame(
    [[37.79, 0.602, 0.558, 0.579, 0.571, 3.57], [17, 0.576, 0.602, 0.589, 0.589, 3.36]],
    index=["DPMM", "pairwise clustering, told |C|"],
    columns=["clusters", "homogeneity", "completeness", "v_measure", "v_beta", "vi"],
)

# The last row's percentages add up to 92, as printed.
TABLE_2 = pd.DataFrame(
    [
        [70, 20, 5, 55, 30, 15],
        [104, 25, 9, 40, 44, 16],
        [128, 28, 9, 46, 39, 14],
        [140, 25, 10, 44, 28, 20],
    ],
    index=pd.MultiIndex.from_tuples(
        [(0.99, 0.01), (0.95, 0.05), (0.90, 0.10), (0.85, 0.15)], names=["prob_link", "prob_single"]
    ),
    columns=["verbs", "clusters", "singletons", "one_class", "two_classes", "more_classes"],
)
