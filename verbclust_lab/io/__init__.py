"""Users' files in, and safe writing out.

Read ``files`` (bytes, archives and the one writer), then ``tables`` (cells, a header, and a role
for each column). On those stand the readers: ``counts`` for ``read_verbs``, ``classes`` for
``read_gold`` and ``read_links``, and ``instances`` with the paper's ``notation`` for CIAULA.

A doubt is an ``Ambiguous`` error, whose answers are flags of the command and buttons of the page.
"""
