"""Judging a result.

``traces`` shows the chains, ``matrix`` the link probabilities and ``scores`` the measures.
``flows`` sets it beside the previous result or the gold classes.
"""
