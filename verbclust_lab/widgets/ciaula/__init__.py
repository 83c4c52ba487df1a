"""The CIAULA browser: a page over analysis/ciaula.

``browser`` is the public widget, and ``page`` answers its controls. ``panels`` gives the values
that each script draws, ``figures`` leads from a count to its lines, and ``earlier`` offers the
autosave.
"""
