"""Contextual vectors for uses."""
