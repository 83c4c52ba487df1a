"""Verbs ranked by the constructions that they occur in. docs/questions.md describes the results.

``variants`` reads the table of alternations, and finds the uses that show each variant.
``alternations`` scores the verbs by those uses, and ``examples`` picks their nouns and lines.
``association`` ranks verbs by any construction that ``select`` can describe.
"""
