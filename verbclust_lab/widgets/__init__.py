"""Views for JupyterLab and Voila.

Read ``base``, then one of the two screens, ``workbench`` and ``ciaula``. Each other sub-package is
a part that any page can host. ``live_chart`` is the chart of the lessons' figures.
"""
