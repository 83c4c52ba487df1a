"""A whole corpus to its uses, on every core."""
