"""Bytes in and out: sources and archives, and the one writer."""
