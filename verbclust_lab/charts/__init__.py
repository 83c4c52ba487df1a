"""Functions from results to Altair charts. The names in ``__all__`` are public.

``overview`` draws a whole result, ``mixture`` the sampler's, ``experiments`` the evaluations and
``ciaula`` the hierarchy. ``live`` has what the pages share with them. ``offline`` makes a chart
show in a notebook, ``images`` writes it as a file, and ``report`` gathers an analysis in one page.
"""

from importlib import import_module
from typing import Any

# Each name loads on first use, so a page can open without Altair.
_HOMES = {
    **dict.fromkeys(("class_tree", "flows", "verb_map"), "overview"),
    **dict.fromkeys(("coverage", "link_matrix", "traces", "verb_profile"), "mixture"),
    **dict.fromkeys(("calibration", "link_curves"), "experiments"),
    **dict.fromkeys(("heat_map", "icicle", "omega_typicality"), "ciaula"),
    **dict.fromkeys(("option_utilities", "verb_profiles"), "ciaula"),
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    offline = import_module(f"{__name__}.offline").offline
    globals()[name] = offline(getattr(import_module(f"{__name__}.{_HOMES[name]}"), name))
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
