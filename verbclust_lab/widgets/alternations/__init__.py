"""Verbs ranked by the evidence for an alternation."""
