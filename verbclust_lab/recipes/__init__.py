"""Recipes: from a table of verbs to the rows that the mixture models.

``table`` lists them, and ``recipe`` says what each must provide. ``raw``, ``paper`` and ``default``
are one recipe each, and all read the table through ``evidence``.

The default's steps, in order: ``halves`` resamples the corpus; ``profiles`` and ``vectors`` place
the verbs, and ``points`` joins the two; ``neighbours`` turns points into rows. ``chance`` asks
whether there are classes at all, and ``answers`` sets the links against the evidence. ``threads``
keeps the arithmetic the same on any number of cores.
"""
