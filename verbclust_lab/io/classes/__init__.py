"""Gold classes and links.

``gold`` is ``read_gold``. It hands a file to ``exported`` (the package's own exports), ``verbnet``,
``gold_tables`` (columns) or ``gold_lines`` (lists and outlines). ``links`` is ``read_links``.
"""
