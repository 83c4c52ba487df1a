"""The workbench. Each panel has a Python half here, and a .js half that draws it."""

from verbclust_lab.widgets.workbench.bench import Workbench

__all__ = ["Workbench"]
