"""A file as a format reads it, with no parser."""

from pathlib import Path

from verbclust_lab.corpus.extraction.sources import Reader

CASES = Path(__file__).parent / "cases"


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def pieces(path, language="en", **options):
    reader = Reader(language=language, **options)
    return [
        found.piece for source in reader.sources([path])[0] for found in reader.pieces(source, {})
    ]


def paragraphs(path, **options):
    return [paragraph for piece in pieces(path, **options) for paragraph in piece.paragraphs]


def texts(path, **options):
    return [paragraph.text for paragraph in paragraphs(path, **options)]


def frames(uses):
    table = uses.to_frame()
    return sorted(table["verb"] + " " + table["frame"])
