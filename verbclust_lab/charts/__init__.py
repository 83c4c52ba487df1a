"""Functions from results to Altair charts. The names in ``__all__`` are public."""

from verbclust_lab.charts import ciaula, experiments, mixture
from verbclust_lab.charts.offline import offline as _offline

calibration = _offline(experiments.calibration)
coverage = _offline(mixture.coverage)
heat_map = _offline(ciaula.heat_map)
icicle = _offline(ciaula.icicle)
link_curves = _offline(experiments.link_curves)
link_matrix = _offline(mixture.link_matrix)
omega_typicality = _offline(ciaula.omega_typicality)
option_utilities = _offline(ciaula.option_utilities)
traces = _offline(mixture.traces)
verb_profile = _offline(mixture.verb_profile)
verb_profiles = _offline(ciaula.verb_profiles)

__all__ = [
    "calibration",
    "coverage",
    "heat_map",
    "icicle",
    "link_curves",
    "link_matrix",
    "omega_typicality",
    "option_utilities",
    "traces",
    "verb_profile",
    "verb_profiles",
]
