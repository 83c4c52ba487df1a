"""A table of verbs to the rows of the mixture."""
