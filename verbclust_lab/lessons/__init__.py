"""Small working models for the course in notebooks/. The names in ``__all__`` are public.

In the order of the lessons: ``factors`` (NMF), ``restaurant`` (the prior) and ``reassignment`` (one
Gibbs move). The last two are each a ``figure``: a chart under a few controls.
"""

from verbclust_lab.lessons.factors import frame_factors
from verbclust_lab.lessons.reassignment import Reassignment
from verbclust_lab.lessons.restaurant import Restaurant

__all__ = ["Reassignment", "Restaurant", "frame_factors"]
