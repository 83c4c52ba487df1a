"""The constrained Dirichlet process mixture of Vlachos, Korhonen and Ghahramani (2009)."""
