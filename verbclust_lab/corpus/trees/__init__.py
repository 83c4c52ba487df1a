"""Sentences as Universal Dependencies trees, and what is known of their words.

Read ``tree`` first. ``schemes`` recognises a file's labels, and has ``spacy_labels`` or ``sud``
rewrite them. ``languages`` reads what is particular to a language from languages.csv, and
``english`` has the same for English. ``lemmas`` and ``morphemes`` name verbs, and ``nouns``
gives nouns their types.
"""
