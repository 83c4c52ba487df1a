"""Saved analyses and the autosave."""
