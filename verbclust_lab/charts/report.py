"""One HTML file that tells the whole analysis, with no script and nothing to fetch."""

import base64
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from numbers import Integral
from pathlib import Path

import altair as alt
import jinja2
import pandas as pd

from verbclust_lab.analysis.exports.method import method
from verbclust_lab.analysis.exports.script import to_python
from verbclust_lab.analysis.results.clustering import Card
from verbclust_lab.analysis.results.features import feature_label
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.charts import mixture, overview
from verbclust_lab.charts.experiments import TITLES
from verbclust_lab.charts.images import chart_bytes
from verbclust_lab.charts.live import r_hat
from verbclust_lab.steps.record import shareable
from verbclust_lab.uses.lines import Line
from verbclust_lab.uses.table import Uses

WIDE = 700
MEASURES = TITLES | {"v_measure": "V", "vi": "VI (bits)", "f_any": "F, any class", "rand": "Rand"}


def report_html(now: Snapshot, lines: int = 3) -> str:
    """Return the report: clusters with so many typical lines, links, scores, charts and script."""
    if not isinstance(lines, Integral) or lines < 0:
        raise ValueError(f"lines must be a whole number of at least 0; got {lines!r}.")
    clustering, data = now.clustering, now.data
    posterior, cards = clustering.draws.posterior, clustering.cards()
    covered = {verb for card in cards for verb in card.verbs}
    clusters = [card for card in cards if len(card.verbs) > 1]
    gold = {verb: classes[0] for verb, classes in data.classes.items()}
    classes = dict.fromkeys(classes[0] for classes in now.source.classes.values())
    scores = {
        "Clusters shown": clustering.scores(),
        "Mean over draws": clustering.draws.mean_scores(),
    }
    coverage = mixture.coverage(posterior, now.lens.prob_link, now.lens.prob_single)
    verb_map = overview.verb_map(posterior, clustering.to_series(), clustering.labels(), width=WIDE)
    page = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    page.loader = jinja2.FileSystemLoader(Path(__file__).parent)
    return page.get_template("report.html").render(
        analysis=now,
        feature_label=feature_label,
        r_hat=r_hat,
        lines=_typical(now.uses, clusters, int(lines)) if lines and now.uses is not None else {},
        sure=clustering.sureness(),
        partition=dict(sorted(clustering.partition().items())),
        data=data,
        clusters=clusters,
        singletons=[card for card in cards if len(card.verbs) == 1],
        loose=[verb for verb in data.verbs if verb not in covered],
        gold=gold,
        by_class=partial(_by_class, gold),
        # Steps of the golden angle keep neighbouring classes far apart in hue.
        hues={name: round(at * 137.508) % 360 for at, name in enumerate(classes)},
        scores=pd.DataFrame(scores).dropna(how="all").rename(MEASURES),
        draws=posterior.labels.shape[0] * posterior.labels.shape[1],
        provisional=posterior.provisional,
        diagnostics=posterior.diagnostics(),
        traces=None if posterior.trace.empty else _image(mixture.traces(posterior), "svg"),
        verb_map=_image(verb_map, "png"),
        method=method(now),
        coverage=_image(coverage, "svg"),
        matrix=_image(mixture.link_matrix(posterior, clustering.to_series()), "png"),
        tree=None if now.tree is None else now.tree.best_classes(),
        settings={k: v for k, v in asdict(now.settings).items() if v is not None},
        notes=shareable(now.base.notes),
        script=to_python(now),
        version=version("verbclust-lab"),
    )


def _typical(uses: Uses, cards: list[Card], most: int) -> dict[int, list[Line]]:
    """Find each cluster's most typical lines. A bundled sample may have none of a rare verb."""
    found: dict[int, list[Line]] = {}
    for card in cards:
        with suppress(ValueError):
            features = [feature.name for feature in card.features]
            found[card.number] = uses.typical_lines(card.verbs, features, most)
    return found


def _by_class(gold: dict[str, str], verbs: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for verb in verbs:
        groups.setdefault(gold.get(verb, ""), []).append(verb)
    return dict(sorted(groups.items(), key=lambda group: (not group[0], -len(group[1]))))


def _image(chart: alt.TopLevelMixin, kind: str) -> str:
    content = base64.b64encode(chart_bytes(chart, kind, scale=2)).decode()
    return f"data:image/{'svg+xml' if kind == 'svg' else kind};base64,{content}"
