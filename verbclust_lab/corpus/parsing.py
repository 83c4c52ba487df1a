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
from importlib.util import find_spec
from pathlib import Path
from typing import Any

PASSAGE_CHARACTERS = 200_000
# The parser's memory grows with the length of one paragraph.
PARAGRAPH_CHARACTERS = 20_000
_DASH = re.compile(r"-{2,}|—")
# The English models misread "she’s", which they know only with a straight apostrophe.
_APOSTROPHE = re.compile(r"(?<=\w)’(?=\w)")
# The English models were trained on text that keeps these on their word: "re-read", "co-write".
_PREFIXES = "co counter cross de dis ill inter mis out over pre re sub un under".split()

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
    after_prefix = "".join(rf"(?<!\b(?i:{prefix})(?=-\w))" for prefix in _PREFIXES)
    infixes = pipeline.tokenizer.infix_finditer.__self__.pattern
    pipeline.tokenizer.infix_finditer = re.compile(f"{after_prefix}(?:{infixes})").finditer
    # NumPy's matrix product parses a third faster than the one that spaCy brings.
    for _, component in pipeline.pipeline:
        for layer in component.model.walk() if hasattr(component, "listeners") else ():
            layer.ops.use_blis = False
    return pipeline


@cache
def _identity(model: str) -> str:
    """Hash the model's files: its name does not tell one trained model from the next."""
    package = None if Path(model).exists() or not model.isidentifier() else find_spec(model)
    folder = Path(package.origin).parent if package and package.origin else Path(model)
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.name in ("model", "config.cfg", "meta.json", "patterns", "lookups.bin"):
            digest.update(file.read_bytes() if file.is_file() else b"")
    return digest.hexdigest()


def _lemma(token: Any, pipeline: Any) -> str:
    """Lemmatise "co-wrote" by its stem, which is the part that the lemmatiser knows."""
    prefix, hyphen, stem = token.text.rpartition("-")
    if not (prefix and stem and token.pos_ == "VERB" and pipeline.has_pipe("lemmatizer")):
        return token.lemma_
    alone = type(token.doc)(token.vocab, [stem], pos=["VERB"])
    return prefix.lower() + hyphen + pipeline.get_pipe("lemmatizer")(alone)[0].lemma_


def parse(passage: list[str], model: str, cache_folder: Path) -> list[list[ParsedToken]]:
    """Return the passage's sentences, parsing them only if the cache lacks them."""
    key = hashlib.sha256("\n".join([_identity(model), *passage]).encode()).hexdigest()
    path = cache_folder / f"{key[:32]}.json.gz"
    if path.exists():
        return json.loads(gzip.decompress(path.read_bytes()))
    pipeline = _pipeline(model)
    documents = pipeline.pipe((_APOSTROPHE.sub("'", text) for text in passage), batch_size=64)
    sentences = [
        [
            (text[t.idx : t.idx + len(t)], _lemma(t, pipeline), t.pos_, t.tag_)
            + (t.head.i - span.start, t.dep_, bool(t.whitespace_))
            for t in span
        ]
        for text, document in zip(passage, documents, strict=True)
        for span in document.sents
    ]
    cache_folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{uuid.uuid4().hex}.part")
    partial.write_bytes(gzip.compress(json.dumps(sentences).encode(), compresslevel=3))
    partial.replace(path)
    return sentences
