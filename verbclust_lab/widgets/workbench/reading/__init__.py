"""Reading the clusters.

``thresholds`` sets them, ``cards`` lists them, ``inspector`` shows a verb.
"""
