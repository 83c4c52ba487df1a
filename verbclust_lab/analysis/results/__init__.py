"""What an analysis shows."""
