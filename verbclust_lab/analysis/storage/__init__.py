"""Saved analyses and the autosave. docs/saved-formats.md describes both formats.

Read in this order:

archive, checks
    The zip of JSON and arrays, and checks on the values in it.
tables
    A table in stored form, with the steps that made it.
stored_work, work_by_table
    All that the user chose and entered, which both formats hold; the work on other tables.
saving, replacing
    The .vclab file, and when it may be replaced.
records, autosave
    A folder of locked records, and the analysis's records in it.
migrations/
    Earlier versions, put into the present form.
"""
