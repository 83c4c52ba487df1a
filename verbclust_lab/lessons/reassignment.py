"""One move of the collapsed Gibbs sampler, slowly (Neal 2000, algorithm 3)."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import ipywidgets
import numpy as np
import pandas as pd
from scipy.special import gammaln, softmax

from verbclust_lab.charts.mixture import AMBER, BLUE
from verbclust_lab.lessons.figure import Figure, alpha_slider
from verbclust_lab.recipes.raw import RawCounts
from verbclust_lab.verbdata import VerbData, as_verb_data

NEW = "a new table"
# What each step says, and how many of the three columns of weights it shows.
STEPS = {
    "lift": ("Lift {verb} out. Everyone else stays.", 0),
    "prior": ("How popular is each table? A new one counts as alpha verbs.", 1),
    "likelihood": ("How well does each table predict the counts of {verb}?", 2),
    "multiply": ("Multiply the two, and scale the products to add up to 1.", 3),
    "draw": ("Draw with these probabilities. This time {verb} sits at: {table}.", 3),
}


def _log_beta(values: np.ndarray) -> np.ndarray:
    return gammaln(values).sum(axis=-1) - gammaln(values.sum(axis=-1))


def gibbs_weights(
    counts: pd.DataFrame, others: Mapping[str, Sequence[str]], verb: str, alpha: float
) -> pd.DataFrame:
    """Weigh each table of other verbs, and a new one, as a seat for this verb."""
    tables = {**others, NEW: []}
    prior = np.array([len(verbs) or alpha for verbs in tables.values()], dtype=float)
    held = RawCounts.prior + np.array([counts.loc[list(verbs)].sum() for verbs in tables.values()])
    row = counts.loc[verb].to_numpy()
    # The multinomial coefficient cancels, but with it the likelihood is a true probability.
    orders = gammaln(row.sum() + 1) - gammaln(row + 1).sum()
    log_likelihood = orders + _log_beta(held + row) - _log_beta(held)
    weights = {
        "prior": prior / prior.sum(),
        "likelihood": np.exp(log_likelihood),
        "probability": softmax(np.log(prior) + log_likelihood),
    }
    return pd.DataFrame(weights, pd.Index(list(tables), name="table"))


class Reassignment(Figure):
    """Step through one verb's move, under the controls ``step``, ``verb`` and ``alpha``.

    ``tables`` lists the verbs at each table. Counts are taken as they are, as in the "raw" recipe.
    The other verbs never move, so the step can be tried again and again.

    >>> import pandas as pd
    >>> counts = pd.DataFrame({"NP": [9, 8, 0], "PP": [0, 1, 9]}, ["hit", "kick", "look"])
    >>> move = vc.lessons.Reassignment(counts, [["hit", "kick"], ["look"]], "kick")
    >>> len(move.weights)
    3
    """

    def __init__(
        self,
        counts: VerbData | pd.DataFrame,
        tables: Sequence[Sequence[str]],
        verb: str,
        *,
        alpha: float = 1.0,
    ) -> None:
        data = as_verb_data(counts)
        seated = [name for table in tables for name in table]
        for name in [*seated, verb]:
            data.row(name)
            if seated.count(name) > 1:
                raise ValueError(f"{name!r} is seated twice. A verb sits at one table.")
        self._counts, self._tables = data.to_frame(), [list(table) for table in tables]
        self._rng = np.random.default_rng(0)
        self.step = ipywidgets.ToggleButtons(options=list(STEPS), style={"button_width": "110px"})
        verbs = sorted({*seated, verb})
        self.verb = ipywidgets.Dropdown(options=verbs, value=verb, description="verb")
        self.alpha = alpha_slider(alpha)
        super().__init__([self.verb, self.alpha], [self.step])

    @property
    def weights(self) -> pd.DataFrame:
        """The prior, likelihood and probability of each table, as far as the step has got."""
        return self._weights.copy()

    def _chart(self) -> alt.HConcatChart:
        verb, (sentence, shown) = self.verb.value, STEPS[self.step.value]
        others = ([name for name in table if name != verb] for table in self._tables)
        named = {", ".join(table): table for table in others if table}
        weights = gibbs_weights(self._counts, named, verb, self.alpha.value)
        self._weights = weights.iloc[:, :shown]
        drawn = None
        if self.step.value == "draw":
            drawn = self._rng.choice(weights.index, p=weights["probability"])
        table = weights.assign(colour=np.where(weights.index == drawn, AMBER, BLUE)).reset_index()
        panels = [_bars(table, at, visible=at < shown) for at in range(3)]
        title = alt.Title(sentence.format(verb=verb, table=drawn), anchor="start", offset=12)
        return alt.hconcat(*panels, title=title).configure_view(stroke=None)


def _bars(table: pd.DataFrame, at: int, *, visible: bool) -> Any:
    column, heading = table.columns[at + 1], ("prior", "× likelihood", "→ probability")[at]
    names = alt.Axis(labels=at == 0, ticks=False, title=None, labelPadding=6, labelLimit=240)
    # The longest bar leaves room for its label.
    scale = alt.Scale(domain=[0, 1.5 * table[column].max() or 1], nice=False)
    base = alt.Chart(table).encode(
        x=alt.X(f"{column}:Q", axis=None, scale=scale),
        y=alt.Y("table:N", sort=list(table["table"]), axis=names),
    )
    bars = base.mark_bar(opacity=float(visible)).encode(color=alt.Color("colour:N", scale=None))
    labels = base.mark_text(align="left", dx=4, color="currentColor", opacity=float(visible))
    title = alt.Title(heading, anchor="start", frame="group", fontWeight="normal")
    labels = labels.encode(text=alt.Text(f"{column}:Q", format=".2g"))
    return alt.layer(bars, labels, title=title, width=150, height=alt.Step(26))
