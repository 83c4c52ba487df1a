"""Tables of counts or ratings.

Start at ``verbs``, which ``read_verbs`` in uses/verb_tables.py calls. ``roles`` proposes what each
column holds, and ``totals`` which may be no counts. ``matrix`` follows the proposal, reading the
cells by ``numbers``. ``valex`` and ``embeddings`` are two formats that are no ordinary table.
"""
