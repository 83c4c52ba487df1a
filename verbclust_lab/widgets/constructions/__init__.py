"""The verbs that a construction attracts, and the frames that tell two groups of verbs apart."""
