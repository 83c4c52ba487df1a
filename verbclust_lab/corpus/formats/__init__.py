"""Corpus files to dependency trees."""
