"""The state of the CIAULA browser, with no widget in it.

Read ``browsing`` (the data sets, what is shown, and undo), then ``stepping`` (one instance's way
into the tree) and ``autosave``.
"""
