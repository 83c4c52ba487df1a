"""What a user enters on a table. Every change is a function from one ``Edits`` to the next.

Read in this order:

classes, edits
    A class of verbs, and the value that holds all classes, links and answers.
history
    The undo stack, and its stored form.
linking, corrections, naming
    Links and answers; moving, merging, splitting and locking; naming and growing.
merging, conflicts
    Joining two pieces of work; what did not fit, as a table for the user to decide.
senses
    Corrections to senses, and the table of a row for each sense.
spellings
    Finding verbs as people type them.
"""
