"""The text format of word2vec, fastText and GloVe: a word and its numbers on each line."""

import re

import numpy as np
import pandas as pd

from verbclust_lab.io.files.sources import Ambiguous, Answer, File
from verbclust_lab.io.tables.cells import split_lines
from verbclust_lab.io.tables.options import Options

# The first line gives the table's size, or is a word with decimal fractions.
_OPENING = re.compile(rb"(\xef\xbb\xbf)?(\d+ \d+|[^\s\"]+( -?\d+\.[\de-]+){2,}) ?[\r\n]")
SIGNED = Answer("signed", True, "They are ratings or embeddings")


def read_embeddings(file: File, options: Options) -> pd.DataFrame | None:
    """Return the vectors, or None for another format. Nothing is quoted: '"' and '#' are words."""
    told = options.chosen() or options.header is not None or options.layout or options.decimal
    if told or not _OPENING.match(file.content):
        return None
    lines = filter(str.strip, split_lines(file.text(options.encoding), file.name))
    first, *rest = (line.rstrip(" ").split(" ") for line in lines)
    rows = rest if len(first) == 2 else [first, *rest]
    try:
        values = np.array([row[1:] for row in rows], float)
    except ValueError:
        return None  # The reader of tables names the line that is at fault.
    if not rows or (len(first) == 2 and int(first[1]) != values.shape[1]):
        return None
    if not options.signed:
        if (values < 0).any():
            raise Ambiguous(f"{file.name} holds negative numbers, not counts.", "signed", [SIGNED])
        return None
    names = [f"frame {n + 1}" for n in range(values.shape[1])]
    return pd.DataFrame(values, [row[0] for row in rows], names).groupby(level=0, sort=False).mean()
