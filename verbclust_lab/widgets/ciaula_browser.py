"""The browser is in widgets/ciaula/."""

from verbclust_lab.widgets.ciaula.browser import CiaulaBrowser

__all__ = ["CiaulaBrowser"]
