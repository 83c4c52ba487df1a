"""Steering: by ``links``, ``corrections`` and ``names``; ``grow`` a class, and ``apply`` it."""
