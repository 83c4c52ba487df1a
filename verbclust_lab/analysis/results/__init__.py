"""What is read from the draws. Nothing here waits for the sampler.

Read in this order:

draws, features
    A posterior with its table, and what sets a group of verbs apart.
numbering, clustering, readings
    Numbers that follow a cluster; the cards at one pair of thresholds; one reading after another.
labels, class_table
    What a card with no name is called; a row for each card.
previous
    The result before the last change of settings or data.
snapshot
    The whole analysis at one moment.
proposals
    Its named classes, applied to a table.
change, inspection, wording
    What a link moved; why one verb landed where it did; figures in words.
"""
