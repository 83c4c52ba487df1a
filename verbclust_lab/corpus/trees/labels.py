"""The dependency labels of each scheme, from labels.csv.

A row has a scheme, a name and some labels. The name is the UD relation that the labels become.
Under "known" it names a set of labels, and under "unread" a scheme that is refused.
"""

import csv
from importlib.resources import files

_ROWS = list(csv.reader(files(__package__).joinpath("labels.csv").read_text("utf-8").splitlines()))


def label_sets(scheme: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(labels.split()) for own, name, labels in _ROWS if own == scheme}


def renaming(scheme: str) -> dict[str, str]:
    """Map each of a scheme's labels to its relation."""
    return {label: name for name, labels in label_sets(scheme).items() for label in labels}
