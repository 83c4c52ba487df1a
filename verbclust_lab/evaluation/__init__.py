"""Measures of a clustering, and the papers' experiments.

Read ``measures``, then ``experiments``. Those take the paper's figures from ``published``, rivals
from ``baselines`` and a linguist's answers from ``questions``. ``flows`` follows verbs from one
result to another.
"""
