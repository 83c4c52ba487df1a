"""Bytes in and out.

``sources`` reads paths, uploads and archives. ``writer`` is the one rule for replacing a file.
``spreadsheet`` makes CSV and xlsx, and ``markup`` XML, in which text stays text.
"""
