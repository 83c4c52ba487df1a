"""What every screen is built on.

Read ``part`` first: a page is made of parts, each a Python class with a script. ``page`` hosts them
and carries their requests, ``painter`` keeps them up to date, and ``work`` runs what takes time.
``earlier`` is the part that offers autosaved work back. ``scripts`` sends the ES modules to the
browser, and ``vega`` sends Vega. Among the scripts, start with ``page.js`` and ``dom.js``.
"""
