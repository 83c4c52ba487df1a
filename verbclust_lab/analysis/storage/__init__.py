"""Saved analyses and the autosave. docs/saved-formats.md describes both formats.

``archive`` is the zip of JSON and arrays, and ``checks`` tests the values in it. Both formats hold
``tables`` and the ``stored_work`` on them; ``work_by_table`` is the work on tables not in hand.
``saving`` is the .vclab file, and ``replacing`` says when it may be replaced. ``autosave`` keeps
its ``records`` in a folder. ``migrations`` puts earlier versions into the present form.
"""
