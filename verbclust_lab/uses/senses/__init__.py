"""Each verb's uses in groups.

Read induction first. It takes each use's cues, groups them by_rules or by_vectors, and names the
groups by labels. A user's changes are in corrections.
"""
