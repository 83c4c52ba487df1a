"""Any table as rows of text under a header, whatever it holds.

``table`` is the rows, which ``cells`` reads from text and ``workbook`` from xlsx. ``headings``
knows what columns are called, and ``numerals`` how numbers are written. With those, ``header``
finds the header, and ``layout`` gives each column a role, which the user's ``options`` overrule.
"""
