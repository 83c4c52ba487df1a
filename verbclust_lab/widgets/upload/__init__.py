"""The upload sheet of the workbench and of the CIAULA browser.

``panel`` is the sheet, and ``slot`` one file on it. ``kinds`` says which files each screen takes.
``wording`` puts the readers' questions in a linguist's words.
"""
