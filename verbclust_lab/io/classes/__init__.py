"""Gold classes and links from users' files."""
