"""Senses as earlier formats had them: ``format2``."""
