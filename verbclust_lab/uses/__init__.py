"""The single uses of verbs, and everything that is derived from them.

Read ``store`` (a corpus, whose ``columns`` stay on disk until needed), ``selected`` (some of its
rows) and then ``table`` (``Uses``, which is all that other packages see).
Below ``Uses``, and working on a ``Selected``, are
``selection``, ``derived`` (counts and instances), ``lines`` and ``concordance``, and the folders
``frames``, ``constructions``, ``encoder`` and ``senses``. ``folder`` and ``file_set`` write and
reopen a store, ``index`` makes a large one quick, and ``replay`` repeats its steps. ``backlink``
leads from instances to their uses, and ``succession`` from a sense that has gone to the one that
took its place. ``numbering`` holds a column as its distinct values, for these and for ``corpus``.

``verb_tables`` is ``read_verbs``. It stands above ``io``, since a table may come with its uses.
"""
