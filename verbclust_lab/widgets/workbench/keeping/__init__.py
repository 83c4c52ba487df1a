"""Keeping work: ``files`` saves, opens and exports, and ``earlier`` offers autosaved work back.

``team`` sets other people's analyses beside this one.
"""
