"""Judging a result: its ``traces``, its ``matrix`` of link probabilities and its ``scores``."""
