"""A corpus to the uses of its verbs. Its folders are the steps, in this order:

- ``formats`` cuts each kind of file into pieces, and ``parser`` gives trees to those with none.
- ``trees`` is a sentence in the relations of Universal Dependencies, whatever scheme it came in.
- ``syntax`` finds each use of a verb in a tree, and ``roles`` names the roles of its arguments.
- ``extraction`` runs all that on every core, and writes the results.

``downloads`` fetches a treebank, and ``reopening`` finds the results again for a saved file.
``progress`` tells how far a long job has come, and ``batching`` cuts it up.
"""
