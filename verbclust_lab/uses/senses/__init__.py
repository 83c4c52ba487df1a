"""Each verb's uses in groups."""
