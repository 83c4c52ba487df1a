"""The Dirichlet process mixture with links. It sees rows of counts, and no recipe or table.

Start at ``sampler``, which runs several of ``chain`` on a ``model`` by a ``schedule``. A sweep is
``gibbs`` (or ``screening``, its quicker twin), ``splitmerge`` and ``concentration``, over the
structures of ``rows`` and ``seating``. ``threads`` shares out the cores, and ``snapshots`` checks
a saved run. After a link, ``revision`` mends the earlier draws. ``summaries`` reads the draws.
"""
