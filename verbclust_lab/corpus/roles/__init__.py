"""Thematic roles and classes of nouns."""
