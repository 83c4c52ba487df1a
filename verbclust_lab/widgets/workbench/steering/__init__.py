"""Steering: by ``links``, by direct ``corrections``, by giving ``names``, and with ``grow``."""
