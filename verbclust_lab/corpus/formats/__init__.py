"""A corpus file to dependency trees, with a module for each format.

Each format has one function, ``read(file)``, which cuts a file into paragraphs to parse, or into
batches of the trees that it has. Read in this order:

- ``files``: the open file that a format is given, and what a piece is.
- ``endings``: the table of formats. A new format adds one line there.
- ``conllu``: files that have their trees, which ``conllu_lines`` reads. ``vertical`` and ``udpipe``
  are rewritten as such lines.
- ``passages``: paragraphs that need a parser. ``text``, ``pdf`` and ``chat`` give such paragraphs.
- ``markup``: XML read safely, and its paragraphs, for ``tei``, ``html``, ``word`` and ``elan``.
"""
