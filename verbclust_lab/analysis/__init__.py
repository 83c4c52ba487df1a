"""An analysis: a table of verbs, what the user enters on it, and the clusters that follow.

Read in this order:

analysis
    ``Analysis``, the one object that scripts and widgets use.
workspace
    Keeps the next four in step.
edits/
    What the user enters, as one immutable value.
tables
    The work on the tables that are not in hand.
runner, evidence
    The sampler's thread, and the evidence that a run can read.
results/
    What is read from the draws, up to the ``Snapshot`` that every panel and export reads.
exports/, storage/
    Files made of a snapshot, and the files that an analysis is opened from.
lookup, team
    Finding the card that a call means; how far two analyses agree.
ciaula/
    The same for CIAULA's browser.
"""
