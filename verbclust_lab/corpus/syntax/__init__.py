"""A tree to the uses of its verbs."""
