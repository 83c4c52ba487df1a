"""Questions that a linguist asks of a corpus, each answered by one call. Read in any order.

expand
    Which other verbs belong with these?
classify
    Which finished class, if any, does each verb of another table belong to?
compare, shuffling
    Which verbs differ between two corpora?
agreement
    How far do two people's classes agree?
lexicon, dictionary
    The finished classes, by class and then by lemma and sense.
"""
