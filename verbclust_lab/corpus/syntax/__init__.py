"""A dependency tree to the uses of its verbs. docs/corpus.md gives the rules.

Start with ``occurrences``, which calls the others in this order:

- ``quotations`` and ``reported_speech``: which verbs report speech, in English and elsewhere;
- ``predicates`` and ``reasons``: which tokens are uses, of which verb, and why the rest are not;
- ``voice``: whether a clause is passive;
- ``arguments`` and ``prepositions``: the arguments of an English verb;
- ``marked_arguments``, ``case_marking`` and ``adjuncts``: those of other languages;
- ``clauses``: the subjects and objects that a clause shares or leaves unsaid.

``features`` then names what a use adds to its verb's counts.
"""
