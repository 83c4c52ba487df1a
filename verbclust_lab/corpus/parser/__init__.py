"""Prose to dependency trees, with spaCy.

``parsing`` runs a model and caches what it gives. ``pipelines`` makes trees of that. ``language``
refuses a text that is not in the model's language.
"""
