"""The older name of VerbData that remembers its file."""

from verbclust_lab.verbdata import VerbData as ReadData

__all__ = ["ReadData"]
