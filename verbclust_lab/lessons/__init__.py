"""Small working models for the course in notebooks/. The names in ``__all__`` are public."""

from verbclust_lab.lessons.factors import frame_factors
from verbclust_lab.lessons.reassignment import Reassignment
from verbclust_lab.lessons.restaurant import Restaurant

__all__ = ["Reassignment", "Restaurant", "frame_factors"]
