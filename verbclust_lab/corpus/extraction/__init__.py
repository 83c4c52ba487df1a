"""A corpus to the uses of its verbs, on every core and in flat memory.

``extract`` runs these steps in order:

- ``destination`` checks that the folder for the results may be written.
- ``sources`` lists the files, and ``reading`` hands their pieces to the processes.
- ``tallies``, with ``spans``, is the work of one process. ``parts`` keeps it on disk.
- ``runs`` joins the pieces as they come, with ``documents`` and ``repeats``.
- ``assembly`` gives each use its verb and frame, and writes the tables.
- ``metadata`` adds the facts that the user has about the documents.
- ``notes`` says what was read. ``results`` is what the user gets, with the tables as CSV.
"""
