"""The choices of what a frame shows."""
