"""Two corpora, or two parts of one, verb by verb."""
