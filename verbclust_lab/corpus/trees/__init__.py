"""The dependency tree, and what brings each scheme of labels to it."""
