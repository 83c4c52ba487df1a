"""What is read from the draws.

``posterior`` is the public face of the rest. ``linkage`` gives link probabilities and the
consensus, and ``tree`` the partition at every level. ``branches`` and ``layout`` place the tree
and the map. ``diagnostics`` judges the chains, and ``suggestions`` chooses what to ask.
"""
