"""The CIAULA browser: a page over analysis/ciaula.

``browser`` is the public widget, and ``page`` hosts its parts. ``controls`` answers the user,
``panels`` gives the values that each script draws, and ``figures`` leads from a count to its lines.
"""
