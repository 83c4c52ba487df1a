"""Measures of a clustering, and the papers' experiments."""
