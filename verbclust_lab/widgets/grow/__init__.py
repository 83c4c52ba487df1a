"""The workbench's tab for growing a class from seeds."""

from verbclust_lab.widgets.grow.part import Grow

__all__ = ["Grow"]
