"""An analysis as files for other programs.

``spreadsheets`` exports its tables, with the table of classes laid out by ``paper``. ``lexicon``
exports the named classes and the dictionary. ``script`` tells how to repeat the analysis in Python,
and ``method`` tells it in words.
"""
