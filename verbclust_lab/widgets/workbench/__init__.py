"""The workbench. Each panel is a Python class, with a script and a stylesheet of the same name.

Read ``bench`` (the public widget), ``catalogue`` (the list of panels) and ``screen`` (the page that
hosts them, and their base class). The sub-packages hold the panels, by what the user is doing:
``running``, ``reading``, ``surveying``, ``steering``, ``judging`` and ``keeping``.
"""

from verbclust_lab.widgets.workbench.bench import Workbench

__all__ = ["Workbench"]
