"""Each verb's uses in groups. docs/senses.md describes the method.

What the program finds: ``cues`` reads what each use shows, ``induction`` groups the uses, and
``naming`` names the groups.

What a user says: ``corrections`` turns it into ``marks`` on the uses, and ``guessing`` gives a
sense to the uses with no mark. ``label_tables`` reads a spreadsheet of labelled uses.

``migrations`` finds senses as format 2 did.
"""
