"""Bytes in and out.

``sources`` reads paths, uploads and archives. ``writer`` is the one rule for replacing a file.
``spreadsheet`` makes CSV and xlsx in which text stays text.
"""
