"""The panels of the workbench. Each has a Python half here, and a .js half that draws it."""
