"""What is read from the draws."""
