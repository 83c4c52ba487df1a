"""The one record of how a table or its uses were made. Saving, the script and the menus read it.

Read ``record`` (what a step is), ``places`` (how it names a file without giving away its path),
``titles`` (a version's name) and ``migrations`` (what earlier formats stored instead).
"""
