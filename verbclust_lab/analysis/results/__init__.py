"""What is read from the draws. Nothing here waits for the sampler.

Each of these builds on the one before:

features, draws
    What sets a group of verbs apart; a posterior with its table, and what a group is called.
numbering, clustering
    Numbers that follow a cluster; the cards at one pair of thresholds.
readings, snapshot
    One clustering after another; the whole analysis at one moment.

Each of the rest answers one question: ``change`` (what a link moved), ``previous`` (the result
under earlier settings), ``inspection`` (why a verb is where it is), ``proposals`` (which class a
verb should join) and ``class_table`` (what to print).
"""
