"""Sentences as Universal Dependencies trees, and what is known of their words.

Read ``tree`` first. ``schemes`` recognises a file's labels, and has ``spacy_labels``, ``sud`` or
``tiger`` rewrite them. ``languages`` reads what is particular to a language from languages.csv, and
``english`` has the same for English. ``lemmas``, ``infinitives`` and ``morphemes`` name verbs.
``parser_errors`` mends parsed trees, ``pronouns`` reads clitics, and ``nouns`` types nouns.
"""
