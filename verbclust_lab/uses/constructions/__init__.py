"""Verbs ranked by the constructions that they occur in."""
