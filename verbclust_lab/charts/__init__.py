"""Functions from results to Altair charts. The names in ``__all__`` are public."""

from verbclust_lab.charts.ciaula import (
    heat_map,
    icicle,
    omega_typicality,
    option_utilities,
    verb_profiles,
)
from verbclust_lab.charts.experiments import calibration, link_curves
from verbclust_lab.charts.mixture import coverage, link_matrix, traces, verb_profile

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
