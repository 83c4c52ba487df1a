"""Functions from results to Altair charts. The names in ``__all__`` are public.

``overview`` draws a whole result, ``mixture`` the sampler's, ``experiments`` the evaluations and
``ciaula`` the hierarchy. ``offline`` makes a chart show in a notebook, ``images`` writes it as a
file, and ``report`` gathers an analysis in one page.
"""

from verbclust_lab.charts import ciaula, experiments, mixture, overview
from verbclust_lab.charts.offline import offline as _offline

calibration = _offline(experiments.calibration)
class_tree = _offline(overview.class_tree)
coverage = _offline(mixture.coverage)
flows = _offline(overview.flows)
heat_map = _offline(ciaula.heat_map)
icicle = _offline(ciaula.icicle)
link_curves = _offline(experiments.link_curves)
link_matrix = _offline(mixture.link_matrix)
omega_typicality = _offline(ciaula.omega_typicality)
option_utilities = _offline(ciaula.option_utilities)
traces = _offline(mixture.traces)
verb_map = _offline(overview.verb_map)
verb_profile = _offline(mixture.verb_profile)
verb_profiles = _offline(ciaula.verb_profiles)

__all__ = [
    "calibration",
    "class_tree",
    "coverage",
    "flows",
    "heat_map",
    "icicle",
    "link_curves",
    "link_matrix",
    "omega_typicality",
    "option_utilities",
    "traces",
    "verb_map",
    "verb_profile",
    "verb_profiles",
]
