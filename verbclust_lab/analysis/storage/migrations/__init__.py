"""Each module puts what one version stored into the form of the next: format1, then format2.

old_origins and old_senses do the part of format 2 that needs the table and its uses.
"""
