"""Plain text to dependency trees with spaCy, one cached passage at a time.

A parse is stored under a hash of its text and model. An interrupted run therefore resumes, and
a change to the frame or role rules needs no new parse.
"""

from __future__ import annotations

import gzip
import hashlib
import json
import re
import textwrap
import uuid
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

PASSAGE_CHARACTERS = 200_000
# The parser's memory grows with the length of one paragraph.
PARAGRAPH_CHARACTERS = 20_000
_DASH = re.compile(r"-{2,}|—")

# One token: form, lemma, coarse tag, Penn tag, index of its head in the sentence (its own index
# for the root), dependency label, and whether a space follows.
ParsedToken = tuple[str, str, str, str, int, str, bool]


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Join lines up to each blank one, and set dashes apart so that they end a word."""
    held: list[str] = []
    size = 0
    for line in lines:
        words = " ".join(_DASH.sub(" — ", line).replace("_", "").split())
        if held and (not words or size + len(words) > PARAGRAPH_CHARACTERS):
            yield " ".join(held)
            held, size = [], 0
        if len(words) > PARAGRAPH_CHARACTERS:
            yield from textwrap.wrap(words, PARAGRAPH_CHARACTERS)
        elif words:
            held.append(words)
            size += len(words)
    if held:
        yield " ".join(held)


def passages(lines: Iterable[str]) -> Iterator[list[str]]:
    """Group paragraphs into the units that are parsed and cached."""
    held: list[str] = []
    size = 0
    for paragraph in paragraphs(lines):
        held.append(paragraph)
        size += len(paragraph)
        if size >= PASSAGE_CHARACTERS:
            yield held
            held, size = [], 0
    if held:
        yield held


@cache
def _pipeline(model: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise ValueError(
            "Plain text needs spaCy: pip install spacy, then "
            "python -m spacy download en_core_web_sm. CoNLL-U needs no parser."
        ) from None
    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except OSError:
        raise ValueError(
            f"spaCy cannot load the model {model!r}. Install it (python -m spacy download "
            "en_core_web_sm), or give the model's folder as model."
        ) from None
    if pipeline.lang != "en" or "parser" not in pipeline.pipe_names:
        raise ValueError(
            f"The model {model!r} is not an English dependency parser. For another language, "
            "parse the text into CoNLL-U and pass that."
        )
    return pipeline


def parse(passage: list[str], model: str, cache_folder: Path) -> list[list[ParsedToken]]:
    """Return the passage's sentences, parsing them only if the cache lacks them."""
    key = hashlib.sha256("\n".join([Path(model).name, *passage]).encode()).hexdigest()
    path = cache_folder / f"{key[:32]}.json.gz"
    if path.exists():
        return json.loads(gzip.decompress(path.read_bytes()))
    sentences = [
        [
            (t.text, t.lemma_, t.pos_, t.tag_, t.head.i - span.start, t.dep_, bool(t.whitespace_))
            for t in span
        ]
        for document in _pipeline(model).pipe(passage, batch_size=64)
        for span in document.sents
    ]
    cache_folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{uuid.uuid4().hex}.part")
    partial.write_bytes(gzip.compress(json.dumps(sentences).encode(), compresslevel=3))
    partial.replace(path)
    return sentences
