"""The lessons and the two working surfaces."""
