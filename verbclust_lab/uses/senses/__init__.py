"""Each verb's uses in groups.

Read induction first. It takes each use's cues, groups them by_rules or by_vectors, and names the
groups by labels. What a user says of them is read by corrections, and kept as marks on the uses.
From those, settling works out every use's sense, with guessing for the uses that have no mark.
label_tables reads a spreadsheet of labelled uses.
"""
