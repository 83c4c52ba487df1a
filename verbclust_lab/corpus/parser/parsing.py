"""Plain text to dependency trees with spaCy, one cached passage at a time.

A parse is stored under a hash of its text and model. An interrupted run therefore resumes, and
a change to the frame or role rules needs no new parse.
"""

import gzip
import hashlib
import json
import os
import re
import zlib
from contextlib import suppress
from functools import lru_cache
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from verbclust_lab.io.files.writer import write_atomically

MODEL = "en_core_web_sm"
# The English models misread "she’s", which they know only with a straight apostrophe.
_APOSTROPHE = re.compile(r"(?<=\w)’(?=\w)")
# The English models were trained on text that keeps these on their word: "re-read", "co-write".
_PREFIXES = "co|counter|cross|de|dis|ill|inter|mis|out|over|pre|re|sub|un|under"
_MODEL_FILES = ("model", "config.cfg", "meta.json", "patterns", "lookups.bin")

# One token: form, lemma, coarse tag, Penn tag, index of its head in the sentence (its own index
# for the root), dependency label, whether a space follows and, outside English, its morphology.
ParsedToken = tuple[Any, ...]


class Parser(NamedTuple):
    """A spaCy model, by its name or folder, and the folder where its parses are kept."""

    model: str = MODEL
    cache: Path = user_cache_path("verbclust-lab") / "parses"


def located(model: str | os.PathLike[str]) -> str:
    """Return an installed package's name as it is, and a folder in full."""
    name = os.path.expanduser(model)
    invalidate_caches()
    return name if _package(name) or not os.path.exists(name) else os.path.abspath(name)


def _package(model: str) -> Path | None:
    spec = find_spec(model) if model.isidentifier() else None
    return Path(spec.origin).parent if spec and spec.origin else None


def language_of(model: str) -> str:
    """Read the model's language without loading it. One that is missing is taken for English."""
    with suppress(OSError, ValueError, KeyError):
        meta = json.loads(((_package(model) or Path(model)) / "meta.json").read_bytes())
        return "und" if meta["lang"] == "xx" else meta["lang"]
    return "en"


def identity(model: str) -> str:
    """Hash the model's files: its name does not tell one trained model from the next."""
    folder = _package(model) or Path(model)
    files = [f for f in sorted(folder.rglob("*")) if f.name in _MODEL_FILES and f.is_file()]
    return _digest(tuple((file, file.stat().st_mtime_ns, file.stat().st_size) for file in files))


@lru_cache(maxsize=8)
def _digest(files: tuple[tuple[Path, int, int], ...]) -> str:
    digest = hashlib.sha256()
    for file, _, _ in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()


@lru_cache(maxsize=1)
def _pipeline(model: str, files: str) -> Any:
    """Load the model. Its files are a key, so that one trained again in place is loaded again."""
    download = f"python -m spacy download {model if model.isidentifier() else MODEL}"
    try:
        import spacy
    except ImportError:
        raise ValueError(
            f"Plain text needs spaCy: pip install spacy, then {download}. CoNLL-U needs no parser."
        ) from None
    try:
        pipeline: Any = spacy.load(model, exclude=["ner"])
    except OSError:
        raise ValueError(
            f"spaCy cannot load the model {model!r}. Install it ({download}), or name the "
            "model's folder."
        ) from None
    if "parser" not in pipeline.pipe_names:
        raise ValueError(f"The model {model!r} has no dependency parser.")
    # NumPy's matrix product parses a third faster than the one that spaCy brings.
    for _, component in pipeline.pipeline:
        for layer in component.model.walk() if hasattr(component, "listeners") else ():
            layer.ops.use_blis = False
    if pipeline.lang != "en":
        return pipeline
    after_prefix = "".join(rf"(?<!\b(?i:{prefix})(?=-\w))" for prefix in _PREFIXES.split("|"))
    infixes = pipeline.tokenizer.infix_finditer.__self__.pattern
    pipeline.tokenizer.infix_finditer = re.compile(f"{after_prefix}(?:{infixes})").finditer
    return pipeline


def _lemma(token: Any, pipeline: Any) -> str:
    """Lemmatise "co-wrote" by its stem, which is the part that the lemmatiser knows."""
    prefix, hyphen, stem = token.text.rpartition("-")
    if not (prefix and stem and token.pos_ == "VERB" and pipeline.has_pipe("lemmatizer")):
        return token.lemma_
    alone = type(token.doc)(token.vocab, [stem], pos=["VERB"])
    return prefix.lower() + hyphen + pipeline.get_pipe("lemmatizer")(alone)[0].lemma_


def parse(passage: list[str], model: str, cache_folder: Path) -> list[list[ParsedToken]]:
    """Return the passage's sentences, parsing them only if the cache lacks them."""
    key = hashlib.sha256("\n".join([identity(model), *passage]).encode()).hexdigest()
    path = cache_folder / f"{key[:32]}.json.gz"
    # A file that is missing or was cut short is made again.
    with suppress(OSError, EOFError, ValueError, zlib.error):
        return json.loads(gzip.decompress(path.read_bytes()))
    sentences = _sentences(passage, model)
    cache_folder.mkdir(parents=True, exist_ok=True)
    write_atomically(path, gzip.compress(json.dumps(sentences).encode(), compresslevel=3))
    return sentences


def _sentences(passage: list[str], model: str) -> list[list[ParsedToken]]:
    pipeline = _pipeline(model, identity(model))
    documents = pipeline.pipe((_APOSTROPHE.sub("'", text) for text in passage), batch_size=64)
    # Other languages' rules read the morphology, where those of English read the Penn tag.
    foreign = pipeline.lang != "en"
    return [
        [
            (text[t.idx : t.idx + len(t)], t.lemma_ if foreign else _lemma(t, pipeline))
            + (t.pos_, t.tag_, t.head.i - span.start, t.dep_, bool(t.whitespace_))
            + (str(t.morph),) * foreign
            for t in span
        ]
        for text, document in zip(passage, documents, strict=True)
        for span in document.sents
    ]
