"""Functions from results to Altair charts."""
