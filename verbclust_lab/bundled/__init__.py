"""The data sets that ship with the package. data/README.md says how each was made.

``tables`` loads them by name. ``vectors`` and ``senses`` unpack the encoder's results.
"""
