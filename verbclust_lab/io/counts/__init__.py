"""Tables of counts or ratings.

Start at ``verbs``, which is ``read_verbs``. ``roles`` proposes what each column holds, and
``totals`` which may be no counts. ``matrix`` follows the proposal, reading the cells by
``numbers``. ``valex`` and ``embeddings`` are two formats that are no ordinary table.
"""
