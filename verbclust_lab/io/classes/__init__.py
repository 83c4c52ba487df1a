"""Gold classes and links.

``gold`` is ``read_gold``. It hands a file to ``exported`` (the package's own exports), ``verbnet``,
``outlines`` (a class named once), ``gold_tables`` (columns) or ``gold_lines`` (a verb or a class a
line). ``links`` is ``read_links``.
"""
