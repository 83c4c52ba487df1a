"""The single uses of verbs, and everything that is derived from them."""
