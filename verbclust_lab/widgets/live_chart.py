"""A Vega-Lite chart that draws offline, in the colours of the theme."""

from pathlib import Path

import traitlets

from verbclust_lab.widgets.base.scripts import link, read_module
from verbclust_lab.widgets.base.vega import VegaWidget


class LiveChart(VegaWidget):
    _esm, _css = link(read_module(Path(__file__).with_name("live_chart.js")))
    spec = traitlets.Dict().tag(sync=True)
