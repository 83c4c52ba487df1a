"""Thematic roles for CIAULA's instances, and types for nouns that WordNet does not cover.

``rules`` gives each argument its role by a table, which ``rule_tables`` reads. A rule may ask
``verb_frames`` for VerbNet's role. Outside English, ``noun_classes`` induces the types of nouns.
"""
