"""A corpus with no code: uploaded, named or downloaded, and read in the background."""
