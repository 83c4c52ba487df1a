"""Codings to verbs and frames."""
