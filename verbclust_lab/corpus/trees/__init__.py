"""Sentences as Universal Dependencies trees, and what is known of their words.

Read ``tree`` first. ``schemes`` recognises a file's ``labels``, and has ``spacy_labels``, ``sud``
or ``tiger`` rewrite them; ``parser_errors`` then mends a parser's trees. ``languages`` has what is
particular to a language, and ``english`` its closed classes. ``lemmas``, ``infinitives`` and
``morphemes`` name verbs, ``pronouns`` reads clitics, and ``nouns`` gives nouns their types.
"""
