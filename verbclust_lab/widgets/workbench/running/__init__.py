"""Choosing the data and the recipe, and running the sampler: ``toolbar``."""
