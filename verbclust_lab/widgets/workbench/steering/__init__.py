"""Steering the clusters: by ``links``, by direct ``corrections``, and by giving ``names``."""
