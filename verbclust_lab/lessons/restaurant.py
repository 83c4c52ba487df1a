"""The Chinese restaurant process: the mixture's prior over partitions, with no data."""

from numbers import Integral

import altair as alt
import ipywidgets
import numpy as np
import pandas as pd

from verbclust_lab.charts.mixture import BLUE
from verbclust_lab.lessons.figure import Figure, alpha_slider

MAX_VERBS = 5_000
TABLES_IN_A_ROW = 14


def seat(verbs: int, alpha: float, seed: int) -> np.ndarray:
    """Return the size of each table, in the order in which they were opened."""
    # The same random numbers serve every alpha, so raising it only ever adds tables.
    opening, joining = np.random.default_rng(seed).random((verbs, 2)).T
    table_of: list[int] = []
    opened = 0
    for seated in range(verbs):
        if opening[seated] < alpha / (alpha + seated):
            table_of.append(opened)
            opened += 1
        else:
            # Sitting beside a diner chosen at random picks a table in proportion to its size.
            table_of.append(table_of[int(joining[seated] * seated)])
    return np.bincount(table_of)


class Restaurant(Figure):
    """Seat verbs by the prior alone, under the sliders ``alpha`` and ``seed``.

    >>> restaurant = vc.lessons.Restaurant(20, alpha=1)
    >>> sum(restaurant.tables)
    20
    """

    alpha: ipywidgets.FloatLogSlider
    seed: ipywidgets.IntSlider
    _verbs: int

    def __init__(self, verbs: int, *, alpha: float = 1.0) -> None:
        if not isinstance(verbs, Integral) or not 1 <= verbs <= MAX_VERBS:
            raise ValueError(f"verbs must be a count from 1 to {MAX_VERBS:,}, not {verbs!r}.")
        self._verbs = verbs
        self.alpha = alpha_slider(alpha)
        self.seed = ipywidgets.IntSlider(0, max=20, description="seed")
        super().__init__([self.alpha, self.seed])

    @property
    def tables(self) -> list[int]:
        """The number of verbs at each table on show."""
        return list(self._tables)

    def _chart(self) -> alt.TopLevelMixin:
        alpha = self.alpha.value
        self._tables = seat(self._verbs, alpha, self.seed.value).tolist()
        expected = np.sum(alpha / (alpha + np.arange(self._verbs)))
        row, column = np.divmod(np.arange(len(self._tables)), TABLES_IN_A_ROW)
        tables = alt.Chart(pd.DataFrame({"row": row, "column": column, "verbs": self._tables}))
        tables = tables.encode(
            x=alt.X("column:O", axis=None, scale=alt.Scale(domain=list(range(TABLES_IN_A_ROW)))),
            y=alt.Y("row:O", axis=None),
        )
        area = alt.Scale(domain=[0, self._verbs], range=[150, 3200])
        circles = tables.mark_circle(color=BLUE, opacity=0.4).encode(
            size=alt.Size("verbs:Q", scale=area, legend=None)
        )
        title = alt.Title(
            f"Tables for {self._verbs:,} verbs: {len(self._tables)}",
            subtitle=f"With alpha = {alpha:.3g}, the average over all seeds is {expected:.1f}",
            anchor="start",
        )
        sizes = tables.mark_text(color="currentColor").encode(text="verbs:Q")
        chart = alt.layer(circles, sizes, title=title, width=alt.Step(48), height=alt.Step(48))
        return chart.configure_view(stroke=None)
