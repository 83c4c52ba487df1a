"""Where a recipe meets the sampler.

``run`` has ``cluster``, ``settings`` checks its arguments, and ``estimator`` offers it to
scikit-learn.
"""
