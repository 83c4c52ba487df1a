"""Questions that a linguist asks of a corpus, each answered by one call."""
