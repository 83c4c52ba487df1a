"""Keeping work: ``files`` saves, opens and exports, and ``earlier`` offers autosaved work back."""
