"""A verb's senses, as the inspector shows and corrects them."""
